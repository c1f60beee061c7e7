"""Competitions that are scored by the host's own function."""

import runpy
import sys

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import holdout
from holdout.scorer import ParticipantVisibleError, Scorer
from support.programs import ROOT, quiet, run

DICE = ROOT / "client/examples/dice.py"
MASKS = pd.DataFrame(
    {
        "id": ["007", "b", "c", "d"],
        "mask": ["1 4", "", "1 2 9 2", "5 10"],
        "Usage": ["Public", "Public", "Private", "Private"],
    }
)


def hosted(server, solution=MASKS, **rules):
    """The host's, the team's and the scorer's view of a competition, and the scorer's token."""
    client = server.connect()
    client.owner.create_competition("c", solution, holdout.Rules("scorer", **rules))
    team = server.connect(client.owner.add_teams("c", ["Otters"])["Otters"]).competition("c")
    token = client.competition("c").add_scorer()
    return client.competition("c"), team, server.connect(token).competition("c"), token


def masks(*cells):
    return pd.DataFrame({"id": MASKS.id, "mask": cells})


def test_a_submission_waits_for_the_worker_through_a_crash_and_is_charged_once(server):
    host, team, _, token = hosted(server, guard="exact", max_submissions=3)
    sent = masks("3 4", "", "1 2 9 2", "")
    assert team.submit(sent, wait=0).state == "PENDING"
    assert team.leaderboard().entries == ()
    server.stop()
    server.start()
    assert team.submit(sent, wait=0).number == 1
    for _ in range(2):
        run(
            *(sys.executable, "-B", "-m", "holdout.scorer", "c", DICE, "--once"),
            HOLDOUT_SERVER=server.address,
            HOLDOUT_TOKEN=token,
            PYTHONPATH=ROOT / "client/python",
        )
    assert [(each.state, each.score) for each in team.submissions()] == [("SCORED", 0.75)]
    assert host.submissions()[0].private_score == 0.5
    assert team.allowance().submissions_left == 2


def test_only_an_error_that_is_meant_for_the_team_reaches_it_and_both_are_charged(server):
    host, team, worker, _ = hosted(server, guard="ladder", step=0.01, max_submissions=3)
    team.submit(masks("9 9 1 1", "", "", ""), wait=0)
    Scorer(worker, runpy.run_path(DICE)["score"]).drain()
    team.submit(masks("1 1", "", "", ""), wait=0)
    Scorer(worker, lambda solution, *_: int(solution["mask"].dropna().iloc[0])).drain()
    first, second = team.submissions()
    assert "The mask of 007 is not pairs" in first.error
    assert second.state == "FAILED" and "1 4" not in repr(second.error + second.owner_error)
    assert "1 4" in host.submissions()[1].owner_error
    assert team.allowance().submissions_left == 1


def test_each_token_keeps_to_its_part(server):
    host, team, worker, _ = hosted(server, guard="exact")
    for call in (
        lambda: Scorer(team, lambda *_: 1).drain(),
        lambda: Scorer(team, lambda *_: 1)._solution(0),
        lambda: worker.submit(masks("", "", "", "")),
        lambda: worker.update(title="Mine"),
    ):
        with pytest.raises(holdout.HoldoutError) as refusal:
            call()
        assert refusal.value.code == "PERMISSION_DENIED"
    host.add_scorer()
    with pytest.raises(holdout.HoldoutError, match="token"):
        worker.info()


def test_noise_needs_a_bounded_value_for_each_row(server):
    solution = pd.DataFrame({"id": range(1000), "y": np.arange(1000) % 4})
    with pytest.raises(holdout.InvalidInput, match="ladder or exact"):
        hosted(server, solution)
    policy = quiet(max_answers=None)
    _, team, worker, _ = hosted(
        server, solution, range=(0, 2), public_fraction=1, max_submissions=5, policy=policy
    )
    team.submit(solution.assign(y=0), wait=0)
    Scorer(worker, lambda truth, sent, _: abs(truth.y - sent.y)).drain()
    scored = team.submissions()[0]
    assert scored.score == approx(1.25, abs=1e-3) and scored.noise > 0  # A 3 counts as 2.


def test_an_id_may_have_several_rows_and_rescoring_goes_through_the_worker(server):
    def found(solution, submission, name):
        if submission.boxes.min() < 0:
            raise ParticipantVisibleError("A count is not negative.")
        return np.mean(solution.groupby(name).size().to_numpy() == submission.boxes)

    boxes = pd.DataFrame({"id": list("aabccc"), "x": range(6), "Usage": "Public"})
    host, team, worker, _ = hosted(server, boxes, guard="exact", prediction_columns=["boxes"])
    scorer = Scorer(worker, found)
    team.submit(pd.DataFrame({"id": list("cba"), "boxes": [2, 1, 2]}), wait=0)
    scorer.drain()
    assert team.submissions()[0].score == approx(2 / 3)
    impatient = server.connect(timeout=0.5).competition("c")
    with pytest.raises(holdout.Unavailable, match="No score was changed"):
        impatient.rescore(boxes[:-1], yes=True)
    assert scorer.drain() == 1
    assert host.rescore(boxes[:-1], yes=True).applied
    assert team.submissions()[0].score == 1


def test_the_cli_does_not_call_a_charged_failure_free(server):
    host, _, worker, _ = hosted(server, guard="exact")
    token = server.connect().owner.add_teams("c", ["late"])["late"]
    masks("9 9 1 1", "", "", "").to_csv("p.csv", index=False)
    submit = "holdout", "submit", "c", "p.csv", "--request-id", "once", "--wait", "0"
    login = {"HOLDOUT_SERVER": server.address, "HOLDOUT_TOKEN": token}
    run(*submit, **login)
    Scorer(worker, runpy.run_path(DICE)["score"]).drain()
    failed = run(*submit, check=False, **login)
    assert failed.stderr.startswith("Submission 1 was not scored: The mask of 007")
    assert host.submissions()[0].state == "FAILED"
