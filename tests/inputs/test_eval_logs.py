"""The files of evaluation tools, made up in their formats, through both the CLI and Python."""

import bz2
import gzip
import io
import json
import lzma
import math
import socket
import struct
import tarfile
import threading
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import zstandard
from pytest import approx

import holdout
from support.programs import run

PROMPT = "Zanzibar-marker"
ITEMS = 60
GRADES = {"C": 1, "I": 0, "P": 0.5, "N": 0}


def grade(item, epoch=1):
    return "CCIPN"[(item * 7 + epoch * item // 3) % 5]


def harness(filters=("none",)):
    lines = [
        {
            "doc_id": item,
            "doc": {"question": PROMPT, "year": 1},
            "target": "3",
            "resps": [[PROMPT + "\ud83d"]],
            "filtered_resps": [PROMPT],
            "filter": name,
            "metrics": ["acc", "bleu"],
            "acc": float((item + place) % 3 == 0),
            "bleu": [PROMPT],
        }
        for place, name in enumerate(filters)
        for item in range(ITEMS)
    ]
    return "".join(json.dumps(line) + "\n" for line in lines)


def samples(epochs=1, scored=True):
    def scores(item, epoch):
        value = grade(item, epoch)
        several = {"value": {"style": 0.25, "odd": math.nan}}
        return {"match": {"value": value, "answer": PROMPT}, "judge": several} if scored else {}

    return [
        {
            "id": item,
            "epoch": epoch,
            "input": PROMPT,
            "messages": [{"content": PROMPT}],
            "scores": scores(item, epoch),
        }
        for epoch in range(1, epochs + 1)
        for item in range(ITEMS)
    ]


def zipped(members, zstd=True):
    """Written by hand, as Python's zipfile has no zstd before 3.14."""
    body = listing = b""
    for name, content in members:
        packed = zstandard.compress(content) if zstd else content
        sizes = zlib.crc32(content), len(packed), len(content), len(name)
        head = struct.pack("<5H3I2H", 63, 0, 93 * zstd, 0, 33, *sizes, 0)
        listing += b"PK\1\2?\0" + head + struct.pack("<3H2I", 0, 0, 0, 0, len(body)) + name.encode()
        body += b"PK\3\4" + head + name.encode() + packed
    counts = len(members), len(members), len(listing), len(body)
    return body + listing + b"PK\5\6" + struct.pack("<4H2IH", 0, 0, *counts, 0)


def inspect_log(name, all_samples, reducers=("mean",), reductions=()):
    header = {"version": 2, "eval": {"config": {"epochs_reducer": reducers}}, "plan": {}}
    if name.endswith(".json"):
        log = header | {"results": {}, "samples": all_samples, "reductions": reductions}
        Path(name).write_text(json.dumps(log, indent=2))
        return name
    members = [(f"samples/{each['id']}_epoch_{each['epoch']}.json", each) for each in all_samples]
    members += [("reductions.json", reductions), ("header.json", header)]
    # A member that ends just where a buffer of 128 KiB does is the hardest to unpack.
    sizes = {"header.json": 1 << 17, "samples/7_epoch_1.json": 1 << 18}
    contents = [
        (path, json.dumps(each).encode().ljust(sizes.get(path, 0))) for path, each in members
    ]
    Path(name).write_bytes(zipped(contents, zstd=name != "plain.eval"))
    return name


class Tap:
    """A proxy on loopback that keeps all that the client sends."""

    def __init__(self, server):
        self.sent = b""
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(
            target=self._accept, args=[int(server.address.split(":")[1])], daemon=True
        ).start()

    def _accept(self, port):
        while True:
            near, far = self._listener.accept()[0], socket.create_connection(("127.0.0.1", port))
            for ends in (near, far, True), (far, near, False):
                threading.Thread(target=self._copy, args=ends, daemon=True).start()

    def _copy(self, source, sink, keep):
        try:
            while data := source.recv(1 << 16):
                self.sent += data if keep else b""
                sink.sendall(data)
        except OSError:
            return


@pytest.fixture
def tap(server):
    return Tap(server)


@pytest.fixture
def opened(server):
    with pytest.warns(holdout.HoldoutWarning, match="60 rows are too few to show much"):
        return server.connect().owner.create_benchmark("b", {"id": range(ITEMS)}).items().open


@pytest.fixture(params=["cli", "python"])
def evaluate(request, server, tap, opened):
    """Gives the open scores, or the error's message. No prompt may be sent either way."""

    def by_cli(path, metrics=(), **options):
        flags = [
            word
            for name, value in options.items()
            for word in ("--" + name.replace("_", "-"), value)
        ]
        flags += [word for metric in metrics for word in ("--metric", metric)]
        done = run(
            "holdout",
            "evaluate",
            "b",
            path,
            "--name",
            "m",
            "--replace",
            "--json",
            *flags,
            check=False,
            HOLDOUT_SERVER=tap.address,
            HOLDOUT_TOKEN=server.token,
        )
        assert done.returncode in (0, 2), done.stderr
        return (
            done.stderr
            if done.returncode
            else [each["open_score"] for each in json.loads(done.stdout)["scores"]]
        )

    def by_python(path, **options):
        try:
            with holdout.connect(tap.address, server.token) as client:
                result = client.benchmark("b").evaluate(path, name="m", replace=True, **options)
        except holdout.InvalidInput as error:
            return str(error)
        assert "has seen the sealed items" in result.note
        return [score.open_score for score in result.scores]

    yield by_cli if request.param == "cli" else by_python
    assert tap.sent and PROMPT.encode() not in tap.sent


def test_the_tap_would_see_a_prompt(server, tap):
    holdout.connect(tap.address, server.token).owner.create_benchmark(
        "b", {"id": [1, 2], "q": [PROMPT] * 2}
    )
    assert PROMPT.encode() in tap.sent


def test_the_samples_of_lm_evaluation_harness(evaluate, opened):
    right = [
        np.mean([(item + place) % 3 == 0 for item in np.flatnonzero(opened)]) for place in (0, 1)
    ]
    Path("one.jsonl").write_text(harness())
    Path("one.jsonl.gz").write_bytes(gzip.compress(harness().encode()))
    Path("two.jsonl").write_text(harness(["strict", "flexible"]))
    assert (
        evaluate("one.jsonl", scores="acc")
        == evaluate("one.jsonl.gz", scores="acc")
        == approx(right[:1])
    )
    assert evaluate("one.jsonl").strip().endswith("It has `acc`.")
    assert "has no scores `ac`" in evaluate("one.jsonl", scores="ac")
    assert "number or a boolean" in evaluate("one.jsonl", scores="doc.question")
    assert "'flexible', 'strict'" in evaluate("two.jsonl", scores="acc")
    assert evaluate("two.jsonl", scores="acc", filter="flexible") == approx(right[1:])
    Path("cut.jsonl").write_text(harness()[:-30])
    assert "line 60" in evaluate("cut.jsonl", scores="acc")
    Path("results.json").write_text(
        json.dumps({"results": {"arc": {"acc,none": 0.5}}, "configs": {}}, indent=2)
    )
    assert "--log_samples" in evaluate("results.json", scores="acc")


@pytest.mark.parametrize("name", ["run.eval", "plain.eval", "run.json"])
def test_the_logs_of_inspect(evaluate, opened, name):
    runs = np.array(
        [[GRADES[grade(item, epoch)] for epoch in (1, 2, 3)] for item in np.flatnonzero(opened)]
    )
    passes = [1 - math.comb(3 - int(count), 2) / 3 for count in (runs == 1).sum(axis=1)]
    log = inspect_log(name, [samples(scored=False)[0], *samples(3)])
    assert evaluate(log, scores="match", metrics=["score", "pass@2"]) == approx(
        [runs.mean(), np.mean(passes)]
    )
    assert "only 3 runs" in evaluate(log, scores="match", metrics=["pass@4"])
    assert evaluate(log, scores="judge.style") == [0.25]
    assert "`judge.style`, `match`" in evaluate(log)
    assert "inspect score" in evaluate(inspect_log(name, samples(scored=False)), scores="match")
    assert "no samples" in evaluate(inspect_log(name, []), scores="match")

    failed = inspect_log(name, [*samples(2)[:-2], samples(2, scored=False)[-1]])
    assert "2 items are missing or without a score ('58', '59')" in evaluate(failed, scores="match")
    assert evaluate(failed, scores="judge.style", missing_as=0.25) == [0.25]
    assert "within the benchmark's range" in evaluate(failed, scores="match", missing_as=2)


@pytest.mark.parametrize("name", ["run.eval", "run.json"])
def test_inspects_epochs_are_reduced_as_the_log_says(evaluate, opened, name):
    runs = np.array([[GRADES[grade(item, epoch)] for epoch in (1, 2, 3)] for item in range(ITEMS)])
    values = {
        "max": runs.max(axis=1),
        "at_least_2": (runs == 1).sum(axis=1) // 2,
        "mean": runs.mean(axis=1),
    }
    reductions = [
        {
            "scorer": "match",
            "reducer": reducer,
            "samples": [
                {"value": value, "answer": PROMPT, "sample_id": item}
                for item, value in enumerate(each.tolist())
            ],
        }
        for reducer, each in values.items()
    ]
    log = inspect_log(name, samples(3), ["max"], reductions[:1])
    assert evaluate(log, scores="match") == approx([values["max"][opened].mean()])
    assert "lacks the reduced scores" in evaluate(
        inspect_log(name, samples(3), ["max"]), scores="match"
    )
    log = inspect_log(name, samples(3), list(values), reductions)
    assert "'at_least_2', 'max', 'mean'" in evaluate(log, scores="match")
    for reducer, each in values.items():
        assert evaluate(log, scores="match", filter=reducer) == approx([each[opened].mean()])


def test_the_per_instance_stats_of_helm(evaluate, opened):
    def entry(item, trial, name, value, split="test", **perturbed):
        stat = {"name": {"name": name, "split": split, **perturbed}, "count": 1, "mean": value}
        return {"instance_id": str(item), **perturbed, "train_trial_index": trial, "stats": [stat]}

    right = np.arange(2 * ITEMS).reshape(ITEMS, 2) % 3 == 0
    entries = [
        entry(item, trial, "exact_match", float(each))
        for (item, trial), each in np.ndenumerate(right)
    ]
    entries += [entry(item, 0, "num_prompt_tokens", 412.0) for item in range(ITEMS)]
    entries += [
        entry(item, 0, "exact_match", 0.0, perturbation={"name": "typos"}) for item in range(ITEMS)
    ]
    Path("stats.json").write_text(json.dumps(entries, indent=2))
    assert "`exact_match`, `num_prompt_tokens`" in evaluate("stats.json")
    assert evaluate("stats.json", scores="exact_match") == approx([right[opened].mean()])
    Path("stats.json").write_text(json.dumps([*entries, entry(99, 0, "exact_match", 1.0, "valid")]))
    assert "'test', 'valid'" in evaluate("stats.json", scores="exact_match")
    assert evaluate("stats.json", scores="exact_match", filter="test") == approx(
        [right[opened].mean()]
    )


def test_the_results_of_promptfoo(evaluate, opened):
    passed = np.arange(2 * ITEMS).reshape(ITEMS, 2) % 5 < 2
    results = [
        {
            "id": f"uuid-{item}-{prompt}",
            "testIdx": item,
            "promptIdx": prompt,
            "vars": {"question": PROMPT, "year": 1},
            "response": {"output": PROMPT},
            "success": bool(each),
            "namedScores": {"tone": 0.5},
        }
        for (item, prompt), each in np.ndenumerate(passed)
    ]
    summary = {"version": 3, "prompts": [{"raw": PROMPT}], "results": results, "stats": {}}
    Path("out.json").write_text(
        json.dumps({"evalId": "e", "results": summary, "config": {}}, indent=2)
    )
    Path("out.jsonl").write_text("".join(json.dumps(each) + "\n" for each in results))
    for name in "out.json", "out.jsonl":
        assert "It has `namedScores.tone`, `success`." in evaluate(name)
        assert "'0', '1'" in evaluate(name, scores="success")
        assert evaluate(name, scores="success", filter="1") == approx([passed[opened, 1].mean()])
        assert evaluate(name, scores="namedScores.tone", filter="0") == [0.5]


def test_the_run_report_of_swe_bench(evaluate, opened):
    kinds = "resolved", "unresolved", "error", "empty_patch", "incomplete"
    report = {
        f"{kind}_ids": [str(item) for item in range(place, ITEMS, 5)]
        for place, kind in enumerate(kinds)
    }
    report |= {
        "total_instances": ITEMS,
        "completed_ids": report["resolved_ids"],
        "schema_version": 2,
    }
    Path("agent.run.json").write_text(json.dumps(report, indent=4))
    assert "It has `resolved`." in evaluate("agent.run.json")
    assert evaluate("agent.run.json", scores="resolved") == approx(
        [(np.flatnonzero(opened) % 5 == 0).mean()]
    )


def test_repeated_ids_are_runs_only_where_nothing_else_could_be_meant(evaluate, opened):
    lines = [
        {"id": item, "completion": PROMPT, "passed": run == 0}
        for item in range(5, ITEMS)
        for run in range(4)
    ]
    Path("samples.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    assert "repeated" in evaluate("samples.jsonl", scores="passed", missing_as=0)
    passes = evaluate("samples.jsonl", scores="passed", missing_as=0, metrics=["pass@2"])
    assert passes == approx([0.5 * (np.flatnonzero(opened) >= 5).mean()])
    Path("joined.jsonl").write_text(2 * harness())
    assert "files were joined" in evaluate("joined.jsonl", scores="acc", metrics=["pass@2"])


def test_scores_by_a_column_of_the_file(evaluate, opened):
    even = np.arange(ITEMS) % 2 == 0
    table = pd.DataFrame(
        {"id": range(ITEMS), "ok": even * 1.0000000002, "level": np.where(even, "easy", "hard")}
    )
    table.assign(prompt=PROMPT).to_json("s.json", orient="records")
    assert evaluate("s.json", scores="ok", by="level") == [approx(even[opened].mean()), 1, 0]


def tarred(content):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        member = tarfile.TarInfo("s.jsonl")
        member.size = len(content)
        archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


PACKINGS = {
    "bzip2 -1": (lambda log: bz2.compress(log, 1), True),
    "xz": (lzma.compress, True),
    "zstd": (lambda log: zstandard.compress(log[:999]) + zstandard.compress(log[999:]), True),
    "pzstd": (lambda log: b"P*M\x18\4\0\0\0\0\0\0\0" + zstandard.compress(log), True),
    "a Mac's zip": (lambda log: zipped([("__MACOSX/._s.jsonl", b"x"), ("s.jsonl", log)]), True),
    "UTF-16": (lambda log: log.decode().encode("utf-16"), True),
    "a zip of a folder": (
        lambda log: zipped([("results.json", b"{}"), ("s.jsonl", log)], zstd=False),
        False,
    ),
    "tar": (tarred, False),
    "twice": (lambda log: gzip.compress(gzip.compress(log, 0), 0), False),
    "lz4": (
        lambda log: b'\4"M\x18`@\x82' + struct.pack("<I", len(log) | 1 << 31) + log + bytes(4),
        False,
    ),
    "lzma": (
        lambda log: lzma.compress(log + np.random.default_rng(1).bytes(999), lzma.FORMAT_ALONE),
        False,
    ),
    "damaged zstd": (lambda log: zstandard.compress(log)[:4] + log, False),
    "below a message": (lambda log: b"INFO starting\n" + log, False),
    "another tool": (lambda log: json.dumps({"request_states": [PROMPT]}).encode(), False),
}


@pytest.mark.parametrize(("pack", "is_read"), PACKINGS.values(), ids=PACKINGS)
def test_however_a_log_is_packed_no_prompt_is_sent(evaluate, owner, pack, is_read):
    owner.delete_benchmark("b")
    test = owner.create_benchmark("b", {"id": range(ITEMS), "y": np.arange(ITEMS) % 2})
    Path("log").write_bytes(pack(harness().encode()))
    assert ("It has `acc`" in evaluate("log")) == is_read
    if is_read:
        right = (np.flatnonzero(test.items().open) % 3 == 0).mean()
        assert evaluate("log", scores="acc") == approx([right])


def test_a_table_of_scores(evaluate, opened):
    table = pd.DataFrame(
        {"id": range(ITEMS), "prompt": PROMPT + ',\n"x"', "ok": np.arange(ITEMS) % 4 == 0}
    )
    table.to_csv("s.csv", index=False, sep=";", encoding="utf-16")
    table.to_json("s.json", orient="records", indent=1)
    assert (
        evaluate("s.csv", scores="ok")
        == evaluate("s.json", scores="ok")
        == approx([table.ok[opened].mean()])
    )
    assert "number or a boolean" in evaluate("s.csv", scores="prompt")
    pd.concat([table, table[:1]]).assign(big=7).to_csv("s.csv", index=False)
    assert "1 item is repeated ('0')" in evaluate("s.csv", scores="ok")
    assert "not scored by a number in 0:1" in evaluate("s.csv", scores="big")
    Path("s.csv").write_text("id,out,ok\n" + "".join(f'{item},",1\n' for item in range(ITEMS)))
    assert "opens a cell that runs on" in evaluate("s.csv", scores="ok", missing_as=0)
    Path("s.csv").write_text("id,ok,ok\n0,0,1\n")
    assert "names the column `ok` twice" in evaluate("s.csv", scores="ok", missing_as=0)
    Path("s.csv").write_text("ID;OK\n" + "".join(f"{item};12,5%\n" for item in range(ITEMS)))
    assert evaluate("s.csv", scores="ok") == [0.125]


def test_python_takes_frames_and_arrays_of_scores(server, opened):
    test, right = server.connect().benchmark("b"), np.arange(ITEMS) % 4 == 0
    frame = pd.DataFrame({"id": range(ITEMS), "prompt": PROMPT, "ok": right})
    assert test.evaluate(frame, scores="ok", name="a").scores[0].open_score == approx(
        right[opened].mean()
    )
    assert test.evaluate(right, ids=frame.id, name="a").looks == 0


def test_check_prints_the_mean_over_all_items_and_sends_nothing(server):
    test = server.connect().owner.create_benchmark("items", pd.DataFrame({"id": range(ITEMS)}))
    log = inspect_log("run.eval", samples(3))
    mean = np.mean([GRADES[grade(item, epoch)] for item in range(ITEMS) for epoch in (1, 2, 3)])
    command = "holdout", "evaluate", "items", log, "--scores", "match", "--check", "--json"
    printed = run(*command, HOLDOUT_SERVER=server.address, HOLDOUT_TOKEN=server.token).stdout
    assert json.loads(printed)["scores"][0]["value"] == approx(mean)
    assert test.board().models == 0


def test_a_log_that_has_become_a_table_is_not_sent_either(evaluate, server, owner, tap):
    owner.delete_benchmark("b")
    owner.create_benchmark("b", {"id": range(ITEMS), "y": np.arange(ITEMS) % 2})
    records = [json.loads(line.replace("\\ud83d", "")) for line in harness().splitlines()]
    pd.DataFrame(records).rename(columns={"target": "id"}).to_csv("log.csv", index=False)
    assert "`acc`" in evaluate("log.csv")
    for table in records, pd.DataFrame(records):
        with pytest.raises(holdout.InvalidInput, match="It has `acc`"):
            holdout.connect(tap.address, server.token).benchmark("b").evaluate(table, name="m")
