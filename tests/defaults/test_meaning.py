"""A file's meaning is never guessed: each job gets it right, or asks."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from holdout import InvalidInput
from support.making import benchmark, competition, halves, open_rows, right_on, rows
from support.programs import quiet

RANDOM = np.random.default_rng(7)
BOTH = pytest.mark.parametrize("create", [benchmark, competition])


def with_a_cell(frame, cell):
    return frame.assign(y=frame.y.astype(object).mask(frame.id == 700, cell))


@BOTH
@pytest.mark.parametrize(
    ("frame", "metric", "complaint", "remedy"),
    [
        (rows(classes=["churn", "stay"]), "f1", "is positive", {"labels": ["churn"]}),
        (rows(classes=[1, 2]), "recall", "is positive", {"labels": [1]}),
        (rows(classes=["fraud", "not fraud"]), "precision", "is positive", {"labels": ["fraud"]}),
        (
            rows(classes=["lo", "mid", "hi"]),
            "quadratic-kappa",
            "order",
            {"labels": ["lo", "mid", "hi"]},
        ),
        (rows(classes=[1, 2, 10]), "quadratic-kappa", "even scale", {"labels": [1, 2, 10]}),
        (
            with_a_cell(rows(classes=["no", "yes"]), "yse"),
            "macro-f1",
            "line 702",
            {"labels": ["*"]},
        ),
        (rows(classes=["no", "yes", "Yes"]), "accuracy", "capitals", {"labels": ["*"]}),
        (rows(classes=["0", "1", "unknown"]), "macro-f1", "no number", {"labels": ["*"]}),
        (rows(classes=["4.1", "4.10", "4.2"]), "macro-f1", "two codes", {"match": "text"}),
        (rows(label=rows(seed=2).y), "accuracy", "could be the target", {"target_column": "y"}),
        (rows(x=RANDOM.random(3000)), "rmse", "could be the target", {"target_column": "y"}),
        (
            rows(sample_weight=RANDOM.random(3000)),
            "auc",
            "weights",
            {"weight_column": "sample_weight"},
        ),
        (rows(Weight=RANDOM.random(3000)), "auc", "weights", {"ignored_columns": ["Weight"]}),
        (
            rows(part=RANDOM.choice(["train", "test"], 3000)),
            "auc",
            "mark",
            {"ignored_columns": ["part"]},
        ),
        (rows(ignore=RANDOM.random(3000) < 0.1), "auc", "mark", {"ignored_columns": ["ignore"]}),
        (
            rows().assign(y=np.arange(3000) // 1500),
            "auc",
            "order of the ids",
            {"ordered_ids": True},
        ),
        (
            rows().assign(y=np.sort(RANDOM.random(3000))),
            "mae",
            "order of the ids",
            {"ordered_ids": True},
        ),
    ],
)
def test_what_has_two_readings_is_refused_until_a_setting_decides(
    owner, create, frame, metric, complaint, remedy
):
    with pytest.raises(InvalidInput, match=complaint):
        create(owner, frame, metric)
    create(owner, frame, metric, **remedy)


@BOTH
@pytest.mark.filterwarnings("ignore:exact scores", "error::holdout.HoldoutWarning")
@pytest.mark.parametrize(
    "classes", [(0, 1), (-1, 1), (False, True), ("no", "yes"), ("<=50K", ">50K"), ("0", "1", "1.0")]
)
def test_a_plain_positive_class_needs_no_flag(owner, create, classes, recwarn):
    frame = rows(classes=classes, region=RANDOM.choice(["north", "south"], 3000))
    made = create(owner, frame, "f1")
    rules = made.info().rules if create is benchmark else made.rules
    assert [each.lower() for each in rules.labels] == [str(each).lower() for each in classes[:2]]


@BOTH
def test_a_target_that_only_drifts_with_the_ids_is_taken(owner, create):
    drifting = RANDOM.random(3000) < np.linspace(0.03, 0.45, 3000)
    assert create(owner, rows().assign(y=drifting), "auc").name in ("b", "c")


def test_f1_is_that_of_the_class_that_was_named(server, owner):
    frame = rows(classes=["churn", "stay"], p=[0.1, 0.9])
    guess = rows(classes=["churn", "stay"], p=[0.2, 0.8], seed=3)
    test = benchmark(owner, frame, "f1", labels=["churn"])
    seen = open_rows(test, frame)
    expected = metrics.f1_score(frame.y[seen], guess.y[seen], pos_label="churn")
    assert test.evaluate(guess, open_only=True).scores[0].value == pytest.approx(expected)

    session = server.seat(frame, quiet()).session("d")
    with pytest.raises(InvalidInput, match="positive class"):
        session.score("f1", guess, target="y")
    answer = session.score("f1", guess, target="y", labels=["churn"])[0]
    expected = metrics.f1_score(frame.y, guess.y, pos_label="churn")
    assert answer.value == pytest.approx(expected, abs=2e-3)
    with pytest.raises(InvalidInput, match="every class"):
        session.score("macro-f1", guess, target="y")


def test_a_benchmark_without_an_order_scores_only_what_needs_none(owner):
    frame = rows(classes=["churn", "stay"])
    stay = RANDOM.random(3000) + (frame.y == "stay") / 2
    test = benchmark(owner, frame, "auc")
    with pytest.raises(InvalidInput, match="nothing says whether"):
        test.evaluate(frame.assign(y=stay), open_only=True)
    named = pd.DataFrame({"id": frame.id, "stay": stay})
    seen = open_rows(test, frame)
    expected = metrics.roc_auc_score(frame.y[seen], stay[seen])
    assert test.evaluate(named, open_only=True).scores[0].value == pytest.approx(expected)
    with pytest.raises(InvalidInput, match="order of the classes"):
        test.evaluate(frame, metrics="f1", open_only=True)


def test_a_benchmark_refuses_a_usage_as_it_would_open_private_rows(owner):
    with pytest.raises(InvalidInput, match="opens some at random"):
        benchmark(owner, halves(rows()))


def test_codes_that_are_matched_as_text_stay_apart(owner):
    key = pd.DataFrame({"id": range(600), "answer": RANDOM.choice(["4.1", "4.10"], 600)})
    with pytest.raises(InvalidInput, match="two codes"):
        benchmark(owner, key)
    test = benchmark(owner, key, match="text")
    expected = (key.answer[open_rows(test, key)] == "4.1").mean()
    assert test.evaluate(key.assign(answer="4.1"), open_only=True).scores[0].value == pytest.approx(
        expected
    )


@pytest.mark.parametrize("name", ["patient_id", "patient_nbr", "subject", "code"])
def test_a_persons_repeated_id_is_not_taken_as_independent(owner, name):
    people = RANDOM.permutation(np.repeat(np.arange(300), 10))
    frame = rows(**{name: [f"P{each}" for each in people] if name == "code" else people})
    with pytest.raises(InvalidInput, match="cluster"):
        benchmark(owner, frame)
    info = benchmark(owner, frame, cluster=name).info()
    assert (info.open_clusters, info.sealed_clusters) == (100, 200)
    with pytest.raises(InvalidInput, match="independent_rows"):
        competition(owner, frame, guard="gaussian")
    competition(owner, frame, guard="gaussian", independent_rows=True)


def test_a_dataset_refuses_repeated_people_and_ids_that_give_a_column_away(owner):
    with pytest.raises(InvalidInput, match="independent_rows"):
        owner.add_dataset("d", rows(user_id=RANDOM.integers(0, 300, 3000)))
    by_label = rows().assign(y=np.arange(3000) // 1000)
    with pytest.raises(InvalidInput, match="gives `y` away"):
        owner.add_dataset("d", by_label, id="id")
    assert owner.add_dataset("d", by_label).rows == 3000


@pytest.mark.parametrize("cluster", [None, "group"])
def test_a_benchmarks_weights_are_those_of_scikit_learn(owner, cluster):
    frame = rows(weight=RANDOM.choice([0, 1, 4], 3000), group=RANDOM.integers(0, 1500, 3000))
    p = np.where(frame.weight > 1, 0.4, 0.7) * frame.y + RANDOM.uniform(0.02, 0.28, 3000)
    scorers = {
        "accuracy": lambda y, p, **weights: metrics.accuracy_score(y, p > 0.5, **weights),
        "auc": metrics.roc_auc_score,
        "log-loss": metrics.log_loss,
        "f1": lambda y, p, **weights: metrics.f1_score(y, p > 0.5, **weights),
    }
    test = benchmark(
        owner, frame, list(scorers), weight_column="weight", cluster=cluster, confidence=1 - 1e-7
    )
    seen = open_rows(test, frame)
    scores = test.evaluate(frame[["id"]].assign(y=p), name="m").scores
    finals = test.final(["m"], yes=True).entries[0].scores
    for scorer, score, final in zip(scorers.values(), scores, finals, strict=True):
        on_open, on_sealed = (
            scorer(frame.y[side], p[side], sample_weight=frame.weight[side])
            for side in (seen, ~seen)
        )
        assert (
            score.open_score == pytest.approx(on_open) and score.lower <= on_sealed <= score.upper
        )
        assert final.value == pytest.approx(on_sealed) and final.guarantee == "CERTIFIED"


def test_a_competitions_weights_are_used_once_they_are_named(server, owner):
    frame = halves(rows(weight=RANDOM.choice([1, 10], 3000)))
    guess = right_on(frame, 0.7)
    competition(owner, frame, weight_column="weight")
    expected = np.average(guess.y == frame.y, weights=frame.weight * (frame.Usage == "Private"))
    assert server.connect().competition("c").test(guess).private_score == pytest.approx(expected)


def test_a_class_that_only_sealed_rows_have_counts_in_macro_f1(owner):
    classes = ["cat", "dog", "fox"]
    frame = rows(classes=classes)
    with pytest.raises(InvalidInput, match="'owl'"):
        benchmark(owner, with_a_cell(frame, "owl"), "macro-f1")
    sealed = ~open_rows(benchmark(owner, frame, name="first"), frame)
    guess = frame.assign(y=np.where(RANDOM.random(3000) < 0.9, frame.y, "cat"))
    frame.loc[np.flatnonzero(sealed)[0], "y"] = "owl"  # The rows keep their split.
    test = benchmark(owner, frame, "macro-f1", labels=["*"])
    expected = metrics.f1_score(frame.y[sealed], guess.y[sealed], average="macro")
    score = test.evaluate(guess, name="m").scores[0]
    assert score.lower <= expected <= score.upper and score.open_score > expected + 0.15
    assert test.final(["m"], yes=True).entries[0].value == pytest.approx(expected)


def test_classes_that_the_open_rows_may_lack_are_asked_for(owner):
    frame = rows(1800).assign(y=RANDOM.permutation(1800) % 300)
    with pytest.raises(InvalidInput, match="open rows may lack it"):
        benchmark(owner, frame, "log-loss")
    test = benchmark(owner, frame, "log-loss", labels=["*"])
    even = pd.DataFrame(np.full((1800, 300), 1 / 300)).rename_axis("id").reset_index()
    assert test.evaluate(even, open_only=True).scores[0].value == pytest.approx(np.log(300))
