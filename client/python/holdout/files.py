"""How a table travels: as the bytes of a file or of typed columns, which the server reads."""

import io
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Any, BinaryIO, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from holdout import _typed_columns
from holdout._errors import InvalidInput
from holdout._frames import ArrayColumns, require_one_order, to_frame, with_plain_cells
from holdout._record import filled
from holdout.v1 import file_pb2

_CHUNK_BYTES = 1 << 20
_MISSING = "<NA>"
_TYPES = {  # By what pandas infers. All else is text.
    "boolean": "boolean",
    "decimal": "number",
    "floating": "number",
    "integer": "number",
    "mixed-integer-float": "number",
}


@dataclass(frozen=True)
class File:
    """A path, with what the server would otherwise work out from the file.

    id: the column of ids, where it is not named as in the dataset or the competition.
    types: "number", "boolean" or "text", by column, or for a dataset a width such as "float32".
    missing: more spellings of a missing cell.
    """

    path: str | os.PathLike[str]
    _: KW_ONLY
    id: str | None = None
    types: Mapping[str, str] | None = None
    missing: Sequence[str] = ()
    no_default_missing: bool = False
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    header_line: int | None = None


# A CSV, JSON or Parquet file, a frame, columns by name, values by id, or an array.
Table = str | os.PathLike[str] | File | pd.DataFrame | Mapping[Any, Any] | ArrayLike


@dataclass(frozen=True)
class Upload:
    """A table that can be sent any number of times."""

    options: file_pb2.FileOptions
    open: Callable[[], BinaryIO]

    def messages(self, first: Any) -> Iterator[Any]:
        message = type(first)()
        message.CopyFrom(first)
        message.file.CopyFrom(self.options)
        with self.open() as source:
            while data := source.read(_CHUNK_BYTES):
                message.chunk.data = data
                yield message
                message = type(first)()
        message.chunk.last = True
        yield message


@dataclass(frozen=True)
class Source:
    """A file that can be read any number of times, even if it is a pipe."""

    file: File
    name: str
    open: Callable[[], BinaryIO]


def as_source(table: Table | Source) -> Table | Source:
    """Anything but a path stays as it is."""
    file = File(table) if isinstance(table, str | os.PathLike) else table
    if not isinstance(file, File):
        return table
    path = Path(file.path).expanduser()
    with path.open("rb") as source:
        content = None if path.is_file() else source.read()
    name = os.fsencode(path.name).decode(errors="replace")
    return Source(file, name, lambda: path.open("rb") if content is None else io.BytesIO(content))


def no_file() -> Upload:
    """For a call whose file is optional."""
    return Upload(file_pb2.FileOptions(), io.BytesIO)


def to_upload(
    table: Table | Source,
    *,
    id_column: str | None = None,
    ids: ArrayLike | None = None,
    array_columns: ArrayColumns | None = None,
    usual_id: Callable[[], str] = lambda: "id",
    use: Literal["dataset", "predictions", "file"] = "file",
) -> Upload:
    """`ids` are the rows', in order. `array_columns` names those of an array, given their count.

    A frame becomes CSV if it is used as a file, which people may download, and otherwise typed
    columns. In a dataset, its float32 columns keep that width.
    """
    source = as_source(table)
    if not isinstance(source, Source):
        try:
            frame = to_frame(source, array_columns, ids, usual_id)
            return _from_frame(frame, "the table", id_column, ids, {}, use)
        except InvalidInput:
            raise
        except ValueError as error:
            raise InvalidInput(f"This cannot be read as a table: {error}") from error
    file, name = source.file, source.name
    with source.open() as content:
        is_parquet = (
            content.read(4) == b"PAR1"
            and content.seek(-4, os.SEEK_END)
            and content.read() == b"PAR1"
        )
        size = content.seek(0, os.SEEK_END)
        if is_parquet:
            if file != File(file.path, id=file.id, types=file.types):
                raise InvalidInput(f"{name} is a Parquet file, which takes only id= and types=.")
            frame = pd.read_parquet(content)
            return _from_frame(frame, name, id_column or file.id, ids, file.types or {}, use)
    if ids is not None:
        raise InvalidInput("ids= is for arrays and frames. A file has a column of them.")
    options = filled(
        file_pb2.FileOptions(name=name),
        id_column=id_column or file.id,
        types=_declared(file.types or {}),
        missing=file.missing,
        no_default_missing=file.no_default_missing,
        separator=file.separator,
        decimal=file.decimal,
        encoding=file.encoding,
        header_line=file.header_line,
        size=size,
    )
    return Upload(options, source.open)


def save_pages(path: Path, pages: Iterable[Any]) -> Path:
    """The file has its name only once it is whole."""
    path = path.expanduser()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")  # No saved data file starts with a dot.
    try:
        with partial.open("wb") as file:
            file.writelines(page.data for page in pages)
        return partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _declared(types: Mapping[str, str]) -> list[dict[str, str]]:
    return [
        {"name": name, "type" if kind.lower() in ("number", "boolean", "text") else "width": kind}
        for name, kind in types.items()
    ]


def _from_frame(
    frame: pd.DataFrame,
    name: str,
    id_column: str | None,
    ids: ArrayLike | None,
    types: Mapping[str, str],
    use: str,
) -> Upload:
    if frame.columns.nlevels > 1:
        raise InvalidInput("The columns have several levels of names. Flatten them first.")
    levels = [level for level in frame.index.names if level is not None and level not in frame]
    frame = (frame.reset_index(levels) if levels else frame).rename(columns=str)
    if ids is not None:
        if np.shape(ids) != (len(frame),):
            raise InvalidInput(f"There are {len(frame)} rows, but ids has shape {np.shape(ids)}.")
        require_one_order([frame], np.asarray(ids))
        id_column = "id"
        while id_column in frame:
            id_column = "_" + id_column
        frame = frame.assign(**{id_column: np.asarray(ids)})
    frame = with_plain_cells(frame, whole_floats=use != "dataset")
    inferred = {str(column): _type_of(cells) for column, cells in frame.items()}
    if use == "dataset":
        inferred |= {str(name): "float32" for name in frame.select_dtypes("float32")}
    typed = None if use == "file" or types else _typed_columns.encoded(frame)
    # The writer quotes a cell only for the characters of its own line end.
    missing = _MISSING if frame.shape[1] == 1 else ""  # An empty line would be no row.
    content = typed or frame.to_csv(index=False, na_rep=missing, lineterminator="\r\n").encode()
    options = filled(
        file_pb2.FileOptions(name=name, separator=",", decimal=".", encoding="utf-8"),
        id_column=id_column,
        types=_declared({**inferred, **types}),
        missing=[_MISSING],
        no_default_missing=True,
        header_line=1,
        size=len(content),
    )
    return Upload(options, lambda: io.BytesIO(content))


def _type_of(cells: "pd.Series[Any]") -> str:
    values = cells.dtype.categories if isinstance(cells.dtype, pd.CategoricalDtype) else cells
    return _TYPES.get(pd.api.types.infer_dtype(values, skipna=True), "text")
