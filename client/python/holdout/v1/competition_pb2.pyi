from google.protobuf import timestamp_pb2 as _timestamp_pb2
from holdout.v1 import file_pb2 as _file_pb2
from holdout.v1 import model_run_pb2 as _model_run_pb2
from holdout.v1 import types_pb2 as _types_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
GUARD_EXACT: Guard
GUARD_GAUSSIAN: Guard
GUARD_LADDER: Guard
GUARD_UNSPECIFIED: Guard
MATCH_TEXT: Match
MATCH_UNSPECIFIED: Match
MATCH_VALUE: Match
SUBMISSION_STATE_FAILED: SubmissionState
SUBMISSION_STATE_PENDING: SubmissionState
SUBMISSION_STATE_SCORED: SubmissionState
SUBMISSION_STATE_UNSPECIFIED: SubmissionState

class Allowance(_message.Message):
    __slots__ = ["daily_left", "daily_reset_time", "submissions_left", "submissions_used"]
    DAILY_LEFT_FIELD_NUMBER: _ClassVar[int]
    DAILY_RESET_TIME_FIELD_NUMBER: _ClassVar[int]
    SUBMISSIONS_LEFT_FIELD_NUMBER: _ClassVar[int]
    SUBMISSIONS_USED_FIELD_NUMBER: _ClassVar[int]
    daily_left: int
    daily_reset_time: _timestamp_pb2.Timestamp
    submissions_left: int
    submissions_used: int
    def __init__(self, submissions_used: _Optional[int] = ..., submissions_left: _Optional[int] = ..., daily_left: _Optional[int] = ..., daily_reset_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class AlsoScore(_message.Message):
    __slots__ = ["bound", "exact_public_score", "metric", "noise", "private_score", "score"]
    BOUND_FIELD_NUMBER: _ClassVar[int]
    EXACT_PUBLIC_SCORE_FIELD_NUMBER: _ClassVar[int]
    METRIC_FIELD_NUMBER: _ClassVar[int]
    NOISE_FIELD_NUMBER: _ClassVar[int]
    PRIVATE_SCORE_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    bound: str
    exact_public_score: float
    metric: str
    noise: float
    private_score: float
    score: float
    def __init__(self, metric: _Optional[str] = ..., score: _Optional[float] = ..., noise: _Optional[float] = ..., private_score: _Optional[float] = ..., exact_public_score: _Optional[float] = ..., bound: _Optional[str] = ...) -> None: ...

class Change(_message.Message):
    __slots__ = ["text", "time"]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    text: str
    time: _timestamp_pb2.Timestamp
    def __init__(self, time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., text: _Optional[str] = ...) -> None: ...

class Competition(_message.Message):
    __slots__ = ["bound", "can_join", "closed", "create_time", "features", "files", "forecast", "guarantee", "guard_note", "higher_is_better", "id_column", "name", "note", "one_hot", "prediction_columns", "prediction_type", "private_rows", "public_rows", "refuses_slips", "rules", "rules_version", "solution_columns", "solution_version", "takes_probabilities", "total"]
    BOUND_FIELD_NUMBER: _ClassVar[int]
    CAN_JOIN_FIELD_NUMBER: _ClassVar[int]
    CLOSED_FIELD_NUMBER: _ClassVar[int]
    CREATE_TIME_FIELD_NUMBER: _ClassVar[int]
    FEATURES_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    FORECAST_FIELD_NUMBER: _ClassVar[int]
    GUARANTEE_FIELD_NUMBER: _ClassVar[int]
    GUARD_NOTE_FIELD_NUMBER: _ClassVar[int]
    HIGHER_IS_BETTER_FIELD_NUMBER: _ClassVar[int]
    ID_COLUMN_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    ONE_HOT_FIELD_NUMBER: _ClassVar[int]
    PREDICTION_COLUMNS_FIELD_NUMBER: _ClassVar[int]
    PREDICTION_TYPE_FIELD_NUMBER: _ClassVar[int]
    PRIVATE_ROWS_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_ROWS_FIELD_NUMBER: _ClassVar[int]
    REFUSES_SLIPS_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    RULES_VERSION_FIELD_NUMBER: _ClassVar[int]
    SOLUTION_COLUMNS_FIELD_NUMBER: _ClassVar[int]
    SOLUTION_VERSION_FIELD_NUMBER: _ClassVar[int]
    TAKES_PROBABILITIES_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    bound: str
    can_join: bool
    closed: bool
    create_time: _timestamp_pb2.Timestamp
    features: _model_run_pb2.Features
    files: _containers.RepeatedCompositeFieldContainer[DataFile]
    forecast: Forecast
    guarantee: _types_pb2.Guarantee
    guard_note: str
    higher_is_better: bool
    id_column: str
    name: str
    note: str
    one_hot: bool
    prediction_columns: _containers.RepeatedScalarFieldContainer[str]
    prediction_type: _types_pb2.ColumnType
    private_rows: int
    public_rows: int
    refuses_slips: bool
    rules: Rules
    rules_version: int
    solution_columns: _containers.RepeatedScalarFieldContainer[str]
    solution_version: int
    takes_probabilities: bool
    total: _types_pb2.DatasetTotal
    def __init__(self, name: _Optional[str] = ..., rules: _Optional[_Union[Rules, _Mapping]] = ..., public_rows: _Optional[int] = ..., private_rows: _Optional[int] = ..., id_column: _Optional[str] = ..., prediction_columns: _Optional[_Iterable[str]] = ..., prediction_type: _Optional[_Union[_types_pb2.ColumnType, str]] = ..., higher_is_better: bool = ..., closed: bool = ..., create_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., forecast: _Optional[_Union[Forecast, _Mapping]] = ..., guarantee: _Optional[_Union[_types_pb2.Guarantee, str]] = ..., note: _Optional[str] = ..., bound: _Optional[str] = ..., total: _Optional[_Union[_types_pb2.DatasetTotal, _Mapping]] = ..., refuses_slips: bool = ..., files: _Optional[_Iterable[_Union[DataFile, _Mapping]]] = ..., can_join: bool = ..., one_hot: bool = ..., takes_probabilities: bool = ..., solution_version: _Optional[int] = ..., solution_columns: _Optional[_Iterable[str]] = ..., rules_version: _Optional[int] = ..., guard_note: _Optional[str] = ..., features: _Optional[_Union[_model_run_pb2.Features, _Mapping]] = ...) -> None: ...

class DataFile(_message.Message):
    __slots__ = ["name", "number", "size"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    name: str
    number: int
    size: int
    def __init__(self, name: _Optional[str] = ..., size: _Optional[int] = ..., number: _Optional[int] = ...) -> None: ...

class Forecast(_message.Message):
    __slots__ = ["boosting_share", "noise", "sampling_error"]
    BOOSTING_SHARE_FIELD_NUMBER: _ClassVar[int]
    NOISE_FIELD_NUMBER: _ClassVar[int]
    SAMPLING_ERROR_FIELD_NUMBER: _ClassVar[int]
    boosting_share: float
    noise: float
    sampling_error: float
    def __init__(self, noise: _Optional[float] = ..., sampling_error: _Optional[float] = ..., boosting_share: _Optional[float] = ...) -> None: ...

class Lead(_message.Message):
    __slots__ = ["score", "team", "time"]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    TEAM_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    score: float
    team: str
    time: _timestamp_pb2.Timestamp
    def __init__(self, time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., team: _Optional[str] = ..., score: _Optional[float] = ...) -> None: ...

class Leaderboard(_message.Message):
    __slots__ = ["competition", "entries", "history", "note", "own_entry", "total_entries", "warnings"]
    COMPETITION_FIELD_NUMBER: _ClassVar[int]
    ENTRIES_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    OWN_ENTRY_FIELD_NUMBER: _ClassVar[int]
    TOTAL_ENTRIES_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    competition: Competition
    entries: _containers.RepeatedCompositeFieldContainer[LeaderboardEntry]
    history: _containers.RepeatedCompositeFieldContainer[Lead]
    note: str
    own_entry: LeaderboardEntry
    total_entries: int
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, competition: _Optional[_Union[Competition, _Mapping]] = ..., entries: _Optional[_Iterable[_Union[LeaderboardEntry, _Mapping]]] = ..., history: _Optional[_Iterable[_Union[Lead, _Mapping]]] = ..., note: _Optional[str] = ..., warnings: _Optional[_Iterable[str]] = ..., total_entries: _Optional[int] = ..., own_entry: _Optional[_Union[LeaderboardEntry, _Mapping]] = ...) -> None: ...

class LeaderboardEntry(_message.Message):
    __slots__ = ["also", "baseline", "best_score", "guarantee", "highest_rank", "last_submission_time", "lower", "lowest_rank", "noise", "public_rank", "public_score", "rank", "score", "submissions", "team", "tied_from", "tied_to", "upper"]
    ALSO_FIELD_NUMBER: _ClassVar[int]
    BASELINE_FIELD_NUMBER: _ClassVar[int]
    BEST_SCORE_FIELD_NUMBER: _ClassVar[int]
    GUARANTEE_FIELD_NUMBER: _ClassVar[int]
    HIGHEST_RANK_FIELD_NUMBER: _ClassVar[int]
    LAST_SUBMISSION_TIME_FIELD_NUMBER: _ClassVar[int]
    LOWER_FIELD_NUMBER: _ClassVar[int]
    LOWEST_RANK_FIELD_NUMBER: _ClassVar[int]
    NOISE_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_RANK_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_SCORE_FIELD_NUMBER: _ClassVar[int]
    RANK_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    SUBMISSIONS_FIELD_NUMBER: _ClassVar[int]
    TEAM_FIELD_NUMBER: _ClassVar[int]
    TIED_FROM_FIELD_NUMBER: _ClassVar[int]
    TIED_TO_FIELD_NUMBER: _ClassVar[int]
    UPPER_FIELD_NUMBER: _ClassVar[int]
    also: _containers.RepeatedCompositeFieldContainer[AlsoScore]
    baseline: bool
    best_score: float
    guarantee: _types_pb2.Guarantee
    highest_rank: int
    last_submission_time: _timestamp_pb2.Timestamp
    lower: float
    lowest_rank: int
    noise: float
    public_rank: int
    public_score: float
    rank: int
    score: float
    submissions: int
    team: str
    tied_from: int
    tied_to: int
    upper: float
    def __init__(self, rank: _Optional[int] = ..., team: _Optional[str] = ..., score: _Optional[float] = ..., public_score: _Optional[float] = ..., public_rank: _Optional[int] = ..., best_score: _Optional[float] = ..., noise: _Optional[float] = ..., highest_rank: _Optional[int] = ..., lowest_rank: _Optional[int] = ..., submissions: _Optional[int] = ..., last_submission_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., lower: _Optional[float] = ..., upper: _Optional[float] = ..., guarantee: _Optional[_Union[_types_pb2.Guarantee, str]] = ..., baseline: bool = ..., also: _Optional[_Iterable[_Union[AlsoScore, _Mapping]]] = ..., tied_from: _Optional[int] = ..., tied_to: _Optional[int] = ...) -> None: ...

class Measurement(_message.Message):
    __slots__ = ["answers", "exact_public_scores", "number", "private_errors", "private_scores"]
    ANSWERS_FIELD_NUMBER: _ClassVar[int]
    EXACT_PUBLIC_SCORES_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    PRIVATE_ERRORS_FIELD_NUMBER: _ClassVar[int]
    PRIVATE_SCORES_FIELD_NUMBER: _ClassVar[int]
    answers: _containers.RepeatedCompositeFieldContainer[_types_pb2.Answer]
    exact_public_scores: _containers.RepeatedScalarFieldContainer[float]
    number: int
    private_errors: bytes
    private_scores: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, number: _Optional[int] = ..., answers: _Optional[_Iterable[_Union[_types_pb2.Answer, _Mapping]]] = ..., exact_public_scores: _Optional[_Iterable[float]] = ..., private_scores: _Optional[_Iterable[float]] = ..., private_errors: _Optional[bytes] = ...) -> None: ...

