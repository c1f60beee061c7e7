"""An estimator and its ONNX export, where the features are secret."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import holdout
from support.making import benchmark, competition, halves
from support.programs import customers

ROWS = customers(1500).rename(columns={"age": "age-now"})
ROWS["y"] = np.where(ROWS.churned, "left", "stayed")
X = ROWS[["age-now", "plan"]]
FEATURES = X.assign(id=ROWS.id)


def fitted(last, target, unknown="ignore"):
    columns = make_column_transformer(
        (StandardScaler(), ["age-now"]), (OneHotEncoder(handle_unknown=unknown), ["plan"])
    )
    return make_pipeline(columns, last).fit(X, target)


def figures(evaluation):
    return [each.open_score for each in evaluation.scores]


def test_a_local_server_starts_a_runner_and_an_estimator_scores_as_its_predictions_do():
    model = fitted(LogisticRegression(), ROWS.y)
    with holdout.local() as local:
        test = benchmark(
            local.owner, ROWS[["id", "y"]], ["auc", "f1"], labels=["left"], features=FEATURES
        )
        sent = test.evaluate(model, name="sent")
        assert sent.run.outcome == "DONE"
        assert figures(sent) == figures(test.evaluate(model, X, ids=ROWS.id, open_only=True))
        with pytest.raises(holdout.InvalidInput, match="unknown categories"):
            test.evaluate(fitted(LogisticRegression(), ROWS.y, "error"), name="strict")
        competition(local.owner, halves(ROWS[["id", "y"]]), "auc", labels=["left"])
        host = local.competition("c")
        host.runs.set_features(FEATURES)
        otters = local.connect(local.owner.add_teams("c", ["Otters"])["Otters"]).competition("c")
        exact = host.test(model.predict_proba(X)[:, 0], ids=ROWS.id)
        assert otters.submit(model).score == round(exact.public_score, 4)
        runners = [each.process for each in local._runners.values()]
    assert [each.returncode for each in runners] == [0, 0]


@pytest.mark.parametrize("form", ["zipmap", "tensor", "regression"])
def test_an_onnx_export_scores_as_its_estimator_does(form):
    to_onnx = pytest.importorskip("skl2onnx").to_onnx
    if form == "regression":
        features = pd.DataFrame({"a": X["age-now"] / 7, "b": ROWS.churned * 1.0 + ROWS.id % 3})
        target, rules = features.a - features.b + ROWS.id % 5 / 3, {"metric": "rmse"}
        model = LinearRegression().fit(features.to_numpy(), target)
        exported, given = to_onnx(model, features.to_numpy("float32")[:1]), features.to_numpy()
    else:
        features, target, rules = (
            X,
            ROWS.y,
            {"metric": ["auc", "log-loss", "f1"], "labels": ["left"]},
        )
        model, given = fitted(LogisticRegression(), target), X
        one_row = X[:1].astype({"age-now": "float32", "plan": object})
        exported = to_onnx(model, one_row, options={"zipmap": form == "zipmap"})
    Path("model.onnx").write_bytes(exported.SerializeToString())
    with holdout.local() as local:
        test = benchmark(
            local.owner,
            ROWS[["id"]].assign(y=target),
            features=features.assign(id=ROWS.id),
            **rules,
        )
        expected = figures(test.evaluate(model, given, ids=ROWS.id, open_only=True))
        assert figures(test.evaluate("model.onnx", name="m")) == pytest.approx(expected, abs=1e-5)


def test_categories_that_look_like_missing_cells_or_numbers_reach_an_estimator_as_written():
    features = pd.DataFrame({"land": np.where(ROWS.churned, "NA", "EU"), "code": "01"})
    features.loc[::3, ["land", "code"]] = "None", "02"
    model = make_pipeline(OneHotEncoder(handle_unknown="ignore"), LogisticRegression())
    model.fit(features, ROWS.y)
    features.assign(id=ROWS.id).to_csv("features.csv", index=False)
    with holdout.local() as local:
        test = benchmark(local.owner, ROWS[["id", "y"]], features="features.csv", metric="accuracy")
        expected = figures(test.evaluate(model, features, ids=ROWS.id, open_only=True))
        assert figures(test.evaluate(model, name="m")) == pytest.approx(expected)


def test_an_onnx_model_whose_classes_could_be_in_either_order_fails_its_trial():
    to_onnx = pytest.importorskip("skl2onnx").to_onnx
    ages = X[["age-now"]].to_numpy("float32")
    model = LogisticRegression().fit(ages, ROWS.churned.astype(int))
    Path("model.onnx").write_bytes(to_onnx(model, ages[:1]).SerializeToString())
    with holdout.local() as local:
        rules = {"metric": "auc", "labels": ["stayed", "left"]}
        test = benchmark(local.owner, ROWS[["id", "y"]], features=ROWS[["id", "age-now"]], **rules)
        assert (
            "numbers its classes"
            in test.runs.wait(test.runs.send("model.onnx", "m").number).run.log
        )
