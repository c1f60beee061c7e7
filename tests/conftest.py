import os
import shutil

import pytest

from support.programs import BUILD, Postgres, Server


def pytest_addoption(parser):
    parser.addoption("--browser", choices=["chromium", "firefox"], default="chromium")
    parser.addoption("--no-skips", action="store_true", help="A test that is skipped fails.")
    parser.addoption("--seed", type=int, default=0, help="For the servers' splits and noise.")


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item):
    report = (yield).get_result()
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", report.longrepr[2]


def pytest_configure(config):
    Server.seed = config.getoption("--seed")
    config.addinivalue_line("filterwarnings", "ignore::holdout.HoldoutWarning")


@pytest.fixture(autouse=True)
def own_settings(monkeypatch, tmp_path):
    """Gives every test a folder of its own, away from the user's login and server."""
    for name in [name for name in os.environ if name.startswith("HOLDOUT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "remembered"))
    monkeypatch.setenv("PATH", f"{BUILD / 'bin'}:{os.environ['PATH']}")
    monkeypatch.chdir(tmp_path)
    yield
    shutil.rmtree(tmp_path)  # pytest would keep it, and each server's state takes 32 MB.


@pytest.fixture
def server(tmp_path, own_settings):
    with Server(tmp_path) as started:
        yield started


@pytest.fixture(params=["sqlite", "postgres"])
def store_flags(request):
    """What makes a server use each of the two stores."""
    if request.param == "sqlite":
        yield []
        return
    with Postgres() as postgres:
        yield ["--database", postgres.url]


@pytest.fixture
def owner(server):
    return server.connect().owner
