"""The terms of a session, and what they come to on a number of rows."""

from holdout import _display
from holdout.v1 import records_pb2 as records


class Policy(records.Policy):
    """What is left out takes its default on a dataset, and the dataset's value on a grant.

    The defaults are Gaussian noise, 100 answers, epsilon 1, delta 1e-6 and 95% confidence. Choices
    are spelled as on the command line: Policy(mechanism="guess-and-check", max_answers=1000).
    """

    def __str__(self) -> str:
        if self.max_answers is None or self.mechanism is None:  # The server has yet to solve it.
            return repr(self)
        terms = f"{self.max_answers} answers a session, by {self.mechanism}"
        if self.half_width is None:
            return f"{terms}, with no interval."
        return f"{terms}, with a half-width of {self.half_width:.3g} of the range."


class Plan(records.Plan):
    """A solved policy, beside the half-widths of other methods. None means that there is none."""

    def _repr_html_(self) -> str:
        widths = {"This policy": self.policy.half_width}
        if self.narrowest:
            widths[f"At its best, sigma {self.narrowest.sigma:.3g}"] = self.narrowest.half_width
        for other in self.alternatives:
            name = f"{other.mechanism}{'' if other.sigma else ', which protects no row'}"
            widths[name] = other.half_width
        widths["Each answer from its own share of the rows"] = self.split_half_width
        widths["Exact answers, if all queries are fixed in advance"] = self.non_adaptive_half_width
        return _display.block(
            _display.paragraph(f"On {self.rows:,} rows: {self.policy}"),
            _display.table(
                {"Method": method, "Half-width": "none" if width is None else f"{width:.3g}"}
                for method, width in widths.items()
            ),
        )
