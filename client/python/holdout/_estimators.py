"""A fitted estimator's predictions for rows that the caller has."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from holdout._errors import InvalidInput
from holdout._frames import require_one_order
from holdout._sandboxed.estimator import UnsuitableError, predictions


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
    try:
        return predictions(estimator, features), np.asarray(ids)
    except UnsuitableError as error:
        raise InvalidInput(str(error)) from None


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
