from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
RUN_OUTCOME_BAD_OUTPUT: RunOutcome
RUN_OUTCOME_CANCELLED: RunOutcome
RUN_OUTCOME_CRASHED: RunOutcome
RUN_OUTCOME_DONE: RunOutcome
RUN_OUTCOME_GIVEN_UP: RunOutcome
RUN_OUTCOME_OUT_OF_MEMORY: RunOutcome
RUN_OUTCOME_OUT_OF_TIME: RunOutcome
RUN_OUTCOME_PENDING: RunOutcome
RUN_OUTCOME_REFUSED: RunOutcome
RUN_OUTCOME_UNSPECIFIED: RunOutcome
RUN_STATE_ENDED: RunState
RUN_STATE_RUNNING: RunState
RUN_STATE_UNSPECIFIED: RunState
RUN_STATE_WAITING: RunState

class Features(_message.Message):
    __slots__ = ["edition", "file", "ids_have_extensions", "is_archive", "limits", "made_up_sample", "rescorings", "sample_file", "sample_size", "trial_runners", "were_run"]
    EDITION_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    IDS_HAVE_EXTENSIONS_FIELD_NUMBER: _ClassVar[int]
    IS_ARCHIVE_FIELD_NUMBER: _ClassVar[int]
    LIMITS_FIELD_NUMBER: _ClassVar[int]
    MADE_UP_SAMPLE_FIELD_NUMBER: _ClassVar[int]
    RESCORINGS_FIELD_NUMBER: _ClassVar[int]
    SAMPLE_FILE_FIELD_NUMBER: _ClassVar[int]
    SAMPLE_SIZE_FIELD_NUMBER: _ClassVar[int]
    TRIAL_RUNNERS_FIELD_NUMBER: _ClassVar[int]
    WERE_RUN_FIELD_NUMBER: _ClassVar[int]
    edition: int
    file: int
    ids_have_extensions: bool
    is_archive: bool
    limits: RunLimits
    made_up_sample: bool
    rescorings: int
    sample_file: int
    sample_size: int
    trial_runners: _containers.RepeatedScalarFieldContainer[str]
    were_run: bool
    def __init__(self, limits: _Optional[_Union[RunLimits, _Mapping]] = ..., is_archive: bool = ..., edition: _Optional[int] = ..., made_up_sample: bool = ..., file: _Optional[int] = ..., sample_file: _Optional[int] = ..., ids_have_extensions: bool = ..., rescorings: _Optional[int] = ..., sample_size: _Optional[int] = ..., trial_runners: _Optional[_Iterable[str]] = ..., were_run: bool = ...) -> None: ...

class ModelRun(_message.Message):
    __slots__ = ["attempts", "charged", "check", "description", "edition", "file_name", "given_back", "log", "log_withheld", "name", "number", "outcome", "passed_trial", "place", "problem", "rerun_of", "runner", "seconds", "state", "submitter", "summary", "time"]
    ATTEMPTS_FIELD_NUMBER: _ClassVar[int]
    CHARGED_FIELD_NUMBER: _ClassVar[int]
    CHECK_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    EDITION_FIELD_NUMBER: _ClassVar[int]
    FILE_NAME_FIELD_NUMBER: _ClassVar[int]
    GIVEN_BACK_FIELD_NUMBER: _ClassVar[int]
    LOG_FIELD_NUMBER: _ClassVar[int]
    LOG_WITHHELD_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    PASSED_TRIAL_FIELD_NUMBER: _ClassVar[int]
    PLACE_FIELD_NUMBER: _ClassVar[int]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    RERUN_OF_FIELD_NUMBER: _ClassVar[int]
    RUNNER_FIELD_NUMBER: _ClassVar[int]
    SECONDS_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    SUBMITTER_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    attempts: int
    charged: bool
    check: bool
    description: str
    edition: int
    file_name: str
    given_back: bool
    log: str
    log_withheld: bool
    name: str
    number: int
    outcome: RunOutcome
    passed_trial: bool
    place: int
    problem: str
    rerun_of: int
    runner: str
    seconds: float
    state: RunState
    submitter: str
    summary: str
    time: _timestamp_pb2.Timestamp
    def __init__(self, number: _Optional[int] = ..., submitter: _Optional[str] = ..., name: _Optional[str] = ..., description: _Optional[str] = ..., file_name: _Optional[str] = ..., time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., check: bool = ..., passed_trial: bool = ..., state: _Optional[_Union[RunState, str]] = ..., outcome: _Optional[_Union[RunOutcome, str]] = ..., place: _Optional[int] = ..., charged: bool = ..., given_back: bool = ..., rerun_of: _Optional[int] = ..., edition: _Optional[int] = ..., summary: _Optional[str] = ..., log: _Optional[str] = ..., problem: _Optional[str] = ..., runner: _Optional[str] = ..., seconds: _Optional[float] = ..., attempts: _Optional[int] = ..., log_withheld: bool = ...) -> None: ...

class RunAccount(_message.Message):
    __slots__ = ["leak_bytes", "runs_left", "runs_used", "submitter"]
    LEAK_BYTES_FIELD_NUMBER: _ClassVar[int]
    RUNS_LEFT_FIELD_NUMBER: _ClassVar[int]
    RUNS_USED_FIELD_NUMBER: _ClassVar[int]
    SUBMITTER_FIELD_NUMBER: _ClassVar[int]
    leak_bytes: int
    runs_left: int
    runs_used: int
    submitter: str
    def __init__(self, submitter: _Optional[str] = ..., runs_used: _Optional[int] = ..., runs_left: _Optional[int] = ..., leak_bytes: _Optional[int] = ...) -> None: ...

class RunLimits(_message.Message):
    __slots__ = ["run_memory", "run_output", "run_processes", "run_seconds", "runs"]
    RUNS_FIELD_NUMBER: _ClassVar[int]
    RUN_MEMORY_FIELD_NUMBER: _ClassVar[int]
    RUN_OUTPUT_FIELD_NUMBER: _ClassVar[int]
    RUN_PROCESSES_FIELD_NUMBER: _ClassVar[int]
    RUN_SECONDS_FIELD_NUMBER: _ClassVar[int]
    run_memory: int
    run_output: int
    run_processes: int
    run_seconds: int
    runs: int
    def __init__(self, runs: _Optional[int] = ..., run_seconds: _Optional[int] = ..., run_memory: _Optional[int] = ..., run_processes: _Optional[int] = ..., run_output: _Optional[int] = ...) -> None: ...

class Runner(_message.Message):
    __slots__ = ["connected", "engine", "environment", "name", "revoked"]
    CONNECTED_FIELD_NUMBER: _ClassVar[int]
    ENGINE_FIELD_NUMBER: _ClassVar[int]
    ENVIRONMENT_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    REVOKED_FIELD_NUMBER: _ClassVar[int]
    connected: bool
    engine: str
    environment: str
    name: str
    revoked: bool
    def __init__(self, name: _Optional[str] = ..., connected: bool = ..., engine: _Optional[str] = ..., environment: _Optional[str] = ..., revoked: bool = ...) -> None: ...

class RunState(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class RunOutcome(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
