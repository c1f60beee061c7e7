import os
import pty
import subprocess

import pytest

import holdout
from support.programs import Server, customers, run


@pytest.fixture
def saved(tmp_path):
    return tmp_path / "config/holdout/login.json"


def test_a_login_is_private_and_lasts_until_the_logout(server, saved):
    owner = server.connect().owner
    owner.create_competition(
        "c", customers()[["id", "churned"]], holdout.Rules("auc", guard="gaussian")
    )
    token = owner.add_teams("c", ["Otters"])["Otters"]
    done = run("holdout", "login", server.address, stdin=f"\ufeff{token}\r\n")
    assert done.stdout == f"Logged in to {server.address}.\nCompetitions: c.\n"
    assert saved.stat().st_mode & 0o777 == 0o600
    assert "100 submissions left" in run("holdout", "submissions", "c").stdout
    run("holdout", "logout")
    assert list(saved.parent.iterdir()) == []
    assert (
        run("holdout", "submissions", "c", "--server", server.address, check=False).returncode == 4
    )


def test_a_typed_token_is_not_shown(server, saved):
    ours, theirs = pty.openpty()
    command = ["setsid", "--ctty", "--wait", "holdout", "login", server.address]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs):
        assert os.read(ours, 100) == f"Token for {server.address}: ".encode()
        os.write(ours, server.token.encode() + b"\n")
    assert b"hd_" not in os.read(ours, 1000) and server.token in saved.read_text()


def test_a_wrong_token_leaves_the_old_login(server, saved):
    run("holdout", "login", server.address, stdin=server.token)
    assert run("holdout", "login", server.address, stdin="hd_wrong", check=False).returncode == 4
    assert "No token" in run("holdout", "login", check=False, HOLDOUT_TOKEN=server.token).stderr
    assert "is empty" in run("holdout", "analyst", "list", "--token", "", check=False).stderr
    assert server.token in saved.read_text()


def test_the_token_goes_to_no_other_server_and_the_environment_wins(server, tmp_path):
    done = run("holdout", "login", server.address, stdin=server.token, HOLDOUT_TOKEN="hd_other")
    assert "HOLDOUT_TOKEN overrides" in done.stderr
    assert run("holdout", "analyst", "list", check=False, HOLDOUT_TOKEN="hd_other").returncode == 4
    assert "but empty" in run("holdout", "analyst", "list", check=False, HOLDOUT_TOKEN="").stderr
    with Server(tmp_path / "other") as other:
        done = run("holdout", "analyst", "list", "--server", other.address, check=False)
    assert "No token was given" in done.stderr and f"login is for {server.address}" in done.stderr


def test_a_damaged_login_is_named_and_can_be_replaced(server, saved):
    saved.parent.mkdir(parents=True)
    saved.write_text('{"token": "hd_secret')
    done = run("holdout", "health", check=False)
    assert done.returncode == 2 and "login.json is damaged" in done.stderr
    assert "hd_secret" not in done.stderr
    with pytest.raises(holdout.InvalidInput, match="login.json is damaged"):
        holdout.connect()
    run("holdout", "plan", "--rows", 100)
    run("holdout", "login", server.address, "--token", server.token)
    run("holdout", "analyst", "list")
