"""What a competition is."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from datetime import datetime

from holdout import _display
from holdout._record import Record
from holdout.datasets import DatasetTotal
from holdout.expressions import Range
from holdout.policies import Policy


@dataclass(frozen=True, repr=False)
class Rules(Record):
    """The owner's choices, as in Rules("auc", guard="ladder", max_submissions=20)."""

    metric: str
    _: KW_ONLY
    guard: str | None = None
    max_submissions: int | None = None
    max_daily_submissions: int | None = None
    max_finals: int | None = None
    deadline: datetime | None = None
    target_column: str = ""
    usage_column: str = ""
    public_fraction: float | None = None
    labels: Sequence[str | float] = ()
    hide_labels: bool = False
    k: int | None = None
    expression: str = ""
    lower_is_better: bool = False
    clip: float | None = None
    error_cap: float | None = None
    range: Range | None = None
    step: float | None = None
    policy: Policy | None = None
    max_teams: int | None = None
    total_epsilon: float | None = None
    hide_leaderboard: bool = False
    match: str | None = None
    title: str = ""
    description: str = ""
    start_time: datetime | None = None
    time_zone: str = ""
    join_code: str = ""
    late_submissions: bool = False
    file_quota: int | None = None
    teams_from: str = ""
    also: Sequence[str] = ()
    target_columns: Sequence[str] = ()
    weight_column: str = ""
    group_column: str = ""
    beta: float | None = None
    prediction_columns: Sequence[str] = ()
    ignored_columns: Sequence[str] = ()
    independent_rows: bool = False
    ordered_ids: bool = False


@dataclass(frozen=True, repr=False)
class DataFile(Record):
    name: str
    size: int
    number: int


@dataclass(frozen=True, repr=False)
class Change(Record):
    """Something that the owner did while the competition ran."""

    time: datetime
    text: str


@dataclass(frozen=True, repr=False)
class Forecast(Record):
    """What to expect of the Gaussian guard, in the metric's units."""

    noise: float
    sampling_error: float
    boosting_share: float


@dataclass(frozen=True, repr=False)
class CompetitionInfo(Record, message="Competition"):
    name: str
    rules: Rules
    public_rows: int
    private_rows: int
    id_column: str
    prediction_columns: tuple[str, ...]
    prediction_type: str | None
    higher_is_better: bool
    closed: bool
    create_time: datetime
    forecast: Forecast | None
    guarantee: str
    note: str
    bound: str = ""
    total: DatasetTotal | None = None
    refuses_slips: bool = False
    files: tuple[DataFile, ...] = ()
    can_join: bool = False
    one_hot: bool = False
    takes_probabilities: bool = False
    solution_version: int = 0
    solution_columns: tuple[str, ...] = ()
    rules_version: int = 0

    def _repr_html_(self) -> str:
        facts = {
            "Competition": self.name + (" (closed)" if self.closed else ""),
            "Metric": self.rules.metric,
            "Guard": self.rules.guard,
            "Public rows": self.public_rows,
            "Private rows": self.private_rows,
            "Columns": ", ".join((self.id_column, *self.prediction_columns)),
            "Labels": ", ".join(map(str, self.rules.labels)),
            "Submissions": self.rules.max_submissions,
            "A day": self.rules.max_daily_submissions,
            "Deadline": self.rules.deadline,
            "Noise": self.forecast and f"{self.forecast.noise:.2g}",
        }
        return _display.block(_display.table([facts]), _display.paragraph(self.note))
