import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import log_loss, roc_auc_score

import holdout
from support.programs import customers

ROWS = customers()
SOLUTION = ROWS[["id", "churned"]].assign(Usage=["Public", "Private"] * 1000)


def enter(server, rules, solution=SOLUTION, names=("Otters",)):
    owner = server.connect().owner
    owner.create_competition("c", solution, rules)
    return [
        server.connect(token).competition("c") for token in owner.add_teams("c", names).values()
    ]


def test_a_whole_competition(server):
    otters, voles = enter(
        server,
        holdout.Rules("auc", guard="exact", max_submissions=2, max_finals=1),
        names=["Otters", "Voles"],
    )
    good = otters.submit(-ROWS.age.to_numpy(), ids=ROWS.id, description="by age")
    assert good.score == approx(roc_auc_score(ROWS.churned[::2], -ROWS.age[::2]))
    assert good.private_score is None
    assert voles.submit(voles.sample_submission()).score == 0.5
    with pytest.warns(holdout.HoldoutWarning, match="submission 1 again"):
        otters.submit(pd.DataFrame({"id": ROWS.id, "churned": -ROWS.age}))
    otters.submit(ROWS.set_index("id").age)
    with pytest.raises(holdout.AllowanceExhausted) as refusal:
        otters.submit(ROWS.id, ids=ROWS.id)
    assert refusal.value.allowance == otters.allowance()
    assert [each.is_final for each in otters.choose(np.array([2]))] == [False, True]
    assert list(voles.leaderboard().to_frame().team) == ["Otters", "Voles"]

    client = server.connect()
    assert client.competition("c").test(ROWS.set_index("id").age).public_score == approx(
        1 - good.score
    )
    assert [(team.name, team.submissions) for team in client.owner.teams("c")] == [
        ("Otters", 2),
        ("Voles", 1),
    ]
    assert [entry.team for entry in client.owner.close_competition("c").entries] == [
        "Voles",
        "Otters",
    ]
    assert otters.submissions()[0].private_score > 0.8
    client.owner.delete_competition("c")
    assert client.competitions() == []


def test_an_arrays_columns_are_the_published_classes(server):
    labels = np.array(["cat", "NA", "dog"])[ROWS.id % 3]
    rules = holdout.Rules("log-loss", guard="exact", public_fraction=1, labels=["*"])
    (team,) = enter(server, rules, {"id": ROWS.id, "y": labels})
    assert team.info().prediction_columns == ("NA", "cat", "dog")
    chances = np.random.default_rng(2).dirichlet([2, 2, 2], len(ROWS))
    assert team.submit(chances, ids=ROWS.id).score == approx(log_loss(labels, chances))
    with pytest.raises(holdout.InvalidInput, match="2 columns for NA, cat, dog"):
        team.submit(chances[:, :2], ids=ROWS.id)


def test_free_answers_and_a_usage_of_another_name(server):
    solution = SOLUTION.rename(columns={"Usage": "part"}).assign(churned=ROWS.id % 2)
    rules = holdout.Rules("accuracy", guard="exact", hide_labels=True, usage_column="part")
    (team,) = enter(server, rules, solution)
    assert (team.info().rules.labels, team.info().public_rows) == ((), 1000)
    assert team.submit(solution[["id", "churned"]]).score == 1
    assert team.submit(["", "", "N/A", "?"] * 500, ids=ROWS.id).score == 0


def test_the_owner_gets_every_page_of_submissions(server):
    names = [f"team {number:02}" for number in range(64)]
    teams = enter(
        server,
        holdout.Rules("mae", guard="exact", public_fraction=0.5),
        {"id": range(4), "y": range(4)},
        names,
    )
    for team in teams:
        for number in range(30):
            team.submit({"id": range(4), "y": [number] * 4}, description="x" * 500)
    listed = server.connect().competition("c").submissions()
    assert [(each.team, each.number) for each in listed] == [
        (name, n + 1) for name in names for n in range(30)
    ]
    assert len(list(server.connect().competition("c")._pages())) > 1
