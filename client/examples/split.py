#!/usr/bin/env python3
"""Splits a labelled CSV file at random into train.csv, test.csv and solution.csv.

test.csv has the held-out rows without their target, and solution.csv has that alone. The rows get
new ids, as the old ones may tell the target or lead back to a published copy.

Usage: split.py FILE TARGET [HELD_OUT_ROWS]
"""

import csv
import gzip
import os
import random
import sys


def read(path: str) -> tuple[list[str], list[dict[str, str]], str]:
    """The names of the columns, the rows, and the separator."""
    opener = gzip.open if path.endswith(".gz") else open
    with opener(path, "rt", newline="", encoding="utf-8-sig") as file:
        separator = max(",;\t", key=file.readline().count)
        file.seek(0)
        reader = csv.reader(file, delimiter=separator, skipinitialspace=True)
        columns = [name.strip() for name in next(reader, [])]
        rows = []
        for cells in reader:
            if not "".join(cells).strip():
                continue
            if len(cells) != len(columns):
                raise ValueError(f"line {reader.line_num} does not have the header's columns")
            rows.append(dict(zip(columns, cells)))
    return [name for name in columns if name], rows, separator


def main(path: str, target: str, held_out: str = "") -> None:
    columns, rows, separator = read(path)
    targets = [name for name in columns if name.lower() == target.lower()]
    if len(targets) != 1:
        raise ValueError(f"it needs one column {target!r}, and its first line has {columns}")
    count = int(held_out or len(rows) // 2)
    if not 0 < count < len(rows):
        raise ValueError(f"{count} of its {len(rows)} rows cannot be held out")
    random.SystemRandom().shuffle(rows)
    rows = [row | {"id": str(number)} for number, row in enumerate(rows, 1)]
    features = ["id", *(name for name in columns if name.lower() not in ("id", target.lower()))]
    parts = {
        "solution.csv": (["id", *targets], rows[:count]),
        "test.csv": (features, rows[:count]),
        "train.csv": ([*features, *targets], rows[count:]),
    }
    if taken := [name for name in parts if os.path.exists(name)]:
        raise ValueError(f"splitting it would replace {', '.join(taken)}")
    for name, (header, part) in parts.items():
        with open(name, "w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file, delimiter=separator, lineterminator="\n")
            writer.writerows([header, *([row[column] for column in header] for row in part)])
        print(f"{name}: {len(part)} rows")


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    try:
        main(*sys.argv[1:])
    except (OSError, ValueError, csv.Error) as error:
        sys.exit(f"{sys.argv[1]}: {error}.")
