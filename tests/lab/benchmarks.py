"""The figures of docs/benchmarks.md. Each is a median over 8 splits.

Usage, with a server's owner logged in:
    benchmarks.py wins FILE TARGET    Widths and wins, for 31 models on 10,000 held-out rows.
    benchmarks.py gates ADULT_CSV     Gates on Adult, and what its scores by segment cost.
    benchmarks.py ranks FILE [ROWS]   A ranking of the models that are the file's columns.
Each file has a column `id`. That of `ranks` has a 0 or 1 for each item and model, and a `group`.
"""

import sys
import time
import warnings
from contextlib import contextmanager
from statistics import NormalDist

import numpy as np
import pandas as pd
from sklearn import ensemble, linear_model, naive_bayes, tree

import holdout

METRICS = ["accuracy", "auc", "log-loss", "f1"]
SPLITS = 8


def train(path, target, held_out=10_000):
    """The held-out rows, and each model's probabilities. The first model is the baseline."""
    rows = pd.read_csv(path).sample(frac=1, random_state=0).rename(columns={target: "y"})
    features = pd.get_dummies(rows.drop(columns=["id", "y"])).astype(float)
    features = ((features - features.mean()) / features.std()).to_numpy()
    models = [linear_model.LogisticRegression(), naive_bayes.GaussianNB()]
    models += [linear_model.LogisticRegression(C=c) for c in (1e-4, 1e-3, 0.1)]
    models += [
        tree.DecisionTreeClassifier(max_depth=d, min_samples_leaf=50, random_state=0)
        for d in (2, 3, 6, 8, 12)
    ]
    models += [
        ensemble.RandomForestClassifier(
            40, max_depth=d, min_samples_leaf=leaf, random_state=0, n_jobs=2
        )
        for d in (6, 12, None)
        for leaf in (2, 10)
    ]
    models += [
        ensemble.HistGradientBoostingClassifier(
            learning_rate=rate, max_leaf_nodes=leaves, random_state=0
        )
        for rate in (0.03, 0.1, 0.2)
        for leaves in (4, 8, 16, 31, 63)
    ]
    fitted = (model.fit(features[held_out:], rows.y[held_out:]) for model in models)
    return rows[:held_out], [model.predict_proba(features[:held_out])[:, 1] for model in fitted]


def half(score, kind=""):
    return (getattr(score, kind + "upper") - getattr(score, kind + "lower")) / 2


def gain_in_errors(score):
    return (score.value if score.higher_is_better else -score.value) / half(score, "ordinary_")


@contextmanager
def filled(rows, models, metric, certify=False, scores=False, **rules):
    """A benchmark with all the models, under a split and a purse of its own, and their scores."""
    owner = holdout.connect().owner
    name = f"lab-{np.random.default_rng().integers(1 << 60)}"
    test = owner.create_benchmark(name, rows, metrics=metric, new_split=True, **rules)
    sent = {"ids": rows.id, "open_only": not certify, "scores": scores}
    yield test, [test.evaluate(p, name=str(i), **sent).scores[0] for i, p in enumerate(models)]
    owner.delete_benchmark(name)


def audited(rows, models, metric):
    others, figures = [str(i) for i in range(1, len(models))], {}
    with filled(rows, models, metric, certify=True) as (test, scores):
        figures["Certified score"] = np.median([half(score) for score in scores])
        figures["Final"] = half(test.final(test.board().entries[0].model, yes=True).entries[0])
    with filled(rows, models, metric) as (test, _):
        best = test.board().entries[0].model
        precise = test.evaluate(models[int(best)], ids=rows.id, name=best, precise=True)
        figures["Precise score"] = half(precise.scores[0])
        figures["Its debt"] = precise.grant.debt
    with filled(rows, models, metric) as (test, _):
        gaps = [test.compare(each, "0", certify=True).scores[0] for each in others]
        figures["Certified difference"] = np.median([half(gap) for gap in gaps])
    for order in "in file order", "surest first":
        with filled(rows, models, metric) as (test, _):
            if order == "surest first":
                others.sort(key=lambda each: -gain_in_errors(test.compare(each, "0").scores[0]))
            figures[f"Wins {order}"] = sum(
                test.compare(each, "0", better_by=0).shown for each in others
            )
    return figures


def ordinary(rows, models, metric):
    """On all rows but one, as if every model had been fixed in advance."""
    with filled(rows, models, metric, open_fraction=0.99999) as (test, scores):
        gains = [gain_in_errors(test.compare(str(i), "0").scores[0]) for i in range(1, len(models))]
    wider = NormalDist().inv_cdf(1 - 0.025 / len(gains)) / NormalDist().inv_cdf(0.975)
    width = np.median([half(score, "ordinary_") for score in scores])
    return {
        "Bonferroni score": width * wider,
        "Wins by Bonferroni": sum(gain > wider for gain in gains),
    }


