"""A request cannot make the server hold or store much more than its flags allow."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import holdout
from support.making import benchmark, rows
from support.programs import Server, run

RANDOM = np.random.default_rng(1)


def test_comparisons_that_come_at_once_take_turns(tmp_path, own_settings):
    frame = rows(20_000, classes=range(100))
    with Server(tmp_path, "--upload-memory", "300MB", "--cache-memory", "50MB") as server:
        test = benchmark(server.connect().owner, frame, "log-loss")
        for name in "ab":
            shares = pd.DataFrame(RANDOM.dirichlet(np.ones(100), len(frame)))
            test.evaluate(shares.rename(columns=str), ids=frame.id, name=name, open_only=True)
        reader = server.connect(test.add_analyst("r", role="reader")).benchmark("b")
        with ThreadPoolExecutor(16) as pool:
            replies = list(pool.map(lambda i: (test, reader)[i % 2].compare("a", "b"), range(16)))
        assert len({reply.value for reply in replies}) == 1
        assert server.status("VmHWM") < 1.25 * 350


def test_free_scores_by_ever_new_columns_are_not_stored(server, owner, tmp_path):
    frame = rows(2000)
    test = benchmark(owner, frame, ["accuracy", "brier"])
    model, sizes = frame.assign(y=RANDOM.random(2000)), []
    for turn in range(2):
        for _ in range(5):
            parts = model.assign(part=RANDOM.integers(200, size=2000))
            assert len(test.evaluate(parts, name="m", by="part", open_only=True).scores) > 200
        run("holdoutd", "backup", "--state", server.state, f"{turn}.db")
        sizes.append((tmp_path / f"{turn}.db").stat().st_size)
    assert sizes[1] - sizes[0] < 50_000


def test_a_short_request_that_would_grow_past_the_memory_is_refused_for_free(
    tmp_path, own_settings
):
    def terms(count):
        return "+".join(f"{n}*y" for n in range(count)) + ">0"

    frame = rows(20_000)
    regression = holdout.Regression(loss="logistic", target="y > 0", features=[terms(60)] * 200)
    with Server(tmp_path, "--upload-memory", "300MB", "--cache-memory", "50MB") as server:
        session = server.seat(frame, holdout.Policy(max_answers=20_000)).session("d")
        for grow in (
            lambda: session.query(["y > 0"] * 900, where=terms(1000)),
            lambda: session.score(["accuracy"] * 2000, frame, target="y"),
            lambda: session.score("macro-f1", frame, target=terms(2), labels=range(200)),
            lambda: session.run(holdout.HostedAnalyst(regression=regression, rounds=2)),
        ):
            with pytest.raises(holdout.HoldoutError, match="more memory than the server's limit"):
                grow()
        with pytest.raises(holdout.InvalidInput, match="too long"):
            session.query("y > 0" + " " * 100_000, quantiles=[n / 100 for n in range(1, 100)])
        assert session.budget().answers_used == 0 and server.status("VmHWM") < 150
