"""A cap, a clip, a range or a missing cell never changes an answer unasked."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss

from holdout import InvalidInput
from support.making import benchmark, competition, halves, open_rows, rows
from support.programs import quiet

RANDOM = np.random.default_rng(8)


def test_wild_errors_win_no_verdict_and_no_rank(owner):
    frame = rows(20000).assign(y=RANDOM.normal(100, 10, 20000))
    test = benchmark(owner, frame, "rmse")
    wild = RANDOM.normal(0, 3, 20000) + 5600 * (frame.id % 200 == 0)
    for name, error in ("wild", wild), ("steady", RANDOM.normal(0, 7, 20000)):
        test.evaluate(frame.assign(y=frame.y + error), name=name)
    verdict = test.compare("wild", "steady", better_by=0)
    assert not verdict.shown and verdict.looks == 0 and "is behind" in verdict.summary
    assert "beats" not in test.compare("wild", "steady", certify=True).summary
    assert not test.compare("wild", "steady", better_by=0).shown  # Nor by that interval.
    assert [entry.model for entry in test.board().entries] == ["steady", "wild"]
    first, second = test.final(["wild", "steady"], yes=True).entries
    assert (first.model, second.model) == ("steady", "wild")
    assert second.uncapped == pytest.approx(np.sqrt(np.mean(wild[~open_rows(test, frame)] ** 2)))


def test_the_default_clip_does_not_flatten_a_rare_class(server, owner):
    frame = rows(60000, p=[0.998, 0.002])
    good = frame.assign(y=np.where(frame.y, 0.009, 0.0005))
    test = benchmark(owner, frame, "log-loss")
    seen = open_rows(test, frame)
    expected = log_loss(frame.y[seen], good.y[seen])
    assert test.evaluate(good, open_only=True).scores[0].value == pytest.approx(expected)
    with pytest.raises(InvalidInput, match="Try clip=0.0001"):
        competition(owner, frame, "log-loss", guard="gaussian")
    assert competition(owner, rows(), "log-loss", guard="gaussian").rules.clip == 0.01

    session = server.seat(frame, quiet()).session("d")
    with pytest.raises(InvalidInput, match="clip"):
        session.score("log-loss", good, target="y")
    answer = session.score("log-loss", good, target="y", clip=1e-4)[0]
    assert answer.value == pytest.approx(log_loss(frame.y, good.y), abs=1e-3)


def test_an_owners_expression_needs_a_range_unless_its_form_gives_one(owner):
    frame = halves(rows())
    with pytest.raises(InvalidInput, match="range"):
        competition(owner, frame, "expression", guard="gaussian", expression="abs(prediction - y)")
    made = competition(owner, frame, "expression", guard="gaussian", expression="prediction == y")
    assert made.rules.range == (0, 1)


def test_an_expression_needs_a_range_unless_its_form_bounds_it(server):
    frame = rows(age=RANDOM.integers(18, 90, 3000))
    session = server.seat(frame, quiet()).session("d")
    for text in "age", "y", "age / 100", "log(age)":
        with pytest.raises(InvalidInput, match="range"):
            session.ask(text)
    assert session.budget().answers_used == 0
    for text, values, ends in [
        ("age > 40", frame.age > 40, (0, 1)),
        ("(age > 60) - (age < 30)", 1 * (frame.age > 60) - (frame.age < 30), (-1, 1)),
        ("clamp(age, 20, 80)", frame.age.clip(20, 80), (20, 80)),
    ]:
        answer = session.ask(text)
        assert answer.range == ends and answer.value == pytest.approx(values.mean(), abs=0.005)


@pytest.fixture
def ages():
    age = pd.Series(RANDOM.integers(18, 90, 3000)).mask(RANDOM.random(3000) < 0.4)
    return rows(age=age, other=age.sample(frac=1, random_state=1).to_numpy())


def test_the_owner_declares_the_columns_with_missing_cells(owner, ages):
    with pytest.raises(InvalidInput, match="`age`.*`other`.*may_be_missing"):
        owner.add_dataset("d", ages)
    with pytest.raises(InvalidInput, match="missing in `other`"):
        owner.add_dataset("d", ages, may_be_missing="age")
    dataset = owner.add_dataset("d", ages, may_be_missing=["age", "other", "y"])
    assert [column.may_be_missing for column in dataset.columns] == [False, True, True, True]


def test_a_query_says_what_a_missing_cell_counts_as(server, owner, ages):
    owner.add_dataset("d", ages, quiet(), id="id", may_be_missing=["age", "other"])
    session = server.connect(owner.add_analyst("ana", "d")).session("d")
    for text, where in [
        ("age", ""),
        ("age > 40", ""),
        ("not (age > 40)", ""),
        ("coalesce(age, other)", ""),
        ("coalesce(age > 40, 0)", ""),
        ("age + is_missing(age)", ""),
        ("age", "not is_missing(other)"),
        ("age", "age != 3"),
        ("age", "age > 0 or y"),
    ]:
        with pytest.raises(InvalidInput, match="missing cells"):
            session.ask(text, (0, 100), where=where)
    for text, where, expected in [
        ("age", "not is_missing(age)", ages.age.mean()),
        ("age", "y and age > 40", ages.age[(ages.y == 1) & (ages.age > 40)].mean()),
        ("coalesce(age, 50)", "", ages.age.fillna(50).mean()),
        ("if(is_missing(age), 50, age)", "", ages.age.fillna(50).mean()),
        ("is_missing(age) or age > 40", "", 1 - (ages.age <= 40).mean()),
    ]:
        answer = session.ask(text, (0, 100), where=where)
        assert answer.value == pytest.approx(expected, abs=0.05)
    with pytest.raises(InvalidInput, match="missing cells"):
        session.score("mae", ages[["id", "y"]], target="age", error_cap=100)
    with pytest.raises(InvalidInput, match="in your file has missing cells"):
        session.query("mine > 40", with_=ages[["id", "age"]].rename(columns={"age": "mine"}))
