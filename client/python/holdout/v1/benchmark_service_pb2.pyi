from holdout.v1 import benchmark_pb2 as _benchmark_pb2
from holdout.v1 import file_pb2 as _file_pb2
from holdout.v1 import model_run_pb2 as _model_run_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class CompareRequest(_message.Message):
    __slots__ = ["baseline", "benchmark", "better_by", "by", "certify", "metrics", "min_segment", "model", "no_worse"]
    BASELINE_FIELD_NUMBER: _ClassVar[int]
    BENCHMARK_FIELD_NUMBER: _ClassVar[int]
    BETTER_BY_FIELD_NUMBER: _ClassVar[int]
    BY_FIELD_NUMBER: _ClassVar[int]
    CERTIFY_FIELD_NUMBER: _ClassVar[int]
    METRICS_FIELD_NUMBER: _ClassVar[int]
    MIN_SEGMENT_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    NO_WORSE_FIELD_NUMBER: _ClassVar[int]
    baseline: str
    benchmark: str
    better_by: float
    by: str
    certify: bool
    metrics: _containers.RepeatedScalarFieldContainer[str]
    min_segment: int
    model: str
    no_worse: _containers.RepeatedCompositeFieldContainer[NoWorse]
    def __init__(self, benchmark: _Optional[str] = ..., model: _Optional[str] = ..., baseline: _Optional[str] = ..., metrics: _Optional[_Iterable[str]] = ..., by: _Optional[str] = ..., certify: bool = ..., better_by: _Optional[float] = ..., no_worse: _Optional[_Iterable[_Union[NoWorse, _Mapping]]] = ..., min_segment: _Optional[int] = ...) -> None: ...

class CompareResponse(_message.Message):
    __slots__ = ["grant", "left_out", "looks", "note", "rows_needed", "scores", "shown", "summary", "too_small", "unanswered", "warnings", "weakest"]
    GRANT_FIELD_NUMBER: _ClassVar[int]
    LEFT_OUT_FIELD_NUMBER: _ClassVar[int]
    LOOKS_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    ROWS_NEEDED_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    SHOWN_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    TOO_SMALL_FIELD_NUMBER: _ClassVar[int]
    UNANSWERED_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    WEAKEST_FIELD_NUMBER: _ClassVar[int]
    grant: _benchmark_pb2.BenchmarkGrant
    left_out: _containers.RepeatedScalarFieldContainer[str]
    looks: int
    note: str
    rows_needed: int
    scores: _containers.RepeatedCompositeFieldContainer[_benchmark_pb2.Score]
    shown: bool
    summary: str
    too_small: _containers.RepeatedScalarFieldContainer[str]
    unanswered: int
    warnings: _containers.RepeatedScalarFieldContainer[str]
    weakest: _benchmark_pb2.Demand
    def __init__(self, summary: _Optional[str] = ..., scores: _Optional[_Iterable[_Union[_benchmark_pb2.Score, _Mapping]]] = ..., shown: bool = ..., rows_needed: _Optional[int] = ..., looks: _Optional[int] = ..., unanswered: _Optional[int] = ..., grant: _Optional[_Union[_benchmark_pb2.BenchmarkGrant, _Mapping]] = ..., note: _Optional[str] = ..., warnings: _Optional[_Iterable[str]] = ..., weakest: _Optional[_Union[_benchmark_pb2.Demand, _Mapping]] = ..., too_small: _Optional[_Iterable[str]] = ..., left_out: _Optional[_Iterable[str]] = ...) -> None: ...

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
    __slots__ = ["benchmark", "by", "chunk", "file", "metrics", "missing_as", "name", "open_only", "precise", "prediction_columns", "replace", "scores", "threshold"]
    BENCHMARK_FIELD_NUMBER: _ClassVar[int]
    BY_FIELD_NUMBER: _ClassVar[int]
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    METRICS_FIELD_NUMBER: _ClassVar[int]
    MISSING_AS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    OPEN_ONLY_FIELD_NUMBER: _ClassVar[int]
    PRECISE_FIELD_NUMBER: _ClassVar[int]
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
    precise: bool
    prediction_columns: _containers.RepeatedScalarFieldContainer[str]
    replace: bool
    scores: str
    threshold: float
    def __init__(self, benchmark: _Optional[str] = ..., name: _Optional[str] = ..., metrics: _Optional[_Iterable[str]] = ..., by: _Optional[str] = ..., open_only: bool = ..., replace: bool = ..., threshold: _Optional[float] = ..., prediction_columns: _Optional[_Iterable[str]] = ..., scores: _Optional[str] = ..., missing_as: _Optional[float] = ..., file: _Optional[_Union[_file_pb2.FileOptions, _Mapping]] = ..., chunk: _Optional[_Union[_file_pb2.FileChunk, _Mapping]] = ..., precise: bool = ...) -> None: ...

