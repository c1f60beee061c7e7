from google.protobuf import any_pb2 as _any_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

ACCOUNTANT_STRONG: Accountant
ACCOUNTANT_TIGHT: Accountant
ACCOUNTANT_UNSPECIFIED: Accountant
COLUMN_TYPE_BOOLEAN: ColumnType
COLUMN_TYPE_NUMBER: ColumnType
COLUMN_TYPE_TEXT: ColumnType
COLUMN_TYPE_UNSPECIFIED: ColumnType
COLUMN_WIDTH_BIT: ColumnWidth
COLUMN_WIDTH_CATEGORY: ColumnWidth
COLUMN_WIDTH_EXACT_FLOAT32: ColumnWidth
COLUMN_WIDTH_FLOAT32: ColumnWidth
COLUMN_WIDTH_FLOAT64: ColumnWidth
COLUMN_WIDTH_INT16: ColumnWidth
COLUMN_WIDTH_INT32: ColumnWidth
COLUMN_WIDTH_INT8: ColumnWidth
COLUMN_WIDTH_TWO_BITS: ColumnWidth
COLUMN_WIDTH_UINT16: ColumnWidth
COLUMN_WIDTH_UINT8: ColumnWidth
COLUMN_WIDTH_UNSPECIFIED: ColumnWidth
DESCRIPTOR: _descriptor.FileDescriptor
GUARANTEE_ASSUMED: Guarantee
GUARANTEE_CERTIFIED: Guarantee
GUARANTEE_NONE: Guarantee
GUARANTEE_UNSPECIFIED: Guarantee
MECHANISM_GAUSSIAN: Mechanism
MECHANISM_GUESS_AND_CHECK: Mechanism
MECHANISM_LADDER: Mechanism
MECHANISM_LAPLACE: Mechanism
MECHANISM_ROUNDING: Mechanism
MECHANISM_THRESHOLDOUT: Mechanism
MECHANISM_TRUNCATED_GAUSSIAN: Mechanism
MECHANISM_UNSPECIFIED: Mechanism
MODEL_KIND_CONSERVATIVE_A: ModelKind
MODEL_KIND_CONSERVATIVE_B: ModelKind
MODEL_KIND_CONTINUOUS_B: ModelKind
MODEL_KIND_PROGRESSIVE: ModelKind
MODEL_KIND_UNSPECIFIED: ModelKind
OUTCOME_CONFIRMED: Outcome
OUTCOME_CORRECTED: Outcome
OUTCOME_MEASURED: Outcome
OUTCOME_NO_IMPROVEMENT: Outcome
OUTCOME_UNSPECIFIED: Outcome
VERDICT_MET: Verdict
VERDICT_MISSED: Verdict
VERDICT_UNDECIDED: Verdict
VERDICT_UNSPECIFIED: Verdict

class AnalystModel(_message.Message):
    __slots__ = ["depth", "diameter", "dim", "eta0", "kind", "least_eigenvalue", "lipschitz", "power", "rate", "ratio", "resolution"]
    DEPTH_FIELD_NUMBER: _ClassVar[int]
    DIAMETER_FIELD_NUMBER: _ClassVar[int]
    DIM_FIELD_NUMBER: _ClassVar[int]
    ETA0_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    LEAST_EIGENVALUE_FIELD_NUMBER: _ClassVar[int]
    LIPSCHITZ_FIELD_NUMBER: _ClassVar[int]
    POWER_FIELD_NUMBER: _ClassVar[int]
    RATE_FIELD_NUMBER: _ClassVar[int]
    RATIO_FIELD_NUMBER: _ClassVar[int]
    RESOLUTION_FIELD_NUMBER: _ClassVar[int]
    depth: int
    diameter: float
    dim: int
    eta0: float
    kind: ModelKind
    least_eigenvalue: float
    lipschitz: float
    power: float
    rate: float
    ratio: float
    resolution: float
    def __init__(self, kind: _Optional[_Union[ModelKind, str]] = ..., dim: _Optional[int] = ..., resolution: _Optional[float] = ..., rate: _Optional[float] = ..., lipschitz: _Optional[float] = ..., eta0: _Optional[float] = ..., ratio: _Optional[float] = ..., power: _Optional[float] = ..., diameter: _Optional[float] = ..., least_eigenvalue: _Optional[float] = ..., depth: _Optional[int] = ...) -> None: ...

