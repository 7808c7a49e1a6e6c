"""Methods that need only the gradient."""

import numpy as np

from linviz.core.arrays import Floats, Indices
from linviz.core.objective.objective import Evaluation
from linviz.core.optimizers.base import Optimizer


class GradientDescent(Optimizer):
    def direction(self, here: Evaluation, step: int, length: float) -> Floats:
        return -here.gradient


class NormalizedDescent(Optimizer):
    def direction(self, here: Evaluation, step: int, length: float) -> Floats:
        return -here.gradient / (np.linalg.norm(here.gradient) or 1)


class Momentum(Optimizer):
    def reset(self) -> None:
        self._velocity: Floats = np.zeros(1)

    def direction(self, here: Evaluation, step: int, length: float) -> Floats:
        # The gradient's pull against the sphere never fades, and would build up until it turned ω over.
        self._velocity = 0.9 * self._velocity + self.objective.tangent(here.w, here.gradient)
        return -self._velocity


class Adam(Optimizer):
    def reset(self) -> None:
        self._mean: Floats = np.zeros(1)
        self._square: Floats = np.zeros(1)

    def direction(self, here: Evaluation, step: int, length: float) -> Floats:
        # Rescaling the full gradient weight by weight would settle at the wrong point of the sphere.
        gradient = self.objective.tangent(here.w, here.gradient)
        self._mean = 0.9 * self._mean + 0.1 * gradient
        self._square = 0.999 * self._square + 0.001 * gradient**2
        return -self._mean / (1 - 0.9**step) / (np.sqrt(self._square / (1 - 0.999**step)) + 1e-8)


class StochasticDescent(GradientDescent):
    """Gradient descent on one batch at a time. The last batch of a pass may be short."""

    def reset(self) -> None:
        self._order: tuple[int, Indices] = (-1, np.zeros(0, dtype=int))

    def batch(self, step: int) -> Indices:
        points = len(self.objective.labels)
        sweep, place = divmod(step - 1, -(-points // self.batch_size))
        begin = place * self.batch_size
        if not self.shuffle:
            return np.arange(begin, min(begin + self.batch_size, points))
        if self._order[0] != sweep:
            self._order = (sweep, np.random.default_rng([self.seed, 2, sweep]).permutation(points))
        return self._order[1][begin : begin + self.batch_size]
