"""Scores a fitted scikit-learn model on the guarded holdout."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.model_selection import cross_val_score

from holdout.answers import Answer
from holdout.errors import InvalidInput
from holdout.expressions import Range
from holdout.session import Session

Metric = Literal["accuracy", "brier", "log_loss", "mae", "mse"]

_RANGES: dict[str, Range | None] = {
    "accuracy": (0, 1),
    "brier": (0, 1),
    "log_loss": (0, 5),
    "mae": None,
    "mse": None,
}


def score(
    session: Session,
    model: Any,
    features: Any,
    *,
    ids: ArrayLike,
    target: str,
    train: tuple[Any, Any] | None = None,
    metric: Metric = "accuracy",
    range: Range | None = None,
    cv: Any = 5,
    guess: float | None = None,
    request_id: str | None = None,
) -> Answer:
    """Spends one answer on the model's mean score over the dataset's rows.

    features, ids: the dataset's rows as you hold them, in any order. Only predictions are sent.
    target: the dataset's column, or an expression that gives the target as the model knows it,
        such as "income == '>50K'".
    train: (X, y). Where the session's mechanism takes a guess, that is the same score by
        cross-validation on these, in the folds of `cv`. Or pass the `guess` itself.
    range: what a row's score is clamped to. Errors need one, and a log loss has (0, 5).
    """
    if metric not in _RANGES:
        raise InvalidInput(f"metric is one of {', '.join(_RANGES)}, not {metric!r}.")
    range = range or _RANGES[metric]
    if range is None:
        raise InvalidInput(f"{metric} needs range=(0, cap), the most that a row's error counts as.")
    if any(column.name == target for column in session.dataset().columns):
        target = f"data.{_quoted(target, '`')}"
    scorer = _Scorer(metric, range)
    expression, columns = scorer.query(model, features, f"({target})")

    if session.policy.max_corrections is None:  # The mechanism takes no guess.
        guess = None
    elif guess is None:
        if train is None:
            raise InvalidInput("This session needs a guess. Pass train=(X, y), or guess=.")
        folds = cross_val_score(model, *train, scoring=scorer, cv=cv, error_score="raise")
        guess = float(np.clip(np.mean(folds), *range))
    return session.ask(
        expression, range, guess=guess, with_=columns, ids=ids, request_id=request_id
    )


@dataclass(frozen=True)
class _Scorer:
    """One row score, both as an expression for the server and as a scorer for the guess."""

    metric: Metric
    range: Range

    def query(self, model: Any, features: Any, target: str) -> tuple[str, dict[str, NDArray[Any]]]:
        if self.metric in ("accuracy", "mae", "mse"):
            forms = {
                "accuracy": "with.prediction == {}",
                "mae": "abs(with.prediction - {})",
                "mse": "(with.prediction - {})^2",
            }
            return forms[self.metric].format(target), {
                "prediction": np.ravel(model.predict(features))
            }
        columns = {f"p{i}": p for i, p in enumerate(model.predict_proba(features).T)}
        given = " + ".join(
            f"with.{name} * ({target} == {_literal(label)})"
            for name, label in zip(columns, model.classes_)
        )
        if self.metric == "log_loss":
            return f"-log({given})", columns
        if len(columns) != 2:
            raise InvalidInput("brier is for two classes.")
        return f"(1 - ({given}))^2", columns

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
