"""Making benchmarks and competitions in one line, on rows with random targets."""

import numpy as np
import pandas as pd

import holdout


def rows(count=3000, classes=(0, 1), seed=1, p=None, **columns):
    y = np.random.default_rng(seed).choice(classes, count, p=p)
    return pd.DataFrame({"id": range(count), "y": y, **columns})


def halves(frame):
    """With every second row Public."""
    return frame.assign(Usage=np.where(frame.index % 2, "Public", "Private"))


def open_rows(benchmark, frame):
    """For each of the frame's rows, whether it is open."""
    items = benchmark.items()
    return frame.id.astype(str).isin(items.id[items.open].astype(str)).to_numpy()


def right_on(frame, share, seed=2):
    """Predictions of 0 and 1 that are right on about this share of the rows."""
    right = np.random.default_rng(seed).random(len(frame)) < share
    return pd.DataFrame({"id": frame.id, "y": np.where(right, frame.y, 1 - frame.y)})


def benchmark(owner, frame, metric="accuracy", name="b", **rules):
    return owner.create_benchmark(name, frame, metrics=metric, **rules)


def competition(owner, frame, metric="accuracy", name="c", target_column=None, **rules):
    rules |= {"target_columns": [target_column]} if target_column else {}
    return owner.create_competition(
        name, frame, holdout.Rules(metric, **{"guard": "exact"} | rules)
    )


def team(server, name="Otters", of="c"):
    return server.connect(server.connect().owner.add_teams(of, [name])[name]).competition(of)
