from itertools import product

import numpy as np
import pytest
from PySide6.QtWidgets import QInputDialog, QLineEdit

from linviz.core.data.generators import Recipe, blank, generate
from linviz.core.training.settings import Settings
from linviz.core.training.study import Study
from tests.ui.driver import RIGHT, SHIFT

POINTS = [(-2, -1), (-1, -2), (2, 1), (1, 2)]


@pytest.fixture
def four(launch):
    data = blank().added(POINTS[:2], 0).added(POINTS[2:], 1)
    return launch(Study(data, Settings(start=(0, 1, -1))))


def is_red(colour):
    return colour[0] > colour[2] + 10


def test_it_opens_playing_on_a_sample(app):
    app.act("play")
    app.wait_until(lambda: app.frame.step > 0)
    assert app.session.playback.playing and len(app.data) == 60


def test_clicked_points_are_learnt_and_shaded(launch):
    app = launch(Study(blank(), Settings()))
    assert app.window.banner.diagnosis.kind == "no-points"
    for place in POINTS[2:]:
        app.click(place)
    assert app.window.banner.diagnosis.kind == "one-class"
    app.remedy("Place “blue” points")
    for place in POINTS[:2]:
        app.click(place)
    assert app.data.x == pytest.approx(np.array(POINTS[2:] + POINTS[:2]), abs=0.03)
    assert app.frame.classifier.predict(app.data).tolist() == [1, 1, 0, 0]
    assert is_red(app.colour_at((3, 3))) and not is_red(app.colour_at((-3, -3)))


def test_the_run_follows_a_drag_which_is_one_undo_step(four):
    before, final = four.session.study, four.frame.run.final
    four.drag((2, 1), (0, 0), (-2, -2), release=False)
    four.settle()
    assert four.frame.quality == "exact" and four.frame.run.experiment.data is four.data
    assert not np.allclose(four.frame.run.final, final)
    assert four.frame.run.path[0].tolist() == [[0, 1, -1]]
    four.release()
    assert four.data.x[2] == pytest.approx([-2, -2], abs=0.03)
    four.press("Ctrl+Z")
    assert four.session.study == before and four.session.document.undo_label is None
    four.press("Ctrl+Shift+Z")
    assert four.data.x[2] == pytest.approx([-2, -2], abs=0.03)


def test_points_placed_after_clearing_show_a_learnt_boundary(four):
    four.press("Home", "Ctrl+Del")
    four.click((1, 1))
    four.press("1")
    four.click((-1, -1))
    assert four.frame.step == four.frame.run.steps > 0


def test_the_data_view_suits_data_that_arrived_while_it_was_hidden(app):
    app.window.workspace.toggle_alone("top right")
    app.act("sample-topics")
    app.press("M")
    assert app.view("data").isVisible() and len(app.view("data").places) == len(app.data)


def test_escape_abandons_a_drag(four):
    before = four.session.study
    four.drag((2, 1), (0, 0), release=False)
    four.press("Esc")
    four.release()
    assert four.session.study == before


def test_remove_and_flip(four):
    four.click((2, 1), button=RIGHT)
    assert four.data.x.tolist() == [[-2, -1], [-1, -2], [1, 2]]
    four.click((-2, -1), modifier=SHIFT)
    four.push("tool-flip")
    four.click((1, 2))
    assert four.data.labels.tolist() == [1, 0, 0]


def test_a_misclassified_point_is_ringed(four):
    def ink(step):
        four.session.playback.seek(step)
        widget, point = four.locate((1, 2))
        return (
            four.pixels(widget)[point.y() - 11 : point.y() + 12, point.x() - 11 : point.x() + 12].sum(2) < 300
        ).sum()

    assert ink(0) > 10 + ink(200)


def test_spray_and_erase_are_one_step_each(four):
    four.push("tool-spray")
    four.drag((-1, 1), (0, 1.5))
    sprayed = len(four.data)
    assert sprayed > 8 and set(four.data.labels[4:]) == {1}
    four.push("tool-erase")
    four.drag((-2, -1), (-1, -2))
    assert len(four.data) == sprayed - 2 and 0 not in four.data.labels
    four.press("Ctrl+Z", "Ctrl+Z")
    assert len(four.data) == 4


def test_box_select_then_move_and_delete(four):
    four.press("S")
    four.drag((0.5, 0.5), (2.3, 2.3))
    assert four.frame.selection.tolist() == [2, 3]
    four.drag((2, 1), (1, 1))
    assert four.data.x[2:] == pytest.approx(np.array([[1, 1], [0, 2]]), abs=0.03)
    four.press("Del")
    assert four.data.labels.tolist() == [0, 0] and not len(four.frame.selection)
    four.press("Ctrl+Del")
    assert len(four.data) == 0


def test_pan_zoom_and_fit_keep_equal_scales_and_the_points(four):
    plot, before = four.view("data").plot, four.session.study
    home = plot.extent
    four.drag((0, 0), (1, 0))
    assert plot.extent.left == pytest.approx(home.left - 1, abs=0.03)
    four.wheel((0, 0), 3)
    assert plot.extent.top - plot.extent.bottom < 0.7 * (home.top - home.bottom)
    across, up = plot.pixels((1, 1)) - plot.pixels((0, 0))
    assert across == pytest.approx(-up)
    four.press("0")
    assert plot.extent == pytest.approx(home) and four.session.study == before


