import json
import os
import subprocess
import sys

import httpx
import pytest
from PIL import Image

import yoursprotop
from harness.server import COMMAND
from tests.conftest import BACKBONE
from yoursprotop.cli.main import main


@pytest.fixture
def run(copy_workspace, monkeypatch, capsys):
    """Runs a command in this process, and gives its exit code, output and messages."""
    monkeypatch.setenv("YOURSPROTOP_WORKSPACE", str(copy_workspace()))

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["yoursprotop", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, *capsys.readouterr()

    return run


def answer(run, *arguments):
    code, output, messages = run(*arguments, "--json")
    assert code == 0, messages
    return json.loads(output)


def test_the_commands_take_a_folder_to_a_split_bundle(run, creatures, tmp_path):
    fitted = answer(run, "fit", creatures / "train", "--name", "birds", "--backbone", BACKBONE)
    assert (fitted["photos"], len(fitted["classes"]), fitted["skipped"]) == (72, 6, [])
    ranked = answer(run, "detect", fitted["version"])["items"]
    split = answer(run, "split", "birds", "--auto", 2, "--method", "paper")
    assert [one["prototype"] for one in split["splits"]] == [one["prototype"] for one in ranked[:2]]
    assert [len(one["into"]) for one in split["splits"]] == [2, 2]
    metrics = answer(run, "evaluate", split["version"])
    assert metrics["accuracy"] > 0.6
    assert metrics["purity"] is None

    photo = min((creatures / "test").glob("*/*"))
    (explained,) = answer(run, "explain", split["version"], photo, "--out", tmp_path)["items"]
    assert Image.open(explained["picture"]).format == "PNG"
    answer(run, "export", split["version"], tmp_path / "birds.safetensors")
    exported = yoursprotop.load(tmp_path / "birds.safetensors").predict(photo)
    assert (exported.label, exported.score) == (
        explained["label"],
        pytest.approx(explained["score"], abs=1e-2),
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("fit {empty} --name new", "holds no photos"),
        ("fit {empty}/missing --name new", "does not exist"),
        ("fit {photos} --name creatures", "already taken"),
        ("fit {photos} --name a/b", "slash"),
        ("fit {photos} --name new --backbone nope", "'nope' is neither"),
        ("detect caf\udce9", r"caf\\xe9"),
        ("evaluate nope", "no version or model 'nope'"),
        ("evaluate creatures --workspace {empty}/missing", "no workspace at"),
        ("explain creatures {photos}/creatures.json", "creatures.json: The file is not a picture"),
        ("export creatures {photos}/creatures.json", "exists already"),
    ],
)
def test_a_mistake_exits_with_its_cause_and_prints_no_result(
    run, tmp_path, creatures, arguments, cause
):
    words = (word.format(empty=tmp_path, photos=creatures) for word in arguments.split())
    code, output, messages = run(*words, "--json")
    assert (code, output) == (1, "")
    assert cause in messages


def test_help_imports_nothing_heavy():
    probe = (
        "import sys, yoursprotop.cli.main; print({'torch', 'ray', 'fastapi'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", probe], text=True) == "set()\n"


def test_the_demo_ends_on_a_link_that_opens_a_split_model(tmp_path, creatures):
    command = [COMMAND, "demo", creatures, "--backbone", BACKBONE, "--port", "0", "--json"]
    environment = {**os.environ, "YOURSPROTOP_WORKSPACE": str(tmp_path), "YOURSPROTOP_TOKEN": ""}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as demo:
        try:
            address, _, token = json.loads(demo.stdout.readline())["login"].partition("/#token=")
            headers = {"Authorization": f"Bearer {token}"}
            api = httpx.Client(
                base_url=f"{address}/api/v1", headers=headers, timeout=60, trust_env=False
            )
            (model,) = api.get("/models").json()["items"]
            history = api.get(f"/models/{model['id']}/versions").json()["items"]
        finally:
            demo.terminate()
    assert [version["kind"] for version in history] == ["fit", "auto_split"]
