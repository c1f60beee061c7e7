"""A benchmark's rules, and what has been spent of it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime

import pandas as pd

from holdout import _display
from holdout._record import Record
from holdout.expressions import Range


@dataclass(frozen=True, repr=False)
class BenchmarkRules(Record):
    """The owner's choices. `Owner.create_benchmark` explains them."""

    metrics: tuple[str, ...]
    target_column: str
    cluster_column: str
    open_fraction: float
    confidence: float
    surprises: int
    labels: tuple[str, ...]
    clip: float
    error_cap: float | None
    public_columns: tuple[str, ...]
    range: Range
    lower_is_better: bool
    keep: tuple[str, ...]
    tolerance: float | None
    relative_tolerance: float | None
    answer_separator: str
    publish_board: bool
    weight_column: str
    ignored_columns: tuple[str, ...]
    independent_rows: bool
    ordered_ids: bool
    match: str | None
    new_split: bool


@dataclass(frozen=True, repr=False)
class SegmentColumn(Record):
    name: str
    segments: tuple[str, ...]


@dataclass(frozen=True, repr=False)
class WidthForecast(Record):
    """The half-widths of the first score, the hundredth and a final one, for a made-up model.

    least_gain: the gain over a similar model that a verdict would show four times in five.
    """

    metric: str
    first: float | None
    hundredth: float | None
    final: float | None
    ordinary: float
    least_gain: float | None


@dataclass(frozen=True, repr=False)
class Purse(Record):
    """Intervals widen as the `debt` grows. It is `closed` after the final."""

    debt: float
    scores: int
    surprises: int
    closed: bool


@dataclass(frozen=True, repr=False)
class BenchmarkGrant(Record):
    """One analyst's role, and what it has spent. The owner's has no name and no limit."""

    analyst: str
    role: str | None
    max_surprises: int | None
    debt: float
    max_debt: float | None
    looks: int
    surprises: int
    models: int


@dataclass(frozen=True, repr=False)
class BenchmarkPlan(Record, message="PlanBenchmarkResponse"):
    open_rows: int
    sealed_rows: int
    forecasts: tuple[WidthForecast, ...]

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame([asdict(each) for each in self.forecasts])

    def _repr_html_(self) -> str:
        rows = f"{self.open_rows} open and {self.sealed_rows} sealed rows"
        return _display.block(_display.paragraph(rows), _forecast_table(self.forecasts))


@dataclass(frozen=True, repr=False)
class BenchmarkInfo(Record, message="Benchmark"):
    """`columns` are those that `by=` takes. `grants` are your own, or to the owner all."""

    name: str
    rules: BenchmarkRules
    open_rows: int
    sealed_rows: int
    open_clusters: int
    sealed_clusters: int
    largest_cluster: int
    id_column: str
    target_kind: str
    accepts_other_labels: bool
    columns: tuple[SegmentColumn, ...]
    forecasts: tuple[WidthForecast, ...]
    create_time: datetime
    purse: Purse
    grants: tuple[BenchmarkGrant, ...]
    note: str
    labels_unordered: bool
    sealed_weight: float
    continues: str

    def _repr_html_(self) -> str:
        rows = f"{self.name}: {self.open_rows} open and {self.sealed_rows} sealed rows"
        return _display.block(
            _display.paragraph(rows), _forecast_table(self.forecasts), _display.paragraph(self.note)
        )


def _forecast_table(forecasts: Sequence[WidthForecast]) -> str:
    def cell(width: float | None) -> str:
        return "none" if width is None else f"{width:.2g}"

    return _display.table(
        {
            "Half-width to expect of": each.metric,
            "First score": cell(each.first),
            "100th score": cell(each.hundredth),
            "Final": cell(each.final),
            "Ordinary": cell(each.ordinary),
            "Least gain shown": cell(each.least_gain),
        }
        for each in forecasts
    )
