"""A class of 30 teams from sign-up to grades, through the command line, on each store."""

import hashlib
import io
import json
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime, timedelta, timezone
from pathlib import Path

import numpy as np
import pandas as pd
from pytest import approx
from sklearn.metrics import f1_score, roc_auc_score

from support.programs import ROOT, Server, run

NAMES = ["Füchse 🦊", "=1+1", 'Ann, "Bo"', *(f"Team {number}" for number in range(3, 30))]


class Terminal:
    def __init__(self, server, token=""):
        self.variables = {"HOLDOUT_SERVER": server.address, "HOLDOUT_TOKEN": token}

    def run(self, line, *words, check=True):
        return run("holdout", *line.split(), *words, check=check, **self.variables)

    def json(self, line, *words):
        return json.loads(self.run(line, *words, "--json").stdout)

    def exit_code(self, line, *words):
        return self.run(line, *words, check=False).returncode

    def ranks(self, competition="class"):
        entries = self.json("leaderboard", competition)["entries"]
        return {entry["team"]: int(entry["rank"]) for entry in entries}


def write_files(rows=1000):
    """Returns the mended solution. The higher a team's number, the better its predictions."""
    random = np.random.default_rng(30)
    y = random.integers(2, size=rows)
    usage = random.choice(["Public", "Private"], rows)
    mended = pd.DataFrame({"id": range(rows), "y": y, "Usage": usage})
    mended.to_csv("mended.csv", index=False)
    mended.assign(y=y ^ (random.random(rows) < 0.2)).to_csv("solution.csv", index=False)
    for name, skill in ("simple", 10.5), *((number, number) for number in range(32)):
        p = 1 / (1 + np.exp(-(skill / 12 * (y - 0.5) + random.normal(size=rows))))
        mended[["id"]].assign(y=p).to_csv(f"{name}.csv", index=False)
    Path("task.md").write_text("# Predict *y*\n")
    Path("images.bin").write_bytes(random.bytes(5 << 20))
    return mended


