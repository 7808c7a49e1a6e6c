"""Documents and wide tables, whose weights are too many for a Hessian."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC, LinearSVC

import linviz
from linviz.core.features.scaling import Scaling
from linviz.core.optimizers.automatic import LbfgsThenNewton
from linviz.core.optimizers.cost_floor import CostFloor
from linviz.core.optimizers.truncated_newton import TruncatedNewton
from linviz.resources import resource
from linviz.sources.python.points import dataset_of
from linviz.storage.opening import new_study
from tests.benchmarks.course_data import posts
from tests.core.samples import dataset, documents, experiment, weights_of


@pytest.mark.parametrize("store", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("cost", ["softmax", "least-squares"])
@pytest.mark.parametrize(
    "settings",
    [{}, {"bias": "none"}, {"bias": "penalized", "standardize": True}, {"class_weights": "balanced"}],
    ids=str,
)
def test_a_product_with_the_hessian_is_the_hessians(settings, cost, store):
    data = documents(20, 6, classes=3)
    objective = experiment(dataset(store(data.x.toarray()), data.labels), cost=cost, lam=0.01, **settings).objective
    w, v = np.random.default_rng(0).normal(size=(2, *objective.shape))
    hessian = objective.curvature(w, Scaling.identity(6)) + np.diag(objective.penalty.curvature(w).ravel())
    assert_allclose(objective.hessian_product(w)(v).ravel(), hessian @ v.ravel(), atol=1e-12)


def counts_of(found):
    return found.run.experiment.features.train.x


@pytest.mark.parametrize(
    ("settings", "peers"),
    [
        ({}, {}),
        ({"bias": "none"}, {"fit_intercept": False}),
        ({"class_weights": "balanced"}, {"class_weight": "balanced"}),
    ],
    ids=["plain", "no bias", "balanced"],
)
def test_many_words_and_classes_reach_scikit_learns_minimum_in_few_steps(settings, peers):
    texts, labels = posts(150, classes=4, vocabulary=1_000)
    found = linviz.fit(texts, labels, lam=0.01, **settings)
    assert found.run.outcome == "converged"
    assert found.steps < 20
    best = LogisticRegression(C=1 / (2 * 0.01 * 150), solver="newton-cg", tol=1e-9, **peers)
    assert_allclose(found.weights, best.fit(counts_of(found), labels).coef_, atol=1e-6)


@pytest.mark.parametrize("size", [1, 1e4])
def test_a_far_start_finds_the_same_minimum(size):
    texts, labels = posts(150, classes=4, vocabulary=1_000)
    near = linviz.fit(texts, labels, lam=0.01)
    start = size * np.random.default_rng(0).normal(size=near.path[0].shape)
    assert_allclose(linviz.fit(texts, labels, lam=0.01, start=start).weights, near.weights, atol=1e-6)


@pytest.mark.parametrize(
    ("settings", "method"),
    [
        ({"lam": 0.01}, TruncatedNewton),
        ({"lam": 0}, LbfgsThenNewton),
        ({"lam": 0.01, "l1_share": 0.5}, LbfgsThenNewton),
        ({"lam": 0.01, "unit_norm": True}, LbfgsThenNewton),
    ],
    ids=str,
)
def test_conjugate_gradients_are_kept_to_a_plain_l2_penalty(settings, method):
    wide = new_study(dataset_of(*posts(150, classes=4, vocabulary=1_000))[0], settings).experiment()
    assert type(wide.plan.optimizer(wide.objective)) is method


@pytest.mark.parametrize("store", [sparse.csr_array, np.asarray])
def test_the_hinge_of_several_classes_reaches_its_minimum(store):
    """Crammer and Singer's own solver counts the bias as a weight."""
    data = documents(60, 900, classes=3)
    x = data.x.toarray()
    found = linviz.fit(store(x), data.labels, cost="hinge", lam=0.01, bias="penalized")
    assert found.run.outcome == "converged"
    assert found.steps < 1_000
    best = LinearSVC(multi_class="crammer_singer", C=1 / (2 * 0.01 * 60), tol=1e-9).fit(x, data.labels)
    assert_allclose(found.w, weights_of(best), atol=1e-4)


def test_a_hinge_that_lbfgs_has_to_finish_converges_at_its_minimum():
    data = documents(330, 400, classes=10)
    found = linviz.fit(data.x, data.labels, cost="hinge", lam=0.01, bias="penalized")
    assert found.run.outcome == "converged"
    best = LinearSVC(multi_class="crammer_singer", C=1 / (2 * 0.01 * 330), tol=1e-7).fit(data.x, data.labels)
    assert found.cost == pytest.approx(found.run.experiment.objective.costs(weights_of(best)), abs=5e-6)


def test_the_floor_under_a_cost_rises_to_its_minimum_and_never_past_it():
    data = documents(30, 10, classes=3)
    objective = experiment(data, lam=0.01, bias="penalized").objective
    least = linviz.fit(data.x, data.labels, lam=0.01, bias="penalized")
    rng = np.random.default_rng(0)
    floor = CostFloor(objective)
    for scatter in (1, 1e-2, 1e-4):
        for _ in range(200):
            floor.add(objective.evaluate(least.w + scatter * rng.normal(size=objective.shape)))
        assert least.cost - 10 * scatter**2 < floor.value <= least.cost


@pytest.mark.parametrize("cost", ["hinge", "summed-hinge", "squared-hinge"])
def test_the_sample_of_topics_converges_with_any_hinge(cost):
    assert linviz.load(resource("samples", "topics.csv"), cost=cost, lam=0.001).stop == "converged"


def test_a_hinge_on_few_points_with_many_columns_reaches_its_minimum():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(40, 5)) @ rng.normal(size=(5, 400)) + rng.normal(size=(40, 400)) + 8
    labels = np.arange(40) % 2
    found = linviz.fit(x, labels, cost="hinge", lam=0.1)
    assert found.run.outcome == "converged"
    assert_allclose(
        found.weights, SVC(kernel="linear", C=1 / (2 * 0.1 * 40), tol=1e-9).fit(x, labels).coef_[0], atol=1e-4
    )


def test_a_penalty_that_is_lost_beside_huge_columns_does_not_stall_the_run():
    """Two points repeat each other with different labels, and each then costs 2."""
    x = 1e8 * np.random.default_rng(0).poisson(0.05, (12, 800))
    x[1] = x[2]
    found = linviz.fit(x, np.arange(12) % 3, cost="least-squares", lam=0.001, steps=300)
    assert found.run.outcome == "converged"
    assert found.cost == pytest.approx(4 / 12)
