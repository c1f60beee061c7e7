"""A file gives the same benchmark and the same scores, however it was saved."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from support.programs import run

RANDOM = np.random.default_rng(12)
IDS = [f"é{i}" for i in range(300)]
TRUTH = pd.DataFrame({"id": IDS, "y": RANDOM.choice(["café", "thé"], 300)})
CHANCE = RANDOM.random(300).round(4)
MODEL = pd.DataFrame(
    {"id": IDS, "prediction": np.where(CHANCE > 0.3, "thé", "café"), "p_thé": CHANCE}
)
SCORES = pd.DataFrame({"id": IDS, "ok": CHANCE, "level": RANDOM.choice(["élevé", "bas"], 300)})
WAYS = {
    "Excel in German": {"encoding": "cp1252", "sep": ";", "decimal": ",", "lineterminator": "\r\n"},
    "a byte-order mark": {"encoding": "utf-8-sig"},
    "UTF-16 with tabs": {"encoding": "utf-16", "sep": "\t"},
    "UTF-16 with no mark": {"encoding": "utf-16-be", "sep": "|"},
    "UTF-32": {"encoding": "utf-32"},
    "an old Mac's lines": {"lineterminator": "\r"},
    "a title": {"title": "Résultats de mars\n\n"},
    "a padded title": {"title": "Résultats;\n;\n", "sep": ";", "encoding": "latin-1"},
}


def saved(frame, encoding="utf-8", title="", **options):
    Path("file.csv").write_bytes((title + frame.to_csv(index=False, **options)).encode(encoding))
    return "file.csv"


@pytest.mark.parametrize("way", WAYS.values(), ids=WAYS)
def test_the_replies_are_those_of_a_clean_file(server, owner, way):
    def by_cli(*words):
        settings = {"HOLDOUT_SERVER": server.address, "HOLDOUT_TOKEN": server.token}
        reply = json.loads(
            run("holdout", "evaluate", *words, "--open-only", "--json", **settings).stdout
        )
        return [(score["segment"], score["open_score"]) for score in reply["scores"]]

    def replies(name, **way):
        test = owner.create_benchmark(
            name, saved(TRUTH, **way), metrics=["f1", "auc"], labels=["thé"]
        )
        tables = {"predictions": (MODEL, {}), "scores": (SCORES, {"scores": "ok", "by": "level"})}
        got = {"items": test.items().to_dict()}
        for kind, (table, options) in tables.items():
            scores = test.evaluate(saved(table, **way), open_only=True, **options).scores
            got[kind] = [(score.segment, score.open_score) for score in scores]
            assert got[kind] == by_cli(
                name, "file.csv", *(f"--{key}={each}" for key, each in options.items())
            )
        return got

    assert replies("clean") == replies("other", **way)


@pytest.mark.parametrize("cells", [['"Best pipe', 'hose 6"'], ['"', '"']])
def test_a_stray_quote_that_would_swallow_a_row_is_refused(server, cells):
    Path("d.csv").write_text(
        "id,item,price\n" + "".join(f"{i},{cells[i % 2]},5\n" for i in range(10))
    )
    settings = {"HOLDOUT_SERVER": server.address, "HOLDOUT_TOKEN": server.token}
    assert (
        "a quote on line 2"
        in run("holdout", "dataset", "add", "d", "d.csv", check=False, **settings).stderr
    )
