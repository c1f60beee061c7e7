from google.protobuf import timestamp_pb2 as _timestamp_pb2
from holdout.v1 import competition_pb2 as _competition_pb2
from holdout.v1 import model_run_pb2 as _model_run_pb2
from holdout.v1 import types_pb2 as _types_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
FINDING_CONFIRMED: Finding
FINDING_FINAL: Finding
FINDING_NOT_SHOWN: Finding
FINDING_PRECISE: Finding
FINDING_SHOWN: Finding
FINDING_SURPRISE: Finding
FINDING_UNSPECIFIED: Finding
MODEL_INPUT_ANSWERS: ModelInput
MODEL_INPUT_LABELS: ModelInput
MODEL_INPUT_NUMBERS: ModelInput
MODEL_INPUT_PROBABILITIES: ModelInput
MODEL_INPUT_RANKINGS: ModelInput
MODEL_INPUT_SCORES: ModelInput
MODEL_INPUT_UNSPECIFIED: ModelInput
ROLE_ANALYST: Role
ROLE_READER: Role
ROLE_SUBMITTER: Role
ROLE_UNSPECIFIED: Role
ROLE_WRITER: Role
TARGET_KIND_ANSWERS: TargetKind
TARGET_KIND_CLASSES: TargetKind
TARGET_KIND_NONE: TargetKind
TARGET_KIND_NUMBERS: TargetKind
TARGET_KIND_UNSPECIFIED: TargetKind

class Benchmark(_message.Message):
    __slots__ = ["accepts_other_labels", "columns", "continues", "create_time", "edition", "features", "forecasts", "grants", "id_column", "labels_unordered", "largest_cluster", "name", "note", "open_clusters", "open_rows", "purse", "rules", "sealed_clusters", "sealed_rows", "sealed_weight", "target_kind"]
    ACCEPTS_OTHER_LABELS_FIELD_NUMBER: _ClassVar[int]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    CONTINUES_FIELD_NUMBER: _ClassVar[int]
    CREATE_TIME_FIELD_NUMBER: _ClassVar[int]
    EDITION_FIELD_NUMBER: _ClassVar[int]
    FEATURES_FIELD_NUMBER: _ClassVar[int]
    FORECASTS_FIELD_NUMBER: _ClassVar[int]
    GRANTS_FIELD_NUMBER: _ClassVar[int]
    ID_COLUMN_FIELD_NUMBER: _ClassVar[int]
    LABELS_UNORDERED_FIELD_NUMBER: _ClassVar[int]
    LARGEST_CLUSTER_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    OPEN_CLUSTERS_FIELD_NUMBER: _ClassVar[int]
    OPEN_ROWS_FIELD_NUMBER: _ClassVar[int]
    PURSE_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    SEALED_CLUSTERS_FIELD_NUMBER: _ClassVar[int]
    SEALED_ROWS_FIELD_NUMBER: _ClassVar[int]
    SEALED_WEIGHT_FIELD_NUMBER: _ClassVar[int]
    TARGET_KIND_FIELD_NUMBER: _ClassVar[int]
    accepts_other_labels: bool
    columns: _containers.RepeatedCompositeFieldContainer[SegmentColumn]
    continues: str
    create_time: _timestamp_pb2.Timestamp
    edition: int
    features: _model_run_pb2.Features
    forecasts: _containers.RepeatedCompositeFieldContainer[WidthForecast]
    grants: _containers.RepeatedCompositeFieldContainer[BenchmarkGrant]
    id_column: str
    labels_unordered: bool
    largest_cluster: int
    name: str
    note: str
    open_clusters: int
    open_rows: int
    purse: Purse
    rules: BenchmarkRules
    sealed_clusters: int
    sealed_rows: int
    sealed_weight: float
    target_kind: TargetKind
    def __init__(self, name: _Optional[str] = ..., rules: _Optional[_Union[BenchmarkRules, _Mapping]] = ..., open_rows: _Optional[int] = ..., sealed_rows: _Optional[int] = ..., open_clusters: _Optional[int] = ..., sealed_clusters: _Optional[int] = ..., largest_cluster: _Optional[int] = ..., id_column: _Optional[str] = ..., target_kind: _Optional[_Union[TargetKind, str]] = ..., accepts_other_labels: bool = ..., columns: _Optional[_Iterable[_Union[SegmentColumn, _Mapping]]] = ..., forecasts: _Optional[_Iterable[_Union[WidthForecast, _Mapping]]] = ..., create_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., purse: _Optional[_Union[Purse, _Mapping]] = ..., grants: _Optional[_Iterable[_Union[BenchmarkGrant, _Mapping]]] = ..., note: _Optional[str] = ..., labels_unordered: bool = ..., sealed_weight: _Optional[float] = ..., continues: _Optional[str] = ..., edition: _Optional[int] = ..., features: _Optional[_Union[_model_run_pb2.Features, _Mapping]] = ...) -> None: ...

