"""Scores a fitted scikit-learn model on the guarded holdout."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, is_regressor
from sklearn.model_selection import cross_val_score

from holdout._errors import InvalidInput, warn
from holdout._frames import require_one_order
from holdout._record import Range
from holdout.answers import Answer
from holdout.session import Session
from holdout.v1.records_pb2 import Expression

Metric = Literal["accuracy", "brier", "log_loss", "mae", "mse"]

_RANGES: dict[str, Range | None] = {
    "accuracy": (0, 1),
    "brier": (0, 1),
    "log_loss": (0, 5),
    "mae": None,
    "mse": None,
}
_NEEDS_A_METRIC = 'A regressor has no accuracy. Pass metric="mae" or "mse", and a range.'


def score(
    session: Session,
    model: Any,
    features: Any,
    *,
    ids: ArrayLike,
    target: str,
    train: tuple[Any, Any] | None = None,
    metric: Metric | None = None,
    range: Range | None = None,
    baseline: Any = None,
    at_least: float | None = None,
    at_most: float | None = None,
    cv: Any = 5,
    guess: float | None = None,
    tolerance: float | None = None,
    request_id: str | None = None,
) -> Answer:
    """Spends one answer on the model's mean score over the dataset's rows.

    features, ids: the dataset's rows as you hold them, in any order. Only predictions are sent.
    target: the dataset's column, or an expression that gives the target as the model knows it,
        such as "income == '>50K'". A row whose target is missing gets the worst score.
    train: (X, y). Where the session's mechanism takes a guess, that is the same score by
        cross-validation on these, in the folds of `cv`. Or pass the `guess` itself.
    metric: accuracy by default. A regressor needs "mae" or "mse".
    range: what a row's loss is clamped to. Errors need one, and a log loss has (0, 5). The answer
        is then that of the clamped loss, which can be far below the plain one.
    baseline: another fitted model. The answer is then this model's score less the baseline's, so
        a gain in accuracy is above 0 and a gain in a loss is below.
    at_least, at_most, tolerance: as in Expression.
    """
    if metric is None and any(_regresses(each) for each in (model, baseline)):
        raise InvalidInput(_NEEDS_A_METRIC)
    by_default = metric is None and not hasattr(model, "classes_")
    metric = metric or "accuracy"
    if metric not in _RANGES:
        raise InvalidInput(f"metric is one of {', '.join(_RANGES)}, not {metric!r}.")
    range = _RANGES[metric] if range is None or metric == "accuracy" else range
    if range is None:
        raise InvalidInput(f"{metric} needs range=(0, cap), the most that a row's error counts as.")
    require_one_order([features], ids)
    ours, theirs = (set(getattr(each, "classes_", ())) for each in (model, baseline))
    if ours and theirs and not (ours <= theirs or theirs <= ours):
        if not ours & theirs:
            raise InvalidInput("The model and the baseline spell their classes_ differently.")
        warn(["The model and the baseline each have a class that the other lacks. Is it a slip?"])
    if any(column.name == target for column in session.dataset().columns):
        target = f"data.{_quoted(target, '`')}"
    low, high = map(float, range)
    scorer = _Scorer(metric, (low, high))
    expression, columns = scorer.query(model, features, f"({target})", "model")
    if baseline is not None:
        other, more = scorer.query(baseline, features, f"({target})", "baseline")
        expression, columns = f"{expression} - {other}", columns | more
        low, high = low - high, high - low
    if any(pd.isna(cells).any() for cells in columns.values()):
        raise InvalidInput("Some predictions are missing or NaN.")
    if by_default and any(_has_fractions(cells) for cells in columns.values()):
        raise InvalidInput(_NEEDS_A_METRIC)

    if session.policy.max_corrections is None:  # The mechanism takes no guess.
        guess = None
    elif guess is None and train is not None:
        guess = scorer.cross_validate(model, train, cv)
        guess -= 0 if baseline is None else scorer.cross_validate(baseline, train, cv)
        guess = min(max(guess, low), high)
    elif guess is None and at_least is None and at_most is None:
        raise InvalidInput("This session needs a guess. Pass train=(X, y), or guess=.")
    asked = Expression(
        expression,
        (low, high),
        guess=guess,
        tolerance=tolerance,
        at_least=at_least,
        at_most=at_most,
    )
    answer = session.query(asked, with_=columns, ids=ids, request_id=request_id)[0]
    if metric == "accuracy" or (metric == "brier" and range == _RANGES[metric]):
        return answer
    cap = scorer.range[1]
    if metric == "log_loss" and any((cells < np.exp(-cap)).any() for cells in columns.values()):
        warn([f"Some probabilities are below exp(-{cap:g}), so the log loss is a clipped one."])
    reach = answer.value + 2 * answer.noise if answer.guarantee == "NONE" else answer.upper
    if answer.measured and reach >= high:
        warn([f"The answer reaches the cap of {high:g}. The plain {metric} may be far larger."])
    return replace(answer, clamped=True)


def _has_fractions(cells: NDArray[Any]) -> bool:
    return cells.dtype.kind == "f" and bool((cells % 1 != 0).any())


def _regresses(model: Any) -> bool:
    return isinstance(model, BaseEstimator) and bool(is_regressor(model))


@dataclass(frozen=True)
class _Scorer:
    """One row score, both as an expression for the server and as a scorer for the guess."""

    metric: Metric
    range: Range

    def query(
        self, model: Any, features: Any, target: str, name: str
    ) -> tuple[str, dict[str, NDArray[Any]]]:
        """The expression, and the columns that it needs, whose names start with `name`."""
        low, high = self.range
        if self.metric == "accuracy":
            return f"(with.{name} == {target})", {name: np.ravel(model.predict(features))}
        if self.metric in ("mae", "mse"):
            row = f"abs(with.{name} - {target})" + ("^2" if self.metric == "mse" else "")
            columns = {name: np.ravel(model.predict(features))}
        else:
            row, columns = self._on_probabilities(model, features, target, name)
        return f"clamp(coalesce({row}, {high!r}), {low!r}, {high!r})", columns

    def _on_probabilities(
        self, model: Any, features: Any, target: str, name: str
    ) -> tuple[str, dict[str, NDArray[Any]]]:
        columns = {f"{name}_{i}": p for i, p in enumerate(model.predict_proba(features).T)}
        given = " + ".join(
            f"with.{column} * ({target} == {_literal(label)})"
            for column, label in zip(columns, model.classes_)
        )
        if self.metric == "log_loss":
            return f"-log({given})", columns
        if len(columns) != 2:
            raise InvalidInput("brier is for two classes.")
        return f"(1 - ({given}))^2", columns

    def cross_validate(self, model: Any, train: tuple[Any, Any], cv: Any) -> float:
        return float(
            cross_val_score(model, *train, scoring=self, cv=cv, error_score="raise").mean()
        )

    def __call__(self, model: Any, features: Any, targets: ArrayLike) -> float:
        truth = np.ravel(targets)
        if self.metric == "accuracy":
            rows = np.ravel(model.predict(features)) == truth
        elif self.metric in ("mae", "mse"):
            errors = np.abs(np.ravel(model.predict(features)) - truth)
            rows = errors if self.metric == "mae" else errors**2
        else:
            given = (model.predict_proba(features) * (truth[:, None] == model.classes_)).sum(axis=1)
            with np.errstate(divide="ignore"):
                rows = -np.log(given) if self.metric == "log_loss" else (1 - given) ** 2
        return float(np.clip(np.asarray(rows, dtype=float), *self.range).mean())


def _quoted(text: str, quote: str) -> str:
    return quote + text.replace("\\", "\\\\").replace(quote, "\\" + quote) + quote


def _literal(label: Any) -> str:
    return _quoted(label, "'") if isinstance(label, str) else repr(float(label))
