from holdout.v1 import competition_pb2 as _competition_pb2
from holdout.v1 import file_pb2 as _file_pb2
from holdout.v1 import hosting_pb2 as _hosting_pb2
from holdout.v1 import model_run_pb2 as _model_run_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class AddTeamsRequest(_message.Message):
    __slots__ = ["competition", "names", "names_file", "validate_only"]
    COMPETITION_FIELD_NUMBER: _ClassVar[int]
    NAMES_FIELD_NUMBER: _ClassVar[int]
    NAMES_FILE_FIELD_NUMBER: _ClassVar[int]
    VALIDATE_ONLY_FIELD_NUMBER: _ClassVar[int]
    competition: str
    names: _containers.RepeatedScalarFieldContainer[str]
    names_file: bytes
    validate_only: bool
    def __init__(self, competition: _Optional[str] = ..., names: _Optional[_Iterable[str]] = ..., names_file: _Optional[bytes] = ..., validate_only: bool = ...) -> None: ...

class AddTeamsResponse(_message.Message):
    __slots__ = ["teams", "warnings"]
    TEAMS_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    teams: _containers.RepeatedCompositeFieldContainer[_competition_pb2.Team]
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, teams: _Optional[_Iterable[_Union[_competition_pb2.Team, _Mapping]]] = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class Choice(_message.Message):
    __slots__ = ["numbers"]
    NUMBERS_FIELD_NUMBER: _ClassVar[int]
    numbers: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, numbers: _Optional[_Iterable[int]] = ...) -> None: ...

class ChooseFinalsRequest(_message.Message):
    __slots__ = ["competition", "numbers", "previous"]
    COMPETITION_FIELD_NUMBER: _ClassVar[int]
    NUMBERS_FIELD_NUMBER: _ClassVar[int]
    PREVIOUS_FIELD_NUMBER: _ClassVar[int]
    competition: str
    numbers: _containers.RepeatedScalarFieldContainer[int]
    previous: Choice
    def __init__(self, competition: _Optional[str] = ..., numbers: _Optional[_Iterable[int]] = ..., previous: _Optional[_Union[Choice, _Mapping]] = ...) -> None: ...

class ChooseFinalsResponse(_message.Message):
    __slots__ = ["submissions"]
    SUBMISSIONS_FIELD_NUMBER: _ClassVar[int]
    submissions: _containers.RepeatedCompositeFieldContainer[_competition_pb2.Submission]
    def __init__(self, submissions: _Optional[_Iterable[_Union[_competition_pb2.Submission, _Mapping]]] = ...) -> None: ...

class CloseCompetitionRequest(_message.Message):
    __slots__ = ["competition", "fail_pending"]
    COMPETITION_FIELD_NUMBER: _ClassVar[int]
    FAIL_PENDING_FIELD_NUMBER: _ClassVar[int]
    competition: str
    fail_pending: bool
    def __init__(self, competition: _Optional[str] = ..., fail_pending: bool = ...) -> None: ...

class CloseCompetitionResponse(_message.Message):
    __slots__ = ["leaderboard"]
    LEADERBOARD_FIELD_NUMBER: _ClassVar[int]
    leaderboard: _competition_pb2.Leaderboard
    def __init__(self, leaderboard: _Optional[_Union[_competition_pb2.Leaderboard, _Mapping]] = ...) -> None: ...

class CreateCompetitionRequest(_message.Message):
    __slots__ = ["chunk", "file", "name", "rules", "validate_only"]
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    VALIDATE_ONLY_FIELD_NUMBER: _ClassVar[int]
    chunk: _file_pb2.FileChunk
    file: _file_pb2.FileOptions
    name: str
    rules: _competition_pb2.Rules
    validate_only: bool
    def __init__(self, name: _Optional[str] = ..., rules: _Optional[_Union[_competition_pb2.Rules, _Mapping]] = ..., file: _Optional[_Union[_file_pb2.FileOptions, _Mapping]] = ..., chunk: _Optional[_Union[_file_pb2.FileChunk, _Mapping]] = ..., validate_only: bool = ...) -> None: ...

class CreateCompetitionResponse(_message.Message):
    __slots__ = ["competition", "warnings"]
    COMPETITION_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    competition: _competition_pb2.Competition
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, competition: _Optional[_Union[_competition_pb2.Competition, _Mapping]] = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class DeleteCompetitionRequest(_message.Message):
    __slots__ = ["competition"]
    COMPETITION_FIELD_NUMBER: _ClassVar[int]
    competition: str
    def __init__(self, competition: _Optional[str] = ...) -> None: ...

