"""Completion, by pressing Tab in each real shell."""

import os
import pty
import re
import select
import subprocess
from pathlib import Path

import pytest

from support.programs import run

SHELLS = {
    "bash": (["bash", "--norc"], "source <(holdout completion bash)"),
    "zsh": (["zsh", "-f"], "autoload compinit && compinit -uD && source <(holdout completion zsh)"),
    "fish": (["fish", "--no-config"], "holdout completion fish | source"),
}


def read_until(terminal, pattern):
    seen = b""
    while not re.search(pattern, seen):
        assert select.select([terminal], [], [], 60)[0], seen
        seen += os.read(terminal, 4096)


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_commands_flags_choices_and_files(shell, tmp_path):
    Path("solution.csv").touch()
    program, setup = SHELLS[shell]
    ours, theirs = pty.openpty()
    settings = os.environ | {"TERM": "xterm", "HOME": str(tmp_path)}
    ends = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    with subprocess.Popen(["setsid", "--ctty", *program, "-i"], env=settings, **ends) as process:
        try:
            os.write(ours, f"{setup}; echo rea''dy\n".encode())
            read_until(ours, b"ready")
            # The line is completed, and then given to echo in place of being run.
            line = "holdout compet\tcr\tc sol\t--met\tbal\t> line; echo do''ne\x01echo \n"
            os.write(ours, line.encode())
            read_until(ours, b"done")
        finally:
            process.kill()
    assert (
        Path("line").read_text()
        == "holdout competition create c solution.csv --metric balanced-accuracy\n"
    )


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        (["--server", "team", "su"], ["submit", "submissions"]),
        (["query", "s-1", "--at"], ["--at-least", "--at-most"]),
        (["ledger", "--j"], ["--json"]),
        (["ledger", "--format", "=", "j"], ["jsonl"]),
        (["completion", ""], ["bash", "fish", "zsh"]),
        (["query", "s-1", "--with", ""], []),
    ],
)
def test_what_is_offered(words, offered):
    assert run("holdout", "__complete", *words).stdout.split() == offered
