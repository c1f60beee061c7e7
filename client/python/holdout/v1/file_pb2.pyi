from holdout.v1 import types_pb2 as _types_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class FileChunk(_message.Message):
    __slots__ = ["data", "last"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    LAST_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    last: bool
    def __init__(self, data: _Optional[bytes] = ..., last: bool = ...) -> None: ...

class FileOptions(_message.Message):
    __slots__ = ["decimal", "encoding", "header_line", "id_column", "missing", "name", "no_default_missing", "separator", "size", "types"]
    DECIMAL_FIELD_NUMBER: _ClassVar[int]
    ENCODING_FIELD_NUMBER: _ClassVar[int]
    HEADER_LINE_FIELD_NUMBER: _ClassVar[int]
    ID_COLUMN_FIELD_NUMBER: _ClassVar[int]
    MISSING_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NO_DEFAULT_MISSING_FIELD_NUMBER: _ClassVar[int]
    SEPARATOR_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    TYPES_FIELD_NUMBER: _ClassVar[int]
    decimal: str
    encoding: str
    header_line: int
    id_column: str
    missing: _containers.RepeatedScalarFieldContainer[str]
    name: str
    no_default_missing: bool
    separator: str
    size: int
    types: _containers.RepeatedCompositeFieldContainer[_types_pb2.Column]
    def __init__(self, name: _Optional[str] = ..., id_column: _Optional[str] = ..., types: _Optional[_Iterable[_Union[_types_pb2.Column, _Mapping]]] = ..., missing: _Optional[_Iterable[str]] = ..., no_default_missing: bool = ..., separator: _Optional[str] = ..., decimal: _Optional[str] = ..., encoding: _Optional[str] = ..., header_line: _Optional[int] = ..., size: _Optional[int] = ...) -> None: ...
