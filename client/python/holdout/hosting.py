"""What the owner does with a running competition."""

import io
import os
import time
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

import pandas as pd

from holdout import _display
from holdout._connection import Connection
from holdout._errors import warn
from holdout._record import filled
from holdout.errors import Unavailable
from holdout.files import Table, Upload, to_upload
from holdout.v1 import file_pb2
from holdout.v1 import hosting_pb2 as api
from holdout.v1 import records_pb2 as records
from holdout.v1.records_pb2 import DataFile, SimilarPair, Team


class Rescoring(records.RescoreResponse):
    """`left_out` has the team and number of each submission that keeps its old scores."""

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame([asdict(move) for move in self.moves])

    def _repr_html_(self) -> str:
        state = "" if self.applied else " Nothing has been changed yet."
        return _display.block(
            _display.table(map(asdict, self.moves)), _display.paragraph(self.note + state)
        )


class Hosting:
    """The owner's methods of a Competition. Teams can read each change in `changes()`."""

    def __init__(self, connection: Connection, name: str) -> None:
        self._connection = connection
        self.name = name

    def update(self, *, remove_files: Iterable[str] = (), **rules: object) -> list[str]:
        """Changes fields of the Rules, such as `deadline` or `join_code`. None removes one.

        It returns what has changed in words, with what more submissions cost under noise.
        """
        request = api.UpdateCompetitionRequest(competition=self.name, fields=rules)
        if unknown := set(rules) - set(request.rules.DESCRIPTOR.fields_by_name):
            raise TypeError(f"A competition has no rule {', '.join(sorted(unknown))}.")
        filled(request, rules=rules, remove_files=remove_files)
        return list(
            self._connection.call(request, api.UpdateCompetitionResponse, once=True).changes
        )

    def add_file(
        self, path: str | os.PathLike[str], *, name: str = "", data_checked: bool = False
    ) -> DataFile:
        """Offers any file to the teams.

        One that holds the solution's targets, or cannot be searched for them, needs `data_checked`.
        """
        source = Path(path).expanduser()
        options = file_pb2.FileOptions(name=name or source.name, size=source.stat().st_size)
        first = api.AddDataFileRequest(competition=self.name, data_checked=data_checked)
        file = Upload(options, lambda: source.open("rb"))
        return DataFile._from_proto(
            self._connection.upload(first, file, api.AddDataFileResponse).file
        )

    def rename_team(self, team: str, name: str) -> Team:
        return self._update_team(team=team, new_name=name)

    def remove_team(self, team: str) -> None:
        """Deletes a baseline, or a team that has sent nothing."""
        self._update_team(team=team, remove=True)

    def disqualify(self, team: str, reason: str = "") -> Team:
        """Takes a team out of the ranking, and stops its submissions."""
        return self._update_team(team=team, disqualified=True, reason=reason)

    def reinstate(self, team: str) -> Team:
        return self._update_team(team=team, disqualified=False)

    def merge_teams(self, into: str, other: str) -> Team:
        """Their submissions add up, and both tokens then work for the first. It is final."""
        request = api.MergeTeamsRequest(competition=self.name, team=into, other=other)
        return Team._from_proto(
            self._connection.call(request, api.MergeTeamsResponse, once=True).team
        )

    def rescore(
        self, solution: Table, *, id: str | None = None, yes: bool = False, drop_stale: bool = False
    ) -> Rescoring:
        """Says how a mended solution would move the ranks, and with `yes` changes all scores.

        drop_stale: goes on although some submissions cannot be rescored, and does not rank those.
        After a failure, calling it again goes on from where it stopped.
        """
        first = api.MendSolutionRequest(competition=self.name)
        mended = self._connection.upload(
            first, to_upload(solution, id_column=id), api.MendSolutionResponse
        )
        request = api.RescoreRequest(
            competition=self.name,
            solution_version=mended.solution_version,
            apply=yes,
            drop_stale=drop_stale,
        )
        done, last_news = -1, time.monotonic()
        while (reply := self._connection.call(request, api.RescoreResponse)).remaining:
            if reply.done != done:
                done, last_news = reply.done, time.monotonic()
            elif time.monotonic() - last_news > self._connection.timeout:
                raise Unavailable("The scorer has made no progress. No score was changed.")
            else:
                time.sleep(0.3)
        if reply.left_out:
            warn([f"{len(reply.left_out)} submissions cannot be rescored. See `left_out`."])
        return Rescoring._from_proto(reply)

    def similar(self) -> list[SimilarPair]:
        """The teams that sent the same predictions, or nearly. That is a hint, and no proof."""
        request = api.ListSimilarRequest(competition=self.name)
        reply = self._connection.call(request, api.ListSimilarResponse)
        return [SimilarPair._from_proto(pair) for pair in reply.pairs]

    def grades(self, roster: Table | None = None) -> pd.DataFrame:
        """Each team's result, joined to the rows of any roster with a column `team`."""
        request = api.GetGradesRequest(competition=self.name)
        if roster is not None:
            with to_upload(roster).open() as source:
                request.roster = source.read()
        csv = self._connection.call(request, api.GetGradesResponse).csv
        grades = pd.read_csv(io.StringIO(csv), dtype=str, keep_default_na=False)
        numbers = grades.columns[-8:-1]
        return grades.assign(**{name: pd.to_numeric(grades[name]) for name in numbers})

    def add_scorer(self) -> str:
        """The only copy of a new token for `holdout.scorer`, which ends any earlier one."""
        request = api.AddScorerRequest(competition=self.name)
        return self._connection.call(request, api.AddScorerResponse, once=True).token

    def _update_team(self, **fields: object) -> Team:
        request = filled(api.UpdateTeamRequest(competition=self.name), **fields)
        return Team._from_proto(
            self._connection.call(request, api.UpdateTeamResponse, once=True).team
        )