class EvaluateResponse(_message.Message):
    __slots__ = ["grant", "looks", "model", "note", "run", "scores", "summary", "unanswered", "warnings"]
    GRANT_FIELD_NUMBER: _ClassVar[int]
    LOOKS_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    RUN_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    UNANSWERED_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    grant: _benchmark_pb2.BenchmarkGrant
    looks: int
    model: _benchmark_pb2.Model
    note: str
    run: _model_run_pb2.ModelRun
    scores: _containers.RepeatedCompositeFieldContainer[_benchmark_pb2.Score]
    summary: str
    unanswered: int
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, summary: _Optional[str] = ..., scores: _Optional[_Iterable[_Union[_benchmark_pb2.Score, _Mapping]]] = ..., model: _Optional[_Union[_benchmark_pb2.Model, _Mapping]] = ..., looks: _Optional[int] = ..., unanswered: _Optional[int] = ..., grant: _Optional[_Union[_benchmark_pb2.BenchmarkGrant, _Mapping]] = ..., note: _Optional[str] = ..., warnings: _Optional[_Iterable[str]] = ..., run: _Optional[_Union[_model_run_pb2.ModelRun, _Mapping]] = ...) -> None: ...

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
    __slots__ = ["benchmark", "entries", "higher_is_better", "metric", "models", "next_page_token", "note", "segment", "summary"]
    BENCHMARK_FIELD_NUMBER: _ClassVar[int]
    ENTRIES_FIELD_NUMBER: _ClassVar[int]
    HIGHER_IS_BETTER_FIELD_NUMBER: _ClassVar[int]
    METRIC_FIELD_NUMBER: _ClassVar[int]
    MODELS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    SEGMENT_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    benchmark: _benchmark_pb2.Benchmark
    entries: _containers.RepeatedCompositeFieldContainer[_benchmark_pb2.BoardEntry]
    higher_is_better: bool
    metric: str
    models: int
    next_page_token: str
    note: str
    segment: str
    summary: str
    def __init__(self, summary: _Optional[str] = ..., entries: _Optional[_Iterable[_Union[_benchmark_pb2.BoardEntry, _Mapping]]] = ..., metric: _Optional[str] = ..., higher_is_better: bool = ..., models: _Optional[int] = ..., benchmark: _Optional[_Union[_benchmark_pb2.Benchmark, _Mapping]] = ..., note: _Optional[str] = ..., next_page_token: _Optional[str] = ..., segment: _Optional[str] = ...) -> None: ...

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

class NoWorse(_message.Message):
    __slots__ = ["margin", "metric"]
    MARGIN_FIELD_NUMBER: _ClassVar[int]
    METRIC_FIELD_NUMBER: _ClassVar[int]
    margin: float
    metric: str
    def __init__(self, metric: _Optional[str] = ..., margin: _Optional[float] = ...) -> None: ...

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

class RankModelsRequest(_message.Message):
    __slots__ = ["benchmark", "debt", "metric"]
    BENCHMARK_FIELD_NUMBER: _ClassVar[int]
    DEBT_FIELD_NUMBER: _ClassVar[int]
    METRIC_FIELD_NUMBER: _ClassVar[int]
    benchmark: str
    debt: float
    metric: str
    def __init__(self, benchmark: _Optional[str] = ..., metric: _Optional[str] = ..., debt: _Optional[float] = ...) -> None: ...

class RankModelsResponse(_message.Message):
    __slots__ = ["debt", "edition", "entries", "grant", "looks", "metric", "note", "ordered", "ordered_before", "pairs", "summary", "warnings"]
    DEBT_FIELD_NUMBER: _ClassVar[int]
    EDITION_FIELD_NUMBER: _ClassVar[int]
    ENTRIES_FIELD_NUMBER: _ClassVar[int]
    GRANT_FIELD_NUMBER: _ClassVar[int]
    LOOKS_FIELD_NUMBER: _ClassVar[int]
    METRIC_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    ORDERED_BEFORE_FIELD_NUMBER: _ClassVar[int]
    ORDERED_FIELD_NUMBER: _ClassVar[int]
    PAIRS_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    debt: float
    edition: int
    entries: _containers.RepeatedCompositeFieldContainer[_benchmark_pb2.BoardEntry]
    grant: _benchmark_pb2.BenchmarkGrant
    looks: int
    metric: str
    note: str
    ordered: int
    ordered_before: int
    pairs: int
    summary: str
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, summary: _Optional[str] = ..., metric: _Optional[str] = ..., pairs: _Optional[int] = ..., ordered_before: _Optional[int] = ..., ordered: _Optional[int] = ..., looks: _Optional[int] = ..., debt: _Optional[float] = ..., grant: _Optional[_Union[_benchmark_pb2.BenchmarkGrant, _Mapping]] = ..., entries: _Optional[_Iterable[_Union[_benchmark_pb2.BoardEntry, _Mapping]]] = ..., note: _Optional[str] = ..., warnings: _Optional[_Iterable[str]] = ..., edition: _Optional[int] = ...) -> None: ...

