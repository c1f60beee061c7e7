"""Scoring and comparing models on a benchmark."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike

from holdout import _score_files
from holdout._connection import Connection
from holdout._errors import InvalidInput
from holdout._estimators import in_sorted_order, is_estimator, predicted
from holdout._packages import is_package
from holdout._record import filled
from holdout.benchmark_info import BenchmarkInfo
from holdout.files import Source, Table, Upload, as_source, to_upload
from holdout.model_runs import ModelRuns
from holdout.scores import Board, Comparison, Evaluation, Final, Ranking, Revision
from holdout.v1 import benchmark_service_pb2 as api
from holdout.v1.records_pb2 import BenchmarkGrant, Model

Names = str | Iterable[str]


def listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


class Benchmark:
    """One benchmark, for an analyst or the owner. Asking again for the same thing is free."""

    def __init__(self, connection: Connection, name: str) -> None:
        self._connection = connection
        self.name = name

    def __repr__(self) -> str:
        return f"<holdout.Benchmark {self.name}>"

    def _repr_html_(self) -> str:
        return self.info()._repr_html_()

    @property
    def runs(self) -> ModelRuns:
        """Its model runs, if its features are secret."""
        return ModelRuns(self._connection, self.name, lambda: ["prediction"])

    def info(self) -> BenchmarkInfo:
        """Its rules, the half-widths to expect, and what has been spent."""
        request = api.GetBenchmarkRequest(benchmark=self.name)
        reply = self._connection.call(request, api.GetBenchmarkResponse)
        return BenchmarkInfo._from_proto(reply.benchmark)

    def items(self) -> pd.DataFrame:
        """The `id` of each row, as text, and whether it is `open`."""
        request = api.ListItemsRequest(benchmark=self.name)
        pages = self._connection.pages(request, api.ListItemsResponse)
        rows = [row for page in pages for row in zip(page.ids, page.open, strict=True)]
        return pd.DataFrame(rows, columns=["id", "open"])

    def evaluate(
        self,
        model: Table | Any,
        features: Any = None,
        *,
        name: str = "",
        ids: ArrayLike | None = None,
        metrics: Names = (),
        by: str = "",
        open_only: bool = False,
        precise: bool = False,
        replace: bool = False,
        threshold: float | None = None,
        prediction_columns: Names = (),
        scores: str | bool = False,
        filter: str = "",
        missing_as: float | None = None,
    ) -> Evaluation:
        """Stores a model and certifies its scores, or raises Refused at your limit.

        model: its predictions, or a fitted scikit-learn estimator with the rows' `features`.
            Where those are secret it is a package, as `runs` says, and this waits for its run.
        ids: those of the rows in order, unless they are a column, an index or a dict's keys.
        by: a column, on whose segments each metric is given too.
        open_only: give only the open scores, which is free. Without a `name`, nothing is then
            stored, and the open rows are enough.
        precise: give the scores on all rows about half the width, for a debt of about 2 each.
        replace: take the name from your earlier model. That refunds nothing.
        threshold: a number above it predicts the positive class. By default the model's own labels
            count, or else 0.5 for probabilities.
        prediction_columns: those with the model's labels and numbers, if their names do not tell.
        scores: the column with a score for each item, or True for an array of them. The table may
            then be the log of an evaluation tool. Only the ids and the scores leave this machine.
        filter: which filter, reducer, split or prompt, if the log has several.
        missing_as: what an item without a score counts as. By default it is refused.
        """
        info = self.info()
        first = api.EvaluateRequest(benchmark=self.name, name=name, by=by, open_only=open_only)
        filled(first, metrics=listed(metrics), replace=replace, missing_as=missing_as)
        filled(
            first,
            precise=precise,
            threshold=threshold,
            prediction_columns=listed(prediction_columns),
        )
        if features is None and is_package(model, lambda: info.features is not None):
            for_files = {field.name for field, _ in first.ListFields()} - {
                "benchmark",
                "name",
                "replace",
            }
            if for_files or scores or filter or ids is not None:
                raise InvalidInput(
                    "A package is scored by the owner's rules, and takes only name= and replace=."
                )
            reply = self.runs._scored(self.runs.send(model, name, replace=replace))
            reply.evaluation.run.CopyFrom(reply.run)
            return Evaluation._from_proto(reply.evaluation)
        if is_estimator(model):
            model, ids = predicted(model, features, ids)
        elif features is not None:
            raise InvalidInput("The second argument is an estimator's features. Pass ids= by name.")
        model = as_source(model)
        file = _score_files.only_scores(model, ids, scores, filter, by, info)
        first.scores = "score" if file else ""
        file = file or _predictions_file(model, ids, info)
        return Evaluation._from_proto(self._connection.upload(first, file, api.EvaluateResponse))

    def compare(
        self,
        model: str,
        baseline: str,
        *,
        better_by: float | None = None,
        no_worse: Mapping[str, float] | None = None,
        min_segment: int = 0,
        metrics: Names = (),
        by: str = "",
        certify: bool = False,
    ) -> Comparison:
        """The differences between two stored models, row by row. On the open rows they are free.

        better_by: ask whether the model is better by at least this on the first metric.
        no_worse: by metric, how much worse it may be, on all rows and in each segment of `by`.
            With `better_by`, that is one verdict.
        min_segment: leave segments of fewer rows out of it, unless their open rows show clear harm.
        certify: certify each difference too, for one look each.
        """
        request = api.CompareRequest(benchmark=self.name, model=model, baseline=baseline, by=by)
        filled(request, better_by=better_by, metrics=listed(metrics), certify=certify)
        margins = [{"metric": name, "margin": each} for name, each in (no_worse or {}).items()]
        filled(request, no_worse=margins, min_segment=min_segment)
        return Comparison._from_proto(self._connection.call(request, api.CompareResponse))

    def board(self, *, metric: str = "", by: str = "", segment: object = "") -> Board:
        """The models, best first. `by` adds their segments' scores, and `segment` ranks by one."""
        request = api.GetBoardRequest(
            benchmark=self.name, metric=metric, by=by, segment=str(segment)
        )
        return Board._from_proto(self._whole_board(request))

    def rank(self, *, metric: str = "", debt: float | None = None) -> Ranking:
        """Shows as many wins among the models as `debt` allows, which is 5 by default."""
        request = filled(api.RankModelsRequest(benchmark=self.name, metric=metric), debt=debt)
        reply = self._connection.call(request, api.RankModelsResponse, once=True)
        board = self._whole_board(api.GetBoardRequest(benchmark=self.name, metric=reply.metric))
        reply.entries.extend(board.entries)
        return Ranking._from_proto(reply)

    # The rest is the owner's.

    def final(
        self, models: Names, *, against: str = "", metrics: Names = (), yes: bool = False
    ) -> Final:
        """Spends all that is left on these models' sealed scores. It needs `yes=True`.

        against: a baseline, from which each model's difference is certified too.
        """
        if not yes:
            raise InvalidInput("Nothing can be certified after the final. Pass yes=True to run it.")
        request = api.RunFinalRequest(
            benchmark=self.name, models=listed(models), metrics=listed(metrics), against=against
        )
        return Final._from_proto(self._connection.call(request, api.RunFinalResponse))

    def revise(
        self,
        table: Table,
        *,
        fresh: bool = False,
        yes: bool = False,
        id: str | None = None,
        ignored_columns: Names = (),
        independent_rows: bool = False,
        ordered_ids: bool = False,
    ) -> Revision:
        """Says what the whole new `table` would change, and with `yes` makes it the next edition.

        fresh: open all earlier rows, and seal the new ones under a new purse.
        The last three are added to the benchmark's rules.
        """
        first = api.ReviseBenchmarkRequest(benchmark=self.name, fresh=fresh, validate_only=not yes)
        filled(first, ignored_columns=listed(ignored_columns))
        filled(first, independent_rows=independent_rows, ordered_ids=ordered_ids)
        file = to_upload(table, id_column=id)
        reply = self._connection.upload(first, file, api.ReviseBenchmarkResponse, once=yes)
        return Revision._from_proto(reply)

    def add_analyst(
        self, name: str, *, role: str | None = None, surprises: int | None = None
    ) -> str:
        """Registers an analyst with a grant, and returns the only copy of its token.

        role: "analyst", "writer", which sees no score, "reader", which sends no model, or
            "submitter", which sees only its own. That is the default where the features are secret.
        surprises: its own limit, in place of the benchmark's.
        """
        return self._grant(name, True, role, surprises).token

    def grant(
        self, analyst: str, *, role: str | None = None, surprises: int | None = None
    ) -> BenchmarkGrant:
        """Lets a registered analyst in, or changes its role or its limit."""
        return BenchmarkGrant._from_proto(self._grant(analyst, False, role, surprises).grant)

    def update(self, *, surprises: int | None = None, publish_board: bool | None = None) -> None:
        request = api.UpdateBenchmarkRequest(benchmark=self.name)
        filled(request, surprises=surprises, publish_board=publish_board)
        self._connection.call(request, api.UpdateBenchmarkResponse)

    def update_model(self, model: str, *, name: str = "", hidden: bool | None = None) -> Model:
        """Renames a model, hides it or shows it again. That refunds nothing."""
        request = api.UpdateModelRequest(benchmark=self.name, model=model, new_name=name)
        reply = self._connection.call(
            filled(request, hidden=hidden), api.UpdateModelResponse, once=True
        )
        return Model._from_proto(reply.model)

    def _whole_board(self, request: api.GetBoardRequest) -> api.GetBoardResponse:
        first, *others = self._connection.pages(request, api.GetBoardResponse)
        for page in others:
            first.entries.extend(page.entries)
        return first

    def _grant(
        self, analyst: str, new: bool, role: str | None, surprises: int | None
    ) -> api.GrantBenchmarkResponse:
        request = api.GrantBenchmarkRequest(benchmark=self.name, analyst=analyst, new_analyst=new)
        filled(request, role=role, surprises=surprises)
        return self._connection.call(request, api.GrantBenchmarkResponse, once=True)


def _predictions_file(
    predictions: Table | Source, ids: ArrayLike | None, info: BenchmarkInfo
) -> Upload:
    def names(count: int) -> Sequence[str]:
        if count == 1:
            return [info.rules.target_column]
        if count == len(info.rules.labels):
            return in_sorted_order(info.rules.labels)
        raise InvalidInput(f"The array has {count} columns. Name each for its class, in a frame.")

    return to_upload(
        predictions,
        ids=ids,
        array_columns=names,
        usual_id=lambda: info.id_column,
        use="predictions",
    )
