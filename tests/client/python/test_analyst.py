import pickle
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest
from pytest import approx

import holdout
from support.programs import customers, quiet

ROWS = customers()


def test_answers_are_the_means_of_the_frame(server):
    client = server.seat(ROWS, quiet())
    session = client.session("d")
    reply = session.query(["churned", holdout.Expression("age", (0, 100)), "plan == 'basic'"])
    share, age, basic = reply
    assert share.value == approx(ROWS.churned.mean(), abs=1e-3)
    assert (age.value, age.range) == (approx(ROWS.age.mean(), abs=0.1), (0, 100))
    assert float(basic) == approx((ROWS.plan == "basic").mean(), abs=1e-3)
    assert (reply.price, reply.budget.answers_left, reply.guarantee) == (3, 17, "NONE")
    assert list(reply.to_frame().expression) == ["churned", "age", "plan == 'basic'"]
    assert [entry.answers for entry in session.history()] == [reply.answers]
    assert [column.type for column in client.dataset("d").columns][1:] == [
        "NUMBER",
        "TEXT",
        "BOOLEAN",
    ]
    assert sorted(map(int, client.ids("d"))) == sorted(ROWS.id)


def test_a_spent_session_raises_with_its_budget(server):
    client = server.seat(ROWS, holdout.Policy(max_answers=2))
    client.session("d").ask("churned")
    with pytest.raises(holdout.BudgetExhausted, match="has 1 left") as refusal:
        client.session("d").query(["churned", "age > 40"])
    assert refusal.value.budget.answers_left == 1
    client.session("d").ask("churned")
    with pytest.raises(holdout.BudgetExhausted, match="used all 2") as refusal:
        client.session("d").ask("churned")
    budget = pickle.loads(pickle.dumps(refusal.value)).budget
    assert (budget.answers_used, budget.answers_left, budget.epsilon) == (2, 0, 1)
    with pytest.raises(holdout.Refused, match="none left to open"):
        client.open_session("d")


def test_session_moves_on_to_the_next_of_the_grant_and_racers_share_it(server):
    client = server.seat(ROWS, holdout.Policy(max_answers=1, max_sessions=5))
    first = client.session("d")
    first.ask("churned")
    with ThreadPoolExecutor(4) as pool:
        later = {each.session_id for each in pool.map(client.session, "dddd")}
    assert [each.session_id for each in client.sessions()] == [first.session_id, *later]
    assert client.get_session(first.session_id).budget().answers_left == 0


def test_the_last_correction_keeps_the_answers_before_it(server):
    policy = holdout.Policy(mechanism="guess-and-check", max_corrections=1)
    session = server.seat(ROWS, policy).session("d")
    answer = session.ask("churned", at_most=0.6)
    assert answer.met and f"{answer:.2f}" == "0.60"
    with pytest.raises(TypeError, match="neither true nor false"):
        bool(answer)
    with pytest.raises(holdout.BudgetExhausted) as refusal:
        session.query([holdout.Expression("churned", guess=0.99)] * 3)
    assert [answer.outcome for answer in refusal.value.answers] == ["CORRECTED"]
    assert (refusal.value.budget.answers_used, refusal.value.budget.corrections_left) == (2, 0)


def test_mistakes_are_free_and_warnings_point_at_the_caller(server):
    client = server.seat(ROWS)
    session = client.session("d")
    with pytest.raises(holdout.InvalidInput, match="Did you mean `age`"):
        session.ask("agee > 40")
    with pytest.raises(holdout.InvalidInput, match="empty"):
        session.ask("churned", request_id="")
    with pytest.raises(holdout.InvalidInput, match="longer than"):
        session.ask("1" * 5_000_000)
    with pytest.raises(holdout.NotAllowed):
        client.owner.analysts()
    with pytest.warns(holdout.HoldoutWarning, match="narrower range") as caught:
        assert session.check(holdout.Expression("age > 40", (0, 100))).price == 1
    assert caught[0].filename == __file__
    assert session.budget().answers_used == 0


def test_a_warning_that_is_raised_does_not_lose_the_answer(server):
    session = server.seat(ROWS).session("d")
    with warnings.catch_warnings(), pytest.raises(holdout.HoldoutWarning) as raised:
        warnings.simplefilter("error")
        session.ask("age > 40", (0, 100))
    assert [entry.request_id for entry in session.history()] == [raised.value.request_id]


def test_a_hosted_run_reports_each_round_once_and_goes_on_after_an_interrupt(server):
    session = server.seat(ROWS, quiet(max_answers=2000, sigma=1e-4)).session("d")
    regression = holdout.Regression(
        loss="logistic", target="churned", features=[holdout.Expression("age", (18, 78))]
    )
    analyst = holdout.HostedAnalyst(
        regression=regression, rounds=10**6, scores=["(fit > 0.5) == churned"]
    )
    plan = session.check_run(analyst)

    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as raised:
        session.run(analyst, on_round=interrupt)
    rounds = []
    result = session.run(analyst, request_id=raised.value.request_id, on_round=rounds.append)
    assert [each.number for each in rounds] == list(range(plan.first_round, 10**6 + 1))
    assert result.budget.answers_used == plan.price > result.charged
    assert result.state[1] < -1 and result.scores[0].value > 0.75
    assert session.history()[0].hosted_analyst.regression.target.text == "churned"


# A fifth of the targets are 1. With residuals cut to c, the fit m solves 0.8 m = 0.2 c.
@pytest.mark.parametrize(("cut", "fit"), [(None, 0.2), (0.2, 0.05)])
def test_a_regressions_residuals_can_be_cut(server, cut, fit):
    rows = {"id": range(1000), "y": [1, 0, 0, 0, 0] * 200, "x": [0.5] * 1000}
    session = server.seat(rows, quiet(max_answers=5000, sigma=6e-5)).session("d")
    regression = holdout.Regression(
        loss="squared", target="y > 0", features=["x > 0"], max_residual=cut
    )
    analyst = holdout.HostedAnalyst(
        regression=regression, rounds=10**6, scores=["clamp(fit, 0, 1)"]
    )
    assert session.run(analyst).scores[0].value == approx(fit, abs=0.01)
