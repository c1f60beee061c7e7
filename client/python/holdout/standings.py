"""Teams, their submissions and the leaderboard."""

from dataclasses import asdict

import pandas as pd

from holdout import _display
from holdout.v1 import records_pb2 as records
from holdout.v1.records_pb2 import LeaderboardEntry


class Allowance(records.Allowance):
    """What a team has left."""

    def _repr_html_(self) -> str:
        text = f"Submissions: {self.submissions_used} used, {self.submissions_left} left."
        if self.daily_left is not None:
            text += f" {self.daily_left} of them until {self.daily_reset_time:%Y-%m-%d %H:%M} UTC."
        return _display.meter(self.submissions_used, self.submissions_left, text)


class Submission(records.Submission):
    """`score` is the public one, as the guard released it.

    Under the Ladder's `no_improvement` it is that of the team's best so far. The exact scores are
    for the owner, and the private one also for the team after the close. With a `bound`, such as
    "clipped", the score and its interval are not those of the plain metric. Under the owner's own
    scorer, it has a score only once its `state` is SCORED.
    """

    def _repr_html_(self) -> str:
        score = _display.figure(self.score, self.noise) + (f" ({self.bound})" if self.bound else "")
        if self.state in ("PENDING", "FAILED"):
            score = f"{self.state.lower()} {self.error}"
        facts = {
            "Submission": self.number,
            "Score": f"no improvement on {score}" if self.no_improvement else score,
            "Noise": f"{self.noise:.2g}" if self.noise else "",
            "Interval": _display.interval(self.lower, self.upper),
            "Private": None if self.private_score is None else f"{self.private_score:#.5g}",
            "Description": self.description,
        }
        return _display.block(_display.table([facts]))


class ExactScores(records.TestSubmissionResponse):
    pass


class Leaderboard(records.Leaderboard):
    def to_frame(self) -> pd.DataFrame:
        """Each further metric is a column of its own."""
        rows = [asdict(entry) | self._also(entry) for entry in self.entries]
        return pd.DataFrame(rows).drop(columns="also", errors="ignore")

    def _also(self, entry: LeaderboardEntry) -> dict[str, float | None]:
        closed = self.competition.closed
        return {
            each.metric.replace("-", "_"): each.private_score if closed else each.score
            for each in entry.also
        }

    def _repr_html_(self) -> str:
        competition = self.competition
        if competition.closed:
            note = (
                "The competition is closed. Private scores are exact for the private rows. "
                "On other rows, close ranks could swap."
            )
        elif self.entries:
            note = f"{self.note} {competition.note}"
        elif competition.rules.hide_leaderboard:
            note = "The leaderboard is hidden until the close."
        else:
            note = "No team has submitted yet."
        return _display.block(
            _display.paragraph(f"{competition.name}, by {competition.rules.metric}"),
            _display.table(self._cells(entry) for entry in self.entries),
            _display.paragraph(note),
        )

    def _cells(self, entry: LeaderboardEntry) -> dict[str, object]:
        cells: dict[str, object] = {"Rank": entry.rank or "baseline", "Team": entry.team}
        bound = f" ({self.competition.bound})" if self.competition.bound else ""
        if self.competition.closed:
            cells["Private"] = f"{entry.score:#.5g}"
            tied = entry.tied_from != entry.tied_to
            cells["Could be"] = f"{entry.tied_from} to {entry.tied_to}" if tied else ""
            cells["Public" + bound] = f"{entry.public_score:#.5g}"
            cells["Public rank"] = entry.public_rank
        else:
            tied = entry.noise > 0 and entry.highest_rank != entry.lowest_rank
            cells["Score" + bound] = f"{entry.score:#.5g}"
            cells["Best"] = f"{entry.best_score:#.5g}" if entry.noise else ""
            cells["Noise"] = f"{entry.noise:.2g}" if entry.noise else ""
            cells["Could be"] = f"{entry.highest_rank} to {entry.lowest_rank}" if tied else ""
            cells["Interval of the best"] = _display.interval(entry.lower, entry.upper)
        return cells | self._also(entry) | {"Submissions": entry.submissions}
