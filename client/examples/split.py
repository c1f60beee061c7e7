#!/usr/bin/env python3
"""Splits a labelled CSV file at random into train.csv, test.csv and solution.csv.

test.csv has the held-out rows without their target, and solution.csv has that alone. The rows get
new ids, as the old ones may tell the target or lead back to a published copy.

Usage: split.py FILE TARGET [HELD_OUT_ROWS]
"""

import csv
import gzip
import random
import sys


def write(path: str, columns: list[str], rows: list[dict[str, str]]) -> None:
    with open(path, "x", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, columns, extrasaction="ignore", lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    print(f"{path}: {len(rows)} rows")


def main(path: str, target: str, held_out: str = "") -> None:
    opener = gzip.open if path.endswith(".gz") else open
    with opener(path, "rt", newline="", encoding="utf-8-sig") as file:
        reader = csv.DictReader(file)
        rows = list(reader)
        columns = list(reader.fieldnames or ())
    if target not in columns:
        sys.exit(f"{path} has no column {target!r} between commas. It has {columns}.")
    if any(None in row or None in row.values() for row in rows):
        sys.exit(f"{path} has a row with too few or too many cells.")
    random.SystemRandom().shuffle(rows)
    rows = [row | {"id": str(number)} for number, row in enumerate(rows, 1)]
    count = int(held_out or len(rows) // 2)
    features = ["id", *(name for name in columns if name not in ("id", target))]
    write("solution.csv", ["id", target], rows[:count])
    write("test.csv", features, rows[:count])
    write("train.csv", [*features, target], rows[count:])


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    main(*sys.argv[1:])