class BenchmarkGrant(_message.Message):
    __slots__ = ["analyst", "debt", "looks", "max_debt", "max_surprises", "models", "role", "surprises"]
    ANALYST_FIELD_NUMBER: _ClassVar[int]
    DEBT_FIELD_NUMBER: _ClassVar[int]
    LOOKS_FIELD_NUMBER: _ClassVar[int]
    MAX_DEBT_FIELD_NUMBER: _ClassVar[int]
    MAX_SURPRISES_FIELD_NUMBER: _ClassVar[int]
    MODELS_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    SURPRISES_FIELD_NUMBER: _ClassVar[int]
    analyst: str
    debt: float
    looks: int
    max_debt: float
    max_surprises: int
    models: int
    role: Role
    surprises: int
    def __init__(self, analyst: _Optional[str] = ..., role: _Optional[_Union[Role, str]] = ..., max_surprises: _Optional[int] = ..., debt: _Optional[float] = ..., max_debt: _Optional[float] = ..., looks: _Optional[int] = ..., surprises: _Optional[int] = ..., models: _Optional[int] = ...) -> None: ...

class BenchmarkRules(_message.Message):
    __slots__ = ["answer_separator", "clip", "cluster_column", "confidence", "error_cap", "ignored_columns", "independent_rows", "keep", "labels", "lower_is_better", "match", "metrics", "new_split", "open_fraction", "ordered_ids", "public_columns", "publish_board", "range", "relative_tolerance", "surprises", "target_column", "tolerance", "weight_column"]
    ANSWER_SEPARATOR_FIELD_NUMBER: _ClassVar[int]
    CLIP_FIELD_NUMBER: _ClassVar[int]
    CLUSTER_COLUMN_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    ERROR_CAP_FIELD_NUMBER: _ClassVar[int]
    IGNORED_COLUMNS_FIELD_NUMBER: _ClassVar[int]
    INDEPENDENT_ROWS_FIELD_NUMBER: _ClassVar[int]
    KEEP_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    LOWER_IS_BETTER_FIELD_NUMBER: _ClassVar[int]
    MATCH_FIELD_NUMBER: _ClassVar[int]
    METRICS_FIELD_NUMBER: _ClassVar[int]
    NEW_SPLIT_FIELD_NUMBER: _ClassVar[int]
    OPEN_FRACTION_FIELD_NUMBER: _ClassVar[int]
    ORDERED_IDS_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_COLUMNS_FIELD_NUMBER: _ClassVar[int]
    PUBLISH_BOARD_FIELD_NUMBER: _ClassVar[int]
    RANGE_FIELD_NUMBER: _ClassVar[int]
    RELATIVE_TOLERANCE_FIELD_NUMBER: _ClassVar[int]
    SURPRISES_FIELD_NUMBER: _ClassVar[int]
    TARGET_COLUMN_FIELD_NUMBER: _ClassVar[int]
    TOLERANCE_FIELD_NUMBER: _ClassVar[int]
    WEIGHT_COLUMN_FIELD_NUMBER: _ClassVar[int]
    answer_separator: str
    clip: float
    cluster_column: str
    confidence: float
    error_cap: float
    ignored_columns: _containers.RepeatedScalarFieldContainer[str]
    independent_rows: bool
    keep: _containers.RepeatedScalarFieldContainer[str]
    labels: _containers.RepeatedScalarFieldContainer[str]
    lower_is_better: bool
    match: _competition_pb2.Match
    metrics: _containers.RepeatedScalarFieldContainer[str]
    new_split: bool
    open_fraction: float
    ordered_ids: bool
    public_columns: _containers.RepeatedScalarFieldContainer[str]
    publish_board: bool
    range: _types_pb2.Range
    relative_tolerance: float
    surprises: int
    target_column: str
    tolerance: float
    weight_column: str
    def __init__(self, metrics: _Optional[_Iterable[str]] = ..., target_column: _Optional[str] = ..., cluster_column: _Optional[str] = ..., open_fraction: _Optional[float] = ..., confidence: _Optional[float] = ..., surprises: _Optional[int] = ..., labels: _Optional[_Iterable[str]] = ..., clip: _Optional[float] = ..., error_cap: _Optional[float] = ..., public_columns: _Optional[_Iterable[str]] = ..., range: _Optional[_Union[_types_pb2.Range, _Mapping]] = ..., lower_is_better: bool = ..., keep: _Optional[_Iterable[str]] = ..., tolerance: _Optional[float] = ..., relative_tolerance: _Optional[float] = ..., answer_separator: _Optional[str] = ..., publish_board: bool = ..., weight_column: _Optional[str] = ..., ignored_columns: _Optional[_Iterable[str]] = ..., independent_rows: bool = ..., ordered_ids: bool = ..., match: _Optional[_Union[_competition_pb2.Match, str]] = ..., new_split: bool = ...) -> None: ...

