"""Reaching the minimum of a hinge cost, which lies on kinks, where no plain descent settles."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from linviz.core.arrays import PerMember
from linviz.core.objective.costs import Cost
from linviz.core.objective.objective import Evaluation, Objective
from linviz.core.optimizers.automatic import MOST_NEWTON_WEIGHTS
from linviz.core.optimizers.base import Move, Optimizer
from linviz.core.optimizers.cost_floor import CostFloor

ROUNDINGS = (1.0, 1e-1, 1e-2, 1e-3, 1e-4, 1e-5)
_PATIENCE = 10  # steps
_LONG_PATIENCE = 100  # with many classes and weights, where L-BFGS does most, and gains less at each sharper rounding
_CRAWL = 600  # steps on the last rounding, after which Newton's method is unlikely to finish the run


class RoundedKinks(Optimizer):
    """Steps on the cost with its kinks rounded off, less and less. `make` gives the method for each such cost."""

    def __init__(self, make: Callable[[Objective], Optimizer], objective: Objective, cost: Cost) -> None:
        super().__init__(objective)
        self._make = make
        self._cost = cost
        self._roundings = list(ROUNDINGS)
        self._floor = CostFloor(objective)  # of the last rounding
        self._sharpen()

    def _sharpen(self) -> None:
        self._rounding = self._roundings.pop(0)
        self._smooth = replace(self.objective, loss=self._cost.rounded(self.objective.rows, self._rounding))
        self._method = self._make(self._smooth)
        self._here: Evaluation | None = None  # by the rounded cost
        self._costs: list[float] = []

    def has_converged(self, here: Evaluation, tolerance: float) -> PerMember:
        if self._here and not self._roundings and self._has_finished(self._here, tolerance):
            return np.True_
        return super().has_converged(here, tolerance)

    def _has_finished(self, here: Evaluation, tolerance: float) -> bool:
        """With the last rounding, which is so sharp that the gradient may not vanish even at the minimum."""
        if here.cost - self._floor.value < min(100 * tolerance, 1e-4 * here.cost):
            return True
        if tolerance and self._gain(_PATIENCE) <= 0:
            tolerance = max(tolerance, self._smooth.noise(here.w, self._rounding))
        return bool(self._smooth.is_flat(here, tolerance))

    def _gain(self, steps: int) -> float:
        """How far the last so many steps have lowered the rounded cost. It is infinite until there are so many."""
        return self._costs[-1 - steps] - self._costs[-1] if len(self._costs) > steps else np.inf

    def step(self, here: Evaluation, step: int, rule: str, length: float) -> Move:
        if self._roundings and self._has_served():
            self._sharpen()
        if self._here is None or self._here.w is not here.w:
            self._here = self._smooth.evaluate(here.w)
        move = self._method.step(self._here, step, rule, length)
        self._here = move.here
        self._costs.append(move.here.cost)
        if not self._roundings and len(self._costs) > _CRAWL and self.objective.has_plain_ridge:
            self._floor.add(move.here)
        return move._replace(here=self.objective.evaluate(move.here.w))

    def _has_served(self) -> bool:
        """Whether what is left to gain at this rounding is small beside the rounding itself."""
        if self._here is None:
            return False
        small = 1e-3 * self._rounding
        is_large = self.objective.rows > 1 and self._here.w.size > MOST_NEWTON_WEIGHTS
        if self._gain(_LONG_PATIENCE if is_large else _PATIENCE) < small:
            return True
        return bool(self._smooth.is_flat(self._here, small))
