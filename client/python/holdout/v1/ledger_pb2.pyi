from google.protobuf import timestamp_pb2 as _timestamp_pb2
from holdout.v1 import benchmark_pb2 as _benchmark_pb2
from holdout.v1 import run_pb2 as _run_pb2
from holdout.v1 import types_pb2 as _types_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
EVENT_ABANDONED: Event
EVENT_ANSWERED: Event
EVENT_BENCHMARK_CREATED: Event
EVENT_BENCHMARK_DELETED: Event
EVENT_CHANGED: Event
EVENT_COMPETITION_CLOSED: Event
EVENT_COMPETITION_CREATED: Event
EVENT_COMPETITION_DELETED: Event
EVENT_DATASET_ADDED: Event
EVENT_DATASET_DELETED: Event
EVENT_EVALUATED: Event
EVENT_FINALS_CHOSEN: Event
EVENT_GRANTED: Event
EVENT_KEY_ROTATED: Event
EVENT_MODEL_RUN: Event
EVENT_OWNER_TOKEN_REPLACED: Event
EVENT_REFUSED: Event
EVENT_RESCORED: Event
EVENT_RESTORED: Event
EVENT_SESSIONS_ADDED: Event
EVENT_SESSION_OPENED: Event
EVENT_TOKEN_ISSUED: Event
EVENT_TOKEN_REVOKED: Event
EVENT_UNSPECIFIED: Event

class LedgerEntry(_message.Message):
    __slots__ = ["analyst", "answers", "budget", "carried_purse", "dataset", "dataset_id", "estimates", "event", "file_name", "finals", "first_round", "hosted_analyst", "looks", "model", "policy", "price", "purse_id", "reason", "refusals_left_out", "request_id", "score", "sequence", "session_id", "time"]
    ANALYST_FIELD_NUMBER: _ClassVar[int]
    ANSWERS_FIELD_NUMBER: _ClassVar[int]
    BUDGET_FIELD_NUMBER: _ClassVar[int]
    CARRIED_PURSE_FIELD_NUMBER: _ClassVar[int]
    DATASET_FIELD_NUMBER: _ClassVar[int]
    DATASET_ID_FIELD_NUMBER: _ClassVar[int]
    ESTIMATES_FIELD_NUMBER: _ClassVar[int]
    EVENT_FIELD_NUMBER: _ClassVar[int]
    FILE_NAME_FIELD_NUMBER: _ClassVar[int]
    FINALS_FIELD_NUMBER: _ClassVar[int]
    FIRST_ROUND_FIELD_NUMBER: _ClassVar[int]
    HOSTED_ANALYST_FIELD_NUMBER: _ClassVar[int]
    LOOKS_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    POLICY_FIELD_NUMBER: _ClassVar[int]
    PRICE_FIELD_NUMBER: _ClassVar[int]
    PURSE_ID_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    REFUSALS_LEFT_OUT_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    SESSION_ID_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    analyst: str
    answers: _containers.RepeatedCompositeFieldContainer[_types_pb2.Answer]
    budget: _types_pb2.Budget
    carried_purse: bytes
    dataset: str
    dataset_id: int
    estimates: _containers.RepeatedCompositeFieldContainer[_types_pb2.Answer]
    event: Event
    file_name: str
    finals: _containers.RepeatedScalarFieldContainer[int]
    first_round: int
    hosted_analyst: _run_pb2.HostedAnalyst
    looks: _containers.RepeatedCompositeFieldContainer[_benchmark_pb2.Look]
    model: str
    policy: _types_pb2.Policy
    price: int
    purse_id: int
    reason: str
    refusals_left_out: int
    request_id: str
    score: float
    sequence: int
    session_id: str
    time: _timestamp_pb2.Timestamp
    def __init__(self, sequence: _Optional[int] = ..., time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., event: _Optional[_Union[Event, str]] = ..., dataset: _Optional[str] = ..., analyst: _Optional[str] = ..., session_id: _Optional[str] = ..., request_id: _Optional[str] = ..., answers: _Optional[_Iterable[_Union[_types_pb2.Answer, _Mapping]]] = ..., file_name: _Optional[str] = ..., budget: _Optional[_Union[_types_pb2.Budget, _Mapping]] = ..., policy: _Optional[_Union[_types_pb2.Policy, _Mapping]] = ..., reason: _Optional[str] = ..., score: _Optional[float] = ..., finals: _Optional[_Iterable[int]] = ..., first_round: _Optional[int] = ..., hosted_analyst: _Optional[_Union[_run_pb2.HostedAnalyst, _Mapping]] = ..., price: _Optional[int] = ..., refusals_left_out: _Optional[int] = ..., dataset_id: _Optional[int] = ..., estimates: _Optional[_Iterable[_Union[_types_pb2.Answer, _Mapping]]] = ..., model: _Optional[str] = ..., looks: _Optional[_Iterable[_Union[_benchmark_pb2.Look, _Mapping]]] = ..., carried_purse: _Optional[bytes] = ..., purse_id: _Optional[int] = ...) -> None: ...

class Event(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