def test_one_feature_is_just_as_editable(launch):
    app = launch(Study(blank(1), Settings()))
    app.click((2, 0.2))
    app.click((-2, -1))
    assert app.data.labels.tolist() == [1, 0]
    app.drag((2, 1), (3, 0.5))
    assert app.data.x[:, 0] == pytest.approx([3, -2], abs=0.03)
    assert -2 < -app.frame.weights[0, 0] / app.frame.weights[0, 1] < 3
    assert app.session.landscape_jobs.plane.labels == ("b", "ω")
    app.drag((3, 1), (3, -1))
    assert app.data.labels.tolist() == [0, 0]


def test_the_boundary_is_moved_and_turned_by_hand(four):
    four.press("Home", "H")
    four.drag((1, 1), (1, 0))
    assert four.settings.start == pytest.approx((-1, 1, -1), abs=0.05)
    four.press("Ctrl+Z")
    four.drag((2, 0), (0, 2))
    assert four.settings.start == pytest.approx((0, 1, 1), abs=0.05)
    assert four.frame.step == 0


def test_points_are_placed_and_moved_by_keyboard(four):
    four.press("1", "K", "Right", "Right", "Return")
    x, y = four.data.x[4]
    assert x > 0.1 and abs(y) < 0.05 and four.data.labels[4] == 0
    four.press("Shift+Up", "F")
    assert four.data.x[4, 1] > y + 0.05 and four.data.labels[4] == 1
    four.press("PgDown", "Del")
    assert four.data.x[0].tolist() == [-1, -2]
    four.press("Esc", "Left")
    assert four.frame.step == four.frame.run.steps - 1


def test_a_third_class_gets_a_region_of_its_own(four):
    four.press("+")
    four.click((-2, 2))
    assert four.data.classes[2] == "green" and four.frame.run.errors[-1] == 0
    red, green, blue = four.colour_at((-1.7, 1.7))
    assert green > red + 10 and green > blue
    four.press("F2")
    four.type(four.window.findChild(QInputDialog).findChild(QLineEdit), "<b>&x")
    assert four.data.classes[2] == "<b>&x"
    assert four.window.commands["class-3"].text() == "<b>&&x"


@pytest.mark.parametrize("toggle", ["normal", "distances", "levels", "widest_margin", "trail", "bayes", "shading"])
@pytest.mark.parametrize("features", [1, 2])
def test_each_geometry_toggle_changes_the_picture(launch, toggle, features):
    app = launch(Study(generate(Recipe(count=12, features=features)), Settings()))
    before = app.pixels(app.view("data"))
    app.act(toggle)
    assert (app.pixels(app.view("data")) != before).any(axis=2).sum() > 60
    app.act(toggle)
    assert (app.pixels(app.view("data")) == before).all()


def test_the_batch_lights_up(four):
    def orange(place):
        widget, point = four.locate(place)
        around = four.pixels(widget)[point.y() - 14 : point.y() + 15, point.x() - 14 : point.x() + 15]
        found = np.abs(around - (0xE0, 0x8A, 0)).sum(axis=2) < 60
        # All round it, unlike a boundary that passes by.
        return all(found[down, across].any() for down, across in product((slice(12), slice(17, None)), repeat=2))

    four.choose("optimizer", "sgd")
    four.type("batch", "1")
    four.push("shuffle")
    four.press("Home")
    assert [orange(place) for place in POINTS] == [True, False, False, False]
    four.press("Right")
    assert [orange(place) for place in POINTS] == [False, True, False, False]


def test_more_features_are_sliced_or_projected(launch):
    app = launch(Study(generate(Recipe("overlapping", features=5)), Settings(optimizer="newton")))
    switch = app.window.workspace.view("data")
    app.choose(switch.axes[0], 0)
    app.choose(switch.axes[1], 4)
    assert app.view("data").plot.y.label == "x₅"
    means = app.data.x.mean(axis=0)
    app.click((-2.2, 2.2))
    assert app.data.x[-1] == pytest.approx([-2.2, *means[1:4], 2.2], abs=0.04)
    app.choose(switch.projection, "distance")
    view, w = app.view("data"), app.frame.weights[0]
    assert view.places[:, 0] == pytest.approx((w[0] + app.data.x @ w[1:]) / np.linalg.norm(w[1:]))
    app.click(view.places[7])
    assert app.frame.selection.tolist() == [7]


def test_a_document_is_read_on_selection(app):
    app.act("sample-messages")
    app.press("End")
    view = app.view("data")
    row = int(view.places[:, 0].argmax())
    app.click(view.places[row])
    assert view.reader.toPlainText() == app.data.texts[row]


def test_many_points_get_a_marked_preview_and_then_the_exact_run(launch):
    app = launch(Study(generate(Recipe("overlapping", count=20_000)), Settings(steps=20)))
    seen = []
    readout = app.window.sidebar.readout.values["cost"]
    app.session.changed.connect(lambda: seen.append((app.frame.quality, app.view("data").mark, readout.text())))
    app.click(app.data.x[app.data.x[:, 0].argmax()], button=RIGHT)
    assert ("preview", "preview from a sample", "–") in seen
    assert seen[-1][:2] == ("exact", "") and len(app.frame.run.experiment.data) == 19_999
