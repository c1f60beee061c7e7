"""The terms of a session, and what they come to on a number of rows."""

from dataclasses import dataclass

from holdout import _display
from holdout._record import Record


@dataclass(frozen=True, repr=False, kw_only=True)
class AnalystModel(Record):
    """A limit on how much an analyst remembers. `rate` is the paper's lambda."""

    kind: str | None = None
    dim: int | None = None
    resolution: float | None = None
    rate: float | None = None
    lipschitz: float | None = None
    eta0: float | None = None
    ratio: float | None = None
    power: float | None = None
    diameter: float | None = None
    least_eigenvalue: float | None = None
    depth: int | None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class Policy(Record):
    """What is left out takes its default on a dataset, and the dataset's value on a grant.

    The defaults are Gaussian noise, 100 answers, epsilon 1, delta 1e-6 and 95% confidence. Choices
    are spelled as on the command line: Policy(mechanism="guess-and-check", max_answers=1000).
    """

    mechanism: str | None = None
    accountant: str | None = None
    epsilon: float | None = None
    delta: float | None = None
    sigma: float | None = None
    max_answers: int | None = None
    max_sessions: int | None = None
    confidence: float | None = None
    half_width: float | None = None
    pooled: bool = False
    max_corrections: int | None = None
    threshold: float | None = None
    step: float | None = None
    topped_up: bool = False
    analyst_model: AnalystModel | None = None
    joint_confidence: float | None = None
    other_analysts: bool = False

    def __str__(self) -> str:
        if self.max_answers is None or self.mechanism is None:  # The server has yet to solve it.
            return repr(self)
        terms = f"{self.max_answers} answers a session, by {self.mechanism}"
        if self.half_width is None:
            return f"{terms}, with no interval."
        return f"{terms}, with a half-width of {self.half_width:.3g} of the range."


@dataclass(frozen=True, repr=False)
class Narrowest(Record):
    """The sigma that makes intervals narrowest, and what it costs."""

    sigma: float
    epsilon: float
    half_width: float


@dataclass(frozen=True, repr=False)
class AccountantPlan(Record):
    accountant: str
    epsilon: float
    least_sigma: float
    max_answers: int | None
    max_corrections: int | None


@dataclass(frozen=True, repr=False)
class ModelPlan(Record):
    hosted_answers: int
    hosted_half_width: float | None
    arbitrary_half_width: float | None
    arbitrary_rows: int | None
    paper_step: float | None
    paper_sigma: float | None
    paper_state_epsilon: float | None


@dataclass(frozen=True, repr=False)
class Plan(Record):
    """A solved policy, beside the half-widths of other methods. None means that there is none."""

    rows: int
    policy: Policy
    guarantee: str
    depth: int | None
    jung_half_width: float | None
    best_jung_half_width: float | None
    split_half_width: float | None
    splitting_is_better: bool
    non_adaptive_half_width: float | None
    narrowest: Narrowest | None
    accountants: tuple[AccountantPlan, ...]
    model: ModelPlan | None
    guess_and_check_half_width: float | None
    alternatives: tuple[Policy, ...] = ()

    def _repr_html_(self) -> str:
        widths = {"This policy": self.policy.half_width}
        if self.narrowest:
            widths[f"At its best, sigma {self.narrowest.sigma:.3g}"] = self.narrowest.half_width
        for other in self.alternatives:
            name = f"{other.mechanism}{'' if other.sigma else ', which protects no row'}"
            widths[name] = other.half_width
        widths["Each answer from its own share of the rows"] = self.split_half_width
        widths["Exact answers, if all queries are fixed in advance"] = self.non_adaptive_half_width
        return _display.block(
            _display.paragraph(f"On {self.rows:,} rows: {self.policy}"),
            _display.table(
                {"Method": method, "Half-width": "none" if width is None else f"{width:.3g}"}
                for method, width in widths.items()
            ),
        )
