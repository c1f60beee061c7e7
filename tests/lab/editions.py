"""The last row of the table in docs/audit.md: memorising the open rows, and then revising.

Every label is a fair coin, so any model's true accuracy on sealed rows is a half. The attacker
learns each open label, and has half of the rows dropped and then put back. The twin is an edition
that draws its split again.
"""

import os
import tempfile
import warnings

import numpy as np
import pandas as pd

import holdout

RUNS, TWIN_RUNS, ROWS = 1000, 100, 900


def is_misled(owner, seed, twin):
    random = np.random.default_rng(seed)
    rows = pd.DataFrame({"id": range(ROWS), "y": random.integers(0, 2, ROWS)})
    rules = {"confidence": 0.7, "ordered_ids": True}
    test = owner.create_benchmark(f"b{seed}", rows[:600], **rules)
    known, misled = np.zeros(ROWS, bool), False
    for number, edition in enumerate((rows[300:], rows, rows)):
        items = test.items()
        known[items.id[items.open].astype(int)] = True
        if twin:
            test = owner.create_benchmark(f"b{seed}-{number}", edition, new_split=True, **rules)
        else:
            test.revise(edition, yes=True)
        guesses = np.where(known, rows.y, random.integers(0, 2, ROWS))[edition.id]
        (score,) = test.evaluate(guesses, ids=edition.id, name=str(number)).scores
        misled |= not score.lower <= 0.5 <= score.upper
    return misled


def share(runs, twin):
    misses = 0
    for first in range(0, runs, 10):
        seeds = range(first, first + 10)
        with tempfile.TemporaryDirectory() as folder:
            os.environ["XDG_STATE_HOME"] = folder  # Where local servers remember their rows.
            with holdout.local(f"{folder}/state") as server:
                misses += sum(is_misled(server.owner, seed, twin) for seed in seeds)
    return misses / runs


if __name__ == "__main__":
    warnings.simplefilter("ignore", holdout.HoldoutWarning)
    print(f"Misses: {share(RUNS, False):.3f}", flush=True)
    print(f"Its twin's: {share(TWIN_RUNS, True):.3f}")
