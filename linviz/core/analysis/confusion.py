"""The confusion matrices of an experiment's training and held-out points, counted a block at a time."""

from collections.abc import Iterator

import numpy as np

from linviz.core.arrays import Indices
from linviz.core.models.classifier import Classifier
from linviz.core.training.experiment import Experiment
from linviz.core.work import Work

_BLOCK = 30_000  # points


def _cells(experiment: Experiment, classifier: Classifier) -> Iterator[tuple[int, Indices]]:
    """The first row of each block, and each of its points' place in the flattened matrices."""
    data, held, count = experiment.data, experiment.split.held_out, len(experiment.data.classes)
    for begin in range(0, len(data), _BLOCK):
        rows = slice(begin, begin + _BLOCK)
        predicted = classifier.taken_for(data, rows if len(data) > _BLOCK else None)
        yield begin, np.ravel_multi_index((held[rows], data.labels[rows], predicted), (2, count, count))


def confusions(experiment: Experiment, classifier: Classifier) -> Work[Indices]:
    """Counts by true class (rows) and predicted class, of the training points and of any held-out ones."""
    count = len(experiment.data.classes)
    counts = np.zeros((2, count, count), dtype=int)
    for begin, cells in _cells(experiment, classifier):
        counts += np.bincount(cells, minlength=counts.size).reshape(counts.shape)
        yield begin / len(experiment.data)
    return counts if counts[1].any() else counts[:1]


def confused_rows(experiment: Experiment, classifier: Classifier, cell: tuple[int, int, int]) -> Work[Indices]:
    """The rows that one cell of `confusions` counts."""
    count, found = len(experiment.data.classes), [np.zeros(0, dtype=int)]
    for begin, cells in _cells(experiment, classifier):
        found.append(begin + np.flatnonzero(cells == np.ravel_multi_index(cell, (2, count, count))))
        yield begin / len(experiment.data)
    return np.concatenate(found)