def noisy(rows, models, metric):
    """In a session with the noise that makes its intervals narrowest."""
    owner, name = holdout.connect().owner, f"lab-{np.random.default_rng().integers(1 << 60)}"
    answers = len(models) * {"auc": 5, "f1": 2}.get(metric, 1)
    policy = holdout.Policy(accountant="tight", epsilon=100, max_answers=answers, half_width=0.99)
    owner.add_dataset(name, rows, policy, id="id")
    session = holdout.connect(token=owner.add_analyst(name, name)).session(name)
    labels = sorted(rows.y.unique())
    sent = [np.take(labels, p > 0.5) if metric in ("accuracy", "f1") else p for p in models]
    clip = {"clip": 0.01} if metric == "log-loss" else {}
    scores = [
        session.score(metric, p, ids=rows.id, target="y", labels=labels, **clip)[0] for p in sent
    ]
    owner.delete_dataset(name)
    return {"Noisy score": np.median([half(score) for score in scores])}


def medians(measure):
    return pd.DataFrame([measure() for _ in range(SPLITS)]).median()


def wins(path, target):
    rows, models = train(path, target)
    rows = rows[["id", "y"]]
    return pd.DataFrame(
        {
            metric: dict(medians(lambda metric=metric: audited(rows, models, metric)))
            | ordinary(rows, models, metric)
            | noisy(rows, models, metric)
            for metric in METRICS
        }
    )


def gates(path):
    """The ten best models against the baseline, as they are and with 0.05 lost on women."""
    rows, models = train(path, "income")
    truth, random = (rows.y == ">50K").to_numpy(), np.random.default_rng(0)
    women = (rows.sex == "Female").to_numpy()
    old = models[0] > 0.5
    honest = sorted((p > 0.5 for p in models), key=lambda said: -(said == truth).mean())[:10]
    unfair = []
    for said in honest:  # What it loses on women it wins twice over on men.
        right = np.where(women, old == truth, said == truth)
        lost = random.choice(np.flatnonzero(women & right), women.sum() // 20, replace=False)
        won = random.choice(np.flatnonzero(~women & ~right), 2 * len(lost), replace=False)
        right[lost], right[won] = False, True
        unfair.append(truth == right)
    table = rows[["id", "y", "sex", "race"]]
    labels = [np.take(["<=50K", ">50K"], said) for said in (old, *honest, *unfair)]

    def measure():
        gate = {"better_by": 0, "no_worse": {"accuracy": 0.02}, "by": "sex"}
        with filled(table, labels, "accuracy") as (test, _):
            passed = [test.compare(str(i), "0", **gate).shown for i in range(1, 21)]
            overall = [test.compare(str(i), "0", better_by=0).shown for i in range(11, 21)]
        with filled(table, [], ["accuracy", "log-loss", "f1", "recall"]) as (test, _):
            by_race = test.evaluate(models[-8], ids=rows.id, name="m", by="race")
        return {
            "Honest gains that pass": sum(passed[:10]),
            "Unfair gains that pass": sum(passed[10:]),
            "Those shown to gain overall": sum(overall),
            "Debt of four metrics by race": by_race.grant.debt,
        }

    return pd.DataFrame([measure() for _ in range(SPLITS)]).describe().loc[["min", "50%", "max"]].T


def ranks(path, count=None):
    rows = pd.read_csv(path)
    rows = rows.sample(int(count), random_state=0) if count else rows
    right = rows.drop(columns=["id", "group"]).to_numpy().T
    pairs = [(a - b) for i, a in enumerate(right) for b in right[:i]]
    least = NormalDist().inv_cdf(1 - 0.025 / len(pairs)) / np.sqrt(len(rows))

    def measure():
        with filled(rows[["id"]], right, "score", certify=True, scores=True) as (test, _):
            start = time.perf_counter()
            ranking = test.rank()
            return {
                "Pairs": ranking.pairs,
                "Ordered by intervals": ranking.ordered_before,
                "Ordered by the ranking": ranking.ordered,
                "Debt": ranking.debt,
                "Seconds": time.perf_counter() - start,
                "Ordered by Bonferroni": sum(abs(d.mean()) > least * d.std() for d in pairs),
            }

    return medians(measure)


if __name__ == "__main__":
    warnings.simplefilter("ignore", holdout.HoldoutWarning)
    experiment = {"wins": wins, "gates": gates, "ranks": ranks}[sys.argv[1]]
    print(experiment(*sys.argv[2:]).round(3).to_string())
