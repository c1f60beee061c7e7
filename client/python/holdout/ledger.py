"""The audit log."""

from dataclasses import dataclass, field
from datetime import datetime

from holdout._record import Record
from holdout.answers import Answer, Budget
from holdout.policies import Policy
from holdout.runs import HostedAnalyst
from holdout.scores import Look


@dataclass(frozen=True, repr=False)
class LedgerEntry(Record):
    """One event, such as ANSWERED or REFUSED. Fields that do not apply to it are empty."""

    sequence: int
    time: datetime
    event: str
    dataset: str
    analyst: str
    session_id: str
    request_id: str
    answers: tuple[Answer, ...]
    file_name: str
    budget: Budget | None
    policy: Policy | None
    reason: str
    score: float | None
    finals: tuple[int, ...]
    first_round: int
    hosted_analyst: HostedAnalyst | None
    price: int
    refusals_left_out: int
    dataset_id: int = 0
    estimates: tuple[Answer, ...] = ()
    model: str = ""
    looks: tuple[Look, ...] = ()
    carried_purse: bytes = field(default=b"", repr=False)
