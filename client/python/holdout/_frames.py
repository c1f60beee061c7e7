"""Python's tables, arrays and lists as a frame whose cells keep their types."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, ValuesView
from collections.abc import Set as AbstractSet
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from holdout._errors import InvalidInput

ArrayColumns = Callable[[int], Sequence[str]]


def to_frame(
    table: Any,
    array_columns: ArrayColumns | None,
    ids: ArrayLike | None,
    id_column: Callable[[], str],
) -> pd.DataFrame:
    """`array_columns` names those of an array, given their count."""
    if hasattr(table, "to_pandas"):  # From polars or Arrow.
        table = table.to_pandas()
    if isinstance(table, Mapping):
        if array_columns is None or ids is not None or not _is_by_id(table, id_column):
            require_one_order(table.values(), ids)
            return pd.DataFrame({name: _series(cells).array for name, cells in table.items()})
        table = _series(list(table.values())).set_axis(pd.Index(list(table), name=id_column()))
    require_one_order([table], ids)
    if isinstance(table, pd.DataFrame):
        return table
    if isinstance(table, np.ndarray) and table.dtype.names:
        return pd.DataFrame(table)
    if isinstance(table, list) and table and all(isinstance(row, Mapping) for row in table):
        return pd.DataFrame(table, dtype=object)
    if array_columns is None:
        raise InvalidInput("The columns need names: pass a frame, or a dict of arrays.")
    if isinstance(table, pd.Series) and ids is None and table.index.inferred_type == "string":
        table = table.rename_axis(str(table.index.name or id_column()))
    if ids is None and not (isinstance(table, pd.Series) and table.index.name is not None):
        raise InvalidInput("Which row is which? Pass ids=, in the same order as the values.")
    if isinstance(table, pd.Series):
        return table.to_frame(array_columns(1)[0] if table.name in (None, "") else table.name)
    return _from_array(table, array_columns)


def _is_by_id(table: Mapping[Any, Any], id_column: Callable[[], str]) -> bool:
    """Columns would need one of ids."""
    names = {str(key).lower() for key in table}
    return bool(table) and "id" not in names and id_column().lower() not in names


def _from_array(values: Any, array_columns: ArrayColumns) -> pd.DataFrame:
    if isinstance(values, list | tuple | Iterator | ValuesView):
        rows = [_plain(row) for row in values]
        lengths = {len(row) if isinstance(row, list) else None for row in rows}
        is_grid = len(lengths) == 1 and lengths != {None} and lengths != {0}
        frame = pd.DataFrame(rows, dtype=object) if is_grid else _series(rows).to_frame()
    else:  # asarray would drop a mask.
        frame = pd.DataFrame(values if isinstance(values, np.ndarray) else np.asarray(values))
    if frame.shape[1] > 1 and all(
        pd.api.types.infer_dtype(cells) == "string" for _, cells in frame.items()
    ):
        try:
            return frame.set_axis(list(array_columns(frame.shape[1])), axis=1)
        except InvalidInput:  # Each row is then one list of labels.
            frame = _series(frame.to_numpy().tolist()).to_frame()
    return frame.set_axis(list(array_columns(frame.shape[1])), axis=1)


def _series(cells: Any) -> "pd.Series[Any]":
    """A list keeps its own values, where pandas would make floats of whole numbers beside None."""
    cells = cells.to_pandas() if hasattr(cells, "to_pandas") else cells
    return pd.Series(cells, dtype=object if isinstance(cells, list | tuple) else None)


def _plain(cell: Any) -> Any:
    """An array, a tensor, a tuple or a set as a list, and one of no dimension as its value."""
    if isinstance(cell, np.float32):  # It stands for its own digits, as in an array.
        return float(str(cell))
    cell = cell.tolist() if hasattr(cell, "tolist") else cell
    if isinstance(cell, bytes):
        return cell.decode()
    if isinstance(cell, AbstractSet):
        return sorted(map(_plain, cell), key=repr)
    return [_plain(item) for item in cell] if isinstance(cell, list | tuple) else cell


def with_plain_cells(frame: pd.DataFrame, whole_floats: bool) -> pd.DataFrame:
    """Lists become JSON, and dicts a column for each key, as they are in a file of JSON.

    whole_floats: write a column of floats that are all whole as whole numbers.
    """
    columns = [
        each for name, cells in frame.items() for each in _columns(str(name), cells, whole_floats)
    ]
    return pd.concat(columns, axis=1) if columns else frame


def _columns(name: str, cells: "pd.Series[Any]", whole_floats: bool) -> Iterator["pd.Series[Any]"]:
    cells = cells.reset_index(drop=True)
    kind = (
        pd.api.types.infer_dtype(cells)
        if cells.dtype.kind in "OS" and isinstance(cells.dtype, np.dtype)
        else ""
    )
    if kind in ("bytes", "mixed", "mixed-integer", "unknown-array"):
        values = [_plain(cell) for cell in cells]
        if any(isinstance(value, Mapping) for value in values):
            if not all(isinstance(value, Mapping) or pd.isna(value) is True for value in values):
                raise InvalidInput(f"The column `{name}` has dicts among other values.")
            rows = [value if isinstance(value, Mapping) else {} for value in values]
            for key, part in pd.DataFrame(rows, dtype=object).items():
                yield from _columns(f"{name}.{key}", part, whole_floats)
            return
        cells = _series([_as_json(value) if isinstance(value, list) else value for value in values])
        kind = pd.api.types.infer_dtype(cells)
    if kind == "floating" or (kind in ("integer", "boolean") and not cells.hasnans):
        cells = cells.infer_objects()
    if whole_floats and cells.dtype.kind == "f":
        numbers = cells.to_numpy(float, na_value=np.nan)
        if (np.isnan(numbers) | ((numbers == np.trunc(numbers)) & (np.abs(numbers) < 2**53))).all():
            cells = cells.astype("Int64")
    yield cells.rename(name)


def _as_json(items: list[Any]) -> str:
    return json.dumps(items, ensure_ascii=False, default=str)


def require_one_order(parts: Iterable[object], ids: ArrayLike | None) -> None:
    """Refuses pandas objects that pair up in one way by position, and in another by index or id."""
    labelled = [part for part in (*parts, ids) if isinstance(part, pd.Series | pd.DataFrame)]
    indexes = [part.index for part in labelled] + ([ids] if isinstance(ids, pd.Index) else [])
    rivals: list[tuple[Any, Any]] = [(indexes[0], index) for index in indexes[1:]]
    for part in labelled if ids is not None else ():
        if part is not ids:
            rivals += [(ids, cells) for cells in _possible_ids(part)]
    for pair in rivals:
        first, second = map(np.ravel, pair)
        if pd.Index(first).equals(pd.Index(second)):  # The usual case, which needs no text.
            continue
        ours, theirs = ([str(cell).removesuffix(".0") for cell in each] for each in (first, second))
        if ours != theirs and set(ours) == set(theirs):
            raise InvalidInput(
                "The values and the ids have the same index or ids in different orders. Put them "
                "in one order, or pass .to_numpy() to pair them by position."
            )


def _possible_ids(part: "pd.Series[Any] | pd.DataFrame") -> Iterator[Any]:
    for level, name in enumerate(part.index.names):
        if name is not None:
            yield part.index.get_level_values(level)
    if isinstance(part, pd.DataFrame) and part.shape[1] > 1:
        for name, cells in part.items():
            if name == "id" or (cells.dtype.kind != "f" and cells.is_unique):
                yield cells
