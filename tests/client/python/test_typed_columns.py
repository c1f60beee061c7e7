"""A frame that is sent as typed columns gives what its CSV gives."""

import re

import numpy as np
import pandas as pd
import pytest

import holdout
from holdout import _typed_columns
from support.programs import quiet

N = 40_000
FRAME = pd.DataFrame(
    {
        "id": np.arange(N) * 2**40,
        "small": np.arange(N, dtype="uint8") % 100,
        "real": np.resize([0.1, np.nan, -2.5e-7, 3, np.inf], N),
        "single": np.resize(np.float32([0.1, 4.1, np.nan]), N),
        "flag": np.arange(N) % 3 == 0,
        "maybe": pd.array(np.resize([True, None, False, False], N), "boolean"),
        "word": np.resize(
            np.array(["007", " pad ", "NA", None, "", 'a,"b"\n', "e\u0301"], object), N
        ),
        "kind": pd.Categorical(np.resize(["x", "y", None], N)),
    }
)
ASKED = [
    *("small > 49", "coalesce(real, 0) == 0.1", "coalesce(real, 0) > 1e300", "is_missing(real)"),
    *(
        "not is_missing(single) and single == 4.1",
        "not is_missing(single) and single > 0.1",
        "flag",
        "is_missing(maybe)",
        "word == '007'",
        "word == 'pad'",
    ),
    *("word == 'NA'", "is_missing(word)", "word == 'é'", "kind != 'x'"),
]


def test_a_dataset_and_own_columns_equal_those_of_the_csv(server, monkeypatch):
    def answers(name):
        client = server.seat(
            FRAME,
            quiet(max_answers=99),
            name,
            may_be_missing=["real", "single", "maybe"],
            narrow=True,
        )
        own = [re.sub(rf"\b({'|'.join(FRAME)})\b", r"with.\1", text) for text in ASKED]
        server.stop()  # So that the columns are read from the store.
        server.start()
        session = client.session(name)
        both = [*session.query(ASKED), *session.query(own, with_=FRAME[::-1])]
        columns = [(each.name, each.type, each.width) for each in client.dataset(name).columns]
        return columns, client.ids(name), [each.value for each in both]

    assert _typed_columns.encoded(FRAME)
    columns, ids, values = answers("typed")
    monkeypatch.setattr(_typed_columns, "encoded", lambda frame: None)
    assert (columns, ids, pytest.approx(values, abs=1e-4)) == answers("csv")
    assert values[: len(ASKED)] == pytest.approx(values[len(ASKED) :], abs=1e-4)
    assert values[4] == pytest.approx(1 / 3, abs=1e-4)
    widths = "INT8 FLOAT64 FLOAT32 BIT TWO_BITS CATEGORY CATEGORY".split()
    assert [width for _, _, width in columns[1:]] == widths


@pytest.mark.parametrize(
    ("frame", "complaint"),
    [
        (pd.DataFrame({"id": [1, 2, 2], "x": 0.5}), "'2' is on lines 3 and 4"),
        (pd.DataFrame({"key": [1], "x": 0.5}), "no column `id` of ids"),
        (pd.DataFrame({"id": [1], "x": "a" * (2**20 + 1)}), "longer than the limit"),
        (pd.DataFrame([[1, 2, 3]], columns=["id", "x", "x "]), "twice"),
    ],
)
def test_the_same_checks_apply(server, frame, complaint):
    assert _typed_columns.encoded(frame)
    with pytest.raises(holdout.InvalidInput, match=complaint):
        server.seat(frame)


def test_a_declared_width_overrides_the_inferred_one_or_is_refused(server):
    FRAME[["id", "small", "real"]].to_csv("d.csv", index=False)
    client = server.seat(
        holdout.File("d.csv", types={"small": "int16", "real": "float32"}), may_be_missing="real"
    )
    assert [each.width for each in client.dataset("d").columns[1:]] == ["INT16", "FLOAT32"]
    with pytest.raises(holdout.InvalidInput, match="`small` has a cell that does not fit"):
        server.seat(holdout.File("d.csv", types={"small": "bit"}), name="e", may_be_missing="real")