class DeleteCompetitionResponse(_message.Message):
    __slots__ = ["warnings"]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class GetCompetitionRequest(_message.Message):
    __slots__ = ["competition"]
    COMPETITION_FIELD_NUMBER: _ClassVar[int]
    competition: str
    def __init__(self, competition: _Optional[str] = ...) -> None: ...

class GetCompetitionResponse(_message.Message):
    __slots__ = ["competition"]
    COMPETITION_FIELD_NUMBER: _ClassVar[int]
    competition: _competition_pb2.Competition
    def __init__(self, competition: _Optional[_Union[_competition_pb2.Competition, _Mapping]] = ...) -> None: ...

class GetLeaderboardRequest(_message.Message):
    __slots__ = ["competition", "page_size", "page_token", "search", "team"]
    COMPETITION_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    SEARCH_FIELD_NUMBER: _ClassVar[int]
    TEAM_FIELD_NUMBER: _ClassVar[int]
    competition: str
    page_size: int
    page_token: str
    search: str
    team: str
    def __init__(self, competition: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ..., search: _Optional[str] = ..., team: _Optional[str] = ...) -> None: ...

class GetLeaderboardResponse(_message.Message):
    __slots__ = ["leaderboard", "next_page_token"]
    LEADERBOARD_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    leaderboard: _competition_pb2.Leaderboard
    next_page_token: str
    def __init__(self, leaderboard: _Optional[_Union[_competition_pb2.Leaderboard, _Mapping]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class GetSampleSubmissionRequest(_message.Message):
    __slots__ = ["competition", "page_token"]
    COMPETITION_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    competition: str
    page_token: str
    def __init__(self, competition: _Optional[str] = ..., page_token: _Optional[str] = ...) -> None: ...

class GetSampleSubmissionResponse(_message.Message):
    __slots__ = ["csv", "next_page_token"]
    CSV_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    csv: str
    next_page_token: str
    def __init__(self, csv: _Optional[str] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class JoinCompetitionRequest(_message.Message):
    __slots__ = ["code", "competition", "team", "token"]
    CODE_FIELD_NUMBER: _ClassVar[int]
    COMPETITION_FIELD_NUMBER: _ClassVar[int]
    TEAM_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    code: str
    competition: str
    team: str
    token: str
    def __init__(self, competition: _Optional[str] = ..., team: _Optional[str] = ..., code: _Optional[str] = ..., token: _Optional[str] = ...) -> None: ...

class JoinCompetitionResponse(_message.Message):
    __slots__ = ["team"]
    TEAM_FIELD_NUMBER: _ClassVar[int]
    team: _competition_pb2.Team
    def __init__(self, team: _Optional[_Union[_competition_pb2.Team, _Mapping]] = ...) -> None: ...

class ListChangesRequest(_message.Message):
    __slots__ = ["competition", "page_token"]
    COMPETITION_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    competition: str
    page_token: str
    def __init__(self, competition: _Optional[str] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListChangesResponse(_message.Message):
    __slots__ = ["changes", "next_page_token"]
    CHANGES_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    changes: _containers.RepeatedCompositeFieldContainer[_competition_pb2.Change]
    next_page_token: str
    def __init__(self, changes: _Optional[_Iterable[_Union[_competition_pb2.Change, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class ListCompetitionsRequest(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class ListCompetitionsResponse(_message.Message):
    __slots__ = ["competitions"]
    COMPETITIONS_FIELD_NUMBER: _ClassVar[int]
    competitions: _containers.RepeatedCompositeFieldContainer[_competition_pb2.Competition]
    def __init__(self, competitions: _Optional[_Iterable[_Union[_competition_pb2.Competition, _Mapping]]] = ...) -> None: ...

class ListSubmissionsRequest(_message.Message):
    __slots__ = ["competition", "page_token"]
    COMPETITION_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    competition: str
    page_token: str
    def __init__(self, competition: _Optional[str] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListSubmissionsResponse(_message.Message):
    __slots__ = ["allowance", "disqualified", "next_page_token", "submissions", "team"]
    ALLOWANCE_FIELD_NUMBER: _ClassVar[int]
    DISQUALIFIED_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    SUBMISSIONS_FIELD_NUMBER: _ClassVar[int]
    TEAM_FIELD_NUMBER: _ClassVar[int]
    allowance: _competition_pb2.Allowance
    disqualified: str
    next_page_token: str
    submissions: _containers.RepeatedCompositeFieldContainer[_competition_pb2.Submission]
    team: str
    def __init__(self, submissions: _Optional[_Iterable[_Union[_competition_pb2.Submission, _Mapping]]] = ..., allowance: _Optional[_Union[_competition_pb2.Allowance, _Mapping]] = ..., next_page_token: _Optional[str] = ..., team: _Optional[str] = ..., disqualified: _Optional[str] = ...) -> None: ...

class ListTeamsRequest(_message.Message):
    __slots__ = ["competition", "page_token"]
    COMPETITION_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    competition: str
    page_token: str
    def __init__(self, competition: _Optional[str] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListTeamsResponse(_message.Message):
    __slots__ = ["next_page_token", "teams"]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    TEAMS_FIELD_NUMBER: _ClassVar[int]
    next_page_token: str
    teams: _containers.RepeatedCompositeFieldContainer[_competition_pb2.Team]
    def __init__(self, teams: _Optional[_Iterable[_Union[_competition_pb2.Team, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class ReadFileRequest(_message.Message):
    __slots__ = ["competition", "job", "name", "page_token", "solution_version", "submission", "team"]
    COMPETITION_FIELD_NUMBER: _ClassVar[int]
    JOB_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    SOLUTION_VERSION_FIELD_NUMBER: _ClassVar[int]
    SUBMISSION_FIELD_NUMBER: _ClassVar[int]
    TEAM_FIELD_NUMBER: _ClassVar[int]
    competition: str
    job: int
    name: str
    page_token: str
    solution_version: int
    submission: int
    team: str
    def __init__(self, competition: _Optional[str] = ..., name: _Optional[str] = ..., submission: _Optional[int] = ..., team: _Optional[str] = ..., job: _Optional[int] = ..., solution_version: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ReadFileResponse(_message.Message):
    __slots__ = ["data", "next_page_token", "size"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    next_page_token: str
    size: int
    def __init__(self, data: _Optional[bytes] = ..., next_page_token: _Optional[str] = ..., size: _Optional[int] = ...) -> None: ...

class SubmitRequest(_message.Message):
    __slots__ = ["baseline", "chunk", "competition", "description", "file", "replace", "request_id"]
    BASELINE_FIELD_NUMBER: _ClassVar[int]
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    COMPETITION_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    REPLACE_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    baseline: str
    chunk: _file_pb2.FileChunk
    competition: str
    description: str
    file: _file_pb2.FileOptions
    replace: bool
    request_id: str
    def __init__(self, competition: _Optional[str] = ..., description: _Optional[str] = ..., request_id: _Optional[str] = ..., file: _Optional[_Union[_file_pb2.FileOptions, _Mapping]] = ..., chunk: _Optional[_Union[_file_pb2.FileChunk, _Mapping]] = ..., baseline: _Optional[str] = ..., replace: bool = ...) -> None: ...

class SubmitResponse(_message.Message):
    __slots__ = ["allowance", "replayed", "run", "submission", "warnings"]
    ALLOWANCE_FIELD_NUMBER: _ClassVar[int]
    REPLAYED_FIELD_NUMBER: _ClassVar[int]
    RUN_FIELD_NUMBER: _ClassVar[int]
    SUBMISSION_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    allowance: _competition_pb2.Allowance
    replayed: bool
    run: _model_run_pb2.ModelRun
    submission: _competition_pb2.Submission
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, submission: _Optional[_Union[_competition_pb2.Submission, _Mapping]] = ..., replayed: bool = ..., allowance: _Optional[_Union[_competition_pb2.Allowance, _Mapping]] = ..., warnings: _Optional[_Iterable[str]] = ..., run: _Optional[_Union[_model_run_pb2.ModelRun, _Mapping]] = ...) -> None: ...

class TestSubmissionRequest(_message.Message):
    __slots__ = ["chunk", "competition", "file"]
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    COMPETITION_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    chunk: _file_pb2.FileChunk
    competition: str
    file: _file_pb2.FileOptions
    def __init__(self, competition: _Optional[str] = ..., file: _Optional[_Union[_file_pb2.FileOptions, _Mapping]] = ..., chunk: _Optional[_Union[_file_pb2.FileChunk, _Mapping]] = ...) -> None: ...

class TestSubmissionResponse(_message.Message):
    __slots__ = ["also", "private_score", "public_score", "warnings"]
    ALSO_FIELD_NUMBER: _ClassVar[int]
    PRIVATE_SCORE_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_SCORE_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    also: _containers.RepeatedCompositeFieldContainer[_competition_pb2.AlsoScore]
    private_score: float
    public_score: float
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, public_score: _Optional[float] = ..., private_score: _Optional[float] = ..., warnings: _Optional[_Iterable[str]] = ..., also: _Optional[_Iterable[_Union[_competition_pb2.AlsoScore, _Mapping]]] = ...) -> None: ...
