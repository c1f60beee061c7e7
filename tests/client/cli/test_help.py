import re
import shlex

import pytest

import holdout
from support.programs import ROOT, run


def commands(program, *path):
    """Every command's words, with its help."""
    text = run(program, *path, "--help").stdout
    yield (program, *path), text
    listed = text.lower().partition("subcommands:\n")[2].partition("\n\n")[0]
    for name in re.findall(r"^  ([a-z-]+)", listed, re.MULTILINE):
        yield from commands(program, *path, name)


def examples(text):
    return [line.strip() for line in text.partition("Examples:\n")[2].strip().splitlines()]


@pytest.mark.parametrize("program", ["holdout", "holdoutd"])
def test_every_help_has_examples_of_its_own_command_with_flags_that_it_has(program):
    helps = dict(commands(program))
    assert len(helps) > 5
    for words, text in helps.items():
        assert examples(text), words
        for example in examples(text):
            assert " ".join(words) in example
            typed = shlex.split(example[example.index(program) :])
            own = max((path for path in helps if list(path) == typed[: len(path)]), key=len)
            for flag in (word for word in typed if word.startswith("--")):
                assert (
                    f"{flag} "
                    in helps[own].partition("Examples:")[0]
                    + helps[(program,)].partition("Examples:")[0]
                ), example


def test_the_manual_names_every_command():
    manual = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    for program in "holdout", "holdoutd":
        for words, _ in commands(program):
            assert re.search(rf"(`|{program} ){' '.join(words[1:])}\b", manual), words


def test_all_parts_have_one_version():
    for program in "holdout", "holdoutd":
        assert run(program, "--version").stdout == f"{program} {holdout.__version__}\n"
