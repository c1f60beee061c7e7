from holdout.v1 import benchmark_pb2 as _benchmark_pb2
from holdout.v1 import file_pb2 as _file_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class CompareRequest(_message.Message):
    __slots__ = ["baseline", "benchmark", "better_by", "by", "certify", "metrics", "model"]
    BASELINE_FIELD_NUMBER: _ClassVar[int]
    BENCHMARK_FIELD_NUMBER: _ClassVar[int]
    BETTER_BY_FIELD_NUMBER: _ClassVar[int]
    BY_FIELD_NUMBER: _ClassVar[int]
    CERTIFY_FIELD_NUMBER: _ClassVar[int]
    METRICS_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    baseline: str
    benchmark: str
    better_by: float
    by: str
    certify: bool
    metrics: _containers.RepeatedScalarFieldContainer[str]
    model: str
    def __init__(self, benchmark: _Optional[str] = ..., model: _Optional[str] = ..., baseline: _Optional[str] = ..., metrics: _Optional[_Iterable[str]] = ..., by: _Optional[str] = ..., certify: bool = ..., better_by: _Optional[float] = ...) -> None: ...

class CompareResponse(_message.Message):
    __slots__ = ["grant", "looks", "note", "rows_needed", "scores", "shown", "summary", "unanswered", "warnings"]
    GRANT_FIELD_NUMBER: _ClassVar[int]
    LOOKS_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    ROWS_NEEDED_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    SHOWN_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    UNANSWERED_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    grant: _benchmark_pb2.BenchmarkGrant
    looks: int
    note: str
    rows_needed: int
    scores: _containers.RepeatedCompositeFieldContainer[_benchmark_pb2.Score]
    shown: bool
    summary: str
    unanswered: int
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, summary: _Optional[str] = ..., scores: _Optional[_Iterable[_Union[_benchmark_pb2.Score, _Mapping]]] = ..., shown: bool = ..., rows_needed: _Optional[int] = ..., looks: _Optional[int] = ..., unanswered: _Optional[int] = ..., grant: _Optional[_Union[_benchmark_pb2.BenchmarkGrant, _Mapping]] = ..., note: _Optional[str] = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class CreateBenchmarkRequest(_message.Message):
    __slots__ = ["chunk", "file", "name", "rules"]
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    chunk: _file_pb2.FileChunk
    file: _file_pb2.FileOptions
    name: str
    rules: _benchmark_pb2.BenchmarkRules
    def __init__(self, name: _Optional[str] = ..., rules: _Optional[_Union[_benchmark_pb2.BenchmarkRules, _Mapping]] = ..., file: _Optional[_Union[_file_pb2.FileOptions, _Mapping]] = ..., chunk: _Optional[_Union[_file_pb2.FileChunk, _Mapping]] = ...) -> None: ...

class CreateBenchmarkResponse(_message.Message):
    __slots__ = ["benchmark", "warnings"]
    BENCHMARK_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    benchmark: _benchmark_pb2.Benchmark
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, benchmark: _Optional[_Union[_benchmark_pb2.Benchmark, _Mapping]] = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class DeleteBenchmarkRequest(_message.Message):
    __slots__ = ["benchmark"]
    BENCHMARK_FIELD_NUMBER: _ClassVar[int]
    benchmark: str
    def __init__(self, benchmark: _Optional[str] = ...) -> None: ...

class DeleteBenchmarkResponse(_message.Message):
    __slots__ = ["warnings"]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class EvaluateRequest(_message.Message):
    __slots__ = ["benchmark", "by", "chunk", "file", "metrics", "missing_as", "name", "open_only", "prediction_columns", "replace", "scores", "threshold"]
    BENCHMARK_FIELD_NUMBER: _ClassVar[int]
    BY_FIELD_NUMBER: _ClassVar[int]
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    METRICS_FIELD_NUMBER: _ClassVar[int]
    MISSING_AS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    OPEN_ONLY_FIELD_NUMBER: _ClassVar[int]
    PREDICTION_COLUMNS_FIELD_NUMBER: _ClassVar[int]
    REPLACE_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    benchmark: str
    by: str
    chunk: _file_pb2.FileChunk
    file: _file_pb2.FileOptions
    metrics: _containers.RepeatedScalarFieldContainer[str]
    missing_as: float
    name: str
    open_only: bool
    prediction_columns: _containers.RepeatedScalarFieldContainer[str]
    replace: bool
    scores: str
    threshold: float
    def __init__(self, benchmark: _Optional[str] = ..., name: _Optional[str] = ..., metrics: _Optional[_Iterable[str]] = ..., by: _Optional[str] = ..., open_only: bool = ..., replace: bool = ..., threshold: _Optional[float] = ..., prediction_columns: _Optional[_Iterable[str]] = ..., scores: _Optional[str] = ..., missing_as: _Optional[float] = ..., file: _Optional[_Union[_file_pb2.FileOptions, _Mapping]] = ..., chunk: _Optional[_Union[_file_pb2.FileChunk, _Mapping]] = ...) -> None: ...

