import shutil
from pathlib import Path

import pandas as pd
import pytest

import holdout
from support.programs import ROOT, run


def test_a_store_of_format_two_opens_whole():
    shutil.copytree(ROOT / "tests/data/format-2", "state")
    with holdout.local("state") as server:
        session = server.connect(server.owner.replace_token("plain")).session("narrow")
        assert session.budget().answers_used == 1
        for condition in [
            "y == id % 2 and is_missing(two_bits) == (id % 3 == 0)",
            "int8 == id % 100 and uint8 == id % 256 and uint16 == id * 200 and int32 == id * 1000",
            "exact == id / 4 and wide == id / 10 and abs(rounded - wide) < 1e-5",
            "(word == 'fourth') == (id % 4 == 0)",
        ]:
            assert session.ask(condition).value == pytest.approx(1, abs=1e-3), condition

        test = server.benchmark("models")
        assert test.compare("right", "zeros", better_by=0).shown
        assert test.board().entries[0].beats == ("zeros",)
        sides, debt = test.items().set_index("id").open, test.info().purse.debt
        test.revise(pd.DataFrame({"id": range(330), "y": [0, 1] * 165}), yes=True)
        assert test.items().set_index("id").open[sides.index].equals(sides)
        assert test.info().purse.debt == debt
        added = pd.DataFrame({"id": range(300, 330), "y": [0, 1] * 15})
        assert test.evaluate(added, name="right", precise=True).value == 1

        contest = server.competition("contest")
        assert contest.download("data")[0].read_text() == "x\n1\n"
        flipped = pd.DataFrame({"id": range(300), "y": [1, 0] * 150})
        contest.rescore(flipped, yes=True)
        (entry,) = contest.leaderboard().entries
        assert (entry.team, entry.score) == ("Füchse", 0)
        assert contest.join("Otters", "spring").startswith("hd_")
    run("holdoutd", "verify", "--state", Path("state"))
