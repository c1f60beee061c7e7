"""Features and packages as people make them, through the command line."""

import io
import json
import tarfile
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import holdout
from support.making import benchmark, halves
from support.programs import ROOT, run
from support.runs import PREDICT, ByHand, Runner, package, tables

LABELS, FEATURES = tables()


def zipped(name, files):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return name


@pytest.fixture
def cli(server):
    def call(line, token=server.token, code=0):
        ended = run(
            "holdout",
            *line.split(),
            check=False,
            HOLDOUT_SERVER=server.address,
            HOLDOUT_TOKEN=token,
        )
        assert ended.returncode == code, ended.stderr
        return json.loads(ended.stdout) if "--json" in line else ended.stdout + ended.stderr

    return call


def test_a_team_tries_mends_and_submits_a_package(server, cli):
    halves(LABELS).to_csv("solution.csv", index=False)
    FEATURES.to_csv("features.csv", index=False)
    cli(
        "competition create cup solution.csv --metric accuracy --guard exact "
        "--features features.csv --runs 2 --run-memory 0.5GiB"
    )
    token = cli("team add Otters --competition cup --json")["token"]
    assert "536.871 MB" in cli("runs limits cup", token)
    assert cli("runs sample cup", token).startswith("id,x,word\n1,1,b\n")
    with Runner(server, cli("runner add lab --competition cup --json")["token"]):
        failed = cli(f"submit cup {package('p', 'import lightgbm_9')} --json", token, 2)["run"]
        assert (failed["outcome"], failed["charged"]) == ("CRASHED", False)
        assert "No module named 'lightgbm_9'" in failed["log"]
        assert "2 ids are missing" in cli(
            f"submit cup {package('p', 'rows = rows[2:]')} --check", token, 2
        )
        assert "wrote no file" in cli(f"submit cup {package('p', 'sys.exit()')} --check", token, 2)
        # As a file manager packs it, with a program that is not Python.
        program = '#!/bin/sh\nawk -F, -f lib/rule.awk "$1" >"$2"'
        rule = 'NR == 1 { print "id,y"; next } { print $1 "," ($2 > 0) }'
        zipped("m.zip", {"m/predict": program, "m/lib/rule.awk": rule, "__MACOSX/m/._predict": ""})
        assert cli("submit cup m.zip --check --json", token)["run"]["outcome"] == "DONE"
        scored = cli("submit cup m.zip --json", token)
    FEATURES.assign(y=FEATURES.x.gt(0).astype(int))[["id", "y"]].to_csv("p.csv", index=False)
    assert scored["score"] == round(cli("competition test cup p.csv --json")["public_score"], 4)
    assert cli("submit cup m.zip --json", token)["run"]["number"] == scored["run"]["number"] == 5
    assert "no file of predictions" in cli("submit cup p.csv", token, 2)
    assert "Nothing was sent" in cli("submit cup p.csv --check", token, 2)
    assert "number 1 in the queue" in cli(f"submit cup {package()} --wait 0", token)
    assert "cancelled" in cli("runs cancel cup 6", token)


@pytest.mark.parametrize(
    ("files", "why"),
    [
        ({"predict.py": "", "../escaped": ""}, "leads outside"),
        ({"predict.py": "", "/tmp/escaped": ""}, "leads outside"),
        ({"predict.py": "", "a": "", "a/b": ""}, "twice"),
        ({"model.py": ""}, "no package"),
        ({"a.onnx": "", "b.onnx": ""}, "either 'a.onnx' or 'b.onnx'"),
        ({"predict.py": ""} | dict.fromkeys(map(str, range(20_000)), ""), "more than 20000 files"),
    ],
)
def test_a_bad_package_is_refused_before_it_is_queued(owner, files, why):
    test = benchmark(owner, LABELS, features=FEATURES)
    with pytest.raises(holdout.InvalidInput, match=why):
        test.runs.send(zipped("p.zip", files), "m")
    assert not test.runs.list().runs


def test_a_link_in_a_package_leads_nowhere(server, owner, tmp_path):
    test = benchmark(owner, LABELS, features=FEATURES)
    with tarfile.open("p.tar", "w") as archive:
        link = tarfile.TarInfo("out")
        link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path)
        archive.addfile(link)
        for name, content in ("out/escaped", b"x"), ("predict.py", PREDICT.format("").encode()):
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    with Runner(server, test.runs.add_runner("lab")):
        assert test.runs.check("p.tar").outcome == "DONE"
    assert not Path("escaped").exists()


