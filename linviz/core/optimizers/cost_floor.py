"""How low a convex cost with an L2 penalty can go, judged from the steps of a run.

Step i shows that g(v) ≥ gᵢ + ∇gᵢ·(v − wᵢ) + λ‖v − wᵢ‖². The mean of such bounds is one too, like the aggregate cut of a
bundle method, and is never below mean(gᵢ − ∇gᵢ·wᵢ) + ∇ḡ·w̄ − ‖∇ḡ‖²/4λ. Across a sharp kink the gradients swing to and
fro, so their mean says far more than any one of them. A free bias is treated as if it were penalized too, which makes
the floor an estimate.
"""

import numpy as np

from linviz.core.arrays import inner
from linviz.core.objective.objective import Evaluation, Objective

_STRETCH = 200  # steps


class CostFloor:
    """`value` comes from the last whole stretch of steps."""

    def __init__(self, objective: Objective) -> None:
        self.value = -np.inf
        self._objective = objective
        self._begin_stretch()

    def _begin_stretch(self) -> None:
        self._steps = 0
        # Sums over the stretch.
        self._intercepts = 0.0
        self._weights = np.zeros(self._objective.shape)
        self._gradients = np.zeros(self._objective.shape)

    def add(self, here: Evaluation) -> None:
        self._steps += 1
        self._intercepts += here.cost - inner(here.gradient, here.w)
        self._weights += here.w
        self._gradients += here.gradient
        if self._steps < _STRETCH:
            return
        w = self._weights / _STRETCH
        gradient = self._gradients / _STRETCH
        at_the_mean = self._intercepts / _STRETCH + inner(gradient, w)
        self.value = at_the_mean - inner(gradient, gradient) / (4 * self._objective.penalty.l2)
        self._begin_stretch()
