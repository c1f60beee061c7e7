"""The dataclasses against the protos that they mirror."""

import datetime
import pickle

import pytest

import holdout
from holdout._record import filled
from holdout.v1 import competition_pb2, run_pb2, types_pb2


def test_values_come_back_as_they_went():
    rules = holdout.Rules(
        "log-loss",
        deadline=datetime.datetime(2031, 1, 2, 3, tzinfo=datetime.timezone.utc),
        labels=("no", "yes"),
        range=(-1, 0),
        max_daily_submissions=0,
        policy=holdout.Policy(accountant="TIGHT", pooled=True),
    )
    sent = filled(competition_pb2.Competition(), rules=rules).rules
    assert holdout.Rules._from_proto(sent) == rules == pickle.loads(pickle.dumps(rules))
    assert not sent.HasField("max_teams")


def test_shorthands_are_spelled_out():
    system = holdout.LinearSystem(kind="conservative-a", queries=["x"], a=0.5, b=[[1, 2]])
    sent = filled(run_pb2.HostedAnalyst(), system=system, rounds=1e6)
    assert sent.system.kind == types_pb2.MODEL_KIND_CONSERVATIVE_A
    assert (sent.rounds, sent.system.queries[0].text) == (1_000_000, "x")
    assert holdout.LinearSystem._from_proto(sent.system).a == ((0.5,),)


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        (holdout.Rules("auc", guard="lader"), "guard is one of gaussian, "),
        (holdout.Rules("auc", labels="yes"), "labels cannot be 'yes': it takes a list"),
        (holdout.Rules("auc", range="0:1"), "it takes a pair"),
        (holdout.Rules("auc", max_teams=2.5), "max_teams cannot be 2.5"),
        (holdout.Rules("auc", deadline=datetime.datetime(2031, 1, 1)), "time zone"),
        ("auc", "it takes a holdout.Rules"),
    ],
)
def test_a_wrong_value_names_its_field(rules, cause):
    with pytest.raises((TypeError, holdout.InvalidInput), match=cause):
        filled(competition_pb2.Competition(), rules=rules)
