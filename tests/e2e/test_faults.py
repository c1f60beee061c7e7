"""Ordinary load and ordinary faults, against the real programs. tests/stress/ times the same."""

import gzip
import os
import shutil
import signal
import socket
import sqlite3
import subprocess
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import pytest

import holdout
from support.programs import Postgres, Server, customers, eventually, quiet, run
from support.site import Site, right_on

PROBES = "--metrics", "127.0.0.1:0"


def is_ready(server):
    try:
        return urllib.request.urlopen(server.metrics.replace("/metrics", "/readyz")).status == 200
    except urllib.error.HTTPError:
        return False


def open_socket(address):
    place = urlsplit(address if "/" in address else f"//{address}")
    return socket.create_connection((place.hostname, place.port))


def test_files_that_do_not_fit_in_memory_together_are_scored_in_turn(tmp_path):
    ids = np.arange(400_000)
    pd.DataFrame({"id": ids, "y": np.random.default_rng(1).random(len(ids))}).to_csv(
        "p.csv", index=False
    )
    with Site(tmp_path, "--upload-memory", "300MB") as site:
        site.create("auc", pd.DataFrame({"id": ids, "y": ids % 2}))
        teams = [site.connect(site.team(f"t{n}")).competition("c") for n in range(16)]
        with ThreadPoolExecutor(len(teams)) as pool:
            assert len(set(pool.map(lambda team: team.submit("p.csv").score, teams))) == 1
        assert site.status("VmHWM") < 300 + 30  # The second is for the solution.


@pytest.mark.parametrize(
    ("cell", "rows", "complaint"),
    [(1_000_000, 300, "far too long"), (30_000, 10_000, "more memory than")],
)
def test_a_small_file_that_unpacks_to_a_huge_one_is_refused_within_the_limit(
    tmp_path, cell, rows, complaint
):
    with gzip.open("p.csv.gz", "wb", compresslevel=1) as file:
        file.writelines([b"id,y\n", *[b"1," + b"a" * cell + b"\n"] * rows])
    with Site(tmp_path, "--upload-memory", "300MB") as site:
        site.create()
        team = site.connect(site.team()).competition("c")
        with pytest.raises(holdout.HoldoutError, match=complaint):
            team.submit("p.csv.gz")
        assert site.status("VmHWM") < 300 and team.submit(right_on(50)).number == 1


def test_slow_clients_hold_up_no_one_and_silent_ones_are_dropped(tmp_path):
    with Site(tmp_path) as site, ExitStack() as open_ones:
        site.create()
        slow = [open_ones.enter_context(open_socket(site.page)) for _ in range(200)]
        for number, each in enumerate(slow[:40]):
            each.sendall(
                b"POST /api/v1/competitions/c/submissions HTTP/1.1\r\nContent-Length: 9999\r\n"
                + f"Authorization: Bearer {site.team(str(number))}\r\n\r\nid,y".encode()
            )
        slow[-1].sendall(b"GET / HTTP/1.1\r\nX-Never-Ends: ")
        file = right_on(50).to_csv(index=False)
        assert site.http("POST", "c/submissions", file, site.team())[0] == 200
        slow[-1].settimeout(30)
        assert slow[-1].recv(1) == b""
        slow[0].sendall(b"\n" * 9995)
        assert slow[0].recv(12) == b"HTTP/1.1 400"


def test_only_a_trusted_proxy_can_name_the_visitor(tmp_path):
    def served(*flags):
        with Site(tmp_path, "--max-rate", "1", *flags) as site:
            chains = (f"192.0.2.1, 198.51.100.{number}" for number in range(9))
            return sum(site.http("GET", "c", X_Forwarded_For=each)[0] != 429 for each in chains)

    assert served() < 9 == served("--trusted-proxy", "127.0.0.1")


def test_datasets_that_take_turns_in_the_cache_are_logged(tmp_path):
    with open("log", "w") as log, Server(tmp_path, "--cache-memory", "100KB", log=log) as server:
        sessions = [server.seat(customers(), name=name).session(name) for name in "ab"]
        for session in sessions * 2:
            session.ask("churned")
    assert Path("log").read_text().count("loaded again soon after") == 1


