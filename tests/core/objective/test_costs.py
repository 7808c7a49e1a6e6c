import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from linviz.core.features.scaling import Scaling
from linviz.core.objective.costs import COSTS
from tests.core.samples import blobs, documents, experiment, numerical_gradient


def sigma(z, j):
    return math.exp(z[j]) / sum(map(math.exp, z))


def hinge(z, y):
    return max(z[j] + (j != y) for j in range(len(z))) - z[y]


OF_MARGIN = {
    "perceptron": lambda m: max(0, -m),
    "softmax": lambda m: math.log(1 + math.exp(-m)),
    "cross-entropy": lambda m: -math.log(1 / (1 + math.exp(-m))),
    "hinge": lambda m: max(0, 1 - m),
    "squared-hinge": lambda m: max(0, 1 - m) ** 2,
    "per-class-logistic": lambda m: 2 * math.log(1 + math.exp(-m)),
}
OF_SCORES = {
    "perceptron": lambda z, y: max(z) - z[y],
    "softmax": lambda z, y: math.log(sum(map(math.exp, z))) - z[y],
    "cross-entropy": lambda z, y: -math.log(sigma(z, y)),
    "hinge": hinge,
    "squared-hinge": lambda z, y: hinge(z, y) ** 2,
    "per-class-logistic": lambda z, y: (
        -sum(math.log(sigma(z, j) if j == y else 1 - sigma(z, j)) for j in range(len(z)))
    ),
}


def somewhere(data):
    return np.random.default_rng(1).normal(size=data.shape)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("cost", COSTS)
def test_the_objective_is_the_written_definition(cost, classes):
    data = blobs(classes=classes)
    w = somewhere(data)
    points = [(w[:, 0] + w[:, 1:] @ x, int(y)) for x, y in zip(data.x, data.labels, strict=True)]
    each = [OF_MARGIN[cost](z[0] * (2 * y - 1)) if classes == 2 else OF_SCORES[cost](z, y) for z, y in points]
    objective = experiment(data, cost=cost, lam=0.3).objective
    expected = np.mean(each) + 0.3 * np.sum(w[:, 1:] ** 2)
    assert objective.evaluate(w).cost == pytest.approx(expected, rel=1e-12)
    assert objective.costs(np.stack([2 * w, w]))[1] == pytest.approx(expected, rel=1e-12)
    assert objective.evaluate(w).errors == sum((z[0] > 0 if classes == 2 else z.argmax()) != y for z, y in points)


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("data", [blobs(), blobs(classes=3), documents(words=4, classes=3)], ids=["2", "3", "sparse"])
@pytest.mark.parametrize("cost", COSTS)
def test_derivatives_match_differences(cost, data, standardize):
    w = somewhere(data)
    objective = experiment(data, cost=cost, lam=0.3, standardize=standardize).objective
    gradient = numerical_gradient(lambda v: objective.evaluate(v).cost, w)
    assert_allclose(objective.evaluate(w).gradient.ravel(), gradient, atol=1e-7)
    if COSTS[cost].convex(len(w)):
        objective = experiment(data, cost=cost, standardize=standardize).objective
        hessian = numerical_gradient(lambda v: objective.evaluate(v).gradient.ravel(), w)
        assert_allclose(objective.curvature(w, Scaling.identity(len(data.features))), hessian, atol=1e-7)


@pytest.mark.parametrize("classes", [2, 3])
def test_blocks_add_up_to_the_whole(classes):
    few = blobs(classes=classes)
    many = few.subset(np.tile(np.arange(len(few)), 700))
    w, plain = somewhere(few), Scaling.identity(2)
    small, large = experiment(few).objective, experiment(many).objective
    assert len(large.blocks) > 1
    assert large.evaluate(w).errors == 700 * small.evaluate(w).errors
    assert_allclose(large.evaluate(w).gradient, small.evaluate(w).gradient)
    assert_allclose(large.costs(w[None]), small.evaluate(w).cost)
    assert_allclose(large.curvature(w, plain), small.curvature(w, plain))


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(("cost", "times"), [("softmax", 1), ("per-class-logistic", 2)])
def test_far_from_the_data_a_logistic_cost_is_a_ramp_and_is_not_clipped(cost, times, classes):
    data = blobs(classes=classes)
    w = 1e8 * somewhere(data)
    found, ramp = (experiment(data, cost=name).objective.evaluate(w) for name in (cost, "perceptron"))
    assert np.isfinite(found.gradient).all()
    if times == 1 or classes == 2:
        assert found.cost == pytest.approx(times * ramp.cost)
    else:
        assert ramp.cost < found.cost <= 2 * ramp.cost


@pytest.mark.parametrize("classes", [2, 3])
def test_the_perceptron_can_leave_zero(classes):
    data = blobs(classes=classes)
    here = experiment(data, cost="perceptron").objective.evaluate(np.zeros(data.shape))
    assert (here.cost, here.errors) == (0, len(data))
    assert np.abs(here.gradient).max() > 0.1
