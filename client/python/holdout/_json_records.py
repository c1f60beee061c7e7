"""The objects of a JSON file, one at a time, so that any size can be read."""

import json
import re
from collections.abc import Container, Iterator
from typing import Any, TextIO

_PIECE = 1 << 20
_MAX_OBJECT = 1 << 30
_GAP = re.compile(r"[\s,:]*")

# The list that it is from or "", where it is in the file, and the object.
Record = tuple[str, str, dict[str, Any]]


class Objects:
    """JSON lines, or a list of objects. Those in `lists` come one by one, before their record."""

    def __init__(self, text: TextIO, lists: Container[str]) -> None:
        self._text, self._lists, self._held, self._at, self._line = text, lists, "", 0, 1
        self._decoder = json.JSONDecoder()

    def __iter__(self) -> Iterator[Record]:
        in_list = False
        while mark := self._peek():
            where = f"line {self._line}"
            if mark in "[]":
                in_list = self._skip() == "["
            elif mark != "{":
                raise ValueError(f"{where} has something other than a JSON object")
            else:
                record: dict[str, Any] = {}
                yield from self._object(record, "")
                yield "", where, record
        if in_list:
            raise ValueError("its list never ends. Is the file cut short?")

    def _object(self, record: dict[str, Any], prefix: str) -> Iterator[Record]:
        self._skip()
        while self._peek() != "}":
            key = str(self._value())
            if self._peek() == "{" and not prefix:
                yield from self._object(record.setdefault(key, {}), key + ".")
            elif self._peek() == "[" and prefix + key in self._lists:
                record[key] = []
                self._skip()
                while self._peek() != "]":
                    where, item = f"line {self._line}", self._value()
                    if isinstance(item, dict):
                        yield prefix + key, where, item
                self._skip()
            else:
                record[key] = self._value()
        self._skip()

    def _more(self, size: int) -> bool:
        piece = self._text.read(size)
        self._held, self._at = self._held[self._at :] + piece, 0
        return bool(piece)

    def _move(self, to: int) -> None:
        self._line += self._held.count("\n", self._at, to)
        self._at = to

    def _peek(self) -> str:
        while gap := _GAP.match(self._held, self._at):
            self._move(gap.end())
            if self._at < len(self._held) or not self._more(_PIECE):
                break
        return self._held[self._at : self._at + 1]

    def _skip(self) -> str:
        self._at += 1
        return self._held[self._at - 1]

    def _value(self) -> Any:
        """One that may run past the text in hand is read again with more."""
        self._peek()
        while True:
            rest = len(self._held) - self._at
            try:
                value, end = self._decoder.raw_decode(self._held, self._at)
                length = end - self._at
                if length + 32 < rest or not self._more(_PIECE):
                    self._move(self._at + length)
                    return value
            except json.JSONDecodeError as error:
                at_the_end = error.msg.startswith("Unterminated") or error.pos + 32 > len(
                    self._held
                )
                if not at_the_end or rest > _MAX_OBJECT or not self._more(max(rest, _PIECE)):
                    raise ValueError(
                        f"line {self._line} is not valid JSON, or is cut short"
                    ) from None
