from holdout.v1 import file_pb2 as _file_pb2
from holdout.v1 import ledger_pb2 as _ledger_pb2
from holdout.v1 import run_pb2 as _run_pb2
from holdout.v1 import types_pb2 as _types_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class GetDatasetRequest(_message.Message):
    __slots__ = ["dataset"]
    DATASET_FIELD_NUMBER: _ClassVar[int]
    dataset: str
    def __init__(self, dataset: _Optional[str] = ...) -> None: ...

class GetDatasetResponse(_message.Message):
    __slots__ = ["dataset"]
    DATASET_FIELD_NUMBER: _ClassVar[int]
    dataset: _types_pb2.Dataset
    def __init__(self, dataset: _Optional[_Union[_types_pb2.Dataset, _Mapping]] = ...) -> None: ...

class GetSessionRequest(_message.Message):
    __slots__ = ["session_id"]
    SESSION_ID_FIELD_NUMBER: _ClassVar[int]
    session_id: str
    def __init__(self, session_id: _Optional[str] = ...) -> None: ...

class GetSessionResponse(_message.Message):
    __slots__ = ["session"]
    SESSION_FIELD_NUMBER: _ClassVar[int]
    session: _types_pb2.Session
    def __init__(self, session: _Optional[_Union[_types_pb2.Session, _Mapping]] = ...) -> None: ...

