"""However Python holds the same predictions, the reply is the same."""

import json

import numpy as np
import pandas as pd
import pytest

from holdout import InvalidInput
from support.making import benchmark, competition

ROWS = 600
IDS = [f"q{i}" for i in range(ROWS)]


class OtherSeries:
    def __init__(self, values):
        self.to_pandas = lambda: pd.Series(values, name="")


class Tensor:
    def __init__(self, value):
        self.tolist = lambda: value


def forms(values, random):
    """Each is a table and its ids."""
    order = random.permutation(ROWS)
    frame = pd.DataFrame({"item": IDS, "y": pd.Series(values, dtype=object)})
    frame.iloc[order].to_csv("model.csv", index=False)
    with open("model.jsonl", "w") as file:
        file.writelines(
            json.dumps({"item": id, "y": y}) + "\n" for id, y in zip(IDS, values, strict=True)
        )
    return {
        "csv": ("model.csv", None),
        "json lines": ("model.jsonl", None),
        "frame": (pd.DataFrame({"item": IDS, "y": values}).iloc[order], None),
        "frame of objects": (frame, None),
        "indexed frame": (frame.set_index("item"), None),
        "columns": ({"item": IDS, "y": values}, None),
        "records": (frame.to_dict("records"), None),
        "array": (np.array(values), IDS),
        "list": (values, IDS),
        "tuple": (tuple(values), IDS),
        "list of tensors": ([Tensor(value) for value in values], IDS),
        "series": (pd.Series(values, IDS).iloc[order], None),
        "dict": (dict(zip(IDS, values, strict=True)), None),
        "another library's series": (OtherSeries(values), IDS),
    }


KINDS = {
    "numbers as classes": (["accuracy", "macro-f1"], lambda random: random.integers(1, 4, ROWS)),
    "words as classes": (["accuracy"], lambda random: random.choice(["é", "a,b", 'x"y'], ROWS)),
    "digits as classes": (["accuracy"], lambda random: random.choice(["007", "2", "10"], ROWS)),
    "booleans": (["f1"], lambda random: random.random(ROWS) < 0.4),
    "probabilities": (["log-loss", "auc", "f1"], lambda random: random.random(ROWS)),
    "numbers": (["rmse"], lambda random: random.normal(0, 1e3, ROWS)),
    "whole answers": (["exact-match"], lambda random: random.integers(100, 10**6, ROWS)),
    "answers": (
        ["token-f1"],
        lambda random: np.char.add("port ", random.integers(999, size=ROWS).astype(str)),
    ),
}


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize(("metrics", "draw"), KINDS.values(), ids=KINDS)
def test_every_form_gives_the_same_reply(owner, metrics, draw, seed):
    random = np.random.default_rng(seed)
    truth = draw(random)
    values = np.where(random.random(ROWS) < 0.6, truth, draw(random)).tolist()
    if "auc" in metrics:
        truth = truth > 0.5
    if metrics[0] in ("exact-match", "token-f1"):
        values[3] = None
    test = owner.create_benchmark("b", {"item": IDS, "y": truth}, id="item", metrics=metrics)
    first = test.evaluate(values, ids=IDS, name="m")
    assert first.scores[0].open_score > 0.3
    for form, (table, ids) in forms(values, random).items():
        again = test.evaluate(table, ids=ids, name="m")
        assert (again.scores, again.looks) == (first.scores, 0), form


@pytest.mark.parametrize("kind", [list, tuple, set, np.array])
@pytest.mark.parametrize("label", [str, int, "new york {}".format])
def test_a_collection_is_a_list_of_its_items(server, owner, kind, label):
    key = [kind([label(2 * i), label(2 * i + 1)]) for i in range(ROWS)]
    last = [label(2 * i + 1) for i in range(ROWS)]
    test = benchmark(owner, {"id": IDS, "y": key}, "exact-match")
    assert test.evaluate(last, ids=IDS, open_only=True).scores[0].value == 1
    competition(owner, {"id": IDS, "y": key}, "map", k=2)
    ranked = {id: [label(-1), each] for id, each in zip(IDS, last, strict=True)}
    assert server.connect().competition("c").test(ranked).private_score == 0.25


def test_dicts_have_a_column_for_each_key(owner):
    key = {"id": IDS, "answers": [{"text": [f"a{i}", f"b{i}"], "start": [i]} for i in range(ROWS)]}
    with pytest.raises(InvalidInput, match="answers.text"):
        benchmark(owner, key, "exact-match")
    test = benchmark(owner, key, "exact-match", target_column="answers.text")
    said = [{"id": id, "prediction_text": f"b{i}"} for i, id in enumerate(IDS)]
    assert test.evaluate(said, open_only=True).scores[0].value == 1


def test_scores_come_by_id_too_and_a_plain_index_is_no_id(owner):
    test = owner.create_benchmark("b", {"id": IDS})
    for scores in dict.fromkeys(IDS, 0.25), pd.Series(0.25, IDS):
        assert test.evaluate(scores, open_only=True).scores[0].value == 0.25
    with pytest.raises(InvalidInput, match="Which row is which"):
        test.evaluate(pd.Series(0.25, range(ROWS)), open_only=True)
