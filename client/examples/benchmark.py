#!/usr/bin/env python3
"""Scores a language model's answers to a private benchmark by exact match.

ANSWERS has a JSON object with an `id` and an `answer` on each line. GUESS is the score that you
expect, such as that on the benchmark's public split.

Usage: benchmark.py DATASET ANSWERS GUESS
"""

import json
import sys

import holdout

EMPTY = "(no answer)"  # The server takes an empty cell as missing, and so as equal to nothing.


def read(path: str) -> dict[str, list[str]]:
    columns: dict[str, list[str]] = {"id": [], "answer": []}
    with open(path, encoding="utf-8-sig") as file:
        for number, line in enumerate(file, 1):
            if not line.strip():
                continue
            try:
                item = json.loads(line, parse_int=str, parse_float=str)  # 1.50 stays as written.
                for name, cells in columns.items():
                    cells.append("" if item[name] is None else str(item[name]))
            except (ValueError, KeyError, TypeError):
                sys.exit(
                    f"{path}, line {number}: it is not a JSON object with an id and an answer."
                )
    return columns


def main(dataset: str, answers: str, guess: str) -> None:
    columns = read(answers)
    texts = [text if text.strip() else EMPTY for text in columns["answer"]]
    session = holdout.connect().session(dataset)
    match = f"with.answer == coalesce(data.answer, '{EMPTY}')"
    print(session.ask(match, guess=float(guess), with_={"answer": texts}, ids=columns["id"]))
    print(session.budget())


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    try:
        main(*sys.argv[1:])
    except (holdout.HoldoutError, OSError, ValueError) as error:
        sys.exit(str(error))