class BoardEntry(_message.Message):
    __slots__ = ["beats", "details", "final", "guarantee", "highest_rank", "lower", "lowest_rank", "may_be_best", "model", "models_tried", "rank", "scores", "surprise", "uncapped", "upper", "value"]
    BEATS_FIELD_NUMBER: _ClassVar[int]
    DETAILS_FIELD_NUMBER: _ClassVar[int]
    FINAL_FIELD_NUMBER: _ClassVar[int]
    GUARANTEE_FIELD_NUMBER: _ClassVar[int]
    HIGHEST_RANK_FIELD_NUMBER: _ClassVar[int]
    LOWER_FIELD_NUMBER: _ClassVar[int]
    LOWEST_RANK_FIELD_NUMBER: _ClassVar[int]
    MAY_BE_BEST_FIELD_NUMBER: _ClassVar[int]
    MODELS_TRIED_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    RANK_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    SURPRISE_FIELD_NUMBER: _ClassVar[int]
    UNCAPPED_FIELD_NUMBER: _ClassVar[int]
    UPPER_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    beats: _containers.RepeatedScalarFieldContainer[str]
    details: Model
    final: bool
    guarantee: _types_pb2.Guarantee
    highest_rank: int
    lower: float
    lowest_rank: int
    may_be_best: bool
    model: str
    models_tried: int
    rank: int
    scores: _containers.RepeatedCompositeFieldContainer[Score]
    surprise: bool
    uncapped: float
    upper: float
    value: float
    def __init__(self, model: _Optional[str] = ..., value: _Optional[float] = ..., lower: _Optional[float] = ..., upper: _Optional[float] = ..., guarantee: _Optional[_Union[_types_pb2.Guarantee, str]] = ..., rank: _Optional[int] = ..., highest_rank: _Optional[int] = ..., lowest_rank: _Optional[int] = ..., may_be_best: bool = ..., surprise: bool = ..., final: bool = ..., details: _Optional[_Union[Model, _Mapping]] = ..., models_tried: _Optional[int] = ..., scores: _Optional[_Iterable[_Union[Score, _Mapping]]] = ..., uncapped: _Optional[float] = ..., beats: _Optional[_Iterable[str]] = ...) -> None: ...

class Demand(_message.Message):
    __slots__ = ["bar", "by", "metric", "open_gain", "open_rows", "segment"]
    BAR_FIELD_NUMBER: _ClassVar[int]
    BY_FIELD_NUMBER: _ClassVar[int]
    METRIC_FIELD_NUMBER: _ClassVar[int]
    OPEN_GAIN_FIELD_NUMBER: _ClassVar[int]
    OPEN_ROWS_FIELD_NUMBER: _ClassVar[int]
    SEGMENT_FIELD_NUMBER: _ClassVar[int]
    bar: float
    by: str
    metric: str
    open_gain: float
    open_rows: int
    segment: str
    def __init__(self, metric: _Optional[str] = ..., by: _Optional[str] = ..., segment: _Optional[str] = ..., bar: _Optional[float] = ..., open_gain: _Optional[float] = ..., open_rows: _Optional[int] = ...) -> None: ...

