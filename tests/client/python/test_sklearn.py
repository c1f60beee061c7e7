import warnings

import numpy as np
import pytest
from pytest import approx
from sklearn import metrics
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import cross_val_score

import holdout
from holdout.sklearn import score
from support.programs import customers, quiet

LABELS = np.array(["it's \\ fine", "gone"])
TRAIN, TEST = (customers(4000, seed).eval("risk = age / 100 + churned") for seed in (5, 6))
TEST = TEST.assign(**{"the `fate`": LABELS[TEST.churned.astype(int)]})
X, HELD = TRAIN[["age"]], TEST[["age"]]
CLASSIFIER = LogisticRegression().fit(X, LABELS[TRAIN.churned.astype(int)])
REGRESSOR = LinearRegression().fit(X, TRAIN.risk)
FATE = TEST["the `fate`"]


@pytest.mark.parametrize(
    ("model", "options", "expected"),
    [
        (CLASSIFIER, {}, CLASSIFIER.score(HELD, FATE)),
        (
            CLASSIFIER,
            {"metric": "log_loss"},
            metrics.log_loss(FATE, CLASSIFIER.predict_proba(HELD)),
        ),
        (
            CLASSIFIER,
            {"metric": "brier"},
            metrics.brier_score_loss(TEST.churned, CLASSIFIER.predict_proba(HELD)[:, 0]),
        ),
        (
            REGRESSOR,
            {"metric": "mae", "range": (0, 2)},
            metrics.mean_absolute_error(TEST.risk, REGRESSOR.predict(HELD)),
        ),
        (
            REGRESSOR,
            {"metric": "mse", "range": (0, 2)},
            metrics.mean_squared_error(TEST.risk, REGRESSOR.predict(HELD)),
        ),
    ],
)
def test_the_score_and_the_guess_are_scikit_learns(server, model, options, expected):
    classes = model is CLASSIFIER
    asked = {"ids": TEST.id, "target": "the `fate`" if classes else "risk", **options}
    session = server.seat(TEST, quiet()).session("d")
    assert score(session, model, HELD, **asked).value == approx(expected, abs=1e-3)

    train = X, LABELS[TRAIN.churned.astype(int)] if classes else TRAIN.risk
    scoring = {
        "log_loss": "neg_log_loss",
        "brier": "neg_brier_score",
        "mae": "neg_mean_absolute_error",
        "mse": "neg_mean_squared_error",
    }.get(options.get("metric"))
    folds = cross_val_score(model, X, TRAIN.churned if classes else TRAIN.risk, scoring=scoring)
    session = server.seat(TEST, holdout.Policy(mechanism="guess-and-check"), "e").session("e")
    answer = score(session, model, HELD, train=train, **asked)
    assert answer.guess == approx(abs(folds.mean()), abs=1e-4)
    assert answer.outcome == "CONFIRMED" and answer.lower < expected < answer.upper


def test_a_baseline_is_subtracted_row_by_row(server):
    session = server.seat(TEST, quiet()).session("d")
    dummy = DummyRegressor().fit(X, TRAIN.risk)
    new, old = (np.minimum(abs(m.predict(HELD) - TEST.risk), 0.5) for m in (REGRESSOR, dummy))
    asked = {"ids": TEST.id, "target": "risk", "metric": "mae", "range": np.array([0, 0.5])}
    answer = score(session, REGRESSOR, HELD, baseline=dummy, **asked)
    assert (answer.value, answer.range) == (approx((new - old).mean(), abs=1e-3), (-0.5, 0.5))


def test_a_model_beats_a_baseline_and_not_the_other_way(server):
    session = server.seat(TEST, holdout.Policy(mechanism="guess-and-check")).session("d")
    train = X, LABELS[TRAIN.churned.astype(int)]
    dummy = DummyClassifier(strategy="constant", constant="gone").fit(*train)
    asked = {"ids": TEST.id, "target": "the `fate`", "at_least": 0.01}
    assert score(session, CLASSIFIER, HELD, baseline=dummy, **asked).met
    assert not score(session, dummy, HELD, baseline=CLASSIFIER, train=train, **asked).met
    assert session.budget().corrections_used == 0


