"""An estimator gets the scores that scikit-learn's own scorers give it."""

import contextlib
import warnings

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, get_scorer, log_loss, precision_recall_fscore_support
from sklearn.utils import all_estimators

from holdout import InvalidInput
from support.making import benchmark, competition, open_rows

ROWS = 900
IDS = np.arange(ROWS)
SCORERS = {
    "accuracy": "accuracy",
    "balanced-accuracy": "balanced_accuracy",
    "macro-f1": "f1_macro",
    "auc": "roc_auc",
    "rmse": "neg_root_mean_squared_error",
    "mae": "neg_mean_absolute_error",
    "r2": "r2",
}


def sample(classes, seed):
    """Features that every kind of estimator takes, for training and then for the test."""
    random = np.random.default_rng(seed)
    place = random.integers(len(classes), size=300 + ROWS)
    features = random.binomial(6, 0.25 + 0.3 * (place[:, None] == np.arange(4)))
    labels = np.array(classes)[place]
    return features[:300], labels[:300], features[300:], labels[300:]


def fitted(kind, features, targets):
    """Each that can be fitted with its defaults, and can then predict."""
    for name, make in all_estimators(kind):
        with warnings.catch_warnings(), contextlib.suppress(TypeError, ValueError, IndexError):
            warnings.simplefilter("ignore")
            model = make()
            if "random_state" in model.get_params():
                model.set_params(random_state=0)
            model.fit(features, targets).predict(features)
            yield name, model


def by_scikit_learn(model, features, truth, metrics):
    scores = {
        metric: get_scorer(scorer)(model, features, truth) * (-1 if "neg_" in scorer else 1)
        for metric, scorer in SCORERS.items()
        if metric in metrics and (metric != "auc" or ranks(model))
    }
    if "log-loss" in metrics and hasattr(model, "predict_proba"):
        clipped = np.clip(model.predict_proba(features), 1e-15, 1 - 1e-15)
        scores["log-loss"] = log_loss(truth, clipped)
    return scores


def ranks(model):
    return hasattr(model, "predict_proba") or hasattr(model, "decision_function")


@pytest.mark.parametrize(
    "classes",
    [
        (0, 1),
        (1, 0),
        ("stay", "churn"),
        ("2", "10"),
        (3, 7, 12),
        ("oak", "ash", "elm"),
        ("1", "2", "10"),
    ],
    ids=str,
)
def test_every_classifier(owner, classes):
    train, known, features, truth = sample(classes, seed=len(str(classes)))
    frame, two = pd.DataFrame({"id": IDS, "y": truth}), len(classes) == 2
    metrics = ["accuracy", "balanced-accuracy", "macro-f1", "log-loss"]
    metrics += ["auc", "precision", "recall", "f1", "brier"] * two
    test = benchmark(owner, frame, metrics, labels=classes * two, clip=1e-15)
    seen, tried = open_rows(test, frame), 0
    for name, model in fitted("classifier", train, known):
        try:
            model.predict(features)
        except (ValueError, IndexError):  # It knows only the neighbours or values that it has seen.
            continue
        expected = by_scikit_learn(model, features[seen], truth[seen], metrics)
        if two:
            positive = truth[seen] == classes[1]
            said = model.predict(features[seen]) == classes[1]
            figures = precision_recall_fscore_support(
                positive, said, average="binary", zero_division=0
            )
            expected |= dict(zip(["precision", "recall", "f1"], figures[:3], strict=True))
            if "log-loss" in expected:
                column = list(model.classes_).index(classes[1])
                expected["brier"] = brier_score_loss(
                    positive, model.predict_proba(features[seen])[:, column]
                )
        reply = test.evaluate(model, features, ids=IDS, open_only=True)
        got = {score.metric: score.open_score or 0 for score in reply.scores}
        assert got == approx(expected, rel=1e-4), name
        tried += 1
    assert tried >= 25


def test_every_regressor(owner):
    random = np.random.default_rng(5)
    features = random.random((200 + ROWS, 3))
    targets = 5 + features @ [1, 2, -1] + random.normal(0, 0.3, 200 + ROWS)
    frame, metrics = pd.DataFrame({"id": IDS, "y": targets[200:]}), ["rmse", "mae", "r2"]
    test = benchmark(owner, frame, metrics, error_cap=1e9)
    seen, models = open_rows(test, frame), dict(fitted("regressor", features[:200], targets[:200]))
    for name, model in models.items():
        reply = test.evaluate(model, features[200:], ids=IDS, open_only=True)
        expected = by_scikit_learn(model, features[200:][seen], targets[200:][seen], metrics)
        assert {score.metric: score.open_score for score in reply.scores} == approx(expected), name
    assert len(models) >= 35


def test_a_class_that_only_one_side_has(owner):
    train, known, features, truth = sample(["ash", "elm", "oak", "yew"], seed=1)
    frame = pd.DataFrame({"id": IDS, "y": truth})
    test = benchmark(owner, frame, ["accuracy", "log-loss"], clip=1e-15)
    seen = open_rows(test, frame)
    model = LogisticRegression().fit(train[known != "elm"], known[known != "elm"])
    chances = np.insert(model.predict_proba(features), 1, 1e-15, axis=1)
    accuracy, loss = test.evaluate(model, features, ids=IDS, open_only=True).scores
    assert accuracy.open_score == approx(model.score(features[seen], truth[seen]))
    assert loss.open_score == approx(log_loss(truth[seen], chances[seen]))

    model = LogisticRegression().fit(train, np.where(np.arange(300) == 0, "fir", known))
    with pytest.raises(InvalidInput, match=r"`probability\(fir\)` puts probability on a class"):
        test.evaluate(model, features, ids=IDS, open_only=True)
    reply = test.evaluate(model, features, ids=IDS, open_only=True, metrics="accuracy")
    assert reply.scores[0].open_score == approx(model.score(features[seen], truth[seen]))


@pytest.mark.parametrize("classes", [("1", "2", "10"), (1, 2, 10), ("low", "mid", "high")])
def test_an_array_whose_columns_have_two_orders_is_refused(server, owner, classes):
    frame = pd.DataFrame({"id": IDS, "y": sample(classes, seed=2)[3]})
    test = benchmark(owner, frame, "log-loss", labels=classes)
    competition(owner, frame, "log-loss", labels=classes)
    even = np.full((ROWS, 3), 1 / 3)
    with pytest.raises(InvalidInput, match="two orders"):
        test.evaluate(even, ids=IDS, open_only=True)
    with pytest.raises(InvalidInput, match="two orders"):
        server.connect().competition("c").test(even, ids=IDS)
    reply = test.evaluate(pd.DataFrame(even, columns=classes), ids=IDS, open_only=True)
    assert reply.scores[0].open_score == approx(np.log(3))
