"""Each mistake is made in the guide's model. The line to blame is marked `# <-`."""

import pytest

from explorer.data import load
from explorer.layers.user_model.source import Mistake
from explorer.settings import Settings
from explorer.text import Text
from explorer.training.loop import train

LOOKUP, W = (
    "e = self.embedding(ids + self.offsets)",
    "nn.Parameter(torch.randn(dim, dim) / dim**0.5)",
)
END, NEXT = ".sum(dim=(1, 2))", "\n        "
INIT, FORWARD = "(self, sizes, dim):", "(self, ids):"
MISTAKES = {
    "syntax": ("SyntaxError", LOOKUP, "e = = 1  # <-"),
    "import": ("No module named 'nowhere'", "import torch\n", "import nowhere  # <-\n"),
    "exit": ("SystemExit: 3", "import torch\n", "raise SystemExit(3)  # <-\n"),
    "in __init__": ("NameError", W, "wdith  # <-"),
    "signature": ("TypeError", INIT, "(self, sizes):  # <-"),
    "inside torch": ("IndexError", LOOKUP, "e = self.embedding(ids + 999)  # <-"),
    "shape": ("[47], and it returned [47, 28]", END, ".sum(dim=2)  # <-"),
    "column": ("returned [47, 1]", END, f"{END}[:, None]  # <-"),
    "tuple": ("returned tuple", END, f"{END}, e  # <-"),
    "nan": ("gave NaN", LOOKUP, f"{LOOKUP}{NEXT}e = e.log()  # <-{NEXT}e = e + 1"),
    "nan after a mask": (
        "gave NaN",
        LOOKUP,
        f"{LOOKUP}{NEXT}mask = e - float('inf'){NEXT}e = mask.softmax(2)  # <-",
    ),
    "gradient": (
        "gradient here",
        LOOKUP,
        f"{LOOKUP}{NEXT}e = e + (e - e).sqrt()  # <-{NEXT}e = -e",
    ),
    "in place": ("in place", LOOKUP, f"{LOOKUP}{NEXT}e = e.tanh()  # <-{NEXT}e += 1"),
    "sigmoid": ("not probabilities", END, f"{END}[:, None].sigmoid().squeeze(1)  # <-"),
    "detached": ("nothing can be learned", END, f"{END}.detach()  # <-"),
    "unsaved": ("neither trained nor saved", W, "torch.randn(dim, dim)", INIT, f"{INIT}  # <-"),
    "dropout": (
        "outside training",
        *(LOOKUP, f"{LOOKUP}{NEXT}e = nn.functional.dropout(e)", FORWARD, f"{FORWARD}  # <-"),
    ),
    "rows": ("other rows", LOOKUP, f"{LOOKUP}.softmax(0)", FORWARD, f"{FORWARD}  # <-"),
    "late": (
        "ZeroDivisionError",
        LOOKUP,
        f"{LOOKUP}{NEXT}self.n = getattr(self, 'n', 0) + 1{NEXT}1 / (self.n - 40)  # <-",
    ),
    "late nan": ("gave NaN", LOOKUP, f"{LOOKUP}{NEXT}e = e + 0 * (0.45 - e).log()  # <-"),
}


def train_mine():
    settings = Settings().replace(model="mine", seeds=1, steps=200)
    return train(load(settings.data), settings.model, settings.train)


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_is_told_with_its_line(mine, name):
    words, *edits = MISTAKES[name]
    lines = mine(*edits).read_text(encoding="utf-8").splitlines()
    (number,) = (n for n, line in enumerate(lines, 1) if "# <-" in line)
    with pytest.raises(Mistake) as raised:
        train_mine()
    said = str(raised.value)
    assert (
        said.startswith(f"mine.py, line {number}, “{lines[number - 1].strip()}”") and words in said
    )
    assert f"第 {number} 行" in raised.value.say(Text("zh"))


def test_a_file_that_goes_missing_or_lacks_its_class_works_again_once_it_is_put_right(mine):
    mine().unlink()
    with pytest.raises(Mistake, match="cannot be read"):
        train_mine()
    mine("class Model", "class Net")
    with pytest.raises(Mistake, match="a class named Model"):
        train_mine()
    mine()
    assert train_mine().test_auc[0] > 0.7


@pytest.mark.parametrize(
    "name", ["fm.py", "FM.py", "none.py", "a.b.py", "a,b.py", "a b.py", "a.txt"]
)
@pytest.mark.parametrize("command", ["train", ""])
def test_a_refused_name_stops_the_command_before_the_file_runs(cli, tmp_path, command, name):
    (tmp_path / name).write_text("open('ran', 'w')")
    done = cli(f"{command} --model-file '{name}'")
    assert done.code == 2 and name in done.err and not (tmp_path / "ran").exists()


@pytest.mark.parametrize("command", ["train", ""])
def test_a_file_that_cannot_be_imported_stops_the_command(cli, tmp_path, command):
    (tmp_path / "mine.py").write_text("import torch\nclass Model(:\n")
    done = cli(f"{command} --model-file mine.py")
    assert done.code == 2 and done.err.startswith("mine.py, line 2")


def test_the_app_starts_in_spite_of_a_mistake_that_it_tells(cli, mine):
    mine(END, ".sum(dim=2)")
    done = cli("--model-file mine.py")
    assert done.err.startswith("mine.py, line 16") and done.out == "serving\n"
