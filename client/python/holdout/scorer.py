"""The worker that scores a competition by the owner's own function. The server runs nobody's code.

    python -m holdout.scorer COMPETITION metric.py

The file defines `score(solution, submission, row_id_column_name)`, as a metric on Kaggle does. It
is called once with the Public rows and once with the Private ones. Both frames are sorted by id,
and the ids are text. It returns a number or, if the competition has a `range`, a value for each id.

A team sees the message of a ParticipantVisibleError. Any other error is for the owner alone. Either
way it counts as one of the team's submissions. The token is the scorer's, from
`holdout competition add-scorer`. `holdout runner work --scorer metric.py` does this in a sandbox.
"""

import argparse
import io
import logging
import time

import pandas as pd

from holdout._record import filled
from holdout._sandboxed import scoring
from holdout.client import connect
from holdout.competition import Competition
from holdout.errors import HoldoutError, Throttled, Unavailable
from holdout.files import to_upload
from holdout.v1 import competition_service_pb2 as api
from holdout.v1 import hosting_pb2 as jobs

_log = logging.getLogger("holdout.scorer")


class ParticipantVisibleError(Exception):
    """Its message is meant for the team. Any class of this name will do, as on Kaggle."""


class Scorer:
    """Scores one competition's submissions, one at a time. Several may run at once."""

    def __init__(self, competition: Competition, score: scoring.Metric) -> None:
        self._competition = competition
        self._connection = competition._connection
        self._score = score
        self._info = competition.info()
        self._solutions: dict[int, pd.DataFrame] = {}

    def serve(self, pause: float = 0.5) -> None:
        """Runs for ever, and outlasts a server that is down."""
        while True:
            try:
                self.drain()
            except (Unavailable, Throttled) as error:
                _log.warning("%s", error)
            time.sleep(pause)

    def drain(self) -> int:
        """Does the jobs that are waiting, and returns their number."""
        request = jobs.TakeJobRequest(competition=self._info.name)
        done = 0
        while (job := self._connection.call(request, jobs.TakeJobResponse)).job:
            try:
                solution = self._solution(job.solution_version)
                submission = self._read(api.ReadFileRequest(job=job.job))
            except HoldoutError as error:
                if error.code not in ("NOT_FOUND", "FAILED_PRECONDITION"):
                    raise
                return done  # Another scorer has done it, or the solution has been replaced.
            self._report(job, solution, submission)
            done += 1
        return done

    def _solution(self, version: int) -> pd.DataFrame:
        if version not in self._solutions:
            if len(self._solutions) > 1:
                del self._solutions[min(self._solutions)]
            self._solutions[version] = self._read(api.ReadFileRequest(solution_version=version))
        return self._solutions[version]

    def _read(self, request: api.ReadFileRequest) -> pd.DataFrame:
        request.competition = self._info.name
        csv = b"".join(page.data for page in self._connection.pages(request, api.ReadFileResponse))
        return scoring.read(io.BytesIO(csv))

    def _report(
        self, job: jobs.TakeJobResponse, solution: pd.DataFrame, submission: pd.DataFrame
    ) -> None:
        report = jobs.ReportJobRequest(
            competition=self._info.name, job=job.job, solution_version=job.solution_version
        )
        by_row = self._info.rules.range is not None
        values, errors = scoring.scored(self._score, solution, submission, by_row)
        self._connection.upload(filled(report, **errors), to_upload(values), jobs.ReportJobResponse)


def _main() -> None:
    parser = argparse.ArgumentParser(
        "python -m holdout.scorer",
        description=__doc__,
        formatter_class=argparse.RawTextHelpFormatter,
    )
    parser.add_argument("competition")
    parser.add_argument("file", help="Python that defines `score`")
    parser.add_argument("--once", action="store_true", help="Stop when no submission waits")
    given = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    try:
        scorer = Scorer(connect().competition(given.competition), scoring.load(given.file))
        _log.info("Scoring %s.", given.competition)
        scorer.drain() if given.once else scorer.serve()
    except (HoldoutError, OSError) as error:
        parser.exit(1, f"{error}\n")
    except KeyboardInterrupt:
        parser.exit(130)


if __name__ == "__main__":
    _main()
