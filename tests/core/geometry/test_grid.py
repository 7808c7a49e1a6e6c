import numpy as np
import pytest

from linviz.core.data.generators import Recipe, generate
from linviz.core.geometry.extent import Extent
from linviz.core.geometry.lines import borders
from linviz.core.geometry.projection import Slice
from linviz.core.training.experiment import Experiment
from linviz.core.training.settings import Settings

VIEW = Extent(-3, 3, -3, 3)


def model(w, inputs=2, **settings):
    data = generate(Recipe("clusters", features=inputs, classes=max(len(w), 2)))
    return Slice(data, (0, 1)), Experiment(data, Settings(**settings)).classifier(np.array(w, dtype=float))


def test_a_circle_is_found():
    cut, classifier = model([[-4, 1, 1]], terms=("x1^2", "x2^2"))
    grid = cut.grid(VIEW, 80, 70)
    (ring,) = grid.borders(grid.scores(classifier))
    assert np.hypot(*ring.T) == pytest.approx(2, abs=0.002) and np.array_equal(ring[0], ring[-1])


def test_each_border_of_three_classes_comes_once_and_they_meet():
    turns = 2 * np.pi * np.arange(3) / 3 + 0.2
    cut, classifier = model(np.column_stack([np.zeros(3), np.cos(turns), np.sin(turns)]))
    grid = cut.grid(VIEW, 80, 80)
    curves = grid.borders(grid.scores(classifier))
    exact = borders(cut.lines(classifier), VIEW)
    length = sum(np.hypot(*np.diff(curve, axis=0).T).sum() for curve in curves)
    assert length == pytest.approx(np.hypot(*(exact[:, 1] - exact[:, 0]).T).sum() / 2, rel=0.01)


@pytest.mark.parametrize(
    ("term", "straight"),
    [("x1*x3", True), ("x3^2", True), ("0.1*x1 - x2/3", True), ("x1*x2", False), ("abs(x1 + 9999)", False)],
)
def test_a_boundary_that_is_straight_in_the_slice_is_a_line(term, straight):
    cut, classifier = model([[0.5, 2, -1]], 3, terms=(term, "x2"))
    lines = cut.lines(classifier)
    assert (lines is not None) == straight
    if straight:
        point = cut.data.unlabelled(cut.inputs_at(np.array([1.5, -2])))
        assert lines @ (1, 1.5, -2) == pytest.approx(classifier.scores(point)[0])
