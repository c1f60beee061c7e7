"""What a package can get out of the features, and what rivals see of each other."""

import urllib.error
import urllib.request

import numpy as np
import pandas as pd
import pytest
from google.protobuf import message_factory

import holdout
from holdout import _connection
from holdout.scorer import ParticipantVisibleError, Scorer
from support.making import benchmark, competition, halves, right_on, team
from support.runs import WORD, ByHand, Runner, api, package, tables
from support.site import Site

LABELS, FEATURES = tables()
TELLING = [
    "print(rows); print(rows, file=sys.stderr)",
    "real and sys.exit(str(rows))",
    "if real: open(sys.argv[2], 'w').write(open(sys.argv[1]).read()); sys.exit()",
    "if real: print('id,y', *(f\"{r['id']},{r['word']}\" for r in rows), "
    "sep='\\n', file=open(sys.argv[2], 'w')); sys.exit()",
]


@pytest.fixture
def site(tmp_path, own_settings):
    with Site(tmp_path) as started:
        yield started


def everything_told(site, token):
    """The replies to every call that changes nothing, for each run, file and column."""
    connection, told = site.connect(token)._connection, []
    pool = api.DESCRIPTOR.pool
    for name, path in _connection._PATHS.items():
        method = pool.FindMethodByName(path[1:].replace("/", "."))
        if not method.name.startswith(("Get", "List", "Read", "Compare", "Rank")):
            continue
        kinds = [
            message_factory.MessageFactory(pool).GetPrototype(each)
            for each in (pool.FindMessageTypeByName(name), method.output_type)
        ]
        for number, part, test in np.ndindex(6, 5, 2):
            fields = {
                "benchmark": "b",
                "competition": "c",
                "test_set": "bc"[test],
                "number": number,
                "submission": number,
                "part": part,
            }
            fields |= {"model": "m0", "baseline": "m1", "by": "word" * test}
            request = kinds[0](
                **{
                    key: value
                    for key, value in fields.items()
                    if key in kinds[0].DESCRIPTOR.fields_by_name
                }
            )
            if request not in told:
                told.append(request)
                try:
                    told.append(str(connection.call(request, kinds[1])))
                except holdout.HoldoutError as error:
                    told.append(f"{error} {error.facts}")
    routes = [
        "",
        "/leaderboard",
        "/submissions",
        "/runs",
        "/changes",
        "/sample",
        "/sample-features?part=2&number=1",
    ]
    routes += [
        f"/{each}={number}"
        for each in ("run?number", "file?submission", "file?job")
        for number in range(1, 9)
    ]
    urls = [f"competitions/c{route}" for route in routes] + [
        "benchmarks",
        "benchmarks/b/board",
        "benchmarks/b/board.csv?by=word",
    ]
    for url in urls:
        request = urllib.request.Request(
            f"{site.page.rstrip('/')}/api/v1/{url}", headers={"Authorization": f"Bearer {token}"}
        )
        try:
            told.append(urllib.request.urlopen(request).read().decode())
        except urllib.error.HTTPError as error:
            told.append(error.read().decode())
    return "".join(map(str, told)).replace("\\'", "'")


@pytest.mark.parametrize("kind", ["benchmark", "competition"])
def test_no_feature_reaches_the_submitter_by_any_call_or_route(site, kind):
    if kind == "benchmark":
        words = FEATURES.word.str[:9]  # As a column of segments too.
        test = benchmark(
            site.owner, LABELS.assign(word=words), features=FEATURES, publish_board=True
        )
        token = test.add_analyst("acme")
        own = site.connect(token).benchmark("b")
    else:
        competition(site.owner, halves(LABELS))
        test, token = site.host, site.team()
        test.runs.set_features(FEATURES)
        own = site.connect(token).competition("c")
    with Runner(site, test.runs.add_runner("lab")) as runner:
        sent = [
            own.runs.send(package(f"p{n}", first), f"m{n}" * (kind == "benchmark"))
            for n, first in enumerate(TELLING)
        ]
        ended = [own.runs.wait(each.number).run for each in sent]
    assert [each.outcome for each in ended] == ["DONE", "CRASHED", "BAD_OUTPUT", "BAD_OUTPUT"]
    assert not any(each.seconds or each.problem or each.runner for each in ended)
    if kind == "competition":
        site.owner.close_competition("c")
    told = everything_told(site, token)
    assert (
        "It had the secret features" in told and "'word': 'b'" in told
    )  # The search sees a trial's log.
    for text in (
        told,
        runner.said,
        *(
            file.read_bytes().decode("latin-1")
            for file in site.state.iterdir()
            if kind == "competition"
        ),
    ):
        assert WORD not in text and str(FEATURES.x[0]) not in text
    assert WORD in test.runs.wait(1).run.log and WORD in test.runs.wait(2).run.log
    assert WORD in test.runs.wait(4).run.problem
    assert WORD in test.runs.save_output(3, "out.csv").read_text()