def test_a_class_from_sign_up_to_grades(tmp_path, store_flags):
    mended = write_files()
    with Server(tmp_path, *store_flags) as server:
        host, visitor = Terminal(server, server.token), Terminal(server)
        host.run(
            "competition create class solution.csv --metric auc --also f1 --guard exact --daily 1",
            *"--title Churn --description task.md --data images.bin --join-code spring".split(),
            *"--baseline simple=simple.csv --time-zone Europe/Berlin --start 2999-01-01".split(),
            *"--teams 30 --late".split(),
        )
        assert host.exit_code("competition update class --data solution.csv") == 2
        host.run("competition update class --data solution.csv --data-checked")
        host.run("competition update class --remove-data solution.csv")

        join = "competition join class --code"
        assert visitor.exit_code(join, "autumn", "Otters") == 4
        teams = [Terminal(server, visitor.json(join, "spring", NAMES[0])["token"])]
        assert "taken" in visitor.run(join, "spring", "fÜchse  🦊", check=False).stderr
        teams += [Terminal(server, visitor.json(join, "spring", n)["token"]) for n in NAMES[1:]]
        assert visitor.exit_code(join, "spring", "One too many") == 3
        assert "starts at" in teams[0].run("submit class 0.csv", check=False).stderr
        host.run("competition update class --start none --join-code none")
        assert visitor.exit_code(join, "spring", "Too late") == 4

        def submit(number):
            return teams[number].exit_code(f"submit class {number}.csv --request-id first")

        with ThreadPoolExecutor(4) as pool:
            sending = [pool.submit(submit, number) for number in range(30)]
            sending[10].result()
            server.stop()
            server.start()
        assert [submit(number) for number in range(30)] == [0] * 30
        counts = {
            each["submissions"] for each in host.json("team list --competition class")["teams"]
        }
        assert {int(count) for count in counts} == {1}
        teams[0].run("competition download class --to data")
        assert [path.name for path in Path("data").iterdir()] == ["images.bin"]
        assert Path("data/images.bin").read_bytes() == Path("images.bin").read_bytes()

        assert teams[3].exit_code("submit class 29.csv") == 3
        host.run("competition update class --daily 5")
        teams[3].run("submit class 29.csv")
        (pair,) = host.json("competition similar class")["pairs"]
        assert (pair["first"]["team"], pair["second"]["team"]) == ("Team 29", "Team 3")
        for team in "Team 3", "Team 6":
            host.run("team disqualify --competition class --reason Copied", team)
        host.run("team reinstate --competition class", "Team 6")
        assert teams[3].exit_code("submit class 30.csv") == 4
        host.run("team rename --competition class", "Team 7", "Otters")
        host.run("team merge --competition class --yes", "Team 4", "Team 28")
        ranks = teams[0].ranks()
        assert {"Team 3", "Team 7", "Team 28"}.isdisjoint(ranks) and len(ranks) == 29
        assert ranks["simple"] == 0 and ranks["Team 4"] < 10 < ranks["Otters"]
        teams[28].run("competition download class --submissions --to own")
        assert [path.read_text() for path in sorted(Path("own").iterdir())] == [
            Path(name).read_text() for name in ("4.csv", "28.csv")
        ]
        host.run("competition download class --submissions --to all")
        assert len(list(Path("all").glob("*/*"))) == 32

        before = teams[0].json("leaderboard class")["entries"]
        assert "Nothing was changed" in host.run("competition rescore class mended.csv").stdout
        server.stop()
        server.start()
        assert teams[0].json("leaderboard class")["entries"] == before
        host.run("competition rescore class mended.csv --yes")

        passed = datetime.now(timezone.utc) - timedelta(seconds=1)
        host.run("competition update class --deadline", passed.isoformat())
        assert teams[0].json("submit class 31.csv")["late"]
        host.run("competition close class --yes")
        roster = pd.DataFrame({"student": range(31), "team": [*NAMES, "Nobody"]})
        roster.to_csv("roster.csv", index=False)
        printed = host.run("competition grades class --roster roster.csv").stdout
        grades = pd.read_csv(io.StringIO(printed)).set_index("student")
        private = mended.Usage == "Private"
        for student, file in (0, 0), (7, 7), (4, 28), (28, 28), (29, 29):
            p = pd.read_csv(f"{file}.csv").y[private]
            assert grades.score[student] == approx(roc_auc_score(mended.y[private], p))
        also = host.json("leaderboard class")["entries"]
        also = next(each["also"][0] for each in also if each["team"] == "Team 29")
        assert also["private_score"] == approx(f1_score(mended.y[private], p > 0.5))
        assert list(grades.status[[2, 3, 30]]) == ["ranked", "disqualified", "no such team"]
        assert list(grades.baselines_beaten[[0, 29]]) == [0, 1] and grades.team[1] == "'=1+1"
        changes = teams[0].run("competition changes class").stdout
        assert all(word in changes for word in ("deadline", "Otters", "merged", "mended"))
        assert "Copied" not in changes and "spring" not in changes

        host.run(
            "competition create second mended.csv --metric auc --teams-from class", "--guard=ladder"
        )
        teams[7].run("submit second 7.csv")
        assert teams[0].ranks("second") == {"Otters": 1}
        run("holdoutd", "verify", "--state", server.state, *store_flags)


def test_a_competition_of_the_first_release_goes_on(tmp_path):
    shutil.copytree(ROOT / "tests/data/format-1", "state")
    token = "hd_" + "ab" * 32  # The store has only a hash, which is made here as that release did.
    with closing(sqlite3.connect("state/holdout.db")) as store, store:
        digest = hashlib.blake2b(token.encode(), digest_size=32).digest()
        store.execute("UPDATE analysts SET token_hash = ? WHERE name = 'Otters'", [digest])
    solution = pd.DataFrame({"id": range(1, 21), "y": [1, 0] * 10})
    with Server(tmp_path) as server:
        host, team = (server.connect(each).competition("contest") for each in (None, token))
        assert [(each.number, each.score) for each in team.submissions()] == [(1, 1)]
        assert team.allowance().submissions_left == 99
        assert team.submit(solution.assign(y=0)).no_improvement
        host.update(join_code="spring")
        assert (
            "taken"
            in Terminal(server)
            .run("competition join contest OTTERS --code spring", check=False)
            .stderr
        )
        assert host.rescore(
            solution.assign(y=[1, 1, 0, 0] * 5), yes=True, drop_stale=True
        ).left_out == (("Otters", 1),)
        assert [entry.team for entry in team.leaderboard().entries] == ["Otters"]
