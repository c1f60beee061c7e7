"""Benchmarks as a user meets them. The split is drawn afresh in each run, so these hold for any."""

import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import metrics
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.svm import LinearSVC

import holdout
from support.programs import customers, run

SURE = 1 - 1e-6  # The confidence of a test that checks an interval against the truth.


def risk(rows):
    return (1 / (1 + np.exp(0.1 * (rows.age - 40) + (rows.plan == "premium")))).to_numpy()


def is_open(test, rows):
    return test.items().astype({"id": int}).set_index("id").open.loc[rows.id].to_numpy()


@pytest.fixture
def rows():
    return customers(6000)


@pytest.fixture
def test(server, rows):
    owner = server.connect().owner
    return owner.create_benchmark(
        "b", rows, target="churned", metrics=["auc", "log_loss"], confidence=SURE
    )


def test_open_scores_are_scikit_learns_and_intervals_hold_the_sealed_ones(test, rows):
    y, p = rows.churned.to_numpy(), risk(rows)
    exact = {
        "auc": metrics.roc_auc_score,
        "log-loss": lambda y, p: metrics.log_loss(y, p.clip(0.01, 0.99)),
        "brier": metrics.brier_score_loss,
    } | {
        name: lambda y, p, score=score: score(y, p > 0.4)
        for name, score in {
            "accuracy": metrics.accuracy_score,
            "balanced-accuracy": metrics.balanced_accuracy_score,
            "f1": metrics.f1_score,
            "macro-f1": lambda y, p: metrics.f1_score(y, p, average="macro"),
            "precision": metrics.precision_score,
            "recall": metrics.recall_score,
            "quadratic-kappa": metrics.cohen_kappa_score,
        }.items()
    }
    other = np.round(p**2, 1)
    result = test.evaluate(p, ids=rows.id, name="new", metrics=exact, by="plan", threshold=0.4)
    test.evaluate(other, ids=rows.id, name="old", threshold=0.4, open_only=True)
    gaps = test.compare("new", "old", metrics=exact, by="plan", certify=True)
    final = test.final("new", metrics=list(exact)[:-1], yes=True).entries[0]
    opened = is_open(test, rows)
    assert len(result.scores) == len(gaps.scores) == 30
    for score, gap in zip(result.scores, gaps.scores, strict=True):
        within = (rows.plan == score.segment).to_numpy() | (score.segment == "")
        new, old = (
            [exact[score.metric](y[side], q[side]) for side in (opened & within, ~opened & within)]
            for q in (p, other)
        )
        assert (score.open_score, gap.open_score) == approx((new[0], new[0] - old[0]), abs=1e-9)
        assert score.ordinary_lower < score.open_score < score.ordinary_upper
        if score.metric == "quadratic-kappa" or (score.metric == "auc" and score.segment):
            assert (
                score.guarantee == gap.guarantee == "NONE" and score.reason and score.lower is None
            )
        else:
            assert score.lower < new[1] < score.upper and gap.lower < new[1] - old[1] < gap.upper
    for score in final.scores:
        assert score.value == approx(exact[score.metric](y[~opened], p[~opened]), abs=1e-5)
    loss = result.score("log_loss")
    assert loss.cap == approx(np.log(100)) and "capped log-loss" in result.note
    assert loss.uncapped == approx(metrics.log_loss(y[opened], p[opened]))


def test_ordinary_intervals_match_the_bootstrap(test, rows):
    opened, p = is_open(test, rows), risk(rows)
    y, q = rows.churned.to_numpy()[opened], p[opened]
    draws = np.random.default_rng(0).integers(len(y), size=(800, len(y)))
    result = test.evaluate(p, ids=rows.id, metrics=["auc", "f1"], open_only=True)
    for score, exact in zip(
        result.scores,
        (metrics.roc_auc_score, lambda y, q: metrics.f1_score(y, q > 0.5)),
        strict=True,
    ):
        spread = np.std([exact(y[draw], q[draw]) for draw in draws])
        assert (score.ordinary_upper - score.ordinary_lower) / 2 / 4.892 == approx(spread, rel=0.2)