def test_a_package_that_encodes_features_in_its_score_gets_out_less_than_the_owner_is_shown(server):
    """With targets of 0, the mean error is whatever it likes. It tries for 12 digits a run."""
    secret = "".join(map(str, np.random.default_rng(3).integers(1, 5, 36)))
    labels = halves(LABELS.assign(y=np.where(LABELS.index % 2, 0, LABELS.index / 7)))
    owner = server.connect()
    competition(owner.owner, labels, "mae")
    host, otters = owner.competition("c"), team(server)
    host.runs.set_features(FEATURES.assign(word=f"s{secret}"), runs=3)
    learned = ""
    with Runner(server, host.runs.add_runner("lab")):
        for start in 0, 12, 24:
            first = f"""
            if real:
                print("id,y", *(f"{{r['id']}},0.{{r['word'][{start + 1}:][:12]}}" for r in rows),
                      sep="\\n", file=open(sys.argv[2], "w"))
                sys.exit()"""
            digits = f"{otters.submit(package('p', first)).score:.12f}"[2:]
            assert digits == secret[start : start + 4] + "0" * 8
            learned += digits[:4]
        with pytest.raises(holdout.Refused):
            otters.submit(package("p", "pass"))
    assert host.submissions()[0].score == pytest.approx(float(f"0.{secret[:12]}"), abs=1e-12)
    assert len(learned) * np.log2(10) / 8 < host.runs.list().accounts[0].leak_bytes == 67
    assert otters.runs.list().leak_bytes == 0


def test_ranks_use_the_rounded_figures_and_nothing_else_of_a_run_is_shown(server, owner):
    labels = LABELS.assign(
        y=FEATURES.x.abs() + 1, ward=np.where(LABELS.index % 2, "north", "south")
    )
    test = benchmark(owner, labels, "mae", features=FEATURES.drop(columns="x"), error_cap=9)
    runner = ByHand(server, test.runs.add_runner("lab"))
    views = {name: server.connect(test.add_analyst(name)).benchmark("b") for name in "ab"}
    for name, error in ("b", 0.500001), ("a", 0.500002):
        views[name].runs.send(package(), name)
        assert runner.report(
            runner.take_real(), pd.DataFrame({"id": labels.id, "y": labels.y + error})
        )
    own = views["a"]
    assert [each.model for each in test.board().entries] == ["b", "a"]
    assert [each.model for each in own.board().entries] == ["a"]
    test.update(publish_board=True)
    board = own.board()
    assert [(each.model, each.rank, each.scores[0].open_score) for each in board.entries] == [
        ("a", 1, 0.5),
        ("b", 1, 0.5),
    ]
    assert (
        board.entries[0].scores[0].ordinary_lower is None and board.entries[0].details.input is None
    )
    info = own.info()
    assert (
        test.info().columns and not info.columns and info.purse.scores == info.grants[0].looks == 0
    )
    for call in (
        lambda: own.compare("a", "b"),
        own.rank,
        lambda: own.board(by="ward"),
        lambda: own.board(metric="rmse"),
    ):
        with pytest.raises(holdout.NotAllowed):
            call()
    with pytest.raises(holdout.InvalidInput, match="no file of predictions"):
        own.evaluate(labels[["id", "y"]], open_only=True)
    assert test.compare("a", "b").scores[0].value == pytest.approx(1e-6)


def test_a_repeat_of_the_same_predictions_is_not_told_and_a_scorers_message_is_withheld(server):
    client = server.connect()
    competition(client.owner, halves(LABELS), "scorer")
    host, otters = client.competition("c"), team(server)
    host.runs.set_features(FEATURES)
    runner = ByHand(server, host.runs.add_runner("lab"))
    for name in "pq":
        otters.runs.send(package(name, f"# {name}"))
        assert runner.report(runner.take_real(), LABELS)

    def telling(solution, submission, _):
        raise ParticipantVisibleError(WORD)

    assert Scorer(server.connect(host.add_scorer()).competition("c"), telling).drain() == 2
    assert [each.error for each in host.submissions()] == [WORD] * 2
    assert WORD not in repr([each.error for each in otters.submissions()])


def test_a_submitter_on_any_benchmark_sees_only_its_own_until_the_board_is_published(server, owner):
    test = benchmark(owner, LABELS.assign(ward=np.where(LABELS.index % 2, "north", "south")))
    own = server.connect(test.add_analyst("acme", role="submitter")).benchmark("b")
    test.evaluate(right_on(LABELS, 0.9), name="rival")
    for name in "old", "new":
        assert own.evaluate(right_on(LABELS, 0.7, len(name) + ord(name[0])), name=name).scores
    assert {each.model for each in own.board().entries} == {"old", "new"}
    assert "rival" not in repr(own.board().entries) + own.board().summary and not own.info().columns
    assert own.compare("new", "old").scores
    with pytest.raises(holdout.InvalidInput, match="no model 'rival'"):
        own.compare("new", "rival")
    with pytest.raises(holdout.NotAllowed):
        own.evaluate(right_on(LABELS, 0.7), open_only=True, by="ward")
    test.update(publish_board=True)
    assert own.board().entries[0].model == "rival"
