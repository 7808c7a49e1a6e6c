import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.ui.tables import click, enter, figures, open_editor, read, refusals, shown, sort, titles


def names(app):
    return [pin.name for pin in app.session.study.pins]


def test_without_pins_it_says_how_to_pin(app):
    view = app.view("runs")
    assert "Ctrl+P" in view.note.text()
    app.push(view.pin_button)
    assert shown(view, "run") == ["now: Softmax, GD", "Softmax, GD"]
    assert "own objective" in view.note.text()


def test_figures_are_those_of_the_timelines_step(app):
    app.act("compare-step-lengths")
    app.session.playback.seek(3)
    view = app.view("runs")
    x, y = np.column_stack([np.ones(60), app.data.x]), 2 * app.data.labels - 1
    weights = []
    for alpha in (1, 0.1, 10):
        w = np.array([0.5, -2, 1.5])
        for _ in range(3):
            w = w + alpha * (y / (1 + np.exp(y * (x @ w)))) @ x / 60
        weights.append(w)
    assert figures(view, "cost") == pytest.approx([np.logaddexp(0, -y * (x @ w)).mean() for w in weights], rel=1e-3)
    assert figures(view, "errors") == [(y * (x @ w) <= 0).sum() for w in weights]
    assert figures(view, "‖ω‖") == pytest.approx([np.hypot(*w[1:]) for w in weights], rel=1e-3)
    turns = [abs(np.angle(complex(*w[1:]) / complex(*weights[0][1:]), deg=True)) for w in weights[1:]]
    assert [read(text) for text in shown(view, "angle")[1:]] == pytest.approx(turns, rel=1e-2)
    assert "test" not in titles(view)


def test_endings_refusals_and_held_out_errors(app):
    app.act("compare-cures")
    view = app.view("runs")
    assert shown(view, "ended") == ["no minimum", "size limit", "converged", "converged"]
    app.session.set("Holdout", holdout=0.3)
    app.settle()
    assert shown(view, "test") == [str(app.frame.run.test_errors[app.frame.step]), "–", "–", "–"]
    app.session.set("Cost", cost="hinge")
    app.settle()
    assert shown(view, "ended")[0] == f"refused: {app.frame.run.experiment.refusal}"
    assert shown(view, "cost")[0] == "–"


def test_rename_take_back_and_unpin_are_one_undo_step_each(app):
    app.act("compare-step-lengths")
    app.session.playback.to_end()
    view, before, heard = app.view("runs"), app.session.study, refusals(app)
    assert open_editor(app, view, 0, "run") is None
    enter(app, view, 2, "run", "<b>bold</b>")
    enter(app, view, 2, "run", " ")
    assert names(app) == ["α = 0.1", "<b>bold</b>"]
    assert heard == ["A pinned run needs a name."]
    app.push(view.take_button)
    assert app.settings.step_length == 10
    app.session.select([0])
    click(app, view, 1, "cost")
    app.press("Del")
    assert names(app) == ["<b>bold</b>"]
    assert len(app.data) == 60
    app.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert app.session.study == before


def test_an_editor_stays_with_its_run_while_the_steps_go_by(app):
    app.act("compare-step-lengths")
    app.session.playback.seek(0)
    view = app.view("runs")
    sort(app, view, "cost")
    click(app, view, 1, "run")
    app.press("F2")
    editor = view.grid.editors.editor
    QTest.keyClicks(editor, "sl")
    app.session.playback.seek(50)
    app.settle()
    QTest.keyClicks(editor, "ow")
    QTest.keyClick(editor, Qt.Key.Key_Return)
    app.settle()
    assert names(app) == ["slow", "α = 10"]
    assert figures(view, "cost") == sorted(figures(view, "cost"))
