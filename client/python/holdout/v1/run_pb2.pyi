from holdout.v1 import types_pb2 as _types_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
LOSS_LOGISTIC: Loss
LOSS_SQUARED: Loss
LOSS_UNSPECIFIED: Loss

class HostedAnalyst(_message.Message):
    __slots__ = ["regression", "resolution", "rounds", "scores", "system"]
    REGRESSION_FIELD_NUMBER: _ClassVar[int]
    RESOLUTION_FIELD_NUMBER: _ClassVar[int]
    ROUNDS_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    SYSTEM_FIELD_NUMBER: _ClassVar[int]
    regression: Regression
    resolution: float
    rounds: int
    scores: _containers.RepeatedCompositeFieldContainer[_types_pb2.Expression]
    system: LinearSystem
    def __init__(self, system: _Optional[_Union[LinearSystem, _Mapping]] = ..., regression: _Optional[_Union[Regression, _Mapping]] = ..., rounds: _Optional[int] = ..., resolution: _Optional[float] = ..., scores: _Optional[_Iterable[_Union[_types_pb2.Expression, _Mapping]]] = ...) -> None: ...

class LinearSystem(_message.Message):
    __slots__ = ["a", "b", "c", "diameter", "kind", "queries", "radius", "rate", "start", "steps"]
    A_FIELD_NUMBER: _ClassVar[int]
    B_FIELD_NUMBER: _ClassVar[int]
    C_FIELD_NUMBER: _ClassVar[int]
    DIAMETER_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    QUERIES_FIELD_NUMBER: _ClassVar[int]
    RADIUS_FIELD_NUMBER: _ClassVar[int]
    RATE_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    a: Matrix
    b: Matrix
    c: _containers.RepeatedScalarFieldContainer[float]
    diameter: float
    kind: _types_pb2.ModelKind
    queries: _containers.RepeatedCompositeFieldContainer[_types_pb2.Expression]
    radius: float
    rate: float
    start: _containers.RepeatedScalarFieldContainer[float]
    steps: Steps
    def __init__(self, kind: _Optional[_Union[_types_pb2.ModelKind, str]] = ..., queries: _Optional[_Iterable[_Union[_types_pb2.Expression, _Mapping]]] = ..., a: _Optional[_Union[Matrix, _Mapping]] = ..., b: _Optional[_Union[Matrix, _Mapping]] = ..., c: _Optional[_Iterable[float]] = ..., start: _Optional[_Iterable[float]] = ..., steps: _Optional[_Union[Steps, _Mapping]] = ..., radius: _Optional[float] = ..., rate: _Optional[float] = ..., diameter: _Optional[float] = ...) -> None: ...

class Matrix(_message.Message):
    __slots__ = ["rows"]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    rows: _containers.RepeatedCompositeFieldContainer[MatrixRow]
    def __init__(self, rows: _Optional[_Iterable[_Union[MatrixRow, _Mapping]]] = ...) -> None: ...

class MatrixRow(_message.Message):
    __slots__ = ["values"]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    values: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, values: _Optional[_Iterable[float]] = ...) -> None: ...

class Regression(_message.Message):
    __slots__ = ["features", "loss", "max_residual", "ridge", "target"]
    FEATURES_FIELD_NUMBER: _ClassVar[int]
    LOSS_FIELD_NUMBER: _ClassVar[int]
    MAX_RESIDUAL_FIELD_NUMBER: _ClassVar[int]
    RIDGE_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    features: _containers.RepeatedCompositeFieldContainer[_types_pb2.Expression]
    loss: Loss
    max_residual: float
    ridge: float
    target: _types_pb2.Expression
    def __init__(self, loss: _Optional[_Union[Loss, str]] = ..., target: _Optional[_Union[_types_pb2.Expression, _Mapping]] = ..., features: _Optional[_Iterable[_Union[_types_pb2.Expression, _Mapping]]] = ..., ridge: _Optional[float] = ..., max_residual: _Optional[float] = ...) -> None: ...

class Round(_message.Message):
    __slots__ = ["answers", "number", "state"]
    ANSWERS_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    answers: _containers.RepeatedCompositeFieldContainer[_types_pb2.Answer]
    number: int
    state: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, number: _Optional[int] = ..., state: _Optional[_Iterable[float]] = ..., answers: _Optional[_Iterable[_Union[_types_pb2.Answer, _Mapping]]] = ...) -> None: ...

