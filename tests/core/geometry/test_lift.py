import numpy as np
import pytest

from linviz.core.data.generators import Recipe, generate
from linviz.core.geometry.lift import Lift, cells_above_zero, why_no_lift
from linviz.core.training.experiment import Experiment
from linviz.core.training.settings import Settings


def features_of(inputs=2, **settings):
    return Experiment(generate(Recipe("xor", 20, features=inputs)), Settings(**settings)).features


@pytest.mark.parametrize(
    ("terms", "axes"),
    [
        (("x1*x2", "x2", "x1"), ["x1", "x2", "x1*x2"]),
        (("x1*x2",), ["x1", "x2", "x1*x2"]),
        (("x1^2", "x2^2"), ["x1^2", "x2^2", ""]),
        (("x2", "x1^2", "sin(x2)"), ["x1^2", "x2", "sin(x2)"]),
        (("x1^2", "x2^2", "x1*x2"), ["x1^2", "x2^2", "x1*x2"]),
    ],
)
def test_a_flat_score_among_the_axes_is_the_classifiers(terms, axes):
    lift, rng = Lift(features_of(terms=terms)), np.random.default_rng(0)
    x, w = rng.normal(size=(9, 2)), rng.normal(size=(3, len(terms) + 1))
    a, b = x.T
    known = {"x1": a, "x2": b, "x1*x2": a * b, "x1^2": a * a, "x2^2": b * b, "sin(x2)": np.sin(b), "": 0 * a}
    flat = lift.weights(w)
    assert lift.names == axes and np.allclose(lift.of(x).T, [known[name] for name in axes])
    assert np.allclose(flat[:, :1] + flat[:, 1:] @ lift.of(x).T, w[:, :1] + w[:, 1:] @ [known[t] for t in terms])


def test_it_says_what_it_needs():
    assert why_no_lift(features_of(terms=("x1*x2",))) is None
    assert "x1, x2, x1*x2" in why_no_lift(features_of())
    assert "not 5" in why_no_lift(features_of(degree=2))
    assert "two inputs" in why_no_lift(features_of(3, terms=("x1*x2",)))


def test_cut_cells_cover_a_disc():
    places = np.stack(np.meshgrid(*[np.linspace(-1, 1, 25)] * 2), axis=-1)
    cells = cells_above_zero(places, 0.8 - np.hypot.reduce(places, axis=-1))
    x, y = cells.edges.reshape(-1, 8, 2).T
    area = (x * np.roll(y, -1, axis=0) - y * np.roll(x, -1, axis=0)).sum() / 2
    assert area == pytest.approx(np.pi * 0.64, rel=0.005) and np.hypot(x, y).max() <= 0.8 + 1e-9
