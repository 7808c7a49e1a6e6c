"""Choosing between Newton's method and L-BFGS by the work that each takes.

Newton's method needs about ten steps whatever the data, but with many weights each is dear. The steps of L-BFGS are
cheap, but on correlated features it needs thousands, and nothing says so beforehand. So with many weights L-BFGS goes
first, and gives way once it has done as much work as Newton's method would have. The run then never takes much more
than twice as long as the better choice. Where the weights are too many for a Hessian, Newton's method may still be
solved among the points, or by conjugate gradients.
"""

import math

import numpy as np

from linviz.core.objective.objective import Evaluation, Objective
from linviz.core.optimizers.base import Move, Optimizer
from linviz.core.optimizers.far_points import second_order
from linviz.core.optimizers.l1 import OrthantLbfgs, ProximalNewton
from linviz.core.optimizers.lbfgs import LimitedMemoryBfgs
from linviz.core.optimizers.newton import Newton
from linviz.core.optimizers.wide_newton import WideNewton

NEWTON_WEIGHTS = 200  # up to which Newton's method goes first
MOST_NEWTON_WEIGHTS = 2_000
_MOST_CURVATURES = 10_000_000  # numbers, held for all the points at once
_NEWTON_STEPS = 10
_ROUNDING = 1e-12  # of a cost
_SCOUTING = 30  # steps of L-BFGS, which with L1 find most of the weights that survive
_MOST_L1_PRODUCTS = 1e10  # for one Hessian


def newton_goes_first(objective: Objective, has_kinks: bool) -> bool:
    rows, width = objective.shape
    has_few_points = objective.has_plain_ridge and 2 * objective.points < width  # among which it is solved sooner
    # L-BFGS crawls on a sharply rounded kink, while Newton's Hessian then needs only the few points that lie on it.
    if has_kinks and rows == 1 and not (objective.design.is_sparse or objective.penalty.l1 or has_few_points):
        return width <= MOST_NEWTON_WEIGHTS + 1  # which takes in the bias beside the most features of a kernel
    return rows * width <= NEWTON_WEIGHTS


def truncated_newton_pays(objective: Objective) -> bool:
    """On a smooth cost. With many words and classes, L-BFGS spends more on its memory than on the points."""
    rows, width = objective.shape
    return objective.counts_words and rows > 1 and rows * width > MOST_NEWTON_WEIGHTS and _needs_no_hessian(objective)


def _needs_no_hessian(objective: Objective) -> bool:
    """Whether Newton's equations can be solved from the points' own curvatures, which are rows × rows each."""
    return objective.has_plain_ridge and objective.rows**2 * objective.points <= _MOST_CURVATURES


class LbfgsThenNewton(Optimizer):
    def reset(self) -> None:
        has_l1 = bool(self.objective.penalty.l1)
        self._lbfgs = second_order(OrthantLbfgs if has_l1 else LimitedMemoryBfgs, self.objective)
        self._newton = second_order(ProximalNewton if has_l1 else Newton, self.objective)
        self._wide_newton = WideNewton(self.objective)
        self._lbfgs_steps = 0  # on this objective, which may be only one rounding of the run's

    def step(self, here: Evaluation, step: int, rule: str, length: float) -> Move:
        if self._is_newtons_turn(here, step):
            return self._newton.step(here, step, rule, length)
        if self._is_wide_newtons_turn(here):
            move = self._wide_newton.step(here, step, rule, length)
            if _has_gained(here, move.here):
                return move
        self._lbfgs_steps += 1
        return self._lbfgs.step(here, step, rule, length)

    def _is_wide_newtons_turn(self, here: Evaluation) -> bool:
        objective = self.objective
        # Counting the bends takes a pass over the points, so it is done only now and then, until the answer is yes.
        if not self._lbfgs_steps or self._lbfgs_steps % _SCOUTING or not _needs_no_hessian(objective):
            return False
        bends = self._wide_newton.count_bends(here.w)
        if bends > min(MOST_NEWTON_WEIGHTS, here.w.size):
            return False
        return self._lbfgs_steps > _NEWTON_STEPS * _wide_newton_step(objective, bends)

    def _is_newtons_turn(self, here: Evaluation, step: int) -> bool:
        if step <= _SCOUTING:
            return False
        if self.objective.penalty.l1:  # Newton's method then moves only the weights that are not 0
            free = int(np.count_nonzero(here.w))
            return free <= MOST_NEWTON_WEIGHTS and free**2 * self.objective.points <= _MOST_L1_PRODUCTS
        return here.w.size <= MOST_NEWTON_WEIGHTS and step > _NEWTON_STEPS * _newton_step(self.objective)


def _has_gained(before: Evaluation, after: Evaluation) -> bool:
    """Where λ is lost beside the points' curvature, a step that is solved among the points is only rounding."""
    if after.cost < (1 - _ROUNDING) * before.cost:
        return True
    return bool(np.linalg.norm(after.gradient) < np.linalg.norm(before.gradient) / 2)


def _newton_step(objective: Objective) -> float:
    """The work of one of Newton's steps, in steps of L-BFGS. It is counted, not timed, so that runs repeat exactly."""
    weights = math.prod(objective.shape)
    return (objective.points * weights**2 + weights**3) / _lbfgs_products(objective)


def _wide_newton_step(objective: Objective, bends: int) -> float:
    """The same among the points, if their costs have so many bends."""
    _, width = objective.shape
    return (min(bends, objective.points) ** 2 * width + bends**3) / _lbfgs_products(objective)


def _lbfgs_products(objective: Objective) -> float:
    """In multiplications at the speed of a matrix product. A pass over the points waits on memory and Python."""
    rows, width = objective.shape
    return objective.points * (8 * rows * width + 400 * rows) + 2e6
