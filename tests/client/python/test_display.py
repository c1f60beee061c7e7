"""What a notebook shows."""

import re
from xml.etree import ElementTree

import holdout
from support.programs import customers

MARKUP = "<img src=x onerror=alert(1)> & co"
ROWS = customers(20_000)


def shown(thing):
    """The texts of its HTML, which must be well formed and hold only our own tags."""
    tree = ElementTree.fromstring(thing._repr_html_())
    assert {node.tag for node in tree.iter()} <= {
        *"div p progress table thead tbody tr th td".split()
    }
    return [text.strip() for text in tree.itertext()]


def test_answers_and_budgets(server):
    client = server.seat(ROWS.assign(**{MARKUP: 1}))
    session = client.session("d")
    reply = session.query([f"plan == '{MARKUP}'", holdout.Expression("churned", at_most=0.9)])
    assert {f"plan == '{MARKUP}'", "MET: at most 0.9", reply.note} <= set(shown(reply))
    assert re.fullmatch(
        r"0\.\d{3} \(0\.\d{3} to 0\.\d{3}, CERTIFIED, MET: at most 0.9\)", repr(reply[1])
    )
    lower, upper = map(float, reply[1]._cells()["Interval"].split(" to "))
    assert lower <= reply[1].lower < reply[1].upper <= upper
    assert shown(reply.budget)[0].startswith("Answers: 2 used, 98 left. Epsilon 0.03")
    assert shown(reply.budget)[0] in shown(session)
    assert MARKUP in shown(client.dataset("d"))
    assert "This policy" in shown(server.connect().owner.plan(20_000))


def test_no_interval_is_not_shown_as_one(server):
    answer = server.seat(customers(50)).session("d").ask("churned")
    assert "no interval" in shown(answer) and "(no interval, NONE)" in repr(answer)


def test_leaderboards(server):
    owner = server.connect().owner
    owner.create_competition(
        "c",
        ROWS[["id", "churned"]],
        holdout.Rules("auc", guard="gaussian", max_daily_submissions=3),
    )
    team = server.connect(owner.add_teams("c", [MARKUP])[MARKUP]).competition("c")
    assert "No team has submitted yet." in shown(team.leaderboard())
    assert MARKUP in shown(team.submit(-ROWS.set_index("id").age, description=MARKUP))
    assert {MARKUP, "Noise"} <= set(shown(team.leaderboard()))
    assert "2 of them until" in shown(team.allowance())[0]
    assert "id, churned" in shown(team)
    assert {MARKUP, "Private"} <= set(shown(owner.close_competition("c")))
