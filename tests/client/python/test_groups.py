"""Tables, quantiles and what the owner publishes, from Python and from the command line."""

import io
import json

import numpy as np
import pandas as pd
import pytest

import holdout
from support.programs import run

RANDOM = np.random.default_rng(1)
ROWS = pd.DataFrame(
    {
        "age": RANDOM.integers(17, 91, 6000),
        "school": RANDOM.choice(["college", "none", "=high"], 6000),
        "sex": RANDOM.choice(["f", "m"], 6000),
    }
)
ROWS["hours"] = 20 + 10 * (ROWS.school == "college") + ROWS.age / 5
ROWS.loc[:2, "school"] = "Hogwarts"
PUBLISH = {"school": None, "sex": None, "age": (17, 90), "hours": (1, 99)}
QUIET = holdout.Policy(
    sigma=1e-5, epsilon=1e6, accountant="tight", max_answers=200, confidence=0.9999999
)


def sit(server, policy=QUIET, publish=PUBLISH, rows=ROWS):
    server.connect().owner.add_dataset("census", rows, policy, publish=publish)
    token = server.connect().owner.add_analyst("a", "census")
    return server.connect(token).session("census"), token


@pytest.fixture
def cli(server):
    def call(*words, token=server.token):
        return run("holdout", *words, HOLDOUT_SERVER=server.address, HOLDOUT_TOKEN=token).stdout

    return call


@pytest.mark.filterwarnings("ignore:.*few rows hold")
class TestWithARareValue:
    def test_a_cross_table_costs_four_answers_and_a_rare_value_stays_secret(self, server):
        session, _ = sit(server)
        assert session.dataset().columns[1].values == ("=high", "college", "none")
        table = session.query(count=True, by=["school", "sex"], request_id="r")
        expected = ROWS[3:].groupby(["school", "sex"]).size().to_dict()
        assert table.to_frame().value.round().to_dict() == expected | {("(other)", "(other)"): 3}
        assert table.price == 4
        again = session.query(count=True, by=["school", "sex"], request_id="r")
        assert again.answers == table.answers and again.budget.answers_used == 4

    def test_means_by_bins_and_quantiles_need_no_range(self, server):
        session, _ = sit(server)
        table = session.query("hours", by={"age": [30, 60]}, where="sex == 'f'", spend=2)
        women = ROWS[ROWS.sex == "f"]
        bins = pd.cut(women.age, [0, 30, 60, 100], right=False)
        exact = women.hours.groupby(bins, observed=True).mean().to_numpy()
        frame = table.to_frame()
        assert list(frame.index) == ["under 30", "30 to under 60", "60 or more"]
        assert frame.value.to_numpy() == pytest.approx(exact, abs=0.03)
        assert ((frame.table_lower < exact) & (exact < frame.table_upper)).all()
        assert table.price == 12
        for answer in session.query("age", quantiles=[0.1, 0.5]):
            assert answer.value == pytest.approx(ROWS.age.quantile(answer.quantile), abs=0.1)
            assert answer.lower < answer.value < answer.upper

    def test_a_cell_that_is_mostly_noise_says_so_and_a_check_says_what_would_serve(self, server):
        session, _ = sit(server, holdout.Policy())
        with pytest.warns(holdout.HoldoutWarning, match="which is too much"):
            plan = session.check("hours", by="school", count=True)
        assert plan.price == 8 and session.budget().answers_used == 0
        table = session.query("hours", by="school", count=True)
        assert plan.forecasts[0].noise == pytest.approx(table[0].noise)
        empty = session.query("hours", by={"age": range(100, 160)})[1:]
        lost = [each for each in empty if repr(each).startswith("mostly noise")]
        assert len(lost) > 54 and np.median([abs(each.value - 50) for each in lost]) < 20
        pytest.importorskip("matplotlib").use("agg")
        assert table.plot("hours").get_yticklabels()[-1].get_text() == "(other)"

    @pytest.mark.parametrize(
        ("asked", "why"),
        [
            ({"by": {"age": range(101), "hours": range(101)}}, "limit of 10000 cells"),
            ({"by": "age"}, "give the edges of bins"),
            ({"by": {"age": [40, 30]}}, "edges that rise"),
            ({"by": ["sex", "sex"]}, "twice"),
            ({"spend": 0}, "must be from 1"),
            ({"quantiles": [50]}, "0.5 is for the median"),
        ],
    )
    def test_a_slip_is_refused_for_nothing(self, server, asked, why):
        session, _ = sit(server)
        with pytest.raises(holdout.InvalidInput, match=why):
            session.query("hours", **asked)
        assert session.budget().answers_used == 0

    def test_a_mechanism_that_the_proof_does_not_cover_pays_for_each_cell(self, server):
        session, _ = sit(server, holdout.Policy(mechanism="truncated-gaussian"))
        assert session.query(count=True, by=["school", "sex"]).price == 7
        with pytest.raises(holdout.InvalidInput, match="needs gaussian or laplace"):
            session.query("hours", spend=2)


def test_a_regression_takes_the_published_ranges_and_gives_the_columns_own_units(server):
    session, _ = sit(server, publish={"age": (17, 90), "hours": (1, 99)})
    regression = holdout.Regression(loss="squared", target="hours", features=["age"], ridge=0.3)
    fit = session.run(holdout.HostedAnalyst(regression=regression, rounds=20))
    at_the_ends = fit.coefficients[0] + fit.coefficients[1] * np.array([17, 90])
    assert at_the_ends == pytest.approx(50 + 49 * (fit.state[0] + np.array([-1, 1]) * fit.state[1]))


def test_the_owner_publishes_later_and_the_analyst_gets_bars_csv_and_mock_rows(server, cli):
    session, token = sit(server, publish=())
    ROWS.to_csv("rows.csv", index=False)
    with pytest.raises(holdout.InvalidInput, match="needs the dataset's `file`"):
        server.connect().owner.update_dataset("census", "sex")
    assert (
        server.connect().owner.update_dataset("census", "sex", ROWS, check=True).columns[2].values
    )
    assert not session.dataset().columns[2].values
    flags = "--publish school --publish age=17:90 --publish-value school=Hogwarts --file rows.csv"
    assert "school: =high, Hogwarts, college, none" in cli(
        "dataset", "update", "census", *flags.split()
    )
    assert "age: 17 to 90" in cli("dataset", "show", "census", token=token)
    mock = pd.read_csv(io.StringIO(cli("dataset", "mock", "census", token=token)))
    assert set(mock.school) == set(ROWS.school) and set(mock.age) == set(ROWS.age)

    def query(*words):
        return cli("query", session.session_id, "--count", *words, token=token)

    lines = query("--by", "age=54").splitlines()
    assert "IN THE POPULATION" in lines[0] and "IN THIS TABLE" in lines[0]
    assert lines[1].startswith("under 54") and "#" * 25 in lines[1]
    table = pd.read_csv(io.StringIO(query("--by", "school", "--csv")), index_col=0)
    assert round(table.value["'=high"]) == (ROWS.school == "=high").sum()
    cell = json.loads(query("--by", "school", "--by", "age=54", "--json"))["answers"][0]
    assert cell["segment"] == "=high / under 54" and cell["lower"] < cell["table_lower"]


def test_a_file_whose_other_columns_keep_no_text_is_checked_for_repeated_people(server):
    ROWS.assign(person=ROWS.index // 3 * 7 + 1000).to_csv("rows.csv", index=False)
    with pytest.raises(holdout.InvalidInput, match="`person`"):
        server.connect().owner.add_dataset("census", "rows.csv", publish="sex")