class Answer(_message.Message):
    __slots__ = ["at_least", "at_most", "clamped", "expression", "groups", "guarantee", "guess", "is_count", "lower", "metric", "mostly_noise", "noise", "outcome", "quantile", "range", "segment", "table_lower", "table_upper", "upper", "value", "verdict"]
    AT_LEAST_FIELD_NUMBER: _ClassVar[int]
    AT_MOST_FIELD_NUMBER: _ClassVar[int]
    CLAMPED_FIELD_NUMBER: _ClassVar[int]
    EXPRESSION_FIELD_NUMBER: _ClassVar[int]
    GROUPS_FIELD_NUMBER: _ClassVar[int]
    GUARANTEE_FIELD_NUMBER: _ClassVar[int]
    GUESS_FIELD_NUMBER: _ClassVar[int]
    IS_COUNT_FIELD_NUMBER: _ClassVar[int]
    LOWER_FIELD_NUMBER: _ClassVar[int]
    METRIC_FIELD_NUMBER: _ClassVar[int]
    MOSTLY_NOISE_FIELD_NUMBER: _ClassVar[int]
    NOISE_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    QUANTILE_FIELD_NUMBER: _ClassVar[int]
    RANGE_FIELD_NUMBER: _ClassVar[int]
    SEGMENT_FIELD_NUMBER: _ClassVar[int]
    TABLE_LOWER_FIELD_NUMBER: _ClassVar[int]
    TABLE_UPPER_FIELD_NUMBER: _ClassVar[int]
    UPPER_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    at_least: float
    at_most: float
    clamped: bool
    expression: str
    groups: _containers.RepeatedScalarFieldContainer[str]
    guarantee: Guarantee
    guess: float
    is_count: bool
    lower: float
    metric: str
    mostly_noise: bool
    noise: float
    outcome: Outcome
    quantile: float
    range: Range
    segment: str
    table_lower: float
    table_upper: float
    upper: float
    value: float
    verdict: Verdict
    def __init__(self, expression: _Optional[str] = ..., range: _Optional[_Union[Range, _Mapping]] = ..., value: _Optional[float] = ..., noise: _Optional[float] = ..., lower: _Optional[float] = ..., upper: _Optional[float] = ..., guarantee: _Optional[_Union[Guarantee, str]] = ..., outcome: _Optional[_Union[Outcome, str]] = ..., guess: _Optional[float] = ..., at_least: _Optional[float] = ..., at_most: _Optional[float] = ..., verdict: _Optional[_Union[Verdict, str]] = ..., clamped: bool = ..., segment: _Optional[str] = ..., metric: _Optional[str] = ..., table_lower: _Optional[float] = ..., table_upper: _Optional[float] = ..., mostly_noise: bool = ..., groups: _Optional[_Iterable[str]] = ..., is_count: bool = ..., quantile: _Optional[float] = ...) -> None: ...

class Budget(_message.Message):
    __slots__ = ["answers_left", "answers_used", "corrections_left", "corrections_used", "delta", "epsilon", "epsilon_spent", "transcript_epsilon"]
    ANSWERS_LEFT_FIELD_NUMBER: _ClassVar[int]
    ANSWERS_USED_FIELD_NUMBER: _ClassVar[int]
    CORRECTIONS_LEFT_FIELD_NUMBER: _ClassVar[int]
    CORRECTIONS_USED_FIELD_NUMBER: _ClassVar[int]
    DELTA_FIELD_NUMBER: _ClassVar[int]
    EPSILON_FIELD_NUMBER: _ClassVar[int]
    EPSILON_SPENT_FIELD_NUMBER: _ClassVar[int]
    TRANSCRIPT_EPSILON_FIELD_NUMBER: _ClassVar[int]
    answers_left: int
    answers_used: int
    corrections_left: int
    corrections_used: int
    delta: float
    epsilon: float
    epsilon_spent: float
    transcript_epsilon: float
    def __init__(self, answers_used: _Optional[int] = ..., answers_left: _Optional[int] = ..., epsilon_spent: _Optional[float] = ..., epsilon: _Optional[float] = ..., delta: _Optional[float] = ..., corrections_used: _Optional[int] = ..., corrections_left: _Optional[int] = ..., transcript_epsilon: _Optional[float] = ...) -> None: ...

class Column(_message.Message):
    __slots__ = ["may_be_missing", "name", "range", "type", "values", "width"]
    MAY_BE_MISSING_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    RANGE_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    may_be_missing: bool
    name: str
    range: Range
    type: ColumnType
    values: _containers.RepeatedScalarFieldContainer[str]
    width: ColumnWidth
    def __init__(self, name: _Optional[str] = ..., type: _Optional[_Union[ColumnType, str]] = ..., width: _Optional[_Union[ColumnWidth, str]] = ..., may_be_missing: bool = ..., values: _Optional[_Iterable[str]] = ..., range: _Optional[_Union[Range, _Mapping]] = ...) -> None: ...

