"""How an objective is to be descended: with which optimizer, and for how long."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from linviz.core.objective.objective import Objective
from linviz.core.optimizers import AUTOMATIC, OPTIMIZERS
from linviz.core.optimizers.automatic import newton_goes_first, truncated_newton_pays
from linviz.core.optimizers.base import Optimizer
from linviz.core.optimizers.far_points import second_order
from linviz.core.optimizers.rounded_kinks import RoundedKinks
from linviz.core.optimizers.truncated_newton import TruncatedNewton
from linviz.core.training.settings import Settings

_ENOUGH_STEPS = 100  # for Newton's method to converge


class Plan(NamedTuple):
    """It holds no points, so that a run, its folds and its resamples can all follow it."""

    settings: Settings
    steps: int  # the most to take
    has_no_minimum: Callable[[], bool] = lambda: False  # a quick proof, asked for only if the run crawls
    patience: int = 200  # steps without a change of the cost, after which a second-order method has stalled

    def optimizer(self, objective: Objective) -> Optimizer:
        settings = self.settings
        make = self._optimizer_type(objective)
        if self._rounds_kinks(objective):
            return RoundedKinks(partial(second_order, make), objective, settings.point_cost)
        if settings.method.second_order:
            return second_order(make, objective)
        return make(objective, settings.seed, settings.batch, settings.shuffle)

    def takes_stacks(self, objective: Objective) -> bool:
        """Whether objectives like this one can be descended together, or only one at a time."""
        settings = self.settings
        if settings.splits_classes(objective.rows):  # each of them is a stack already
            return False
        if self._rounds_kinks(objective) or settings.keeps_pocket or objective.stackable() is None:
            return False
        # Beside outliers a stack takes other steps than a single run, though to the same minimum.
        stops_early = self.steps < _ENOUGH_STEPS or settings.max_norm is not None or settings.average
        if len(objective.far_columns) and settings.method.second_order and stops_early:
            return False
        return self._optimizer_type(objective).takes_stacks

    def _rounds_kinks(self, objective: Objective) -> bool:
        return self.settings.method.rounds_kinks and self.settings.point_cost.has_kinks(objective.rows)

    def _optimizer_type(self, objective: Objective) -> type[Optimizer]:
        settings = self.settings
        method = settings.method
        if settings.optimizer == AUTOMATIC:
            if not settings.point_cost.convex(objective.rows):
                method = OPTIMIZERS["lbfgs"]
            elif newton_goes_first(objective, self._rounds_kinks(objective)):
                method = OPTIMIZERS["newton"]
            elif not self._rounds_kinks(objective) and truncated_newton_pays(objective):
                return TruncatedNewton
        if objective.penalty.l1 and method.with_l1:
            return method.with_l1
        return method.make
