"""The client of a Holdout server.

    client = holdout.connect()                               # Or holdout.local(), for your own.
    client.benchmark("churn").evaluate(p, ids=ids, name="forest")
    client.session("customers").ask("age > 40")              # As an analyst.
    client.competition("churn").submit(predictions)          # As a team.
    client.owner.add_dataset("customers", frame, id="id")    # As the owner.

The server adds all noise and keeps all budgets. Replies are frozen dataclasses with the fields of
the protos. `holdout.sklearn` scores a fitted model, and `holdout.scorer` runs an owner's metric.
"""

from holdout._local import LocalServer, local, plan
from holdout._record import Range
from holdout.answers import Answer, Budget, QueryPlan, QueryResult, SessionInfo
from holdout.benchmark import Benchmark
from holdout.benchmark_info import BenchmarkInfo, BenchmarkPlan
from holdout.client import Client, connect
from holdout.competition import Competition
from holdout.datasets import Dataset
from holdout.errors import (
    AllowanceExhausted,
    BudgetExhausted,
    HoldoutError,
    HoldoutWarning,
    InvalidInput,
    NotAllowed,
    Refused,
    Throttled,
    Unavailable,
)
from holdout.files import File, Table
from holdout.hosting import Rescoring
from holdout.model_runs import ModelRuns, RunList
from holdout.owner import Owner
from holdout.policies import Plan, Policy
from holdout.rules import CompetitionInfo, Rules
from holdout.runs import RunResult
from holdout.scores import Board, Comparison, Evaluation, Final, Ranking, Revision, Score
from holdout.session import Session
from holdout.standings import Allowance, ExactScores, Leaderboard, Submission
from holdout.v1.records_pb2 import (
    AlsoScore,
    Analyst,
    AnalystModel,
    BenchmarkGrant,
    BenchmarkRules,
    BoardEntry,
    Change,
    Column,
    DataFile,
    DatasetTotal,
    Expression,
    Features,
    Grant,
    HostedAnalyst,
    LeaderboardEntry,
    LedgerEntry,
    LinearSystem,
    Model,
    ModelRun,
    RankMove,
    Regression,
    Round,
    RunPlan,
    SimilarPair,
    Steps,
    Team,
)

__version__ = "0.1.0"

__all__ = [
    "Allowance",
    "AllowanceExhausted",
    "AlsoScore",
    "Analyst",
    "AnalystModel",
    "Answer",
    "Benchmark",
    "BenchmarkGrant",
    "BenchmarkInfo",
    "BenchmarkPlan",
    "BenchmarkRules",
    "Board",
    "BoardEntry",
    "Budget",
    "BudgetExhausted",
    "Change",
    "Client",
    "Column",
    "Comparison",
    "Competition",
    "CompetitionInfo",
    "DataFile",
    "Dataset",
    "DatasetTotal",
    "Evaluation",
    "ExactScores",
    "Expression",
    "File",
    "Final",
    "Grant",
    "HoldoutError",
    "HoldoutWarning",
    "HostedAnalyst",
    "InvalidInput",
    "Leaderboard",
    "LeaderboardEntry",
    "LedgerEntry",
    "LinearSystem",
    "LocalServer",
    "Model",
    "ModelRun",
    "ModelRuns",
    "Features",
    "RunList",
    "NotAllowed",
    "Owner",
    "Plan",
    "Policy",
    "QueryPlan",
    "QueryResult",
    "Range",
    "RankMove",
    "Ranking",
    "Refused",
    "Regression",
    "Rescoring",
    "Revision",
    "Round",
    "Rules",
    "RunPlan",
    "RunResult",
    "Score",
    "Session",
    "SessionInfo",
    "SimilarPair",
    "Steps",
    "Submission",
    "Table",
    "Team",
    "Throttled",
    "Unavailable",
    "connect",
    "local",
    "plan",
]