class Dataset(_message.Message):
    __slots__ = ["columns", "create_time", "dataset_id", "id_column", "missing", "name", "policy", "rows", "sampling_error", "total"]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    CREATE_TIME_FIELD_NUMBER: _ClassVar[int]
    DATASET_ID_FIELD_NUMBER: _ClassVar[int]
    ID_COLUMN_FIELD_NUMBER: _ClassVar[int]
    MISSING_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    POLICY_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    SAMPLING_ERROR_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    columns: _containers.RepeatedCompositeFieldContainer[Column]
    create_time: _timestamp_pb2.Timestamp
    dataset_id: int
    id_column: str
    missing: _containers.RepeatedScalarFieldContainer[str]
    name: str
    policy: Policy
    rows: int
    sampling_error: float
    total: DatasetTotal
    def __init__(self, name: _Optional[str] = ..., rows: _Optional[int] = ..., columns: _Optional[_Iterable[_Union[Column, _Mapping]]] = ..., id_column: _Optional[str] = ..., missing: _Optional[_Iterable[str]] = ..., policy: _Optional[_Union[Policy, _Mapping]] = ..., sampling_error: _Optional[float] = ..., create_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., total: _Optional[_Union[DatasetTotal, _Mapping]] = ..., dataset_id: _Optional[int] = ...) -> None: ...

class DatasetTotal(_message.Message):
    __slots__ = ["delta", "epsilon_reserved", "epsilon_spent", "rho_reserved", "total_epsilon"]
    DELTA_FIELD_NUMBER: _ClassVar[int]
    EPSILON_RESERVED_FIELD_NUMBER: _ClassVar[int]
    EPSILON_SPENT_FIELD_NUMBER: _ClassVar[int]
    RHO_RESERVED_FIELD_NUMBER: _ClassVar[int]
    TOTAL_EPSILON_FIELD_NUMBER: _ClassVar[int]
    delta: float
    epsilon_reserved: float
    epsilon_spent: float
    rho_reserved: float
    total_epsilon: float
    def __init__(self, total_epsilon: _Optional[float] = ..., delta: _Optional[float] = ..., rho_reserved: _Optional[float] = ..., epsilon_reserved: _Optional[float] = ..., epsilon_spent: _Optional[float] = ...) -> None: ...

class ErrorDetails(_message.Message):
    __slots__ = ["code", "details", "message", "problem"]
    CODE_FIELD_NUMBER: _ClassVar[int]
    DETAILS_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    code: int
    details: _containers.RepeatedCompositeFieldContainer[_any_pb2.Any]
    message: str
    problem: Problem
    def __init__(self, code: _Optional[int] = ..., message: _Optional[str] = ..., details: _Optional[_Iterable[_Union[_any_pb2.Any, _Mapping]]] = ..., problem: _Optional[_Union[Problem, _Mapping]] = ...) -> None: ...

class Expression(_message.Message):
    __slots__ = ["at_least", "at_most", "guess", "metric", "range", "text", "tolerance"]
    AT_LEAST_FIELD_NUMBER: _ClassVar[int]
    AT_MOST_FIELD_NUMBER: _ClassVar[int]
    GUESS_FIELD_NUMBER: _ClassVar[int]
    METRIC_FIELD_NUMBER: _ClassVar[int]
    RANGE_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    TOLERANCE_FIELD_NUMBER: _ClassVar[int]
    at_least: float
    at_most: float
    guess: float
    metric: str
    range: Range
    text: str
    tolerance: float
    def __init__(self, text: _Optional[str] = ..., range: _Optional[_Union[Range, _Mapping]] = ..., guess: _Optional[float] = ..., tolerance: _Optional[float] = ..., at_least: _Optional[float] = ..., at_most: _Optional[float] = ..., metric: _Optional[str] = ...) -> None: ...

class Grant(_message.Message):
    __slots__ = ["analyst", "dataset", "policy", "sessions_opened"]
    ANALYST_FIELD_NUMBER: _ClassVar[int]
    DATASET_FIELD_NUMBER: _ClassVar[int]
    POLICY_FIELD_NUMBER: _ClassVar[int]
    SESSIONS_OPENED_FIELD_NUMBER: _ClassVar[int]
    analyst: str
    dataset: str
    policy: Policy
    sessions_opened: int
    def __init__(self, analyst: _Optional[str] = ..., dataset: _Optional[str] = ..., policy: _Optional[_Union[Policy, _Mapping]] = ..., sessions_opened: _Optional[int] = ...) -> None: ...

