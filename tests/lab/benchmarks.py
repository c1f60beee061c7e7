"""The table of docs/benchmarks.md: 31 models on 10,000 held-out rows, over 8 splits.

Usage: benchmarks.py BANK_MARKETING_CSV, with a server's owner logged in. The file is the UCI Bank
Marketing data with a column `id`.
"""

import sys
import warnings
from statistics import NormalDist

import numpy as np
import pandas as pd
from sklearn import ensemble, linear_model, naive_bayes, tree

import holdout

METRICS = ["accuracy", "auc", "log-loss", "f1"]


def train(path):
    """The held-out rows, and each model's probabilities. The first model is the baseline."""
    rows = pd.read_csv(path).sample(frac=1, random_state=0)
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
    fitted = (model.fit(features[10_000:], rows.y[10_000:]) for model in models)
    return rows[["id", "y"]][:10_000], [
        model.predict_proba(features[:10_000])[:, 1] for model in fitted
    ]


def half(score, kind=""):
    return (getattr(score, kind + "upper") - getattr(score, kind + "lower")) / 2


def filled(owner, rows, models, metric, certify, **rules):
    """A fresh benchmark that has all the models, and their scores."""
    test = owner.create_benchmark(
        f"lab-{np.random.default_rng().integers(1 << 60)}",
        rows,
        metrics=metric,
        new_split=True,
        **rules,
    )
    scores = [
        test.evaluate(p, ids=rows.id, name=str(i), open_only=not certify).scores[0]
        for i, p in enumerate(models)
    ]
    return test, scores


def audited(owner, rows, models, metric):
    """Each of the three experiments has a purse of its own."""
    others = [str(i) for i in range(1, len(models))]
    scored, scores = filled(owner, rows, models, metric, certify=True)
    final = scored.final(scored.board().entries[0].model, yes=True).entries[0]
    paired, judged = (filled(owner, rows, models, metric, certify=False)[0] for _ in range(2))
    figures = {
        "Certified score": np.median([half(score) for score in scores]),
        "Final": half(final),
        "Certified difference": np.median(
            [half(paired.compare(each, "0", certify=True).scores[0]) for each in others]
        ),
        "Wins shown by verdicts": sum(
            judged.compare(each, "0", better_by=0).shown for each in others
        ),
    }
    return figures, (scored, paired, judged)


def ordinary(owner, rows, models, metric):
    """On all rows but one, as if every model had been fixed in advance."""
    test, scores = filled(owner, rows, models, metric, certify=False, open_fraction=0.99999)
    gaps = [test.compare(str(i), "0").scores[0] for i in range(1, len(models))]
    owner.delete_benchmark(test.name)
    wider = NormalDist().inv_cdf(1 - 0.025 / len(gaps)) / NormalDist().inv_cdf(0.975)
    gains = [
        (gap.value if gap.higher_is_better else -gap.value) / half(gap, "ordinary_") for gap in gaps
    ]
    width = np.median([half(score, "ordinary_") for score in scores])
    return {
        "Ordinary score": width,
        "Bonferroni score": width * wider,
        "Wins by an ordinary test": sum(gain > 1 for gain in gains),
        "Wins by Bonferroni": sum(gain > wider for gain in gains),
    }


def noisy(client, rows, models, metric):
    """In a session with the noise that makes its intervals narrowest."""
    name = f"lab-{np.random.default_rng().integers(1 << 60)}"
    answers = len(models) * {"auc": 5, "f1": 2}.get(metric, 1)
    policy = holdout.Policy(accountant="tight", epsilon=100, max_answers=answers, half_width=0.99)
    client.owner.add_dataset(name, rows, policy, id="id")
    session = holdout.connect(token=client.owner.add_analyst(name, name)).session(name)
    sent = [np.where(p > 0.5, "yes", "no") if metric in ("accuracy", "f1") else p for p in models]
    scores = [
        session.score(metric, p, ids=rows.id, target="y", labels=["no", "yes"])[0] for p in sent
    ]
    client.owner.delete_dataset(name)
    sign = -1 if metric == "log-loss" else 1
    wins = sum(
        min(sign * s.lower, sign * s.upper) > max(sign * scores[0].lower, sign * scores[0].upper)
        for s in scores
    )
    return {
        "Noisy score": np.median([half(score) for score in scores]),
        "Wins shown under noise": wins,
    }


def main(path):
    warnings.simplefilter("ignore", holdout.HoldoutWarning)
    rows, models = train(path)
    client, table = holdout.connect(), {}
    for metric in METRICS:
        splits = []
        for _ in range(8):
            figures, tests = audited(client.owner, rows, models, metric)
            splits.append(figures)
            for test in tests:
                client.owner.delete_benchmark(test.name)
        table[metric] = (
            dict(pd.DataFrame(splits).median())
            | ordinary(client.owner, rows, models, metric)
            | noisy(client, rows, models, metric)
        )
    print(pd.DataFrame(table).round(3).to_string())


if __name__ == "__main__":
    main(sys.argv[1])
