import numpy as np
import pytest
from numpy.testing import assert_allclose

from linviz.core.errors import InputError
from linviz.core.training.settings import Settings
from tests.core.samples import blobs, run

RARE = blobs(90).subset(np.flatnonzero((np.arange(90) % 2 == 0) | (np.arange(90) < 20)))


def test_the_test_cost_ignores_the_weights():
    plain, weighted = (run(RARE, holdout=0.3, steps=0, class_weights=each) for each in (None, "balanced"))
    assert plain.test_costs[0] == weighted.test_costs[0] and plain.costs[0] != weighted.costs[0]


def test_batches_of_one_still_feel_the_weights():
    settings = {"class_weights": (1, 9), "lam": 0.1}
    found = run(RARE, optimizer="sgd", batch=1, step_length=0.01, steps=3300, **settings)
    assert_allclose(found.final, run(RARE, optimizer="newton", **settings).final, atol=0.05)


def test_naive_bayes_weights_only_its_priors():
    plain, weighted = (run(RARE, model="naive-bayes", class_weights=each).final for each in (None, (2, 10)))
    assert_allclose(weighted - plain, [[np.log(5), 0, 0]], atol=1e-12)


@pytest.mark.parametrize("given", ["1, 5", ("1", "5"), [1, 5], np.array([1.0, 5.0])])
def test_a_list_may_be_typed_or_given(given):
    assert Settings(class_weights=given).class_weights == (1, 5)


@pytest.mark.parametrize("given", ["even", (1, 0), (1, -1), (1, np.nan), 3, {0: 1, 1: 2}, (1, 2, 3), ""])
def test_bad_weights_are_refused(given):
    with pytest.raises(InputError, match="class weights"):
        run(RARE, class_weights=given)
