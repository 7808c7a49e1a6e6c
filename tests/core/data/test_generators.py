import numpy as np
import pytest

from linviz.core.data.generators import GENERATORS, Recipe, generate
from linviz.core.errors import InputError
from linviz.core.separation.verdict import separation
from linviz.core.training.experiment import Experiment
from linviz.core.training.settings import Settings
from linviz.core.work import complete


@pytest.mark.parametrize("features", [1, 2, 3, 7])
@pytest.mark.parametrize("kind", GENERATORS)
def test_a_recipe_gives_the_same_usable_points_every_time(kind, features):
    for count in (3, 61):
        data = generate(Recipe(kind, count, features=features)).checked()
        assert data.x.shape == (count, features) and data.counts.all()
        assert data.digest == generate(Recipe(kind, count, features=features)).digest
        assert data.digest != generate(Recipe(kind, count, features=features, seed=1)).digest


@pytest.mark.parametrize("features", [1, 2, 3])
@pytest.mark.parametrize("seed", range(3))
def test_the_names_tell_the_truth(seed, features):
    def verdict(kind, noise=1.0):
        return complete(separation(generate(Recipe(kind, 100, noise, seed, features))))

    assert verdict("separable") == verdict("separable", noise=100) == "complete"
    assert verdict("overlapping") == verdict("xor") == verdict("outlier") == "none"


def test_the_special_cases_are_special():
    assert list(generate(Recipe("unbalanced", 100)).counts) == [90, 10]
    assert np.corrcoef(generate(Recipe("correlated", 200)).x.T)[0, 1] > 0.7
    spread = generate(Recipe("badly-scaled")).x.std(axis=0)
    assert spread[0] > 500 * spread[1]
    assert len(generate(Recipe("clusters", classes=12)).classes) == 12


@pytest.mark.parametrize("bad", [{"kind": "spiral"}, {"count": 1}, {"noise": -1}, {"features": 0}, {"classes": 99}])
def test_a_bad_recipe_is_refused(bad):
    with pytest.raises(InputError, match="generator"):
        generate(Recipe(**bad))


@pytest.mark.parametrize(("kind", "degree"), [("circles", 2), ("moons", 3), ("spirals", 7)])
def test_a_curved_shape_needs_its_degree(kind, degree):
    data = generate(Recipe(kind, 100, 0.5))
    assert complete(separation(data)) == "none"
    products = Experiment(data, Settings(degree=degree)).features.train
    assert complete(separation(products)) == "complete"


def test_a_tenth_of_the_labels_are_flipped():
    clean, flipped = (generate(Recipe(kind, 100)) for kind in ("separable", "flipped"))
    assert np.array_equal(clean.x, flipped.x) and (clean.labels != flipped.labels).sum() == 10
