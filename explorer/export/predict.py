"""Click probabilities from a model trained in CTR Explorer.

    pip install torch numpy "pandas>=3" safetensors "chardet>=7.8"
    python predict.py rows.csv                  # or: --output probabilities.csv

rows.csv needs a header with the columns that encoding.json names. Each must be spelled as in
training, or in a way that cannot be misread. Otherwise the script stops, and names the option that
settles it. Keep weights.safetensors, model.json and encoding.json beside this file.
"""

import argparse
import gc
import json
import sys
import zlib
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file

from explorer.data.table.cells import encode_rows
from explorer.data.table.shapes import TAG_MARKS
from explorer.data.table.spelling import DATE_NUMBERS
from explorer.export.chosen_model import CHOSEN
from explorer.export.respelling import Answers, UnreadableColumn, respell
from explorer.export.rows import data_rows, read_rows
from explorer.layers.base import Model
from explorer.layers.randomness import Rng
from explorer.settings.table_ranges import DATE_ORDERS, DECIMAL_MARKS

HERE = Path(__file__).parent


def read_json(name: str) -> Any:
    return json.loads((HERE / name).read_text(encoding="utf-8"))


def load_model(seed: int) -> Model:
    """The model that was trained from this seed, one of `seeds` in model.json."""
    facts = read_json("model.json")
    options = {name: facts["settings"][name] for name in facts["keywords"]}
    model = CHOSEN(facts["sizes"], Rng(seed), **options)
    weights, k = load_file(HERE / "weights.safetensors"), facts["seeds"].index(seed)
    model.load_state_dict({name: tensor[k] for name, tensor in weights.items()})
    return model.eval()


@torch.no_grad()
def main() -> None:
    fields, seeds = read_json("encoding.json"), read_json("model.json")["seeds"]
    parser = argparse.ArgumentParser(description="Print a click probability for each row.")
    parser.add_argument("rows", type=Path, help="a CSV, TSV or JSON Lines file")
    parser.add_argument("--output", type=Path, help="write to this file instead")
    parser.add_argument("--seed", type=int, choices=seeds, default=seeds[0], help="whose weights")
    parser.add_argument("--encoding", help="the file's, such as gb18030")
    parser.add_argument("--names", help="the column names, with commas, if the file has no header")
    parser.add_argument("--decimal", choices=DECIMAL_MARKS, help="the decimal mark, for 1.234")
    parser.add_argument("--date-order", choices=DATE_ORDERS, help="for 01/02/24")
    parser.add_argument("--date-number", choices=DATE_NUMBERS, help="for 20120301")
    parser.add_argument("--list-separator", choices=TAG_MARKS, help="the mark between tags")
    parser.add_argument(
        "--trust", action="append", default=[], metavar="COLUMN", help="score it as it stands"
    )
    args = parser.parse_args()

    try:
        names = args.names.split(",") if args.names else None
        rows, separator = read_rows(args.rows.read_bytes(), args.encoding, names, fields)
    except (OSError, EOFError, ValueError, LookupError, zlib.error) as error:
        parser.exit(2, f"Cannot read {args.rows}: {str(error).strip()}\n")
    answers = Answers(*(getattr(args, option) for option in Answers._fields))
    try:
        fields = respell(fields, data_rows(rows), separator, answers)
    except UnreadableColumn as error:
        parser.exit(2, f"{error}\n")
    ids = encode_rows(rows, fields)  # [field, row]
    for field, field_ids in zip(fields, ids, strict=True):
        if unseen := (field_ids == len(field["values"])).sum():
            print(f"{field['name']!r} is rare or unseen in {unseen} rows.", file=sys.stderr)
        if "" in field["values"] and (missing := (field_ids == field["values"].index("")).sum()):
            print(f"{field['name']!r} is missing in {missing} rows.", file=sys.stderr)

    model, lines = load_model(args.seed), ["probability"]
    for start in range(0, len(rows), 256):
        logits = model(torch.tensor(ids[:, start : start + 256].T))
        lines += [f"{p:.8f}" for p in logits.sigmoid().tolist()]
    try:
        with args.output.open("w") if args.output else sys.stdout as out:
            print(*lines, sep="\n", file=out)
    except OSError as error:
        parser.exit(2, f"Cannot write the probabilities: {error}\n")


if __name__ == "__main__":
    gc.disable()  # it would walk through all the rows again and again as they are read
    main()
