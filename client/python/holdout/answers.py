"""What is answered, and what it costs."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any, Literal, overload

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
    table_lower, table_upper: the interval for this table's own rows, where there is one.
    mostly_noise: the value means next to nothing, so read the intervals.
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
        value = "mostly noise" if self.mostly_noise else _display.figure(self.value, scale)
        in_table = ""
        if self.table_lower is not None and self.table_upper is not None:
            in_table = _display.interval(self.table_lower, self.table_upper)
        bound_name = "bounded" if self.metric else "clamped to {:g}:{:g}".format(*self.range)
        side, bound = ("most", self.at_most) if self.at_least is None else ("least", self.at_least)
        return {
            "Expression": self.expression,
            "Quantile": "" if self.quantile is None else f"{self.quantile:g}",
            "Segment": self.segment,
            "Answer": value if self.measured else f"{value} is {_NOT_MEASURED[self.outcome]}",
            "Interval": "no interval" if self.guarantee == "NONE" else interval,
            "In this table": in_table,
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
        """A row for each answer. A table has its groups as the index."""
        frame = pd.DataFrame([asdict(answer) for answer in self])
        if not self.by or frame.empty:
            return frame
        groups = [answer.groups or (answer.segment,) for answer in self]
        index = pd.MultiIndex.from_tuples(groups, names=self.by)
        return frame.set_axis(index if len(self.by) > 1 else index.get_level_values(0))

    def plot(self, expression: str | None = None, ax: Any = None) -> Any:
        """Draws one expression's answers, by default the first's, and returns matplotlib's axes."""
        expression = expression or self[0].expression
        shown = [answer for answer in self if answer.expression == expression]
        if not shown:
            raise ValueError(f"No answer is about {expression!r}.")
        ax = _display.axes([each.segment or str(each.quantile or "") for each in shown], ax)
        places = range(len(shown))
        values = [float("nan") if each.mostly_noise else each.value for each in shown]
        if shown[0].is_count:
            ax.barh(places, values, color="0.85")
        ends = zip(*((each.lower, each.upper) for each in shown), strict=True)
        ax.hlines(places, *ends, "C0", lw=1, label="in the population")
        if shown[0].table_lower is not None:
            own = zip(*((each.table_lower, each.table_upper) for each in shown), strict=True)
            ax.hlines(places, *own, "C1", lw=3, label="in this table")
        ax.plot(values, places, "o", color="black", markersize=4)
        ax.set_xlabel(expression, parse_math=False)
        _display.legend(ax)
        return ax

    def _repr_html_(self) -> str:
        return _display.block(
            _display.table(answer._cells() for answer in self),
            _display.paragraph(self.note),
            self.budget._repr_html_(),
        )


@dataclass(frozen=True, repr=False)
class QueryPlan(Record):
    """What a query would cost, in answers, what they would promise, and how noisy they would be."""

    price: int
    guarantee: Guarantee
    confidence: float
    note: str
    budget: Budget
    joint_confidence: float = 0
    forecasts: tuple[records.NoiseForecast, ...] = ()


class SessionInfo(records.Session):
    """A session as it was when it was listed."""