class Difference(_message.Message):
    __slots__ = ["baseline", "beats", "higher_is_better", "is_beaten", "lower", "metric", "model", "upper", "value"]
    BASELINE_FIELD_NUMBER: _ClassVar[int]
    BEATS_FIELD_NUMBER: _ClassVar[int]
    HIGHER_IS_BETTER_FIELD_NUMBER: _ClassVar[int]
    IS_BEATEN_FIELD_NUMBER: _ClassVar[int]
    LOWER_FIELD_NUMBER: _ClassVar[int]
    METRIC_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    UPPER_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    baseline: str
    beats: bool
    higher_is_better: bool
    is_beaten: bool
    lower: float
    metric: str
    model: str
    upper: float
    value: float
    def __init__(self, model: _Optional[str] = ..., baseline: _Optional[str] = ..., metric: _Optional[str] = ..., value: _Optional[float] = ..., lower: _Optional[float] = ..., upper: _Optional[float] = ..., higher_is_better: bool = ..., beats: bool = ..., is_beaten: bool = ...) -> None: ...

class Look(_message.Message):
    __slots__ = ["baseline", "better_by", "chance", "debt", "demands", "doublings", "finding", "model", "score", "shift"]
    BASELINE_FIELD_NUMBER: _ClassVar[int]
    BETTER_BY_FIELD_NUMBER: _ClassVar[int]
    CHANCE_FIELD_NUMBER: _ClassVar[int]
    DEBT_FIELD_NUMBER: _ClassVar[int]
    DEMANDS_FIELD_NUMBER: _ClassVar[int]
    DOUBLINGS_FIELD_NUMBER: _ClassVar[int]
    FINDING_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    SHIFT_FIELD_NUMBER: _ClassVar[int]
    baseline: str
    better_by: float
    chance: float
    debt: float
    demands: int
    doublings: int
    finding: Finding
    model: str
    score: Score
    shift: int
    def __init__(self, model: _Optional[str] = ..., baseline: _Optional[str] = ..., score: _Optional[_Union[Score, _Mapping]] = ..., finding: _Optional[_Union[Finding, str]] = ..., doublings: _Optional[int] = ..., shift: _Optional[int] = ..., better_by: _Optional[float] = ..., chance: _Optional[float] = ..., debt: _Optional[float] = ..., demands: _Optional[int] = ...) -> None: ...

class Model(_message.Message):
    __slots__ = ["analyst", "completed_from", "edition", "hidden", "input", "missing_rows", "name", "own_labels", "runs", "threshold", "time"]
    ANALYST_FIELD_NUMBER: _ClassVar[int]
    COMPLETED_FROM_FIELD_NUMBER: _ClassVar[int]
    EDITION_FIELD_NUMBER: _ClassVar[int]
    HIDDEN_FIELD_NUMBER: _ClassVar[int]
    INPUT_FIELD_NUMBER: _ClassVar[int]
    MISSING_ROWS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    OWN_LABELS_FIELD_NUMBER: _ClassVar[int]
    RUNS_FIELD_NUMBER: _ClassVar[int]
    THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    analyst: str
    completed_from: int
    edition: int
    hidden: bool
    input: ModelInput
    missing_rows: int
    name: str
    own_labels: bool
    runs: int
    threshold: float
    time: _timestamp_pb2.Timestamp
    def __init__(self, name: _Optional[str] = ..., analyst: _Optional[str] = ..., time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., input: _Optional[_Union[ModelInput, str]] = ..., threshold: _Optional[float] = ..., runs: _Optional[int] = ..., hidden: bool = ..., own_labels: bool = ..., edition: _Optional[int] = ..., missing_rows: _Optional[int] = ..., completed_from: _Optional[int] = ...) -> None: ...

