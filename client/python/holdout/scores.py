"""What a benchmark says of models."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import pandas as pd

from holdout import _display
from holdout.v1 import records_pb2 as records
from holdout.v1.records_pb2 import BenchmarkGrant, BoardEntry


class Score(records.Score):
    """One metric on one segment, of a model or of the difference between two.

    lower, upper: the certified interval. They are None under NONE, and `reason` says why.
    ordinary_lower, ordinary_upper: valid only if no earlier reply shaped the model or the question.
    cap: set for a capped loss, which all other figures but `uncapped` are then about.
    """

    def _title(self) -> str:
        return self.metric + ("" if self.cap is None else f", capped at {self.cap:.3g}")

    def _cells(self) -> dict[str, object]:
        capped = self.uncapped is not None and f"{self.uncapped:.4g}" != f"{self.open_score:.4g}"
        return {
            "Metric": self._title(),
            "Segment": self.segment,
            "Value": "undefined" if self.value is None else f"{self.value:#.4g}",
            "Certified": _display.interval(self.lower, self.upper) or f"none: {self.reason}",
            "Surprise": f"yes, from {self.open_score:#.4g}" if self.surprise else "",
            "Ordinary (not if adaptive)": _display.interval(
                self.ordinary_lower, self.ordinary_upper
            ),
            "Uncapped": f"{self.uncapped:#.4g}" if capped else "",
        }


class _Scored:
    summary: str
    scores: tuple[Score, ...]
    looks: int
    unanswered: int
    grant: BenchmarkGrant
    note: str

    def __repr__(self) -> str:
        return self.summary

    @property
    def value(self) -> float | None:
        """That of the first metric on all rows."""
        return self.scores[0].value if self.scores else None

    def score(self, metric: str, segment: object = "") -> Score:
        wanted = metric.lower().replace("_", "-"), str(segment)
        return {(each.metric, each.segment): each for each in self.scores}[wanted]

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame([asdict(score) for score in self.scores])

    def plot(self, metric: str | None = None, ax: Any = None) -> Any:
        """Draws one metric's intervals, by default the first's, and returns matplotlib's axes."""
        name = self.score(metric).metric if metric else self.scores[0].metric
        shown = [each for each in self.scores if each.metric == name]
        return _plot([each.segment or "all rows" for each in shown], shown, ax)

    def _repr_html_(self) -> str:
        return _display.block(
            _display.paragraph(self.summary),
            _display.table(score._cells() for score in self.scores),
            _display.paragraph(self.note),
        )


class Evaluation(_Scored, records.EvaluateResponse):
    """`unanswered` counts the scores that are NONE because your limit was reached on the way."""


class Comparison(_Scored, records.CompareResponse):
    """The model minus the baseline. It is true if its verdict is `shown`, so it can be asserted.

    shown: None without `better_by` or `no_worse`. False does not mean that the model is worse.
    rows_needed: about how many rows would show it, if the open rows' gain is the true one.
    """

    def __bool__(self) -> bool:
        if self.shown is None:
            raise TypeError("There is no verdict. Pass better_by= to ask for one.")
        return self.shown

    def assert_shown(self) -> None:
        """For a test: fails with the verdict's whole sentence."""
        __tracebackhide__ = True
        if not self:
            raise AssertionError(self.summary)


class _Ranked:
    summary: str
    entries: tuple[BoardEntry, ...]
    note: str

    def __repr__(self) -> str:
        return self.summary

    def to_frame(self, *, scores: bool = False) -> pd.DataFrame:
        """A row for each model or, with `scores`, for each of its metrics and segments."""
        if scores:
            pairs = [(entry, score) for entry in self.entries for score in entry.scores]
            return pd.DataFrame([{"model": entry.model, **asdict(score)} for entry, score in pairs])
        rows = [
            vars(entry) | {"analyst": entry.details.analyst, "time": entry.details.time}
            for entry in self.entries
        ]
        return pd.DataFrame(rows).drop(columns=["details", "scores"], errors="ignore")

    def plot(self, ax: Any = None) -> Any:
        """Draws the models' intervals side by side, and returns matplotlib's axes."""
        ranked = [(entry.model, _ranking_score(entry)) for entry in self.entries]
        shown = {model: score for model, score in ranked if score}
        return _plot(list(shown), list(shown.values()), ax)

    def _repr_html_(self) -> str:
        def cells(entry: BoardEntry) -> dict[str, object]:
            tied = entry.highest_rank != entry.lowest_rank
            return {
                "Rank": entry.rank or "",
                "Model": entry.model,
                "Value": "" if entry.value is None else f"{entry.value:#.4g}",
                "Certified": _display.interval(entry.lower, entry.upper) or "none",
                "Could be": f"{entry.highest_rank} to {entry.lowest_rank}" if tied else "",
                "Surprise": "yes" if entry.surprise else "",
                "Lacks rows": entry.details.missing_rows or "",
                "Final": "yes" if entry.final else "",
                "Sent by": entry.details.analyst,
            }

        return _display.block(
            _display.paragraph(self.summary),
            _display.table(map(cells, self.entries)),
            _display.paragraph(self.note),
        )


class Board(_Ranked, records.GetBoardResponse):
    pass


class Final(_Ranked, records.RunFinalResponse):
    """The chosen models' scores on the sealed rows, and their `differences` from a baseline."""


class Ranking(_Ranked, records.RankModelsResponse):
    """The board after a ranking, with `ordered` of its `pairs` in order. See an entry's `beats`."""


class Revision(records.ReviseBenchmarkResponse):
    """What a new edition changes, and whether it was `applied`."""

    def __repr__(self) -> str:
        return self.summary + ("" if self.applied else " Nothing was changed. Pass yes=True.")


def _ranking_score(entry: BoardEntry) -> Score | None:
    ranked = entry.value, entry.lower, entry.upper
    return next((s for s in entry.scores if (s.value, s.lower, s.upper) == ranked), None)


def _plot(names: Sequence[str], scores: Sequence[Score], ax: Any) -> Any:
    ax = _display.axes(names, ax)
    labels = {
        "C0": "certified",
        "C1": "certified, after a surprise",
        "0.6": "ordinary (not if adaptive)",
    }
    for place, score in enumerate(scores):
        colour = "C1" if score.surprise else "C0"
        if score.lower is not None:
            ax.hlines(place, score.lower, score.upper, colour, lw=3, label=labels.pop(colour, None))
        if score.ordinary_lower is not None and not score.final:
            ends = score.ordinary_lower, score.ordinary_upper
            ax.hlines(place + 0.25, *ends, "0.6", lw=1.5, label=labels.pop("0.6", None))
        if score.value is not None:
            ax.plot(score.value, place, "o", color="black", markersize=4)
    if scores:
        ax.set_xlabel(scores[0]._title())
        _display.legend(ax)
    return ax
