import numpy as np
import pytest
from PySide6.QtCore import QRectF

from linviz.core.data.generators import Recipe, generate
from linviz.core.training.settings import Settings
from linviz.core.training.study import Study
from linviz.ui.plot.labels import along
from linviz.ui.plot.sketch import Sketch
from linviz.ui.views.landscape.map import MapView
from tests.ui.exporting import open_dialog, save
from tests.ui.figures import words_in


def overlapping(**settings):
    return Study(generate(Recipe("overlapping")), Settings(**settings))


@pytest.mark.parametrize("start", [(0.5, 1.5, -3), (0.5, 2, 6), (0.5, -2, 1.5)])
def test_names_keep_off_the_path(launch, monkeypatch, start):
    view = launch(overlapping(start=start, lam=0.05, step_length=0.5)).view("landscape")
    areas, text = {}, Sketch.text

    def noted(sketch, point, words, *args, **kwargs):
        areas[words] = text(sketch, point, words, *args, **kwargs)
        return areas[words]

    monkeypatch.setattr(Sketch, "text", noted)
    words_in(view)
    path = along(view.plot.pixels(view.jobs.path(view.frame.run)), 2000)
    for area in (areas["start"], areas.get("minimum") or areas["lowest here"]):
        assert area.isValid()
        assert not any(area.intersects(QRectF(x - 1, y - 1, 2, 2)) for x, y in path.tolist())


def test_the_steps_to_come_stand_out(app):
    view = app.view("landscape")
    app.press("Home")
    widget, point = app.locate(view.jobs.path(app.frame.run)[30], "landscape")
    column = app.pixels(widget)[point.y() - 6 : point.y() + 7, point.x()].mean(axis=1)
    assert np.median(column) - column.min() > 60


def test_it_says_when_the_step_has_left_the_map(launch):
    app = launch(overlapping(lam=1, step_length=10))
    assert "this step is off the map" in words_in(app.view("landscape"))
    app.press("Home")
    assert "this step is off the map" not in words_in(app.view("landscape"))


def test_a_kernel_s_minimum_is_called_the_minimum(launch):
    study = Study(generate(Recipe("moons", 100)), Settings()).changed(kernel="rbf", optimizer="auto", lam=0.003)
    assert "minimum" in words_in(launch(study).view("landscape"))


@pytest.mark.parametrize("view", ["landscape", "surface"])
def test_no_minimum_is_marked_where_one_class_stands_apart(launch, view):
    app = launch()
    app.act("sample-iris")
    app.type("lam", "0")
    app.settle()
    assert app.frame.run.outcome == "converged"
    assert not {"minimum", "lowest here"} & set(words_in(app.view(view)))
    app.type("lam", "0.01")
    app.settle()
    assert "minimum" in words_in(app.view(view))


def test_an_exported_map_has_the_window_s_range_whatever_its_shape(launch, monkeypatch, tmp_path):
    app = launch(overlapping(lam=0.05))
    app.wheel(app.session.landscape_jobs.path(app.frame.run)[-1], 2, "landscape")
    painted = []
    monkeypatch.setattr(MapView, "paint_figure", lambda view, painter: painted.append(view.plot.extent))
    save(app, open_dialog(app, view="landscape", size=(900, 300)), tmp_path / "map.png")
    assert painted[-1] == pytest.approx(app.view("landscape").plot.extent)
