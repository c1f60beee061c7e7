"""A session's metrics against scikit-learn's, and errors in Python's own words."""

import json

import numpy as np
import pytest
from pytest import approx
from sklearn import metrics

import holdout
from support.programs import customers, quiet, run

ROWS = customers(4000).assign(grade=lambda frame: frame.age // 20)
RANDOM = np.random.default_rng(2)
CHANCE = np.clip(1.2 - ROWS.age.to_numpy() / 60 + RANDOM.normal(0, 0.1, len(ROWS)), 0.02, 0.98)
GRADE = np.clip(ROWS.grade.to_numpy() + RANDOM.integers(-1, 2, len(ROWS)), 0, 3)
AGE = ROWS.age.to_numpy() + RANDOM.normal(0, 5, len(ROWS))


def kappa(truth, said):
    return metrics.cohen_kappa_score(truth, said, weights="quadratic")


@pytest.mark.parametrize(
    ("metric", "target", "said", "exact"),
    [
        ("accuracy", "grade", GRADE, metrics.accuracy_score),
        ("balanced-accuracy", "grade", GRADE, metrics.balanced_accuracy_score),
        ("quadratic-kappa", "grade", GRADE, kappa),
        ("f1", "churned", CHANCE > 0.5, metrics.f1_score),
        ("macro-f1", "churned", CHANCE > 0.5, lambda y, p: metrics.f1_score(y, p, average="macro")),
        ("log_loss", "churned", CHANCE, metrics.log_loss),
        ("brier", "churned", CHANCE, metrics.brier_score_loss),
        ("mae", "age", AGE, metrics.mean_absolute_error),
        (holdout.Expression(metric="r2", range=(0, 80)), "age", AGE, metrics.r2_score),
    ],
)
def test_a_metric_is_scikit_learns_on_all_rows_and_in_a_segment(
    server, metric, target, said, exact
):
    session = server.seat(ROWS, quiet(max_answers=100)).session("d")
    asked = {"target": target, "ids": ROWS.id, "error_cap": 30}
    if target == "grade":
        asked["labels"] = sorted(set(ROWS.grade))
    assert session.score(metric, said, **asked)[0].value == approx(
        exact(ROWS[target], said), abs=3e-3
    )
    (answer,) = session.score(metric, said, **asked, by="plan", segments=["premium"])
    rows = (ROWS.plan == "premium").to_numpy()
    assert answer.segment == "premium"
    assert answer.value == approx(exact(ROWS[target][rows], said[rows]), abs=1e-2)


def test_auc_takes_both_probabilities_and_has_its_price_beforehand(server):
    session = server.seat(ROWS, quiet()).session("d")
    both, asked = np.c_[1 - CHANCE, CHANCE], {"target": "churned", "ids": ROWS.id}
    assert session.score("auc", both, **asked, check=True).price == 5
    (answer,) = session.score("auc", both, **asked)
    assert answer.value == approx(metrics.roc_auc_score(ROWS.churned, CHANCE), abs=1e-3)
    old = session.ask("churned", where="age > 40")
    assert old.value == approx(ROWS.churned[ROWS.age > 40].mean(), abs=1e-3)
    assert session.budget().answers_used == 7


def test_the_command_line_has_the_same(server):
    owner = server.connect().owner
    owner.add_dataset("d", ROWS, quiet(), id="id")
    settings = {"HOLDOUT_SERVER": server.address, "HOLDOUT_TOKEN": owner.add_analyst("a", "d")}
    session = server.connect(settings["HOLDOUT_TOKEN"]).session("d").session_id
    ROWS[["id"]].assign(p=CHANCE > 0.5).to_csv("p.csv", index=False)
    words = f"holdout query {session} --metric f1 --target churned --with p.csv --json".split()
    reply = json.loads(run(*words, "--by", "plan", "--segment", "basic", **settings).stdout)
    rows = (ROWS.plan == "basic").to_numpy()
    assert reply["answers"][0]["segment"] == "basic"
    exact = metrics.f1_score(ROWS.churned[rows], CHANCE[rows] > 0.5)
    assert reply["answers"][0]["value"] == approx(exact, abs=1e-3)
    error = json.loads(run(*words, "--by", "plan", check=False, **settings).stdout)["error"]
    assert (error["reason"], error["facts"]) == ("WRONG_SETTING", {"setting": "by"})
    assert "--segment" in error["message"]


def test_errors_and_warnings_name_pythons_own_arguments(server):
    client = server.connect()
    with pytest.raises(holdout.InvalidInput, match=r"Use max_answers=\d+ or sigma=0") as refusal:
        client.owner.plan(48_842, holdout.Policy(sigma=0.005, max_answers=100))
    with pytest.warns(holdout.HoldoutWarning, match="use max_answers="):
        client.owner.plan(2000)
    client.owner.create_competition(
        "c", ROWS[["id", "churned"]], holdout.Rules("auc", guard="gaussian")
    )
    with pytest.raises(holdout.InvalidInput, match=r"competition.sample_submission\(\)") as refusal:
        client.competition("c").test({"id": [1], "churned": [0.5]})
    assert (refusal.value.reason, refusal.value.facts["missing"]) == ("WRONG_ROWS", "3999")
    with pytest.raises(holdout.InvalidInput, match=r"'\\xe2\\x9f\\xa6sigma⟧'") as refusal:
        client.dataset("⟦sigma⟧")
    assert refusal.value.reason == "NO_SUCH_NAME"
