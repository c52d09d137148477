import os
import socket
import subprocess
import sys

from yoursprotop.service import models
from yoursprotop.store.workspace import Workspace

# The command, without the pauses between the hub's tries.
IMPATIENT = """
import time
time.sleep = lambda seconds: None
from yoursprotop.cli.main import main
main()
"""


def test_a_backbone_that_cannot_be_fetched_is_named_with_the_way_round(creatures, tmp_path):
    workspace = tmp_path / "workspace"
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        hub = {
            "HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}",
            "HF_HOME": str(tmp_path / "empty"),
            "HF_HUB_CACHE": str(tmp_path / "empty"),
            "NO_PROXY": "*",
        }
        fit = ["fit", creatures, "--name", "birds", "--backbone", "resnet18.a1_in1k"]
        ended = subprocess.run(
            [sys.executable, "-c", IMPATIENT, *fit, "--workspace", workspace],
            env={**os.environ, **hub},
            capture_output=True,
            text=True,
        )
    assert (ended.returncode, "Traceback" in ended.stderr) == (1, False)
    assert "weights of resnet18.a1_in1k could not be loaded" in ended.stderr
    assert "With no network, pass --backbone a folder" in ended.stderr
    opened = Workspace(workspace)
    assert (models.models(opened), opened.draft("birds").path.exists()) == ([], False)
