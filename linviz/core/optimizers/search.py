"""Methods that only compare costs."""

import numpy as np

from linviz.core.arrays import Floats
from linviz.core.objective.objective import Evaluation
from linviz.core.optimizers.base import Optimizer


class _Search(Optimizer):
    def _directions(self, size: int, step: int) -> Floats:
        raise NotImplementedError

    def candidates(self, w: Floats, step: int, length: float) -> Floats:
        return self.objective.project(w + length * self._directions(w.size, step).reshape(-1, *w.shape), w)

    def direction(self, here: Evaluation, step: int, length: float) -> Floats:
        w = here.w
        directions = self._directions(w.size, step).reshape(-1, *w.shape)
        costs = self.objective.costs(self.objective.project(w + length * directions, w))
        best = np.where(np.isnan(costs), np.inf, costs).argmin()  # a candidate that overflows is never taken
        return directions[best] if costs[best] < here.cost else np.zeros_like(w)


class RandomSearch(_Search):
    def _directions(self, size: int, step: int) -> Floats:
        directions = np.random.default_rng([self.seed, 3, step]).normal(size=(20, size))
        return directions / np.linalg.norm(directions, axis=1, keepdims=True)


class CoordinateSearch(_Search):
    def _directions(self, size: int, step: int) -> Floats:
        return np.concatenate([np.eye(size), -np.eye(size)])