class Purse(_message.Message):
    __slots__ = ["closed", "debt", "scores", "surprises"]
    CLOSED_FIELD_NUMBER: _ClassVar[int]
    DEBT_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    SURPRISES_FIELD_NUMBER: _ClassVar[int]
    closed: bool
    debt: float
    scores: int
    surprises: int
    def __init__(self, debt: _Optional[float] = ..., scores: _Optional[int] = ..., surprises: _Optional[int] = ..., closed: bool = ...) -> None: ...

class Score(_message.Message):
    __slots__ = ["by", "cap", "edition", "final", "guarantee", "higher_is_better", "lower", "metric", "open_rows", "open_score", "ordinary_lower", "ordinary_upper", "precise", "reason", "segment", "surprise", "uncapped", "upper", "value"]
    BY_FIELD_NUMBER: _ClassVar[int]
    CAP_FIELD_NUMBER: _ClassVar[int]
    EDITION_FIELD_NUMBER: _ClassVar[int]
    FINAL_FIELD_NUMBER: _ClassVar[int]
    GUARANTEE_FIELD_NUMBER: _ClassVar[int]
    HIGHER_IS_BETTER_FIELD_NUMBER: _ClassVar[int]
    LOWER_FIELD_NUMBER: _ClassVar[int]
    METRIC_FIELD_NUMBER: _ClassVar[int]
    OPEN_ROWS_FIELD_NUMBER: _ClassVar[int]
    OPEN_SCORE_FIELD_NUMBER: _ClassVar[int]
    ORDINARY_LOWER_FIELD_NUMBER: _ClassVar[int]
    ORDINARY_UPPER_FIELD_NUMBER: _ClassVar[int]
    PRECISE_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    SEGMENT_FIELD_NUMBER: _ClassVar[int]
    SURPRISE_FIELD_NUMBER: _ClassVar[int]
    UNCAPPED_FIELD_NUMBER: _ClassVar[int]
    UPPER_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    by: str
    cap: float
    edition: int
    final: bool
    guarantee: _types_pb2.Guarantee
    higher_is_better: bool
    lower: float
    metric: str
    open_rows: int
    open_score: float
    ordinary_lower: float
    ordinary_upper: float
    precise: bool
    reason: str
    segment: str
    surprise: bool
    uncapped: float
    upper: float
    value: float
    def __init__(self, metric: _Optional[str] = ..., by: _Optional[str] = ..., segment: _Optional[str] = ..., value: _Optional[float] = ..., lower: _Optional[float] = ..., upper: _Optional[float] = ..., guarantee: _Optional[_Union[_types_pb2.Guarantee, str]] = ..., reason: _Optional[str] = ..., surprise: bool = ..., open_score: _Optional[float] = ..., open_rows: _Optional[int] = ..., ordinary_lower: _Optional[float] = ..., ordinary_upper: _Optional[float] = ..., cap: _Optional[float] = ..., uncapped: _Optional[float] = ..., higher_is_better: bool = ..., final: bool = ..., precise: bool = ..., edition: _Optional[int] = ...) -> None: ...

class SegmentColumn(_message.Message):
    __slots__ = ["name", "segments"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    SEGMENTS_FIELD_NUMBER: _ClassVar[int]
    name: str
    segments: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., segments: _Optional[_Iterable[str]] = ...) -> None: ...

class WidthForecast(_message.Message):
    __slots__ = ["final", "first", "hundredth", "least_gain", "metric", "ordinary"]
    FINAL_FIELD_NUMBER: _ClassVar[int]
    FIRST_FIELD_NUMBER: _ClassVar[int]
    HUNDREDTH_FIELD_NUMBER: _ClassVar[int]
    LEAST_GAIN_FIELD_NUMBER: _ClassVar[int]
    METRIC_FIELD_NUMBER: _ClassVar[int]
    ORDINARY_FIELD_NUMBER: _ClassVar[int]
    final: float
    first: float
    hundredth: float
    least_gain: float
    metric: str
    ordinary: float
    def __init__(self, metric: _Optional[str] = ..., first: _Optional[float] = ..., hundredth: _Optional[float] = ..., final: _Optional[float] = ..., ordinary: _Optional[float] = ..., least_gain: _Optional[float] = ...) -> None: ...

class TargetKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Role(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class ModelInput(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Finding(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
