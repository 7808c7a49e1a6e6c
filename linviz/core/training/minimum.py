"""The minimum of an objective itself, for when the way there is of no interest."""

from dataclasses import replace

import numpy as np

from linviz.core.arrays import Floats
from linviz.core.objective.objective import Evaluation, Objective
from linviz.core.optimizers import OPTIMIZERS
from linviz.core.optimizers.base import CurvatureVanished
from linviz.core.optimizers.step_rules import backtrack
from linviz.core.training.availability import fastest_optimizer
from linviz.core.training.experiment import Experiment
from linviz.core.work import Work

_ROUNDINGS = (1e-1, 1e-2, 1e-3, 1e-4)


def minimum(experiment: Experiment, start: Floats) -> Work[tuple[Evaluation, bool]]:
    """The lowest point found from `start`, in training coordinates, and whether the gradient vanishes there.

    The experiment's optimizer and stopping rules play no part. It needs λ above 0, and not the perceptron cost.
    """
    objective, cost = experiment.objective, experiment.settings.point_cost
    if not (cost.rounded and cost.has_kinks(objective.rows)):
        return (yield from _settle(objective, start, fastest_optimizer(cost.name, experiment.shape)))
    # No descent settles on a kink, so the kinks are rounded off, less and less.
    w, optimizer = start, fastest_optimizer("softmax", experiment.shape)
    for rounding in _ROUNDINGS:
        here, settled = yield from _settle(
            replace(objective, loss=cost.rounded(objective.rows, rounding)), w, optimizer
        )
        w = here.w
    with np.errstate(all="ignore"):
        return objective.evaluate(w), settled


def _settle(objective: Objective, w: Floats, name: str) -> Work[tuple[Evaluation, bool]]:
    optimizer = OPTIMIZERS[name].make(objective, 0, 1, False)
    steps, tolerance = (100, 1e-9) if OPTIMIZERS[name].uses_hessian else (500, 1e-6)
    with np.errstate(all="ignore"):
        here = objective.evaluate(w)
    for step in range(1, steps + 1):
        yield 0.0
        with np.errstate(all="ignore"):
            if objective.is_flat(here, tolerance):
                return here, True
            try:
                direction = optimizer.direction(here, step, 1.0)
            except CurvatureVanished:
                direction = -objective.scaling.to_data(objective.scaling.gradient_to_standard(here.gradient))
            length, here = backtrack(objective, here, direction, 1.0)
        if not length:
            break
    return here, False
