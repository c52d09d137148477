import threading

import pytest
from sqlalchemy import true

from yoursprotop.errors import Unavailable
from yoursprotop.jobs.lane import Lane
from yoursprotop.schemas.changes import Outcome
from yoursprotop.service.jobs import Jobs
from yoursprotop.store.tables import OWNER, JobRow
from yoursprotop.store.workspace import Workspace


class LosesItsAnswer:
    """Its commit goes through, and the connection drops before it hears so."""

    seconds = 60

    def __init__(self, slots):
        self.lane = Lane("tests", lambda: slots, 1, 1, 1)
        self.cleaned = threading.Event()

    def is_long(self, request):
        return False

    def run(self, run):
        run.finish(lambda _: Outcome(version=run.id, summary="Made"))
        raise Unavailable("The database does not answer.")

    def clean_up(self, run, done):
        self.kept = done
        self.cleaned.set()


def submitted(folder, kind):
    jobs = Jobs(Workspace(folder).database, {"test": kind}, lambda: None)
    return jobs, jobs.submit(JobRow(member_id=OWNER, kind="test", title="test", request={})).id


def test_a_result_that_was_stored_is_never_cleaned_away(tmp_path):
    jobs, id = submitted(tmp_path, kind := LosesItsAnswer(slots=1))
    assert kind.cleaned.wait(30)
    assert (jobs.get(OWNER, id).state, kind.kept) == ("done", True)


def test_an_erased_job_leaves_the_queue_only_if_the_erasure_commits(tmp_path):
    jobs, id = submitted(tmp_path, kind := LosesItsAnswer(slots=0))
    with pytest.raises(Unavailable), jobs.database.writing() as session:
        jobs.erase(session, true())
        raise Unavailable
    assert (jobs.get(OWNER, id).state, kind.lane.described().waiting) == ("queued", 1)
    with jobs.database.writing() as session:
        jobs.erase(session, true())
    assert (jobs.is_pending(id), kind.lane.described().waiting) == (False, 0)
