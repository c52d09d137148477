from contextlib import contextmanager, suppress

import psutil

from harness.server import Server
from tests.calls import Calls
from tests.study.people import CODE, Person, Study


@contextmanager
def stalled(server):
    """Its Ray workers stand still, so every split stays pending."""
    workers = [one for one in server.descendants() if one.name().startswith("ray::")]
    assert workers
    for worker in workers:
        worker.suspend()
    try:
        yield
    finally:
        for worker in workers:
            with suppress(psutil.NoSuchProcess):
                worker.resume()


def test_no_fault_loses_an_answer_or_keeps_anyone_from_their_code(restore_workspace, new_database):
    url = new_database()
    workspace, options = restore_workspace(url), ("--workers", "1", "--queue", "2")
    with Server(workspace, *options, database_url=url) as first:
        owner = Calls(first.api)
        rename = {"kind": "rename", "prototype": owner.prototypes()[0]["id"], "name": "Ear"}
        lost = owner.change(rename)["version"]
        study, broken = Study(first), Study(first, version=lost)
        impatient = Study(first, patience_seconds=0.01)

        leaver, overflowing = study.join(), study.join()
        with stalled(first):
            leaver.go("waiting")  # their two splits fill the queue
            overflowing.go("waiting")
            assert leaver.http.delete("/participant").json()["outcome"] == "withdrawn"
        overflowing.go()
        assert len(overflowing.saw("compare")) == 4

        people, late, unlucky = [study.join() for _ in range(3)], impatient.join(), broken.join()
        with stalled(first):
            assert late.go()["completion_code"] == CODE
            assert impatient.get("/results")["labelling"]["failed_splits"] == 2
            steps = [
                one.go(until)
                for one, until in zip(people, ["label", "waiting", "waiting"], strict=True)
            ]
            acknowledged = [(row["participant"], row["answer"]) for row in study.rows()]
            assert study.get()["people"]["pending_splits"] == 4
            first.kill()
    next(workspace.glob(f"models/*/versions/{lost}.*")).unlink()

    with Server(workspace, *options, database_url=url) as second:
        study.server = broken.server = second
        assert [(row["participant"], row["answer"]) for row in study.rows()] == acknowledged
        people = [Person(second, one.token) for one in people]
        assert people[0].step == steps[0]
        for person in people:
            assert person.go()["completion_code"] == CODE
            assert len(person.saw("compare")) == 4

        unlucky = Person(second, unlucky.token)
        assert (unlucky.go()["completion_code"], unlucky.saw("compare")) == (CODE, [])
        assert {row["split"] for row in broken.rows() if row["kind"] == "label"} == {"failed"}
        assert broken.get()["people"]["failed_splits"] == 2
