"""Runs what the README and the guides show, on made-up files, and compares what they print."""

import contextlib
import json
import re
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import holdout
from support.programs import BUILD, ROOT, customers, run
from support.runs import Runner

# Each is a test of its own.
ELSEWHERE = ("deploy/quickstart.sh", "tests/run.sh")
TOKEN, SESSION = r"hd_[0-9a-f]{64}", r"s-[0-9a-f]{16}"


def steps(page):
    """Each command of the page, in order, with its language and the lines shown as its output."""
    for kind, text in re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S):
        if kind == "console":
            for exchange in re.split(r"^\$ ", text, flags=re.M)[1:]:
                command, *shown = exchange.splitlines()
                yield "sh", command, shown
        elif not text.startswith(("docker ", *ELSEWHERE)):  # tests/container/ runs the image.
            yield kind, text, []


def shape(text):
    """Without what varies from run to run."""
    return " ".join(re.sub(rf"{SESSION}|#+|-?\d[\d.]*(e-\d+)?", "#", text).split())


class Reader:
    """Follows a page, and pastes in the token and the session that it was last given."""

    def __init__(self):
        self.printed = ""

    def last(self, pattern):
        return (re.findall(pattern, self.printed) or [""])[-1]

    def follow(self, page, analyst_from=(), owner_from=(), before=None):
        """It changes its role at the commands that start so, and `before` has work between."""
        variables, program = {}, ""
        for kind, command, shown in steps(page):
            if kind == "python":
                program += command
                continue
            if command.startswith(analyst_from):
                variables["HOLDOUT_TOKEN"] = self.last(TOKEN)
            if command.startswith(owner_from):
                variables = {}
            for start, work in (before or {}).items():
                if command.startswith(start):
                    work()
            command = re.sub(SESSION, self.last(SESSION), command)
            output = run("bash", "-ec", command, stdin=self.last(TOKEN), **variables).stdout
            self.printed += output
            for line in shown:
                assert shape(line) in shape(output), output
        self.printed += run(sys.executable, "-c", program).stdout
        return self.printed


@pytest.fixture(autouse=True)
def checkout(tmp_path, monkeypatch):
    """The working folder is like a checkout, with the Python client installed."""
    Path("client").symlink_to(ROOT / "client")
    Path("bin").mkdir()
    Path("bin/python3").symlink_to(sys.executable)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=":")
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "client/python"))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")


@pytest.fixture
def owner(server):
    run("holdout", "login", server.address, stdin=server.token)
    return server


def two_models(rows=10_000):
    """Writes test.csv, and the probabilities of a fair model and of a good one."""
    random = np.random.default_rng(5)
    truth = pd.DataFrame({"id": range(rows), "region": random.choice(["north", "south"], rows)})
    y = random.integers(2, size=rows)
    truth.assign(y=y).to_csv("test.csv", index=False)
    noise = random.normal(size=rows)
    for name, signal in ("forest", 1.25), ("boosted", 2.5):
        p = 1 / (1 + np.exp(-signal * (signal * (y - 0.5) + noise)))
        truth[["id"]].assign(p=p).to_csv(f"{name}.csv", index=False)


def test_the_benchmarks_page(owner):
    two_models()
    printed = Reader().follow("docs/benchmarks.md")
    assert printed.endswith("boosted is at least as good as forest in auc.\n")


def test_the_page_that_goes_on_from_it(owner):
    two_models()
    printed = " ".join(Reader().follow("docs/decisions.md").split())
    assert "at edition 2" in printed and "new beats prod: the difference" in printed


