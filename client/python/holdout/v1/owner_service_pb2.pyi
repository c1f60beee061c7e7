from google.protobuf import timestamp_pb2 as _timestamp_pb2
from holdout.v1 import file_pb2 as _file_pb2
from holdout.v1 import ledger_pb2 as _ledger_pb2
from holdout.v1 import plan_pb2 as _plan_pb2
from holdout.v1 import types_pb2 as _types_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class AddAnalystRequest(_message.Message):
    __slots__ = ["dataset", "name", "policy"]
    DATASET_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    POLICY_FIELD_NUMBER: _ClassVar[int]
    dataset: str
    name: str
    policy: _types_pb2.Policy
    def __init__(self, name: _Optional[str] = ..., dataset: _Optional[str] = ..., policy: _Optional[_Union[_types_pb2.Policy, _Mapping]] = ...) -> None: ...

class AddAnalystResponse(_message.Message):
    __slots__ = ["grant", "token", "warnings"]
    GRANT_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    grant: _types_pb2.Grant
    token: str
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, token: _Optional[str] = ..., grant: _Optional[_Union[_types_pb2.Grant, _Mapping]] = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class AddDatasetRequest(_message.Message):
    __slots__ = ["chunk", "dataset", "file"]
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    DATASET_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    chunk: _file_pb2.FileChunk
    dataset: NewDataset
    file: _file_pb2.FileOptions
    def __init__(self, dataset: _Optional[_Union[NewDataset, _Mapping]] = ..., file: _Optional[_Union[_file_pb2.FileOptions, _Mapping]] = ..., chunk: _Optional[_Union[_file_pb2.FileChunk, _Mapping]] = ...) -> None: ...

class AddDatasetResponse(_message.Message):
    __slots__ = ["dataset", "warnings"]
    DATASET_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    dataset: _types_pb2.Dataset
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, dataset: _Optional[_Union[_types_pb2.Dataset, _Mapping]] = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class AddGrantRequest(_message.Message):
    __slots__ = ["analyst", "dataset", "policy", "replace"]
    ANALYST_FIELD_NUMBER: _ClassVar[int]
    DATASET_FIELD_NUMBER: _ClassVar[int]
    POLICY_FIELD_NUMBER: _ClassVar[int]
    REPLACE_FIELD_NUMBER: _ClassVar[int]
    analyst: str
    dataset: str
    policy: _types_pb2.Policy
    replace: bool
    def __init__(self, analyst: _Optional[str] = ..., dataset: _Optional[str] = ..., policy: _Optional[_Union[_types_pb2.Policy, _Mapping]] = ..., replace: bool = ...) -> None: ...

class AddGrantResponse(_message.Message):
    __slots__ = ["grant", "warnings"]
    GRANT_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    grant: _types_pb2.Grant
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, grant: _Optional[_Union[_types_pb2.Grant, _Mapping]] = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class AddSessionsRequest(_message.Message):
    __slots__ = ["analyst", "dataset", "sessions"]
    ANALYST_FIELD_NUMBER: _ClassVar[int]
    DATASET_FIELD_NUMBER: _ClassVar[int]
    SESSIONS_FIELD_NUMBER: _ClassVar[int]
    analyst: str
    dataset: str
    sessions: int
    def __init__(self, analyst: _Optional[str] = ..., dataset: _Optional[str] = ..., sessions: _Optional[int] = ...) -> None: ...

class AddSessionsResponse(_message.Message):
    __slots__ = ["grant", "warnings"]
    GRANT_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    grant: _types_pb2.Grant
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, grant: _Optional[_Union[_types_pb2.Grant, _Mapping]] = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class Analyst(_message.Message):
    __slots__ = ["benchmarks", "create_time", "grants", "name", "revoked"]
    BENCHMARKS_FIELD_NUMBER: _ClassVar[int]
    CREATE_TIME_FIELD_NUMBER: _ClassVar[int]
    GRANTS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    REVOKED_FIELD_NUMBER: _ClassVar[int]
    benchmarks: _containers.RepeatedScalarFieldContainer[str]
    create_time: _timestamp_pb2.Timestamp
    grants: _containers.RepeatedCompositeFieldContainer[_types_pb2.Grant]
    name: str
    revoked: bool
    def __init__(self, name: _Optional[str] = ..., revoked: bool = ..., grants: _Optional[_Iterable[_Union[_types_pb2.Grant, _Mapping]]] = ..., create_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., benchmarks: _Optional[_Iterable[str]] = ...) -> None: ...

class DeleteDatasetRequest(_message.Message):
    __slots__ = ["dataset"]
    DATASET_FIELD_NUMBER: _ClassVar[int]
    dataset: str
    def __init__(self, dataset: _Optional[str] = ...) -> None: ...

class DeleteDatasetResponse(_message.Message):
    __slots__ = ["warnings"]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class GetAnalystRequest(_message.Message):
    __slots__ = ["analyst"]
    ANALYST_FIELD_NUMBER: _ClassVar[int]
    analyst: str
    def __init__(self, analyst: _Optional[str] = ...) -> None: ...

class GetAnalystResponse(_message.Message):
    __slots__ = ["analyst"]
    ANALYST_FIELD_NUMBER: _ClassVar[int]
    analyst: Analyst
    def __init__(self, analyst: _Optional[_Union[Analyst, _Mapping]] = ...) -> None: ...

class ListAnalystsRequest(_message.Message):
    __slots__ = ["page_token"]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    page_token: str
    def __init__(self, page_token: _Optional[str] = ...) -> None: ...

