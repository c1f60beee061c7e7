"""One made-up competition for each layout and metric, against scikit-learn, SciPy or a formula."""

import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from sklearn import metrics as sk
from sklearn.preprocessing import MultiLabelBinarizer

import holdout
from support.programs import BUILD, ROOT, Server, quiet, run

N = 600
RANDOM = np.random.default_rng(18)
CLASSES = ["cat", "dog", "fox", "owl"]
Y = RANDOM.integers(2, size=(N, 3))
P = np.round(np.clip(0.3 * Y + 0.7 * RANDOM.random((N, 3)), 0.02, 0.98), 2)  # With ties.
X = RANDOM.gamma(3, size=(N, 3))
GUESS = np.round(np.abs(X + RANDOM.normal(size=(N, 3))), 1)
CLASS = RANDOM.integers(4, size=N)
SOFT = RANDOM.dirichlet(np.ones(4), N) + 0.3 * np.eye(4)[CLASS]
SOFT /= SOFT.sum(axis=1, keepdims=True)
VOTES = RANDOM.dirichlet(np.ones(3), N)
WEIGHT = RANDOM.integers(1, 9, N)
GROUP = RANDOM.choice(["x", "y", "z"], N, p=[0.6, 0.3, 0.1])
TRUE_SETS, SETS = (
    [" ".join(RANDOM.choice(CLASSES, RANDOM.integers(4), replace=False)) for _ in Y] for _ in "ab"
)
TRUE_TEXTS, TEXTS = (
    [" ".join(RANDOM.choice(["Füchse", "the", "The", "ran"], RANDOM.integers(1, 25))) for _ in Y]
    for _ in "ab"
)


def columns(values, names="abc"):
    return dict(zip(names, np.transpose(values), strict=True))


def by_column(metric):
    return lambda y, p: np.mean([metric(y[name], p[name]) for name in p])


def of_one(metric, **options):
    return lambda y, p: metric(y.y, p.y, **options)


def weighted(metric):
    return lambda y, p: metric(y.y, p.y, sample_weight=y.w)


def of_sets(average, beta):
    binary = MultiLabelBinarizer(classes=CLASSES).fit_transform
    return lambda y, p: sk.fbeta_score(
        binary(y.y.str.split()),
        binary(p.y.str.split()),
        beta=beta,
        average=average,
        zero_division=0,
    )


def of_rows(value):
    return lambda y, p: np.mean(list(map(value, y.y, p.y)))


def levenshtein(first, second):
    row = list(range(len(second) + 1))
    for i, one in enumerate(first, 1):
        above, row = row, [i]
        for j, other in enumerate(second):
            row.append(min(above[j] + (one != other), above[j + 1] + 1, row[j] + 1))
    return row[-1]


def jaccard(first, second):
    first, second = set(first.lower().split()), set(second.lower().split())
    return len(first & second) / len(first | second)


def rmse(y, p):
    return sk.mean_squared_error(y, p) ** 0.5


def spearman(y, p):
    return stats.spearmanr(y, p)[0]


def angle(y, p):
    def direction(a, z):
        return np.array([np.sin(z) * np.cos(a), np.sin(z) * np.sin(a), np.cos(z)])

    return np.arccos((direction(y.a, y.z) * direction(p.a, p.z)).sum(axis=0)).mean()


def laplace(y, p):
    spread, error = np.maximum(p.s, 0.7), np.minimum(abs(y.y - p.y), 2)
    return np.mean(-np.sqrt(2) * error / spread - np.log(np.sqrt(2) * spread))


LABELS = {"y": Y[:, 0]}, {"y": (P[:, 0] > 0.5) * 1}
PROBABILITIES = {"y": Y[:, 0]}, {"y": P[:, 0]}
NUMBERS = {"y": X[:, 0]}, {"y": GUESS[:, 0]}
ONE_HOT = columns(np.eye(4, dtype=int)[CLASS], CLASSES), columns(SOFT, CLASSES)
LABEL_SETS = {"y": TRUE_SETS}, {"y": SETS}
PROSE = {"y": TRUE_TEXTS}, {"y": TEXTS}
EVERY = {"target_columns": ["*"]}
ANGLE = "acos(sin(data.z) * sin(with.z) * cos(data.a - with.a) + cos(data.z) * cos(with.z))"
LAPLACE = "-sqrt(2) * min(abs(data.y - with.y), 2) / max(s, 0.7) - log(sqrt(2) * max(s, 0.7))"

