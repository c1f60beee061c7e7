"""Each form of a table gives the result of the plain file."""

import gzip
import os
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import holdout
from support.programs import customers, quiet

ROWS = customers(500)
OWN = pd.DataFrame({"id": ROWS.id, "prediction": ROWS.age < 40}).sample(frac=1, random_state=0)
ACCURACY = ((ROWS.age < 40) == ROWS.churned).mean()


def saved(name, content):
    Path(name).write_bytes(content)
    return name


def parquet():
    pytest.importorskip("pyarrow")
    return saved("own.data", OWN.set_index("id").to_parquet())


def pipe():
    os.mkfifo("pipe")
    threading.Thread(target=saved, args=("pipe", OWN.to_csv().encode()), daemon=True).start()
    return "pipe"


FORMS = {
    "frame": lambda: {"with_": OWN},
    "named index": lambda: {"with_": OWN.set_index("id")},
    "series by id": lambda: {"with_": OWN.set_index("id").prediction},
    "nameless series": lambda: {"with_": pd.Series(OWN.prediction.values), "ids": OWN.id.values},
    "column and ids": lambda: {"with_": OWN, "ids": OWN.id},
    "list of records": lambda: {"with_": OWN.to_dict("records")},
    "array": lambda: {"with_": OWN.prediction.to_numpy(), "ids": OWN.id.to_numpy()},
    "list": lambda: {"with_": OWN.prediction.astype(int).tolist(), "ids": list(map(str, OWN.id))},
    "float ids": lambda: {"with_": OWN.astype({"id": float})},
    "nullable": lambda: {"with_": OWN.convert_dtypes()},
    "categories": lambda: {"with_": OWN.astype("category")},
    "records": lambda: {"with_": OWN.to_records(index=False)},
    "dict": lambda: {"with_": {"id": OWN.id, "prediction": OWN.prediction.values}},
    "path": lambda: {"with_": Path(saved("own.gz", gzip.compress(OWN.to_csv().encode())))},
    "file": lambda: {
        "with_": holdout.File(
            saved("own.txt", OWN.to_csv(sep=":", header=["row", "prediction"]).encode("utf-16")),
            id="row",
            separator=":",
        )
    },
    "pipe": lambda: {"with_": pipe()},
    "parquet": lambda: {"with_": parquet()},
    "arrow": lambda: {"with_": pytest.importorskip("pyarrow").Table.from_pandas(OWN)},
}


@pytest.mark.parametrize("form", FORMS)
def test_own_columns(server, form):
    session = server.seat(ROWS, quiet()).session("d")
    assert session.ask("prediction == churned", **FORMS[form]()).value == approx(ACCURACY, abs=5e-4)


def test_a_frames_cells_stay_what_they_are(server):
    words = ["NA", "007", 'a,"b"', "x\ry", "y\nx", "Total", "é☃", None]
    numbers = [0.1 + 0.2, np.inf, 1e-300, np.nan, 1234.5, -0.0, 7, 1e22]
    frame = pd.DataFrame({"id": range(8), "word": words, 2024: numbers, "code": list("12345678")})
    session = server.seat(frame, quiet(sigma=1e-3), may_be_missing="2024").session("d")
    conditions = [f"word == '{word}'" for word in words[:-1]] + [
        "word is null",
        "`2024` is null",
        "coalesce(`2024`, 0) == 0.30000000000000004",
        "coalesce(`2024`, 0) > 1e300",
        "code == '3'",
    ]
    assert [answer.value for answer in session.query(conditions)] == approx([1 / 8] * 12, abs=0.02)


@pytest.mark.parametrize(
    "cells", [["a", np.nan, "b", None], np.ma.array([1, 2, 3, 4], mask=[0, 1, 0, 1])]
)
def test_an_arrays_missing_cells_stay_missing(server, cells):
    session = server.seat({"id": range(4), "x": range(4)}, quiet(sigma=2e-3)).session("d")
    answer = session.ask("prediction is null", with_=cells, ids=range(4))
    assert answer.value == approx(0.5, abs=0.02)


def test_a_lone_column_keeps_its_missing_rows(server):
    table = pd.DataFrame({"x": [1, None, None, 2]})
    assert server.connect().owner.add_dataset("d", table, may_be_missing="x").rows == 4


def test_a_file_of_many_chunks_arrives_whole(server):
    big = customers(200_000)
    big.to_csv("big.csv", index=False)
    assert os.path.getsize("big.csv") > 3 << 20
    assert len(server.seat("big.csv").ids("d")) == 200_000


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"with_": np.zeros(500)}, "Pass ids="),
        ({"with_": OWN.prediction}, "Pass ids="),
        ({"with_": np.zeros(500), "ids": OWN.id[:3]}, "500 rows"),
        ({"with_": OWN[1:]}, "1 id is missing"),
        ({"with_": OWN[["prediction"]]}, "`id`"),
        ({"with_": __file__, "ids": OWN.id}, "A file has a column"),
        ({"ids": OWN.id}, "with_="),
        ({"with_": OWN.prediction, "ids": ROWS.id}, "different orders"),
        ({"with_": {"id": ROWS.id, "prediction": OWN.prediction}}, "different orders"),
        ({"with_": OWN.rename(columns={"id": "row"}), "ids": list(ROWS.id)}, "different orders"),
        ({"with_": OWN.prediction, "ids": ROWS.index}, "different orders"),
        (
            {"with_": {"p": OWN.set_index("id").prediction}, "ids": list(ROWS.id)},
            "different orders",
        ),
        ({"with_": OWN.to_dict("list"), "ids": list(map(str, ROWS.id))}, "different orders"),
    ],
)
def test_rows_are_never_matched_by_guesswork(server, given, cause):
    session = server.seat(ROWS).session("d")
    with pytest.raises(holdout.InvalidInput, match=cause):
        session.ask("prediction", **given)
    assert session.budget().answers_used == 0
