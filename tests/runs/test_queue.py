"""A run ends once and is charged once, whatever its runners do."""

from datetime import timedelta

import pandas as pd
import pytest

import holdout
from support.making import benchmark, competition, halves, right_on, team
from support.programs import run
from support.runs import ByHand, package, tables
from support.site import TimedSite

LABELS, FEATURES = tables()
OUTPUT = right_on(LABELS, 0.8)


@pytest.fixture
def site(tmp_path, own_settings):
    with TimedSite(tmp_path) as started:
        yield started


def vendors(site, runners=1, **limits):
    """The owner's view, a vendor's, and some runners."""
    test = benchmark(site.owner, LABELS, features=FEATURES)
    test.runs.set_features(**limits)
    own = site.connect(test.add_analyst("acme")).benchmark("b")
    return test, own, *(ByHand(site, test.runs.add_runner(f"r{n}")) for n in range(runners))


def test_a_late_answer_and_a_second_one_are_ignored_on_both_stores(tmp_path, store_flags):
    with TimedSite(tmp_path, *store_flags) as site:
        test, own, slow, quick = vendors(site, 2)
        own.runs.send(package(), "m")
        stalled = slow.take_real()
        assert own.runs.list().accounts[0].runs_used == 1
        site.advance(seconds=15)
        assert slow.check_in(stalled)
        site.advance(seconds=15)
        assert not quick.take().HasField("lease")
        site.stop()
        site.advance(seconds=6)
        site.start()
        taken = quick.take()
        assert not slow.check_in(stalled)
        assert not slow.report(stalled, right_on(LABELS, 1))
        with pytest.raises(holdout.NotAllowed):
            slow.read("FEATURES", stalled)
        assert quick.report(taken, OUTPUT)
        assert not quick.report(taken, right_on(LABELS, 1))
        assert own.runs.wait(1).evaluation.scores[0].open_score == pytest.approx(0.8, abs=0.13)
        assert own.runs.list().accounts[0].runs_used == 1
        assert test.runs.list().runs[0].attempts == 2
        assert test.info().purse.scores == 1
        assert [each.price for each in site.owner.ledger() if each.event == "MODEL_RUN"] == [
            1,
            0,
            0,
        ]
        run("holdoutd", "verify", "--state", site.state, *store_flags)


def test_a_run_that_no_runner_finishes_is_given_up_and_can_be_given_back(site):
    test, own, runner = vendors(site, runs=1, run_seconds=10)
    own.runs.send(package(), "m")
    taken = runner.take_real()
    for _ in range(2):  # Checking in does not keep a run for ever.
        site.advance(minutes=31)
        held = runner.check_in(taken)
    assert not held
    for _ in range(3):
        assert runner.report(runner.take(), outcome="GIVEN_UP")
    runner.take()
    site.advance(seconds=21)
    assert own.runs.wait(1).run.outcome == "GIVEN_UP"
    with pytest.raises(holdout.Refused, match="all 1 real run"):
        own.runs.send("p", "m")
    leaked = test.runs.list().leak_bytes
    test.runs.give_back(1)
    assert own.runs.send("p", "m").number == 2
    assert test.runs.list().leak_bytes == leaked > 0
    site.advance(days=8)
    assert own.runs.wait(2).run.summary.endswith("no runner finished it. Nothing was charged.")


def test_a_submitter_sees_its_place_and_can_cancel_until_the_features_are_read(site):
    test, own, runner = vendors(site, runs=2)
    rival = site.connect(test.add_analyst("rival")).benchmark("b")
    rival.runs.send(package(), "first")
    sent = own.runs.send("p", "second")
    assert sent.summary == "The trial of run 2 is number 2 in the queue. No runner is connected."
    assert own.runs.send("p", "second").number == 2
    with pytest.raises(holdout.InvalidInput, match="has not ended"):
        own.runs.send("p", "first")
    with pytest.raises(holdout.InvalidInput, match="no run"):
        own.runs.cancel(1)
    trial = runner.take()
    with pytest.raises(holdout.NotAllowed):
        runner.read("FEATURES", trial)
    assert runner.report(trial)
    assert runner.take().run.name == "first"
    assert not runner.report(trial)
    with pytest.raises(holdout.InvalidInput, match="has started"):
        rival.runs.cancel(1)
    assert own.runs.wait(2, 0).run.place == 1
    assert own.runs.cancel(2).outcome == "CANCELLED"
    assert own.runs.list().accounts[0].runs_left == 2


