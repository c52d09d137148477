"""Builds from a copy of the checkout. A stand-in for npm keeps them quick and off the network."""

import ast
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGE = "yoursprotop/web/index.html"
TOP_FILES = ("pyproject.toml", "hatch_build.py", "Makefile", "README.md", "LICENSE", ".gitignore")
NPM = f"""#!{sys.executable}
import pathlib, sys
made = pathlib.Path("frontend/node_modules/.package-lock.json")
if "build" in sys.argv:
    made = pathlib.Path("backend/{PAGE}")
made.parent.mkdir(exist_ok=True)
made.write_bytes(pathlib.Path("frontend/index.html").read_bytes())
"""


@pytest.fixture
def checkout(tmp_path):
    """As a fresh clone has it, with nothing built."""
    folder = tmp_path / "checkout"
    for name in ("backend", "frontend"):
        built = shutil.ignore_patterns("web", "node_modules", "test-results", "__pycache__")
        shutil.copytree(ROOT / name, folder / name, ignore=built, copy_function=shutil.copy)
    for name in TOP_FILES:
        shutil.copy(ROOT / name, folder)
    return folder


@pytest.fixture
def build(tmp_path, installed):
    """Gives the file that was built with only these programs at hand, or the error's text."""
    places = {name: tmp_path / name for name in ("make", "npm")}
    for place in places.values():
        place.mkdir()
    for name in ("make", "find"):
        (places["make"] / name).symlink_to(installed(shutil.which(name), name))
    (places["npm"] / "npm").write_text(NPM)
    (places["npm"] / "npm").chmod(0o700)

    def run(source, kind, *programs):
        path = os.pathsep.join(str(places[name]) for name in programs) or str(tmp_path / "none")
        call = f"import hatchling.build as b; print(b.build_{kind}('..'))"
        done = subprocess.run(
            [sys.executable, "-c", call],
            cwd=source,
            env={"PATH": path},
            capture_output=True,
            text=True,
        )
        return done.stderr if done.returncode else source.parent / done.stdout.splitlines()[-1]

    return run


def packaged(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return {name: archive.read(name) for name in archive.namelist() if "-info/" not in name}


def test_a_wheel_holds_the_whole_package_and_the_current_web_app(checkout, build):
    backend = checkout / "backend"
    sources = {str(file.relative_to(backend)) for file in backend.rglob("*") if file.is_file()}
    assert "yoursprotop/store/migrations/env.py" in sources
    assert packaged(build(checkout, "wheel", "make", "npm")).keys() == sources | {PAGE}
    assert PAGE in packaged(build(checkout, "wheel", "make"))

    (checkout / "frontend/index.html").write_text("changed")
    assert "no npm on PATH" in build(checkout, "wheel", "make")
    assert packaged(build(checkout, "wheel", "make", "npm"))[PAGE] == b"changed"


def test_a_source_archive_installs_whole_with_no_tools(checkout, build, tmp_path):
    (checkout / "private.jpg").touch()
    with tarfile.open(build(checkout, "sdist", "make", "npm")) as archive:
        assert not [name for name in archive.getnames() if re.search("private|node_modules", name)]
        archive.extractall(tmp_path / "unpacked", filter="data")
    (source,) = (tmp_path / "unpacked").iterdir()
    assert packaged(build(source, "wheel")) == packaged(build(checkout, "wheel", "make"))


def test_only_an_editable_install_goes_without_the_web_app(checkout, build):
    assert "no make on PATH" in build(checkout, "wheel")
    assert "no npm on PATH" in build(checkout, "wheel", "make")
    (link,) = packaged(build(checkout, "editable")).values()
    assert link.decode().strip() == str(checkout / "backend")


def test_every_import_is_a_declared_dependency():
    def plain(requirement):
        return re.match(r"[\w-]+", requirement)[0].lower().replace("_", "-")

    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    declared, homes = set(map(plain, project["dependencies"])), packages_distributions()
    imported = set()
    for file in (ROOT / "backend").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                imported.update(alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module.partition(".")[0])
    outside = imported - sys.stdlib_module_names - {"yoursprotop"}
    assert "torch" in outside
    assert not {name for name in outside if not declared & set(map(plain, homes.get(name, [])))}