# The metric, its other rules, the solution and submission, the reference, and what noise needs.
CASES = {
    "mcc": ("mcc", {}, LABELS, of_one(sk.matthews_corrcoef), {}),
    "mcc of classes": (
        "mcc",
        {},
        ({"y": CLASS}, {"y": SOFT.argmax(1)}),
        of_one(sk.matthews_corrcoef),
        {},
    ),
    "average precision": (
        "average-precision",
        {},
        PROBABILITIES,
        of_one(sk.average_precision_score),
        None,
    ),
    "probabilistic f1": (
        "probabilistic-f1",
        {},
        PROBABILITIES,
        lambda y, p: 2 * (y.y * p.y).sum() / (y.y.sum() + p.y.sum()),
        {},
    ),
    "pearson": ("pearson", {}, NUMBERS, lambda y, p: stats.pearsonr(y.y, p.y)[0], None),
    "spearman": ("spearman", {}, NUMBERS, of_one(spearman), None),
    "top k": (
        "top-k-accuracy",
        {"k": 2},
        ({"y": np.array(CLASSES)[CLASS]}, columns(SOFT, CLASSES)),
        lambda y, p: sk.top_k_accuracy_score(y.y, p, k=2),
        {},
    ),
    "micro f1": ("micro-fbeta", {}, LABEL_SETS, of_sets("micro", 1), None),
    "macro f2": ("macro-fbeta", {"beta": 2}, LABEL_SETS, of_sets("macro", 2), None),
    "row f0.5": ("row-fbeta", {"beta": 0.5}, LABEL_SETS, of_sets("samples", 0.5), {}),
    "macro f1 of many classes": (
        "macro-fbeta",
        {},
        ({"y": np.arange(N) // 2}, {"y": np.arange(N) // 2 + CLASS // 3}),
        of_one(sk.f1_score, average="macro"),
        None,
    ),
    "edit distance": ("edit-distance", {}, PROSE, of_rows(levenshtein), {"error_cap": 200}),
    "word jaccard": ("word-jaccard", {}, PROSE, of_rows(jaccard), {}),
    "auc by column": ("auc", EVERY, (columns(Y), columns(P)), by_column(sk.roc_auc_score), {}),
    "rmse by column": (
        "rmse",
        EVERY,
        (columns(X), columns(GUESS)),
        by_column(rmse),
        {"error_cap": 9},
    ),
    "rmsle by column": (
        "rmsle",
        {"target_columns": ["a", "c"]},
        (columns(X), columns(GUESS[:, ::2], "ac")),
        by_column(lambda y, p: rmse(np.log1p(y), np.log1p(p))),
        {"error_cap": 5},
    ),
    "spearman by column": (
        "spearman",
        EVERY,
        (columns(X), columns(GUESS)),
        by_column(spearman),
        None,
    ),
    "one-hot log loss": (
        "log-loss",
        {},
        ONE_HOT,
        lambda y, p: sk.log_loss(y[CLASSES], p),
        {"clip": 1e-4},
    ),
    "one-hot auc": ("auc", {}, ONE_HOT, by_column(sk.roc_auc_score), {}),
    "one-hot accuracy": (
        "accuracy",
        {},
        ONE_HOT,
        lambda y, p: np.mean(y[CLASSES].idxmax(axis=1) == p.idxmax(axis=1)),
        {},
    ),
    **{
        f"weighted {name}": (
            name,
            {"weight_column": "w"},
            (files[0] | {"w": WEIGHT}, files[1]),
            weighted(metric),
            None,
        )
        for name, files, metric in [
            ("log-loss", PROBABILITIES, sk.log_loss),
            ("auc", PROBABILITIES, sk.roc_auc_score),
            ("average-precision", PROBABILITIES, sk.average_precision_score),
            ("f1", LABELS, sk.f1_score),
            ("mcc", LABELS, sk.matthews_corrcoef),
            ("mae", NUMBERS, sk.mean_absolute_error),
            ("r2", NUMBERS, sk.r2_score),
        ]
    },
    "log mae by group": (
        "log-mae",
        {"group_column": "g"},
        (NUMBERS[0] | {"g": GROUP}, NUMBERS[1]),
        lambda y, p: np.log(abs(y.y - p.y).groupby(y.g).mean()).mean(),
        None,
    ),
    "divergence": (
        "expression",
        EVERY
        | {
            "expression": " + ".join(
                f"data.{c} * log(max(data.{c}, 1e-15) / with.{c})" for c in "abc"
            )
        },
        (columns(VOTES), columns(P)),
        lambda y, p: (y[list(p)] * np.log(y[list(p)] / p)).sum(axis=1).mean(),
        {"range": (-2, 5)},
    ),
    "angle": (
        "expression",
        EVERY | {"expression": ANGLE},
        (columns(X[:, :2], "az"), columns(GUESS[:, :2], "az")),
        angle,
        {"range": (0, 3.2)},
    ),
    "with a confidence": (
        "expression",
        {
            "prediction_columns": ["y", "s"],
            "expression": LAPLACE,
        },
        (NUMBERS[0], NUMBERS[1] | {"s": GUESS[:, 1]}),
        laplace,
        {"range": (-6, 1)},
    ),
}


@pytest.fixture(scope="module")
def shared(tmp_path_factory):

    with Server(tmp_path_factory.mktemp("metrics")) as server:
        yield server


@pytest.mark.parametrize("case", CASES)
def test_a_metric_agrees_with_its_reference_under_each_guard(shared, case):
    metric, rules, (truth, predicted), reference, for_noise = CASES[case]
    y, p = pd.DataFrame(truth), pd.DataFrame(predicted)
    solution = y.assign(id=range(N), Usage=["Public", "Private"] * (N // 2))
    submission = p.assign(id=range(N)).sample(frac=1, random_state=1)
    public, private = (reference(y[start::2], p[start::2]) for start in (0, 1))
    client = shared.connect()

    def submitted(guard, turn=0, **more):
        name = re.sub(r"\W", "-", f"{case} {guard} {turn}")
        chosen = holdout.Rules(metric, guard=guard, max_submissions=2, **rules, **more)
        client.owner.create_competition(name, solution, chosen)
        team = shared.connect(client.owner.add_teams(name, ["t"])["t"]).competition(name)
        score = team.submit(submission).score
        assert client.competition(name).submissions()[0].private_score == approx(private, abs=1e-7)
        team.submit(team.sample_submission())
        return score

    assert submitted("exact") == approx(public, abs=1e-7)
    assert submitted("ladder", step=1e-4) == approx(public, abs=1e-4)
    if for_noise is None:
        with pytest.raises(holdout.InvalidInput, match="must be ladder or exact here"):
            submitted("gaussian")
    else:
        # The noise is a whole number of steps, so one draw in 250,000 is exactly 0.
        policy = quiet(max_answers=None, sigma=2e-5)
        noisy = [submitted("gaussian", turn, policy=policy, **for_noise) for turn in (0, 1)]
        assert noisy == approx([public] * 2, rel=5e-3, abs=5e-3)
        assert noisy != approx([public] * 2, abs=1e-12)


def test_the_manual_names_every_metric_and_counts_its_table_of_competitions():
    page = (ROOT / "docs/metrics.md").read_text()
    usage = run(BUILD / "bin/holdout", "competition", "create", "--help").stdout
    for name in re.search(r"accuracy\|[\w|\s-]+scorer", usage)[0].split("|"):
        assert f"`{name.strip()}" in page
    table = (ROOT / "tests/data/mle_bench.md").read_text()
    rows = re.findall(r"^\| (.*) \| (\d+) \| (.*) \|$", table, re.M)
    assert all(int(count) == len(names.split(", ")) for _, count, names in rows)
    assert sum(int(count) for _, count, _ in rows) == 75
    assert sum(int(count) for how, count, _ in rows if "scorer" not in how) == 60
