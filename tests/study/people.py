"""A researcher and a participant, as their calls to a real server."""

import csv
import io
import secrets
import time

from tests.calls import MODEL, Calls

CODE = "C0DE &1"


def halves(step):
    patches = sorted(patch["id"] for patch in step["patches"])
    return {patch: "AB"[2 * place >= len(patches)] for place, patch in enumerate(patches)}


def all_alike(step):
    return {patch["id"]: "A" for patch in step["patches"]}


def usual(step):
    """Finds every gallery mixed, sorts it in halves, and approves of every split."""
    if step["kind"] == "label":
        return halves(step)
    if step["kind"] == "check":
        return next(option for option in step["options"] if option in step["text"])
    return "inconsistent" if step["kind"] == "judge" else True


class Study:
    def __init__(self, server, prototypes=2, **options):
        self.server = server
        chosen = Calls(server.api).prototypes(options.get("version", MODEL), order="importance")
        self.asked = {
            "name": "Creatures",
            "version": MODEL,
            "completion_code": CODE,
            "prototypes": [one["id"] for one in chosen if one["photos"] >= 10][:prototypes],
            **options,
        }
        self.created = server.call("POST", "/studies", json=self.asked)
        self.path = f"/studies/{self.created['id']}"

    def send(self, method, path="", **request):
        return self.server.api.request(method, self.path + path, **request)

    def call(self, method, path="", **request):
        return self.server.call(method, self.path + path, **request)

    def get(self, path="", **query):
        return self.call("GET", path, params=query)

    def rows(self, file="answers.csv", **query):
        return list(csv.DictReader(io.StringIO(self.send("GET", f"/{file}", params=query).text)))

    def knock(self, external_id=None, **more):
        body = {"external_id": external_id or secrets.token_hex(6), **more}
        with self.server.client() as anyone:
            return anyone.post(f"{self.path}/participants", json=body)

    def join(self, external_id=None, **more):
        response = self.knock(external_id, **more)
        assert response.status_code == 201, response.text
        return Person(self.server, response.json()["token"])


class Person:
    def __init__(self, server, token):
        self.token = token
        self.id = token.partition(".")[0]
        self.http = server.client(token)
        self.seen = []

    @property
    def step(self):
        return Calls(self.http).get("/participant/step")

    def send(self, step, answer, **more):
        return self.http.put(f"/participant/steps/{step['id']}", json={"answer": answer, **more})

    def answer(self, step, answer, **more):
        response = self.send(step, answer, **more)
        assert response.status_code == 200, response.text
        self.seen.append(step)
        return response.json()

    def go(self, until="done", answering=usual):
        step, deadline = self.step, time.monotonic() + 120
        while step["kind"] != until:
            assert step["kind"] != "done" and time.monotonic() < deadline, step
            if step["kind"] == "waiting":
                time.sleep(0.02)
                step = self.step
            else:
                step = self.answer(step, answering(step))
        return step

    def saw(self, kind):
        return [step for step in self.seen if step["kind"] == kind]
