"""The owner's work."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace

from holdout._connection import Connection
from holdout._errors import warn
from holdout._record import filled
from holdout.benchmark import Benchmark, Names, listed
from holdout.benchmark_info import BenchmarkPlan
from holdout.datasets import Dataset
from holdout.files import Table, no_file, to_upload
from holdout.model_runs import ModelRuns
from holdout.policies import Plan, Policy
from holdout.rules import CompetitionInfo, Rules
from holdout.standings import Leaderboard
from holdout.v1 import benchmark_service_pb2 as benchmarks
from holdout.v1 import competition_service_pb2 as competitions
from holdout.v1 import owner_service_pb2 as api
from holdout.v1.records_pb2 import Analyst, Features, Grant, LedgerEntry, Team

Publish = Names | Mapping[str, Iterable[str] | tuple[float, float] | None]


def _publications(publish: Publish) -> list[api.Publication]:
    asked = publish if isinstance(publish, Mapping) else dict.fromkeys(listed(publish))
    publications = []
    for column, what in asked.items():
        each = api.Publication(column=column, common_values=what is None)
        given = [what] if isinstance(what, str) else list(() if what is None else what)
        is_range = any(not isinstance(value, str) for value in given)
        publications.append(filled(each, **{"range" if is_range else "values": given}))
    return publications


class Owner:
    """`client.owner`, which needs the owner's token. The owner reads through the client itself.

    Each call takes effect whole or not at all. One that would do harm if it were repeated is not
    sent again when the connection breaks.
    """

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def plan(
        self,
        rows: int | None = None,
        policy: Policy | None = None,
        *,
        total_epsilon: float | None = None,
    ) -> Plan:
        """From two of `rows` and the policy's `max_answers` and `half_width`, finds the third."""
        request = filled(
            api.MakePlanRequest(), rows=rows, policy=policy, total_epsilon=total_epsilon
        )
        plan = self._connection.call(request, api.MakePlanResponse).plan
        warn(plan.warnings)
        return Plan._from_proto(plan)

    def add_dataset(
        self,
        name: str,
        table: Table,
        policy: Policy | None = None,
        *,
        id: str | None = None,
        total_epsilon: float | None = None,
        may_be_missing: Names = (),
        narrow: bool = False,
        independent_rows: bool = False,
        ordered_ids: bool = False,
        publish: Publish = (),
    ) -> Dataset:
        """Stores a table, with the default policy of its grants.

        id: publishes this column's values, so that analysts can join their own columns.
        total_epsilon: a cap on all grants together.
        may_be_missing: the columns of numbers or booleans that may have missing cells, or "*".
        narrow: stores each column in the narrowest width that fits, which analysts then see.
        independent_rows: although a column repeats as a person's id does.
        ordered_ids: although the rows were sorted by a column and then numbered.
        publish: what analysts are told, as in {"sex": None, "age": (17, 90), "land": ["Peru"]}.
            None stands for the values that about 30 rows or more hold.
        """
        dataset = {"name": name, "policy": policy, "total_epsilon": total_epsilon}
        first = filled(api.AddDatasetRequest(), dataset=dataset)
        filled(first.dataset, may_be_missing=listed(may_be_missing), narrow=narrow)
        filled(first.dataset, independent_rows=independent_rows, ordered_ids=ordered_ids)
        first.dataset.publish.extend(_publications(publish))
        file = to_upload(table, id_column=id, use="dataset")
        reply = self._connection.upload(first, file, api.AddDatasetResponse, once=True)
        return Dataset._from_proto(reply.dataset)

    def update_dataset(
        self, name: str, publish: Publish, file: Table | None = None, *, check: bool = False
    ) -> Dataset:
        """Publishes more, as in `add_dataset`. That cannot be taken back, so `check` only shows it.

        file: the dataset's table, in which to find a text's values.
        """
        first = api.UpdateDatasetRequest(
            dataset=name, publish=_publications(publish), validate_only=check
        )
        upload = no_file() if file is None else to_upload(file, use="dataset")
        reply = self._connection.upload(first, upload, api.UpdateDatasetResponse, once=not check)
        return Dataset._from_proto(reply.dataset)

    def delete_dataset(self, name: str) -> None:
        """Erases the rows for good. The ledger keeps its entries."""
        request = api.DeleteDatasetRequest(dataset=name)
        self._connection.call(request, api.DeleteDatasetResponse, once=True)

    def add_analyst(self, name: str, dataset: str, policy: Policy | None = None) -> str:
        """Registers an analyst with a grant, and returns the only copy of its token."""
        request = filled(api.AddAnalystRequest(name=name, dataset=dataset), policy=policy)
        return self._connection.call(request, api.AddAnalystResponse, once=True).token

    def analysts(self) -> list[Analyst]:
        pages = self._connection.pages(api.ListAnalystsRequest(), api.ListAnalystsResponse)
        return [Analyst._from_proto(analyst) for page in pages for analyst in page.analysts]

    def analyst(self, name: str) -> Analyst:
        reply = self._connection.call(api.GetAnalystRequest(analyst=name), api.GetAnalystResponse)
        return Analyst._from_proto(reply.analyst)

    def add_grant(
        self, analyst: str, dataset: str, policy: Policy | None = None, *, replace: bool = False
    ) -> Grant:
        """Grants another dataset or, with `replace`, changes a grant that has had no answer."""
        request = api.AddGrantRequest(analyst=analyst, dataset=dataset, replace=replace)
        reply = self._connection.call(
            filled(request, policy=policy), api.AddGrantResponse, once=True
        )
        return Grant._from_proto(reply.grant)

    def add_sessions(self, analyst: str, dataset: str, sessions: int = 1) -> Grant:
        """Lets a grant open more sessions, which widens later intervals."""
        request = api.AddSessionsRequest(analyst=analyst, dataset=dataset, sessions=sessions)
        reply = self._connection.call(request, api.AddSessionsResponse, once=True)
        return Grant._from_proto(reply.grant)

    def revoke_token(self, name: str, *, competition: str = "") -> None:
        """Shuts out an analyst, or a team of `competition`. Its spend and its scores stay."""
        request = api.RevokeTokenRequest(analyst=name, competition=competition)
        self._connection.call(request, api.RevokeTokenResponse)

    def replace_token(self, name: str, *, competition: str = "") -> str:
        """Returns a new token for an analyst, or a team of `competition`, and ends the old one."""
        request = api.ReplaceTokenRequest(analyst=name, competition=competition)
        return self._connection.call(request, api.ReplaceTokenResponse, once=True).token

    def ledger(
        self, *, dataset: str = "", analyst: str = "", session_id: str = ""
    ) -> Iterator[LedgerEntry]:
        """The audit log, oldest first, fetched as it is read."""
        request = api.ListLedgerRequest(dataset=dataset, analyst=analyst, session_id=session_id)
        for page in self._connection.pages(request, api.ListLedgerResponse):
            yield from map(LedgerEntry._from_proto, page.entries)

    def plan_benchmark(
        self,
        rows: int,
        *,
        metrics: Names = (),
        positives: float | None = None,
        open_fraction: float | None = None,
        confidence: float | None = None,
    ) -> BenchmarkPlan:
        """The half-widths to expect on this many rows, of which a share are `positives`."""
        rules = {
            "metrics": listed(metrics),
            "open_fraction": open_fraction,
            "confidence": confidence,
        }
        request = filled(
            benchmarks.PlanBenchmarkRequest(), rows=rows, rules=rules, positives=positives
        )
        return BenchmarkPlan._from_proto(
            self._connection.call(request, benchmarks.PlanBenchmarkResponse)
        )

    def create_benchmark(
        self,
        name: str,
        table: Table,
        *,
        metrics: Names = (),
        id: str | None = None,
        target: str | None = None,
        cluster: str | None = None,
        features: Table | None = None,
        sample: Table | None = None,
        **rules: object,
    ) -> Benchmark:
        """Stores a table of ids, usually a target, and any columns of segments.

        A third of the rows become open, and a determined analyst can recover their labels.

        id, target: found by their names if they are left out. A list of items needs no target.
        cluster: a column whose equal values mark rows that are alike, such as one person's.
        features, sample: as in `runs.set_features`, which also sets the limits.
        rules: any other field of BenchmarkRules in benchmark.proto, such as `confidence`,
            `surprises`, `open_fraction`, `labels`, `weight_column` or `publish_board`.
        """
        first = benchmarks.CreateBenchmarkRequest(name=name)
        if unknown := set(rules) - set(first.rules.DESCRIPTOR.fields_by_name):
            raise TypeError(f"A benchmark has no rule {', '.join(sorted(unknown))}.")
        filled(first.rules, metrics=listed(metrics), target_column=target, cluster_column=cluster)
        filled(first.rules, **rules)
        file = to_upload(table, id_column=id)
        self._connection.upload(first, file, benchmarks.CreateBenchmarkResponse, once=True)
        benchmark = Benchmark(self._connection, name)
        _keep_secret(benchmark.runs, features, sample, self.delete_benchmark)
        return benchmark

    def delete_benchmark(self, name: str) -> None:
        """Erases the rows and the models for good. The ledger keeps its entries."""
        request = benchmarks.DeleteBenchmarkRequest(benchmark=name)
        self._connection.call(request, benchmarks.DeleteBenchmarkResponse, once=True)

    def create_competition(
        self,
        name: str,
        solution: Table,
        rules: Rules,
        *,
        id: str | None = None,
        features: Table | None = None,
        sample: Table | None = None,
    ) -> CompetitionInfo:
        """`solution` has ids, a target and optionally a Usage of Public, Private or Ignored.

        features, sample: as in `runs.set_features`, which also sets the limits.
        """
        first = filled(competitions.CreateCompetitionRequest(name=name), rules=rules)
        file = to_upload(solution, id_column=id)
        reply = self._connection.upload(
            first, file, competitions.CreateCompetitionResponse, once=True
        )
        runs = ModelRuns(self._connection, name, tuple)
        stored = _keep_secret(runs, features, sample, self.delete_competition)
        return replace(CompetitionInfo._from_proto(reply.competition), features=stored)

    def add_teams(self, competition: str, names: Iterable[str]) -> dict[str, str]:
        """Adds all or none, and returns the only copy of their tokens, by name."""
        request = filled(competitions.AddTeamsRequest(competition=competition), names=names)
        reply = self._connection.call(request, competitions.AddTeamsResponse, once=True)
        return {team.name: team.token for team in reply.teams}

    def teams(self, competition: str) -> list[Team]:
        request = competitions.ListTeamsRequest(competition=competition)
        pages = self._connection.pages(request, competitions.ListTeamsResponse)
        return [Team._from_proto(team) for page in pages for team in page.teams]

    def close_competition(self, name: str, *, fail_pending: bool = False) -> Leaderboard:
        """Ends it for good, and publishes the private scores.

        fail_pending: counts the submissions that still wait for the scorer as failed.
        """
        request = competitions.CloseCompetitionRequest(competition=name, fail_pending=fail_pending)
        reply = self._connection.call(request, competitions.CloseCompetitionResponse)
        warn(reply.leaderboard.warnings)
        return Leaderboard._from_proto(reply.leaderboard)

    def delete_competition(self, name: str) -> None:
        """Erases the solution and takes the leaderboard down. The ledger keeps its entries."""
        request = competitions.DeleteCompetitionRequest(competition=name)
        self._connection.call(request, competitions.DeleteCompetitionResponse, once=True)


def _keep_secret(
    runs: ModelRuns, features: Table | None, sample: Table | None, delete: Callable[[str], None]
) -> Features | None:
    """If they are refused, what was just made is deleted, so that the call can be repeated."""
    if features is None and sample is None:
        return None
    try:
        return runs.set_features(features, sample=sample)
    except Exception:
        delete(runs.name)
        raise
