"""Limited-memory BFGS."""

from collections import deque

import numpy as np

from linviz.core.arrays import Floats
from linviz.core.objective.objective import Evaluation
from linviz.core.optimizers.base import Optimizer

_MEMORY = 10


class LimitedMemoryBfgs(Optimizer):
    def reset(self) -> None:
        self._last: tuple[Floats, Floats] | None = None
        self._pairs: deque[tuple[Floats, Floats, float]] = deque(maxlen=_MEMORY)
        self._scale = 1.0
        objective, spread = self.objective, self.objective.scaling.spread
        # Standardizing would inflate rare words, whose curvature comes mostly from the penalty.
        stiffness = spread**-2 * (
            objective.penalty.curvature(spread) / 2 + objective.unit_norm + objective.counts_words
        )
        stiffness[0] = 0
        self._stiffness = 1 + 8 * stiffness

    def direction(self, here: Evaluation, step: int, length: float) -> Floats:
        gradient = self.objective.tangent(here.w, here.gradient)
        if self._last is not None:
            self._remember(here.w - self._last[0], gradient - self._last[1])
        self._last = (here.w, gradient)

        d, shares = -gradient, []
        for s, y, sy in reversed(self._pairs):
            shares.append(np.vdot(s, d) / sy)
            d = d - shares[-1] * y
        d = self._scale * self._first_guess(d)
        for (s, y, sy), share in zip(self._pairs, reversed(shares), strict=True):
            d += (share - np.vdot(y, d) / sy) * s
        return self.objective.tangent(here.w, d)

    def _remember(self, s: Floats, y: Floats) -> None:
        sy, yy = float(np.vdot(s, y)), float(np.vdot(y, self._first_guess(y)))
        if sy > 1e-250 and yy > 1e-250 and sy < 1e12 * yy * max(self._scale, 1):
            self._pairs.append((s, y, sy))
            self._scale = sy / yy
        else:
            # No curvature was seen, so start afresh with a bolder step, which the step rule can shorten.
            self._pairs.clear()
            self._scale = min(2 * self._scale, 1e12) if s.any() else 1.0

    def _first_guess(self, gradient: Floats) -> Floats:
        """The inverse Hessian before any step is remembered: plain descent in standardized coordinates."""
        scaling = self.objective.scaling
        return scaling.to_data(scaling.gradient_to_standard(gradient) / self._stiffness)
