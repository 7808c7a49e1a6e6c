"""Minima that plain steps do not reach: beside outliers, and on kinks."""

import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, sparse
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

import linviz
from linviz.core.optimizers.newton import Newton
from linviz.core.optimizers.wide_newton import WideNewton
from linviz.core.training.fitting import fit
from linviz.storage.opening import new_study
from tests.core.definitions import least_cost
from tests.core.samples import blobs, dataset, documents, experiment, run, weights_of
from tests.core.training.test_awkward_problems import cost_and_least


def with_far(data, size, labels, store=np.asarray):
    return dataset(store(np.vstack([data.x, [[size, 0]] * len(labels)])), [*data.labels, *labels])


def peer(x, labels):
    return LogisticRegression(C=1e12, tol=1e-12, solver="newton-cg").fit(x, labels)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("optimizer", ["newton", "lbfgs"])
@pytest.mark.parametrize("store", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(("size", "standardize"), [(1e8, False), (1e8, True), (-1e20, False), (1e100, False)])
def test_a_far_point_on_its_own_side_changes_nothing(size, standardize, store, optimizer, classes):
    data = blobs(classes=classes)
    model = peer(data.x, data.labels)
    found = run(with_far(data, size, model.predict([[size, 0]]), store), optimizer=optimizer, standardize=standardize)
    assert found.outcome == "converged"
    assert_allclose(found.final, weights_of(model), atol=1e-5)


@pytest.mark.parametrize("optimizer", ["newton", "lbfgs"])
@pytest.mark.parametrize("size", [1e9, 1e30])
@pytest.mark.parametrize("labels", [[1], [0, 1]])
def test_a_far_point_on_the_wrong_side_takes_its_feature_out_of_use(labels, size, optimizer):
    data = blobs()
    found = run(with_far(data, size, labels), optimizer=optimizer)
    assert found.outcome == "converged"
    assert_allclose(found.final[:, [0, 2]], weights_of(peer(data.x[:, 1:], data.labels)), atol=1e-5)


@pytest.mark.parametrize(("classes", "columns", "labels"), [(2, 2, [0, 1]), (3, 2, [0, 1, 2]), (5, 1, [0, 3])])
def test_a_code_for_gaps_gives_the_same_minimum_however_many_nines_it_has(classes, columns, labels):
    """Such rows fix a sum of some weights, or a difference of two classes', and leave the rest to the other points."""
    data = blobs(90, features=3, classes=classes)

    def coded(code):
        rows = np.zeros((len(labels), 3))
        rows[:, :columns] = code
        return np.vstack([data.x, rows]), np.append(data.labels, labels)

    found = linviz.fit(*coded(999_999_999))
    milder = coded(99_999)
    _, least = cost_and_least(*milder, linviz.fit(*milder).w)
    assert found.stop == "converged"
    assert found.cost == pytest.approx(least, abs=2e-5)
    with warnings.catch_warnings(action="ignore", category=linviz.ConvergenceWarning):
        rough = linviz.fit(*coded(999_999_999), optimizer="lbfgs")
    assert rough.stop != "converged" or rough.cost == pytest.approx(found.cost)


@pytest.mark.parametrize("label", [0, 1])
def test_least_squares_finds_its_minimum_beside_a_code_in_two_columns(label):
    data = blobs(features=3)
    x = np.vstack([data.x, [1e9, 1e9, 0]])
    y = np.append(data.labels, label)
    design = np.column_stack([np.ones(len(x)), x])
    best, *_ = np.linalg.lstsq(design, 2.0 * y - 1)
    assert_allclose(linviz.fit(x, y, cost="least-squares").w[0], best, atol=1e-5)


@pytest.mark.parametrize("optimizer", ["newton", "lbfgs", "gd"])
def test_values_that_standardizing_rounds_together_never_pass_for_converged(optimizer):
    assert run(with_far(blobs(), 1e40, [0]), optimizer=optimizer, standardize=True).outcome == "step-limit"


def test_ordinary_features_have_no_outliers():
    rng = np.random.default_rng(0)
    x = np.column_stack([rng.lognormal(0, 2, 900), rng.random(900) < 0.01, np.ones(900), rng.normal(1e9, 1, 900)])
    for data in (dataset(x, np.arange(900) % 2), documents()):
        assert not len(experiment(data).outliers.columns)


@pytest.mark.parametrize("lam", [0, 0.01])
@pytest.mark.parametrize(("cost", "classes"), [("hinge", 2), ("hinge", 3), ("summed-hinge", 3), ("squared-hinge", 3)])
def test_with_nothing_chosen_a_cost_with_kinks_reaches_its_minimum(cost, classes, lam):
    data = blobs(30, classes=classes)
    found = linviz.fit(data.x, data.labels, cost=cost, lam=lam)
    assert (found.stop, found.settings["optimizer"]) == ("converged", "auto")
    assert found.cost == pytest.approx(least_cost(data, cost, lam), abs=1e-5)


@pytest.mark.parametrize("seed", range(6))
def test_an_unpenalized_hinge_on_awkward_columns_converges_at_the_linear_programs_minimum(seed):
    rng = np.random.default_rng(seed)
    plain = rng.normal(size=(100, 8))
    labels = rng.permutation(100) % 5
    x = (plain + 30 * plain[:, :2] @ rng.normal(size=(2, 8)) + 100) * 10.0 ** rng.integers(-2, 3, 8)
    found = linviz.fit(x, labels, cost="summed-hinge")
    assert found.stop == "converged"

    # The unknowns are the weights, and a slack for each lead.
    each = np.eye(5)
    pairs = [(point, own, rival) for point, own in zip(plain, labels, strict=True) for rival in set(range(5)) - {own}]
    leads = [np.kron(each[own] - each[rival], [1, *point]) for point, own, rival in pairs]
    costs = np.append(np.zeros(45), np.full(400, 1 / 100))
    bounds = [(None, None)] * 45 + [(0, None)] * 400
    least = optimize.linprog(costs, -np.hstack([leads, np.eye(400)]), -np.ones(400), bounds=bounds).fun
    assert found.cost == pytest.approx(least, abs=1e-5)


def test_the_hinge_reaches_its_minimum_on_many_words():
    data = documents(100, 2_500)
    found = fit(new_study(data, {"cost": "hinge", "lam": 0.01}).experiment())
    assert found.outcome == "converged" and found.steps < 300
    best = weights_of(SVC(kernel="linear", C=0.5, tol=1e-9).fit(data.x.toarray(), data.labels))
    assert found.costs[-1] == pytest.approx(found.experiment.objective.evaluate(best).cost, rel=1e-4)


@pytest.mark.parametrize("store", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("settings", [{}, {"bias": "none"}, {"bias": "penalized", "standardize": True}], ids=str)
@pytest.mark.parametrize("classes", [2, 4])
def test_newton_among_the_points_takes_newtons_step(classes, settings, store):
    data = documents(20, 40, classes)
    objective = experiment(dataset(store(data.x.toarray()), data.labels), lam=0.01, **settings).objective
    here = objective.evaluate(objective.project(np.full(objective.shape, 0.02)))
    assert_allclose(WideNewton(objective).direction(here, 1, 1), Newton(objective).direction(here, 1, 1), atol=1e-9)


@pytest.mark.parametrize("chosen", [{"optimizer": "gd"}, {"step_length": 0.1}, {"step_rule": "diminishing"}])
def test_a_chosen_method_or_step_is_kept(chosen):
    assert new_study(blobs(), {"cost": "hinge", **chosen}).settings.optimizer == "gd"


def test_a_run_whose_gradient_still_falls_has_not_stalled():
    """Each step takes 1% off the gradient. The cost stops changing a thousand steps before that is small enough."""
    found = run(blobs(), optimizer="newton", step_length=0.01, tolerance=1e-11, steps=10_000)
    assert found.outcome == "converged"
    assert_allclose(found.final, run(blobs(), optimizer="newton", tolerance=1e-11).final, atol=1e-9)


def test_least_squares_that_rounding_has_stuck_is_not_said_to_diverge():
    near = blobs(features=1)
    stuck = run(
        dataset([*near.x[:, 0], 1e8], [*near.labels, 1]), cost="least-squares", optimizer="newton", degree=2, steps=20
    )
    assert stuck.outcome != "diverged" and stuck.costs[-1] <= stuck.costs[0]
