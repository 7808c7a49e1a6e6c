"""The confusion matrices of an experiment's training and held-out points, counted a block at a time."""

from collections.abc import Iterator

import numpy as np

from linviz.core.arrays import Floats, Indices
from linviz.core.models.scores import class_scores, confusion, scores
from linviz.core.training.experiment import Experiment
from linviz.core.work import Work

_BLOCK = 30_000  # points


def _blocks(experiment: Experiment, w: Floats) -> Iterator[tuple[int, Floats, Indices, np.ndarray]]:
    """The first row of each block, and its scores, labels and marks of the held-out points."""
    data, held = experiment.data, experiment.split.held_out
    for begin in range(0, len(data), _BLOCK):
        rows = slice(begin, begin + _BLOCK)
        yield begin, scores(w, data.x if len(data) <= _BLOCK else data.x[rows]), data.labels[rows], held[rows]


def confusions(experiment: Experiment, w: Floats) -> Work[Indices]:
    """The training points' matrix, and the held-out points' if there are any."""
    count = len(experiment.data.classes)
    counts = np.zeros((2, count, count), dtype=int)
    for begin, z, labels, held in _blocks(experiment, w):
        for side, chosen in enumerate((~held, held)):
            counts[side] += confusion(z.compress(chosen, axis=1), labels[chosen])
        yield begin / len(experiment.data)
    return counts if counts[1].any() else counts[:1]


def confused_rows(experiment: Experiment, w: Floats, held_out: bool, true: int, predicted: int) -> Work[Indices]:
    """The rows that one cell counts."""
    found = [np.zeros(0, dtype=int)]
    for begin, z, labels, held in _blocks(experiment, w):
        rows = np.flatnonzero((labels == true) & (held == held_out))
        every = class_scores(z)[:, rows]
        # With the true class last, a tie goes to the rival, as it does in the matrix.
        order = np.append(np.delete(np.arange(len(every)), true), true)
        found.append(begin + rows[order[every[order].argmax(axis=0)] == predicted])
        yield begin / len(experiment.data)
    return np.concatenate(found)
