import numpy as np
import pytest
from numpy.testing import assert_allclose

from linviz.core.objective.costs import COSTS
from linviz.core.objective.small_objective import SmallObjective
from tests.core.samples import blobs, dataset, experiment, run


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("features", [1, 2, 5])
@pytest.mark.parametrize("cost", COSTS)
def test_it_gives_the_answers_of_the_general_objective(cost, features, standardize):
    small = experiment(blobs(features=features), cost=cost, lam=0.2, standardize=standardize).objective
    general = small.with_loss(small.loss)
    assert isinstance(small, SmallObjective) and not isinstance(general, SmallObjective)
    rng = np.random.default_rng(0)
    for size in (0, 0.1, 1, 1e3):
        w = size * rng.normal(size=(1, features + 1))
        ours, theirs = small.evaluate(w), general.evaluate(w)
        assert (ours.cost, ours.errors) == (pytest.approx(theirs.cost, rel=1e-14), theirs.errors)
        assert_allclose(ours.gradient, theirs.gradient, rtol=1e-13, atol=1e-15)
        assert_allclose(small.standard_curvature(w), general.standard_curvature(w), rtol=1e-12, atol=1e-15)


@pytest.mark.parametrize("optimizer", ["gd", "newton"])
def test_repeating_the_points_until_they_are_many_changes_no_step(optimizer):
    few = blobs()
    small, large = (run(data, optimizer=optimizer) for data in (few, few.subset(np.tile(np.arange(60), 100))))
    assert not isinstance(large.experiment.objective, SmallObjective)
    assert_allclose(small.path, large.path, rtol=1e-9)


@pytest.mark.parametrize("apart", [1, 1e-2, 1e-3, 1e-5, 0])
def test_newtons_step_is_the_least_squares_one_however_alike_two_features_are(apart):
    data = blobs()
    x = np.column_stack([data.x[:, 0], data.x[:, 0] + apart * data.x[:, 1]])
    x = np.column_stack([np.ones(60), (x - x.mean(axis=0)) / x.std(axis=0)])
    # At w = 0 the Hessian is XᵀX/4P and the gradient is −Xᵀy/2P.
    expected = np.linalg.lstsq(x, 2 * (2.0 * data.labels - 1), rcond=1e-9)[0]
    taken = run(dataset(x[:, 1:], data.labels), optimizer="newton", start=(0, 0, 0), steps=1).directions[1, 0]
    assert_allclose(taken, expected, rtol=1e-4 if apart == 1e-5 else 1e-8, atol=1e-9)
