"""Which column of a model's file is its prediction."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import metrics

from holdout import HoldoutWarning, InvalidInput
from support.making import benchmark, competition, open_rows, rows

RANDOM = np.random.default_rng(11)
TRUTH = rows(region=RANDOM.choice(["north", "south"], 3000))
Y = TRUTH.y.to_numpy()
P = 1 / (1 + np.exp(0.6 - 1.2 * Y - RANDOM.normal(size=3000)))
CAUTIOUS = (P > 0.3).astype(int)
STALE = np.where(np.arange(3000) % 50, Y, 1 - Y)
CONFIDENCE = np.where(CAUTIOUS, P, 1 - P)
AGE = RANDOM.integers(18, 90, 3000)


def file(**columns):
    return pd.DataFrame({"id": TRUTH.id, **columns})


def scores(test, model, **options):
    reply = test.evaluate(model, open_only=True, **options)
    return {score.metric: score.open_score for score in reply.scores}


@pytest.fixture
def test(owner):
    return benchmark(owner, TRUTH, ["accuracy", "auc", "log-loss"], clip=1e-15)


@pytest.mark.parametrize(
    ("model", "named", "labels", "numbers"),
    [
        (file(y=CAUTIOUS, p0=1 - P, p1=P), [], CAUTIOUS, P),
        (file(y=Y, y_pred=CAUTIOUS, y_proba=P), [], CAUTIOUS, P),
        (file(age=AGE, y=Y, prediction_label=CAUTIOUS), [], CAUTIOUS, None),
        (file(label=Y, predictedLabel=CAUTIOUS), [], CAUTIOUS, None),
        (file(y=Y, p=P), [], P > 0.5, P),
        (file(y_true=Y, y_score=P), [], P > 0.5, P),
        (file(y=Y, prediction=P), [], P > 0.5, P),
        (file(y=CAUTIOUS), [], CAUTIOUS, None),
        (file(**{".pred_class": CAUTIOUS, ".pred_0": 1 - P, ".pred_1": P}), [], CAUTIOUS, P),
        (file(y_probabilities_1=P, y_probabilities_0=1 - P), [], P > 0.5, P),
        (file(rawPrediction="[1, -1]", prediction=CAUTIOUS), [], CAUTIOUS, None),
        (file(y=CAUTIOUS.astype(float)), [], CAUTIOUS, None),
        (file(y=Y, lgbm=P, forest=P / 2), ["lgbm"], P > 0.5, P),
        (file(a=CAUTIOUS, b=P, y=STALE), ["a", "b"], CAUTIOUS, P),
    ],
)
def test_each_metric_takes_the_column_that_serves_it(test, model, named, labels, numbers):
    seen = open_rows(test, TRUTH)
    expected = {"accuracy": metrics.accuracy_score(Y[seen], labels[seen])}
    if numbers is not None:
        expected["auc"] = metrics.roc_auc_score(Y[seen], numbers[seen])
        expected["log-loss"] = metrics.log_loss(Y[seen], numbers[seen])
    assert scores(test, model, prediction_columns=named) == approx(expected)


@pytest.mark.parametrize(
    ("model", "complaint"),
    [
        (file(y=Y, lgbm=P), "`y` is all but right on every open row.*`lgbm`"),
        (file(y=STALE, lgbm=CAUTIOUS), "`y` is all but right on every open row.*`lgbm`"),
        (file(y=STALE, prediction=CAUTIOUS), "both `y` and `prediction`"),
        (file(pred_a=P, pred_b=P / 2), "both `pred_a` and `pred_b`"),
        (file(y=STALE, p0=1 - P, p1=P), "`y` do not follow from the numbers in `p1`"),
        (file(prediction_label=CAUTIOUS, prediction_score=CONFIDENCE), "the confidence"),
        (file(age=AGE, lgbm=P), "no column `y`. It has `age`, `lgbm`"),
    ],
)
def test_two_readings_are_refused_with_the_setting_that_decides(test, model, complaint):
    with pytest.raises(InvalidInput, match=complaint + ".*prediction_columns"):
        scores(test, model)


@pytest.mark.parametrize("name", ["pred_proba_0", "prob_class_0", ".pred_0", "0_prob"])
def test_the_other_classs_column_is_not_taken_for_the_positive_ones(test, name):
    with pytest.raises(InvalidInput, match="named for the class '0'"):
        scores(test, file(**{name: 1 - P}))


def test_a_stored_model_keeps_its_own_labels_and_a_threshold_overrules_them(test):
    seen, model = open_rows(test, TRUTH), file(prediction=CAUTIOUS, p=P)
    assert test.evaluate(model, name="own").model.own_labels
    test.evaluate(model, name="cut", threshold=0.8)
    gain = test.compare("own", "cut", metrics=["f1", "auc"], certify=True).scores
    own, cut = (metrics.f1_score(Y[seen], each[seen]) for each in (CAUTIOUS, P > 0.8))
    assert [each.open_score for each in gain] == approx([own - cut, 0])
    final = test.final(["own"], yes=True).entries[0].scores
    assert final[0].value == approx((CAUTIOUS == Y)[~seen].mean())
    assert final[1].value == approx(metrics.roc_auc_score(Y[~seen], P[~seen]))


@pytest.mark.parametrize("classes", [(0, 1), (1, 0), (1, 2), (2, 1), (True, False), (0.5, 0.25)])
def test_labels_are_never_read_as_probabilities(server, owner, classes):
    frame = rows(classes=classes)
    test = benchmark(owner, frame, ["accuracy", "auc", "log-loss"], labels=classes)
    with pytest.warns(HoldoutWarning, match="has no (auc|log-loss): that needs probabilities"):
        assert scores(test, frame) == {"accuracy": 1}
    certain = frame[["id"]].assign(probability=(frame.y == classes[1]) * 1.0)
    assert scores(test, certain, metrics=["accuracy", "auc"]) == {"accuracy": 1, "auc": 1}
    competition(owner, frame, "brier", labels=classes)
    if classes == (0, 1):
        assert server.connect().competition("c").test(frame).private_score == 0
    elif 1 in classes:
        with pytest.raises(InvalidInput, match="the file has labels"):
            server.connect().competition("c").test(frame)


def test_numbers_that_are_no_probabilities_still_rank(test):
    seen = open_rows(test, TRUTH)
    expected = approx(metrics.roc_auc_score(Y[seen], P[seen]))
    assert scores(test, file(y=np.log(P))) == {"auc": expected}
    assert scores(test, file(logit_0=np.log(1 - P), logit_1=np.log(P))) == {"auc": expected}
    with pytest.raises(InvalidInput, match="line 2 has"):
        scores(test, file(y=100 * P + 1), metrics="log-loss")


def test_a_true_column_of_numbers_or_answers_is_not_scored(owner):
    prices = rows().assign(y=RANDOM.normal(100, 10, 3000))
    test = benchmark(owner, prices, "mae")
    assert scores(test, prices.assign(y_hat=prices.y + 2)) == approx({"mae": 2})
    assert scores(test, prices.round(3).assign(yhat=prices.y + 2, yhat_lower=0)) == approx(
        {"mae": 2}
    )
    with pytest.raises(InvalidInput, match="the prediction may be `fitted`"):
        scores(test, prices.round(1).assign(fitted=prices.y + 2, prediction_error=2))
    quiz = pd.DataFrame({"id": range(600), "answer": [[f"a{i}", f"b{i}"] for i in range(600)]})
    test = benchmark(owner, quiz, "exact-match", name="quiz")
    assert scores(test, quiz.assign(response="no idea")) == {"exact-match": 0}


def test_a_competition_refuses_a_rival_of_its_column(server, owner):
    competition(owner, rows())
    host = server.connect().competition("c")
    with pytest.raises(InvalidInput, match="both `y` and `prediction_label`"):
        host.test(file(y=Y, prediction_label=CAUTIOUS))
    with pytest.raises(InvalidInput, match="may be true labels"):
        host.test(file(y=Y, p0=1 - P, p1=P))
    assert host.test(file(y=CAUTIOUS, p0=1 - P, p1=P)) == host.test(file(y=CAUTIOUS))


def test_by_takes_the_one_file_that_has_the_column(test):
    with pytest.raises(InvalidInput, match="`region`, which both"):
        test.evaluate(file(y=P, region="east"), open_only=True, by="region")
    for model, by in (file(y=P), "region"), (file(y=P, area=TRUTH.region), "area"):
        reply = test.evaluate(model, open_only=True, by=by, metrics="accuracy")
        south = open_rows(test, TRUTH) & (TRUTH.region == "south")
        assert reply.scores[2].open_score == approx(((P > 0.5) == Y)[south].mean())
