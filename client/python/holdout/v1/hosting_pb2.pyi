from holdout.v1 import competition_pb2 as _competition_pb2
from holdout.v1 import file_pb2 as _file_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class AddDataFileRequest(_message.Message):
    __slots__ = ["chunk", "competition", "data_checked", "file"]
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    COMPETITION_FIELD_NUMBER: _ClassVar[int]
    DATA_CHECKED_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    chunk: _file_pb2.FileChunk
    competition: str
    data_checked: bool
    file: _file_pb2.FileOptions
    def __init__(self, competition: _Optional[str] = ..., file: _Optional[_Union[_file_pb2.FileOptions, _Mapping]] = ..., chunk: _Optional[_Union[_file_pb2.FileChunk, _Mapping]] = ..., data_checked: bool = ...) -> None: ...

class AddDataFileResponse(_message.Message):
    __slots__ = ["file", "warnings"]
    FILE_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    file: _competition_pb2.DataFile
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, file: _Optional[_Union[_competition_pb2.DataFile, _Mapping]] = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class AddScorerRequest(_message.Message):
    __slots__ = ["competition"]
    COMPETITION_FIELD_NUMBER: _ClassVar[int]
    competition: str
    def __init__(self, competition: _Optional[str] = ...) -> None: ...

class AddScorerResponse(_message.Message):
    __slots__ = ["token"]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    token: str
    def __init__(self, token: _Optional[str] = ...) -> None: ...

class GetGradesRequest(_message.Message):
    __slots__ = ["competition", "roster"]
    COMPETITION_FIELD_NUMBER: _ClassVar[int]
    ROSTER_FIELD_NUMBER: _ClassVar[int]
    competition: str
    roster: bytes
    def __init__(self, competition: _Optional[str] = ..., roster: _Optional[bytes] = ...) -> None: ...

class GetGradesResponse(_message.Message):
    __slots__ = ["csv", "warnings"]
    CSV_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    csv: str
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, csv: _Optional[str] = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class ListSimilarRequest(_message.Message):
    __slots__ = ["competition"]
    COMPETITION_FIELD_NUMBER: _ClassVar[int]
    competition: str
    def __init__(self, competition: _Optional[str] = ...) -> None: ...

class ListSimilarResponse(_message.Message):
    __slots__ = ["pairs", "warnings"]
    PAIRS_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    pairs: _containers.RepeatedCompositeFieldContainer[SimilarPair]
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, pairs: _Optional[_Iterable[_Union[SimilarPair, _Mapping]]] = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class MendSolutionRequest(_message.Message):
    __slots__ = ["chunk", "competition", "file"]
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    COMPETITION_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    chunk: _file_pb2.FileChunk
    competition: str
    file: _file_pb2.FileOptions
    def __init__(self, competition: _Optional[str] = ..., file: _Optional[_Union[_file_pb2.FileOptions, _Mapping]] = ..., chunk: _Optional[_Union[_file_pb2.FileChunk, _Mapping]] = ...) -> None: ...

class MendSolutionResponse(_message.Message):
    __slots__ = ["solution_version", "warnings"]
    SOLUTION_VERSION_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    solution_version: int
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, solution_version: _Optional[int] = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class MergeTeamsRequest(_message.Message):
    __slots__ = ["competition", "other", "team"]
    COMPETITION_FIELD_NUMBER: _ClassVar[int]
    OTHER_FIELD_NUMBER: _ClassVar[int]
    TEAM_FIELD_NUMBER: _ClassVar[int]
    competition: str
    other: str
    team: str
    def __init__(self, competition: _Optional[str] = ..., team: _Optional[str] = ..., other: _Optional[str] = ...) -> None: ...