class EvaluateResponse(_message.Message):
    __slots__ = ["grant", "looks", "model", "note", "scores", "summary", "unanswered", "warnings"]
    GRANT_FIELD_NUMBER: _ClassVar[int]
    LOOKS_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    UNANSWERED_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    grant: _benchmark_pb2.BenchmarkGrant
    looks: int
    model: _benchmark_pb2.Model
    note: str
    scores: _containers.RepeatedCompositeFieldContainer[_benchmark_pb2.Score]
    summary: str
    unanswered: int
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, summary: _Optional[str] = ..., scores: _Optional[_Iterable[_Union[_benchmark_pb2.Score, _Mapping]]] = ..., model: _Optional[_Union[_benchmark_pb2.Model, _Mapping]] = ..., looks: _Optional[int] = ..., unanswered: _Optional[int] = ..., grant: _Optional[_Union[_benchmark_pb2.BenchmarkGrant, _Mapping]] = ..., note: _Optional[str] = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class GetBenchmarkRequest(_message.Message):
    __slots__ = ["benchmark"]
    BENCHMARK_FIELD_NUMBER: _ClassVar[int]
    benchmark: str
    def __init__(self, benchmark: _Optional[str] = ...) -> None: ...

class GetBenchmarkResponse(_message.Message):
    __slots__ = ["benchmark"]
    BENCHMARK_FIELD_NUMBER: _ClassVar[int]
    benchmark: _benchmark_pb2.Benchmark
    def __init__(self, benchmark: _Optional[_Union[_benchmark_pb2.Benchmark, _Mapping]] = ...) -> None: ...

class GetBoardRequest(_message.Message):
    __slots__ = ["benchmark", "by", "metric", "page_token", "segment"]
    BENCHMARK_FIELD_NUMBER: _ClassVar[int]
    BY_FIELD_NUMBER: _ClassVar[int]
    METRIC_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    SEGMENT_FIELD_NUMBER: _ClassVar[int]
    benchmark: str
    by: str
    metric: str
    page_token: str
    segment: str
    def __init__(self, benchmark: _Optional[str] = ..., metric: _Optional[str] = ..., by: _Optional[str] = ..., segment: _Optional[str] = ..., page_token: _Optional[str] = ...) -> None: ...