def test_the_readme(monkeypatch):
    two_models()
    rows = customers(50_000)
    rows.to_csv("customers.csv", index=False)
    rows[["id", "churned"]].to_csv("solution.csv", index=False)
    with socket.create_server(("127.0.0.1", 0)) as free:
        monkeypatch.setenv("HOLDOUT_SERVER", f"127.0.0.1:{free.getsockname()[1]}")
    # The README's server is moved off its usual port, and notes its id so that it can be ended.
    moved = f"""[[ $* == *--http* ]] || exec {BUILD}/bin/holdoutd "$@"
        echo $$ > pid
        exec {BUILD}/bin/holdoutd "${{@/:8080/:0}}" --listen "$HOLDOUT_SERVER" &> log"""
    Path("bin/holdoutd").write_text(f"#!/bin/bash\n{moved}\n")
    Path("bin/holdoutd").chmod(0o755)
    try:
        printed = Reader().follow("README.md")
    finally:
        subprocess.run(["bash", "-c", 'kill -9 "$(< pid)"'])
    verdict = re.search(r"^    (Shown, .*)", (ROOT / "README.md").read_text(), re.M)[1]
    assert printed.endswith(verdict + "\n")


def test_the_sessions_page(owner):
    rows = customers(50_000)
    rows.to_csv("customers.csv", index=False)
    rows[["id"]].assign(p=rows.age < 35).to_csv("predictions.csv", index=False)
    printed = Reader().follow("docs/sessions.md", analyst_from="holdout session open")
    assert "42 answers used, 58 left" in printed


def test_the_class_competition(owner):
    rows = customers(6000).rename(columns={"churned": "income"})
    rows.assign(income=np.where(rows.income, ">50K", "<=50K")).to_csv("adult.csv.gz", index=False)
    names = ['Ann, "Bo"', "=Otters", *(f"Team {number}" for number in range(3, 31))]
    pd.DataFrame({"student": range(1, 31), "team": names}).to_csv("roster.csv", index=False)
    Path("task.md").write_text("Predict the **income**.")

    def compete():
        for number, name in enumerate(names, 1):
            token = owner.connect().competition("census").join(name, "otter-42")
            team = owner.connect(token).competition("census")
            test = pd.read_csv(team.download("data")[1])
            assert list(test) == ["id", "age", "plan"]
            team.submit(np.where(test.age < 18 + 2 * number, ">50K", "<=50K"), ids=test.id)
        mended = pd.read_csv("solution.csv")
        mended.loc[:20, "income"] = ">50K"
        mended.to_csv("mended.csv", index=False)

    Reader().follow(
        "docs/class-competition.md", before={"holdout competition update census --join": compete}
    )
    grades = pd.read_csv("grades.csv", index_col="student")
    assert (grades.status[9], grades.ranked_as[4]) == ("disqualified", "Team 3")
    assert grades["rank"].idxmin() in range(6, 15) and grades["rank"].idxmax() in (29, 30)
    assert (grades.baselines_beaten[10], grades.baselines_beaten[30]) == (1, 0)


def test_the_ci_gate(owner):
    ids = np.arange(20_000)
    labels = np.random.default_rng(3).choice(["<=50K", ">50K"], len(ids))
    pd.DataFrame({"id": ids, "income": labels}).to_csv("other-solution.csv", index=False)
    two_models()
    for made, shown in ("test", "solution"), ("forest", "old"), ("boosted", "new"):
        Path(f"{made}.csv").rename(f"{shown}.csv")

    def pair(name, gain):
        other = np.where(labels == ">50K", "<=50K", ">50K")
        old, new = (np.where(ids % 100 < share, labels, other) for share in (80, 80 + gain))
        pd.DataFrame({"id": ids, "old": old, "new": new}).to_csv(name, index=False)
        return name

    pair("paired.csv", 5)
    reader = Reader()
    reader.follow(
        "docs/ci-gate.md",
        analyst_from=("holdout evaluate gate new", "client/examples/ci_gate.sh"),
        owner_from="holdout dataset add",
    )
    token = reader.last(TOKEN)
    session = owner.connect(token).session("test")
    script = "client/examples/ci_gate.sh", "test", "income"

    def gate(*arguments):
        done = run(*script, *arguments, check=False, HOLDOUT_TOKEN=token)
        budget = session.budget()
        return done.returncode, budget.answers_used, budget.corrections_used

    assert gate("paired.csv") == (0, 1, 0)
    assert gate(pair("same.csv", 0), 0.01, 0.002) == (5, 2, 0)
    assert gate(pair("worse.csv", -9)) == gate("worse.csv") == (5, 3, 1)
    Path("spelt.csv").write_text(Path("paired.csv").read_text().replace(">50K,", ">50k,"))
    spelt = run(*script, "spelt.csv", check=False, HOLDOUT_TOKEN=token)
    assert "each often give a label that the other never does" in spelt.stderr
    assert run(*script, "paired.csv", check=False, HOLDOUT_TOKEN="hd_wrong").returncode == 4
    assert [entry.answers[0].verdict for entry in session.history()[1:3]] == ["UNDECIDED", "MISSED"]