class Measurements(_message.Message):
    __slots__ = ["submissions"]
    SUBMISSIONS_FIELD_NUMBER: _ClassVar[int]
    submissions: _containers.RepeatedCompositeFieldContainer[Measurement]
    def __init__(self, submissions: _Optional[_Iterable[_Union[Measurement, _Mapping]]] = ...) -> None: ...

class Rules(_message.Message):
    __slots__ = ["also", "beta", "clip", "deadline", "description", "error_cap", "expression", "file_quota", "group_column", "guard", "hide_labels", "hide_leaderboard", "ignored_columns", "independent_rows", "join_code", "k", "labels", "late_submissions", "lower_is_better", "match", "max_daily_submissions", "max_finals", "max_submissions", "max_teams", "metric", "ordered_ids", "policy", "prediction_columns", "public_fraction", "range", "start_time", "step", "target_columns", "teams_from", "time_zone", "title", "total_epsilon", "usage_column", "weight_column"]
    ALSO_FIELD_NUMBER: _ClassVar[int]
    BETA_FIELD_NUMBER: _ClassVar[int]
    CLIP_FIELD_NUMBER: _ClassVar[int]
    DEADLINE_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    ERROR_CAP_FIELD_NUMBER: _ClassVar[int]
    EXPRESSION_FIELD_NUMBER: _ClassVar[int]
    FILE_QUOTA_FIELD_NUMBER: _ClassVar[int]
    GROUP_COLUMN_FIELD_NUMBER: _ClassVar[int]
    GUARD_FIELD_NUMBER: _ClassVar[int]
    HIDE_LABELS_FIELD_NUMBER: _ClassVar[int]
    HIDE_LEADERBOARD_FIELD_NUMBER: _ClassVar[int]
    IGNORED_COLUMNS_FIELD_NUMBER: _ClassVar[int]
    INDEPENDENT_ROWS_FIELD_NUMBER: _ClassVar[int]
    JOIN_CODE_FIELD_NUMBER: _ClassVar[int]
    K_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    LATE_SUBMISSIONS_FIELD_NUMBER: _ClassVar[int]
    LOWER_IS_BETTER_FIELD_NUMBER: _ClassVar[int]
    MATCH_FIELD_NUMBER: _ClassVar[int]
    MAX_DAILY_SUBMISSIONS_FIELD_NUMBER: _ClassVar[int]
    MAX_FINALS_FIELD_NUMBER: _ClassVar[int]
    MAX_SUBMISSIONS_FIELD_NUMBER: _ClassVar[int]
    MAX_TEAMS_FIELD_NUMBER: _ClassVar[int]
    METRIC_FIELD_NUMBER: _ClassVar[int]
    ORDERED_IDS_FIELD_NUMBER: _ClassVar[int]
    POLICY_FIELD_NUMBER: _ClassVar[int]
    PREDICTION_COLUMNS_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_FRACTION_FIELD_NUMBER: _ClassVar[int]
    RANGE_FIELD_NUMBER: _ClassVar[int]
    START_TIME_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    TARGET_COLUMNS_FIELD_NUMBER: _ClassVar[int]
    TEAMS_FROM_FIELD_NUMBER: _ClassVar[int]
    TIME_ZONE_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    TOTAL_EPSILON_FIELD_NUMBER: _ClassVar[int]
    USAGE_COLUMN_FIELD_NUMBER: _ClassVar[int]
    WEIGHT_COLUMN_FIELD_NUMBER: _ClassVar[int]
    also: _containers.RepeatedScalarFieldContainer[str]
    beta: float
    clip: float
    deadline: _timestamp_pb2.Timestamp
    description: str
    error_cap: float
    expression: str
    file_quota: int
    group_column: str
    guard: Guard
    hide_labels: bool
    hide_leaderboard: bool
    ignored_columns: _containers.RepeatedScalarFieldContainer[str]
    independent_rows: bool
    join_code: str
    k: int
    labels: _containers.RepeatedScalarFieldContainer[str]
    late_submissions: bool
    lower_is_better: bool
    match: Match
    max_daily_submissions: int
    max_finals: int
    max_submissions: int
    max_teams: int
    metric: str
    ordered_ids: bool
    policy: _types_pb2.Policy
    prediction_columns: _containers.RepeatedScalarFieldContainer[str]
    public_fraction: float
    range: _types_pb2.Range
    start_time: _timestamp_pb2.Timestamp
    step: float
    target_columns: _containers.RepeatedScalarFieldContainer[str]
    teams_from: str
    time_zone: str
    title: str
    total_epsilon: float
    usage_column: str
    weight_column: str
    def __init__(self, metric: _Optional[str] = ..., guard: _Optional[_Union[Guard, str]] = ..., max_submissions: _Optional[int] = ..., max_daily_submissions: _Optional[int] = ..., max_finals: _Optional[int] = ..., deadline: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., usage_column: _Optional[str] = ..., public_fraction: _Optional[float] = ..., labels: _Optional[_Iterable[str]] = ..., hide_labels: bool = ..., k: _Optional[int] = ..., expression: _Optional[str] = ..., lower_is_better: bool = ..., clip: _Optional[float] = ..., error_cap: _Optional[float] = ..., range: _Optional[_Union[_types_pb2.Range, _Mapping]] = ..., step: _Optional[float] = ..., policy: _Optional[_Union[_types_pb2.Policy, _Mapping]] = ..., max_teams: _Optional[int] = ..., total_epsilon: _Optional[float] = ..., hide_leaderboard: bool = ..., match: _Optional[_Union[Match, str]] = ..., title: _Optional[str] = ..., description: _Optional[str] = ..., start_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., time_zone: _Optional[str] = ..., join_code: _Optional[str] = ..., late_submissions: bool = ..., file_quota: _Optional[int] = ..., teams_from: _Optional[str] = ..., also: _Optional[_Iterable[str]] = ..., target_columns: _Optional[_Iterable[str]] = ..., weight_column: _Optional[str] = ..., group_column: _Optional[str] = ..., beta: _Optional[float] = ..., prediction_columns: _Optional[_Iterable[str]] = ..., ignored_columns: _Optional[_Iterable[str]] = ..., independent_rows: bool = ..., ordered_ids: bool = ...) -> None: ...

