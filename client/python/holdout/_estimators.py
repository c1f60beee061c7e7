"""All that a fitted estimator says of some rows, in columns whose names tell what they are."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from holdout._errors import InvalidInput
from holdout._frames import require_one_order


def is_estimator(model: Any) -> bool:
    return not isinstance(model, pd.DataFrame | pd.Series) and callable(
        getattr(model, "predict", None)
    )


def predicted(estimator: Any, features: Any, ids: ArrayLike | None) -> tuple[Any, ArrayLike]:
    """Its predictions, and their ids."""
    if features is None:
        raise InvalidInput(
            "An estimator needs the rows' features, as in evaluate(model, X, ids=ids)."
        )
    if ids is None:
        if not isinstance(features, pd.DataFrame) or features.index.name is None:
            raise InvalidInput("Which row is which? Pass ids=, in the same order as the features.")
        ids = features.index
    require_one_order([features], ids)
    values, classes = estimator.predict(features), getattr(estimator, "classes_", None)
    if isinstance(values, pd.DataFrame) and not isinstance(values.columns, pd.RangeIndex):
        return values.reset_index(drop=True), np.asarray(ids)
    values = np.asarray(values)
    if classes is None:
        return values, np.asarray(ids)
    if values.size != len(values):
        raise InvalidInput("The estimator predicts several targets, and a benchmark has one.")
    columns = {"prediction": values.ravel()}
    margins = None
    if hasattr(estimator, "predict_proba"):
        probabilities = np.asarray(estimator.predict_proba(features)).T
        if probabilities.shape != (len(classes), len(values)):
            raise InvalidInput("predict_proba must give a column for each of classes_.")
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
    return pd.DataFrame(columns), np.asarray(ids)


def in_sorted_order(labels: Sequence[str | float]) -> list[str]:
    """predict_proba sorts its columns by class, and classes may be numbers there or text."""
    names = [str(label) for label in labels]
    try:
        by_value = sorted(names, key=float)
    except ValueError:
        by_value = sorted(names)
    if not names == by_value == sorted(names):
        raise InvalidInput(
            "Which column is which? These classes can be put in two orders. Name each column, as "
            "pd.DataFrame(probabilities, columns=model.classes_) does."
        )
    return names