class RunPlan(_message.Message):
    __slots__ = ["distance", "distance_is_claimed", "distance_note", "first_round", "half_width", "last_round", "model", "paid", "price", "warnings"]
    DISTANCE_FIELD_NUMBER: _ClassVar[int]
    DISTANCE_IS_CLAIMED_FIELD_NUMBER: _ClassVar[int]
    DISTANCE_NOTE_FIELD_NUMBER: _ClassVar[int]
    FIRST_ROUND_FIELD_NUMBER: _ClassVar[int]
    HALF_WIDTH_FIELD_NUMBER: _ClassVar[int]
    LAST_ROUND_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    PAID_FIELD_NUMBER: _ClassVar[int]
    PRICE_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    distance: float
    distance_is_claimed: bool
    distance_note: str
    first_round: int
    half_width: float
    last_round: int
    model: _types_pb2.AnalystModel
    paid: int
    price: int
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, model: _Optional[_Union[_types_pb2.AnalystModel, _Mapping]] = ..., first_round: _Optional[int] = ..., last_round: _Optional[int] = ..., price: _Optional[int] = ..., distance: _Optional[float] = ..., distance_is_claimed: bool = ..., distance_note: _Optional[str] = ..., half_width: _Optional[float] = ..., warnings: _Optional[_Iterable[str]] = ..., paid: _Optional[int] = ...) -> None: ...

class RunProgress(_message.Message):
    __slots__ = ["rounds"]
    ROUNDS_FIELD_NUMBER: _ClassVar[int]
    rounds: _containers.RepeatedCompositeFieldContainer[Round]
    def __init__(self, rounds: _Optional[_Iterable[_Union[Round, _Mapping]]] = ...) -> None: ...

class RunResult(_message.Message):
    __slots__ = ["answers", "budget", "charged", "coefficients", "confidence", "formula", "guarantee", "joint_confidence", "note", "plan", "request_id", "scores", "state"]
    ANSWERS_FIELD_NUMBER: _ClassVar[int]
    BUDGET_FIELD_NUMBER: _ClassVar[int]
    CHARGED_FIELD_NUMBER: _ClassVar[int]
    COEFFICIENTS_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    FORMULA_FIELD_NUMBER: _ClassVar[int]
    GUARANTEE_FIELD_NUMBER: _ClassVar[int]
    JOINT_CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    PLAN_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    answers: _containers.RepeatedCompositeFieldContainer[_types_pb2.Answer]
    budget: _types_pb2.Budget
    charged: int
    coefficients: _containers.RepeatedScalarFieldContainer[float]
    confidence: float
    formula: str
    guarantee: _types_pb2.Guarantee
    joint_confidence: float
    note: str
    plan: RunPlan
    request_id: str
    scores: _containers.RepeatedCompositeFieldContainer[_types_pb2.Answer]
    state: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, plan: _Optional[_Union[RunPlan, _Mapping]] = ..., state: _Optional[_Iterable[float]] = ..., answers: _Optional[_Iterable[_Union[_types_pb2.Answer, _Mapping]]] = ..., scores: _Optional[_Iterable[_Union[_types_pb2.Answer, _Mapping]]] = ..., formula: _Optional[str] = ..., guarantee: _Optional[_Union[_types_pb2.Guarantee, str]] = ..., confidence: _Optional[float] = ..., note: _Optional[str] = ..., budget: _Optional[_Union[_types_pb2.Budget, _Mapping]] = ..., charged: _Optional[int] = ..., request_id: _Optional[str] = ..., joint_confidence: _Optional[float] = ..., coefficients: _Optional[_Iterable[float]] = ...) -> None: ...

class Steps(_message.Message):
    __slots__ = ["eta0", "power", "ratio"]
    ETA0_FIELD_NUMBER: _ClassVar[int]
    POWER_FIELD_NUMBER: _ClassVar[int]
    RATIO_FIELD_NUMBER: _ClassVar[int]
    eta0: float
    power: float
    ratio: float
    def __init__(self, eta0: _Optional[float] = ..., ratio: _Optional[float] = ..., power: _Optional[float] = ...) -> None: ...

class Loss(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