def test_features_are_plain_csv_in_the_order_of_the_ids_however_they_were_saved(server, owner):
    by_label = FEATURES.loc[LABELS.sort_values("y").index, ["x", "id", "word"]]
    by_label.to_csv("saved.csv", index=False, sep=";", decimal=",", encoding="utf-16")
    test = benchmark(
        owner, LABELS, features=zipped("f.zip", {"saved.csv": Path("saved.csv").read_bytes()})
    )
    runner = ByHand(server, test.runs.add_runner("lab"))
    test.runs.send(package(), "m")
    given = runner.read("FEATURES", runner.take_real())
    pd.testing.assert_frame_equal(
        pd.read_csv(io.BytesIO(given), float_precision="round_trip"), FEATURES
    )


@pytest.mark.parametrize(
    ("features", "sample", "why"),
    [
        (FEATURES.assign(y=0), None, "Column `y` .* looks like the target"),
        (
            FEATURES.assign(outcome=LABELS.y.map({0: "well", 1: "ill"})),
            None,
            "`outcome` .* looks like the target",
        ),
        (FEATURES[3:], None, "3 ids are missing"),
        (FEATURES, FEATURES[:20], "secret ones"),
        (FEATURES, tables(20, 9)[1].assign(y=1), "columns of the features"),
    ],
)
def test_features_that_would_give_something_away_are_refused(owner, features, sample, why):
    with pytest.raises(holdout.InvalidInput, match=why):
        benchmark(owner, LABELS, features=features, sample=sample)
    assert benchmark(owner, LABELS, features=FEATURES).info().features.made_up_sample


def test_an_archive_of_files_is_unpacked_in_an_order_that_tells_nothing(server, owner):
    rows = LABELS.assign(x=FEATURES.x).sort_values("y")
    with pytest.raises(holdout.InvalidInput, match="several folders"):
        benchmark(
            owner,
            LABELS,
            features=zipped("f.zip", {f"{r.y}/{r.id}.txt": "" for r in rows.itertuples()}),
        )
    test = benchmark(
        owner,
        LABELS,
        features=zipped("f.zip", {f"scans/{r.id}.txt": str(r.x) for r in rows.itertuples()}),
    )
    with pytest.raises(holdout.InvalidInput, match="sample"):
        test.runs.send(package(), "m")
    test.runs.set_features(sample=zipped("s.zip", {"a.txt": "1", "b.txt": "-1"}))
    script = """if True:
    import pathlib, sys
    files = sorted(pathlib.Path(sys.argv[1]).iterdir())
    times = [file.stat().st_ctime_ns for file in files]
    assert times == sorted(times)
    print("id,y", *(f"{f.stem},{int(float(f.read_text()) > 0)}" for f in files),
          sep="\\n", file=open(sys.argv[2], "w"))"""
    with Runner(server, test.runs.add_runner("lab")):
        scored = test.evaluate(package(script=script), name="m")
    file = test.evaluate(
        pd.DataFrame({"id": rows.id, "y": rows.x.gt(0).astype(int)}), open_only=True
    )
    assert scored.scores[0].open_score == file.scores[0].open_score


def test_the_owners_scorer_runs_under_the_same_worker_with_the_modules_beside_it(server, cli):
    Path("metric").mkdir(0o700)
    Path("metric/masks.py").write_bytes((ROOT / "client/examples/dice.py").read_bytes())
    Path("metric/main.py").write_text("from masks import score")
    Path("metric/broken.py").write_text("from mask import score")
    Path("solution.csv").write_text("id,mask,Usage\na,1 4,Public\nb,5 10,Private\n")
    cli("competition create c solution.csv --metric scorer --guard exact")
    token, scorer = (
        cli(f"{each} --json")["token"]
        for each in ("team add T --competition c", "competition add-scorer c")
    )
    for mask in "3 4", "9 9 1 1":
        Path("p.csv").write_text(f"id,mask\na,{mask}\nb,5 10\n")
        cli("submit c p.csv --wait 0", token)
    work = "runner work --once --python /usr/bin/python3 --scorer metric/"
    assert "No module named 'mask'" in cli(work + "broken.py", scorer, 2)
    cli(work + "main.py", scorer)
    first, second = cli("submissions c --json", token)["submissions"]
    assert first["score"] == 0.5 and "is not pairs" in second["error"]
