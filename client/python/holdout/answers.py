"""What is answered, and what it costs."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Literal, overload

import pandas as pd

from holdout import _display
from holdout._errors import warn
from holdout._record import Record
from holdout.v1 import records_pb2 as records

Guarantee = Literal["CERTIFIED", "ASSUMED", "NONE"]

_NOT_MEASURED = {
    "CONFIRMED": "your own number, not a measurement",
    "NO_IMPROVEMENT": "the earlier best, not a measurement",
}


class Answer(records.Answer):
    """One released number. `lower` to `upper` is its interval for the population's mean.

    value: no measurement unless `measured`. It is then your own guess or requirement, if the
        outcome is CONFIRMED, or the Ladder's earlier best.
    clamped: rows may lie outside `range`, so this is about the mean of their clamped values.
    guarantee: under NONE, the interval is just the range.
    verdict: what the interval says of `at_least` or `at_most`, if there was one.
    """

    @property
    def measured(self) -> bool:
        """Whether `value` was computed from the rows, for this expression."""
        return self.outcome not in _NOT_MEASURED

    @property
    def met(self) -> bool:
        """Whether the interval shows the requirement."""
        if self.verdict is None:
            raise ValueError("This was asked without at_least= or at_most=.")
        return self.verdict == "MET"

    def __bool__(self) -> bool:
        raise TypeError("An answer is neither true nor false. Use its `met` or its `value`.")

    def __format__(self, spec: str) -> str:
        return format(float(self), spec) if spec else str(self)

    def __float__(self) -> float:
        if not self.measured:
            warn([f"{self.value:g} is {_NOT_MEASURED[self.outcome]}. Use the answer's interval."])
        return self.value

    def __repr__(self) -> str:
        cells = self._cells()
        remarks = (cells[key] for key in ("Interval", "Guarantee", "Outcome", "Verdict", "Range"))
        return f"{cells['Answer']} ({', '.join(filter(None, remarks))})"

    def _repr_html_(self) -> str:
        return _display.block(_display.table([self._cells()]))

    def _cells(self) -> dict[str, str]:
        """As it is shown, with no more digits than are meaningful."""
        scale = self.noise or (self.upper - self.lower) / 10
        interval = _display.interval(self.lower, self.upper)
        value = _display.figure(self.value, scale)
        bound_name = "bounded" if self.metric else "clamped to {:g}:{:g}".format(*self.range)
        side, bound = ("most", self.at_most) if self.at_least is None else ("least", self.at_least)
        return {
            "Expression": self.expression,
            "Segment": self.segment,
            "Answer": value if self.measured else f"{value} is {_NOT_MEASURED[self.outcome]}",
            "Interval": "no interval" if self.guarantee == "NONE" else interval,
            "Noise": _display.figure(self.noise, scale) if self.noise else "",
            "Guarantee": self.guarantee,
            "Outcome": "" if self.outcome == "MEASURED" else self.outcome,
            "Verdict": f"{self.verdict}: at {side} {bound:g}" if self.verdict else "",
            "Range": bound_name if self.clamped else "",
        }


class Budget(records.Budget):
    """What a session has spent and has left. A counted mechanism has no epsilon."""

    def __str__(self) -> str:
        text = f"Answers: {self.answers_used} used, {self.answers_left} left."
        if self.corrections_used is not None:
            text += f" Corrections: {self.corrections_used} used, {self.corrections_left} left."
        if self.epsilon is not None:
            text += f" Epsilon {self.epsilon_spent:.4g} of {self.epsilon:g}, delta {self.delta:g}."
        if self.transcript_epsilon is not None:
            text += f" That is for the state: the transcript's is {self.transcript_epsilon:.4g}."
        return text

    def _repr_html_(self) -> str:
        return _display.meter(self.answers_used, self.answers_left, str(self))


class QueryResult(records.QueryResponse):
    """The reply to a query, which unpacks into its answers. `note` says what they mean."""

    def __iter__(self) -> Iterator[Answer]:
        return iter(self.answers)

    def __len__(self) -> int:
        return len(self.answers)

    @overload
    def __getitem__(self, index: int) -> Answer: ...

    @overload
    def __getitem__(self, index: slice) -> tuple[Answer, ...]: ...

    def __getitem__(self, index: int | slice) -> Answer | tuple[Answer, ...]:
        return self.answers[index]

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame([asdict(answer) for answer in self])

    def _repr_html_(self) -> str:
        return _display.block(
            _display.table(answer._cells() for answer in self),
            _display.paragraph(self.note),
            self.budget._repr_html_(),
        )


@dataclass(frozen=True, repr=False)
class QueryPlan(Record):
    """What a query would cost, in answers, and what they would promise."""

    price: int
    guarantee: Guarantee
    confidence: float
    note: str
    budget: Budget
    joint_confidence: float = 0


class SessionInfo(records.Session):
    """A session as it was when it was listed."""
