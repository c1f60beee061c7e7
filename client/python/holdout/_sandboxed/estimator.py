"""All that a fitted estimator says of some rows, in columns whose names tell what they are.

In a package, this file is predict.py, and model.pkl lies beside it.
"""

import pickle
import sys
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd


class UnsuitableError(ValueError):
    """What the estimator returns cannot be scored."""


def predictions(estimator: Any, features: Any) -> Any:
    """A frame, or the array of an estimator that has no classes."""
    values, classes = estimator.predict(features), getattr(estimator, "classes_", None)
    if isinstance(values, pd.DataFrame) and not isinstance(values.columns, pd.RangeIndex):
        return values.reset_index(drop=True)
    values = np.asarray(values)
    if classes is None:
        return values
    if values.size != len(values):
        raise UnsuitableError("The estimator predicts several targets, and a benchmark has one.")
    columns = {"prediction": values.ravel()}
    margins = None
    if hasattr(estimator, "predict_proba"):
        probabilities = np.asarray(estimator.predict_proba(features)).T
        if probabilities.shape != (len(classes), len(values)):
            raise UnsuitableError("predict_proba must give a column for each of classes_.")
        columns |= {
            f"probability({each})": p for each, p in zip(classes, probabilities, strict=True)
        }
        margins = probabilities[-1]
    if len(classes) == 2 and hasattr(estimator, "decision_function"):
        margins = np.ravel(estimator.decision_function(features))
    if len(classes) == 2 and margins is not None:
        # scikit-learn ranks rows by the lead of the second class, whichever is positive here.
        columns |= {
            f"margin({classes[0]})": np.zeros(len(margins)),
            f"margin({classes[1]})": margins,
        }
    return pd.DataFrame(columns)


def _categories(part: Any) -> Iterator[tuple[str | None, str]]:
    """Each text that an encoder within an estimator knows, with its column if that is named."""
    if isinstance(part, list | tuple):
        for each in part:
            yield from _categories(each)
    elif hasattr(part, "get_params") and not isinstance(part, type):
        fitted = vars(part)
        for name, column in zip_longest(
            fitted.get("feature_names_in_", []), fitted.get("categories_", []), fillvalue=""
        ):
            yield from ((name or None, each) for each in column if isinstance(each, str))
        yield from _categories(list(fitted.values()))


def _read(source: str, categories: set[tuple[str | None, str]]) -> pd.DataFrame:
    """As pandas reads it, but a known category such as NA or 01 stays as it is written."""
    table = pd.read_csv(source, converters={0: str}, low_memory=False, float_precision="round_trip")
    if not categories:
        return table
    unnamed = {text for column, text in categories if column is None}
    for name, written in pd.read_csv(source, dtype=str, keep_default_na=False).iloc[:, 1:].items():
        own = {text for column, text in categories if column == name}
        is_known = written.isin(own or unnamed)
        is_text = not pd.api.types.is_numeric_dtype(table[name])
        if own or (is_known.any() and (is_text or is_known[written != ""].mean() > 0.5)):
            table[name] = written.where(is_known | table[name].notna())
    return table


def _main(source: str, target: str) -> None:
    estimator, columns = pickle.loads(Path("model.pkl").read_bytes())
    table = _read(source, set(_categories(estimator)))
    names = getattr(estimator, "feature_names_in_", None)
    features = table.iloc[:, 1:].to_numpy() if names is None else table[list(names)]
    frame = predictions(estimator, features)
    if not isinstance(frame, pd.DataFrame):
        frame = pd.DataFrame(frame.reshape(len(table), -1), columns=columns)
    frame.insert(0, str(table.columns[0]), table.iloc[:, 0])
    frame.to_csv(target, index=False)


if __name__ == "__main__":
    _main(*sys.argv[1:])
