"""Each package, installed outside the checkout, does the main job."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from support.programs import BUILD, ROOT, Server, customers, run

# The SDK must configure where none of these exists.
SERVERS_NEEDS = (
    "CLI11 Eigen3 FastFloat GTest ICU LibArchive SQLite3 hwy nlohmann_json spdlog".split()
)

ASK_UNTIL_REFUSED = """
import holdout
print(holdout.__file__)
session = holdout.connect().session("d")
try:
    while True:
        session.ask("age > 40")
except holdout.BudgetExhausted as refusal:
    print(f"Refused after {refusal.budget.answers_used} answers.")
"""


@pytest.fixture(scope="module")
def git_url(tmp_path_factory):
    """A repository of the sources as they are now, committed or not."""
    folder = tmp_path_factory.mktemp("repository")
    for name in "client", "deploy", "proto", "server":
        ignored = shutil.ignore_patterns("__pycache__", ".*_cache", "tls")
        shutil.copytree(ROOT / name, folder / name, symlinks=True, ignore=ignored)
    for name in "CMakeLists.txt", "LICENSE":
        shutil.copy(ROOT / name, folder)
    git = "git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.org"
    run(*git, "init", "--initial-branch", "main")
    run(*git, "add", ".")
    run(*git, "commit", "--no-gpg-sign", "--message", "All")
    return folder.as_uri()


def main_job(*client, programs=BUILD / "bin"):
    """Has `client` ask until it is refused, and returns what it printed."""
    customers().to_csv("d.csv", index=False)
    with Server(Path.cwd(), program=programs / "holdoutd") as server:
        run(programs / "holdout", "login", server.address, stdin=server.token)
        run(programs / "holdout", "dataset", "add", "d", "d.csv", "--answers", 3)
        added = run(programs / "holdout", "analyst", "add", "a", "--dataset", "d").stdout
        token = added.split("HOLDOUT_TOKEN=")[1].split()[0]
        printed = run(*client, HOLDOUT_SERVER=server.address, HOLDOUT_TOKEN=token).stdout
    assert printed.endswith("Refused after 3 answers.\n")
    return printed


def build_example(*settings):
    shutil.copytree(ROOT / "client/examples/cpp", "example")
    absent = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in SERVERS_NEEDS]
    run("cmake", "-S", "example", "-B", "out", "-G", "Ninja", *absent, *settings)
    run("cmake", "--build", "out", "--parallel", os.cpu_count())
    return "out/ask_until_refused", "d", "age > 40"


def pip_install(requirement):
    """Into a new environment, which takes the dependencies from this one and nothing from afar."""
    run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", "env")
    run("env/bin/python", "-m", "pip", "install", "--no-index", "--no-build-isolation", requirement)
    printed = main_job("env/bin/python", "-c", ASK_UNTIL_REFUSED)
    package = Path(printed.splitlines()[0]).parent
    assert package.is_relative_to(Path.cwd() / "env") and (package / "py.typed").exists()


def test_cmake_install_and_find_package(tmp_path):
    run("cmake", "--install", BUILD, "--prefix", tmp_path / "first")
    prefix = (tmp_path / "first").rename(tmp_path / "moved")
    assert str(ROOT) not in "".join(each.read_text() for each in prefix.rglob("*.cmake"))
    assert (prefix / "include/holdout/v1/types.proto").exists()
    main_job(*build_example(f"-DCMAKE_PREFIX_PATH={prefix}"), programs=prefix / "bin")


def test_the_debian_package(tmp_path):
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path)
    (package,) = tmp_path.glob("holdout_*.deb")
    needs = run("dpkg-deb", "--field", package, "Depends").stdout
    assert "libgrpc++" in needs and "libsqlite3" in needs
    assert "Inst holdout" in run("apt-get", "install", "--simulate", "--reinstall", package).stdout

    # The new root has none of the libraries, which this system has, as apt has just confirmed.
    root = tmp_path / "root"
    (root / "var/lib/dpkg").mkdir(parents=True)
    forced = "--force-depends,not-root,bad-path"
    run("dpkg", f"--root={root}", f"--log={tmp_path}/log", forced, "--install", package)
    assert (root / "usr/share/bash-completion/completions/holdout").exists()
    main_job(*build_example(f"-DCMAKE_PREFIX_PATH={root}/usr"), programs=root / "usr/bin")


def test_fetch_content(git_url):
    example = build_example(f"-DHOLDOUT_GIT={git_url}", "-DCMAKE_UNITY_BUILD=ON")
    assert not list(Path("out").rglob("holdoutd*"))
    main_job(*example)


def test_the_wheel(tmp_path):
    pip = sys.executable, "-m", "pip"
    run(*pip, "wheel", "--no-index", "--no-build-isolation", "--no-deps", ROOT / "client/python")
    (wheel,) = tmp_path.glob("holdout-*-py3-none-any.whl")
    pip_install(wheel)


def test_pip_from_git(git_url):
    pip_install(f"git+{git_url}#subdirectory=client/python")