class MergeTeamsResponse(_message.Message):
    __slots__ = ["team", "warnings"]
    TEAM_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    team: _competition_pb2.Team
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, team: _Optional[_Union[_competition_pb2.Team, _Mapping]] = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class RankMove(_message.Message):
    __slots__ = ["private_rank_after", "private_rank_before", "private_score_after", "private_score_before", "public_rank_after", "public_rank_before", "public_score_after", "public_score_before", "team"]
    PRIVATE_RANK_AFTER_FIELD_NUMBER: _ClassVar[int]
    PRIVATE_RANK_BEFORE_FIELD_NUMBER: _ClassVar[int]
    PRIVATE_SCORE_AFTER_FIELD_NUMBER: _ClassVar[int]
    PRIVATE_SCORE_BEFORE_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_RANK_AFTER_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_RANK_BEFORE_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_SCORE_AFTER_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_SCORE_BEFORE_FIELD_NUMBER: _ClassVar[int]
    TEAM_FIELD_NUMBER: _ClassVar[int]
    private_rank_after: int
    private_rank_before: int
    private_score_after: float
    private_score_before: float
    public_rank_after: int
    public_rank_before: int
    public_score_after: float
    public_score_before: float
    team: str
    def __init__(self, team: _Optional[str] = ..., public_rank_before: _Optional[int] = ..., public_rank_after: _Optional[int] = ..., private_rank_before: _Optional[int] = ..., private_rank_after: _Optional[int] = ..., public_score_before: _Optional[float] = ..., public_score_after: _Optional[float] = ..., private_score_before: _Optional[float] = ..., private_score_after: _Optional[float] = ...) -> None: ...

class ReportJobRequest(_message.Message):
    __slots__ = ["chunk", "competition", "file", "job", "owner_error", "solution_version", "team_error"]
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    COMPETITION_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    JOB_FIELD_NUMBER: _ClassVar[int]
    OWNER_ERROR_FIELD_NUMBER: _ClassVar[int]
    SOLUTION_VERSION_FIELD_NUMBER: _ClassVar[int]
    TEAM_ERROR_FIELD_NUMBER: _ClassVar[int]
    chunk: _file_pb2.FileChunk
    competition: str
    file: _file_pb2.FileOptions
    job: int
    owner_error: str
    solution_version: int
    team_error: str
    def __init__(self, competition: _Optional[str] = ..., job: _Optional[int] = ..., solution_version: _Optional[int] = ..., team_error: _Optional[str] = ..., owner_error: _Optional[str] = ..., file: _Optional[_Union[_file_pb2.FileOptions, _Mapping]] = ..., chunk: _Optional[_Union[_file_pb2.FileChunk, _Mapping]] = ...) -> None: ...

