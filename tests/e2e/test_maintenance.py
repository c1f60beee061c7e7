"""`restore` and `rotate-key`, killed at each of their syncs and renames in turn."""

import itertools
import os
import re
import shutil
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import holdout
from support.making import benchmark
from support.programs import Postgres, Server, customers, run
from support.runs import package, tables
from support.site import SOLUTION, Site


def fill(site):
    """Puts something in every encrypted column."""
    site.create(guard="ladder", join_code="spring")
    site.team("Otters", 60)
    site.host.rescore(SOLUTION.assign(y=1 - SOLUTION.y))
    rows = customers()[["id", "churned"]]
    site.owner.create_benchmark("b", rows).evaluate(rows.churned, ids=rows.id, name="m")


def killed_runs(*words):
    """Runs holdoutd again and again, killed one step later each time. It yields after each kill."""
    for call in "fsync,fdatasync", "rename,renameat,renameat2":
        for step in itertools.count(1):
            inject = f"strace -qq -f -o /dev/null -e inject={call}:signal=KILL:when={step}".split()
            killed = run(*inject, "holdoutd", *words, check=False).returncode != 0
            yield killed
            if not killed:
                break


def secrets_of(database):
    with closing(sqlite3.connect(database)) as store:
        tables = store.execute(
            "SELECT name, sql FROM sqlite_schema WHERE type = 'table'"
        ).fetchall()
        return {
            (table, column): {row[0] for row in store.execute(f"SELECT {column} FROM {table}")}
            - {None}
            for table, sql in tables
            for column in re.findall(r"(sealed_\w+|key_check) BLOB", sql)
        }


def test_rotating_the_key_reseals_every_secret_and_survives_any_kill(tmp_path):
    with Site(tmp_path) as site:
        fill(site)
        labels, features = tables()
        benchmark(site.owner, labels, name="secret", features=features).runs.send(package(), "m")
        assert "Stop it" in run("holdoutd", "rotate-key", "--state", "state", check=False).stderr
        site.stop(signal.SIGTERM)
        run("holdoutd", "backup", "--state", "state", "old.db")
        before, old_key = secrets_of("old.db"), Path("state/holdout.key").read_text()
        kills = 0
        for killed in killed_runs("rotate-key", "--state", "state"):
            kills += killed
            site.start()
            assert site.connect().competition("c").info().rules.join_code == "spring"
            site.stop(signal.SIGTERM)
            run("holdoutd", "verify", "--state", "state")
        after = secrets_of("state/holdout.db")
        assert kills > 8 and all(before.values())
        assert all(after[place] and after[place].isdisjoint(before[place]) for place in before)
        site.start()
        assert (
            site.connect()
            .competition("c")
            .rescore(SOLUTION.assign(y=1 - SOLUTION.y), yes=True)
            .applied
        )
    kept = min(Path("state").glob("holdout.key.until-*Z"))
    assert kept.read_text() == old_key != Path("state/holdout.key").read_text()
    run("holdoutd", "verify", "--key-file", kept, "--database", "old.db")


def test_a_replica_that_was_left_running_writes_nothing_under_the_old_key(tmp_path):
    with Postgres() as postgres, Site(tmp_path, "--database", postgres.url) as site:
        fill(site)
        shutil.copytree("state", "new/state")
        run("holdoutd", "rotate-key", "--state", "new/state", "--database", postgres.url)
        with pytest.raises(holdout.HoldoutError, match="key or format has changed"):
            site.host.update(join_code="autumn")
        with Server(tmp_path / "new", "--database", postgres.url) as server:
            assert server.connect().competition("c").info().rules.join_code == "spring"
        run("holdoutd", "verify", "--state", "new/state", "--database", postgres.url)


def test_a_restore_is_all_or_nothing_and_can_be_repeated(tmp_path):
    with Site(tmp_path) as site:
        fill(site)
        run("holdoutd", "backup", "--state", "state", "backup.db")
    flags = "--state", "new", "--key-file", "state/holdout.key"
    outcomes = set()
    for _ in killed_runs("restore", *flags, "backup.db"):
        outcomes.add(restored := Path("new/holdout.db").exists())
        if not restored:
            assert "was interrupted" in run("holdoutd", "init", *flags, check=False).stderr
            run("holdoutd", "restore", *flags, "backup.db")
        assert "Checked 2 datasets" in run("holdoutd", "verify", *flags).stdout
        shutil.rmtree("new")
    assert outcomes == {False, True}


@pytest.mark.skipif(os.geteuid() != 0, reason="Only root can give a file to another user.")
def test_what_root_maintains_stays_the_services(tmp_path):
    with Server(tmp_path) as server:
        server.stop(signal.SIGTERM)
    run("holdoutd", "backup", "--state", "state", "old.db")
    Path("new").mkdir()
    shutil.copy("state/holdout.key", "new")
    run("chown", "-R", "4321:4321", "state", "new")
    for command in "verify", "replace-owner-token", "rotate-key":
        run("holdoutd", command, "--state", "state")
    run("holdoutd", "restore", "--state", "new", "old.db")
    files = [*Path("state").iterdir(), *Path("new").iterdir()]
    assert Path("new/holdout.db") in files
    assert {file.stat().st_uid for file in files if ".until-" not in file.name} == {4321}
    assert not [file for file in files if file.stat().st_mode & 0o077]
