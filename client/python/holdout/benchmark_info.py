"""A benchmark's rules, and what has been spent of it."""

from collections.abc import Sequence
from dataclasses import asdict

import pandas as pd

from holdout import _display
from holdout.v1 import records_pb2 as records
from holdout.v1.records_pb2 import WidthForecast


class BenchmarkPlan(records.PlanBenchmarkResponse):
    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame([asdict(each) for each in self.forecasts])

    def _repr_html_(self) -> str:
        rows = f"{self.open_rows} open and {self.sealed_rows} sealed rows"
        return _display.block(_display.paragraph(rows), _forecast_table(self.forecasts))


class BenchmarkInfo(records.Benchmark):
    """`columns` are those that `by=` takes. `grants` are your own, or to the owner all."""

    def _repr_html_(self) -> str:
        rows = f"{self.name}: {self.open_rows} open and {self.sealed_rows} sealed rows"
        return _display.block(
            _display.paragraph(rows), _forecast_table(self.forecasts), _display.paragraph(self.note)
        )


def _forecast_table(forecasts: Sequence[WidthForecast]) -> str:
    def cell(width: float | None) -> str:
        return "none" if width is None else f"{width:.2g}"

    return _display.table(
        {
            "Half-width to expect of": each.metric,
            "First score": cell(each.first),
            "100th score": cell(each.hundredth),
            "Final": cell(each.final),
            "Ordinary": cell(each.ordinary),
            "Least gain shown": cell(each.least_gain),
        }
        for each in forecasts
    )
