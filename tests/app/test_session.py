import numpy as np
import pytest

from linviz.app import document
from linviz.app.session import Session
from linviz.core.generators import Recipe, generate
from linviz.core.settings import Settings
from linviz.core.study import Study
from linviz.core.training import fit


@pytest.fixture
def open_session(qtbot):
    sessions = []

    def open_session(points=60, **settings):
        sessions.append(Session(Study(generate(Recipe("overlapping", points)), Settings(**settings))))
        return sessions[-1]

    yield open_session
    for session in sessions:
        session.close()


def nudge(session, by, gesture=False):
    session.edit("Move", lambda study: study.edited(study.data.moved([0], study.data.x[0] + by)), gesture)


def test_a_burst_of_moves_ends_on_the_last_one(open_session):
    session = open_session(5_000, steps=30)
    for _ in range(20):
        nudge(session, 1, gesture=True)
    session.document.commit("Move")
    session.settle()
    assert session.frame.quality == "exact"
    assert np.array_equal(session.frame.run.path, fit(session.study.experiment()).path)
    session.document.undo()
    assert session.document.undo_label is None and not session.document.modified


def test_stopping_behind_a_preview_keeps_the_exact_steps(open_session, qtbot):
    session = open_session(400_000, steps=100_000, tolerance=0, step_length=0.01)
    qtbot.waitUntil(lambda: session.frame.quality == "preview" and session.runner.job.progress > 3e-4, timeout=30_000)
    session.runner.stop()
    run = session.frame.run
    assert (session.frame.quality, run.outcome, len(run.experiment.data)) == ("exact", "stopped", 400_000)
    assert run.steps > 0


def test_the_playhead_keeps_its_step_or_the_end(open_session):
    session = open_session(steps=20)
    session.set("Steps", steps=40)
    session.settle()
    assert session.frame.step == 40
    session.playback.seek(7)
    nudge(session, 1)
    session.settle()
    assert session.frame.step == 7


def test_pins_are_not_run_again_for_a_change_of_settings(open_session):
    session = open_session()
    session.edit("Pin", lambda study: study.anchored().pinned("first"))
    session.settle()
    pinned = session.frame.pinned[0].run
    session.set("λ", lam=0.1)
    session.settle()
    assert session.frame.pinned[0].run is pinned


def test_undo_forgets_its_oldest_steps_when_the_data_is_large(open_session, monkeypatch):
    monkeypatch.setattr(document, "_UNDO_BYTES", 6 * 60 * 17)
    session = open_session(steps=1)
    for _ in range(10):
        nudge(session, 1)
    newest, undone = session.study.data.x[0, 0], 0
    while session.document.undo_label:
        session.document.undo()
        undone += 1
    assert undone == 5 and session.study.data.x[0, 0] == pytest.approx(newest - 5)
