import csv
import json
import runpy

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

import linviz
from tests.ui.exporting import finish, name_file

CLICKS = {0: [(-2, -1), (-1, -2), (-1.5, 0.5), (0.5, -1.5)], 1: [(2, 1), (1, 2), (2.5, -0.2), (0, 2.2)]}


def click_menus(app, *titles):
    menu = app.window.menuBar()
    for title in titles:
        action = next(action for action in menu.actions() if action.iconText().startswith(title))
        QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
        if title != titles[-1]:
            app.wait_until(lambda menu=menu: QApplication.activePopupWidget() not in (None, menu))
            menu = QApplication.activePopupWidget()


def export(app, action, path):
    app.act(action)
    name_file(app, path)
    return finish(app)


def test_from_clicks_to_weights_that_classify_them(app, tmp_path):
    app.act("clear")
    assert not len(app.data)
    for label, places in CLICKS.items():
        app.press(str(label + 1))
        for place in places:
            app.click(place)
    click_menus(app, "File", "Export", "Weights")
    name_file(app, tmp_path / "mine")
    assert "mine.json" in finish(app)
    saved = json.loads((tmp_path / "mine.json").read_text(encoding="utf-8"))
    assert saved["points"] == 8 and saved["classes"] == ["blue", "red"]
    for label, places in CLICKS.items():
        assert ((np.array(places) @ saved["weights"] + saved["bias"] > 0) == label).all()


def test_every_format_has_the_weights_of_this_step(app, tmp_path):
    app.session.playback.seek(3)
    w = app.frame.weights[0].tolist()
    assert "step 3" in export(app, "export-weights", tmp_path / "w.npz")
    export(app, "export-weights", tmp_path / "w.csv")
    export(app, "export-script", tmp_path / "model")
    export(app, "export-path", tmp_path / "path")
    with np.load(tmp_path / "w.npz") as arrays:
        assert [arrays["bias"], *arrays["weights"]] == w
    assert [float(row["weight"]) for row in csv.DictReader((tmp_path / "w.csv").read_text().splitlines())] == w
    assert runpy.run_path(tmp_path / "model.py")["WEIGHTS"].tolist() == w[1:]
    path = np.loadtxt(tmp_path / "path.csv", delimiter=",", skiprows=1)
    assert len(path) == 201 and path[3, -3:].tolist() == w


def test_the_points_read_back(app, tmp_path):
    export(app, "export-points", tmp_path / "points")
    assert linviz.load(tmp_path / "points.csv").points == len(app.data)
    assert (np.loadtxt(tmp_path / "points.csv", delimiter=",", skiprows=1, usecols=(0, 1)) == app.data.x).all()


@pytest.mark.parametrize("name", ["export-weights", "export-script", "export-path", "export-points"])
def test_with_no_points_an_entry_says_why_not(app, name):
    app.act("clear")
    action = app.window.commands[name]
    assert not action.isEnabled() and "point" in action.toolTip()


def test_an_unfinished_run_is_not_exported(app):
    app.session.set("Steps", steps=1_000_000, step_length=1e-4)
    app.window.commands["export-weights"].trigger()
    assert "still being worked out" in app.window.notice.message.text()
    assert app.window.findChild(QFileDialog) is None


def test_a_name_with_a_dot_replaces_nothing_unasked(app, tmp_path):
    (tmp_path / "rate 0.1.json").write_text("old")
    assert "exists already" in export(app, "export-weights", tmp_path / "rate 0.1")
    assert (tmp_path / "rate 0.1.json").read_text() == "old"
