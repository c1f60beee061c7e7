"""Revising a benchmark's rows."""

import shutil

import numpy as np
import pandas as pd
import pytest

import holdout
from support.making import benchmark, open_rows, right_on, rows
from support.programs import Postgres, Server, run

ALL = rows(4000)
FIRST = ALL[:3000]
GOOD, POOR = right_on(ALL, 0.9), right_on(ALL, 0.6)


@pytest.fixture
def test(server):
    made = benchmark(server.connect().owner, FIRST)
    made.evaluate(GOOD[:3000], name="good")
    made.evaluate(POOR[:3000], name="poor")
    yield made
    run("holdoutd", "verify", "--state", server.state)


def test_a_revision_keeps_sides_and_purse_and_carries_no_figure(test):
    was_open, debt = open_rows(test, FIRST), test.info().purse.debt
    flipped = FIRST.id < 30
    corrected = FIRST.assign(y=FIRST.y ^ flipped)[:2900]
    preview = test.revise(corrected)
    assert (preview.applied, preview.edition, test.info().edition) == (False, 2, 1)
    assert (preview.kept_rows, preview.added_rows, preview.dropped_rows) == (2900, 0, 100)
    assert preview.corrected_open_rows == (flipped & was_open).sum()

    assert test.revise(corrected, yes=True).applied
    assert (open_rows(test, corrected) == was_open[:2900]).all()
    assert test.info().purse.debt == debt
    best = test.board().entries[0]
    right = (GOOD.y[:2900] == corrected.y)[was_open[:2900]]
    assert (best.model, best.value) == ("good", pytest.approx(right.mean()))
    assert (best.lower, best.beats, best.scores[0].edition) == (None, (), 2)
    verdict = test.compare("good", "poor", better_by=0.1)
    assert verdict.shown and "edition 2" in verdict.summary
    assert test.evaluate(GOOD[:2900], name="good").scores[0].guarantee == "CERTIFIED"

    test.revise(FIRST, yes=True)  # The rows that return keep their side, and a model its cells.
    assert (open_rows(test, FIRST) == was_open).all()
    missing = {each.model: each.details.missing_rows for each in test.board().entries}
    assert missing == {"good": 100, "poor": 0}


def test_a_model_that_lacks_the_new_rows_is_marked_and_can_be_completed(test):
    assert test.revise(ALL, yes=True).incomplete_models == 2
    assert {(each.value, each.details.missing_rows) for each in test.board().entries} == {
        (None, 1000)
    }
    with pytest.raises(holdout.InvalidInput, match="lacks 1000 rows of edition 2"):
        test.compare("good", "poor")
    with pytest.raises(holdout.HoldoutError, match="other predictions"):
        test.evaluate(GOOD, name="poor")
    is_open = open_rows(test, ALL)
    for name, file, whole in ("good", GOOD[3000:], GOOD), ("poor", POOR, POOR):
        score = test.evaluate(file, name=name, open_only=True).value
        assert score == pytest.approx((whole.y == ALL.y)[is_open].mean())
    assert [test.evaluate(again, name="good").looks for again in (GOOD[3000:], GOOD)] == [1, 0]
    with pytest.raises(holdout.HoldoutError, match="other predictions"):
        test.evaluate(POOR[3000:], name="good")
    assert test.compare("good", "poor", better_by=0)


def test_a_fresh_edition_opens_the_old_rows_and_closes_their_purse(server, test):
    owner = server.connect().owner
    twin = benchmark(owner, FIRST, name="twin")
    with pytest.raises(holdout.InvalidInput, match="would be open"):
        test.revise(FIRST, fresh=True)
    fresh = test.revise(ALL[500:], fresh=True, yes=True)
    assert (fresh.open_rows, fresh.sealed_rows) == (2500, 1000)
    assert test.info().purse.debt == pytest.approx(np.log(20)) and twin.info().purse.closed

    test.revise(ALL, yes=True)  # What was sealed under the old purse returns open.
    assert (open_rows(test, ALL) == (ALL.id < 3000)).all()
    test.evaluate(GOOD[3000:], name="good")
    with pytest.raises(holdout.InvalidInput, match="cannot be drawn again"):
        benchmark(owner, ALL, name="again")
    test.final("good", yes=True)
    with pytest.raises(holdout.InvalidInput, match="fresh"):
        test.revise(ALL)


