"""The objective of a few points in two classes, which is what the mouse usually drags.

At that size the time goes on calling numpy, not on arithmetic, so all that the weights do not change is done once.
"""

import numpy as np

from linviz.core.arrays import ZERO, Floats, Indices
from linviz.core.features.scaling import Scaling
from linviz.core.lazy import lazy
from linviz.core.objective.design import Design
from linviz.core.objective.losses import TwoClasses
from linviz.core.objective.objective import Evaluation, Objective


def is_small(points: int, width: int) -> bool:
    return 0 < points * width * width <= 20_000


class SmallObjective(Objective):
    """Gives the same answers as any other `Objective`."""

    def __init__(
        self, design: Design, labels: Indices, loss: TwoClasses, lam: float, unit_norm: bool, scaling: Scaling
    ) -> None:
        super().__init__(design, labels, 1, loss, lam, unit_norm, scaling, sparse=False)
        self._shape, self._count = loss.shape, np.array(float(len(labels)))
        self._signed = design.columns() * loss.targets(labels, 1)  # y·(1, x), whose scores are the margins
        self._transposed, self._ones = self._signed.T, design.columns()[0]

    def evaluate(self, w: Floats) -> Evaluation:
        margins = w.dot(self._signed)
        value = self._shape.value(margins)
        cost = value.dot(self._ones).item() / len(self.labels)
        gradient = self._shape.slope(margins, value).dot(self._transposed) / self._count
        if self.lam:
            cost = self.penalized(w, cost, gradient)
        return Evaluation(w, cost, gradient, (margins <= ZERO).tobytes().count(True))

    def standard_curvature(self, w: Floats) -> Floats:
        return self._shape.curvature(w.dot(self._signed)).dot(self._products).reshape(w.size, w.size)

    @lazy
    def _products(self) -> Floats:
        """A row for each point, holding xxᵀ/P in standardized coordinates."""
        count, scaling = len(self.labels), self.scaling
        x = ((self.design.columns().T - scaling.mean) / (scaling.spread * count**0.5)).T
        return (x[:, None] * x).reshape(-1, count).T