class Submission(_message.Message):
    __slots__ = ["also", "bound", "chosen", "description", "error", "exact_public_score", "file", "file_name", "guarantee", "is_final", "late", "lower", "means", "no_improvement", "noise", "number", "owner_error", "private_errors", "private_score", "request_id", "score", "stale", "state", "team", "time", "upper"]
    ALSO_FIELD_NUMBER: _ClassVar[int]
    BOUND_FIELD_NUMBER: _ClassVar[int]
    CHOSEN_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    EXACT_PUBLIC_SCORE_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    FILE_NAME_FIELD_NUMBER: _ClassVar[int]
    GUARANTEE_FIELD_NUMBER: _ClassVar[int]
    IS_FINAL_FIELD_NUMBER: _ClassVar[int]
    LATE_FIELD_NUMBER: _ClassVar[int]
    LOWER_FIELD_NUMBER: _ClassVar[int]
    MEANS_FIELD_NUMBER: _ClassVar[int]
    NOISE_FIELD_NUMBER: _ClassVar[int]
    NO_IMPROVEMENT_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    OWNER_ERROR_FIELD_NUMBER: _ClassVar[int]
    PRIVATE_ERRORS_FIELD_NUMBER: _ClassVar[int]
    PRIVATE_SCORE_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    STALE_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    TEAM_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    UPPER_FIELD_NUMBER: _ClassVar[int]
    also: _containers.RepeatedCompositeFieldContainer[AlsoScore]
    bound: str
    chosen: bool
    description: str
    error: str
    exact_public_score: float
    file: _file_pb2.FileOptions
    file_name: str
    guarantee: _types_pb2.Guarantee
    is_final: bool
    late: bool
    lower: float
    means: _containers.RepeatedScalarFieldContainer[float]
    no_improvement: bool
    noise: float
    number: int
    owner_error: str
    private_errors: bytes
    private_score: float
    request_id: str
    score: float
    stale: bool
    state: SubmissionState
    team: str
    time: _timestamp_pb2.Timestamp
    upper: float
    def __init__(self, team: _Optional[str] = ..., number: _Optional[int] = ..., time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., file_name: _Optional[str] = ..., description: _Optional[str] = ..., request_id: _Optional[str] = ..., score: _Optional[float] = ..., noise: _Optional[float] = ..., no_improvement: bool = ..., chosen: bool = ..., is_final: bool = ..., private_score: _Optional[float] = ..., exact_public_score: _Optional[float] = ..., lower: _Optional[float] = ..., upper: _Optional[float] = ..., guarantee: _Optional[_Union[_types_pb2.Guarantee, str]] = ..., bound: _Optional[str] = ..., state: _Optional[_Union[SubmissionState, str]] = ..., late: bool = ..., also: _Optional[_Iterable[_Union[AlsoScore, _Mapping]]] = ..., means: _Optional[_Iterable[float]] = ..., error: _Optional[str] = ..., owner_error: _Optional[str] = ..., file: _Optional[_Union[_file_pb2.FileOptions, _Mapping]] = ..., stale: bool = ..., private_errors: _Optional[bytes] = ...) -> None: ...

