"""The text inside a file, however it is packed."""

import bz2
import copy
import gzip
import io
import json
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable
from typing import IO, Any, TextIO

_ZIP_ZSTD = 93  # Python's zipfile knows this method only from 3.14 on.


class _Unzstd(io.RawIOBase):
    def __init__(self, source: IO[bytes]) -> None:
        import zstandard

        self._error = zstandard.ZstdError
        self._reader = zstandard.ZstdDecompressor().stream_reader(source, read_across_frames=True)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            return int(self._reader.readinto(buffer))
        except self._error as error:
            raise ValueError(f"it is damaged ({error})") from None


_PACKINGS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": _Unzstd,
}


def files_in(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """Without what file managers add."""
    clutter = re.compile(r"^__MACOSX/|(^|/)(\.[^/]*|Thumbs\.db|)$")
    return [member for member in archive.infolist() if not clutter.search(member.filename)]


def opened(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.compress_type != _ZIP_ZSTD:
        return archive.open(member)
    packed: Any = copy.copy(member)
    packed.compress_type, packed.file_size, packed.CRC = (
        zipfile.ZIP_STORED,
        member.compress_size,
        None,
    )
    content = _Unzstd(archive.open(packed)).readall()
    if zlib.crc32(content) != member.CRC:
        raise ValueError(f"{member.filename} is damaged")
    return io.BytesIO(content)


def unpacked(source: IO[bytes]) -> IO[bytes]:
    """The content of a compressed file, or the file itself."""
    start = source.read(10)
    source.seek(0)
    unpack = next((call for mark, call in _PACKINGS.items() if re.match(mark, start)), None)
    return unpack(source) if unpack else source


def as_text(content: Any, encoding: str | None) -> tuple[str, TextIO]:
    """Its start, and all of it. Bytes that are no Unicode are kept for the server to decode."""
    buffer = io.BufferedReader(content, 1 << 16)
    start = buffer.peek(1 << 16)
    encoding = encoding or json.detect_encoding(start)
    text = io.TextIOWrapper(buffer, encoding, errors="surrogateescape", newline="")
    decoded = start.decode(encoding, errors="replace").lstrip("\ufeff")
    if encoding.startswith(("utf-16", "utf-32")) and "\ufffd" in decoded[:-1]:
        raise ValueError("this is not a text file. Unpack it, or save the table as CSV")
    return decoded, text