class ReviseBenchmarkRequest(_message.Message):
    __slots__ = ["benchmark", "chunk", "edition", "file", "fresh", "ignored_columns", "independent_rows", "ordered_ids", "validate_only"]
    BENCHMARK_FIELD_NUMBER: _ClassVar[int]
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    EDITION_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    FRESH_FIELD_NUMBER: _ClassVar[int]
    IGNORED_COLUMNS_FIELD_NUMBER: _ClassVar[int]
    INDEPENDENT_ROWS_FIELD_NUMBER: _ClassVar[int]
    ORDERED_IDS_FIELD_NUMBER: _ClassVar[int]
    VALIDATE_ONLY_FIELD_NUMBER: _ClassVar[int]
    benchmark: str
    chunk: _file_pb2.FileChunk
    edition: int
    file: _file_pb2.FileOptions
    fresh: bool
    ignored_columns: _containers.RepeatedScalarFieldContainer[str]
    independent_rows: bool
    ordered_ids: bool
    validate_only: bool
    def __init__(self, benchmark: _Optional[str] = ..., fresh: bool = ..., validate_only: bool = ..., edition: _Optional[int] = ..., ignored_columns: _Optional[_Iterable[str]] = ..., independent_rows: bool = ..., ordered_ids: bool = ..., file: _Optional[_Union[_file_pb2.FileOptions, _Mapping]] = ..., chunk: _Optional[_Union[_file_pb2.FileChunk, _Mapping]] = ...) -> None: ...

class ReviseBenchmarkResponse(_message.Message):
    __slots__ = ["added_rows", "applied", "corrected_open_rows", "dropped_rows", "edition", "incomplete_models", "kept_rows", "open_rows", "sealed_rows", "summary", "warnings"]
    ADDED_ROWS_FIELD_NUMBER: _ClassVar[int]
    APPLIED_FIELD_NUMBER: _ClassVar[int]
    CORRECTED_OPEN_ROWS_FIELD_NUMBER: _ClassVar[int]
    DROPPED_ROWS_FIELD_NUMBER: _ClassVar[int]
    EDITION_FIELD_NUMBER: _ClassVar[int]
    INCOMPLETE_MODELS_FIELD_NUMBER: _ClassVar[int]
    KEPT_ROWS_FIELD_NUMBER: _ClassVar[int]
    OPEN_ROWS_FIELD_NUMBER: _ClassVar[int]
    SEALED_ROWS_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    added_rows: int
    applied: bool
    corrected_open_rows: int
    dropped_rows: int
    edition: int
    incomplete_models: int
    kept_rows: int
    open_rows: int
    sealed_rows: int
    summary: str
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, summary: _Optional[str] = ..., applied: bool = ..., edition: _Optional[int] = ..., open_rows: _Optional[int] = ..., sealed_rows: _Optional[int] = ..., kept_rows: _Optional[int] = ..., added_rows: _Optional[int] = ..., dropped_rows: _Optional[int] = ..., corrected_open_rows: _Optional[int] = ..., incomplete_models: _Optional[int] = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class RunFinalRequest(_message.Message):
    __slots__ = ["against", "benchmark", "metrics", "models"]
    AGAINST_FIELD_NUMBER: _ClassVar[int]
    BENCHMARK_FIELD_NUMBER: _ClassVar[int]
    METRICS_FIELD_NUMBER: _ClassVar[int]
    MODELS_FIELD_NUMBER: _ClassVar[int]
    against: str
    benchmark: str
    metrics: _containers.RepeatedScalarFieldContainer[str]
    models: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, benchmark: _Optional[str] = ..., models: _Optional[_Iterable[str]] = ..., metrics: _Optional[_Iterable[str]] = ..., against: _Optional[str] = ...) -> None: ...

class RunFinalResponse(_message.Message):
    __slots__ = ["differences", "edition", "entries", "note", "summary"]
    DIFFERENCES_FIELD_NUMBER: _ClassVar[int]
    EDITION_FIELD_NUMBER: _ClassVar[int]
    ENTRIES_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    differences: _containers.RepeatedCompositeFieldContainer[_benchmark_pb2.Difference]
    edition: int
    entries: _containers.RepeatedCompositeFieldContainer[_benchmark_pb2.BoardEntry]
    note: str
    summary: str
    def __init__(self, summary: _Optional[str] = ..., entries: _Optional[_Iterable[_Union[_benchmark_pb2.BoardEntry, _Mapping]]] = ..., note: _Optional[str] = ..., differences: _Optional[_Iterable[_Union[_benchmark_pb2.Difference, _Mapping]]] = ..., edition: _Optional[int] = ...) -> None: ...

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