class Team(_message.Message):
    __slots__ = ["baseline", "disqualified", "forfeited", "former_names", "merged", "name", "revoked", "submissions", "token", "withdrawn"]
    BASELINE_FIELD_NUMBER: _ClassVar[int]
    DISQUALIFIED_FIELD_NUMBER: _ClassVar[int]
    FORFEITED_FIELD_NUMBER: _ClassVar[int]
    FORMER_NAMES_FIELD_NUMBER: _ClassVar[int]
    MERGED_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    REVOKED_FIELD_NUMBER: _ClassVar[int]
    SUBMISSIONS_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    WITHDRAWN_FIELD_NUMBER: _ClassVar[int]
    baseline: bool
    disqualified: str
    forfeited: int
    former_names: _containers.RepeatedScalarFieldContainer[str]
    merged: bool
    name: str
    revoked: bool
    submissions: int
    token: str
    withdrawn: bool
    def __init__(self, name: _Optional[str] = ..., revoked: bool = ..., submissions: _Optional[int] = ..., token: _Optional[str] = ..., baseline: bool = ..., disqualified: _Optional[str] = ..., former_names: _Optional[_Iterable[str]] = ..., forfeited: _Optional[int] = ..., merged: bool = ..., withdrawn: bool = ...) -> None: ...

class Guard(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Match(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class SubmissionState(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
