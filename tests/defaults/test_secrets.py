"""No default gives a secret away, or promises more than holds."""

import gzip
import tarfile
import zipfile

import numpy as np
import pandas as pd
import pytest

from holdout import InvalidInput, Policy
from support.making import benchmark, competition, halves, right_on, rows, team
from support.programs import run

RANDOM = np.random.default_rng(10)
SOLUTION = rows(2000)
LEAKS = {
    "the solution": SOLUTION,
    "among features": SOLUTION.assign(age=RANDOM.integers(18, 90, 2000)).sample(
        frac=1, random_state=1
    ),
    "other names": pd.DataFrame(
        {"row": SOLUTION.id, "status": np.where(SOLUTION.y, "left", "stayed")}
    ),
    "some rows": SOLUTION[:100],
    "after the training rows": pd.concat([rows(5000, seed=4).eval("id = id + 2000"), SOLUTION]),
    "without ids": SOLUTION[["y"]],
}


@pytest.fixture
def host(server, owner):
    competition(owner, SOLUTION)
    return server.connect().competition("c")


@pytest.mark.parametrize("leak", LEAKS.values(), ids=LEAKS)
def test_a_file_with_the_targets_is_not_published(host, leak):
    leak.to_csv("data.csv", index=False)
    with pytest.raises(InvalidInput, match="data.csv holds the solution's targets"):
        host.add_file("data.csv")
    assert host.info().files == ()
    assert host.add_file("data.csv", data_checked=True).name == "data.csv"


def test_archives_and_long_files_are_searched_and_unreadable_tables_refused(host, tmp_path):
    text = SOLUTION.to_csv(index=False)
    (tmp_path / "test.csv.gz").write_bytes(gzip.compress(text.encode()))
    with zipfile.ZipFile("data.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("images/1.png", RANDOM.bytes(5000))
        archive.write("test.csv.gz")
    with tarfile.open("data.tgz", "w:gz") as archive:
        archive.add("data.zip")
    padding = "".join(f"{'x' * 1000}{n},0\n" for n in range(40_000))
    (tmp_path / "long.csv").write_text(text.replace("\n", "\n" + padding, 1))
    for name in "test.csv.gz", "data.zip", "data.tgz", "long.csv":
        with pytest.raises(InvalidInput, match="holds the solution's targets"):
            host.add_file(name)
    (tmp_path / "test.parquet").write_bytes(b"PAR1\x15")
    with pytest.raises(InvalidInput, match="cannot be searched.*data_checked"):
        host.add_file("test.parquet")


def test_other_rows_under_the_same_ids_are_published(server, owner):
    rare = [rows(20000, p=[0.998, 0.002], seed=seed) for seed in (1, 2)]
    competition(owner, rare[0])
    for name, frame in ("train.csv", rare[1]), ("sample.csv", rare[0].assign(y=0)):
        frame.to_csv(name, index=False)
        assert server.connect().competition("c").add_file(name).size > 100_000


def test_under_noise_no_class_is_published_that_a_few_rows_decide(owner):
    frame = rows(90, classes=["cold", "flu"])
    frame.loc[:4, "y"] = "rabies"
    with pytest.raises(InvalidInput, match="'rabies'.*without noise"):
        competition(owner, frame, guard="gaussian")
    assert competition(owner, frame).rules.labels == ("cold", "flu", "rabies")


def test_no_row_decides_a_columns_width(owner):
    usual = rows(age=RANDOM.integers(18, 90, 3000), town=(np.arange(3000) % 255).astype(str))
    usual["town"] = "town " + usual.town
    odd = usual.copy()
    odd.loc[5, ["y", "age", "town"]] = 2, 999, "one more"
    assert owner.add_dataset("a", usual).columns == owner.add_dataset("b", odd).columns
    assert {each.width for each in owner.add_dataset("c", odd).columns} == {"FLOAT64"}
    narrow = owner.add_dataset("d", usual, narrow=True)
    assert [each.width for each in narrow.columns] == ["INT16", "BIT", "INT8", "CATEGORY"]


def test_under_noise_a_join_code_needs_a_cap(server, owner):
    with pytest.raises(InvalidInput, match="max_teams.*total_epsilon"):
        competition(owner, SOLUTION, guard="gaussian", join_code="spring")
    competition(owner, SOLUTION, guard="gaussian")
    host = server.connect().competition("c")
    with pytest.raises(InvalidInput, match="max_teams"):
        host.update(join_code="spring")
    host.update(join_code="spring", max_teams=5)
    with pytest.raises(InvalidInput, match="max_teams"):
        host.update(max_teams=None)


def test_plain_text_beyond_loopback_is_the_operators_choice(tmp_path):
    command = "holdoutd", "--state", tmp_path / "s", "--listen", "0.0.0.0:0", "--stop-with-input"
    assert "HOLDOUT_PLAINTEXT=yes" in run(*command, check=False).stderr
    assert run(*command, check=False, HOLDOUT_PLAINTEXT="no").returncode == 2
    assert run(*command, HOLDOUT_PLAINTEXT="yes").stdout.startswith("listening on")


def test_self_reported_scores_are_no_accuracy(owner):
    test = benchmark(owner, SOLUTION)
    claim = SOLUTION[["id"]].assign(mine=1)
    with pytest.raises(InvalidInput, match="no predictions"):
        test.evaluate(claim, scores="mine", metrics="accuracy", name="claim")
    assert [score.metric for score in test.evaluate(claim, scores="mine", name="claim").scores] == [
        "score"
    ]
    assert test.board().entries[0].value is None


@pytest.mark.parametrize(("pooled", "expected"), [(False, "ASSUMED"), (True, "CERTIFIED")])
def test_a_second_analyst_makes_intervals_assumed_unless_they_are_pooled(
    server, owner, pooled, expected
):
    policy = Policy(max_answers=5, pooled=pooled, accountant="tight", sigma=0.01)
    owner.add_dataset("d", rows(50000), policy, total_epsilon=0.1)
    session = server.connect(owner.add_analyst("ana", "d")).session("d")
    assert session.ask("y == 1").guarantee == "CERTIFIED"
    owner.add_analyst("bo", "d")
    reply = session.query("y == 0")
    assert reply.guarantee == reply[0].guarantee == expected
    assert ("whether you share answers" in reply.note) == (not pooled)


def test_a_hidden_leaderboards_intervals_are_assumed_too(server, owner):
    frame = halves(rows(60000))
    made = competition(owner, frame, guard="gaussian", hide_leaderboard=True, max_submissions=2)
    assert made.guarantee == team(server).submit(right_on(frame, 0.8)).guarantee == "ASSUMED"


@pytest.mark.parametrize("wrong", [1, 5, 20, 2000])
def test_a_surprise_has_moved_the_score(owner, wrong):
    frame = rows(100_000)
    test = benchmark(owner, frame)
    items = test.items()
    sealed = items.id[~items.open].astype(int)[:wrong]
    score = test.evaluate(frame.assign(y=frame.y ^ frame.id.isin(sealed)), name="m").scores[0]
    assert score.surprise == (f"{score.value:.3f}" != "1.000") == (wrong == 2000)
    assert score.lower <= 1 - wrong / (~items.open).sum() <= score.upper
