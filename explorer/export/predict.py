"""Click probabilities from a model trained in CTR Explorer.

    pip install torch numpy "pandas>=3" safetensors
    python predict.py rows.csv                  # or: --output probabilities.csv

rows.csv needs a header with the columns that encoding.json names, written as they were in
training. Keep weights.safetensors, model.json and encoding.json beside this file.
"""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

import pandas as pd
import torch
from safetensors.torch import load_file

from explorer.data.table.cells import clean_cells, encode_rows
from explorer.models import MODELS
from explorer.models.base import Model
from explorer.models.layers import Draw
from explorer.settings import ModelSettings

HERE = Path(__file__).parent


def read_json(name: str) -> Any:
    return json.loads((HERE / name).read_text(encoding="utf-8"))


def load_model(seed: int) -> Model:
    """The model that was trained from this seed, one of `seeds` in model.json."""
    facts = read_json("model.json")
    settings, k = ModelSettings(**facts["settings"]), facts["seeds"].index(seed)
    model = MODELS[settings.model](facts["sizes"], settings, Draw([seed]))
    weights = load_file(HERE / "weights.safetensors")
    model.load_state_dict({name: tensor[k : k + 1] for name, tensor in weights.items()})
    return model.eval()


def read_rows(path: Path, encoding: str, names: list[str] | None, needed: set[str]) -> pd.DataFrame:
    """Every cell as text. The separator is the one that gives most of the needed columns."""

    def read(separator: str, most: int | None) -> pd.DataFrame:
        grid = pd.read_csv(
            path, sep=separator, encoding=encoding, nrows=most, header=None,
            dtype=str, keep_default_na=False, skipinitialspace=True,
        )  # fmt: skip
        header = clean_cells(grid.iloc[0]).tolist() if names is None else names[: grid.shape[1]]
        header = [name or f"#{k}" for k, name in enumerate(header, 1)]
        return grid.iloc[int(names is None) :, : len(header)].set_axis(header, axis=1)

    separator = max(",;\t|", key=lambda mark: len(needed & set(read(mark, 1))))
    rows = read(separator, None)
    if lacking := [name for name in sorted(needed) if list(rows).count(name) != 1]:
        raise ValueError(f"it needs exactly one column named each of {lacking}")
    return rows


@torch.no_grad()
def main() -> None:
    fields, seeds = read_json("encoding.json"), read_json("model.json")["seeds"]
    parser = argparse.ArgumentParser(description="Print a click probability for each row.")
    parser.add_argument("rows", type=Path, help="a CSV or TSV file")
    parser.add_argument("--output", type=Path, help="write to this file instead")
    parser.add_argument("--seed", type=int, choices=seeds, default=seeds[0], help="whose weights")
    parser.add_argument("--encoding", default="utf-8", help="the file's, such as gb18030")
    parser.add_argument("--names", help="the column names, with commas, if the file has no header")
    args = parser.parse_args()

    try:
        names = args.names.split(",") if args.names else None
        rows = read_rows(args.rows, args.encoding, names, {field["column"] for field in fields})
    except (OSError, ValueError, LookupError) as error:
        parser.exit(2, f"Cannot read {args.rows}: {str(error).strip()}\n")
    ids = encode_rows(rows, fields)  # [field, row]
    for field, own in zip(fields, ids, strict=True):
        if unseen := (own == len(field["values"])).sum():
            print(f"{field['name']!r} is rare or unseen in {unseen} rows.", file=sys.stderr)

    model, lines = load_model(args.seed), ["probability"]
    for start in range(0, len(rows), 256):
        logits = model(torch.tensor(ids[None, :, start : start + 256]))[0]
        lines += [f"{p:.8f}" for p in logits.sigmoid().tolist()]
    try:
        with args.output.open("w") if args.output else sys.stdout as out:
            print(*lines, sep="\n", file=out)
    except OSError as error:
        parser.exit(2, f"Cannot write the probabilities: {error}\n")


if __name__ == "__main__":
    main()
