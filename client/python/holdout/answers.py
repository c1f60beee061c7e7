"""What is answered, and what it costs."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from datetime import datetime

import pandas as pd

from holdout import _display
from holdout._record import Record
from holdout.expressions import Range
from holdout.policies import Policy


@dataclass(frozen=True, repr=False)
class Answer(Record):
    """One released number. `lower` to `upper` is its interval for the population's mean.

    guarantee: CERTIFIED, ASSUMED, or NONE, where the interval is just the range.
    outcome: MEASURED, CONFIRMED, CORRECTED or NO_IMPROVEMENT.
    verdict: under a requirement, MET, MISSED or UNDECIDED.
    """

    expression: str
    range: Range
    value: float
    noise: float
    lower: float
    upper: float
    guarantee: str
    outcome: str
    guess: float | None
    at_least: float | None
    at_most: float | None
    verdict: str | None

    def __float__(self) -> float:
        return self.value

    def __repr__(self) -> str:
        cells = self.cells()
        remarks = (cells[key] for key in ("Interval", "Guarantee", "Outcome", "Verdict"))
        return f"{cells['Answer']} ({', '.join(filter(None, remarks))})"

    def _repr_html_(self) -> str:
        return _display.block(_display.table([self.cells()]))

    def cells(self) -> dict[str, str]:
        """As it is shown, with no more digits than are meaningful."""
        scale = self.noise or (self.upper - self.lower) / 10
        interval = _display.interval(self.lower, self.upper)
        required = (
            f"at most {self.at_most}" if self.at_least is None else f"at least {self.at_least}"
        )
        return {
            "Expression": self.expression,
            "Answer": _display.figure(self.value, scale),
            "Interval": "no interval" if self.guarantee == "NONE" else interval,
            "Noise": _display.figure(self.noise, scale) if self.noise else "",
            "Guarantee": self.guarantee,
            "Outcome": "" if self.outcome == "MEASURED" else self.outcome,
            "Verdict": f"{self.verdict}: {required}" if self.verdict else "",
        }


@dataclass(frozen=True, repr=False)
class Budget(Record):
    """What a session has spent and has left. A counted mechanism has no epsilon."""

    answers_used: int
    answers_left: int
    epsilon_spent: float | None
    epsilon: float | None
    delta: float | None
    corrections_used: int | None
    corrections_left: int | None
    transcript_epsilon: float | None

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


@dataclass(frozen=True, repr=False)
class Answers(Record, message="QueryResponse"):
    """The reply to a query, which unpacks into its answers. `note` says what they mean."""

    answers: tuple[Answer, ...]
    guarantee: str
    budget: Budget
    price: int
    request_id: str
    replayed: bool
    confidence: float
    note: str

    def __iter__(self) -> Iterator[Answer]:
        return iter(self.answers)

    def __len__(self) -> int:
        return len(self.answers)

    def __getitem__(self, index: int) -> Answer:
        return self.answers[index]

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame([asdict(answer) for answer in self])

    def _repr_html_(self) -> str:
        return _display.block(
            _display.table(answer.cells() for answer in self),
            _display.paragraph(self.note if self.answers else f"It would cost {self.price}."),
            self.budget._repr_html_(),
        )


@dataclass(frozen=True, repr=False)
class SessionInfo(Record, message="Session"):
    """A session as it was when it was listed."""

    session_id: str
    analyst: str
    dataset: str
    policy: Policy
    budget: Budget
    create_time: datetime
    dataset_deleted: bool
