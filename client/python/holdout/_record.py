"""The conversion both ways between messages and the dataclasses that mirror them.

An enum is its name without the prefix, as in "GAUSSIAN". What is unset is None, a Range is a pair,
a Matrix is a list of rows, and a Timestamp is a datetime. A submission's name is its team and its
number, and its file is that file's size.
"""

import dataclasses
import datetime
from collections.abc import Iterable, Mapping, MutableSequence
from numbers import Real
from typing import Any, ClassVar, TypeVar

from google.protobuf.message import Message

from holdout._errors import InvalidInput

R = TypeVar("R", bound="Record")
M = TypeVar("M", bound=Message)


Range = tuple[float, float]


class Record:
    """The base of the dataclasses in v1/records_pb2.py, each of which mirrors one message."""

    _message: ClassVar[str] = ""
    _by_message: ClassVar[dict[str, type["Record"]]] = {}

    def __init_subclass__(cls) -> None:
        if cls.__module__.startswith("holdout."):  # One with methods replaces the plain one.
            Record._by_message[cls._message] = cls

    @classmethod
    def _from_proto(cls: type[R], message: Message) -> R:
        fields = message.DESCRIPTOR.fields_by_name
        return cls(**{name: _read(message, name) for name in _names(cls) if name in fields})

    def __repr__(self) -> str:
        values = ((name, getattr(self, name)) for name in _names(type(self)))
        shown = (f"{name}={value!r}" for name, value in values if _is_set(value))
        return f"{type(self).__name__}({', '.join(shown)})"


def filled(message: M, **fields: object) -> M:
    """`message`, with the fields that are not None set from their Python forms."""
    for name, value in fields.items():
        if value is None:
            continue
        try:
            _write(message, name, value)
        except TypeError as error:
            raise TypeError(f"{name} cannot be {value!r:.60}: {error}") from None
    return message


def _names(record: Any) -> list[str]:
    return [field.name for field in dataclasses.fields(record)]


def _is_set(value: object) -> bool:
    return value is not None and not (isinstance(value, str | tuple) and not value)


def _short_names(enum: Any) -> dict[int, str]:
    prefix = enum.values[0].name.removesuffix("UNSPECIFIED")
    return {value.number: value.name.removeprefix(prefix) for value in enum.values[1:]}


def _read(message: Message, name: str) -> object:
    value = getattr(message, name)
    enum = message.DESCRIPTOR.fields_by_name[name].enum_type
    if isinstance(value, MutableSequence):
        return tuple(_short_names(enum)[item] if enum else _from_wire(item) for item in value)
    if enum:
        return _short_names(enum).get(value, str(value)) if value else None
    try:
        return _from_wire(value) if message.HasField(name) else None
    except ValueError:  # It is a plain field, which is always set.
        return value


def _from_wire(value: Any) -> object:
    if not isinstance(value, Message):
        return value
    wire: Any = value
    match value.DESCRIPTOR.name:
        case "Range":
            return (wire.low, wire.high)
        case "Matrix":
            return tuple(tuple(row.values) for row in wire.rows)
        case "FileOptions":
            return wire.size
        case "SubmissionName":
            return (wire.team, wire.number)
        case "Timestamp":
            return wire.ToDatetime(tzinfo=datetime.timezone.utc)
        case name:
            return Record._by_message[name]._from_proto(value)


def _write(message: Message, name: str, value: Any) -> None:
    field = message.DESCRIPTOR.fields_by_name[name]
    place = getattr(message, name)
    if isinstance(place, MutableSequence):
        if isinstance(value, str) or not isinstance(value, Iterable):
            raise TypeError("it takes a list")
        for item in value:
            if field.message_type:
                _to_wire(item, place.add())  # type: ignore[attr-defined]
            elif field.enum_type:
                place.append(_enum_number(field, item))
            else:
                place.append(str(item) if field.type == field.TYPE_STRING else item)
    elif field.message_type:
        _to_wire(value, place)
    elif field.enum_type:
        setattr(message, name, _enum_number(field, value))
    elif field.type == field.TYPE_INT64 and isinstance(value, float) and value.is_integer():
        setattr(message, name, int(value))  # Such as 1e6.
    else:
        setattr(message, name, value)


def _enum_number(field: Any, value: object) -> int:
    numbers = {short: number for number, short in _short_names(field.enum_type).items()}
    typed = str(value).upper().replace("-", "_")
    if typed not in numbers:
        raise InvalidInput(f"{field.name} is one of {', '.join(numbers).lower()}, not {value!r}")
    return numbers[typed]


def _to_wire(value: Any, message: Any) -> None:
    message.SetInParent()
    match message.DESCRIPTOR.name:
        case "Range":
            if isinstance(value, str) or len(value) != 2:
                raise TypeError("it takes a pair, as in (0, 100)")
            message.low, message.high = value
        case "Matrix":
            for row in [[value]] if isinstance(value, Real) else value:
                message.rows.add(values=list(row))
        case "Timestamp":
            if not isinstance(value, datetime.datetime) or value.tzinfo is None:
                raise TypeError("it takes a datetime with a time zone")
            message.FromDatetime(value)
        case "Expression" if isinstance(value, str):
            message.text = value
        case name if isinstance(value, Record._by_message.get(name, ())):
            filled(message, **{part: getattr(value, part) for part in _names(value)})
        case _ if isinstance(value, Mapping):
            filled(message, **value)
        case name:
            raise TypeError(f"it takes a holdout.{name}")
