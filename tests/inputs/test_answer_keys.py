"""Answer keys as people hold them."""

import numpy as np
import pandas as pd
import pytest

from holdout import InvalidInput
from support.making import benchmark, competition
from support.programs import run

IDS = range(300)


def same(cell):
    return pd.DataFrame({"id": IDS, "answer": cell})


@pytest.mark.parametrize(
    ("metric", "key", "right", "wrong"),
    [
        ("exact-match", '["caf\\u00e9", "\\ud83d\\ude00"]', ["café", "😀", "['café']"], ["caf"]),
        ("exact-match", str(["it's", 'a "b", c', "x\\y"]), ["it's", 'a "b", c', "x\\y"], ["c"]),
        ("exact-match", str(np.array(["new york", "paris"])), ["new york", "paris"], ["new"]),
        ("exact-match", repr(np.array(["a b", "c"], object)), ["a b", "c"], ["object"]),
        ("exact-match", "[np.str_('a'), np.int64(7)]", ["a", "7"], ["np"]),
        ("exact-match", "{'a', 'b'}", ["a", "b"], ["c"]),
        ("exact-match", "(1, 2)", ["(1, 2)"], ["1"]),
        ("exact-match", "[citation needed]", ["[citation needed]"], ["citation"]),
        ("numeric-match", str(np.array([1, 2.5])), ["1.0", "2.50", "[1]"], ["2"]),
        (
            "numeric-match",
            str(2**60),
            [f"{2**60:,}", f"{2**60}.0"],
            [str(2**60 + 1), "1.152921504606847e18"],
        ),
        ("numeric-match", "6.02e23", ["602" + "0" * 21, "6.020E+23"], ["602" + "0" * 20 + "1"]),
        ("normalized-match", "A", ["a", "A.", "(A)"], ["B", "an", "?"]),
        ("normalized-match", "the Hague", ["Hague.", "a\u00a0hague"], ["the"]),
        ("accuracy", "wahr", ["wahr", "WAHR"], ["vrai", "true", "1"]),
        ("accuracy", "true", ["True", "1"], ["wahr"]),
    ],
)
def test_what_a_key_accepts(owner, metric, key, right, wrong):
    test = benchmark(owner, same(key), metric)
    got = {
        each: test.evaluate(same(each), open_only=True).scores[0].value for each in right + wrong
    }
    assert got == dict.fromkeys(right, 1) | dict.fromkeys(wrong, 0)


def test_answers_may_be_wrapped_in_lists_or_bytes_or_narrow_floats(owner):
    test = benchmark(owner, same([i / 100 for i in IDS]), "numeric-match")
    texts = [str(i / 100) for i in IDS]
    for answers in (
        [texts[0], *([each] for each in texts[1:])],
        map(str.encode, texts),
        list(np.float32(texts)),
    ):
        assert test.evaluate(answers, ids=IDS, open_only=True).scores[0].value == 1


def test_an_empty_list_accepts_only_no_answer(owner):
    metrics = ["accuracy", "exact-match", "normalized-match", "numeric-match", "token-f1"]
    test = benchmark(owner, same([[] if i % 2 else [i] for i in IDS]), metrics)
    abstains = [None if i % 2 else i for i in IDS]
    for answers, expected in (abstains, 1), ([-1 if i % 2 else None for i in IDS], 0):
        reply = test.evaluate(answers, ids=IDS, open_only=True)
        assert [score.value for score in reply.scores] == [expected] * 5


@pytest.mark.parametrize(
    ("metric", "cell", "complaint"),
    [
        ("numeric-match", "3/7", "must be a number, but line 9 has '3/7'"),
        ("exact-match", "{'text': ['a'], 'answer_start': [3]}", "line 9 .* a dict"),
        ("exact-match", '[{"text": "a", "answer_start": 3}]', "line 9 .* a dict"),
        ("exact-match", '{"aliases":["a"]}', "line 9 .* a dict"),
        ("exact-match", "['a' 'b' ... 'z']", "line 9 .* a broken list"),
        ("exact-match", "[0, 1]", "line 9 .* one answer or a list"),
        ("exact-match", None, r"no answer on line 9.*write \[\]"),
    ],
)
def test_a_key_that_nothing_could_match_is_refused(owner, metric, cell, complaint):
    with pytest.raises(InvalidInput, match=complaint):
        benchmark(owner, same([cell if i == 7 else str(i) for i in IDS]), metric)


def test_a_separator_makes_a_list_of_numbers_one_answer(owner):
    intervals = same([f"[0, {i}]" for i in IDS])
    with pytest.raises(InvalidInput, match="lists of several answers"):
        benchmark(owner, intervals, "exact-match").evaluate(intervals, open_only=True)
    test = benchmark(owner, intervals, "exact-match", name="whole", answer_separator="|")
    assert test.evaluate(intervals, open_only=True).scores[0].value == 1


@pytest.mark.parametrize(
    ("rules", "solution", "answer", "expected"),
    [
        ({"metric": "map", "k": 3}, "['new york', 'paris']", "['new delhi' 'paris']", 0.25),
        ({"metric": "row-fbeta"}, '["new york", "paris"]', "'new delhi', 'paris'", 0.5),
        ({"metric": "word-jaccard"}, "a b\u2009c", "a\u00a0b d", 0.5),
        ({"metric": "accuracy", "hide_labels": True}, "wahr", "vrai", 0),
    ],
)
def test_a_competitions_labels_and_words(server, owner, rules, solution, answer, expected):
    competition(owner, same(solution), **rules)
    assert server.connect().competition("c").test(same(answer)).private_score == expected


def test_a_spreadsheets_two_classes_match_in_any_language(owner):
    test = benchmark(owner, {"id": IDS, "y": ["WAHR", "FALSCH"] * 150}, "f1")
    for pair in ["VRAI", "FAUX"], [True, False], [1, 0]:
        assert test.evaluate(pair * 150, ids=IDS, open_only=True).scores[0].value == 1


def test_a_metric_has_the_same_other_names_in_both_jobs(server):
    pd.DataFrame({"id": IDS, "y": [0, 1] * 150}).to_csv("test.csv", index=False)
    for job, flags in ("benchmark", ()), ("competition", ("--guard", "exact")):
        words = job, "create", job, "test.csv", "--metric", "PR_AUC", *flags
        printed = run("holdout", *words, HOLDOUT_SERVER=server.address, HOLDOUT_TOKEN=server.token)
        assert "average-precision" in printed.stdout