class ListAnalystsResponse(_message.Message):
    __slots__ = ["analysts", "next_page_token"]
    ANALYSTS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    analysts: _containers.RepeatedCompositeFieldContainer[Analyst]
    next_page_token: str
    def __init__(self, analysts: _Optional[_Iterable[_Union[Analyst, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class ListLedgerRequest(_message.Message):
    __slots__ = ["analyst", "dataset", "page_token", "session_id"]
    ANALYST_FIELD_NUMBER: _ClassVar[int]
    DATASET_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    SESSION_ID_FIELD_NUMBER: _ClassVar[int]
    analyst: str
    dataset: str
    page_token: str
    session_id: str
    def __init__(self, dataset: _Optional[str] = ..., analyst: _Optional[str] = ..., session_id: _Optional[str] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListLedgerResponse(_message.Message):
    __slots__ = ["entries", "next_page_token"]
    ENTRIES_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    entries: _containers.RepeatedCompositeFieldContainer[_ledger_pb2.LedgerEntry]
    next_page_token: str
    def __init__(self, entries: _Optional[_Iterable[_Union[_ledger_pb2.LedgerEntry, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class MakePlanRequest(_message.Message):
    __slots__ = ["policy", "rows", "total_epsilon"]
    POLICY_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    TOTAL_EPSILON_FIELD_NUMBER: _ClassVar[int]
    policy: _types_pb2.Policy
    rows: int
    total_epsilon: float
    def __init__(self, rows: _Optional[int] = ..., policy: _Optional[_Union[_types_pb2.Policy, _Mapping]] = ..., total_epsilon: _Optional[float] = ...) -> None: ...

class MakePlanResponse(_message.Message):
    __slots__ = ["plan"]
    PLAN_FIELD_NUMBER: _ClassVar[int]
    plan: _plan_pb2.Plan
    def __init__(self, plan: _Optional[_Union[_plan_pb2.Plan, _Mapping]] = ...) -> None: ...

class NewDataset(_message.Message):
    __slots__ = ["independent_rows", "may_be_missing", "name", "narrow", "ordered_ids", "policy", "publish", "total_epsilon"]
    INDEPENDENT_ROWS_FIELD_NUMBER: _ClassVar[int]
    MAY_BE_MISSING_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NARROW_FIELD_NUMBER: _ClassVar[int]
    ORDERED_IDS_FIELD_NUMBER: _ClassVar[int]
    POLICY_FIELD_NUMBER: _ClassVar[int]
    PUBLISH_FIELD_NUMBER: _ClassVar[int]
    TOTAL_EPSILON_FIELD_NUMBER: _ClassVar[int]
    independent_rows: bool
    may_be_missing: _containers.RepeatedScalarFieldContainer[str]
    name: str
    narrow: bool
    ordered_ids: bool
    policy: _types_pb2.Policy
    publish: _containers.RepeatedCompositeFieldContainer[Publication]
    total_epsilon: float
    def __init__(self, name: _Optional[str] = ..., policy: _Optional[_Union[_types_pb2.Policy, _Mapping]] = ..., total_epsilon: _Optional[float] = ..., may_be_missing: _Optional[_Iterable[str]] = ..., narrow: bool = ..., independent_rows: bool = ..., ordered_ids: bool = ..., publish: _Optional[_Iterable[_Union[Publication, _Mapping]]] = ...) -> None: ...

class Publication(_message.Message):
    __slots__ = ["column", "common_values", "range", "values"]
    COLUMN_FIELD_NUMBER: _ClassVar[int]
    COMMON_VALUES_FIELD_NUMBER: _ClassVar[int]
    RANGE_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    column: str
    common_values: bool
    range: _types_pb2.Range
    values: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, column: _Optional[str] = ..., range: _Optional[_Union[_types_pb2.Range, _Mapping]] = ..., common_values: bool = ..., values: _Optional[_Iterable[str]] = ...) -> None: ...

class ReplaceTokenRequest(_message.Message):
    __slots__ = ["analyst", "competition"]
    ANALYST_FIELD_NUMBER: _ClassVar[int]
    COMPETITION_FIELD_NUMBER: _ClassVar[int]
    analyst: str
    competition: str
    def __init__(self, analyst: _Optional[str] = ..., competition: _Optional[str] = ...) -> None: ...

class ReplaceTokenResponse(_message.Message):
    __slots__ = ["token"]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    token: str
    def __init__(self, token: _Optional[str] = ...) -> None: ...

class RevokeTokenRequest(_message.Message):
    __slots__ = ["analyst", "competition"]
    ANALYST_FIELD_NUMBER: _ClassVar[int]
    COMPETITION_FIELD_NUMBER: _ClassVar[int]
    analyst: str
    competition: str
    def __init__(self, analyst: _Optional[str] = ..., competition: _Optional[str] = ...) -> None: ...

class RevokeTokenResponse(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class UpdateDatasetRequest(_message.Message):
    __slots__ = ["chunk", "dataset", "file", "publish", "validate_only"]
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    DATASET_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    PUBLISH_FIELD_NUMBER: _ClassVar[int]
    VALIDATE_ONLY_FIELD_NUMBER: _ClassVar[int]
    chunk: _file_pb2.FileChunk
    dataset: str
    file: _file_pb2.FileOptions
    publish: _containers.RepeatedCompositeFieldContainer[Publication]
    validate_only: bool
    def __init__(self, dataset: _Optional[str] = ..., publish: _Optional[_Iterable[_Union[Publication, _Mapping]]] = ..., validate_only: bool = ..., file: _Optional[_Union[_file_pb2.FileOptions, _Mapping]] = ..., chunk: _Optional[_Union[_file_pb2.FileChunk, _Mapping]] = ...) -> None: ...

class UpdateDatasetResponse(_message.Message):
    __slots__ = ["dataset", "warnings"]
    DATASET_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    dataset: _types_pb2.Dataset
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, dataset: _Optional[_Union[_types_pb2.Dataset, _Mapping]] = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...