def test_a_trial_after_a_real_run_tells_little_unless_its_runner_is_kept_for_trials(site):
    test, own, runner = vendors(site)
    rival = site.connect(test.add_analyst("rival")).benchmark("b")
    own.runs.send(package(), "m")
    assert runner.report(runner.take_real(), OUTPUT)

    def tried(submitter, by):
        """What the submitter reads of a trial's log, and what that adds to the owner's figure."""
        before, number = test.runs.list().leak_bytes, submitter.runs.send("p", check=True).number
        assert by.report(by.take(), outcome="CRASHED", log="x" * 800)
        assert test.runs.wait(number, 0).run.log == "x" * 800
        return len(submitter.runs.wait(number, 0).run.log), test.runs.list().leak_bytes - before

    assert tried(own, runner) == (0, 5)
    assert tried(rival, runner) == (800, 906)
    apart = ByHand(site, test.runs.add_runner("apart", trials_only=True))
    assert tried(own, apart) == (800, 0)
    own.runs.send("p", "next")
    assert not runner.take().HasField("lease")
    assert apart.report(apart.take())
    assert not apart.take().HasField("lease") and runner.take().run.passed_trial


def test_a_submitter_whose_debt_is_at_its_limit_is_refused_before_the_charge(site):
    test, own, _ = vendors(site)
    test.update(surprises=0)
    with pytest.raises(holdout.Refused, match="no run could be scored"):
        own.runs.send(package(), "m")


def test_stored_packages_run_again_on_a_new_edition_at_no_charge(site):
    test, own, runner = vendors(site)
    own.runs.send(package(), "m")
    assert runner.report(runner.take_real(), OUTPUT)
    own.runs.send("p", "overtaken")
    overtaken = runner.take_real()
    labels, features = (
        pd.concat([old, new.assign(id=new.id + 5000)])
        for old, new in zip((LABELS, FEATURES), tables(300, 2), strict=True)
    )
    test.revise(labels, yes=True)
    assert runner.report(overtaken, OUTPUT)
    assert not runner.take().HasField("lease") and not own.board().entries
    with pytest.raises(holdout.InvalidInput, match="for edition 2"):
        test.runs.rerun()
    test.runs.set_features(features)
    assert [each.name for each in test.runs.rerun()] == ["m"]
    for _ in range(2):
        taken = runner.take()
        assert runner.read("FEATURES", taken).count(b"\n") == 1201
        assert runner.report(taken, right_on(labels, 0.8))
    assert {each.details.edition for each in own.board().entries} == {2}
    assert own.runs.list().accounts[0].runs_used == 2
    assert not test.runs.rerun()


def test_a_package_that_was_sent_in_time_counts_and_holds_up_the_close(site):
    competition(
        site.owner, halves(LABELS), deadline=site.now + timedelta(hours=1), max_daily_submissions=1
    )
    site.host.runs.set_features(FEATURES)
    otters, runner = team(site), ByHand(site, site.host.runs.add_runner("r"))
    assert [each.name for each in site.owner.teams("c")] == ["Otters"]
    otters.runs.send(package())
    with pytest.raises(holdout.AllowanceExhausted, match="1 run in the queue"):
        otters.runs.send(package("q", "pass"))
    site.advance(hours=2)
    with pytest.raises(holdout.InvalidInput, match="Run 1 of 'Otters' has not ended"):
        site.owner.close_competition("c")
    assert runner.report(runner.take_real(), OUTPUT)
    with pytest.raises(holdout.InvalidInput, match="would cost its team a submission"):
        site.host.runs.rerun(1)
    assert [each.team for each in site.owner.close_competition("c").entries] == ["Otters"]


def test_a_runner_can_do_nothing_else_and_a_deleted_benchmark_takes_its_runs_along(site):
    test, own = vendors(site, 0)
    token = test.runs.add_runner("lab")
    client = site.connect(token)
    for call in (
        client.benchmark("b").info,
        client.benchmark("b").runs.list,
        client.competitions,
        client.datasets,
    ):
        with pytest.raises(holdout.NotAllowed, match="a runner"):
            call()
    own.runs.send(package(), "m")
    site.owner.delete_benchmark("b")
    assert not benchmark(site.owner, LABELS, features=FEATURES).runs.list().runs
    with pytest.raises(holdout.InvalidInput, match="deleted"):
        ByHand(site, token).take()