def test_rows_that_have_been_seen_cannot_be_sealed_anew(server):
    owner = server.connect().owner
    frame = ALL.assign(text=ALL.id.map("row {}".format))
    test = benchmark(owner, frame[:2000], target="y")
    with pytest.raises(holdout.InvalidInput, match="under other ids"):
        test.revise(frame[:2000].assign(id=frame.id[:2000] + 10_000))
    copies = frame[:400].assign(id=frame.id[:400] + 10_000)
    for kept, fresh in (frame[:2000], True), (frame[400:2000], False):
        with pytest.raises(holdout.InvalidInput, match="under other ids"):
            test.revise(pd.concat([kept, copies]), fresh=fresh)
    benchmark(owner, frame[2000:], name="other", target="y")
    for fresh in False, True:
        with pytest.raises(holdout.InvalidInput, match="in the benchmark other"):
            test.revise(frame, fresh=fresh)
    with pytest.raises(holdout.InvalidInput, match="line 2"):
        test.revise(frame[:2000].assign(y=frame.y.mask(frame.id == 0, 7)))


def test_a_fresh_edition_does_not_forget_the_rows_of_a_benchmark_that_shared_its_purse(server):
    owner = server.connect().owner
    test, sibling = (benchmark(owner, ALL[:2000], name=name) for name in ("b", "sibling"))
    sibling.revise(FIRST, yes=True)
    test.revise(pd.concat([ALL[:2000], ALL[3000:]]), fresh=True, yes=True)
    with pytest.raises(holdout.InvalidInput, match="in the benchmark sibling"):
        test.revise(ALL)


@pytest.mark.filterwarnings("ignore:.*min_segment")
def test_a_gate_names_a_public_segment_that_only_the_new_rows_have(server):
    frame = ALL.assign(region=np.where(ALL.id >= 3700, "west", np.where(ALL.id % 2, "a", "b")))
    test = benchmark(server.connect().owner, frame[:3000], public_columns=["region"])
    test.revise(frame, fresh=True, yes=True)
    for name, model in ("good", GOOD), ("poor", POOR):
        test.evaluate(model, name=name, open_only=True)
    gate = test.compare("good", "poor", no_worse={"accuracy": 0.02}, by="region")
    assert (gate.shown, gate.too_small) == (False, ("west",))


def test_a_row_joins_its_cluster_and_no_cluster_joins_the_two_sides(server):
    frame = ALL.assign(ward=ALL.id % 500)
    test = benchmark(server.connect().owner, frame[:3000], cluster="ward")
    was_open = open_rows(test, frame)[:500]
    test.revise(frame, yes=True)
    assert (open_rows(test, frame) == was_open[frame.ward]).all()
    joined = frame.ward.replace(was_open.argmax(), was_open.argmin())
    with pytest.raises(holdout.InvalidInput, match="join open rows to sealed ones"):
        test.revise(frame.assign(ward=joined))


def test_free_answers_are_graded_again(server):
    key = pd.DataFrame({"id": range(600), "answer": [f"word {n * 7919 % 601}" for n in range(600)]})
    test = benchmark(server.connect().owner, key, "exact-match")
    test.evaluate(key, name="m", open_only=True)
    corrected = key.assign(answer=key.answer.mask(key.id % 10 == 0, "other"))
    assert test.revise(corrected, yes=True).incomplete_models == 1
    right = (key.id % 10 != 0)[open_rows(test, key)].mean()
    assert test.evaluate(key, name="m", open_only=True).value == pytest.approx(right)


def test_replicas_agree_on_an_edition(tmp_path):
    with Postgres() as postgres, Server(tmp_path, "--database", postgres.url) as first:
        shutil.copytree(first.state, "two/state")
        with Server(tmp_path / "two", "--database", postgres.url) as second:
            one, two = benchmark(first.connect().owner, FIRST), second.connect().benchmark("b")
            for name, model in ("good", GOOD), ("poor", POOR):
                two.evaluate(model[:3000], name=name, open_only=True)
            one.revise(ALL, fresh=True, yes=True)
            for name, model in ("good", GOOD), ("poor", POOR):
                assert two.evaluate(model, name=name, open_only=True).scores[0].open_rows == 3000
            assert two.rank().ordered == 1
            assert one.board().entries[0].beats == ("poor",)
