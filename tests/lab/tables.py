"""Measures the tables of noisy sessions, with the built programs on the PATH.

Usage: tables.py coverage RUNS | errors ADULT_CSV RUNS
"""

import sys
import warnings

import numpy as np
import pandas as pd

import holdout
from holdout.v1 import analyst_service_pb2 as api

CELLS, ROWS = 1000, 20_000
BINS = "cell=" + ",".join(map(str, range(1, CELLS)))


def sessions(local, rows, policy, count, **options):
    local.owner.add_dataset("d", rows, policy, **options)
    for _ in range(count):
        name = f"a{np.random.default_rng().integers(2**62)}"
        yield local.connect(local.owner.add_analyst(name, "d")).session("d")
    local.owner.delete_dataset("d")


def adaptive_misses(session, cells):
    """Three tables, each of the cells that the last put highest, and a sharper count of those."""
    chosen, missed = np.arange(CELLS), np.zeros(2, bool)
    for step in range(4):
        request = api.QueryRequest(session_id=session.session_id, count=True)
        request.where = f"cell in ({','.join(map(str, chosen))})"
        shares = np.isin(np.arange(CELLS), chosen)
        truths = shares * ROWS / CELLS, shares * np.bincount(cells, minlength=CELLS)
        if step < 3:
            request.by = BINS
        else:
            request.spend, truths = 8, [each.sum() for each in truths]
        answers = session._send(request, (), None).answers
        value, *ends = np.array(
            [(a.value, a.lower, a.upper, a.table_lower, a.table_upper) for a in answers]
        ).T
        missed |= [
            np.any((truth < ends[2 * i]) | (truth > ends[2 * i + 1]))
            for i, truth in enumerate(truths)
        ]
        chosen = np.argsort(-value)[: len(chosen) * 3 // 4]
    return missed


def coverage(local, runs):
    random = np.random.default_rng(1)
    for mechanism in "gaussian", "laplace":
        policy = holdout.Policy(
            mechanism=mechanism, accountant="tight", max_answers=20, confidence=0.7
        )
        misses = []
        for _ in range(int(runs)):
            cells = random.integers(CELLS, size=ROWS)
            for session in sessions(local, pd.DataFrame({"cell": cells}), policy, 1):
                misses.append(adaptive_misses(session, cells))
        print(mechanism, "missed the population, and the table, in", np.mean(misses, axis=0))


def errors(local, path, runs):
    rows = pd.read_csv(path)
    publish = {"education": None, "sex": None, "age": (17, 90), "hours_per_week": (1, 99)}
    edges, schools = [20, 30, 40, 50, 60], rows.groupby("education").hours_per_week
    ages = np.bincount(np.digitize(rows.age, edges))
    hours = {"expressions": "hours_per_week", "by": "education"}
    queries = {
        "histogram": ({"count": True, "by": {"age": edges}}, ages),
        "cross-table": (
            {"count": True, "by": ["education", "sex"]},
            rows.groupby(["education", "sex"]).size(),
        ),
        "hours, spend 5": (hours | {"spend": 5}, schools.mean()),
        "hours, spend 12": (hours | {"spend": 12}, schools.mean()),
        "median": ({"expressions": "age", "quantiles": [0.5]}, [rows.age.median()]),
    }
    for accountant in None, "tight":
        for name, (query, exact) in queries.items():
            policy, gaps = holdout.Policy(accountant=accountant), []
            for session in sessions(local, rows, policy, int(runs), publish=publish):
                reply = session.query(**query)
                gaps.append(np.abs([a.value for a in reply][: len(exact)] - np.array(exact)))
            epsilon = reply.budget.epsilon_spent
            plain = ""
            if name != "median":
                plain = f", plain Laplace {by_laplace(name, exact, schools.size(), epsilon):.3g}"
            print(
                f"{accountant or 'default'}, {name}: {reply.price} answers, epsilon {epsilon:.2f}, "
                f"off by {np.mean(gaps):.3g}{plain}"
            )


def by_laplace(name, exact, sizes, epsilon):
    """The mean error when a row is replaced, with half of epsilon on centred sums for a mean."""
    noise = np.random.default_rng(1).laplace(size=(2, 2000, len(exact))) / epsilon
    if not name.startswith("hours"):
        return np.abs(2 * noise[0]).mean()
    exact, sizes = exact.to_numpy(), sizes.to_numpy()
    sums, counts = (exact - 50) * sizes + 2 * 98 * noise[0], np.maximum(sizes + 4 * noise[1], 1)
    return np.abs(np.clip(50 + sums / counts, 1, 99) - exact).mean()


if __name__ == "__main__":
    warnings.simplefilter("ignore", holdout.HoldoutWarning)
    with holdout.local() as server:
        {"coverage": coverage, "errors": errors}[sys.argv[1]](server, *sys.argv[2:])
