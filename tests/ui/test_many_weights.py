"""With very many weights the start, the plane and the map all arrive later, from threads."""

import numpy as np
import pytest
from PySide6.QtTest import QTest

from linviz.core.training.fitting import fit
from linviz.core.training.settings import Settings
from linviz.core.training.study import Study
from tests.core.samples import wordy
from tests.ui.driver import LEFT
from tests.ui.figures import words_in


@pytest.mark.parametrize("name", ["data", "landscape", "surface"])
def test_a_view_waits_for_the_first_run_and_ignores_clicks(app, name):
    app.view(name)
    app.session.load("Load", wordy())
    view, study = app.window.workspace.view(name), app.session.study
    view = getattr(view, "inner", view)
    canvas = view.canvas.viewport()
    assert app.frame.blank and app.session.landscape_jobs.plane is None
    assert "updating…" in words_in(view)
    QTest.mouseClick(canvas, LEFT, pos=canvas.rect().center())
    assert app.session.study is study
    app.settle()
    assert "updating…" not in words_in(view)
    assert np.array_equal(app.frame.run.path, fit(study.experiment()).path)


def test_the_map_keeps_its_old_path_marked_until_the_new_one_is_charted(launch):
    app = launch(Study(wordy(), Settings(steps=5)))
    view, old = app.view("landscape"), app.frame.run
    app.session.set("Steps", steps=9)
    app.session.runner.job.finish()
    assert (app.frame.quality, app.frame.run.steps) == ("exact", 9)
    assert view.frame.run is old and "updating…" in words_in(view)
    app.settle()
    assert view.frame is app.frame and "updating…" not in words_in(view)
    ending = view.plane.weights(*view.jobs.path(app.frame.run)[-1])
    assert np.allclose(ending, app.frame.run.trained[-1])


def test_stopping_before_the_first_step_keeps_the_true_start(app):
    app.session.load("Load", wordy())
    app.session.runner.stop()
    app.settle()
    run = app.frame.run
    assert (app.frame.quality, run.outcome, run.steps) == ("exact", "stopped", 0)
    assert np.array_equal(run.final, fit(app.session.study.experiment()).path[0])
