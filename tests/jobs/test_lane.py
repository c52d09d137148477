import queue
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from yoursprotop.errors import Busy
from yoursprotop.jobs.lane import Lane, Work


def order_run(parties, leaving=()):
    """The order in which one slot runs jobs that were all queued before it opened."""
    slots, ran, done = [0], [], threading.Semaphore(0)
    lane = Lane("jobs", lambda: slots[0], 100, 100, 1)
    for job, party in enumerate(parties):
        lane.enqueue(str(job), Work(party, lambda job=job: (ran.append(job), done.release())))
    for job in leaving:
        lane.leave(str(job))
    slots[0] = 1
    lane.dispatch()
    for _ in range(len(parties) - len(leaving)):
        done.acquire()
    lane.stop(wait=True)
    return ran


@given(st.lists(st.sampled_from("abcd"), max_size=30))
def test_nobody_has_a_second_turn_before_everybody_has_had_a_first(parties):
    ran = order_run(parties)
    turns = [parties[:job].count(parties[job]) for job in ran]
    assert sorted(ran) == list(range(len(parties)))
    assert turns == sorted(turns)


def test_a_job_that_leaves_never_runs():
    assert order_run("aabc", leaving=[0, 2]) == [1, 3]


def test_the_capacities_hold_under_a_rush_and_a_failed_store_gives_its_place_back():
    lane = Lane("jobs", lambda: 0, 5, 3, 1)

    def admitted(job):
        try:
            with lane.reserving(job, party=job[0]):
                return True
        except Busy:
            return False

    with pytest.raises(OSError, match="disk"), lane.reserving("a", "a"):
        raise OSError("disk")
    with ThreadPoolExecutor(8) as threads:
        assert sum(threads.map(admitted, [f"a{n}" for n in range(20)])) == 3
        assert sum(threads.map(admitted, [f"b{n}" for n in range(20)])) == 2


def test_one_persons_long_jobs_leave_a_slot_and_a_newcomer_is_next():
    lane, started = Lane("jobs", lambda: 2, 9, 9, 9), queue.Queue()
    gates = {name: threading.Event() for name in ("a1", "a2", "b1", "c1")}
    for name, gate in gates.items():
        lane.enqueue(name, Work(name[0], lambda n=name, g=gate: (started.put(n), g.wait()), True))
    try:
        assert {started.get(), started.get()} == {"a1", "b1"}
        gates["a1"].set()
        assert started.get() == "c1"
    finally:
        for gate in gates.values():
            gate.set()