@contextmanager
def small_disk(folder, megabytes):
    """Gives the words that run a program which sees it at `folder`, and our own path to it."""
    mount = f"mount -t tmpfs -o size={megabytes}m none {folder} && echo mounted && exec cat"
    command = "unshare", "--map-root-user", "--mount", "sh", "-c", mount
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            pytest.skip("This machine allows no mount namespace.")
        enter = f"nsenter --target {holder.pid} --user --mount --preserve-credentials"
        yield enter.split(), Path(f"/proc/{holder.pid}/root{folder}")


def test_a_full_disk_gives_room_back_goes_on_charging_and_starts(tmp_path):
    def free():
        return os.statvfs(disk).f_bavail * os.statvfs(disk).f_frsize

    def fill():
        with (disk / "other").open("ab", buffering=0) as other, pytest.raises(OSError):
            while True:
                other.write(bytes(4096))

    def wide(rows):
        return pd.DataFrame(np.full((rows, 20), 0.1)).add_prefix("x").assign(id=range(rows))

    (tmp_path / "disk").mkdir()
    with (
        small_disk(tmp_path / "disk", 96) as (enter, disk),
        Server(tmp_path / "disk", under=enter) as server,
    ):
        session = server.seat(customers()).session("d")
        owner = server.connect().owner
        owner.add_dataset("big", wide(100_000))
        eventually(lambda: list(disk.glob("state/*-reserve")))
        before = free()
        with pytest.raises(holdout.Unavailable, match="too full"):
            owner.add_dataset("huge", wide(700_000))
        assert free() > before - 2**20

        fill()
        for _ in range(20):
            session.ask("churned")
        server.stop(signal.SIGTERM)
        fill()
        server.start()
        assert session.budget().answers_used == 20
        owner.delete_dataset("big")
        assert free() > 16_000_000
        run(*enter, "holdoutd", "verify", "--state", server.state)


def test_a_delete_during_a_backup_says_so_and_is_finished_later(server):
    server.seat(customers())
    with closing(sqlite3.connect(f"file:{server.state}/holdout.db?mode=ro", uri=True)) as backup:
        backup.execute("BEGIN")
        sealed = backup.execute("SELECT sealed_bytes FROM column_parts").fetchall()[0][0][-32:]
        with pytest.warns(holdout.HoldoutWarning, match="still on the disk"):
            server.connect().owner.delete_dataset("d")

    def on_disk():
        return any(
            sealed in (server.state / name).read_bytes()
            for name in ("holdout.db", "holdout.db-wal")
        )

    eventually(lambda: not on_disk())


def test_more_connections_than_files_are_turned_away_and_then_served_again(tmp_path):
    with Server(tmp_path, *PROBES, under=("prlimit", "--nofile=100:200")) as server:
        session = server.seat(customers()).session("d")
        with ExitStack() as crowd:
            for _ in range(300):
                crowd.enter_context(open_socket(server.address))

            def full_after_one_more():  # A probe's own connection may have left a place free.
                crowd.enter_context(open_socket(server.address))
                return not is_ready(server)

            eventually(full_after_one_more)
            session.ask("churned")
        eventually(lambda: is_ready(server))
        assert len(server.connect().datasets()) == 1


def test_a_frozen_database_fails_requests_and_readiness_and_then_recovers(tmp_path):
    with Postgres() as postgres, Server(tmp_path, *PROBES, "--database", postgres.url) as server:
        server.seat(customers())
        impatient = server.connect(retry_for=0)
        try:
            postgres.signal(signal.SIGSTOP)
            with pytest.raises(holdout.Unavailable, match="database") as refusal:
                impatient.datasets()
            assert "No reply" not in str(refusal.value) and "address" not in str(refusal.value)
            eventually(lambda: not is_ready(server))
            postgres.signal(signal.SIGCONT)
            eventually(lambda: is_ready(server))
            assert len(impatient.datasets()) == 1
            postgres.signal(signal.SIGSTOP)
            assert server.stop(signal.SIGTERM) == 0
        finally:
            postgres.signal(signal.SIGCONT)


