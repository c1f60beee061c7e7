"""200 model runs on 4 runners, while runners and the server are killed, on each store.

PYTHONPATH=tests:client/python /usr/bin/python3 tests/stress/model_runs.py
"""

import collections
import contextlib
import os
import random
import signal
import tempfile
import time
from pathlib import Path

from support.making import benchmark, competition, halves
from support.programs import BUILD, Postgres, Server, run
from support.runs import Runner, package, tables

RUNS = 200


def trial(folder, flags, kind):
    chance = random.Random(1)
    labels, features = tables()
    with Server(folder, *flags) as server:
        client = server.connect(retry_for=30)
        if kind == "benchmark":
            test = benchmark(client.owner, labels)
        else:
            competition(client.owner, halves(labels))
            test = client.competition("c")
        test.runs.set_features(features)
        for n in range(RUNS // 10):
            if kind == "benchmark":
                own = server.connect(test.add_analyst(f"a{n}")).benchmark("b")
            else:
                own = server.connect(client.owner.add_teams("c", [f"a{n}"])[f"a{n}"]).competition(
                    "c"
                )
            for k in range(10):
                own.runs.send(
                    package("p", f"import time; time.sleep(0.3 + {k} / 100)"),
                    f"m{n}-{k}" * (kind == "benchmark"),
                )
        tokens = [test.runs.add_runner(f"r{n}") for n in range(4)]
        runners = [Runner(server, token) for token in tokens]
        kills = collections.Counter()
        while any(each.state != "ENDED" for each in test.runs.list().runs):
            time.sleep(chance.uniform(0.5, 3))
            if chance.random() < 0.3:
                server.stop()
                server.start()
                kills["the server"] += 1
            else:
                runners[chance.randrange(4)].process.send_signal(signal.SIGKILL)
                kills["a runner"] += 1
            for n, runner in enumerate(runners):
                time.sleep(0.01)
                if runner.process.poll() is not None:
                    runners[n] = Runner(server, tokens[n])
        for runner in runners:
            runner.process.terminate()
            runner.process.communicate()
        listed = test.runs.list()
        outcomes = collections.Counter(each.outcome for each in listed.runs)
        ledger = list(client.owner.ledger())
        of_runs = [each for each in ledger if each.event == "MODEL_RUN"]
        endings = collections.Counter(
            each.reason.split()[1] for each in of_runs if "ended" in each.reason
        )
        scored = sum(each.event in ("EVALUATED", "ANSWERED") for each in ledger)
        assert outcomes.keys() <= {"DONE", "GIVEN_UP"} and set(endings.values()) == {1}
        assert scored == outcomes["DONE"]
        assert (
            sum(each.price for each in of_runs)
            == sum(each.runs_used for each in listed.accounts)
            == len(endings)
        )
        run("holdoutd", "verify", "--state", server.state, *flags)
        again = sum(each.attempts > 1 for each in listed.runs)
        print(kind, dict(outcomes), "kills:", dict(kills), "started again:", again, flush=True)


if __name__ == "__main__":
    os.environ["PATH"] = f"{BUILD / 'bin'}:{os.environ['PATH']}"
    for store, kind in (contextlib.nullcontext, "benchmark"), (Postgres, "competition"):
        with tempfile.TemporaryDirectory() as name, store() as postgres, contextlib.chdir(name):
            os.environ["TMPDIR"] = name
            trial(Path(name), ["--database", postgres.url] if postgres else [], kind)
            del os.environ["TMPDIR"]
