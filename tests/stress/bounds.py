#!/usr/bin/env -S PYTHONPATH=tests:client/python /usr/bin/python3 -B
"""Sends about the largest request of each kind that the server's flags allow, 16 at a time.

tests/stress/bounds.py [KIND...] fails if the server's peak passes 1.25 times those flags.
"""

import collections
import functools
import gzip
import os
import sys
import tarfile
import tempfile
import time
import urllib.request
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir
from pathlib import Path

import grpc
import numpy as np
import pandas as pd

import holdout
from holdout.v1.analyst_service_pb2 import QueryRequest
from support.making import benchmark, rows
from support.programs import BUILD, quiet
from support.runs import package, tables
from support.site import Site

UPLOAD_MB, CACHE_MB, AT_ONCE = 600, 100, 16
RANDOM = np.random.default_rng(1)


@functools.cache
def long_files(count=1_500_000):
    """The paths of labels, and of predictions for them."""
    rows(count, part=RANDOM.integers(200, size=count)).to_csv("parts.csv", index=False)
    rows(count).to_csv("labels.csv", index=False)
    pd.DataFrame({"id": range(count), "y": RANDOM.random(count)}).to_csv("p.csv", index=False)
    return "labels.csv", "p.csv"


def sessions(site, table, **options):
    site.owner.add_dataset("d", table, quiet(max_answers=10**6, sigma=1), id="id", **options)
    return [site.connect(site.owner.add_analyst(f"a{i}", "d")).session("d") for i in range(AT_ONCE)]


def analysts(site, test):
    return [site.connect(test.add_analyst(f"a{i}")).benchmark("b") for i in range(AT_ONCE)]


def teams(site):
    return [site.connect(site.team(f"t{i}")).competition("c") for i in range(AT_ONCE)]


def fetch(url):
    with urllib.request.urlopen(url) as reply:
        return reply.read()


def strangers(site):
    """Each sends many long messages at once, with no token."""
    message = QueryRequest(where="x" * 3_900_000).SerializeToString()

    def flood(_):
        with grpc.insecure_channel(
            site.address, [("grpc.use_local_subchannel_pool", 1)]
        ) as channel:
            ask = channel.unary_unary("/holdout.v1.AnalystService/Query")
            assert all(each.exception() for each in [ask.future(message) for _ in range(60)])

    return flood


def long_queries(site):
    each = sessions(site, rows(2000))
    texts = ["+".join(f"{n}*y" for n in range(k, k + 30_000)) + ">0" for k in range(12)]
    return lambda i: each[i].query(texts)


def many_expressions(site):
    each = sessions(site, rows(2000))
    texts = ["+".join(f"{n}*y" for n in range(k, k + 15)) + ">0" for k in range(20_000)]
    return lambda i: each[i].query(texts)


def tables_of_means(site):
    each = sessions(site, rows(20_000, x=RANDOM.integers(10_000, size=20_000)))
    return lambda i: each[i].query("y > 0", by={"x": [n / 10_000 for n in range(1, 9999)]})


def own_columns(site):
    each = sessions(site, long_files()[0])
    return lambda i: each[i].ask("with.y > 0.5", with_=long_files()[1])


def long_filters(site):
    each = sessions(site, rows(1000))
    where = "+".join(f"{n}*y" for n in range(1000)) + ">0"
    return lambda i: each[i].query([f"y > {n}" for n in range(650)], where=where)


def quantiles(site):
    each = sessions(site, rows(1000))
    text = "(" + "+".join(f"{n}*y" for n in range(450)) + ">0)"
    return lambda i: each[i].query(text, quantiles=[n / 200 for n in range(1, 200)])


def many_metrics(site):
    rows(200_000).to_csv("p.csv", index=False)
    each = sessions(site, "p.csv")
    return lambda i: each[i].score(["accuracy"] * 100, "p.csv", target="y")


def hosted_runs(site):
    each = sessions(site, rows(1000))
    features = ["+".join(f"{n}*y" for n in range(k, k + 15)) + ">0" for k in range(200)]
    regression = holdout.Regression(loss="logistic", target="y > 0", features=features)
    return lambda i: each[i].run(holdout.HostedAnalyst(regression=regression, rounds=2))


def packed_files(site):
    each = sessions(site, rows(20_000))
    wide = pd.DataFrame(np.zeros((20_000, 600), int)).add_prefix("c").rename_axis("id")
    Path("wide.csv.gz").write_bytes(gzip.compress(wide.to_csv().encode()))
    return lambda i: each[i].ask("c1 > 0", with_="wide.csv.gz")


def submissions(site):
    site.create("auc", long_files()[0])
    each = teams(site)
    return lambda i: each[i].submit(long_files()[1])


def rescorings(site):
    site.create("auc", long_files()[0])
    teams(site)[0].submit(long_files()[1])
    return lambda i: site.host.rescore(long_files()[0])


def evaluations(site):
    long_files()
    test = benchmark(site.owner, "parts.csv", ["auc", "log-loss", "f1"], public_columns=["part"])
    each = analysts(site, test)
    return lambda i: each[i].evaluate("p.csv", name=f"m{i}", by="part")


