"""The split and the purse belong to the rows."""

import shutil

import numpy as np
import pandas as pd
import pytest

import holdout
from holdout import InvalidInput
from support.making import benchmark, competition, open_rows, right_on, rows
from support.programs import ROOT, Server, run

RANDOM = np.random.default_rng(9)
ROWS = rows(6000)
AGAIN = {
    "the same": ROWS,
    "shuffled": ROWS.sample(frac=1, random_state=1),
    "a tenth of them": ROWS.sample(frac=0.1, random_state=1),
    "more of them": pd.concat([ROWS, rows(3000, seed=5).eval("id = id + 6000")]),
    "a few mended": right_on(ROWS, 0.95),
    "other words": ROWS.assign(y=np.where(ROWS.y, "yes", "no")),
    "another column": ROWS.assign(region=RANDOM.choice(["north", "south"], 6000)),
    "ids as floats": ROWS.assign(id=ROWS.id.map("{}.0".format)),
}


@pytest.mark.parametrize("again", AGAIN.values(), ids=AGAIN)
def test_the_same_rows_keep_their_split_and_their_debt(owner, again):
    first = benchmark(owner, ROWS, name="first")
    first.evaluate(right_on(ROWS, 0.8), name="m")
    was_open, debt = open_rows(first, ROWS), first.info().purse.debt
    owner.delete_benchmark("first")
    second = benchmark(owner, again)
    assert second.info().continues == "first" and second.info().purse.debt == debt > -np.log(0.05)
    old = again.id.astype(float).to_numpy() < 6000
    assert (
        open_rows(second, again)[old] == was_open[again.id[old].astype(float).astype(int)]
    ).all()


def test_rows_of_a_rare_class_are_recognized_and_unrelated_ones_are_not(owner):
    rare = [rows(20000, p=[0.997, 0.003], seed=seed) for seed in (1, 2)]
    unrelated = [*rare, ROWS, rows(6000, seed=2), ROWS.assign(y=RANDOM.permutation(ROWS.y))]
    unrelated += [ROWS[["id"]], ROWS[["id"]], ROWS.assign(y=RANDOM.integers(0, 100, 6000))]
    for number, frame in enumerate(unrelated):
        assert benchmark(owner, frame, name=f"b{number}").info().continues == ""
    assert benchmark(owner, rare[1][100:]).info().continues == "b1"


def test_items_are_recognized_by_ids_that_are_more_than_numbers(owner):
    items = pd.DataFrame({"id": [f"{repo}-{n}" for repo in ("flask", "sympy") for n in range(200)]})
    benchmark(owner, items, name="first")
    assert benchmark(owner, items[50:]).info().continues == "first"


def test_a_split_that_cannot_be_kept_is_refused_until_the_owner_sets_it_aside(owner):
    frame = rows(x=RANDOM.random(3000), ward=RANDOM.integers(0, 100, 3000))
    benchmark(owner, frame, name="first")
    for again, rules, complaint in [
        (frame.assign(id=RANDOM.permutation(3000)), {}, "other ids"),
        (frame, {"cluster": "ward"}, "other clusters"),
        (frame, {"open_fraction": 0.5}, "open_fraction"),
        (frame, {"confidence": 0.9}, "confidence"),
    ]:
        with pytest.raises(InvalidInput, match=f"same rows.*first.*{complaint}.*new_split"):
            benchmark(owner, again, **rules)
    assert benchmark(owner, frame, cluster="ward", new_split=True).info().continues == ""
    assert benchmark(owner, frame, name="third", cluster="ward").info().continues == "b"


def test_two_benchmarks_spend_one_purse_and_the_ledger_accounts_for_it(tmp_path, store_flags):
    with Server(tmp_path, *store_flags) as server:
        tests = [benchmark(server.connect().owner, ROWS, name=name) for name in "ab"]
        for number in range(4):
            tests[number % 2].evaluate(right_on(ROWS, 0.8, number), name=f"m{number}")
        assert tests[0].info().purse == tests[1].info().purse and tests[0].info().purse.scores == 4
        tests[0].final(["m0"], yes=True)
        with pytest.raises(holdout.HoldoutError, match="final has been run"):
            tests[1].evaluate(right_on(ROWS, 0.9), name="late")
        server.connect().owner.delete_benchmark("a")
        run("holdoutd", "--state", server.state, *store_flags, "verify")


def test_a_competition_draws_the_same_public_rows_again(server, owner):
    guess = right_on(ROWS, 0.8)
    for name, frame in ("c", ROWS), ("again", ROWS[::-1]):
        assert competition(owner, frame, name=name).public_rows == 1800
    first, second = (server.connect().competition(name).test(guess) for name in ("c", "again"))
    assert first == second


def test_local_servers_remember_the_split_the_debt_and_the_replies_but_no_row(tmp_path):
    frame = rows(classes=["no", "yes"]).assign(id=lambda each: "person-" + each.id.astype(str))

    def script(folder, *models):
        with holdout.local(folder) as server:
            test = benchmark(server.owner, frame)
            replies = [test.evaluate(frame.assign(y=y), name=y) for y in models]
            return list(open_rows(test, frame)), test.info().purse.scores, replies

    split, scores, replies = script(None, "yes")
    assert scores == 1
    again = script(None, "yes")
    assert again[:2] == (split, 1) and again[2][0].scores == replies[0].scores
    with holdout.local(tmp_path / "kept") as kept:
        test = benchmark(kept.owner, frame)
        assert script(None, "no")[:2] == (split, 2)
        test.evaluate(frame, name="perfect")
        assert test.info().purse.scores == 3
    run("holdoutd", "--state", tmp_path / "kept", "verify")
    (memory,) = (tmp_path / "remembered/holdout").iterdir()
    assert b"person-" not in memory.read_bytes() and memory.stat().st_size < 200_000


def test_the_rows_of_a_format_2_benchmark_are_not_split_again(tmp_path):
    shutil.copytree(ROOT / "tests/data/format-2", tmp_path / "state")
    with Server(tmp_path) as server:
        with pytest.raises(InvalidInput, match="cannot be drawn again"):
            benchmark(
                server.connect().owner,
                pd.DataFrame({"id": range(300), "y": np.arange(300) % 2}),
                name="again",
            )
