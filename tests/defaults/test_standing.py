"""The entry that stands is the right one."""

import os

import pytest

import holdout
from holdout import InvalidInput
from support.making import benchmark, competition, halves, right_on, rows, team
from support.programs import Server

SOLUTION = halves(rows(2000))


def ranked(board):
    return [entry.team for entry in board.entries]


def test_the_default_guard_is_refused_where_its_noise_would_hide_a_gap(owner):
    with pytest.raises(InvalidInput, match="(?s)gap of 0.02.*ladder.*gaussian.*exact"):
        competition(owner, rows(3000), guard=None)
    assert competition(owner, rows(30000), guard=None).rules.guard == "GAUSSIAN"
    with pytest.raises(InvalidInput, match="Choose a guard"):
        competition(owner, rows(30000, p=[0.95, 0.05]), "auc", name="rare", guard=None)


def test_under_noise_the_default_finals_are_the_best_and_the_latest(server, owner):
    policy = holdout.Policy(epsilon=1e6, sigma=1e-4)
    competition(owner, SOLUTION, guard="gaussian", policy=policy)
    otters = team(server)
    for share in 0.8, 0.9, 0.7, 0.6:
        otters.submit(right_on(SOLUTION, share))
    assert [each.number for each in otters.submissions() if each.is_final] == [2, 4]
    otters.choose([3])
    assert [each.number for each in otters.submissions() if each.is_final] == [2, 3]


def test_a_stale_score_is_not_ranked(server, owner):
    mended = SOLUTION.assign(y=right_on(SOLUTION, 0.7).y)
    competition(owner, SOLUTION, file_quota=100)
    host, unkept, kept = (
        server.connect().competition("c"),
        team(server, "unkept"),
        team(server, "kept"),
    )
    unkept.submit(SOLUTION[["id", "y"]])
    host.update(file_quota=10**6)
    kept.submit(right_on(mended, 0.9, seed=3))
    assert [(move.team, move.private_rank_after) for move in host.rescore(mended).moves] == [
        ("kept", 1),
        ("unkept", 0),
    ]
    with pytest.raises(InvalidInput, match="drop_stale"):
        host.rescore(mended, yes=True)
    assert ranked(host.leaderboard()) == ["unkept", "kept"]
    host.rescore(mended, yes=True, drop_stale=True)
    assert ranked(host.leaderboard()) == ["kept"]
    unkept.submit(SOLUTION[["id", "y"]])
    assert ranked(owner.close_competition("c")) == ["kept", "unkept"]


def test_a_revoked_team_is_not_ranked_but_a_closed_ranking_stays(server, owner):
    competition(owner, SOLUTION)
    host = server.connect().competition("c")
    for name, share in ("cheats", 1), ("Otters", 0.8):
        team(server, name).submit(right_on(SOLUTION, share))
    assert ranked(host.leaderboard()) == ["cheats", "Otters"]
    owner.revoke_token("cheats", competition="c")
    assert ranked(host.leaderboard()) == ["Otters"]
    owner.replace_token("cheats", competition="c")
    assert ranked(host.leaderboard()) == ["cheats", "Otters"]
    owner.revoke_token("cheats", competition="c")
    assert ranked(owner.close_competition("c")) == ["Otters"]
    owner.revoke_token("Otters", competition="c")
    assert ranked(host.leaderboard()) == ["Otters"]
    assert "cheats,cheats,revoked" in host.grades().to_csv(index=False)


def test_a_model_of_the_final_cannot_be_replaced(owner):
    frame = rows()
    test = benchmark(owner, frame)
    test.evaluate(right_on(frame, 0.8), name="m")
    final = test.final(["m"], yes=True).entries[0].value
    with pytest.raises(holdout.HoldoutError, match="was in the final"):
        test.evaluate(frame, name="m", replace=True, open_only=True)
    assert [(entry.value, entry.final) for entry in test.board().entries] == [(final, True)]


def test_a_competition_does_not_close_over_pending_submissions(server, owner):
    competition(owner, SOLUTION, "scorer")
    otters = team(server)
    otters.submit(right_on(SOLUTION, 0.8), wait=0)
    with pytest.raises(InvalidInput, match="still pending.*fail_pending"):
        owner.close_competition("c")
    assert not otters.info().closed
    assert ranked(owner.close_competition("c", fail_pending=True)) == []
    assert [each.state for each in otters.submissions()] == ["FAILED"]


def test_a_lost_time_zone_does_not_become_utc(tmp_path, monkeypatch):
    with Server(tmp_path) as server:
        owner = server.connect().owner
        competition(owner, SOLUTION, max_daily_submissions=5, time_zone="Asia/Kolkata")
        otters = team(server)
        server.stop()
        os.mkdir("no-zones")
        monkeypatch.setenv("TZDIR", str(tmp_path / "no-zones"))
        server.start()
        with pytest.raises(holdout.HoldoutError, match="Asia/Kolkata"):
            otters.submit(SOLUTION[["id", "y"]])
        server.connect().competition("c").update(time_zone="UTC")
        assert otters.submit(SOLUTION[["id", "y"]]).number == 1