def test_a_verdict_follows_the_metrics_direction_and_says_what_it_means(test, rows):
    test.evaluate(risk(rows), ids=rows.id, name="good")
    test.evaluate(np.full(len(rows), 0.3), ids=rows.id, name="flat")
    for metric in ("auc", "log-loss"):
        assert test.compare("good", "flat", better_by=0.01, metrics=metric)
        behind = test.compare("flat", "good", better_by=0, metrics=metric)
        assert not behind and f"it is behind, by {abs(behind.value):.3g}." in str(behind)
    again = test.compare("good", "flat", better_by=0.01)
    assert again.looks == 0 and "only for the verdict" in again.scores[0].reason
    hopeless = test.compare("good", "flat", better_by=0.6)
    assert (hopeless.shown, hopeless.looks, hopeless.rows_needed) == (False, 0, None)
    close = test.compare("good", "flat", better_by=hopeless.value - 0.01)
    assert close.rows_needed > 50_000
    with pytest.raises(AssertionError, match="Not shown .* does not mean that it is worse"):
        close.assert_shown()
    with pytest.raises(TypeError, match="better_by"):
        bool(test.compare("good", "flat"))


def test_the_board_the_final_and_their_pictures(test, rows):
    p, opened = risk(rows), is_open(test, rows)
    good = test.evaluate(p, ids=rows.id, name="<good>", by="plan").scores[0]
    twin = test.evaluate(p * 0.99, ids=rows.id, name="$twin$").scores[0]
    test.evaluate(1 - p, ids=rows.id, name="bad")
    memorised = np.where(opened, rows.churned * 0.9 + 0.05, 0.5)
    test.evaluate(memorised, ids=rows.id, name="unchecked", open_only=True)
    caught = test.evaluate(memorised, ids=rows.id, name="memorised")
    score = caught.scores[0]
    assert score.surprise and score.open_score == approx(1) and "chance" in caught.note
    assert score.lower < 0.5 < score.upper and score.value < 0.75
    board = test.board(by="plan")
    ranks = {entry.model: (entry.rank, entry.may_be_best) for entry in board.entries}
    # The twins tie, unless a chance surprise has moved one of them.
    assert good.value == twin.value or good.surprise or twin.surprise
    assert ranks["<good>"] == (1 + (twin.value > good.value), True)
    assert ranks["$twin$"] == (1 + (good.value > twin.value), True)
    assert list(ranks)[2:] == ["memorised", "bad", "unchecked"]
    assert (ranks["bad"], ranks["unchecked"]) == ((4, False), (0, False))
    assert len(board.to_frame()) == 5 and len(board.to_frame(scores=True)) == 14
    assert (
        "&lt;good&gt;" in board._repr_html_()
        and "<table>" in caught._repr_html_() + test._repr_html_()
    )
    assert test.board(metric="log-loss").entries[-2].model == "bad"
    for picture in board.plot(), caught.plot("log-loss"):
        picture.figure.savefig("board.png")
    assert [label.get_text() for label in board.plot().get_yticklabels()] == list(ranks)

    test.update_model("bad", name="worse", hidden=True)
    assert test.evaluate(1 - p, ids=rows.id, name="worse").looks == 0
    with pytest.raises(holdout.InvalidInput, match="yes=True"):
        test.final("<good>")
    final = test.final("<good>", yes=True)
    assert final == test.final("<good>", yes=True) and final.entries[0].final
    for again in (
        lambda: test.final("$twin$", yes=True),
        lambda: test.evaluate(p, ids=rows.id, name="late"),
    ):
        with pytest.raises(holdout.Refused, match="final has been run"):
            again()


def test_estimators_are_passed_directly(server, test, rows):
    train = customers(3000, seed=2)
    for model in LogisticRegression(), LinearSVC(dual=False):
        model.fit(train[["age"]], train.churned)
        result = test.evaluate(
            model, rows[["age"]], ids=rows.id, metrics="accuracy", open_only=True
        )
        assert result.value == approx(
            (model.predict(rows[["age"]]) == rows.churned)[is_open(test, rows)].mean()
        )
    ages = server.connect().owner.create_benchmark("ages", rows, target="age", confidence=SURE)
    model = LinearRegression().fit(train[["churned"]], train.age)
    result = ages.evaluate(
        model, rows.set_index("id")[["churned"]], name="m", metrics=["rmse", "mae", "r2"]
    )
    opened, guesses = is_open(ages, rows), model.predict(rows[["churned"]])
    y, errors = rows.age[opened], (guesses - rows.age).abs()
    rmse = result.scores[0]
    assert rmse.cap == approx((y - y.mean()).abs().max())
    assert rmse.uncapped == approx(np.sqrt((errors[opened] ** 2).mean()))
    assert result.score("r2").value == approx(metrics.r2_score(y, guesses[opened]))
    ages.evaluate(np.full(len(rows), 30.0), ids=rows.id, name="flat")
    verdict = ages.compare("m", "flat", better_by=1, certify=True)
    capped = [
        np.sqrt((e[~opened].clip(0, rmse.cap) ** 2).mean()) for e in (errors, (rows.age - 30).abs())
    ]
    assert (
        verdict.shown and verdict.scores[0].lower < capped[0] - capped[1] < verdict.scores[0].upper
    )