class ListAnswersRequest(_message.Message):
    __slots__ = ["page_token", "session_id"]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    SESSION_ID_FIELD_NUMBER: _ClassVar[int]
    page_token: str
    session_id: str
    def __init__(self, session_id: _Optional[str] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListAnswersResponse(_message.Message):
    __slots__ = ["entries", "next_page_token"]
    ENTRIES_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    entries: _containers.RepeatedCompositeFieldContainer[_ledger_pb2.LedgerEntry]
    next_page_token: str
    def __init__(self, entries: _Optional[_Iterable[_Union[_ledger_pb2.LedgerEntry, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class ListDatasetsRequest(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class ListDatasetsResponse(_message.Message):
    __slots__ = ["datasets"]
    DATASETS_FIELD_NUMBER: _ClassVar[int]
    datasets: _containers.RepeatedCompositeFieldContainer[_types_pb2.Dataset]
    def __init__(self, datasets: _Optional[_Iterable[_Union[_types_pb2.Dataset, _Mapping]]] = ...) -> None: ...

class ListIdsRequest(_message.Message):
    __slots__ = ["dataset", "page_token"]
    DATASET_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    dataset: str
    page_token: str
    def __init__(self, dataset: _Optional[str] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListIdsResponse(_message.Message):
    __slots__ = ["ids", "next_page_token"]
    IDS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    ids: _containers.RepeatedScalarFieldContainer[str]
    next_page_token: str
    def __init__(self, ids: _Optional[_Iterable[str]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class ListSessionsRequest(_message.Message):
    __slots__ = ["analyst", "dataset", "page_token"]
    ANALYST_FIELD_NUMBER: _ClassVar[int]
    DATASET_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    analyst: str
    dataset: str
    page_token: str
    def __init__(self, dataset: _Optional[str] = ..., analyst: _Optional[str] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListSessionsResponse(_message.Message):
    __slots__ = ["next_page_token", "sessions"]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    SESSIONS_FIELD_NUMBER: _ClassVar[int]
    next_page_token: str
    sessions: _containers.RepeatedCompositeFieldContainer[_types_pb2.Session]
    def __init__(self, sessions: _Optional[_Iterable[_Union[_types_pb2.Session, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class NoiseForecast(_message.Message):
    __slots__ = ["expression", "noise", "rows"]
    EXPRESSION_FIELD_NUMBER: _ClassVar[int]
    NOISE_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    expression: str
    noise: float
    rows: int
    def __init__(self, expression: _Optional[str] = ..., noise: _Optional[float] = ..., rows: _Optional[int] = ...) -> None: ...

class OpenSessionRequest(_message.Message):
    __slots__ = ["dataset", "request_id", "reuse"]
    DATASET_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    REUSE_FIELD_NUMBER: _ClassVar[int]
    dataset: str
    request_id: str
    reuse: bool
    def __init__(self, dataset: _Optional[str] = ..., request_id: _Optional[str] = ..., reuse: bool = ...) -> None: ...

class OpenSessionResponse(_message.Message):
    __slots__ = ["session"]
    SESSION_FIELD_NUMBER: _ClassVar[int]
    session: _types_pb2.Session
    def __init__(self, session: _Optional[_Union[_types_pb2.Session, _Mapping]] = ...) -> None: ...

class QueryRequest(_message.Message):
    __slots__ = ["by", "clip", "count", "error_cap", "expressions", "labels", "quantiles", "request_id", "segments", "session_id", "spend", "target", "then_by", "validate_only", "where"]
    BY_FIELD_NUMBER: _ClassVar[int]
    CLIP_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    ERROR_CAP_FIELD_NUMBER: _ClassVar[int]
    EXPRESSIONS_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    QUANTILES_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    SEGMENTS_FIELD_NUMBER: _ClassVar[int]
    SESSION_ID_FIELD_NUMBER: _ClassVar[int]
    SPEND_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    THEN_BY_FIELD_NUMBER: _ClassVar[int]
    VALIDATE_ONLY_FIELD_NUMBER: _ClassVar[int]
    WHERE_FIELD_NUMBER: _ClassVar[int]
    by: str
    clip: float
    count: bool
    error_cap: float
    expressions: _containers.RepeatedCompositeFieldContainer[_types_pb2.Expression]
    labels: _containers.RepeatedScalarFieldContainer[str]
    quantiles: _containers.RepeatedScalarFieldContainer[float]
    request_id: str
    segments: _containers.RepeatedScalarFieldContainer[str]
    session_id: str
    spend: int
    target: str
    then_by: _containers.RepeatedScalarFieldContainer[str]
    validate_only: bool
    where: str
    def __init__(self, session_id: _Optional[str] = ..., expressions: _Optional[_Iterable[_Union[_types_pb2.Expression, _Mapping]]] = ..., request_id: _Optional[str] = ..., validate_only: bool = ..., where: _Optional[str] = ..., by: _Optional[str] = ..., segments: _Optional[_Iterable[str]] = ..., then_by: _Optional[_Iterable[str]] = ..., count: bool = ..., spend: _Optional[int] = ..., quantiles: _Optional[_Iterable[float]] = ..., target: _Optional[str] = ..., labels: _Optional[_Iterable[str]] = ..., clip: _Optional[float] = ..., error_cap: _Optional[float] = ...) -> None: ...

class QueryResponse(_message.Message):
    __slots__ = ["answers", "budget", "by", "confidence", "forecasts", "guarantee", "joint_confidence", "note", "price", "replayed", "request_id", "unanswered", "warnings"]
    ANSWERS_FIELD_NUMBER: _ClassVar[int]
    BUDGET_FIELD_NUMBER: _ClassVar[int]
    BY_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    FORECASTS_FIELD_NUMBER: _ClassVar[int]
    GUARANTEE_FIELD_NUMBER: _ClassVar[int]
    JOINT_CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    PRICE_FIELD_NUMBER: _ClassVar[int]
    REPLAYED_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    UNANSWERED_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    answers: _containers.RepeatedCompositeFieldContainer[_types_pb2.Answer]
    budget: _types_pb2.Budget
    by: _containers.RepeatedScalarFieldContainer[str]
    confidence: float
    forecasts: _containers.RepeatedCompositeFieldContainer[NoiseForecast]
    guarantee: _types_pb2.Guarantee
    joint_confidence: float
    note: str
    price: int
    replayed: bool
    request_id: str
    unanswered: int
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, answers: _Optional[_Iterable[_Union[_types_pb2.Answer, _Mapping]]] = ..., guarantee: _Optional[_Union[_types_pb2.Guarantee, str]] = ..., budget: _Optional[_Union[_types_pb2.Budget, _Mapping]] = ..., price: _Optional[int] = ..., request_id: _Optional[str] = ..., replayed: bool = ..., warnings: _Optional[_Iterable[str]] = ..., confidence: _Optional[float] = ..., note: _Optional[str] = ..., unanswered: _Optional[int] = ..., joint_confidence: _Optional[float] = ..., by: _Optional[_Iterable[str]] = ..., forecasts: _Optional[_Iterable[_Union[NoiseForecast, _Mapping]]] = ...) -> None: ...

class QueryWithFileRequest(_message.Message):
    __slots__ = ["chunk", "file", "query"]
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    QUERY_FIELD_NUMBER: _ClassVar[int]
    chunk: _file_pb2.FileChunk
    file: _file_pb2.FileOptions
    query: QueryRequest
    def __init__(self, query: _Optional[_Union[QueryRequest, _Mapping]] = ..., file: _Optional[_Union[_file_pb2.FileOptions, _Mapping]] = ..., chunk: _Optional[_Union[_file_pb2.FileChunk, _Mapping]] = ...) -> None: ...

class QueryWithFileResponse(_message.Message):
    __slots__ = ["result"]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    result: QueryResponse
    def __init__(self, result: _Optional[_Union[QueryResponse, _Mapping]] = ...) -> None: ...

class RunRequest(_message.Message):
    __slots__ = ["chunk", "file", "hosted_analyst", "request_id", "session_id", "validate_only"]
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    HOSTED_ANALYST_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    SESSION_ID_FIELD_NUMBER: _ClassVar[int]
    VALIDATE_ONLY_FIELD_NUMBER: _ClassVar[int]
    chunk: _file_pb2.FileChunk
    file: _file_pb2.FileOptions
    hosted_analyst: _run_pb2.HostedAnalyst
    request_id: str
    session_id: str
    validate_only: bool
    def __init__(self, session_id: _Optional[str] = ..., hosted_analyst: _Optional[_Union[_run_pb2.HostedAnalyst, _Mapping]] = ..., request_id: _Optional[str] = ..., validate_only: bool = ..., file: _Optional[_Union[_file_pb2.FileOptions, _Mapping]] = ..., chunk: _Optional[_Union[_file_pb2.FileChunk, _Mapping]] = ...) -> None: ...

class RunResponse(_message.Message):
    __slots__ = ["plan", "progress", "result"]
    PLAN_FIELD_NUMBER: _ClassVar[int]
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    plan: _run_pb2.RunPlan
    progress: _run_pb2.RunProgress
    result: _run_pb2.RunResult
    def __init__(self, plan: _Optional[_Union[_run_pb2.RunPlan, _Mapping]] = ..., progress: _Optional[_Union[_run_pb2.RunProgress, _Mapping]] = ..., result: _Optional[_Union[_run_pb2.RunResult, _Mapping]] = ...) -> None: ...
