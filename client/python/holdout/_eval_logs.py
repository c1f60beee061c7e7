"""Takes the scores out of records, wherever log_formats.json says that they lie.

docs/architecture.md explains that file, which the CLI follows too.
"""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from importlib.resources import files
from typing import Any

import pandas as pd

_DESCRIPTION = json.loads(files("holdout").joinpath("log_formats.json").read_text())
_FORMATS: list[dict[str, Any]] = _DESCRIPTION["formats"]
LISTS = {name for format in _FORMATS for name in format.get("lists", ()) if name}
_NO_SCORE = {"", "na", "n/a", "#n/a", "nan", "none", "null", "<na>", "?", "-"}

Fields = Mapping[str, Any]


class Predictions(Exception):
    """The file is no log of a tool, and may be sent as it is."""


@dataclass(frozen=True)
class Run:
    """One run of one item."""

    id: str
    score: float
    epoch: str | None = None
    segment: str | None = None


def list_in_member(path: str) -> str | None:
    """The list that a member of a zipped log holds, or "" for a header. None for other files."""
    members = _DESCRIPTION["members"].items() if path.endswith(".json") else ()
    return next((name for start, name in members if path.startswith(start)), None)


def _fits(format: Fields, in_list: str, keys: Iterable[object]) -> bool:
    marks, names = (mark.split("|") for mark in format["marks"]), set(keys)
    return in_list in format.get("lists", [""]) and all(names.intersection(each) for each in marks)


def are_a_logs_keys(keys: list[object]) -> bool:
    """Whether they mark some tool's items, as when its log has become a table."""
    return any("id" in format and _fits(format, "", keys) for format in _FORMATS)


def flattened(record: Mapping[Any, Any], prefix: str = "") -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in record.items():
        path = f"{prefix}{key}"
        fields |= flattened(value, path + ".") if isinstance(value, dict) else {path: value}
    return fields


