"""What a host's changes cost under each guard, and what they promise afterwards."""

from datetime import datetime, timedelta, timezone
from pathlib import Path
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import holdout
from support.programs import run

ROWS = 4000
SOLUTION = pd.DataFrame(
    {
        "id": range(ROWS),
        "y": np.random.default_rng(1).integers(2, size=ROWS),
        "Usage": np.random.default_rng(2).choice(["Public", "Private"], ROWS),
    }
)


def right_on(percent):
    return pd.DataFrame({"id": SOLUTION.id, "y": SOLUTION.y ^ (SOLUTION.id % 100 >= percent)})


def hosted(server, *names, **rules):
    client = server.connect()
    rules.setdefault("guard", "gaussian")
    client.owner.create_competition("c", SOLUTION, holdout.Rules("accuracy", **rules))
    tokens = client.owner.add_teams("c", names).values() if names else ()
    return client.competition("c"), *(server.connect(each).competition("c") for each in tokens)


def verified(server):
    return run("holdoutd", "verify", "--state", server.state).stdout


def test_more_submissions_under_noise_raise_epsilon_and_end_the_intervals(server):
    host, team = hosted(server, "a", max_submissions=2, hide_leaderboard=True)
    assert [team.submit(right_on(60 + i)).guarantee for i in (0, 1)] == ["ASSUMED"] * 2
    said = " ".join(host.update(max_submissions=2002))
    assert "2000 more noisy answers" in said and "rises from 1 to " in said
    assert team.submit(right_on(70)).guarantee == "NONE"
    assert "rises from 1" in team.changes()[-1].text
    verified(server)


def test_the_total_stops_a_top_up_a_rescoring_and_a_new_team(server):
    rules = {"policy": holdout.Policy(epsilon=0.02), "total_epsilon": 0.03, "join_code": "open"}
    host, first, _ = hosted(server, "a", "b", max_submissions=2, **rules)
    first.submit(right_on(60))
    first.submit(right_on(70))
    before = first.submissions()
    for call in (
        lambda: host.update(max_submissions=20),
        lambda: host.rescore(SOLUTION.assign(y=1 - SOLUTION.y), yes=True),
        lambda: host.join("c", "open"),
    ):
        with pytest.raises(holdout.HoldoutError) as refusal:
            call()
        assert refusal.value.code == "RESOURCE_EXHAUSTED"
    assert first.submissions() == before and host.info().rules.max_submissions == 2


@pytest.mark.parametrize("guard", ["gaussian", "ladder"])
def test_rescoring_is_a_new_release_and_leaves_each_team_its_submissions(server, guard):
    host, team = hosted(server, "a", guard=guard, max_submissions=3, hide_leaderboard=True)
    team.submit(right_on(40))  # Its noise is 0.011, so 0.07 is over six standard deviations.
    team.submit(right_on(20))
    mended = SOLUTION.assign(y=1 - SOLUTION.y)
    preview = host.rescore(mended)
    said = ["no interval", "2 more noisy answers"] if guard == "gaussian" else ["starts again"]
    assert all(words in preview.note for words in said) and not preview.applied
    assert team.submissions()[0].score == approx(0.4, abs=0.07)
    assert host.rescore(mended, yes=True).applied
    assert [each.score for each in team.submissions()] == approx([0.6, 0.8], abs=0.07)
    assert {each.guarantee for each in team.submissions()} == {"NONE"}
    assert team.submit(right_on(10)).score == approx(0.9, abs=0.07)
    with pytest.raises(holdout.AllowanceExhausted):
        team.submit(right_on(5))
    verified(server)


def test_a_merged_team_goes_on_from_the_better_ladder(server):
    host, first, second = hosted(server, "a", "b", guard="ladder", max_submissions=4)
    first.submit(right_on(60))
    best = second.submit(right_on(80)).score
    host.merge_teams("a", "b")
    later = second.submit(right_on(70))
    assert (later.team, later.number, later.no_improvement, later.score) == ("a", 3, True, best)
    assert later.guarantee == "NONE" and first.allowance().submissions_left == 1
    verified(server)


def test_a_further_metric_is_charged_under_noise(server):
    host, team = hosted(server, "a", max_submissions=10, also=["f1"])
    sent = team.submit(right_on(80))
    assert host.info().rules.policy.max_answers == 30 and len(sent.means) == 3
    assert sent.also[0].score == approx(0.8, abs=8 * sent.also[0].noise)
    assert sent.also[0].exact_public_score is sent.also[0].private_score is None


