"""Gates, rankings, precise scores and finals."""

import numpy as np
import pandas as pd
import pytest

import holdout
from support.making import benchmark, competition, open_rows, right_on, rows, team
from support.programs import run

REGIONS = np.array(["north", "south"])[np.arange(30_000) % 2]


def by_region(frame, **shares):
    return right_on(frame, frame.region.map(shares).fillna(0.8).to_numpy())


def test_a_gate_is_one_look_and_fails_for_free_on_harm_in_one_segment(server):
    frame = rows(30_000, region=REGIONS)
    test = benchmark(server.connect().owner, frame)
    for name, north, south in ("old", 0.8, 0.8), ("fair", 0.85, 0.85), ("unfair", 0.99, 0.72):
        test.evaluate(by_region(frame, north=north, south=south), name=name, open_only=True)
    gate = {"better_by": 0, "no_worse": {"recall": 0.02, "f1": 0.02}, "by": "region"}

    unfair = test.compare("unfair", "old", **gate)
    assert (unfair.shown, unfair.looks, unfair.weakest.segment) == (False, 0, "south")
    assert "in 'south'" in unfair.summary
    overall = test.compare("unfair", "old", better_by=0, by="region")
    assert overall.shown and "about all rows together" in overall.summary
    assert not test.compare("unfair", "old", **gate).shown

    fair = test.compare("fair", "old", **gate)
    assert (fair.shown, fair.looks) == (True, 1) and "every segment of `region`" in fair.summary
    assert test.compare("fair", "old", **gate).looks == 0
    words = "compare b unfair old --no-worse accuracy=0.02 --by region".split()
    owner = {"HOLDOUT_SERVER": server.address, "HOLDOUT_TOKEN": server.token}
    assert run("holdout", *words, check=False, **owner).returncode == 5
    for wrong in {"recall": -0.1}, {"rmse": 0.1}, {"quadratic-kappa": 0.1}, {"acuracy": 0.1}:
        with pytest.raises(holdout.InvalidInput):
            test.compare("fair", "old", no_worse=wrong)


@pytest.mark.filterwarnings("ignore:.*min_segment")
def test_a_small_segment_fails_a_gate_by_name_unless_it_is_left_out_and_unharmed(server):
    frame = rows(30_000, region=np.where(np.arange(30_000) % 150 == 0, "isle", REGIONS))
    test = benchmark(server.connect().owner, frame)
    for name, north, isle in ("old", 0.8, 0.9), ("new", 0.85, 0.9), ("harmful", 0.85, 0):
        model = by_region(frame, north=north, south=north, isle=isle)
        test.evaluate(model, name=name, open_only=True)
    gate = {"no_worse": {"accuracy": 0.002}, "by": "region"}
    small = test.compare("new", "old", **gate)
    assert (small.shown, small.looks, small.too_small) == (False, 0, ("isle",))
    passed = test.compare("new", "old", min_segment=1000, **gate)
    assert passed.shown and passed.left_out == ("isle",) and "but 'isle'" in passed.summary
    harmed = test.compare("harmful", "old", min_segment=1000, **gate)
    assert (harmed.shown, harmed.looks) == (False, 0) and "clearly worse" in harmed.summary


def test_a_win_in_the_capped_loss_shows_no_margin_that_the_plain_loss_misses(server):
    frame = rows(9000).assign(y=np.random.default_rng(3).normal(size=9000))
    test = benchmark(server.connect().owner, frame, "mae", error_cap=3)
    test.evaluate(frame.y + np.where(frame.id % 10 == 0, 15, 0), ids=frame.id, name="wild")
    test.evaluate(frame.y + 2, ids=frame.id, name="steady")
    assert test.compare("wild", "steady", certify=True).scores[0].upper < -1.2
    assert not test.compare("wild", "steady", better_by=1.2)


def close_models(server, count):
    """Each is right wherever the one before it is, and on 1% more of the rows."""
    frame = rows(20_000)
    test = benchmark(server.connect().owner, frame)
    for number in range(count):
        test.evaluate(right_on(frame, 0.7 + number / 100), name=f"m{number}")
    return test, frame


