#!/usr/bin/env -S PYTHONPATH=tests:client/python /usr/bin/python3 -B
"""Bounded loads on loopback, which print what they measured. docs/performance.md has the results.

tests/stress/load.py rush [TEAMS] | uploads [MEMORY] | viewers | stalls | rescoring
                     | growth | sessions
"""

import itertools
import os
import random
import sys
import tempfile
import threading
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd

import holdout
from support import making
from support.making import benchmark, rows
from support.programs import BUILD, Server, customers, run
from support.site import SOLUTION, Site, right_on


def timed(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return 1000 * (time.perf_counter() - start)


def summary(times):
    middle, high, most = np.percentile(times, [50, 99, 100])
    return f"{len(times)} calls, median {middle:.1f} ms, 99% within {high:.0f}, longest {most:.0f}"


@contextmanager
def meanwhile(work, threads=1, pause=0.0):
    """Repeats `work` until the block ends, and gives the list of its times."""
    times, done = [], threading.Event()

    def repeat():
        while not done.wait(pause * random.uniform(0.5, 1.5)):
            times.append(timed(work))

    with ThreadPoolExecutor(threads) as pool:
        loops = [pool.submit(repeat) for _ in range(threads)]
        try:
            yield times
        finally:
            done.set()
        for loop in loops:
            loop.result()


def auc_files(count):
    ids = np.arange(count)
    p = pd.DataFrame({"id": ids, "y": np.random.default_rng(1).random(count)}).sample(frac=1)
    return pd.DataFrame({"id": ids, "y": ids % 2}), p.to_csv(index=False).encode()


def expect_ok(reply):
    assert reply[0] == 200, reply


def view(site):
    expect_ok(site.http("GET", "c/leaderboard?page_size=50"))


def rush(folder, teams=300):
    """Every team submits 10,000 rows, 300 at a time, while 30 viewers each poll once a second."""
    solution, file = auc_files(10_000)
    with Site(folder) as site:
        site.create("auc", solution, guard="gaussian")
        tokens = site.owner.add_teams("c", map(str, range(int(teams)))).values()

        def submit(token):
            return timed(lambda: expect_ok(site.http("POST", "c/submissions", file, token)))

        with meanwhile(lambda: view(site), 30, 1) as views, ThreadPoolExecutor(300) as pool:
            time.sleep(1)
            start, times = time.perf_counter(), list(pool.map(submit, tokens))
            print(f"{len(times) / (time.perf_counter() - start):.0f} submissions a second")
        print(f"Submitting: {summary(times)}\nViewing: {summary(views)}")
        print(f"Peak memory: {site.status('VmHWM'):.0f} MB")


def uploads(folder, memory="4GB"):
    """30 teams each send a file of a million rows at once."""
    solution, file = auc_files(1_000_000)
    (folder / "p.csv").write_bytes(file)
    with Site(folder, "--upload-memory", memory) as site:
        site.create("auc", solution)
        site.stop()  # So that the peak leaves out the host's own upload.
        site.start()
        words = "holdout", "submit", "c", folder / "p.csv", "--server", site.address, "--token"
        tokens, start = [site.team(str(n)) for n in range(30)], time.perf_counter()
        with ThreadPoolExecutor(30) as pool:
            codes = list(pool.map(lambda token: run(*words, token, check=False).returncode, tokens))
        print(f"{codes.count(0)} of 30 files were scored in {time.perf_counter() - start:.1f} s")
        print(f"Peak memory: {site.status('VmHWM'):.0f} MB")


def viewers(folder):
    """Times small queries, while 30 viewers poll a changing board of 2,000 teams each second."""
    with Site(folder) as site:
        site.create(max_submissions=100_000)
        team = site.connect(site.crowd(2000)["Team 1"]).competition("c")
        session = site.seat(customers(), holdout.Policy(max_answers=10**6)).session("d")
        files = (
            SOLUTION.assign(y=np.random.default_rng(n).integers(2, size=200))
            for n in itertools.count()
        )
        for crowd in 0, 30:
            with (
                meanwhile(lambda: team.submit(next(files)), pause=0.5),
                meanwhile(lambda crowd=crowd: crowd and view(site), 30, 1),
                meanwhile(lambda: session.ask("churned"), pause=0.005) as times,
            ):
                time.sleep(8)
            print(f"With {crowd} viewers: {summary(times)}, mean {np.mean(times):.1f}")


def stalls(folder):
    """Times small queries and reads while a dataset of 640 MB is added and deleted."""
    (folder / "big.csv").write_text(
        "a,b,c,d,e,f,g,h\n" + "1.5,2.5,3.5,4.5,5.5,6.5,7.5,8.5\n" * 10**7
    )
    with Server(folder) as server:
        session = server.seat(customers(), holdout.Policy(max_answers=10**6)).session("d")
        for words in ("add", "big", folder / "big.csv"), ("delete", "big", "--yes"):
            with (
                meanwhile(lambda: session.ask("churned"), pause=0.01) as queries,
                meanwhile(session.budget, pause=0.01) as reads,
            ):
                took = timed(
                    run,
                    "holdout",
                    "dataset",
                    *words,
                    "--server",
                    server.address,
                    "--token",
                    server.token,
                )
            print(f"{words[0]}: {took / 1000:.1f} s", summary(queries), summary(reads), sep="\n  ")


def rescoring(folder):
    """Rescores 10,000 submissions of 10,000 rows, while another team submits."""
    solution, file = auc_files(10_000)
    first = file.split(b"\n")[1]
    with Site(folder) as site:
        site.create("auc", solution, max_submissions=10_000)
        tokens, numbers = [site.team(str(n)) for n in range(201)], itertools.count()

        def submit(token):
            changed = file.replace(first, b"%s,%d" % (first.split(b",")[0], next(numbers)), 1)
            reply = site.http("POST", "c/submissions", changed, token)
            if b"just changed the terms" in reply[2]:  # The page and the SDKs send it again too.
                reply = site.http("POST", "c/submissions", changed, token)
            expect_ok(reply)

        with ThreadPoolExecutor(4) as pool:
            list(pool.map(submit, tokens[1:] * 50))
        with meanwhile(lambda: submit(tokens[0]), pause=0.2) as times:
            took = timed(lambda: site.host.rescore(solution.assign(y=1 - solution.y), yes=True))
        print(
            f"{took / 1000:.0f} s, with a peak of {site.status('VmHWM'):.0f} MB",
            summary(times),
            sep="\n",
        )


def sessions(folder):
    """Opens 16,000 sessions and lists them, with no folder for temporary files."""
    nowhere = "bwrap", "--ro-bind", "/", "/", "--bind", folder, folder, "--die-with-parent"
    with Server(folder, under=nowhere) as server:
        analyst = server.seat(customers(), holdout.Policy(max_sessions=16_000))
        for _ in range(16_000):
            analyst.open_session("d")
        print(
            len(analyst.sessions()), "sessions,", len(server.connect().sessions()), "for the owner"
        )


def growth(folder):
    """The server's processor time for the same requests, at a usual size and at ten times that."""

    def cost(site, work, times=20):
        def seconds():
            tasks = Path(f"/proc/{site.pid}/stat").read_text().split()
            return (int(tasks[13]) + int(tasks[14])) / os.sysconf("SC_CLK_TCK")

        start = seconds()
        for turn in range(times):
            work(turn)
        return f"{1000 * (seconds() - start) / times:.1f} ms, {site.status('VmHWM'):.0f} MB"

    def models(site, count):
        frame = rows(1000)
        test = benchmark(site.owner, frame, publish_board=True)

        def evaluate(n):
            test.evaluate(making.right_on(frame, 0.5 + n % 50 / 100, n), name=f"m{n}")

        for n in range(count):
            evaluate(n)
        yield "an evaluation", cost(site, lambda turn: evaluate(count + turn), 100)
        yield (
            "the board after one",
            cost(site, lambda turn: (evaluate(10**6 + turn), test.board()), 5),
        )

    def teams(site, count):
        site.create(guard="gaussian")
        team = site.connect(site.crowd(count)["Team 1"]).competition("c")
        yield (
            "a submission and a page of the board",
            cost(site, lambda turn: (team.submit(right_on(turn)), view(site)), 50),
        )
        yield "the close", cost(site, lambda turn: site.owner.close_competition("c"), 1)

    def submissions(site, count):
        site.create("auc", max_submissions=100_000)
        token, draw = site.team(), np.random.default_rng(1).random

        def submit(turn):
            file = "id,y\n" + "".join(f"{i},{p}\n" for i, p in enumerate(draw(200)))
            expect_ok(site.http("POST", "c/submissions", file.encode(), token))

        cost(site, submit, count)
        yield "a submission", cost(site, submit, 200)
        yield "one and a page of the board", cost(site, lambda turn: (submit(turn), view(site)))

    for grow, usual in (models, 200), (teams, 300), (submissions, 500):
        for count in usual, 10 * usual:
            with Site(folder / f"{grow.__name__}{count}") as site:
                for work, took in grow(site, count):
                    print(f"With {count} {grow.__name__}, {work}: {took}", flush=True)


if __name__ == "__main__":
    loads = {
        each.__name__: each
        for each in (rush, uploads, viewers, stalls, rescoring, growth, sessions)
    }
    if sys.argv[1:2] not in [[name] for name in loads]:
        sys.exit(__doc__)
    os.environ["PATH"] = f"{BUILD / 'bin'}:{os.environ['PATH']}"
    warnings.simplefilter("ignore", holdout.HoldoutWarning)
    with tempfile.TemporaryDirectory() as scratch:
        loads[sys.argv[1]](Path(scratch), *sys.argv[2:])
