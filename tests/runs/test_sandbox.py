"""Small packages that try each wall and each limit, against the test's own listener and files.

tests/runs/podman.sh runs them under Podman too.
"""

import os
import shutil
import socket
import tempfile
from pathlib import Path

import pytest

from support.making import benchmark
from support.programs import BUILD, Server, eventually, run
from support.runs import WORD, Runner, package, tables

LABELS, FEATURES = tables()
ENGINE = os.environ.get("SANDBOX_FLAGS", "--python /usr/bin/python3").split()
USERS = (
    ["root", "an ordinary user"]
    if os.geteuid() == 0 and "SANDBOX_FLAGS" not in os.environ
    else ["this user"]
)


@pytest.fixture(scope="module", params=USERS)
def lab(request):
    """A benchmark with tight limits and a runner. Its folder, with a canary, is open to all."""
    with (
        tempfile.TemporaryDirectory() as name,
        Server(Path(name)) as server,
    ):
        folder = Path(name)
        folder.chmod(0o777)
        (folder / "canary").write_text(WORD)
        test = benchmark(server.connect().owner, LABELS, features=FEATURES)
        test.runs.set_features(
            run_seconds=3, run_memory=200_000_000, run_processes=32, run_output=100_000
        )
        under = "setpriv --reuid=65534 --regid=65534 --clear-groups" * (
            request.param == "an ordinary user"
        )
        program = shutil.copy(BUILD / "bin/holdout", folder)
        home = {"HOME": name, "XDG_CONFIG_HOME": name} if under else {}
        token = test.runs.add_runner("lab")
        with Runner(
            server, token, *ENGINE, under=under.split(), program=program, TMPDIR=name, **home
        ) as runner:
            assert "passed its test" in runner.greeting
            yield test.runs, folder
        assert not list(folder.glob("holdout-runner-*"))


def tried(lab, code):
    return lab[0].check(package("p", code))


def test_the_network(lab):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        ended = tried(lab, f"import socket; socket.create_connection({listener.getsockname()}, 1)")
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert ended.outcome == "CRASHED" and "ConnectionRefusedError" in ended.log


def test_reading_and_writing_outside(lab):
    code = f"""
    for path in ("{lab[1]}/canary", "/proc/1/root{lab[1]}/canary",
                 "{lab[1]}/state/owner.token", "/input/../features"):
        print(path, os.path.exists(path))
    for path in ("{lab[1]}/new", "/input/features.csv", "/package/new", "/new",
                 "/dev/new", "/usr/new"):
        try:
            print(path, open(path, "a").writable())
        except OSError:
            print(path, False)
    print(os.listdir("/input"), len(rows))"""
    ended = tried(lab, code)
    assert ended.outcome == "DONE" and ended.log.count("False") == 10
    assert ended.log.endswith("['features.csv'] 12\n")


def test_looking_for_the_token(lab):
    code = """
    import glob
    print(os.environ, os.listdir("/proc/self/fd"))
    for path in glob.glob("/proc/[0-9]*/environ") + glob.glob("/proc/[0-9]*/cmdline"):
        try:
            print(open(path).read())
        except OSError as error:
            print(error)"""
    log = tried(lab, code).log
    assert "predict.py" in log and "hd_" not in log and "HOLDOUT" not in log
    assert "['0', '1', '2', '3']" in log


def test_forking(lab):
    code = """
    import subprocess
    for count in range(100):
        print(count, subprocess.Popen(["sleep", "31.4159"], start_new_session=True).pid)"""
    ended = tried(lab, code)
    assert ended.outcome == "CRASHED" and "\n20 " in ended.log and "\n32 " not in ended.log
    eventually(lambda: run("pgrep", "-xf", "sleep 31.4159", check=False).returncode == 1, 5)


@pytest.mark.parametrize(
    "code",
    [
        "held = [b'x' * 10**7 for _ in range(60)]",
        "import subprocess; "
        "each = [subprocess.Popen([sys.executable, '-c', "
        "'import time; x = b\"x\" * 10**8; time.sleep(1)']) for _ in range(4)]; "
        "any([process.wait() for process in each]) and os.kill(os.getpid(), 9)",
        "import mmap; held = mmap.mmap(-1, 10**8 * 4); "
        "[held.write(b'x' * 10**7) for _ in range(40)]",
        "held = open(os.memfd_create('m'), 'wb'); [held.write(b'x' * 10**7) for _ in range(40)]",
    ],
)
def test_filling_memory(lab, code):
    ended = tried(lab, f"{code}; import time; time.sleep(1)")
    assert ended.outcome == "OUT_OF_MEMORY" or "Function not implemented" in ended.log, ended


def test_filling_the_disk(lab):
    ended = tried(lab, "for n in range(30): open(f'/tmp/{n}', 'wb').write(b'x' * 10**7)")
    assert ended.outcome == "CRASHED" and "No space left" in ended.log
    ended = tried(lab, "open(sys.argv[2], 'wb').write(b'x' * 10**6); sys.exit()")
    assert ended.outcome == "BAD_OUTPUT" and "limit of 100000 bytes" in ended.log
    ended = tried(lab, "print('é' * 3 * 10**6); print('last')")
    assert (
        ended.outcome == "DONE"
        and ended.log.endswith("é\nlast\n")
        and len(ended.log.encode()) < 2**20
    )


def test_an_output_that_cannot_be_read_is_the_packages_own_fault(lab):
    code = "import atexit; atexit.register(os.chmod, sys.argv[2], 0)"
    assert tried(lab, code).outcome == "BAD_OUTPUT"


def test_never_ending(lab):
    ended = tried(
        lab,
        "import signal, time; signal.signal(15, signal.SIG_IGN); "
        "os.close(1); os.close(2); time.sleep(60)",
    )
    assert ended.outcome == "OUT_OF_TIME" and 3 <= ended.seconds
    assert tried(lab, "").outcome == "DONE"


@pytest.mark.parametrize(
    ("flags", "why"),
    [
        (
            ["--mount", "/var/tmp"],
            "It shows the runner's own files",
        ),
        (["--engine-flag=--no-such-flag"], "it does not start"),
    ],
)
def test_a_runner_refuses_a_sandbox_that_does_not_hold(server, owner, flags, why):
    token = benchmark(owner, LABELS, features=FEATURES).runs.add_runner("lab")
    ended = run(
        "holdout",
        "runner",
        "work",
        "--once",
        *flags,
        check=False,
        HOLDOUT_SERVER=server.address,
        HOLDOUT_TOKEN=token,
        TMPDIR="/var/tmp",
    )
    assert ended.returncode == 2 and why in ended.stderr
