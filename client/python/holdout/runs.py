"""Hosted runs: a whole analyst that the server runs, for the price of its depth."""

from holdout import _display
from holdout.v1 import records_pb2 as records


class RunResult(records.RunResult):
    def _repr_html_(self) -> str:
        state = ", ".join(f"{value:.4g}" for value in self.state)
        fit = ", ".join(f"{value:.4g}" for value in self.coefficients)
        fit = fit and f" In the columns' own units, the intercept and the weights are ({fit})."
        return _display.block(
            _display.paragraph(f"The final state is ({state}).{fit} {self.plan.distance_note}"),
            _display.table(score._cells() for score in self.scores),
            _display.paragraph(self.note),
            self.budget._repr_html_(),
        )
