"""The rules of docs/architecture.md on who may include what."""

import graphlib
import re

from support.programs import ROOT, run

PURE = ("base", "privacy", "mechanism", "table", "query", "metric", "testset")
JOBS = ("session", "admin", "natural", "competition", "benchmark")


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


def test_no_job_calls_another():
    for job in JOBS:
        others = {f"server/{other}" for other in JOBS if other != job}
        assert not any(includes(path) & others for path in sources(f"server/{job}")), job


def test_the_pure_libraries_know_no_protobuf_and_the_core_no_flag():
    for path in sources("server"):
        text, folder = path.read_text(), path.relative_to(ROOT).parts[1]
        assert folder not in PURE or ".pb.h" not in text, path
        if folder not in ("daemon", "wire") and path.name != "format.cc":
            assert not re.search(r'"[^"\n]*(--[a-z]|`holdout )', text), path


def test_every_term_of_a_call_has_its_words_in_each_client():
    marked = re.findall(r"⟦([A-Z]\w+)", "".join(path.read_text() for path in sources("server")))
    command_line = (ROOT / "server/wire/terms.cc").read_text()
    python = (ROOT / "client/python/holdout/_terms.py").read_text()
    assert len(set(marked)) > 10
    for term in marked:
        assert f'"{term}"' in command_line
        assert f'"{term}"' in python or term == "Login"  # Python shares the CLI's login.


def test_only_the_guard_and_the_store_can_read_a_secret():
    def having(word):
        files = [path for path in (ROOT / "server").rglob("*") if path.is_file()]
        return {
            str(path.relative_to(ROOT / "server")) for path in files if word in path.read_text()
        }

    assert having("SecretReader") == {"base/secret.h"}
    assert having("HOLDOUT_READS_SECRETS") == {
        "base/secret.h",
        "guard/CMakeLists.txt",
        "guard/open_rows.h",
        "guard/release.h",
        "store/CMakeLists.txt",
    }
    assert {name for name in having("Reveal(") if not name.startswith("guard/")} == {
        "base/secret.h",
        "store/drafts.cc",
        "store/models.cc",
        "store/rescorings.cc",
        "store/sessions.cc",
        "store/submissions.cc",
        "store/table_cache.cc",
        "store/upgrade.cc",
    }


def test_the_owners_exact_views_are_those_that_the_guard_lists():
    readme = (ROOT / "server/guard/README.md").read_text().partition("## The owner's exact")[2]
    listed = {
        view: set(re.findall(r"[\w/]+\.cc", users))
        for view, users in re.findall(r"^\| `(?:\w+::)?(\w+)` \|(.*?)\|", readme, re.MULTILINE)
    }
    found = {}
    for path in sources("server"):
        for view in re.findall(r"\w+ForTheOwner|Disclosed", path.read_text()):
            users = found.setdefault(view, set())
            users |= (
                {str(path.relative_to(ROOT / "server"))} if "guard" not in path.parts else set()
            )
    assert found == listed


def test_code_outside_the_guard_that_reads_a_secret_does_not_compile(tmp_path):
    def compiles(reading, *flags):
        (tmp_path / "leak.cc").write_text(
            '#include "server/query/scan.h"\nusing namespace holdout;\n'
            f"double Leak(const Table& own, const SecretTable& data) {{ return {reading}; }}\n"
        )
        command = "c++", "-std=c++20", "-fsyntax-only", f"-I{ROOT}", *flags, tmp_path / "leak.cc"
        return run(*command, check=False).returncode == 0

    reveals = "Reveal(Scan({}, own))[0] + Reveal(data.cells).columns[0][0]"
    assert compiles(reveals, "-DHOLDOUT_READS_SECRETS")
    for reading in ("Reveal(Scan({}, own))[0]", "Scan({}, own).value_[0]", "data.columns[0][0]"):
        assert not compiles(reading), reading


def test_the_python_package_has_no_import_cycle():
    package = ROOT / "client/python/holdout"
    imports = {
        path.stem: set(re.findall(r"^\s*from holdout\.(\w+) import", text, re.MULTILINE))
        | set(re.findall(r"\w+", " ".join(re.findall(r"from holdout import (.*)", text))))
        for path in package.glob("*.py")
        for text in [path.read_text()]
    }
    assert "errors" in list(graphlib.TopologicalSorter(imports).static_order())


def test_the_sdk_includes_none_of_the_server_and_the_cli_only_what_needs_no_store():
    for folder, allowed in ("client/holdout", ()), ("client/cli", (*PURE, "wire", "plan")):
        for path in sources(folder):
            reached = {each for each in includes(path) if each.startswith("server/")}
            assert reached <= {f"server/{each}" for each in allowed}, path