def test_the_day_ends_at_midnight_in_the_time_zone_and_nothing_opens_before_the_start(server):
    soon = datetime.now(timezone.utc) + timedelta(hours=1)
    rules = {"time_zone": "Asia/Kathmandu", "max_daily_submissions": 1, "start_time": soon}
    host, team = hosted(server, "a", guard="exact", **rules)
    Path("train.csv").write_text("id,x\n1,2\n")
    host.add_file("train.csv")
    for call in lambda: team.submit(right_on(60)), lambda: team.download("data"):
        with pytest.raises(holdout.HoldoutError, match="starts at"):
            call()
    host.update(start_time=None)
    team.submit(right_on(60))
    reset = team.allowance().daily_reset_time.astimezone(ZoneInfo("Asia/Kathmandu"))
    assert (reset.hour, reset.minute) == (0, 0)
    with pytest.raises(holdout.InvalidInput, match="Europe/Berlin"):
        host.update(time_zone="../../etc/passwd")


def test_guessing_the_code_is_slowed_and_the_code_is_the_owners_alone(server):
    host, team = hosted(server, "a", guard="exact", join_code="spring")
    assert team.info().can_join and not team.info().rules.join_code
    assert "spring" not in repr(list(server.connect().owner.ledger()))
    exits = [
        run(
            *("holdout", "competition", "join", "c", "b", "--code", f"guess-{number}"),
            *("--timeout", "1"),
            check=False,
            HOLDOUT_SERVER=server.address,
        ).returncode
        for number in range(40)
    ]
    assert exits[:5] == [4] * 5 and 3 in exits


def test_files_past_the_quota_are_scored_but_not_kept(server):
    host, team = hosted(server, "a", guard="exact", file_quota=60_000)
    team.submit(right_on(60))
    with pytest.warns(holdout.HoldoutWarning, match="quota"):
        team.submit(right_on(70))
    with pytest.raises(holdout.HoldoutError, match="not kept"):
        team.download_submission(2)
    assert host.rescore(SOLUTION.assign(y=1 - SOLUTION.y), yes=True, drop_stale=True).left_out == (
        ("a", 2),
    )
    assert [each.stale for each in team.submissions()] == [False, True]


def test_a_download_keeps_a_file_whose_name_ends_in_partial(server):
    (host,) = hosted(server, guard="exact")
    names = ["train.partial", "train"]
    for name in names:
        Path(name).write_text(name)
        host.add_file(name)
    host.download("python")
    login = {"HOLDOUT_SERVER": server.address, "HOLDOUT_TOKEN": server.token}
    run("holdout", "competition", "download", "c", "--to", "cli", **login)
    for folder in "python", "cli":
        saved = {path.name: path.read_text() for path in Path(folder).iterdir()}
        assert saved == {name: name for name in names}


def test_names_that_were_written_for_a_spreadsheet_read_back(server):
    names = ["@alice", "'@alice", "=1+1", "'tis", "bob"]
    (host,) = hosted(server, guard="exact")
    login = {"HOLDOUT_SERVER": server.address, "HOLDOUT_TOKEN": server.token}
    written = run("holdout", "team", "add", *names, "--competition", "c", **login).stdout
    Path("roster.csv").write_text(written)
    grades = run("holdout", "competition", "grades", "c", "--roster", "roster.csv", **login)
    assert "no such team" not in grades.stdout and "no team has" not in grades.stderr
    cells = [line.split(",")[0] for line in grades.stdout.splitlines()[1:]]
    assert cells == ["'@alice", "''@alice", "'=1+1", "'tis", "bob"]


def test_a_roster_without_a_heading_for_its_teams_is_joined_only_where_that_is_plain(server):
    (host,) = hosted(server, guard="exact")
    server.connect().owner.add_teams("c", ["Otters", "Voles", "Moles"])
    roster = pd.DataFrame({"student": ["Ann", "Bo", "Cy"], "crew": ["Otters", "Voles", "Moles"]})
    with pytest.warns(holdout.HoldoutWarning, match="taken from its column `crew`"):
        assert "no such team" not in host.grades(roster).to_csv()
    with pytest.raises(holdout.InvalidInput, match="both `crew` and `reviews`"):
        host.grades(roster.assign(reviews=["Voles", "Moles", "nobody"]))