def test_many_classes_come_as_probabilities_or_labels(server, rows):
    rows["y"] = np.array(["a", "b", "c"])[rows.age // 30]
    test = server.connect().owner.create_benchmark("b", rows, metrics=["log-loss", "macro-f1"])
    p = np.random.default_rng(0).dirichlet([1, 1, 1], len(rows))
    labels, opened = np.array(["a", "b", "c"])[p.argmax(axis=1)], is_open(test, rows)
    expected = metrics.f1_score(rows.y[opened], labels[opened], average="macro")
    assert test.evaluate(p, ids=rows.id, name="p").scores[1].open_score == approx(expected)
    with pytest.warns(holdout.HoldoutWarning, match="no log-loss: that needs probabilities"):
        assert test.evaluate(labels, ids=rows.id, name="labels").scores[0].open_score == approx(
            expected
        )
    with pytest.raises(holdout.InvalidInput, match="verdict's metric"):
        test.compare("p", "labels", better_by=0)


def test_auc_is_certified_within_public_or_own_segments(server, test, rows):
    own = rows[["id", "plan"]].assign(churned=risk(rows))
    public = server.connect().owner.create_benchmark(
        "p", rows, target="churned", metrics="auc", public_columns=["plan"]
    )
    for each, name, by in (test, "my plan", "my plan"), (public, "unused", "plan"):
        reply = each.evaluate(own.rename(columns={"plan": name}), name="m", by=by)
        assert reply.score("auc", "basic").guarantee == "CERTIFIED"


def test_clusters_stay_whole_and_are_pointed_to(server):
    random, owner = np.random.default_rng(1), server.connect().owner
    person = random.integers(300, size=3000)
    rows = pd.DataFrame(
        {"id": range(3000), "person": [f"p{each}" for each in person], "y": person % 2}
    )
    with pytest.raises(holdout.InvalidInput, match="`person` repeats .* cluster="):
        owner.create_benchmark("plain", rows)
    plain = owner.create_benchmark("plain", rows, independent_rows=True)
    whole = owner.create_benchmark("whole", rows, cluster="person", new_split=True)
    assert rows.assign(open=is_open(whole, rows)).groupby("person").open.nunique().max() == 1
    guesses = np.where(person % 5 < 2, 1 - rows.y, rows.y)
    narrow, wide = (
        each.evaluate(guesses, ids=rows.id, name="m").scores[0] for each in (plain, whole)
    )
    assert wide.open_score == approx((guesses == rows.y)[is_open(whole, rows)].mean())
    assert wide.upper - wide.lower > 2 * (narrow.upper - narrow.lower) or narrow.surprise
    assert wide.ordinary_upper - wide.ordinary_lower > 2 * (
        narrow.ordinary_upper - narrow.ordinary_lower
    )
    with pytest.warns(holdout.HoldoutWarning, match="12 clusters are too few .* half-width of"):
        owner.create_benchmark(
            "few", rows.assign(person=person % 12 // 1, y=rows.id % 2), cluster="person"
        )


def test_each_role_does_only_its_part(server, test, rows):
    roles = {
        role: server.connect(test.add_analyst(role, role=role)).benchmark("b")
        for role in ("analyst", "writer", "reader")
    }
    p = risk(rows)
    assert roles["writer"].evaluate(p, ids=rows.id, name="w").scores == ()
    assert roles["analyst"].evaluate(p / 2, ids=rows.id, name="a").looks == 2
    assert [entry.guarantee for entry in roles["reader"].board().entries] == ["CERTIFIED"] * 2
    assert roles["reader"].compare("a", "w").value == 0
    for forbidden in (
        roles["writer"].board,
        lambda: roles["writer"].compare("a", "w"),
        lambda: roles["writer"].evaluate(p, ids=rows.id, open_only=True),
        lambda: roles["reader"].evaluate(p, ids=rows.id, name="r"),
        lambda: roles["reader"].compare("a", "w", certify=True),
        lambda: roles["analyst"].final("a", yes=True),
    ):
        with pytest.raises(holdout.NotAllowed):
            forbidden()
    with pytest.raises(holdout.InvalidInput, match="Someone else"):
        roles["analyst"].evaluate(p, ids=rows.id, name="w", replace=True)
    test.update_model("w", hidden=True)
    assert [entry.model for entry in roles["reader"].board().entries] == ["a"]
    assert [grant.analyst for grant in roles["analyst"].info().grants] == ["analyst"]
    assert sum(grant.debt for grant in test.info().grants) == approx(
        test.info().purse.debt + np.log(1 - SURE)
    )


def test_a_search_needs_only_the_open_rows(test, rows):
    part = rows[is_open(test, rows)]
    whole = test.evaluate(risk(rows), ids=rows.id, open_only=True, by="plan")
    assert test.evaluate(risk(part), ids=part.id, open_only=True, by="plan").scores == whole.scores
    assert test.board().models == 0
    with pytest.raises(holdout.InvalidInput, match="4000 ids are missing"):
        test.evaluate(risk(part), ids=part.id, name="m")


def test_free_answers_are_graded_on_the_server(server):
    cases = [  # The accepted answers, the model's, and its grade under each metric.
        (["Paris"], "Paris", [1, 1, 1, 1, 1]),
        (["The Hague", "Den Haag"], "den haag.", [0, 0, 1, 0, 1]),
        (["42"], "42.0", [1, 0, 0, 1, 0]),
        (["0.3"], "0.4", [0, 0, 0, 1, 0]),
        (["red red fox"], "a red fox jumps", [0, 0, 0, 0, 2 / 3]),
        (["A"], "the", [0, 0, 0, 0, 0]),
        (["None"], None, [0, 0, 0, 0, 0]),
    ]
    names = ["accuracy", "exact-match", "normalized-match", "numeric-match", "token-f1"]
    rows = pd.DataFrame(
        [(i, i % 7, *cases[i % 7][:2]) for i in range(700)],
        columns=["id", "case", "answer", "said"],
    )
    owner = server.connect().owner
    test = owner.create_benchmark("b", rows.drop(columns="said"), metrics=names, tolerance=0.1)
    result = test.evaluate(rows.said.rename("answer"), ids=rows.id, name="m", by="case")
    for case, (_, _, grades) in enumerate(cases):
        assert [result.score(name, case).open_score for name in names] == approx(grades), case
    strict = owner.create_benchmark("s", rows.drop(columns="said"), metrics=names[2], keep=["case"])
    assert (
        strict.evaluate(rows.said, ids=rows.id, name="m", by="case").score(names[2], 1).open_score
        == 0
    )


def test_the_command_line(server, rows):
    rows.to_csv("test.csv", index=False)
    for name, p in ("good", risk(rows)), ("@a|b", 1 - risk(rows)):
        rows[["id"]].assign(churned=p).to_csv(f"{name}.csv", index=False)

    def cli(line, token=server.token):
        done = run(
            "holdout",
            *line.split(),
            check=False,
            HOLDOUT_SERVER=server.address,
            HOLDOUT_TOKEN=token,
        )
        return done.returncode, json.loads(
            done.stdout
        ) if "--json" in line else done.stdout + done.stderr

    plan = cli("plan --rows 6000 --metric auc --positives 0.33 --json")[1]
    made = cli("benchmark create b test.csv --target churned --metric auc --json")[1]
    assert (
        (made["open_rows"], made["sealed_rows"])
        == (plan["open_rows"], plan["sealed_rows"])
        == (2000, 4000)
    )
    assert made["forecasts"][0]["first"] == approx(plan["forecasts"][0]["first"], rel=0.15)
    token = cli("analyst add a --benchmark b --json")[1]["token"]
    score = cli("evaluate b good.csv --name good --json", token)[1]["scores"][0]
    assert score["guarantee"] == "CERTIFIED" and score["lower"] < score["value"] < score["upper"]
    assert cli("evaluate b @a|b.csv --name @a|b", token)[1].startswith("@a|b scores 0.")
    assert cli("compare b good @a|b --better-by 0.1 --json", token)[1]["shown"]
    code, comment = cli("compare b @a|b good --better-by 0 --markdown", token)
    assert code == 5 and comment.startswith(r"**Not shown that \@&#8203;a\|b is at least as good")
    assert cli("grant add a --benchmark b --surprises 0")[0] == 0
    assert cli("evaluate b good.csv --name again", token)[0] == 3
    assert cli("evaluate b good.csv --name again --open-only", token)[0] == 0
    assert ",'@a|b" in cli("benchmark board b --csv")[1].replace('"', "")
    assert cli("benchmark final b good")[0] == 2
    assert cli("benchmark final b good --yes --json")[1]["entries"][0]["lower"] > 0.7
    assert ",SHOWN," in cli("ledger")[1] and "The final has been run" in cli("benchmark show b")[1]
    assert cli("dataset add b test.csv")[0] == 2 and "b" not in cli("dataset list")[1].split()
    assert cli("benchmark delete b")[0] == 0 and cli("benchmark list --json")[1] == {
        "benchmarks": []
    }
