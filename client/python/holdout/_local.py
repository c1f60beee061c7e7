"""A private server on this machine, for one person's own work."""

import os
import shutil
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any, overload

from holdout._connection import Connection
from holdout._errors import Unavailable
from holdout._settings import Settings
from holdout.benchmark import Names
from holdout.benchmark_info import BenchmarkPlan
from holdout.client import Client
from holdout.policies import Plan, Policy

_HOW_TO_GET = (
    "This needs the program {}, which is neither in this package nor on the PATH. On Linux, "
    "install the wheel for your platform or the conda package, which have it inside. "
    "docs/install.md says how, and how to build it. For a server elsewhere, use holdout.connect()."
)


def _memory() -> Path:
    """The file in which all of this user's local servers keep their rows' splits and purses."""
    folder = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state", "holdout")
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        advice = "Set XDG_STATE_HOME to a folder that lasts, and that you can write to."
        raise Unavailable(f"Cannot make {folder}: {error.strerror}. {advice}") from None
    return folder / "rows.db"


def _program(name: str) -> str:
    places = Path(__file__).parent / "bin", Path(sys.prefix, "bin"), os.environ.get("PATH", "")
    if program := shutil.which(name, path=os.pathsep.join(map(str, places))):
        return program
    raise Unavailable(_HOW_TO_GET.format(name))


def _environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not name.startswith("HOLDOUT_")}


class _Runner:
    """A runner with this Python as its environment. It stops when its input is closed."""

    def __init__(self, address: str, token: str) -> None:
        self.log = tempfile.TemporaryFile("w+")  # noqa: SIM115
        script = 'exec 3<&0; (read -r _ <&3; kill $$) 2>/dev/null & exec "$@"'
        self.process = subprocess.Popen(
            [
                "/bin/sh",
                "-c",
                script,
                "sh",
                _program("holdout"),
                "runner",
                "work",
                "--python",
                sys.executable,
            ],
            stdin=subprocess.PIPE,
            stdout=self.log,
            stderr=self.log,
            env=_environment() | {"HOLDOUT_SERVER": address, "HOLDOUT_TOKEN": token},
            start_new_session=True,
        )

    def stop(self) -> str:
        """Returns all that it said."""
        self.process.communicate()
        with self.log:
            self.log.seek(0)
            return self.log.read().strip()


class LocalServer(Client):
    """The owner's client of a server that stops with it. `address` and `token` reach that too."""

    def __init__(self, folder: str | os.PathLike[str] | None, *, remember: bool = True) -> None:
        program = _program("holdoutd")
        self._runners: dict[str, _Runner] = {}
        self._starting = threading.Lock()
        state = Path(tempfile.mkdtemp(prefix="holdout-") if folder is None else folder)
        command = [program, "--state", str(state.expanduser()), "--listen", "127.0.0.1:0"]
        command += ["--log-level", "error", "--drain-timeout", "1", "--stop-with-input"]
        if remember:
            command += ["--remember", str(_memory())]
        if folder is None:  # A shell removes it, and so that happens even if Python is killed.
            command = ["/bin/sh", "-c", '"$@"; rm -rf "$0"', str(state), *command]
        with tempfile.TemporaryFile("w+") as log:
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                env=_environment(),
                start_new_session=True,  # Interrupting a notebook's cell must not stop it.
                text=True,
            )
            assert self._process.stdout is not None
            ready = self._process.stdout.readline()
            if not ready:
                self._process.communicate()
                log.seek(0)
                raise Unavailable(f"The server did not start. {log.read().strip()}")
        self.address = ready.split()[-1]
        self.token = (state.expanduser() / "owner.token").read_text().strip()
        super().__init__(self._connection_for(self.token))

    def connect(self, token: str) -> Client:
        """A client of the same server for an analyst or a team."""
        return Client(self._connection_for(token))

    def close(self) -> None:
        """Stops the server, and removes its folder unless you named one."""
        while self._runners:
            self._runners.popitem()[1].stop()
        super().close()
        if self._process.stdin is not None and not self._process.stdin.closed:
            self._process.communicate("\n")

    def __enter__(self) -> "LocalServer":
        return self

    def _connection_for(self, token: str) -> Connection:
        connection = Connection(Settings(self.address, token, tls=False, tls_ca=""), 86_400, 3)
        connection.need_runner = self._need_runner
        return connection

    def _need_runner(self, name: str) -> None:
        with self._starting:
            if name in self._runners and self._runners[name].process.poll() is not None:
                said = self._runners.pop(name).stop()
                # One that did start has stopped because its benchmark was deleted, and made again.
                if "Working for" not in said:
                    raise Unavailable(f"The runner did not start. {said}")
            if name not in self._runners:
                token = self.benchmark(name).runs.add_runner("local")
                self._runners[name] = _Runner(self.address, token)


def local(folder: str | os.PathLike[str] | None = None) -> LocalServer:
    """Starts a private server, which stops when it is closed or when Python ends, in any way.

    With a folder, it keeps everything there, and a later call goes on from it. Without one, no row
    and no model is kept. Either way, a benchmark's rows keep their split and their debt from one
    call to the next, in ~/.local/state/holdout.

    Where features are secret, it starts a runner when one is needed, which takes bubblewrap.

    This guards against your own overfitting. It does not guard against someone who reads the
    folder, or the rows that you put in.
    """
    return LocalServer(folder)


@overload
def plan(rows: int, *, metrics: Names, **options: Any) -> BenchmarkPlan: ...
@overload
def plan(rows: int | None = None, policy: Policy | None = None, **options: Any) -> Plan: ...
def plan(rows: Any = None, policy: Policy | None = None, **options: Any) -> Plan | BenchmarkPlan:
    """Forecasts the half-widths on this many rows, with no server of yours running.

    With `metrics` it plans a benchmark, as Owner.plan_benchmark does, and otherwise a session, as
    Owner.plan does. It runs the program holdoutd for a moment.
    """
    if policy is not None and "metrics" in options:
        raise TypeError("A benchmark has no policy. Give either `metrics` or `policy`.")
    with LocalServer(None, remember=False) as server:
        if "metrics" in options:
            return server.owner.plan_benchmark(rows, **options)
        return server.owner.plan(rows, policy, **options)