def _text(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None or value is pd.NA or value != value else str(value).strip()  # noqa: PLR0124


def _score_at(path: str, pattern: str, name: str) -> str:
    """The name of the score at a path, or "". `name` is that of the item's only scorer."""
    before, star, after = pattern.rpartition("*")
    if star:
        if not path.startswith(before):
            return ""
        name = path[len(before) :].partition(".")[0]
        path = path[len(before + name) :]
    return name + path[len(after) :] if f"{path}.".startswith(f"{after}.") else ""


def _score_in(value: Any, format: Fields) -> float | None:
    """NaN if it is missing, and None if it is no score."""
    if not pd.api.types.is_scalar(value):
        return None
    text = _text(value)
    words = format.get("grades", {}) | {"true": 1, "false": 0} | dict.fromkeys(_NO_SCORE, math.nan)
    try:
        if text.endswith("%"):
            return float(text[:-1]) / 100
        return float(words.get(text, words.get(text.lower(), text.replace("_", " "))))
    except ValueError:
        return None


class LogReader:
    """Each run of each item, from the records of one file."""

    def __init__(self, scores: str, wanted: bool, by: str, id: str | None, usual_id: str) -> None:
        self.scores, self._wanted, self._by, self._id, self._usual_id = (
            scores,
            wanted,
            by,
            id,
            usual_id,
        )
        self._runs: dict[str, list[Run]] = {}  # By filter.
        self._found: set[str] = set()  # The names of what could be scores.
        self._reported: set[str] = set()  # The filters that the tool itself reports, if it says.
        self._header: Fields = {}
        self._has_items = self._has_scores = self._every_run = False

    def add(self, in_list: str, where: str, record: dict[str, Any]) -> None:
        """Raises Predictions for the first row of a file of predictions."""
        for format in _FORMATS:
            if _fits(format, in_list, record):
                return self._add_record(format, where, flattened(record))

    def _add_record(self, format: Fields, where: str, fields: dict[str, Any]) -> None:
        if "scores" not in format:
            self._header = format
            self._reported |= set(fields.get(format.get("reported", "")) or ())
        elif "outcomes" in format:
            self._found.add(format["scores"])
            self._has_items, self._has_scores = True, format["scores"] == self.scores
            for key, score in format["outcomes"].items():
                self._runs.setdefault("", []).extend(
                    Run(_text(id), score) for id in fields.get(key) or ()
                )
        else:
            for own in fields.pop(format["each"], None) or () if "each" in format else [{}]:
                self._add_item(format, where, fields | flattened(own))

    def _add_item(self, format: Fields, where: str, fields: Fields) -> None:
        def text(path: str) -> str:
            return _text(fields.get(path))

        if any(text(path) not in kept for path, kept in format.get("only", {}).items()) or any(
            text(path) in dropped for path, dropped in format.get("except", {}).items()
        ):
            return
        usual = self._usual_id if self._usual_id in fields or "id" not in fields else "id"
        id, is_plain = self._id or format.get("id", usual), "tool" not in format
        if is_plain and not self._wanted and id.lower() in map(str.lower, fields):
            raise Predictions
        if not text(id):
            raise ValueError(f"{where} has no `{id}`, which is to hold the ids")

        run, filter, own_name = (
            format.get("run"),
            format.get("filter"),
            text(format.get("name", "")),
        )
        wanted = None
        for path, value in fields.items():
            name = _score_at(path, format["scores"], own_name)
            if (
                not name
                or path in (id, run, filter)
                or (name in self._found and name != self.scores)
            ):
                continue
            is_listed = name.partition(".")[0] not in format.get("unlisted", ())
            score = _score_in(value, format) if is_listed or name == self.scores else None
            if is_listed and score is not None and not math.isnan(score):
                self._found.add(name)
            if name == self.scores:
                if score is None:
                    raise ValueError(f"on {where}, `{name}` is not a number or a boolean")
                wanted, self._has_scores = score, True
        self._has_items = True
        if "name" in format and wanted is None and own_name != self.scores:
            return
        self._every_run |= format.get("every_run", False)
        item = Run(
            text(id),
            math.nan if wanted is None else wanted,
            # A tool's item has one run, unless the tool says otherwise.
            text(run or "") if not is_plain or run in fields else None,
            text(self._by) if self._by in fields else None,
        )
        self._runs.setdefault(format.get("plain_filter", text(filter or "")), []).append(item)

    def finish(self, filter: str) -> list[Run]:
        why = self._header.get("if_unscored" if self._has_items else "if_empty")
        if not self._found and (why or not self._has_scores):
            raise ValueError(why or "it has no scores")
        if not self._has_scores:
            wrong = (
                f"it has no scores `{self.scores}`"
                if self.scores
                else "say which to send with scores="
            )
            raise ValueError(
                f"{wrong}. It has {', '.join(f'`{each}`' for each in sorted(self._found)[:20])}"
            )
        filters = sorted(self._reported or self._runs)
        filter = filters[0] if not filter and len(filters) == 1 else filter
        if filter in self._runs and (filter or len(filters) == 1):
            return _with_every_run(self._runs[filter]) if self._every_run else self._runs[filter]
        if filter in self._reported:
            raise ValueError(
                f"it reduces its epochs by {filter!r}, but lacks the reduced scores. "
                "filter='mean' averages them"
            )
        raise ValueError(f"it has the filters {filters[:10]}. Choose one with filter=")


def _with_every_run(runs: list[Run]) -> list[Run]:
    """A run that was tried again replaces the earlier one, and one that never ended is missing."""
    last = {(run.id, run.epoch): run for run in runs}
    epochs = dict.fromkeys(run.epoch for run in runs)
    return [
        last.get((id, epoch)) or replace(run, score=math.nan, epoch=epoch)
        for id, run in {run.id: run for run in runs}.items()
        for epoch in epochs
    ]
