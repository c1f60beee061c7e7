import json

import pytest

import holdout
from support.programs import customers, run


def test_the_life_of_a_grant(server):
    client = server.connect()
    owner = client.owner
    added = owner.add_dataset(
        "d", customers(), holdout.Policy(accountant="tight"), total_epsilon=1.6
    )
    owner.add_dataset("e", customers())
    assert (added.rows, added.policy.accountant, added.total.total_epsilon) == (2000, "TIGHT", 1.6)
    token = owner.add_analyst("a", "d")
    assert owner.add_grant("a", "e", holdout.Policy(max_answers=7)).policy.max_answers == 7
    assert owner.add_grant("a", "e", replace=True).policy.max_answers == 100
    assert owner.add_sessions("a", "d").policy.max_sessions == 2
    with pytest.raises(holdout.Refused, match="past its cap"):
        owner.add_analyst("b", "d")

    owner.revoke_token("a")
    assert owner.analysts() == [owner.analyst("a")] and owner.analyst("a").revoked
    with pytest.raises(holdout.NotAllowed):
        server.connect(token).datasets()
    server.connect(owner.replace_token("a")).session("e").ask("churned")
    owner.delete_dataset("e")
    assert [dataset.name for dataset in client.datasets()] == ["d"]
    events = [entry.event for entry in owner.ledger(dataset="e")]
    assert events[-3:] == ["SESSION_OPENED", "ANSWERED", "DATASET_DELETED"]


def test_a_plan_is_the_clis(server):
    owner = server.connect().owner
    with pytest.warns(holdout.HoldoutWarning, match="nearly useless"):
        plan = owner.plan(2000)
    printed = json.loads(run("holdout", "plan", "--rows", 2000, "--json").stdout)
    assert (plan.policy.half_width, plan.split_half_width) == (
        printed["half_width"],
        printed["split_half_width"],
    )
    counted = owner.plan(2000, holdout.Policy(mechanism="guess-and-check"))
    assert plan.guess_and_check_half_width == counted.policy.half_width < plan.narrowest.half_width
    assert owner.plan(policy=holdout.Policy(max_answers=100, half_width=0.1)).rows > 2000
