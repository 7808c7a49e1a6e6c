import numpy as np
import pytest

from linviz.core.arrays import condensed


@pytest.mark.parametrize("length", [0, 2, 500, 70_001])
def test_condensed_rows_keep_the_length_of_every_mixture(length):
    rng = np.random.default_rng(0)
    rows, mixtures = rng.normal(size=(3, length)), rng.normal(size=(5, 3))
    short = condensed(rows)
    assert short.shape == (3, min(length, 3))
    np.testing.assert_allclose(np.linalg.norm(mixtures @ short, axis=1), np.linalg.norm(mixtures @ rows, axis=1))
