"""An analyst's work."""

from collections.abc import Callable, Iterable, Mapping

from numpy.typing import ArrayLike

from holdout import _display, errors
from holdout._connection import Connection, naming, or_random
from holdout._frames import ArrayColumns
from holdout._record import Range, filled
from holdout.answers import Answer, Budget, QueryPlan, QueryResult, SessionInfo
from holdout.datasets import Dataset
from holdout.files import Table, Upload, to_upload
from holdout.runs import RunResult
from holdout.v1 import analyst_service_pb2 as api
from holdout.v1.records_pb2 import Expression, HostedAnalyst, LedgerEntry, Round, RunPlan

Expressions = str | Expression | Iterable[str | Expression]
By = str | Iterable[str] | Mapping[str, Iterable[float] | None]


def _set_by(request: api.QueryRequest, by: By) -> None:
    if isinstance(by, Mapping):
        by = [
            name if edges is None else f"{name}={','.join(repr(float(edge)) for edge in edges)}"
            for name, edges in by.items()
        ]
    columns = [by] if isinstance(by, str) else list(by)
    filled(request, by=columns[0] if columns else None, then_by=columns[1:])


class Session:
    """A budget of answers about one dataset. Client.session gives one.

    with_: your own columns, such as predictions, joined to the dataset on id. An array's one column
        is `prediction`, and several are `prediction_0`, `prediction_1` and so on.
    ids: those of its rows in order, unless it has them as a column or a named index.
    request_id: a repeat with it is free and gets the same answers, even from another program.
    where: a condition on a row. Only the rows that meet it count.
    by: the columns of a table, as in "sex", ["sex", "race"] or {"age": [20, 40], "sex": None}. A
        number needs the edges of its bins. Each figure costs at most four answers for all cells.
    segments: the values of the first such column, unless they are published or your own.
    count: also count the rows.
    quantiles: give these in place of each mean, for ten answers each.
    spend: pay so many times the price, for less noise.
    """

    def __init__(self, connection: Connection, info: SessionInfo) -> None:
        self._connection = connection
        self._dataset = info.dataset
        self.session_id = info.session_id
        self.policy = info.policy

    def __repr__(self) -> str:
        return f"<holdout.Session {self.session_id} on {self._dataset}>"

    def _repr_html_(self) -> str:
        about = f"Session {self.session_id} on {self._dataset}: {self.policy}"
        return _display.block(_display.paragraph(about), self.budget()._repr_html_())

    def ask(
        self,
        expression: str,
        range: Range | None = None,
        *,
        guess: float | None = None,
        tolerance: float | None = None,
        at_least: float | None = None,
        at_most: float | None = None,
        with_: Table | None = None,
        ids: ArrayLike | None = None,
        request_id: str | None = None,
        where: str = "",
    ) -> Answer:
        """Spends one answer on the mean of an Expression, or raises BudgetExhausted."""
        asked = Expression(
            expression, range, guess=guess, tolerance=tolerance, at_least=at_least, at_most=at_most
        )
        return self.query(asked, with_=with_, ids=ids, request_id=request_id, where=where)[0]

    def query(
        self,
        expressions: Expressions = (),
        *,
        with_: Table | None = None,
        ids: ArrayLike | None = None,
        request_id: str | None = None,
        where: str = "",
        by: By = (),
        segments: Iterable[object] = (),
        count: bool = False,
        quantiles: Iterable[float] = (),
        spend: int | None = None,
    ) -> QueryResult:
        """Spends one answer on each. If they do not all fit, none is answered or charged."""
        request = api.QueryRequest(session_id=self.session_id, request_id=or_random(request_id))
        _set_by(request, by)
        filled(request, where=where, segments=segments)
        filled(request, count=count, quantiles=quantiles, spend=spend)
        return self._answer(request, expressions, self._own_columns(with_, ids))

    def score(
        self,
        metrics: Expressions,
        predictions: Table,
        *,
        target: str,
        ids: ArrayLike | None = None,
        labels: Iterable[object] = (),
        where: str = "",
        by: By = (),
        segments: Iterable[object] = (),
        clip: float | None = None,
        error_cap: float | None = None,
        request_id: str | None = None,
        check: bool = False,
        spend: int | None = None,
    ) -> QueryResult:
        """One answer for each metric and segment, as in score("f1", p, target="y", ids=ids).

        metrics: names, or Expression(metric="f1", at_least=0.6) for a requirement.
        predictions: as for a competition. Other columns of a frame may serve `where` and `by`.
        labels: the target's classes, or just the positive one, if the predictions do not show them.
        clip, error_cap: the bound on a row's log loss or error. A regression needs the cap.
        check: only find the `price`, for free. A metric takes several of the session's answers.
        """
        request = api.QueryRequest(session_id=self.session_id, request_id=or_random(request_id))
        _set_by(request, by)
        filled(request, target=target, labels=labels, where=where, segments=segments)
        filled(request, clip=clip, error_cap=error_cap, validate_only=check, spend=spend)

        def names(count: int) -> list[str]:
            classes = request.labels if count == len(request.labels) else map(str, range(count))
            return ["prediction"] if count == 1 else list(classes)

        listed = [metrics] if isinstance(metrics, str | Expression) else metrics
        asked = [Expression(metric=each) if isinstance(each, str) else each for each in listed]
        return self._answer(request, asked, self._upload(predictions, ids, names))

    def _answer(
        self, request: api.QueryRequest, expressions: Expressions, file: Upload | None
    ) -> QueryResult:
        with naming(request.request_id):
            reply = self._send(request, expressions, file)
        result = QueryResult._from_proto(reply)
        if not reply.unanswered:
            return result
        error = errors.BudgetExhausted(
            f"The session's corrections ran out, which left the last {reply.unanswered} unanswered "
            "and uncharged. The others are this error's `answers`."
        )
        error.code, error.budget, error.answers = (
            "RESOURCE_EXHAUSTED",
            result.budget,
            result.answers,
        )
        raise error

    def check(
        self,
        expressions: Expressions = (),
        *,
        with_: Table | None = None,
        ids: ArrayLike | None = None,
        where: str = "",
        by: By = (),
        segments: Iterable[object] = (),
        count: bool = False,
        quantiles: Iterable[float] = (),
        spend: int | None = None,
    ) -> QueryPlan:
        """Fails and warns as `query` would, or else gives its `price`. It is free."""
        request = api.QueryRequest(session_id=self.session_id, validate_only=True)
        _set_by(request, by)
        filled(request, where=where, segments=segments)
        filled(request, count=count, quantiles=quantiles, spend=spend)
        return QueryPlan._from_proto(
            self._send(request, expressions, self._own_columns(with_, ids))
        )

    def run(
        self,
        analyst: HostedAnalyst,
        *,
        with_: Table | None = None,
        ids: ArrayLike | None = None,
        request_id: str | None = None,
        on_round: Callable[[Round], object] | None = None,
    ) -> RunResult:
        """Has the server run a whole analyst, and calls `on_round` once for each answered round.

        If it is interrupted, it has paid for the rounds that the server had finished. A repeat with
        its `request_id` gets those for free, and goes on.
        """
        request = api.RunRequest(session_id=self.session_id, request_id=or_random(request_id))
        file = self._own_columns(with_, ids)
        with naming(request.request_id):
            return self._run(filled(request, hosted_analyst=analyst), file, on_round)

    def check_run(
        self,
        analyst: HostedAnalyst,
        *,
        with_: Table | None = None,
        ids: ArrayLike | None = None,
        request_id: str = "",
    ) -> RunPlan:
        """Fails as `run` would, or else gives its depth and its price. It is free.

        With the `request_id` of an interrupted run, the plan says how much of that is `paid`.
        """
        request = api.RunRequest(
            session_id=self.session_id, request_id=request_id, validate_only=True
        )
        return self._run(
            filled(request, hosted_analyst=analyst), self._own_columns(with_, ids), None
        ).plan

    def budget(self) -> Budget:
        request = api.GetSessionRequest(session_id=self.session_id)
        reply = self._connection.call(request, api.GetSessionResponse)
        return Budget._from_proto(reply.session.budget)

    def dataset(self) -> Dataset:
        request = api.GetDatasetRequest(dataset=self._dataset)
        return Dataset._from_proto(self._connection.call(request, api.GetDatasetResponse).dataset)

    def history(self) -> list[LedgerEntry]:
        """An entry for each query that has been answered, oldest first. It is free."""
        request = api.ListAnswersRequest(session_id=self.session_id)
        pages = self._connection.pages(request, api.ListAnswersResponse)
        return [LedgerEntry._from_proto(entry) for page in pages for entry in page.entries]

    def _send(
        self, request: api.QueryRequest, expressions: Expressions, file: Upload | None
    ) -> api.QueryResponse:
        one = isinstance(expressions, str | Expression)
        filled(request, expressions=[expressions] if one else expressions)
        if file is None:
            return self._connection.call(request, api.QueryResponse)
        first = api.QueryWithFileRequest(query=request)
        reply = self._connection.upload(first, file, api.QueryWithFileResponse).result
        errors.warn(reply.warnings)
        return reply

    def _run(
        self,
        request: api.RunRequest,
        file: Upload | None,
        on_round: Callable[[Round], object] | None,
    ) -> RunResult:
        last = api.RunResponse()
        seen = 0

        def receive(part: api.RunResponse) -> None:
            nonlocal last, seen
            last = part
            for each in part.progress.rounds:
                if on_round and each.number > seen:
                    seen = each.number
                    on_round(Round._from_proto(each))

        self._connection.exchange(request, file, api.RunResponse, receive)
        errors.warn(last.result.plan.warnings)
        return RunResult._from_proto(last.result)

    def _own_columns(self, table: Table | None, ids: ArrayLike | None) -> Upload | None:
        def names(count: int) -> list[str]:
            return ["prediction"] if count == 1 else [f"prediction_{i}" for i in range(count)]

        if table is None and ids is not None:
            raise errors.InvalidInput("ids= are those of the rows of with_=, which is missing.")
        return None if table is None else self._upload(table, ids, names)

    def _upload(self, table: Table, ids: ArrayLike | None, names: ArrayColumns) -> Upload:
        return to_upload(
            table,
            ids=ids,
            array_columns=names,
            usual_id=lambda: self.dataset().id_column,
            use="predictions",
        )
