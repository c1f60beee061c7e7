"""Takes the ids and the scores out of a table or a log, so that no prompt or completion is sent."""

import csv
import io
import itertools
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from typing import IO, TextIO

import pandas as pd
from numpy.typing import ArrayLike

from holdout import _unpacking
from holdout._errors import InvalidInput
from holdout._eval_logs import LISTS, LogReader, Predictions, Run, are_a_logs_keys, list_in_member
from holdout._frames import to_frame
from holdout._json_records import Objects, Record
from holdout.benchmark_info import BenchmarkInfo
from holdout.files import File, Source, Table, Upload
from holdout.v1 import file_pb2

# What the unpackers and parsers raise for a file that is damaged, locked or packed in a rare way.
_UNREADABLE = (
    ValueError,
    EOFError,
    OSError,
    RuntimeError,
    csv.Error,
    lzma.LZMAError,
    zlib.error,
    zipfile.BadZipFile,
)


def only_scores(
    table: Table | Source,
    ids: ArrayLike | None,
    scores: str | bool,
    filter: str,
    by: str,
    info: BenchmarkInfo,
) -> Upload | None:
    """A table of `id`, `score` and perhaps `epoch` and `by`, or None for one of predictions."""
    wanted = bool(scores) or info.target_kind == "NONE"
    first = table[0] if isinstance(table, list) and table else table
    is_log = isinstance(first, Mapping | pd.DataFrame) and are_a_logs_keys(list(first))
    if not (wanted or is_log or isinstance(table, Source)):
        return None
    named_id = table.file.id if isinstance(table, Source) else None
    log = LogReader(scores if isinstance(scores, str) else "", wanted, by, named_id, info.id_column)
    name = table.name if isinstance(table, Source) else "the table"
    try:
        if isinstance(table, Source):
            with table.open() as source:
                names = [named_id or info.id_column, "id"], [log.scores, by, "epoch"]
                for record in _in_file(source, table.file, wanted, *names):
                    log.add(*record)
        else:
            frame = to_frame(table, lambda count: ["score"] * count, ids, lambda: info.id_column)
            if not log.scores and frame.shape[1] == 1 and (ids is not None or frame.index.name):
                log.scores = str(frame.columns[0])
            for record in _in_frame(
                frame if ids is None else frame.assign(**{info.id_column: list(pd.Series(ids))})
            ):
                log.add(*record)
        content = _to_csv(log.finish(filter), by)
    except Predictions:
        return None
    except InvalidInput:
        raise
    except _UNREADABLE as error:
        raise InvalidInput(f"{name}: {str(error).rstrip('.')}.") from None
    options = file_pb2.FileOptions(
        name=name, id_column="id", separator=",", decimal=".", header_line=1
    )
    return Upload(options, lambda: io.BytesIO(content))


def _to_csv(runs: list[Run], by: str) -> bytes:
    columns = {"id": [run.id for run in runs], "score": [repr(run.score) for run in runs]}
    if any(run.epoch is not None for run in runs):
        numbers: dict[str | None, int] = {}  # An epoch could be any text.
        columns["epoch"] = [str(numbers.setdefault(run.epoch, len(numbers))) for run in runs]
    if any(run.segment is not None for run in runs):
        columns.setdefault(by, [run.segment or "" for run in runs])
    text = io.StringIO()
    csv.writer(text).writerows([list(columns), *zip(*columns.values(), strict=True)])
    return text.getvalue().encode(errors="surrogateescape")


