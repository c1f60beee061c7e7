"""What a competition is."""

from holdout import _display
from holdout.v1 import records_pb2 as records


class Rules(records.Rules):
    """The owner's choices, as in Rules("auc", guard="ladder", max_submissions=20)."""


class CompetitionInfo(records.Competition):
    def _repr_html_(self) -> str:
        facts = {
            "Competition": self.name + (" (closed)" if self.closed else ""),
            "Metric": self.rules.metric,
            "Guard": self.rules.guard,
            "Public rows": self.public_rows,
            "Private rows": self.private_rows,
            "Columns": ", ".join((self.id_column, *self.prediction_columns)),
            "Labels": ", ".join(map(str, self.rules.labels)),
            "Submissions": self.rules.max_submissions,
            "A day": self.rules.max_daily_submissions,
            "Deadline": self.rules.deadline,
            "Noise": self.forecast and f"{self.forecast.noise:.2g}",
        }
        return _display.block(_display.table([facts]), _display.paragraph(self.note))
