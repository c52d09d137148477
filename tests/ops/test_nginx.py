"""The deployment's own nginx configuration, in front of the API on PostgreSQL."""

import re
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from harness.postgres import free_port
from tests.calls import MODEL, Calls, problem
from tests.study.people import Study
from yoursprotop.api import guards, web
from yoursprotop.api.routers.models import MOST_UPLOAD_BYTES
from yoursprotop.api.routers.predictions import MOST_PHOTO_BYTES

CONFIGURATION = Path(__file__).parents[2] / "infra" / "nginx"


@pytest.fixture(scope="module")
def nginx(installed):
    return installed(shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin"), "nginx")


@contextmanager
def proxying(nginx, api_port, log):
    """Only the addresses and the folders differ from the container's."""
    port = free_port()
    with tempfile.TemporaryDirectory(dir="/tmp") as name, log.open("ab") as output:
        folder = Path(name)
        shutil.copytree(CONFIGURATION, folder, dirs_exist_ok=True)
        (folder / "html" / "assets").mkdir(parents=True)
        (folder / "html" / "index.html").write_text("the page")
        (folder / "html" / "assets" / "app-1.js").write_text("the script")
        text = (folder / "nginx.conf").read_text()
        for old, new in {
            "/tmp/": f"{folder}/",
            "listen 8080": f"listen 127.0.0.1:{port}",
            "api:8000": f"127.0.0.1:{api_port}",
            "resolver 127.0.0.11": "# resolver",
            "/usr/share/nginx/html": f"{folder}/html",
        }.items():
            assert old in text
            text = text.replace(old, new)
        (folder / "nginx.conf").write_text(text)
        arguments = ["-e", "stderr", "-c", folder / "nginx.conf", "-g", "daemon off;"]
        process = subprocess.Popen([nginx, *arguments], stdout=output, stderr=output)
        try:
            while not (folder / "nginx.pid").exists():
                assert process.poll() is None, log.read_text()
                time.sleep(0.02)
            with httpx.Client(
                base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=120
            ) as http:
                yield http
        finally:
            process.terminate()
            process.wait()


@pytest.fixture
def log(tmp_path):
    return tmp_path / "log"


@pytest.fixture
def front(nginx, postgres_server, log):
    with proxying(nginx, httpx.URL(postgres_server.url).port, log) as http:
        yield http


@pytest.fixture
def owner(front, postgres_server):
    with postgres_server.client(postgres_server.token) as http:
        http.base_url = front.base_url.join("/api/v1")
        yield Calls(http)


def test_the_web_app_has_the_headers_that_the_api_would_give_it(front):
    page, script = (
        front.get("/study/1", headers={"Accept": "text/html"}),
        front.get("/assets/app-1.js"),
    )
    assert (page.text, page.headers["cache-control"]) == ("the page", "no-store")
    assert script.headers["cache-control"] == web.FOR_GOOD
    assert "javascript" in script.headers["content-type"]
    assert page.headers["content-security-policy"] == web.POLICY
    absent = front.get("/assets/absent.js")
    assert absent.status_code == 404 and "cache-control" not in absent.headers
    for answer in (page, script, front.get("/readyz"), front.get("/docs")):
        assert answer.status_code == 200
        assert all(
            answer.headers[name.decode()] == value.decode() for name, value in guards.HEADERS
        )


def test_a_split_a_prediction_and_a_download_go_through(owner, creatures, tmp_path):
    version = owner.change(owner.split_of())["version"]
    large = tmp_path / "large.jpg"
    large.write_bytes(next(creatures.rglob("*.jpg")).read_bytes() + bytes(2 * guards.MIB))
    assert owner.predict(large, version)
    assert len(owner.http.get(f"/versions/{version}/bundle").content) > guards.MIB


@pytest.mark.parametrize(
    ("path", "most"),
    [
        ("/members", guards.DEFAULT_BODY_BYTES),
        (f"/versions/{MODEL}/predictions", MOST_PHOTO_BYTES),
        ("/models", MOST_UPLOAD_BYTES),
    ],
)
def test_the_limits_on_bodies_are_the_apis(front, path, most):
    def first_line(size):
        with socket.create_connection(("127.0.0.1", front.base_url.port), 30) as connection:
            head = f"POST /api/v1{path} HTTP/1.1\r\nHost: lab\r\nContent-Length: {size}\r\n"
            connection.sendall(f"{head}Expect: 100-continue\r\n\r\n".encode())
            return connection.makefile().readline()

    assert " 100 " in first_line(most)
    assert " 413 " in first_line(most + 1)


def test_an_upload_reaches_the_api_before_it_ends(front):
    with socket.create_connection(("127.0.0.1", front.base_url.port), 30) as connection:
        connection.sendall(
            b"POST /api/v1/models HTTP/1.1\r\nHost: lab\r\nContent-Length: 9999\r\n\r\nPK"
        )
        assert " 401 " in connection.makefile().readline()


def test_the_longest_wait_fits_in_the_proxys_patience(front):
    parameters = front.get("/openapi.json").json()["paths"]["/api/v1/models"]["post"]["parameters"]
    longest = next(one["schema"]["maximum"] for one in parameters if one["name"] == "wait")
    patience = re.search(r"proxy_read_timeout (\d+)s", (CONFIGURATION / "nginx.conf").read_text())
    assert int(patience[1]) > longest


def test_a_crowd_behind_one_address_joins_and_leaves_no_trace(front, postgres_server, log):
    study = Study(postgres_server)
    for number in range(50):
        body = {"external_id": f"platform-{number}"}
        assert front.post(f"/api/v1{study.path}/participants", json=body).status_code == 201
    picture = study.join().go("judge")["patches"][0]["url"]
    assert front.get(picture).headers["content-type"] == "image/jpeg"
    problem(front.post(picture, content=bytes(guards.MIB + 1)), 413)
    front.get("/assets/absent?PROLIFIC_PID=platform-1")
    front.get("/healthz")  # by its answer, the earlier ones are logged
    text = log.read_text()
    assert '"status":413' in text
    assert not any(private in text for private in ("127.0.0.1", "platform-", picture[-20:]))


def test_an_api_that_is_down_is_a_problem_document(nginx, log):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        with proxying(nginx, unanswered.getsockname()[1], log) as front:
            assert "does not answer" in problem(front.post("/api/v1/pictures/signature"), 503)
    assert "signature" not in log.read_text()
