"""What is asked."""

from dataclasses import KW_ONLY, dataclass

from holdout._record import Record

Range = tuple[float, float]


@dataclass(frozen=True, repr=False)
class Expression(Record):
    """A function of one row, such as "age > 40", whose mean over the rows is wanted.

    range: each row's value is clamped to it. It is needed unless the text's form bounds it.
    guess: the mean that you expect, such as on training data, for the mechanisms that take one.
    tolerance: under guess and check, the half-width with which to confirm the guess.
    at_least, at_most: a requirement on the mean. The answer's `verdict` says if it is met.
    metric: in place of the text, a metric of the query's predictions. See Session.score.
    """

    text: str = ""
    range: Range | None = None
    _: KW_ONLY
    guess: float | None = None
    tolerance: float | None = None
    at_least: float | None = None
    at_most: float | None = None
    metric: str = ""
