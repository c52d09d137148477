"""The Compose files as `docker-compose config` reads them. It needs no Docker engine."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
SECRETS = {
    name: f"{name}-value"
    for name in ("YOURSPROTOP_TOKEN", "YOURSPROTOP_CLUSTER_TOKEN", "POSTGRES_PASSWORD")
}


@pytest.fixture
def configured(installed, tmp_path):
    program = installed(shutil.which("docker-compose"), "docker-compose")
    (tmp_path / "empty").touch()  # in place of a developer's .env

    def run(*overrides, secrets=SECRETS):
        files = [f"--file={name}" for name in ("docker-compose.yml", *overrides)]
        return subprocess.run(
            [program, f"--env-file={tmp_path / 'empty'}", *files, "config"],
            cwd=ROOT,
            env={"PATH": os.environ["PATH"], **secrets},
            capture_output=True,
            text=True,
        )

    return run


def services(result):
    assert result.returncode == 0, result.stderr
    return yaml.safe_load(result.stdout)["services"]


def test_only_the_web_port_is_published_and_on_loopback(configured):
    found = services(configured())
    assert [name for name, service in found.items() if "ports" in service] == ["web"]
    assert "127.0.0.1" in str(found["web"]["ports"])
    assert not set(found["web"]["networks"]) & set(found["worker"]["networks"])


@pytest.mark.parametrize("absent", SECRETS)
def test_no_secret_has_a_default(configured, absent):
    refused = configured(secrets={**SECRETS, absent: ""})
    assert refused.returncode and absent in refused.stderr


def test_workers_share_the_files_and_the_clusters_token_and_no_other_secret(configured):
    found = services(configured("docker-compose.gpu.yml"))
    api, worker = found["api"], found["worker"]
    assert (worker["volumes"], worker["image"]) == (api["volumes"], api["image"])
    assert [name for name in SECRETS if SECRETS[name] in str(worker)] == [
        "YOURSPROTOP_CLUSTER_TOKEN"
    ]
    assert "container_name" not in worker
    assert worker["deploy"]["resources"]["reservations"]["devices"][0]["capabilities"] == ["gpu"]