def test_a_replica_that_freezes_in_its_turn_is_ended_and_its_answer_never_leaves(tmp_path):
    with Postgres() as postgres, Server(tmp_path, "--database", postgres.url) as first:
        first.connect().owner.add_dataset("d", customers())
        token = first.connect().owner.add_analyst("a", "d")
        shutil.copytree("state", "two/state")
        with (
            Server(tmp_path / "two", "--database", postgres.url) as second,
            ThreadPoolExecutor() as pool,
        ):
            one, two = (each.connect(token, retry_for=0).session("d") for each in (first, second))
            # The first is held at its turn to write, and is frozen there.
            turn = "pg_advisory_xact_lock(1215261796, hashtext(current_schema()))"
            holder = postgres.session()
            print(f"BEGIN; SELECT {turn};", file=holder.stdin, flush=True)
            locks = "SELECT count(*) FROM pg_locks WHERE classid = 1215261796"
            eventually(lambda: postgres.sql(locks) == "1")
            asked = pool.submit(one.ask, "churned")
            eventually(lambda: postgres.sql(locks) == "2")
            os.kill(first.pid, signal.SIGSTOP)
            try:
                holder.communicate()
                two.ask("churned")
            finally:
                os.kill(first.pid, signal.SIGCONT)
            with pytest.raises(holdout.Unavailable):
                asked.result()
            assert one.budget().answers_used == 1


def test_a_query_that_is_given_up_is_stopped_and_charged_once(server):
    server.connect().owner.add_dataset("d", customers(400_000), quiet())
    token = server.connect().owner.add_analyst("a", "d")
    slow = " + ".join(f"log(age + {number})" for number in range(3000))
    session = server.connect(token).session("d")
    idle = server.cpu_seconds()
    query = "query", session.session_id, slow, "--range", "0:1e5", "--request-id", "r"
    with subprocess.Popen(
        ["holdout", *query, "--server", server.address, "--token", token]
    ) as client:
        eventually(lambda: server.cpu_seconds() > idle + 0.5)  # Only the scan takes so much.
        client.kill()
    eventually(lambda: session.budget().answers_used == 1)
    assert session.history() == []
    session.ask("churned")
    with pytest.raises(holdout.HoldoutError, match="used for another request"):
        session.ask("age", request_id="r")
    answers = {session.ask(slow, (0, 1e5), request_id="r").value for _ in range(2)}
    assert len(answers) == 1 and 20_000 < answers.pop() < 25_000
    assert (session.budget().answers_used, len(session.history())) == (2, 2)
    assert [
        entry.price for entry in server.connect().owner.ledger() if entry.event == "ABANDONED"
    ] == [1]
    run("holdoutd", "verify", "--state", server.state)


def test_a_description_that_would_blow_up_is_served_as_it_was_typed(tmp_path):
    wide = "|" + "a|" * 8000 + "\n|" + "-|" * 8000 + "\n" + "x\n" * 15_000
    small = "|" + "a|" * 200 + "\n|" + "-|" * 200 + "\n" + "x\n" * 200
    links = "[a]: /" + "x" * 30_000 + "\n\n" + "[a] " * 8000
    with Site(tmp_path) as site:
        site.create(description="|a|b|\n|-|-|\n" + "|[1][a]|2|\n" * 500 + "\n[a]: /here\n")
        assert site.http("GET", "c/description")[2].count(b'<td><a href="/here">') == 500
        for text in wide, wide.replace("\n", "\r"), small, links:
            site.host.update(description=text + "<b>")
            assert site.http("GET", "c/description")[2].decode() == f"<pre>{text}&lt;b></pre>"


def test_a_download_over_http_1_0_states_its_length(tmp_path):
    data = np.random.default_rng(1).bytes(5 << 20)
    Path("data.bin").write_bytes(data)
    with Site(tmp_path) as site:
        site.create()
        site.host.add_file("data.bin", data_checked=True)
        request = "GET /api/v1/competitions/c/file?name=data.bin HTTP/1.0\r\n"
        request += f"Authorization: Bearer {site.team()}\r\n\r\n"
        with open_socket(site.page) as connection, connection.makefile("rb") as reply:
            connection.sendall(request.encode())
            head, _, body = reply.read().partition(b"\r\n\r\n")
    assert f"Content-Length: {len(data)}".encode() in head.split(b"\r\n")
    assert body == data