class GetBoardResponse(_message.Message):
    __slots__ = ["benchmark", "entries", "higher_is_better", "metric", "models", "next_page_token", "note", "summary"]
    BENCHMARK_FIELD_NUMBER: _ClassVar[int]
    ENTRIES_FIELD_NUMBER: _ClassVar[int]
    HIGHER_IS_BETTER_FIELD_NUMBER: _ClassVar[int]
    METRIC_FIELD_NUMBER: _ClassVar[int]
    MODELS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    benchmark: _benchmark_pb2.Benchmark
    entries: _containers.RepeatedCompositeFieldContainer[_benchmark_pb2.BoardEntry]
    higher_is_better: bool
    metric: str
    models: int
    next_page_token: str
    note: str
    summary: str
    def __init__(self, summary: _Optional[str] = ..., entries: _Optional[_Iterable[_Union[_benchmark_pb2.BoardEntry, _Mapping]]] = ..., metric: _Optional[str] = ..., higher_is_better: bool = ..., models: _Optional[int] = ..., benchmark: _Optional[_Union[_benchmark_pb2.Benchmark, _Mapping]] = ..., note: _Optional[str] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class GrantBenchmarkRequest(_message.Message):
    __slots__ = ["analyst", "benchmark", "new_analyst", "role", "surprises"]
    ANALYST_FIELD_NUMBER: _ClassVar[int]
    BENCHMARK_FIELD_NUMBER: _ClassVar[int]
    NEW_ANALYST_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    SURPRISES_FIELD_NUMBER: _ClassVar[int]
    analyst: str
    benchmark: str
    new_analyst: bool
    role: _benchmark_pb2.Role
    surprises: int
    def __init__(self, benchmark: _Optional[str] = ..., analyst: _Optional[str] = ..., new_analyst: bool = ..., role: _Optional[_Union[_benchmark_pb2.Role, str]] = ..., surprises: _Optional[int] = ...) -> None: ...

class GrantBenchmarkResponse(_message.Message):
    __slots__ = ["grant", "token"]
    GRANT_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    grant: _benchmark_pb2.BenchmarkGrant
    token: str
    def __init__(self, token: _Optional[str] = ..., grant: _Optional[_Union[_benchmark_pb2.BenchmarkGrant, _Mapping]] = ...) -> None: ...

class ListBenchmarksRequest(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class ListBenchmarksResponse(_message.Message):
    __slots__ = ["benchmarks"]
    BENCHMARKS_FIELD_NUMBER: _ClassVar[int]
    benchmarks: _containers.RepeatedCompositeFieldContainer[_benchmark_pb2.Benchmark]
    def __init__(self, benchmarks: _Optional[_Iterable[_Union[_benchmark_pb2.Benchmark, _Mapping]]] = ...) -> None: ...

class ListItemsRequest(_message.Message):
    __slots__ = ["benchmark", "page_token"]
    BENCHMARK_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    benchmark: str
    page_token: str
    def __init__(self, benchmark: _Optional[str] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListItemsResponse(_message.Message):
    __slots__ = ["ids", "next_page_token", "open"]
    IDS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    OPEN_FIELD_NUMBER: _ClassVar[int]
    ids: _containers.RepeatedScalarFieldContainer[str]
    next_page_token: str
    open: _containers.RepeatedScalarFieldContainer[bool]
    def __init__(self, ids: _Optional[_Iterable[str]] = ..., open: _Optional[_Iterable[bool]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class PlanBenchmarkRequest(_message.Message):
    __slots__ = ["positives", "rows", "rules"]
    POSITIVES_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    positives: float
    rows: int
    rules: _benchmark_pb2.BenchmarkRules
    def __init__(self, rows: _Optional[int] = ..., rules: _Optional[_Union[_benchmark_pb2.BenchmarkRules, _Mapping]] = ..., positives: _Optional[float] = ...) -> None: ...

class PlanBenchmarkResponse(_message.Message):
    __slots__ = ["forecasts", "open_rows", "sealed_rows"]
    FORECASTS_FIELD_NUMBER: _ClassVar[int]
    OPEN_ROWS_FIELD_NUMBER: _ClassVar[int]
    SEALED_ROWS_FIELD_NUMBER: _ClassVar[int]
    forecasts: _containers.RepeatedCompositeFieldContainer[_benchmark_pb2.WidthForecast]
    open_rows: int
    sealed_rows: int
    def __init__(self, open_rows: _Optional[int] = ..., sealed_rows: _Optional[int] = ..., forecasts: _Optional[_Iterable[_Union[_benchmark_pb2.WidthForecast, _Mapping]]] = ...) -> None: ...

class RunFinalRequest(_message.Message):
    __slots__ = ["benchmark", "metrics", "models"]
    BENCHMARK_FIELD_NUMBER: _ClassVar[int]
    METRICS_FIELD_NUMBER: _ClassVar[int]
    MODELS_FIELD_NUMBER: _ClassVar[int]
    benchmark: str
    metrics: _containers.RepeatedScalarFieldContainer[str]
    models: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, benchmark: _Optional[str] = ..., models: _Optional[_Iterable[str]] = ..., metrics: _Optional[_Iterable[str]] = ...) -> None: ...

class RunFinalResponse(_message.Message):
    __slots__ = ["entries", "note", "summary"]
    ENTRIES_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    entries: _containers.RepeatedCompositeFieldContainer[_benchmark_pb2.BoardEntry]
    note: str
    summary: str
    def __init__(self, summary: _Optional[str] = ..., entries: _Optional[_Iterable[_Union[_benchmark_pb2.BoardEntry, _Mapping]]] = ..., note: _Optional[str] = ...) -> None: ...

class UpdateBenchmarkRequest(_message.Message):
    __slots__ = ["benchmark", "publish_board", "surprises"]
    BENCHMARK_FIELD_NUMBER: _ClassVar[int]
    PUBLISH_BOARD_FIELD_NUMBER: _ClassVar[int]
    SURPRISES_FIELD_NUMBER: _ClassVar[int]
    benchmark: str
    publish_board: bool
    surprises: int
    def __init__(self, benchmark: _Optional[str] = ..., surprises: _Optional[int] = ..., publish_board: bool = ...) -> None: ...

class UpdateBenchmarkResponse(_message.Message):
    __slots__ = ["benchmark"]
    BENCHMARK_FIELD_NUMBER: _ClassVar[int]
    benchmark: _benchmark_pb2.Benchmark
    def __init__(self, benchmark: _Optional[_Union[_benchmark_pb2.Benchmark, _Mapping]] = ...) -> None: ...

class UpdateModelRequest(_message.Message):
    __slots__ = ["benchmark", "hidden", "model", "new_name"]
    BENCHMARK_FIELD_NUMBER: _ClassVar[int]
    HIDDEN_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    NEW_NAME_FIELD_NUMBER: _ClassVar[int]
    benchmark: str
    hidden: bool
    model: str
    new_name: str
    def __init__(self, benchmark: _Optional[str] = ..., model: _Optional[str] = ..., new_name: _Optional[str] = ..., hidden: bool = ...) -> None: ...

class UpdateModelResponse(_message.Message):
    __slots__ = ["model"]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    model: _benchmark_pb2.Model
    def __init__(self, model: _Optional[_Union[_benchmark_pb2.Model, _Mapping]] = ...) -> None: ...
