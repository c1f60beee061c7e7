#!/usr/bin/env -S PYTHONPATH=tests:client/python /usr/bin/python3 -B
"""Kills the server under mixed load, on each store, and checks that no charge is lost or repeated.

tests/stress/kills.py [NUMBER], which is 1,000 for each store by default.
"""

import collections
import os
import random
import sys
import tempfile
import threading
import time
import warnings
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import chdir, suppress
from pathlib import Path

import numpy as np

import holdout
from support import making
from support.programs import BUILD, Postgres, customers, run
from support.runs import ByHand, package, tables
from support.site import SOLUTION, Site, right_on


class MixedLoad:
    """Several kinds of work, each of which repeats its last request until it has a reply."""

    def __init__(self, site):
        self.site, self.rows, owner = site, customers(300)[["id", "churned"]], site.owner
        site.create(max_submissions=100_000)
        owner.add_dataset("d", self.rows, holdout.Policy(max_answers=10**7))
        owner.create_benchmark("b", self.rows)
        self.edited = making.rows(3000, seed=7)
        edited = owner.create_benchmark("e", self.edited)
        for n in range(3):
            edited.evaluate(making.right_on(self.edited, 0.5 + n / 5), name=f"m{n}", open_only=True)
        self.labels, features = tables()
        secret = owner.create_benchmark("s", self.labels).runs
        secret.set_features(features, runs=10_000)
        self.runner, self.taken = secret.add_runner("r"), None
        self.analyst = owner.add_analyst("a", "d")
        self.teams = [site.team(str(number)) for number in range(20)]
        kinds = self.ask, self.submit, self.rescore, self.look, self.edit, self.run_model
        self.replies = {kind: [] for kind in kinds}

    def ask(self, connect, number):
        """Every other query is a table."""
        session, by = connect(self.analyst).session("d"), ["churned"] * (number % 2)
        reply = session.query("churned", by=by, request_id=f"q{number}")
        return [answer.value for answer in reply.answers]

    def submit(self, connect, number):
        time.sleep(0.1)  # Every rescoring has to take all of them.
        team = connect(self.teams[number % 20]).competition("c")
        file = right_on(60 + number // 20 % 40)
        team.submit(
            file.assign(y=file.y ^ (file.id == 1 + number // 800 * 2)), request_id=f"s{number}"
        )
        assert len({each.score > 0.5 for each in team.submissions()}) == 1  # One solution for all.

    def rescore(self, connect, number):
        connect().competition("c").rescore(SOLUTION.assign(y=SOLUTION.y ^ ~number % 2), yes=True)

    def look(self, connect, number):
        guesses = np.random.default_rng(number).integers(2, size=len(self.rows))
        reply = connect().benchmark("b").evaluate(guesses, ids=self.rows.id, name=f"m{number}")
        return reply.scores[0].value

    def edit(self, connect, number):
        """Ranks three models or makes the next edition, in which nothing is ranked, by turns."""
        test, edition = connect().benchmark("e"), number // 2 + 1
        if number % 2 == 0:
            return test.rank().ordered
        if (present := test.info().edition) == edition:  # Or else the last reply was lost.
            present = test.revise(self.edited[: 3000 - edition], yes=True).edition
        return present - edition

    def run_model(self, connect, number):
        """Sends a package, and plays the runner until the queue is empty."""
        runner = ByHand(self.site, self.runner, retry_for=0)
        with suppress(holdout.Refused):  # Lost leases have filled the queue for the moment.
            connect().benchmark("s").runs.send("p", f"m{number}", request_id=f"r{number}")
        while (taken := self.taken or runner.take()).HasField("lease"):
            self.taken = taken
            runner.report(taken, self.labels if taken.run.passed_trial else None)
            self.taken = None

    def work(self, kind, killed):
        opened = {}

        def connect(token=None):
            return opened.get(token) or opened.setdefault(
                token, self.site.connect(token, retry_for=0)
            )

        with suppress(holdout.Unavailable):
            while not killed.is_set():
                self.replies[kind].append(kind(connect, len(self.replies[kind])))

    def check(self):
        answers, submissions, _, looks, editions, _ = self.replies.values()
        client = self.site.connect()
        ledger = list(client.owner.ledger())
        answered = [each for each in ledger if each.event == "ANSWERED"]
        by_id = {each.request_id: each for each in answered}
        assert len(by_id) == len(answered) <= len(answers) + len(submissions) + 2
        for number, values in enumerate(answers):
            entry = by_id[f"q{number}"]
            assert [each.value for each in entry.estimates or entry.answers] == values
        assert all(f"s{number}" in by_id for number in range(len(submissions)))

        board = {each.model: each.value for each in client.benchmark("b").board().entries}
        assert [board[f"m{number}"] for number in range(len(looks))] == looks
        paid = collections.Counter(
            (each.dataset, look.model or look.score.edition)
            for each in ledger
            for look in each.looks
        )
        assert max(paid.values()) == 1  # For each model, and for each edition's ranking.
        assert set(editions[::2]) == {3} and set(editions[1::2]) == {1}
        assert all(paid["e", number + 1] for number in range(len(editions[::2])))

        listed = client.benchmark("s").runs.list()
        charged = sum(each.price for each in ledger if each.event == "MODEL_RUN")
        done = sum(each.outcome == "DONE" for each in listed.runs)
        assert charged == sum(each.runs_used for each in listed.accounts) <= len(listed.runs)
        assert done == len(client.benchmark("s").board().entries) <= charged
        counts = {kind.__name__: len(replies) for kind, replies in self.replies.items()}
        return counts | {"runs done": done}


def kill(number, name, *flags):
    with Site(Path(name).absolute(), *flags) as site, ThreadPoolExecutor(6) as pool:
        load = MixedLoad(site)
        for _ in range(number):
            killed = threading.Event()
            workers = [pool.submit(load.work, kind, killed) for kind in load.replies]
            time.sleep(random.uniform(0, 0.3))
            site.stop()
            killed.set()
            for worker in workers:
                worker.result()
            site.start()
        verified = run("holdoutd", "verify", "--state", site.state, *flags).stdout
        print(f"{name}: {number} kills, and none lost of {load.check()}.\n{verified}")


if __name__ == "__main__":
    os.environ["PATH"] = f"{BUILD / 'bin'}:{os.environ['PATH']}"
    warnings.simplefilter("ignore", holdout.HoldoutWarning)
    kills = int(sys.argv[1]) if sys.argv[1:] else 1000
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch), Postgres() as postgres:
        package()
        with ProcessPoolExecutor(2) as both:
            stores = ("SQLite",), ("PostgreSQL", "--database", postgres.url)
            for each in [both.submit(kill, kills, *store) for store in stores]:
                each.result()