def test_the_private_benchmark(owner):
    two_models()
    ids = range(2000)
    pd.DataFrame({"id": ids, "subject": ["law", "math"] * 1000}).to_csv("items.csv", index=False)
    samples = pd.DataFrame({"doc_id": ids, "resps": "a prompt", "acc": [1.0, 0, 0, 1, 1] * 400})
    samples.to_json("samples_arc.jsonl", orient="records", lines=True)
    graded = [{"id": i, "epoch": 1, "scores": {"match": {"value": "CI"[i % 5 > 0]}}} for i in ids]
    Path("run.json").write_text(json.dumps({"eval": {}, "plan": {}, "samples": graded}))
    pd.DataFrame({"id": ids, "answer": [f"The town {i}" for i in ids]}).to_csv("quiz.csv")
    answers = pd.DataFrame({"id": ids, "answer": [f"town {i}!" for i in ids]})
    answers.to_json("answers.jsonl", orient="records", lines=True)
    printed = Reader().follow("docs/private-benchmark.md")
    assert "my-model scores 1 in normalized-match" in printed
    assert re.search(r"threshold 0\.[2-5]\d? scores 0\.7\d* in f1, certified", printed)
    board = pd.read_csv("board.csv").query("segment != segment")
    assert dict(zip(board.model, board.value, strict=True)) == pytest.approx(
        {"my-model": 0.6, "my-agent": 0.2}, abs=0.1
    )
    assert [each.model for each in holdout.connect().benchmark("arc").board().entries] == [
        "my-model",
        "agent-v1",
    ]


def test_the_page_on_secret_features(owner):
    rows = customers(10_000)
    rows[["id", "churned"]].rename(columns={"churned": "y"}).to_csv("labels.csv", index=False)
    rows.drop(columns="churned").to_csv("features.csv", index=False)
    customers(50, seed=2).drop(columns="churned").to_csv("sample.csv", index=False)
    printed = ""
    with contextlib.ExitStack() as running:
        for _, command, shown in steps("docs/model-runs.md"):
            tokens = re.findall(TOKEN, printed)
            if command.startswith("holdout runner work"):
                running.enter_context(Runner(owner, tokens[1], "--engine", "bubblewrap"))
                continue
            token = tokens[0] if tokens and "runs list" not in command else owner.token
            printed += run("bash", "-ec", command, HOLDOUT_TOKEN=token).stdout
            assert all(shape(line) in shape(printed) for line in shown)
    assert "at most 42 bytes" in printed


def test_the_python_page(owner):
    customers(20_000).to_csv("customers.csv", index=False)
    customers(20_000, seed=2).to_csv("train.csv", index=False)
    printed = Reader().follow("docs/python.md")
    assert "CERTIFIED, CONFIRMED)" in printed and "Otters" in printed


def test_every_link_leads_somewhere():
    for page in ROOT / "README.md", *(ROOT / "docs").glob("*.md"):
        prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.S)
        for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            assert target.exists(), (page, path)
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M) if anchor else []
            anchors = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
            assert not anchor or anchor in anchors, (page, anchor)
