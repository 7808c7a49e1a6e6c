import numpy as np
import pytest

from linviz.core.training.settings import Settings
from linviz.core.training.study import Study
from linviz.sources.samples import load_sample


def test_the_bars_move_with_the_timeline_on_a_still_axis(app):
    view = app.view("weights")
    reach = view.reach
    assert reach >= np.abs(app.frame.run.path).max()
    app.press("Home")
    assert view.panels[0].bars == [("bias b", 0.5), ("x₁", -2), ("x₂", 1.5)]
    assert view.reach == reach


def test_a_hinges_early_steps_do_not_dwarf_its_final_bars(app):
    app.act("sample-topics")
    app.choose("cost", "hinge")
    view = app.view("weights")
    app.press("End")
    longest = np.abs(app.frame.weights[:, 1:]).max()
    assert longest <= view.reach <= 1.5 * longest
    app.press("Home", *["Right"] * 10)
    assert view.reach >= app.frame.weights[:, 1:].max() > 2 * longest


def test_each_class_has_weights_in_the_data_units_or_by_spread(launch):
    app = launch(Study(load_sample("penguins"), Settings(standardize=True, steps=10)))
    view, w = app.view("weights"), app.frame.weights

    def shown():
        return np.array([[value for _, value in panel.bars] for panel in view.panels])

    assert shown() == pytest.approx(w)
    app.push(view.per_spread)
    assert shown()[:, 1:] == pytest.approx(w[:, 1:] * app.data.x.std(axis=0))


def test_many_features_show_the_strongest_and_scroll_to_the_rest(launch):
    app = launch(Study(load_sample("breast-cancer"), Settings(standardize=True, steps=10)), size=(1280, 720))
    view = app.view("weights")
    order = [app.data.features[n] for n in np.argsort(-np.abs(app.frame.weights[0, 1:] * app.data.x.std(axis=0)))]
    names = [name for name, _ in view.panels[0].bars[1:]]
    assert names == order[: len(names)]
    assert view.which == f"strongest {len(names)} of 30 features"
    view.canvas.setFocus()
    app.press("PgDown", "PgDown", "PgDown")
    assert view.panels[0].bars[-1][0] == order[-1]
    app.wheel((0.5, 0.5), 1, "weights")
    assert view.panels[0].bars[-1][0] == order[-2]


@pytest.mark.parametrize("sample", ["messages", "topics"])
def test_documents_show_the_words_that_most_favour_each_class(launch, sample):
    app = launch(Study(load_sample(sample), Settings(model="naive-bayes")))
    omega = app.frame.weights[:, 1:]
    rows = [(omega[0], -1), (omega[0], 1)] if len(omega) == 1 else [(row, 1) for row in omega]
    for panel, (row, sign) in zip(app.view("weights").panels, rows, strict=True):
        assert [sign * value for _, value in panel.bars] == sorted(sign * row, reverse=True)[: len(panel.bars)]
        assert all(row[app.data.features.index(word)] == value for word, value in panel.bars)


def test_the_strongest_words_owe_little_to_the_random_start(launch):
    app = launch(Study(load_sample("messages"), Settings(steps=20)))
    start = app.frame.run.classifier_at(0).w[0, 1:]
    bars = [bar for panel in app.view("weights").panels for bar in panel.bars[:5]]
    assert bars and all(abs(start[app.data.features.index(word)]) < abs(value) / 2 for word, value in bars)
