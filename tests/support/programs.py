"""Running the real programs from pytest."""

import collections
import contextlib
import os
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import zlib
from pathlib import Path

import numpy as np
import pandas as pd

import holdout

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("HOLDOUT_BUILD", ROOT / "build"))


def run(*words, check=True, stdin="", cwd=None, **variables):
    done = subprocess.run(
        [str(word) for word in words],
        input=stdin,
        cwd=cwd,
        env=os.environ | {name: str(value) for name, value in variables.items()},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0 or not check, done.stdout + done.stderr
    return done


def eventually(condition, seconds=30):
    """Waits for a true result, and returns it."""
    end = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < end
        time.sleep(0.03)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


class Postgres:
    """A PostgreSQL of the test's own, on loopback."""

    def __enter__(self):
        self.folder, port = Path(tempfile.mkdtemp()), free_port()
        self.url = f"postgresql://test@127.0.0.1:{port}/postgres"
        if os.geteuid() == 0:  # It refuses to run as root.
            shutil.chown(self.folder, "postgres")
        self.run("initdb", *"-D data -U test -A trust -E UTF8 --locale=C --no-sync".split())
        self.run(
            "pg_ctl", "-D", "data", "-l", "log", "-o", f"-h 127.0.0.1 -k '' -p {port}", "start"
        )
        return self

    def __exit__(self, *error):
        self.run("pg_ctl", "-D", "data", "-m", "immediate", "stop")
        shutil.rmtree(self.folder)

    def sql(self, statement):
        return self.run("psql", self.url, "-Atc", statement).strip()

    def session(self):
        """A psql that runs what is written to it, until its input is closed."""
        psql = max(Path("/usr/lib/postgresql").glob("*/bin/psql"))
        return subprocess.Popen([psql, "-q", self.url], stdin=subprocess.PIPE, text=True)

    def signal(self, number):
        """Sends it to the whole server."""
        first = int((self.folder / "data/postmaster.pid").read_text().split()[0])
        os.kill(first, number)
        for child in Path(f"/proc/{first}/task/{first}/children").read_text().split():
            with contextlib.suppress(ProcessLookupError):
                os.kill(int(child), number)

    def run(self, program, *words):
        user = "setpriv --reuid=postgres --regid=postgres --clear-groups" * (os.geteuid() == 0)
        path = max(Path("/usr/lib/postgresql").glob(f"*/bin/{program}"))
        return run(*user.split(), path, *words, cwd=self.folder).stdout


class Server:
    """A seeded server on loopback. A later start takes the same folder and port."""

    seed = 0  # That of the whole run, which pytest's --seed sets.
    _starts = collections.Counter()

    @classmethod
    def _next_seed(cls):
        """Another for each start within a test, and the same whichever tests ran before it."""
        test = os.environ.get("PYTEST_CURRENT_TEST", "").partition("::")[2]
        cls._starts[test] += 1
        return zlib.crc32(f"{cls.seed} {test} {cls._starts[test]}".encode())

    def __init__(self, folder, *flags, program=BUILD / "bin/test_daemon", under=(), log=None):
        self.state = folder / "state"
        self.address = "127.0.0.1:0"
        self._command = [*under, program, "--state", self.state, *flags]
        self._command += ["--log-level", "warning" if log else "error"]
        self._log = log
        self.start()
        self.token = Path(f"/proc/{self.pid}/root{self.state}/owner.token").read_text().strip()

    def start(self):
        command = [*self._command, "--listen", self.address]
        variables = os.environ | {"HOLDOUT_TEST_SEED": str(self._next_seed())}
        self._process = subprocess.Popen(
            command, env=variables, stdout=subprocess.PIPE, stderr=self._log, text=True
        )
        self.pid = self._process.pid
        places = {"--listen": "address", "--http": "page", "--http-admin": "admin"}
        for flag, place in (places | {"--metrics": "metrics"}).items():
            if flag in command:
                setattr(self, place, self._process.stdout.readline().split()[-1])

    def stop(self, how=signal.SIGKILL):
        self._process.send_signal(how)
        self._process.stdout.close()
        return self._process.wait(60)

    def cpu_seconds(self):
        ticks = Path(f"/proc/{self.pid}/stat").read_text().split()[13]
        return int(ticks) / os.sysconf("SC_CLK_TCK")

    def status(self, field):
        """From /proc, in MB. VmHWM is its peak of memory."""
        return (
            int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{self.pid}/status").read_text())[1])
            / 1024
        )

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.stop()

    def connect(self, token=None, **options):
        return holdout.connect(self.address, token or self.token, **options)

    def seat(self, table, policy=None, name="d", **options):
        """Adds a dataset, and returns a client of an analyst on it."""
        owner = self.connect().owner
        owner.add_dataset(name, table, policy, id="id", **options)
        return self.connect(owner.add_analyst(f"analyst-{name}", name))


def customers(rows=2000, seed=1):
    random = np.random.default_rng(seed)
    age = random.integers(18, 78, rows)
    plan = random.choice(["basic", "premium"], rows, p=[0.7, 0.3])
    risk = 1 / (1 + np.exp(0.1 * (age - 40) + (plan == "premium")))
    frame = {"age": age, "plan": plan, "churned": random.random(rows) < risk}
    return pd.DataFrame({"id": random.permutation(rows) + 1, **frame})


def quiet(**more):
    """A policy whose noise is 1e-5, so that a test sees the mean that was taken."""
    return holdout.Policy(
        **{"accountant": "tight", "epsilon": 1e6, "sigma": 1e-5, "max_answers": 20} | more
    )