class ReportJobResponse(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class RescoreRequest(_message.Message):
    __slots__ = ["apply", "competition", "drop_stale", "solution_version"]
    APPLY_FIELD_NUMBER: _ClassVar[int]
    COMPETITION_FIELD_NUMBER: _ClassVar[int]
    DROP_STALE_FIELD_NUMBER: _ClassVar[int]
    SOLUTION_VERSION_FIELD_NUMBER: _ClassVar[int]
    apply: bool
    competition: str
    drop_stale: bool
    solution_version: int
    def __init__(self, competition: _Optional[str] = ..., solution_version: _Optional[int] = ..., apply: bool = ..., drop_stale: bool = ...) -> None: ...

class RescoreResponse(_message.Message):
    __slots__ = ["applied", "done", "left_out", "moves", "note", "remaining"]
    APPLIED_FIELD_NUMBER: _ClassVar[int]
    DONE_FIELD_NUMBER: _ClassVar[int]
    LEFT_OUT_FIELD_NUMBER: _ClassVar[int]
    MOVES_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    REMAINING_FIELD_NUMBER: _ClassVar[int]
    applied: bool
    done: int
    left_out: _containers.RepeatedCompositeFieldContainer[SubmissionName]
    moves: _containers.RepeatedCompositeFieldContainer[RankMove]
    note: str
    remaining: int
    def __init__(self, done: _Optional[int] = ..., remaining: _Optional[int] = ..., applied: bool = ..., moves: _Optional[_Iterable[_Union[RankMove, _Mapping]]] = ..., left_out: _Optional[_Iterable[_Union[SubmissionName, _Mapping]]] = ..., note: _Optional[str] = ...) -> None: ...

class SimilarPair(_message.Message):
    __slots__ = ["agreement", "first", "identical", "second"]
    AGREEMENT_FIELD_NUMBER: _ClassVar[int]
    FIRST_FIELD_NUMBER: _ClassVar[int]
    IDENTICAL_FIELD_NUMBER: _ClassVar[int]
    SECOND_FIELD_NUMBER: _ClassVar[int]
    agreement: float
    first: SubmissionName
    identical: bool
    second: SubmissionName
    def __init__(self, first: _Optional[_Union[SubmissionName, _Mapping]] = ..., second: _Optional[_Union[SubmissionName, _Mapping]] = ..., identical: bool = ..., agreement: _Optional[float] = ...) -> None: ...

class SubmissionName(_message.Message):
    __slots__ = ["number", "team"]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    TEAM_FIELD_NUMBER: _ClassVar[int]
    number: int
    team: str
    def __init__(self, team: _Optional[str] = ..., number: _Optional[int] = ...) -> None: ...

class TakeJobRequest(_message.Message):
    __slots__ = ["competition"]
    COMPETITION_FIELD_NUMBER: _ClassVar[int]
    competition: str
    def __init__(self, competition: _Optional[str] = ...) -> None: ...

class TakeJobResponse(_message.Message):
    __slots__ = ["attempt", "job", "solution_version"]
    ATTEMPT_FIELD_NUMBER: _ClassVar[int]
    JOB_FIELD_NUMBER: _ClassVar[int]
    SOLUTION_VERSION_FIELD_NUMBER: _ClassVar[int]
    attempt: int
    job: int
    solution_version: int
    def __init__(self, job: _Optional[int] = ..., solution_version: _Optional[int] = ..., attempt: _Optional[int] = ...) -> None: ...

class UpdateCompetitionRequest(_message.Message):
    __slots__ = ["competition", "fields", "remove_files", "rules", "validate_only"]
    COMPETITION_FIELD_NUMBER: _ClassVar[int]
    FIELDS_FIELD_NUMBER: _ClassVar[int]
    REMOVE_FILES_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    VALIDATE_ONLY_FIELD_NUMBER: _ClassVar[int]
    competition: str
    fields: _containers.RepeatedScalarFieldContainer[str]
    remove_files: _containers.RepeatedScalarFieldContainer[str]
    rules: _competition_pb2.Rules
    validate_only: bool
    def __init__(self, competition: _Optional[str] = ..., rules: _Optional[_Union[_competition_pb2.Rules, _Mapping]] = ..., fields: _Optional[_Iterable[str]] = ..., remove_files: _Optional[_Iterable[str]] = ..., validate_only: bool = ...) -> None: ...

class UpdateCompetitionResponse(_message.Message):
    __slots__ = ["changes", "competition", "warnings"]
    CHANGES_FIELD_NUMBER: _ClassVar[int]
    COMPETITION_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    changes: _containers.RepeatedScalarFieldContainer[str]
    competition: _competition_pb2.Competition
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, competition: _Optional[_Union[_competition_pb2.Competition, _Mapping]] = ..., changes: _Optional[_Iterable[str]] = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class UpdateTeamRequest(_message.Message):
    __slots__ = ["competition", "disqualified", "new_name", "reason", "remove", "team"]
    COMPETITION_FIELD_NUMBER: _ClassVar[int]
    DISQUALIFIED_FIELD_NUMBER: _ClassVar[int]
    NEW_NAME_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    REMOVE_FIELD_NUMBER: _ClassVar[int]
    TEAM_FIELD_NUMBER: _ClassVar[int]
    competition: str
    disqualified: bool
    new_name: str
    reason: str
    remove: bool
    team: str
    def __init__(self, competition: _Optional[str] = ..., team: _Optional[str] = ..., new_name: _Optional[str] = ..., disqualified: bool = ..., reason: _Optional[str] = ..., remove: bool = ...) -> None: ...

class UpdateTeamResponse(_message.Message):
    __slots__ = ["team"]
    TEAM_FIELD_NUMBER: _ClassVar[int]
    team: _competition_pb2.Team
    def __init__(self, team: _Optional[_Union[_competition_pb2.Team, _Mapping]] = ...) -> None: ...