def test_the_board_and_the_final_keep_every_win_and_what_follows_from_them(server):
    test, _ = close_models(server, 3)
    assert test.compare("m2", "m1", better_by=0) and test.compare("m1", "m0", better_by=0)
    entries = test.board().entries
    assert [(each.model, each.beats) for each in entries] == [
        ("m2", ("m1", "m0")),
        ("m1", ("m0",)),
        ("m0", ()),
    ]
    assert all(each.rank == each.highest_rank == each.lowest_rank for each in entries)
    assert [each.may_be_best for each in entries] == [True, False, False]
    implied = test.compare("m2", "m0", better_by=0)
    assert (implied.shown, implied.looks) == (True, 0)
    test.update_model("m1", hidden=True)

    final = test.final(["m0", "m2"], against="m0", yes=True)
    (gain,) = final.differences
    assert (gain.model, gain.baseline, gain.beats) == ("m2", "m0", True)
    assert 0 < gain.lower < gain.value < gain.upper < 0.04
    assert final.entries[0].beats == ("m0",) and "apart" not in final.summary


def test_a_final_orders_models_whose_gains_over_the_baseline_lie_apart(server):
    frame = rows(30_000)
    test = benchmark(server.connect().owner, frame)
    for name, share in ("old", 0.7), ("like", 0.7005), ("better", 0.7095):
        test.evaluate(right_on(frame, share), name=name, open_only=True)
    best, second = test.final(["like", "better"], against="old", yes=True).entries
    assert best.lower < second.upper and best.beats == ("like",) and not second.may_be_best


def test_a_ranking_stays_within_its_debt_and_pays_only_for_new_models(server):
    test, frame = close_models(server, 8)
    first = test.rank(debt=4)
    assert (first.pairs, first.ordered) == (28, 28) and 0 < first.debt < 1
    assert first.entries[0].beats == tuple(f"m{number}" for number in range(6, -1, -1))
    assert test.rank().looks == 0
    test.evaluate(right_on(frame, 0.78), name="m8")
    later = test.rank()
    assert (later.ordered, later.looks) == (36, 1)
    run("holdoutd", "verify", "--state", server.state)


def test_a_model_that_learned_the_open_rows_wins_nothing_and_spoils_no_ranking(server):
    test, frame = close_models(server, 4)
    learned = right_on(frame, np.where(open_rows(test, frame), 1, 0.5))
    test.evaluate(learned, name="learned", open_only=True)
    debts = [test.rank(debt=2).debt for _ in range(6)]
    assert max(debts) <= 2 and debts[-1] == 0
    beats = {each.model: each.beats for each in test.board().entries}
    assert beats["learned"] == () and beats["m3"] == ("m2", "m1", "m0")


def test_a_ranking_names_a_model_that_a_surprise_keeps_from_winning(server):
    test, frame = close_models(server, 2)
    learned = right_on(frame, np.where(open_rows(test, frame), 1, 0.72))
    assert test.evaluate(learned, name="learned").scores[0].surprise
    with pytest.warns(holdout.HoldoutWarning, match="asks for no win of .*'learned'"):
        assert test.rank().ordered == 1
    assert test.compare("learned", "m1", better_by=0)


def test_a_precise_score_is_narrower_and_leaves_the_benchmark_open(server):
    frame = rows(10_000)
    test, model = benchmark(server.connect().owner, frame), right_on(frame, 0.9)
    (usual,) = test.evaluate(model, name="m").scores
    precise = test.evaluate(model, name="m", precise=True)
    (score,) = precise.scores
    assert score.precise and precise.looks == 1 and not test.info().purse.closed
    assert score.upper - score.lower < 0.75 * (usual.upper - usual.lower)
    assert test.evaluate(model, name="m", precise=True).looks == 0
    assert test.board().entries[0].lower == score.lower
    run("holdoutd", "verify", "--state", server.state)


@pytest.mark.filterwarnings("ignore:exact scores")
@pytest.mark.parametrize("metric", ["accuracy", "auc", "average-precision"])
def test_a_final_board_marks_the_teams_that_a_paired_test_cannot_tell_apart(server, metric):
    frame = rows(20_000, Usage=np.where(np.arange(20_000) % 4 == 0, "Public", "Private"))
    competition(server.connect().owner, frame, metric)
    best = right_on(frame, 0.8)
    twin = best.assign(y=best.y.mask(best.id == 1, 1 - best.y))
    # Two separate intervals would overlap, but it is worse on every row where the two differ.
    for name, model in ("best", best), ("twin", twin), ("close", right_on(frame, 0.795)):
        team(server, name).submit(model)
    host = server.connect().competition("c")
    assert {each.tied_to for each in host.leaderboard().entries} == {0}
    server.connect().owner.close_competition("c")
    spans = {each.team: (each.tied_from, each.tied_to) for each in host.leaderboard().entries}
    assert spans == {"best": (1, 2), "twin": (1, 2), "close": (3, 3)}
    grades = pd.DataFrame(host.grades()).set_index("team")
    assert tuple(grades.loc["twin", ["tied_from", "tied_to"]].astype(int)) == (1, 2)
    assert not any(each.private_errors for each in host.submissions())
