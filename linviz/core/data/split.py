"""The training and test points of an experiment."""

from weakref import WeakValueDictionary

import numpy as np

from linviz.core.arrays import Mask, frozen
from linviz.core.data.dataset import Dataset
from linviz.core.features.scaling import Scaling
from linviz.core.lazy import lazy
from linviz.core.objective.design import Design, design_of


class Split:
    """A seeded, stratified holdout, and what depends on the points alone."""

    def __init__(self, data: Dataset, holdout: float, seed: int, standardize: bool) -> None:
        self.data = data
        self._holdout, self._seed, self._standardize = holdout, seed, standardize

    @lazy
    def held_out(self) -> Mask:
        """Marks the test points. Every class keeps at least one point for training."""
        held = np.zeros(len(self.data), dtype=bool)
        if self._holdout:
            # A point's lot depends on its row alone, so moving or adding points does not reshuffle the split.
            lots = np.random.default_rng([self._seed, 1]).random(len(held))
            for label in np.flatnonzero(self.data.counts):
                rows = np.flatnonzero(self.data.labels == label)
                count = min(int(self._holdout * len(rows) + 0.5), len(rows) - 1)
                held[rows[np.argpartition(lots[rows], count)[:count]]] = True
        return frozen(held)

    @lazy
    def train(self) -> Dataset:
        return self.data if self.test is None else self.data.subset(~self.held_out)

    @lazy
    def test(self) -> Dataset | None:
        return self.data.subset(self.held_out) if self._holdout and self.held_out.any() else None

    @lazy
    def scaling(self) -> Scaling:
        """Of the training points alone, so that nothing leaks from the test points."""
        return Scaling.of(self.train.x)

    @lazy
    def train_design(self) -> Design:
        return self.design(self.train)

    def design(self, points: Dataset) -> Design:
        return design_of(points.x, self.scaling if self._standardize else None)


_alive: WeakValueDictionary[tuple[int, float, int, bool], Split] = WeakValueDictionary()


def split_of(data: Dataset, holdout: float, seed: int, standardize: bool) -> Split:
    """Experiments on the same points share one split for as long as any of them lives."""
    key = (id(data), holdout, seed if holdout else 0, standardize)
    return _alive.setdefault(key, Split(data, *key[1:]))
