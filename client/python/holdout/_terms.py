"""Words the server's messages for Python. It marks each setting or call that one names."""

import re

_CALLS = {
    "AddAnalyst": "`owner.add_analyst`",
    "AddGrant": "`owner.add_grant`",
    "AddScorer": "`competition.add_scorer()`",
    "AddSessions": "`owner.add_sessions`",
    "AddTeams": "`owner.add_teams`",
    "Check": "`session.check`",
    "Compare": "`benchmark.compare`",
    "GetBenchmark": "`benchmark.info()`",
    "GetBoard": "`benchmark.board()`",
    "GetDataset": "`client.dataset`",
    "GetSampleSubmission": "`competition.sample_submission()`",
    "ListAnalysts": "`owner.analysts()`",
    "ListBenchmarks": "`client.benchmarks()`",
    "ListCompetitions": "`client.competitions()`",
    "ListDatasets": "`client.datasets()`",
    "ListIds": "`client.ids`",
    "ListItems": "`benchmark.items()`",
    "ListModelRuns": "`runs.list()`",
    "ListSessions": "`client.sessions()`",
    "ListTeams": "`owner.teams`",
    "MakePlan": "`owner.plan`",
    "OpenSession": "`client.open_session`",
    "RankModels": "`benchmark.rank`",
    "ReplaceToken": "`owner.replace_token`",
    "ReviseBenchmark": "`benchmark.revise`",
    "Run": "`session.run`",
    "SetRunner": "`runs.add_runner`",
    "TestSubmission": "`competition.test`",
    "UpdateCompetition": "`competition.update`",
    "reuse": "`client.session`",
}
_ARGUMENTS = {"cluster_column": "cluster", "id_column": "id", "own_columns": "with_"}
_OF_A_FILE = {
    "decimal",
    "encoding",
    "header_line",
    "missing",
    "no_default_missing",
    "separator",
    "types",
}
# The term, its usual wording, and the space before a value.
_MARK = re.compile(r"⟦(\w+)[^|]*\|([^⟧]*)⟧( (?=[\d']))?")


def in_python_terms(message: str) -> str:
    def word(mark: re.Match[str]) -> str:
        term, usual, space = mark.groups("")
        if term in _CALLS or term[0].isupper():
            return _CALLS.get(term, usual) + space
        name = _ARGUMENTS.get(term, term)
        owner = "holdout.File's " if term in _OF_A_FILE else ""
        return f"{owner}{name}=" if space and term != "types" else f"{owner}`{name}`{space}"

    return _MARK.sub(word, message)
