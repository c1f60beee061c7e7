"""Datasets, and who may ask about them."""

from holdout import _display
from holdout.v1 import records_pb2 as records


class Dataset(records.Dataset):
    """What is public of a dataset. To an analyst, `policy` is that of its own grant."""

    def _repr_html_(self) -> str:
        return _display.block(
            _display.paragraph(f"{self.name} has {self.rows:,} rows. {self.policy}"),
            _display.table(
                {
                    "Column": column.name,
                    "Type": column.type.lower(),
                    "Published": "{:g} to {:g}".format(*column.range)
                    if column.range
                    else ", ".join(column.values),
                    "": "public ids" if column.name == self.id_column else "",
                }
                for column in self.columns
            ),
        )
