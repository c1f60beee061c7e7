"""The rules of docs/architecture.md on who may include what."""

import re

from support.programs import ROOT


def includes(path):
    return set(
        re.findall(r'^#include "((?:client|server|tests)/\w+)/', path.read_text(), re.MULTILINE)
    )


def sources(folder):
    return [path for path in (ROOT / folder).rglob("*") if path.suffix in (".h", ".cc")]


def test_a_folder_of_the_server_includes_only_those_above_it():
    table = (ROOT / "docs/architecture.md").read_text().partition("## Layout")[2]
    order = re.findall(r"^\| `(server/\w+)/`", table, re.MULTILINE)
    assert sorted(order) == sorted(
        f"server/{each.name}" for each in (ROOT / "server").iterdir() if each.is_dir()
    )
    for place, folder in enumerate(order):
        for path in sources(folder):
            assert includes(path) <= set(order[: place + 1]), path


def test_of_the_clients_only_plan_includes_the_server():
    reaching = [
        path.name
        for path in sources("client")
        if any(each.startswith("server/") for each in includes(path))
    ]
    assert reaching == ["plan_command.cc"]
