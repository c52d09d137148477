import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

import yoursprotop
from tests.calls import MODEL, Calls
from tests.conftest import BACKBONE

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_the_python_workflow_ends_on_a_split_model_and_its_files(creatures, tmp_path, monkeypatch):
    monkeypatch.setenv("YOURSPROTOP_BACKBONE", BACKBONE)
    monkeypatch.setattr(sys, "argv", ["workflow.py", str(creatures / "train"), str(tmp_path)])
    ended = runpy.run_path(str(EXAMPLES / "workflow.py"))
    assert [one.kind for one in ended["second"].history()] == ["fit", "split"]
    assert len((tmp_path / "activations.csv").read_text().splitlines()) == 1 + 72
    assert len((tmp_path / "labels.csv").read_text().splitlines()) == 1 + len(ended["labels"])
    assert Image.open(tmp_path / "after.png").height > Image.open(tmp_path / "before.png").height
    assert yoursprotop.load(tmp_path / "model.safetensors").classes == ended["first"].classes


@pytest.fixture(params=["httpx", "curl"])
def split_over_rest(request, server, installed):
    command = [sys.executable, EXAMPLES / "split_with_httpx.py"]
    if request.param == "curl":
        command = [EXAMPLES / "split_with_curl.sh"]
        for program in ("curl", "jq"):
            installed(shutil.which(program), program)
    environment = {"PATH": os.environ["PATH"], "YOURSPROTOP_TOKEN": server.token}
    return lambda version: subprocess.run(
        [*command, server.url, version], env=environment, capture_output=True, text=True
    )


def test_a_split_over_rest_prints_its_version_and_both_galleries(split_over_rest, server):
    done, api = split_over_rest(MODEL), Calls(server.api)
    assert done.returncode == 0, done.stderr
    version, *lines = done.stdout.splitlines()
    shown = [line.split(maxsplit=2) for line in lines]
    assert api.get(f"/versions/{version}")["kind"] == "split"
    assert {concept for concept, _, _ in shown} >= {"A", "B"}
    assert shown[0][2] == api.patches(shown[0][1], version)[0]["photo"]


def test_a_split_over_rest_stops_at_the_servers_reason(split_over_rest):
    failed = split_over_rest("nope")
    assert failed.returncode and "no version or model 'nope'" in failed.stderr


def test_labels_given_over_rest_are_exported_once_with_or_without_a_session(server):
    api = Calls(server.api)
    version = api.change(api.split_of())["version"]
    direct, in_session = api.split_of(version), api.split_of(version, rank=1)
    api.change(direct, version)
    asked = {"version": version, "prototype": in_session["prototype"]}
    session = f"/labeling-sessions/{api('POST', '/labeling-sessions', json=asked)['id']}"
    api("PUT", f"{session}/labels", json={"labels": in_session["labels"]})
    assert api("POST", f"{session}/split?wait=60")["state"] == "done"

    found = yoursprotop.open_version(MODEL, workspace=server.workspace).labels()
    own = (found[name][found["version"] == version] for name in ("prototype", "patch", "concept"))
    assert sorted(zip(*own, strict=True)) == sorted(
        (int(split["prototype"]), int(patch), concept)
        for split in (direct, in_session)
        for patch, concept in split["labels"].items()
    )