def test_a_missing_target_is_the_worst_error(server):
    session = server.seat(TEST.assign(risk=np.nan), quiet(), may_be_missing="risk").session("d")
    answer = score(session, REGRESSOR, HELD, ids=TEST.id, target="risk", metric="mse", range=(0, 2))
    assert answer.value == approx(2, abs=1e-3)


def test_other_spellings_and_other_orders_are_refused(server):
    session = server.seat(TEST).session("d")
    other = DummyClassifier().fit(X, np.char.upper(LABELS)[TRAIN.churned.astype(int)])
    with pytest.raises(holdout.InvalidInput, match="classes_"):
        score(session, CLASSIFIER, HELD, ids=TEST.id, target="plan", baseline=other)
    with pytest.raises(holdout.InvalidInput, match="different orders"):
        score(session, CLASSIFIER, HELD.set_index(TEST.id), ids=sorted(TEST.id), target="plan")


def test_an_encoded_target_is_an_expression(server):
    model = LogisticRegression().fit(X, TRAIN.churned.astype(int))
    session = server.seat(TEST.assign(fate=FATE), quiet()).session("d")
    answer = score(session, model, HELD, ids=TEST.id, target="fate == 'gone'")
    assert answer.value == approx(model.score(HELD, TEST.churned), abs=1e-3)


@pytest.mark.parametrize(
    ("options", "cause"),
    [({}, "needs a guess"), ({"metric": "auc"}, "one of"), ({"metric": "mae"}, "needs range")],
)
def test_what_is_missing_is_named(server, options, cause):
    session = server.seat(TEST, holdout.Policy(mechanism="guess-and-check")).session("d")
    with pytest.raises(holdout.InvalidInput, match=cause):
        score(session, CLASSIFIER, HELD, ids=TEST.id, target="plan", **options)


def test_a_regressor_is_not_scored_by_accuracy(server):
    session = server.seat(TEST, quiet()).session("d")
    with pytest.raises(holdout.InvalidInput, match="A regressor has no accuracy"):
        score(session, REGRESSOR, HELD, ids=TEST.id, target="risk")
    assert session.budget().answers_used == 0


def test_a_capped_error_is_named_so(server):
    session = server.seat(TEST, holdout.Policy(mechanism="guess-and-check")).session("d")
    asked = {"ids": TEST.id, "target": "risk + 50", "metric": "mse", "range": (0, 2)}
    with pytest.warns(holdout.HoldoutWarning, match="reaches the cap of 2"):
        answer = score(session, REGRESSOR, HELD, guess=0, **asked)
    assert "clamped to 0:2" in repr(answer)

    # With no interval, it warns only if the answer is within twice its noise of the cap.
    session = server.seat(TEST, quiet(), "e").session("e")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        answer = score(session, REGRESSOR, HELD, **asked)
    warned = any("reaches the cap of 2" in str(each.message) for each in caught)
    assert answer.guarantee == "NONE" and warned == (answer.value + 2 * answer.noise >= 2)


def test_a_confirmed_guess_does_not_pass_for_a_score(server):
    session = server.seat(TEST, holdout.Policy(mechanism="guess-and-check")).session("d")
    answer = session.ask("age > 0", guess=0.99)
    assert not answer.measured
    assert "your own number" in repr(answer)
    with pytest.warns(holdout.HoldoutWarning, match="not a measurement"):
        assert float(answer) == 0.99


def test_predict_probas_two_columns_are_a_submission(server):
    client = server.connect()
    rules = holdout.Rules("log_loss", guard="exact", public_fraction=1, labels=CLASSIFIER.classes_)
    client.owner.create_competition("c", TEST[["id", "the `fate`"]], rules)
    both = CLASSIFIER.predict_proba(HELD)
    scores = client.competition("c").test(both, ids=TEST.id)
    assert scores.public_score == approx(metrics.log_loss(FATE, both))