def comparisons(site):
    frame = rows(60_000, classes=range(100))
    test = benchmark(site.owner, frame, ["log-loss", "macro-f1"])
    for name in "ab":
        shares = pd.DataFrame(RANDOM.dirichlet(np.ones(100), len(frame)), dtype="float32")
        test.evaluate(shares.rename(columns=str), ids=frame.id, name=name, open_only=True)
    each = analysts(site, test)
    return lambda i: each[i].compare("a", "b", better_by=-0.1 - i / 100)


def many_models(site, count, length):
    frame = rows(length)
    test = benchmark(site.owner, frame, "brier", publish_board=True)
    for n in range(count):
        guesses = (frame.y * n / count + RANDOM.random(length) * (1 - n / count)).to_numpy()
        test.evaluate(guesses, ids=frame.id, name=f"model-{n}")
    return test


def rankings(site):
    each = analysts(site, many_models(site, 500, 1000))
    return lambda i: each[i].rank(debt=1)


def finals(site):
    test = many_models(site, 201, 10_000)
    return lambda i: test.final([f"model-{n + 1}" for n in range(200)], against="model-0", yes=True)


def boards(site):
    many_models(site, 5000, 1000)
    return lambda i: fetch(f"{site.page}api/v1/benchmarks/b/board.csv?segment=&by=&n={i}")


def leaderboards(site):
    site.create(description="|a" * 8000 + "\n" + "|-" * 8000 + "\nx" * 15_000)
    site.crowd(3000)
    site.owner.close_competition("c")
    roster = pd.DataFrame({"team": [f"Team {n % 3000}" for n in range(300_000)]})
    pages = (f"{site.page}api/v1/competitions/c/{page}" for page in ("leaderboard", "description"))
    works = [functools.partial(fetch, page) for page in pages]
    works += [site.host.similar, lambda: site.host.grades(roster[:100_000])]
    return lambda i: works[i % 4]()


def new_test_sets(site):
    labels = long_files()[0]
    works = (
        lambda i: site.owner.add_dataset(f"d{i}", labels, id="id"),
        lambda i: site.owner.create_benchmark(f"b{i}", labels, new_split=True),
        lambda i: site.owner.create_competition(f"c{i}", labels, holdout.Rules("auc")),
    )
    return lambda i: works[i % 3](i)


def revisions(site):
    test = benchmark(site.owner, long_files()[0])
    smaller = rows(1_500_000)[:-100]
    smaller.to_csv("smaller.csv", index=False)
    return lambda i: test.revise("smaller.csv")


def data_files(site):
    site.create("auc", long_files()[0])
    return lambda i: site.host.add_file(long_files()[1])


def features(site):
    test = benchmark(site.owner, long_files()[0])
    pd.read_csv("p.csv").rename(columns={"y": "x"}).to_csv("features.csv", index=False)
    return lambda i: test.runs.set_features("features.csv")


def packages(site):
    labels, table = tables()
    test = benchmark(site.owner, labels)
    test.runs.set_features(table)
    Path(package(), "weights").write_bytes(RANDOM.bytes(100 << 20))
    with tarfile.open("p.tar", "w") as archive:
        archive.add("p")
    each = analysts(site, test)
    return lambda i: each[i].runs.send("p.tar", f"m{i}")


KINDS = (
    *(long_queries, many_expressions, long_filters, tables_of_means, quantiles, many_metrics),
    *(own_columns, hosted_runs, packed_files, strangers),
    *(submissions, rescorings, evaluations, comparisons, rankings, finals, boards, leaderboards),
    *(new_test_sets, revisions, data_files, features, packages),
)


def peak_of(kind):
    flags = "--upload-memory", f"{UPLOAD_MB}MB", "--cache-memory", f"{CACHE_MB}MB"
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder), *flags) as site:
        work = kind(site)

        def outcome(i):
            try:
                work(i)
            except (holdout.HoldoutError, OSError) as error:
                return str(error)[:70]
            return "answered"

        Path(f"/proc/{site.pid}/clear_refs").write_text("5")
        start = time.perf_counter()
        with ThreadPoolExecutor(AT_ONCE) as pool:
            outcomes = collections.Counter(pool.map(outcome, range(AT_ONCE)))
        took, peak = time.perf_counter() - start, site.status("VmHWM")
        print(f"{kind.__name__}: {peak:.0f} MB, {took:.0f} s, {dict(outcomes)}", flush=True)
        assert outcomes["answered"] > 0
        return peak


if __name__ == "__main__":
    os.environ["PATH"] = f"{BUILD / 'bin'}:{os.environ['PATH']}"
    warnings.simplefilter("ignore", holdout.HoldoutWarning)
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        peaks = [
            peak_of(kind) for kind in KINDS if kind.__name__ in (sys.argv[1:] or [kind.__name__])
        ]
    if max(peaks) > 1.25 * (UPLOAD_MB + CACHE_MB):
        sys.exit("The server took more than its flags allow.")
