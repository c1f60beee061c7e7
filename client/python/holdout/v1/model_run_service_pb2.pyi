from holdout.v1 import benchmark_pb2 as _benchmark_pb2
from holdout.v1 import benchmark_service_pb2 as _benchmark_service_pb2
from holdout.v1 import competition_service_pb2 as _competition_service_pb2
from holdout.v1 import file_pb2 as _file_pb2
from holdout.v1 import model_run_pb2 as _model_run_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
RUN_ACTION_CANCEL: RunAction
RUN_ACTION_GIVE_BACK: RunAction
RUN_ACTION_RERUN: RunAction
RUN_ACTION_UNSPECIFIED: RunAction
RUN_FILE_FEATURES: RunFile
RUN_FILE_PACKAGE: RunFile
RUN_FILE_PREDICTIONS: RunFile
RUN_FILE_SAMPLE: RunFile
RUN_FILE_UNSPECIFIED: RunFile

class CheckInRequest(_message.Message):
    __slots__ = ["engine", "environment", "lease"]
    ENGINE_FIELD_NUMBER: _ClassVar[int]
    ENVIRONMENT_FIELD_NUMBER: _ClassVar[int]
    LEASE_FIELD_NUMBER: _ClassVar[int]
    engine: str
    environment: str
    lease: Lease
    def __init__(self, engine: _Optional[str] = ..., environment: _Optional[str] = ..., lease: _Optional[_Union[Lease, _Mapping]] = ...) -> None: ...

class CheckInResponse(_message.Message):
    __slots__ = ["held", "is_scorer", "test_set"]
    HELD_FIELD_NUMBER: _ClassVar[int]
    IS_SCORER_FIELD_NUMBER: _ClassVar[int]
    TEST_SET_FIELD_NUMBER: _ClassVar[int]
    held: bool
    is_scorer: bool
    test_set: str
    def __init__(self, test_set: _Optional[str] = ..., is_scorer: bool = ..., held: bool = ...) -> None: ...

class GetModelRunRequest(_message.Message):
    __slots__ = ["number", "test_set"]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    TEST_SET_FIELD_NUMBER: _ClassVar[int]
    number: int
    test_set: str
    def __init__(self, test_set: _Optional[str] = ..., number: _Optional[int] = ...) -> None: ...

class GetModelRunResponse(_message.Message):
    __slots__ = ["evaluation", "run", "submitted"]
    EVALUATION_FIELD_NUMBER: _ClassVar[int]
    RUN_FIELD_NUMBER: _ClassVar[int]
    SUBMITTED_FIELD_NUMBER: _ClassVar[int]
    evaluation: _benchmark_service_pb2.EvaluateResponse
    run: _model_run_pb2.ModelRun
    submitted: _competition_service_pb2.SubmitResponse
    def __init__(self, run: _Optional[_Union[_model_run_pb2.ModelRun, _Mapping]] = ..., evaluation: _Optional[_Union[_benchmark_service_pb2.EvaluateResponse, _Mapping]] = ..., submitted: _Optional[_Union[_competition_service_pb2.SubmitResponse, _Mapping]] = ...) -> None: ...

class Lease(_message.Message):
    __slots__ = ["attempt", "job"]
    ATTEMPT_FIELD_NUMBER: _ClassVar[int]
    JOB_FIELD_NUMBER: _ClassVar[int]
    attempt: int
    job: int
    def __init__(self, job: _Optional[int] = ..., attempt: _Optional[int] = ...) -> None: ...

