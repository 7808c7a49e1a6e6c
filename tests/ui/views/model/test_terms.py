import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from linviz.core.data.generators import Recipe, generate
from linviz.core.notation import number
from linviz.core.training.settings import Settings
from linviz.core.training.study import Study
from tests.ui.driver import LEFT, PLAIN
from tests.ui.figures import svg_of, words_in
from tests.ui.views.test_with_features import mixed_table, texts

XOR = generate(Recipe("xor", 40))


def over(app, name):
    view = app.view("terms")
    tile = view.tiles[name]
    return view.canvas.viewport(), QPoint(round(tile.left + tile.width / 2), round(tile.top + 20))


def click(app, name):
    widget, point = over(app, name)
    QTest.mouseClick(widget, LEFT, PLAIN, point)
    app.settle()


def test_a_click_solves_xor_as_one_undo_step(launch):
    app = launch(Study(XOR, Settings(steps=30)))
    click(app, "x1*x2")
    assert app.settings.terms == ("x1", "x2", "x1*x2") and not app.frame.classifier.wrong(XOR).any()
    view = app.view("terms")
    for step in (30, 2):
        app.session.playback.seek(step)
        assert number(app.frame.weights[0, 3], 3) in words_in(view)
    assert b"<image" not in svg_of(view)
    app.act("undo")
    assert app.settings.terms is None and words_in(view).count("off") == 3


def test_a_typed_term_stays_to_come_back_and_the_last_stays_on(launch):
    app = launch(Study(XOR, Settings(steps=5, terms=("sin(x1)", "x1 * x2"))))
    before = dict(app.view("terms").tiles)
    click(app, "sin(x1)")
    click(app, "x1 * x2")
    assert app.settings.terms == ("x1 * x2",) and app.view("terms").tiles == before
    click(app, "sin(x1)")
    assert set(app.settings.terms) == {"sin(x1)", "x1 * x2"}


def test_the_keyboard_switches_terms(launch):
    app = launch(Study(XOR, Settings(steps=5, degree=2)))
    app.view("terms").setFocus()
    app.press("Down", "Right", "Return")
    assert app.settings.terms == ("x1", "x1^2", "x1*x2", "x2^2") and app.frame.position == 5
    app.press("Return", "Esc", "Left")
    assert app.settings.terms is None and app.frame.position == 4


def test_hovering_shades_the_canvas_by_the_terms_share(launch):
    app = launch(Study(XOR, Settings(steps=30, degree=2)))
    app.move(*over(app, "x1"))
    app.settle()
    sign = np.sign(app.frame.weights[0, 1])
    for place in [(3, 0.8), (3, -0.8), (-3, 0.8)]:
        red, _, blue = app.colour_at(place)
        assert np.sign(red - blue) == sign * np.sign(place[0])
    app.hover((0, 0))
    assert not any("share" in words for words in words_in(app.view("data")))


def test_many_bumps_show_the_strongest_and_their_centres(launch):
    app = launch(Study(generate(Recipe("circles", 220)), Settings(steps=5, bumps=200)))
    view, features = app.view("terms"), app.frame.features
    strengths = np.abs(app.frame.weights[0, 1:]) * features.train.x.std(axis=0)
    assert list(view.tiles) == [features.names[at] for at in np.argsort(-strengths)[: len(view.tiles)]]
    assert any(words.startswith(f"strongest {len(view.tiles)} of 202") for words in words_in(view))
    assert "+ marks the centre of a bump" in words_in(app.view("data"))
    assert app.colour_at(app.data.x[features.terms.centre_rows[0]]).sum() < 330
    app.turn_wheel(*over(app, next(iter(view.tiles))), -1)
    assert features.names[strengths.argmax()] not in view.tiles


def test_among_many_a_term_that_is_switched_off_keeps_its_place(launch):
    app = launch(Study(generate(Recipe("xor", 40, features=20)), Settings(steps=5, degree=2)))
    name, tile = list(app.view("terms").tiles.items())[3]
    click(app, name)
    assert len(app.settings.terms) == 229 and app.view("terms").tiles[name] == tile


def test_categories_and_documents(launch):
    app = launch(Study(mixed_table(3), Settings(steps=5)))
    click(app, "area=south")
    assert app.frame.features.names == ("age", "pay", "area=west", "owner=yes")
    app.session.load("Load", texts(2))
    app.settle()
    assert "Documents have words" in " ".join(words_in(app.view("terms")))
