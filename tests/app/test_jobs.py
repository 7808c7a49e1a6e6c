import gc
import threading

import pytest
from PySide6.QtCore import QObject
from threadpoolctl import threadpool_info, threadpool_limits

from linviz.app.jobs import Derived, Jobs, at_once
from linviz.core.errors import InputError


@pytest.fixture
def jobs(qtbot):
    owner = QObject()
    jobs = Jobs(owner)
    yield jobs
    jobs.close()


def endless(closed):
    try:
        while True:
            yield 0.5
    finally:
        closed.set()


@pytest.mark.parametrize("heavy", [False, True])
def test_the_newest_request_wins_and_the_old_work_ends(jobs, qtbot, heavy):
    job, results, closed = jobs.job(), [], threading.Event()
    job.start(endless(closed), results.append, heavy=heavy)
    qtbot.waitUntil(lambda: job.progress == 0.5)
    job.start(at_once(lambda: "new"), lambda result: results.append((result, threading.current_thread())), heavy=heavy)
    qtbot.waitUntil(lambda: closed.is_set() and not job.busy and gc.isenabled())
    assert results == [("new", threading.main_thread())]


def test_blas_has_one_thread_only_while_a_worker_lives(jobs, qtbot):
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    qtbot.waitUntil(gc.isenabled)
    with threadpool_limits(2):
        before, during = threads(), []
        jobs.job().start(at_once(threads), during.append, heavy=True)
        qtbot.waitUntil(lambda: bool(during) and gc.isenabled())
        assert min(during[0], default=1) == 1 and threads() == before


@pytest.mark.parametrize("heavy", [False, True])
def test_a_refusal_is_announced_and_a_fault_is_raised(jobs, heavy):
    def failing(error):
        yield 0.0
        raise error

    job, said = jobs.job(), []
    jobs.refused.connect(said.append)
    job.start(failing(InputError("too big")), said.append, heavy=heavy)
    job.finish()
    assert said == ["too big"]
    job.start(failing(KeyError("bug")), said.append, heavy=heavy)
    with pytest.raises(KeyError):
        job.finish()
    assert not job.busy


@pytest.mark.parametrize("heavy", [False, True])
@pytest.mark.parametrize("kind", [type("Panic", (BaseException,), {}), SystemExit, KeyboardInterrupt, GeneratorExit])
def test_whatever_the_work_raises_ends_the_job(jobs, heavy, kind):
    def failing():
        yield 0.0
        raise kind

    job = jobs.job()
    job.start(failing(), pytest.fail, heavy=heavy)
    with pytest.raises(kind):
        job.finish()
    assert not job.busy


def test_a_derived_value_is_computed_once_a_key(jobs):
    made = []
    derived = Derived(jobs, lambda: None)
    for key in (1, 1, 2, 2):
        derived.ask(key, lambda key=key: at_once(lambda: made.append(key) or key))
        jobs.finish()
    assert (made, derived.value, derived.fresh) == ([1, 2], 2, True)


def test_a_thread_starts_only_once_the_present_event_is_dealt_with(jobs, qtbot):
    job, results, before = jobs.job(), [], set(threading.enumerate())
    job.start(at_once(threading.current_thread), results.append, heavy=True)
    assert job.busy and gc.isenabled() and set(threading.enumerate()) <= before
    qtbot.waitUntil(lambda: bool(results) and gc.isenabled())
    assert results[0] not in before