class ListModelRunsRequest(_message.Message):
    __slots__ = ["page_token", "test_set"]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    TEST_SET_FIELD_NUMBER: _ClassVar[int]
    page_token: str
    test_set: str
    def __init__(self, test_set: _Optional[str] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListModelRunsResponse(_message.Message):
    __slots__ = ["accounts", "features", "leak_bytes", "next_page_token", "note", "runners", "runs"]
    ACCOUNTS_FIELD_NUMBER: _ClassVar[int]
    FEATURES_FIELD_NUMBER: _ClassVar[int]
    LEAK_BYTES_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    RUNNERS_FIELD_NUMBER: _ClassVar[int]
    RUNS_FIELD_NUMBER: _ClassVar[int]
    accounts: _containers.RepeatedCompositeFieldContainer[_model_run_pb2.RunAccount]
    features: _model_run_pb2.Features
    leak_bytes: int
    next_page_token: str
    note: str
    runners: _containers.RepeatedCompositeFieldContainer[_model_run_pb2.Runner]
    runs: _containers.RepeatedCompositeFieldContainer[_model_run_pb2.ModelRun]
    def __init__(self, runs: _Optional[_Iterable[_Union[_model_run_pb2.ModelRun, _Mapping]]] = ..., features: _Optional[_Union[_model_run_pb2.Features, _Mapping]] = ..., runners: _Optional[_Iterable[_Union[_model_run_pb2.Runner, _Mapping]]] = ..., accounts: _Optional[_Iterable[_Union[_model_run_pb2.RunAccount, _Mapping]]] = ..., leak_bytes: _Optional[int] = ..., note: _Optional[str] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class ReadRunFileRequest(_message.Message):
    __slots__ = ["number", "page_token", "part", "test_set"]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    PART_FIELD_NUMBER: _ClassVar[int]
    TEST_SET_FIELD_NUMBER: _ClassVar[int]
    number: int
    page_token: str
    part: RunFile
    test_set: str
    def __init__(self, test_set: _Optional[str] = ..., part: _Optional[_Union[RunFile, str]] = ..., number: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ReadRunFileResponse(_message.Message):
    __slots__ = ["data", "next_page_token", "size"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    next_page_token: str
    size: int
    def __init__(self, data: _Optional[bytes] = ..., next_page_token: _Optional[str] = ..., size: _Optional[int] = ...) -> None: ...

class ReportRunRequest(_message.Message):
    __slots__ = ["chunk", "file", "lease", "log", "outcome", "seconds"]
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    LEASE_FIELD_NUMBER: _ClassVar[int]
    LOG_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    SECONDS_FIELD_NUMBER: _ClassVar[int]
    chunk: _file_pb2.FileChunk
    file: _file_pb2.FileOptions
    lease: Lease
    log: str
    outcome: _model_run_pb2.RunOutcome
    seconds: float
    def __init__(self, lease: _Optional[_Union[Lease, _Mapping]] = ..., outcome: _Optional[_Union[_model_run_pb2.RunOutcome, str]] = ..., log: _Optional[str] = ..., seconds: _Optional[float] = ..., file: _Optional[_Union[_file_pb2.FileOptions, _Mapping]] = ..., chunk: _Optional[_Union[_file_pb2.FileChunk, _Mapping]] = ...) -> None: ...

class ReportRunResponse(_message.Message):
    __slots__ = ["accepted"]
    ACCEPTED_FIELD_NUMBER: _ClassVar[int]
    accepted: bool
    def __init__(self, accepted: bool = ...) -> None: ...

class SendPackageRequest(_message.Message):
    __slots__ = ["check", "chunk", "description", "file", "name", "replace", "request_id", "test_set"]
    CHECK_FIELD_NUMBER: _ClassVar[int]
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    REPLACE_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    TEST_SET_FIELD_NUMBER: _ClassVar[int]
    check: bool
    chunk: _file_pb2.FileChunk
    description: str
    file: _file_pb2.FileOptions
    name: str
    replace: bool
    request_id: str
    test_set: str
    def __init__(self, test_set: _Optional[str] = ..., name: _Optional[str] = ..., description: _Optional[str] = ..., replace: bool = ..., check: bool = ..., request_id: _Optional[str] = ..., file: _Optional[_Union[_file_pb2.FileOptions, _Mapping]] = ..., chunk: _Optional[_Union[_file_pb2.FileChunk, _Mapping]] = ...) -> None: ...

class SendPackageResponse(_message.Message):
    __slots__ = ["run"]
    RUN_FIELD_NUMBER: _ClassVar[int]
    run: _model_run_pb2.ModelRun
    def __init__(self, run: _Optional[_Union[_model_run_pb2.ModelRun, _Mapping]] = ...) -> None: ...

class SetFeaturesRequest(_message.Message):
    __slots__ = ["chunk", "data_checked", "file", "is_sample", "limits", "test_set"]
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    DATA_CHECKED_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    IS_SAMPLE_FIELD_NUMBER: _ClassVar[int]
    LIMITS_FIELD_NUMBER: _ClassVar[int]
    TEST_SET_FIELD_NUMBER: _ClassVar[int]
    chunk: _file_pb2.FileChunk
    data_checked: bool
    file: _file_pb2.FileOptions
    is_sample: bool
    limits: _model_run_pb2.RunLimits
    test_set: str
    def __init__(self, test_set: _Optional[str] = ..., limits: _Optional[_Union[_model_run_pb2.RunLimits, _Mapping]] = ..., is_sample: bool = ..., data_checked: bool = ..., file: _Optional[_Union[_file_pb2.FileOptions, _Mapping]] = ..., chunk: _Optional[_Union[_file_pb2.FileChunk, _Mapping]] = ...) -> None: ...

class SetFeaturesResponse(_message.Message):
    __slots__ = ["features", "note", "warnings"]
    FEATURES_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    features: _model_run_pb2.Features
    note: str
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, features: _Optional[_Union[_model_run_pb2.Features, _Mapping]] = ..., note: _Optional[str] = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class SetRunnerRequest(_message.Message):
    __slots__ = ["name", "revoke", "test_set", "trials_only"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    REVOKE_FIELD_NUMBER: _ClassVar[int]
    TEST_SET_FIELD_NUMBER: _ClassVar[int]
    TRIALS_ONLY_FIELD_NUMBER: _ClassVar[int]
    name: str
    revoke: bool
    test_set: str
    trials_only: bool
    def __init__(self, test_set: _Optional[str] = ..., name: _Optional[str] = ..., revoke: bool = ..., trials_only: bool = ...) -> None: ...

class SetRunnerResponse(_message.Message):
    __slots__ = ["token"]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    token: str
    def __init__(self, token: _Optional[str] = ...) -> None: ...

class StoredRun(_message.Message):
    __slots__ = ["features", "log_file", "package_digest", "package_file", "predictions_file", "replace", "request_id", "run", "scores", "trial_bits", "trial_log_file", "withheld_trials"]
    FEATURES_FIELD_NUMBER: _ClassVar[int]
    LOG_FILE_FIELD_NUMBER: _ClassVar[int]
    PACKAGE_DIGEST_FIELD_NUMBER: _ClassVar[int]
    PACKAGE_FILE_FIELD_NUMBER: _ClassVar[int]
    PREDICTIONS_FILE_FIELD_NUMBER: _ClassVar[int]
    REPLACE_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    RUN_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    TRIAL_BITS_FIELD_NUMBER: _ClassVar[int]
    TRIAL_LOG_FILE_FIELD_NUMBER: _ClassVar[int]
    WITHHELD_TRIALS_FIELD_NUMBER: _ClassVar[int]
    features: _model_run_pb2.Features
    log_file: int
    package_digest: bytes
    package_file: int
    predictions_file: int
    replace: bool
    request_id: str
    run: _model_run_pb2.ModelRun
    scores: _containers.RepeatedCompositeFieldContainer[_benchmark_pb2.Score]
    trial_bits: int
    trial_log_file: int
    withheld_trials: int
    def __init__(self, run: _Optional[_Union[_model_run_pb2.ModelRun, _Mapping]] = ..., request_id: _Optional[str] = ..., package_digest: _Optional[bytes] = ..., replace: bool = ..., package_file: _Optional[int] = ..., trial_log_file: _Optional[int] = ..., log_file: _Optional[int] = ..., predictions_file: _Optional[int] = ..., scores: _Optional[_Iterable[_Union[_benchmark_pb2.Score, _Mapping]]] = ..., features: _Optional[_Union[_model_run_pb2.Features, _Mapping]] = ..., trial_bits: _Optional[int] = ..., withheld_trials: _Optional[int] = ...) -> None: ...

class TakeRunRequest(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class TakeRunResponse(_message.Message):
    __slots__ = ["features", "labels", "lease", "run"]
    FEATURES_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    LEASE_FIELD_NUMBER: _ClassVar[int]
    RUN_FIELD_NUMBER: _ClassVar[int]
    features: _model_run_pb2.Features
    labels: _containers.RepeatedScalarFieldContainer[str]
    lease: Lease
    run: _model_run_pb2.ModelRun
    def __init__(self, lease: _Optional[_Union[Lease, _Mapping]] = ..., run: _Optional[_Union[_model_run_pb2.ModelRun, _Mapping]] = ..., features: _Optional[_Union[_model_run_pb2.Features, _Mapping]] = ..., labels: _Optional[_Iterable[str]] = ...) -> None: ...

class UpdateModelRunRequest(_message.Message):
    __slots__ = ["action", "number", "test_set"]
    ACTION_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    TEST_SET_FIELD_NUMBER: _ClassVar[int]
    action: RunAction
    number: int
    test_set: str
    def __init__(self, test_set: _Optional[str] = ..., number: _Optional[int] = ..., action: _Optional[_Union[RunAction, str]] = ...) -> None: ...

class UpdateModelRunResponse(_message.Message):
    __slots__ = ["runs"]
    RUNS_FIELD_NUMBER: _ClassVar[int]
    runs: _containers.RepeatedCompositeFieldContainer[_model_run_pb2.ModelRun]
    def __init__(self, runs: _Optional[_Iterable[_Union[_model_run_pb2.ModelRun, _Mapping]]] = ...) -> None: ...

class RunAction(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class RunFile(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
