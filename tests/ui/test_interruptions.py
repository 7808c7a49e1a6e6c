"""Drags that never see their release, and paints that come before a view has heard of a change."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from linviz.core.data.generators import Recipe, generate
from linviz.core.training.settings import Settings
from linviz.core.training.study import Study
from linviz.ui.views import VIEWS

AWAY = QPoint(700, 5)


def hold_a_point(app, tool):
    app.act(f"tool-{tool}")
    widget, point = app.locate(app.data.x[0])
    app.hold(widget, point, point + QPoint(20, 10), point + QPoint(40, 20))
    assert app.session.document.in_gesture
    return widget, point


@pytest.mark.parametrize("tool", ["place", "erase", "spray", "boundary"])
@pytest.mark.parametrize("tab", [True, False])
def test_lost_focus_or_a_menu_ends_a_drag_as_one_undo_step(app, tool, tab):
    before = app.session.study
    widget, point = hold_a_point(app, tool)
    dragged = app.session.study
    app.press("Tab", "Alt+D") if tab else app.open_menu(2)
    assert QApplication.activePopupWidget()
    app.let_go(AWAY)
    app.close_menus()
    for _ in range(3):
        app.move(widget, point := point + QPoint(15, -15))
    assert app.session.document.committed == app.session.study == dragged
    app.act("undo")
    assert app.session.study == before


def test_a_menu_ends_the_drag_of_a_slider(app):
    slider = app.widget("lam_slider")
    app.hold(slider, QPoint(60, 8), QPoint(120, 8))
    app.open_menu(2)
    app.let_go(AWAY)
    app.close_menus()
    assert not slider.isSliderDown() and app.session.document.committed.settings.lam > 0


@pytest.mark.parametrize("tool", ["place", "erase", "boundary"])
def test_data_that_arrives_under_a_drag_is_left_alone(app, tool):
    widget, point = hold_a_point(app, tool)
    app.session.load("Load", generate(Recipe("clusters", 300, classes=3)))
    loaded = app.session.study
    app.move(widget, point)
    app.let_go(AWAY)
    assert app.session.study == loaded


def test_a_view_can_be_painted_before_it_hears_of_a_change(launch):
    app = launch(Study(generate(Recipe("overlapping", 8)), Settings(steps=3)))
    app.session.load("Load", generate(Recipe("clusters", 40, classes=3)))
    for name in VIEWS:
        view = app.view(name)
        before = app.pixels(view)
        app.session.blockSignals(True)
        app.session.document.undo()
        painted = app.pixels(view)
        app.session.document.redo()
        app.session.blockSignals(False)
        app.session.changed.emit()
        app.settle()
        assert name in ("landscape", "surface") or (painted == before).all(), name  # those two hear from the landscape


def test_a_slider_gives_the_keyboard_back(app):
    app.slide("lam_slider", 0.2, 0.6)
    app.press("Home", "Right")
    assert app.frame.step == 1 and app.settings.lam > 0
