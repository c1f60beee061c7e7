"""Teams, their submissions and the leaderboard."""

from dataclasses import asdict, dataclass
from datetime import datetime

import pandas as pd

from holdout import _display
from holdout._record import Record
from holdout.answers import Guarantee
from holdout.rules import CompetitionInfo


@dataclass(frozen=True, repr=False)
class Team(Record):
    name: str
    revoked: bool
    submissions: int
    baseline: bool = False
    disqualified: str = ""
    former_names: tuple[str, ...] = ()
    forfeited: int = 0
    merged: bool = False
    withdrawn: bool = False


@dataclass(frozen=True, repr=False)
class AlsoScore(Record):
    """A score by one of the rules' further metrics."""

    metric: str
    score: float | None
    noise: float
    private_score: float | None
    exact_public_score: float | None
    bound: str


@dataclass(frozen=True, repr=False)
class Allowance(Record):
    """What a team has left."""

    submissions_used: int
    submissions_left: int
    daily_left: int | None
    daily_reset_time: datetime | None

    def _repr_html_(self) -> str:
        text = f"Submissions: {self.submissions_used} used, {self.submissions_left} left."
        if self.daily_left is not None:
            text += f" {self.daily_left} of them until {self.daily_reset_time:%Y-%m-%d %H:%M} UTC."
        return _display.meter(self.submissions_used, self.submissions_left, text)


@dataclass(frozen=True, repr=False)
class Submission(Record):
    """`score` is the public one, as the guard released it.

    Under the Ladder's `no_improvement` it is that of the team's best so far. The exact scores are
    for the owner, and the private one also for the team after the close. With a `bound`, such as
    "clipped", the score and its interval are not those of the plain metric. Under the owner's own
    scorer, it has a score only once its `state` is SCORED.
    """

    team: str
    number: int
    time: datetime
    file_name: str
    description: str
    request_id: str
    score: float
    noise: float
    no_improvement: bool
    chosen: bool
    is_final: bool
    private_score: float | None
    exact_public_score: float | None
    lower: float | None
    upper: float | None
    guarantee: Guarantee
    bound: str = ""
    state: str = "SCORED"
    late: bool = False
    also: tuple[AlsoScore, ...] = ()
    means: tuple[float, ...] = ()
    error: str = ""
    owner_error: str = ""
    file: int | None = None
    stale: bool = False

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


@dataclass(frozen=True, repr=False)
class ExactScores(Record, message="TestSubmissionResponse"):
    public_score: float
    private_score: float
    also: tuple[AlsoScore, ...] = ()


@dataclass(frozen=True, repr=False)
class LeaderboardEntry(Record):
    """`score` ranks the team: `public_score`, and after the close its private one.

    `public_score` is `best_score` less the luck to be expected of that many noisy submissions. The
    added noise cannot tell the ranks from `highest_rank` to `lowest_rank` apart. That span leaves
    out the luck of the rows, so no rank is certain.
    """

    rank: int
    team: str
    score: float
    public_score: float
    public_rank: int
    best_score: float
    noise: float
    highest_rank: int
    lowest_rank: int
    submissions: int
    last_submission_time: datetime
    lower: float | None
    upper: float | None
    guarantee: Guarantee
    baseline: bool = False
    also: tuple[AlsoScore, ...] = ()


@dataclass(frozen=True, repr=False)
class Lead(Record):
    """The top public score changed."""

    time: datetime
    team: str
    score: float


@dataclass(frozen=True, repr=False)
class Leaderboard(Record):
    competition: CompetitionInfo
    entries: tuple[LeaderboardEntry, ...]
    history: tuple[Lead, ...]
    note: str = ""

    def to_frame(self) -> pd.DataFrame:
        """Each further metric is a column of its own."""
        rows = [asdict(entry) | self._also(entry) for entry in self.entries]
        return pd.DataFrame(rows).drop(columns="also", errors="ignore")

    def _also(self, entry: LeaderboardEntry) -> dict[str, float | None]:
        closed = self.competition.closed
        return {
            each.metric.lower(): each.private_score if closed else each.score for each in entry.also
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
            cells["Public" + bound] = f"{entry.public_score:#.5g}"
            cells["Public rank"] = entry.public_rank
        else:
            tied = entry.noise and entry.highest_rank != entry.lowest_rank
            cells["Score" + bound] = f"{entry.score:#.5g}"
            cells["Best"] = f"{entry.best_score:#.5g}" if entry.noise else ""
            cells["Noise"] = f"{entry.noise:.2g}" if entry.noise else ""
            cells["Could be"] = f"{entry.highest_rank} to {entry.lowest_rank}" if tied else ""
            cells["Interval of the best"] = _display.interval(entry.lower, entry.upper)
        return cells | self._also(entry) | {"Submissions": entry.submissions}
