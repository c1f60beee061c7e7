"""Datasets, and who may ask about them."""

from dataclasses import dataclass, field
from datetime import datetime

from holdout import _display
from holdout._record import Record
from holdout.policies import Policy


@dataclass(frozen=True, repr=False)
class Column(Record):
    name: str
    type: str  # NUMBER, BOOLEAN or TEXT.
    width: str | None = field(default=None, compare=False)  # Such as INT8 or CATEGORY.
    may_be_missing: bool = False


@dataclass(frozen=True, repr=False)
class DatasetTotal(Record):
    """What all grants on a dataset add up to."""

    total_epsilon: float | None
    delta: float
    rho_reserved: float
    epsilon_reserved: float
    epsilon_spent: float | None = None


@dataclass(frozen=True, repr=False)
class Dataset(Record):
    """What is public of a dataset. To an analyst, `policy` is that of its own grant."""

    name: str
    rows: int
    columns: tuple[Column, ...]
    id_column: str
    missing: tuple[str, ...]
    policy: Policy
    sampling_error: float
    create_time: datetime
    total: DatasetTotal | None
    dataset_id: int = 0

    def _repr_html_(self) -> str:
        return _display.block(
            _display.paragraph(f"{self.name} has {self.rows:,} rows. {self.policy}"),
            _display.table(
                {
                    "Column": column.name,
                    "Type": column.type.lower(),
                    "": "public ids" if column.name == self.id_column else "",
                }
                for column in self.columns
            ),
        )


@dataclass(frozen=True, repr=False)
class Grant(Record):
    analyst: str
    dataset: str
    policy: Policy
    sessions_opened: int


@dataclass(frozen=True, repr=False)
class Analyst(Record):
    name: str
    revoked: bool
    grants: tuple[Grant, ...]
    create_time: datetime
    benchmarks: tuple[str, ...] = ()