def _in_file(
    source: IO[bytes], file: File, wanted: bool, ids: list[str], others: list[str]
) -> Iterator[Record]:
    mark = source.read(4)
    source.seek(0)
    if mark == b"PAR1":
        yield from _in_frame(pd.read_parquet(source))
        return
    if mark == b"PK\x03\x04":
        archive = zipfile.ZipFile(source)
        members = _unpacking.files_in(archive)
        if any(list_in_member(member.filename) == "" for member in members):
            yield from _in_zipped_log(archive, members)
            return
        if len(members) != 1:
            raise ValueError(
                f"it is a workbook or an archive of {len(members)} files. Send one table"
            )
        source = _unpacking.opened(archive, members[0])
    else:
        source = _unpacking.unpacked(source)
    start, text = _unpacking.as_text(source, file.encoding)
    if re.match(r'\s*(\[\s*)?\{\s*"', start):
        yield from Objects(text, LISTS)
    elif "\0" in start and re.search(r"[\1-\10\16-\37]|\0ustar", start):
        # It could be a log in a packing that is not known.
        raise ValueError("this is not a text file. Unpack it, or save the table as CSV")
    elif re.search(r'\n\{"[^"]', start):
        raise ValueError("it has JSON below lines that are not. Remove those")
    elif wanted or are_a_logs_keys(re.findall(r"\w+", start.partition("\n")[0])):
        yield from _in_csv(text, file, ids, others)
    else:
        raise Predictions


def _in_zipped_log(archive: zipfile.ZipFile, members: list[zipfile.ZipInfo]) -> Iterator[Record]:
    for member in members:
        if (in_list := list_in_member(member.filename)) is not None:
            with io.TextIOWrapper(_unpacking.opened(archive, member), "utf-8", "replace") as text:
                yield from ((in_list, member.filename, each) for _, _, each in Objects(text, ()))


def _in_csv(text: TextIO, file: File, ids: list[str], others: list[str]) -> Iterator[Record]:
    """The header is the first line that names the ids. All these names may be in another case."""
    spellings = {name.lower(): name for name in [*others, *reversed(ids)]}
    csv.field_size_limit(1 << 30)
    number = (file.header_line or 1) - 1
    for line in itertools.islice(text, number, number + 100):
        number += 1
        splits = [
            (next(csv.reader([line], delimiter=mark), []), mark)
            for mark in file.separator or ",;\t|"
        ]
        names, separator = max(splits, key=lambda split: len(split[0]))
        names = [name.strip().lstrip("\ufeff") for name in names]
        names = [
            name if name in others or name in ids else spellings.get(name.lower(), name)
            for name in names
        ]
        if set(ids) & set(names):
            break
    else:
        raise ValueError(f"it has no column `{ids[0]}` of ids")
    if repeated := {name for name in [*ids, *others] if name and names.count(name) > 1}:
        raise ValueError(f"line {number} names the column `{repeated.pop()}` twice")
    has_commas = file.decimal == "," or (separator != "," and not file.decimal)
    rows = csv.reader(text, delimiter=separator, skipinitialspace=True, strict=True)
    for cells in (row for row in rows if any(row) and row != ["```"]):
        where = f"line {number + rows.line_num}"
        if len(cells) < len(names) or any(cells[len(names) :]):
            raise ValueError(f"{where} has {len(cells)} cells, and the header {len(names)}")
        if any(_holds_rows(cell, separator, len(names)) for cell in cells if "\n" in cell):
            raise ValueError(f"a quote opens a cell that runs on over other rows, up to {where}")
        if has_commas:
            cells = [
                re.sub(r"^(-?\d+),(\d+([eE][-+]?\d+| ?%)?)$", r"\1.\2", cell) for cell in cells
            ]
        yield (
            "",
            where,
            {name: None if cell in file.missing else cell for name, cell in zip(names, cells)},
        )


def _holds_rows(cell: str, separator: str, width: int) -> bool:
    """Prose has a space after its commas."""
    bare = cell.count(separator) - cell.count(separator + " ")
    return bare == cell.count("\n") * (width - 1)


def _in_frame(frame: pd.DataFrame) -> Iterator[Record]:
    frame = frame.reset_index() if frame.index.name and frame.index.name not in frame else frame
    names = [str(name) for name in frame.columns]
    for number, cells in enumerate(frame.itertuples(index=False, name=None), 1):
        yield "", f"row {number}", dict(zip(names, cells, strict=True))
