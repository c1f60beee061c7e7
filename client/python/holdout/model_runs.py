"""Models that are sent to run on secret features."""

import math
import os
import time
import warnings
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from holdout import _packages
from holdout._connection import Connection, or_random
from holdout._errors import HoldoutWarning, InvalidInput, Unavailable
from holdout._record import filled
from holdout.files import Table, no_file, save_pages, to_upload
from holdout.v1 import model_run_pb2
from holdout.v1 import model_run_service_pb2 as api
from holdout.v1 import records_pb2 as records
from holdout.v1.records_pb2 import Features, ModelRun


class RunList(records.ListModelRunsResponse):
    """`runners` have the installed packages, and `accounts` what each submitter has used."""

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame([asdict(run) for run in self.runs])


class ModelRuns:
    """The runs of one benchmark or competition.

    A package is a folder or a zip with predict.py or an executable `predict`, an .onnx file, or a
    fitted scikit-learn estimator. `evaluate` and `submit` send one and wait for its scores.
    """

    def __init__(
        self, connection: Connection, name: str, columns: Callable[[], Sequence[str]]
    ) -> None:
        self._connection = connection
        self._columns = columns
        self.name = name

    def check(self, package: Any) -> ModelRun:
        """Runs only the free trial. Its `summary` and its `log` say what to mend."""
        return self.wait(self.send(package, check=True).number).run

    def send(
        self,
        package: Any,
        name: str = "",
        *,
        description: str = "",
        replace: bool = False,
        check: bool = False,
        request_id: str | None = None,
    ) -> ModelRun:
        """Puts it in the queue, and returns at once. `name` is the model's or the baseline's."""
        first = api.SendPackageRequest(test_set=self.name, name=name, description=description)
        filled(first, replace=replace, check=check, request_id=or_random(request_id))
        file = _packages.packed(package, self._columns())
        reply = self._connection.upload(first, file, api.SendPackageResponse)
        return ModelRun._from_proto(reply.run)

    def wait(self, number: int, seconds: float = math.inf) -> records.GetModelRunResponse:
        """The `run` once it has ended, with its `evaluation` or what was `submitted`."""
        return records.GetModelRunResponse._from_proto(self._wait(number, seconds))

    def list(self) -> RunList:
        """Yours, or to the owner everyone's, with the limits and the runners."""
        request = api.ListModelRunsRequest(test_set=self.name)
        first, *others = self._connection.pages(request, api.ListModelRunsResponse)
        for page in others:
            first.runs.extend(page.runs)
        return RunList._from_proto(first)

    def cancel(self, number: int) -> ModelRun:
        """You can until the real run has started, and the owner until it has ended."""
        return self._update(number, "cancel")[0]

    def save_sample(self, path: str | os.PathLike[str]) -> Path:
        """The public rows that a trial runs on, as CSV or as an archive."""
        return self._save(path, "sample")

    def save_package(self, number: int, path: str | os.PathLike[str]) -> Path:
        return self._save(path, "package", number)

    # The rest is the owner's.

    def set_features(
        self,
        features: Table | None = None,
        *,
        sample: Table | None = None,
        data_checked: bool = False,
        **limits: int,
    ) -> Features:
        """Sets any of the secret features, their public sample and the limits.

        features: a table with the same ids, or the path of an archive with a file for each id.
        data_checked: take them although a column looks like the target.
        limits: `runs`, `run_seconds`, `run_memory`, `run_processes` or `run_output`.
        """
        first = api.SetFeaturesRequest(test_set=self.name, data_checked=data_checked)
        if unknown := set(limits) - set(first.limits.DESCRIPTOR.fields_by_name):
            raise TypeError(f"A run has no limit {', '.join(sorted(unknown))}.")
        filled(first.limits, **limits)
        file = no_file() if features is None else to_upload(features)
        if sample is not None:
            if features is not None:
                with warnings.catch_warnings():  # It would warn that there is no sample.
                    warnings.simplefilter("ignore", HoldoutWarning)
                    self._connection.upload(first, file, api.SetFeaturesResponse)
            first.is_sample, file = True, to_upload(sample)
        return Features._from_proto(
            self._connection.upload(first, file, api.SetFeaturesResponse).features
        )

    def add_runner(self, name: str, *, trials_only: bool = False) -> str:
        """The only copy of a token for `holdout runner work`. It ends that runner's earlier one.

        With `trials_only` it takes all trials, and belongs on a machine of its own.
        """
        request = api.SetRunnerRequest(test_set=self.name, name=name, trials_only=trials_only)
        return self._connection.call(request, api.SetRunnerResponse, once=True).token

    def revoke_runner(self, name: str) -> None:
        request = api.SetRunnerRequest(test_set=self.name, name=name, revoke=True)
        self._connection.call(request, api.SetRunnerResponse)

    def give_back(self, number: int) -> ModelRun:
        """It no longer counts against its submitter. What it may have leaked still does."""
        return self._update(number, "give_back")[0]

    def rerun(self, number: int = 0) -> Sequence[ModelRun]:
        """Queues a stored package again, or each model that has not run on the present edition."""
        return self._update(number, "rerun")

    def save_output(self, number: int, path: str | os.PathLike[str]) -> Path:
        """The predictions that a real run wrote."""
        return self._save(path, "predictions", number)

    def _scored(self, run: ModelRun, seconds: float = math.inf) -> api.GetModelRunResponse:
        """Waits for a run, and raises unless it is done."""
        reply = self._wait(run.number, seconds)
        ended = ModelRun._from_proto(reply.run)
        if ended.outcome == "DONE":
            return reply
        if ended.outcome == "PENDING":
            raise Unavailable(f"{ended.summary} `runs.wait({run.number})` waits for it again.")
        has_its_log = not ended.passed_trial or ended.attempts > 0
        log = "\n".join(ended.log.splitlines()[-40:]) if has_its_log else ""
        raise InvalidInput(f"{ended.summary}\n{log}".strip())

    def _wait(self, number: int, seconds: float) -> api.GetModelRunResponse:
        request = api.GetModelRunRequest(test_set=self.name, number=number)
        start = time.monotonic()
        while True:
            reply = self._connection.call(request, api.GetModelRunResponse)
            waited = time.monotonic() - start
            if reply.run.state == model_run_pb2.RUN_STATE_ENDED or waited >= seconds:
                return reply
            self._connection.need_runner(self.name)
            time.sleep(min(max(waited / 20, 0.03), 2))

    def _update(self, number: int, action: str) -> Sequence[ModelRun]:
        request = filled(
            api.UpdateModelRunRequest(test_set=self.name), number=number, action=action
        )
        reply = self._connection.call(request, api.UpdateModelRunResponse, once=action == "rerun")
        return [ModelRun._from_proto(run) for run in reply.runs]

    def _save(self, path: str | os.PathLike[str], part: str, number: int = 0) -> Path:
        request = filled(api.ReadRunFileRequest(test_set=self.name), part=part, number=number)
        return save_pages(Path(path), self._connection.pages(request, api.ReadRunFileResponse))
