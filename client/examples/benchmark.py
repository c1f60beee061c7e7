#!/usr/bin/env python3
"""Scores a language model's answers to a private benchmark by exact match.

ANSWERS has a JSON object with an `id` and an `answer` on each line. GUESS is the score that you
expect, such as that on the benchmark's public split.

Usage: benchmark.py DATASET ANSWERS GUESS
"""

import json
import sys

import holdout


def main(dataset: str, answers: str, guess: str) -> None:
    with open(answers, encoding="utf-8-sig") as file:
        items = [json.loads(line) for line in file if line.strip()]
    ids = [item["id"] for item in items]
    # Letter case counts on the server, so the private answers must be in lower case too.
    texts = ["" if item["answer"] is None else str(item["answer"]).lower() for item in items]
    session = holdout.connect().session(dataset)
    match = "with.answer == data.answer"
    print(session.ask(match, guess=float(guess), with_={"answer": texts}, ids=ids))
    print(session.budget())


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    try:
        main(*sys.argv[1:])
    except holdout.HoldoutError as error:
        sys.exit(str(error))
