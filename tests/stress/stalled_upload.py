"""An upload that stalls is cut off, and frees its memory. It takes over a minute.

Usage: HOLDOUT_BUILD=build python3 -m pytest tests/stress/stalled_upload.py
"""

import threading

import grpc
import pytest

from holdout.v1 import competition_service_pb2 as api
from support.making import competition, halves, rows, team
from support.programs import Server


def test_another_team_gets_the_memory(tmp_path, own_settings):
    frame, released = halves(rows()), threading.Event()

    def stalling():
        yield api.SubmitRequest(competition="c", file={"size": 70_000_000}, chunk={"data": b"id,"})
        released.wait()

    with Server(tmp_path, "--upload-memory", "300MB") as server:
        owner = server.connect().owner
        competition(owner, frame)
        token = owner.add_teams("c", ["Slow"])["Slow"]
        submit = grpc.insecure_channel(server.address).stream_unary(
            "/holdout.v1.CompetitionService/Submit", api.SubmitRequest.SerializeToString
        )
        with pytest.raises(grpc.RpcError) as ended:
            submit(stalling(), metadata=[("authorization", f"Bearer {token}")], timeout=90)
        released.set()
        assert ended.value.code() == grpc.StatusCode.CANCELLED
        assert team(server).submit(frame[["id", "y"]]).score == 1
