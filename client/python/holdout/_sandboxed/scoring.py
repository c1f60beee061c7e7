"""Scores one submission by the owner's own function.

As a program, its arguments are the file that defines `score`, "rows" or "whole", the folder with
solution.csv and submission.csv, and the output. That gets the values as CSV, or the errors as JSON.
With "load" in place of the second, it only shows that the file can be loaded.
"""

import json
import runpy
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

Metric = Callable[[pd.DataFrame, pd.DataFrame, str], Any]


def load(path: str) -> Metric:
    """The file may import the modules that lie beside it."""
    sys.path.insert(0, str(Path(path).resolve().parent))
    score: Metric | None = runpy.run_path(path).get("score")
    if not callable(score):
        sys.exit(f"{path} defines no function `score`.")
    return score


def read(source: Path | IO[bytes]) -> pd.DataFrame:
    return pd.read_csv(source, converters={0: str}, low_memory=False, float_precision="round_trip")


def scored(
    score: Metric, solution: pd.DataFrame, submission: pd.DataFrame, by_row: bool
) -> tuple[pd.DataFrame, dict[str, str]]:
    """A value for each id, and the errors of a ReportJobRequest if the function failed."""
    values, errors = np.zeros(len(submission)), {}
    try:
        for usage in "Public", "Private":
            part = solution[solution.iloc[:, -1] == usage].iloc[:, :-1]
            rows = submission.iloc[:, 0].isin(part.iloc[:, 0]).to_numpy()
            if rows.any():
                values[rows] = _values(score, part, submission[rows], by_row)
    except Exception as error:
        traceback.print_exc()
        errors["owner_error"] = _sendable("".join(traceback.format_exception(error, limit=-1)))
        if any(kind.__name__ == "ParticipantVisibleError" for kind in type(error).__mro__):
            errors["team_error"] = _sendable(str(error)) or "The submission is not valid."
    return pd.DataFrame({"id": submission.iloc[:, 0], "score": values}), errors


def _values(score: Metric, solution: pd.DataFrame, submission: pd.DataFrame, by_row: bool) -> Any:
    frames = (frame.reset_index(drop=True).copy() for frame in (solution, submission))
    values = np.asarray(score(next(frames), next(frames), submission.columns[0]), dtype=float)
    if values.shape != ((len(submission),) if by_row else ()):
        wanted = "a value for each id" if by_row else "one number"
        raise TypeError(f"The function must return {wanted}, not the shape {values.shape}.")
    if not np.all(np.abs(values) <= 1e60):
        raise ValueError("The function returned a value that is missing or infinite.")
    return values


def _sendable(text: str) -> str:
    return " ".join(text.split())[-1000:].encode(errors="replace").decode()


def _main(file: str, form: str, folder: str, target: str) -> None:
    score, result = load(file), ""
    if form != "load":
        tables = (read(Path(folder, name)) for name in ("solution.csv", "submission.csv"))
        values, errors = scored(score, next(tables), next(tables), form == "rows")
        result = json.dumps(errors) if errors else values.to_csv(index=False)
    Path(target).write_text(result)


if __name__ == "__main__":
    _main(*sys.argv[1:])
