"""A team's work."""

import io
import math
import os
import re
import secrets
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike

from holdout._connection import naming, or_random
from holdout._errors import InvalidInput, warn
from holdout._estimators import in_sorted_order
from holdout._packages import is_package
from holdout._record import filled
from holdout.files import Table, Upload, save_pages, to_upload
from holdout.hosting import Hosting
from holdout.model_runs import ModelRuns
from holdout.rules import CompetitionInfo
from holdout.standings import Allowance, ExactScores, Leaderboard, Submission
from holdout.v1 import competition_service_pb2 as api
from holdout.v1.records_pb2 import Change

_OF_PROBABILITIES = ("auc", "brier", "log-loss", "average-precision", "probabilistic-f1")


class Competition(Hosting):
    """One competition, as a team sees it. The owner sees every team, and can change it."""

    def __repr__(self) -> str:
        return f"<holdout.Competition {self.name}>"

    def _repr_html_(self) -> str:
        return self.info()._repr_html_()

    @property
    def runs(self) -> ModelRuns:
        """Its model runs, if its features are secret."""
        return ModelRuns(self._connection, self.name, lambda: self.info().prediction_columns)

    def info(self) -> CompetitionInfo:
        """Its rules, and the columns of a submission."""
        request = api.GetCompetitionRequest(competition=self.name)
        reply = self._connection.call(request, api.GetCompetitionResponse)
        return CompetitionInfo._from_proto(reply.competition)

    def join(self, team: str, code: str) -> str:
        """Adds your team, and returns the only copy of its token. It needs no token itself."""
        request = api.JoinCompetitionRequest(competition=self.name, team=team, code=code)
        request.token = f"hd_{secrets.token_hex(32)}"  # So that it is safe to send again.
        return self._connection.call(request, api.JoinCompetitionResponse).team.token

    def download(self, to: str | os.PathLike[str] = ".") -> list[Path]:
        """Saves the data files in a folder."""
        names = [file.name for file in self.info().files]
        return [self._save(Path(to), name, api.ReadFileRequest(name=name)) for name in names]

    def download_submission(
        self, number: int, to: str | os.PathLike[str] = ".", *, team: str = ""
    ) -> Path:
        """Saves a submitted file in a folder. The owner names its `team`."""
        request = api.ReadFileRequest(submission=number, team=team)
        return self._save(Path(to), f"{team}-{number}.csv".lstrip("-"), request)

    def changes(self) -> list[Change]:
        """What the owner has changed, oldest first."""
        request = api.ListChangesRequest(competition=self.name)
        pages = self._connection.pages(request, api.ListChangesResponse)
        return [Change._from_proto(change) for page in pages for change in page.changes]

    def sample_submission(self) -> pd.DataFrame:
        """A valid submission, as text. Its rows are sorted by id, which yours need not be."""
        request = api.GetSampleSubmissionRequest(competition=self.name)
        pages = self._connection.pages(request, api.GetSampleSubmissionResponse)
        csv = io.StringIO("".join(page.csv for page in pages))
        return pd.read_csv(csv, dtype=str, keep_default_na=False)

    def submit(
        self,
        predictions: Table | Any,
        *,
        ids: ArrayLike | None = None,
        description: str = "",
        request_id: str | None = None,
        wait: float | None = None,
    ) -> Submission:
        """Scores the predictions, or raises AllowanceExhausted. Those sent before are free.

        predictions: where the features are secret, a package, as `runs` describes it.
        ids: those of the rows in order, unless they are a column or a named index. The columns of
            an array are in the order of `info().prediction_columns`, or are predict_proba's two.
        wait: the seconds to wait for the owner's own scorer, by default 60, after which the result
            is PENDING, or for a package's run. If either fails, this raises InvalidInput.
        """
        if is_package(predictions, lambda: self.info().features is not None):
            run = self.runs.send(predictions, description=description, request_id=request_id)
            reply = self.runs._scored(run, math.inf if wait is None else wait).submitted
        else:
            reply = self._send(predictions, ids, description, or_random(request_id))
        with naming(reply.submission.request_id):
            if reply.replayed:
                warn([f"This is submission {reply.submission.number} again, so it is free."])
            if reply.submission.no_improvement:
                warn(["No significant improvement: `score` is your earlier best, not this one's."])
        sent = Submission._from_proto(reply.submission)
        until = time.monotonic() + (60 if wait is None else wait)
        while sent.state == "PENDING" and time.monotonic() < until:
            time.sleep(0.3)
            same = sent.time, sent.request_id
            sent = next(each for each in self.submissions() if (each.time, each.request_id) == same)
        if sent.state == "FAILED":
            raise InvalidInput(f"Submission {sent.number} was not scored: {sent.error}")
        return sent

    def add_baseline(
        self, name: str, predictions: Table, *, ids: ArrayLike | None = None
    ) -> Submission:
        """For the owner: puts these on the leaderboard, where they take no rank."""
        first = api.SubmitRequest(competition=self.name, baseline=name)
        reply = self._connection.upload(first, self._file(predictions, ids), api.SubmitResponse)
        return Submission._from_proto(reply.submission)

    def test(self, predictions: Table, *, ids: ArrayLike | None = None) -> ExactScores:
        """For the owner: the exact public and private scores, with no record."""
        first = api.TestSubmissionRequest(competition=self.name)
        file = self._file(predictions, ids)
        reply = self._connection.upload(first, file, api.TestSubmissionResponse)
        return ExactScores._from_proto(reply)

    def submissions(self) -> list[Submission]:
        """Yours, or to the owner everyone's, by team and number."""
        return [Submission._from_proto(each) for page in self._pages() for each in page.submissions]

    def allowance(self) -> Allowance:
        reply = next(self._pages())
        if not reply.HasField("allowance"):
            raise InvalidInput("Only a team has an allowance.")
        return Allowance._from_proto(reply.allowance)

    def choose(self, numbers: Iterable[int]) -> list[Submission]:
        """Replaces your choice of final submissions. `is_final` marks all that count."""
        request = filled(api.ChooseFinalsRequest(competition=self.name), numbers=numbers)
        reply = self._connection.call(request, api.ChooseFinalsResponse)
        return [Submission._from_proto(each) for each in reply.submissions]

    def leaderboard(self) -> Leaderboard:
        request = api.GetLeaderboardRequest(competition=self.name)
        reply = self._connection.call(request, api.GetLeaderboardResponse)
        warn(reply.leaderboard.warnings)
        return Leaderboard._from_proto(reply.leaderboard)

    def _send(
        self, predictions: Table, ids: ArrayLike | None, description: str, request_id: str
    ) -> api.SubmitResponse:
        first = api.SubmitRequest(
            competition=self.name, description=description, request_id=request_id
        )
        file = self._file(predictions, ids)
        with naming(request_id):
            return self._connection.upload(first, file, api.SubmitResponse)

    def _save(self, folder: Path, name: str, request: api.ReadFileRequest) -> Path:
        request.competition = self.name
        pages = self._connection.pages(request, api.ReadFileResponse)
        return save_pages(folder / re.sub(r"^\.|[/\\]", "_", name), pages)

    def _pages(self) -> Iterator[api.ListSubmissionsResponse]:
        request = api.ListSubmissionsRequest(competition=self.name)
        return self._connection.pages(request, api.ListSubmissionsResponse)

    def _file(self, predictions: Table, ids: ArrayLike | None) -> Upload:
        def names(count: int) -> Sequence[str]:
            info = self.info()
            wanted = info.prediction_columns
            if count == len(wanted):
                return in_sorted_order(wanted) if wanted == info.rules.labels else wanted
            takes_probabilities = info.takes_probabilities or info.rules.metric in _OF_PROBABILITIES
            if count == len(info.rules.labels) and takes_probabilities:
                return in_sorted_order(info.rules.labels)
            raise InvalidInput(f"The array has {count} columns for {', '.join(wanted)}.")

        return to_upload(
            predictions, ids=ids, array_columns=names, usual_id=lambda: self.info().id_column
        )
