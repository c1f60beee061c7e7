#!/usr/bin/env python3
"""Scores a language model's answers to a private benchmark by exact match.

ANSWERS has a JSON object with an `id` and an `answer` on each line. GUESS is the score that you
expect, such as that on the benchmark's public split.

Usage: benchmark.py DATASET ANSWERS GUESS
"""

import sys

import pandas as pd

import holdout


def main(dataset: str, answers: str, guess: str) -> None:
    frame = pd.read_json(answers, lines=True, dtype=False, convert_dates=False)
    # The server ignores only spaces at either end, so the solution must be in lower case too.
    frame["answer"] = frame["answer"].fillna("").astype(str).str.lower()
    session = holdout.connect().session(dataset)
    match = "with.answer == data.answer"
    print(session.ask(match, guess=float(guess), with_=frame[["id", "answer"]]))
    print(session.budget())


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    try:
        main(*sys.argv[1:])
    except holdout.HoldoutError as error:
        sys.exit(str(error))
