"""Files shaped after public bug reports. Each gives the right value, or names its fault."""

import json

import pytest

from support.programs import ROOT, run

FOLDER = ROOT / "tests/data/faults"
CASES = json.loads((FOLDER / "cases.json").read_text())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_a_file_gives_the_right_value_or_names_its_fault(server, case):
    settings = {"HOLDOUT_SERVER": server.address, "HOLDOUT_TOKEN": server.token}
    said = ""
    for words in filter(None, (case["create"], case["then"])):
        done = run("holdout", *words, "--json", check=False, cwd=FOLDER / case["name"], **settings)
        said += done.stderr
        if done.returncode != 0:
            break

    def holds(expected):
        if "refused_naming" in expected:
            return done.returncode == 2 and expected["refused_naming"] in done.stderr
        found = json.loads(done.stdout)[expected["field"]] if done.returncode == 0 else None
        return found == pytest.approx(expected["value"], abs=1e-8)

    ways = case["expect"] if isinstance(case["expect"], list) else [case["expect"]]
    assert any(map(holds, ways)), case["why"] + "\n" + said
