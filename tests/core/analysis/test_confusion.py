from itertools import product

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix

from linviz.core.analysis.confusion import confused_rows, confusions
from linviz.core.data.generators import Recipe, generate
from linviz.core.training.experiment import Experiment
from linviz.core.training.settings import Settings
from linviz.core.work import complete
from tests.core.samples import shape_of


def test_counts_over_several_blocks_agree_with_scikit_learn():
    data = generate(Recipe("clusters", count=70_000))
    experiment, w = Experiment(data, Settings(holdout=0.3)), np.random.default_rng(0).normal(size=shape_of(data))
    predicted, held = (data.x @ w[:, 1:].T + w[:, 0]).argmax(axis=1), experiment.split.held_out
    expected = [confusion_matrix(data.labels[rows], predicted[rows]) for rows in (~held, held)]
    assert np.array_equal(complete(confusions(experiment, experiment.classifier(w))), expected)
    rows = complete(confused_rows(experiment, experiment.classifier(w), (1, 1, predicted[-1])))
    assert np.array_equal(rows, np.flatnonzero(held & (data.labels == 1) & (predicted == predicted[-1])))


@pytest.mark.parametrize("classes", [2, 4])
def test_a_cell_selects_as_many_as_it_counts_when_scores_tie(classes):
    data = generate(Recipe("clusters", classes=classes))
    experiment, w = Experiment(data, Settings()), np.zeros(shape_of(data))
    (counts,) = complete(confusions(experiment, experiment.classifier(w)))
    assert counts.trace() == 0
    for cell in product(range(classes), repeat=2):
        assert len(complete(confused_rows(experiment, experiment.classifier(w), (0, *cell)))) == counts[cell]
