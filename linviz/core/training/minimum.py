"""The minimum of an objective itself, for when the way there is of no interest."""

from dataclasses import dataclass

import numpy as np

from linviz.core.arrays import Floats, Indices
from linviz.core.objective.costs import COSTS
from linviz.core.objective.losses import Loss
from linviz.core.objective.objective import Evaluation, Objective
from linviz.core.optimizers import OPTIMIZERS
from linviz.core.optimizers.base import CurvatureVanished
from linviz.core.optimizers.step_rules import backtrack
from linviz.core.training.availability import fastest_optimizer
from linviz.core.training.experiment import Experiment
from linviz.core.work import Work

_STEPS = {"newton": 100, "lbfgs": 500}
_TOLERANCES = {"newton": 1e-9, "lbfgs": 1e-6}
_ROUNDINGS = (1e-1, 1e-2, 1e-3, 1e-4)


def minimum(experiment: Experiment, start: Floats) -> Work[tuple[Evaluation, bool]]:
    """The lowest point found from `start`, in training coordinates, and whether the gradient vanishes there.

    The experiment's optimizer and stopping rules play no part. It needs λ above 0, and not the perceptron cost.
    """
    objective, cost = experiment.objective, experiment.settings.cost
    rows = objective.rows
    if not (cost == "hinge" or (cost == "squared-hinge" and rows > 1)):
        return (yield from _settle(objective, start, fastest_optimizer(cost, experiment.data.shape)))
    # No descent settles on a kink, so the kinks are rounded off, less and less.
    w, optimizer = start, fastest_optimizer("softmax", experiment.data.shape)
    for rounding in _ROUNDINGS:
        loss = _RoundedHinge(COSTS["softmax"].loss(rows), rounding, squared=cost == "squared-hinge")
        here, settled = yield from _settle(objective.with_loss(loss), w, optimizer)
        w = here.w
    with np.errstate(all="ignore"):
        return objective.evaluate(w), settled


def _settle(objective: Objective, w: Floats, name: str) -> Work[tuple[Evaluation, bool]]:
    optimizer = OPTIMIZERS[name].make(objective, 0, 1, False)
    with np.errstate(all="ignore"):
        here = objective.evaluate(w)
    for step in range(1, _STEPS[name] + 1):
        yield 0.0
        with np.errstate(all="ignore"):
            if objective.is_flat(here, _TOLERANCES[name]):
                return here, True
            try:
                direction = optimizer.direction(here, step, 1.0)
            except CurvatureVanished:
                direction = -objective.scaling.to_data(objective.scaling.gradient_to_standard(here.gradient))
            length, here = backtrack(objective, here, direction, 1.0)
        if not length:
            break
    return here, False


@dataclass(frozen=True)
class _RoundedHinge:
    """The hinge with a smooth maximum in place of the true one. It lies within rounding·log(classes) above it."""

    softmax: Loss
    rounding: float
    squared: bool

    def targets(self, labels: Indices, rows: int) -> np.ndarray:
        return self.softmax.targets(labels, rows)

    def margins(self, z: Floats, t: np.ndarray) -> Floats:
        return self.softmax.margins(z, t)

    def value(self, z: Floats, t: np.ndarray) -> Floats:
        return self.evaluate(z, t)[0]

    def evaluate(self, z: Floats, t: np.ndarray) -> tuple[Floats, Floats, Floats]:
        value, slope = self._hinge(z, t)
        return (value**2, 2 * value * slope, self.margins(z, t)) if self.squared else (value, slope, self.margins(z, t))

    def curvature(self, z: Floats, t: np.ndarray) -> Floats:
        bends = self.softmax.curvature((z - t) / self.rounding, t) / self.rounding
        if not self.squared:
            return bends
        value, slope = self._hinge(z, t)
        return 2 * (slope[:, None] * slope + value * bends)

    def _hinge(self, z: Floats, t: np.ndarray) -> tuple[Floats, Floats]:
        # Subtracting the targets takes 1 from every margin, with two classes and with more.
        value, slope, _ = self.softmax.evaluate((z - t) / self.rounding, t)
        return self.rounding * value, slope