class Policy(_message.Message):
    __slots__ = ["accountant", "analyst_model", "confidence", "delta", "epsilon", "half_width", "joint_confidence", "max_answers", "max_corrections", "max_sessions", "mechanism", "other_analysts", "pooled", "sigma", "step", "threshold", "topped_up"]
    ACCOUNTANT_FIELD_NUMBER: _ClassVar[int]
    ANALYST_MODEL_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    DELTA_FIELD_NUMBER: _ClassVar[int]
    EPSILON_FIELD_NUMBER: _ClassVar[int]
    HALF_WIDTH_FIELD_NUMBER: _ClassVar[int]
    JOINT_CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    MAX_ANSWERS_FIELD_NUMBER: _ClassVar[int]
    MAX_CORRECTIONS_FIELD_NUMBER: _ClassVar[int]
    MAX_SESSIONS_FIELD_NUMBER: _ClassVar[int]
    MECHANISM_FIELD_NUMBER: _ClassVar[int]
    OTHER_ANALYSTS_FIELD_NUMBER: _ClassVar[int]
    POOLED_FIELD_NUMBER: _ClassVar[int]
    SIGMA_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    TOPPED_UP_FIELD_NUMBER: _ClassVar[int]
    accountant: Accountant
    analyst_model: AnalystModel
    confidence: float
    delta: float
    epsilon: float
    half_width: float
    joint_confidence: float
    max_answers: int
    max_corrections: int
    max_sessions: int
    mechanism: Mechanism
    other_analysts: bool
    pooled: bool
    sigma: float
    step: float
    threshold: float
    topped_up: bool
    def __init__(self, mechanism: _Optional[_Union[Mechanism, str]] = ..., accountant: _Optional[_Union[Accountant, str]] = ..., epsilon: _Optional[float] = ..., delta: _Optional[float] = ..., sigma: _Optional[float] = ..., max_answers: _Optional[int] = ..., max_sessions: _Optional[int] = ..., confidence: _Optional[float] = ..., half_width: _Optional[float] = ..., pooled: bool = ..., max_corrections: _Optional[int] = ..., threshold: _Optional[float] = ..., step: _Optional[float] = ..., topped_up: bool = ..., analyst_model: _Optional[_Union[AnalystModel, _Mapping]] = ..., joint_confidence: _Optional[float] = ..., other_analysts: bool = ...) -> None: ...

class Problem(_message.Message):
    __slots__ = ["facts", "reason"]
    class FactsEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    FACTS_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    facts: _containers.ScalarMap[str, str]
    reason: str
    def __init__(self, reason: _Optional[str] = ..., facts: _Optional[_Mapping[str, str]] = ...) -> None: ...

class Range(_message.Message):
    __slots__ = ["high", "low"]
    HIGH_FIELD_NUMBER: _ClassVar[int]
    LOW_FIELD_NUMBER: _ClassVar[int]
    high: float
    low: float
    def __init__(self, low: _Optional[float] = ..., high: _Optional[float] = ...) -> None: ...

class Session(_message.Message):
    __slots__ = ["analyst", "budget", "create_time", "dataset", "dataset_deleted", "policy", "session_id"]
    ANALYST_FIELD_NUMBER: _ClassVar[int]
    BUDGET_FIELD_NUMBER: _ClassVar[int]
    CREATE_TIME_FIELD_NUMBER: _ClassVar[int]
    DATASET_DELETED_FIELD_NUMBER: _ClassVar[int]
    DATASET_FIELD_NUMBER: _ClassVar[int]
    POLICY_FIELD_NUMBER: _ClassVar[int]
    SESSION_ID_FIELD_NUMBER: _ClassVar[int]
    analyst: str
    budget: Budget
    create_time: _timestamp_pb2.Timestamp
    dataset: str
    dataset_deleted: bool
    policy: Policy
    session_id: str
    def __init__(self, session_id: _Optional[str] = ..., analyst: _Optional[str] = ..., dataset: _Optional[str] = ..., policy: _Optional[_Union[Policy, _Mapping]] = ..., budget: _Optional[_Union[Budget, _Mapping]] = ..., create_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., dataset_deleted: bool = ...) -> None: ...

class Mechanism(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class ModelKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Accountant(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class ColumnType(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class ColumnWidth(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Guarantee(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Outcome(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Verdict(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
