"""The one loop that every optimizer runs in, on a single objective or a stack. Cancelling is ceasing to iterate.

Overflow is one of the things on show, so whoever iterates should silence numpy's warnings.
"""

from collections.abc import Iterator
from itertools import count

import numpy as np

from linviz.core.arrays import Floats, Mask, PerMember, any_member, every_member, for_weights, inner
from linviz.core.objective.objective import Evaluation, Objective
from linviz.core.optimizers import AUTOMATIC
from linviz.core.optimizers.base import Move
from linviz.core.optimizers.step_rules import first_length
from linviz.core.training.plan import Plan

_BLOWN_UP = 1e6  # times the first cost
_LARGEST_SQUARE = 1e280  # of ‖w‖, which leaves the scores room before they overflow
_FAR_COST = 100  # well above any cost at w = 0
_SAMPLING = 10  # steps between the looks at the gradient that tell whether a run has stalled
_FLATTER = 0.9  # of the least steepness before, below which a run is still getting somewhere


class Descent:
    """A single objective counts as a stack of one member. Members drop out as they end."""

    def __init__(self, plan: Plan, objective: Objective, start: Floats) -> None:
        """`start` is in training coordinates. For a stack it has the leading axis."""
        self._plan = plan
        self._settings = plan.settings
        self._shows_iterates = plan.settings.shows_iterates
        self._backtracks_by_curvature = plan.settings.method.second_order and plan.settings.rule == "backtracking"
        # A mean goes on moving after the steps have settled, unless there is no next step.
        self._can_converge = not plan.settings.average or plan.settings.method.updates_mistakes
        self._optimizer = plan.optimizer(objective)
        self._here = objective.evaluate(objective.project(start))
        # For each member. The weights are where it ended, or the mean or the best so far if the run shows those.
        self.weights = self._here.w.reshape(-1, *objective.shape).copy()
        self.outcomes = ["running"] * len(self.weights)
        # For each member that has not ended, in the order of the moves' leading axis.
        self.going = np.arange(len(self.weights))
        self._ceiling = _BLOWN_UP * (1 + self._here.cost)
        self._earlier_cost = self._here.cost
        self._flattest: PerMember = np.full(np.shape(self._here.cost), np.inf)  # the least steepness seen
        self._earlier_flattest = self._flattest
        self._gained: PerMember = np.True_  # whether the last step lowered the cost
        self._fewest_errors = self._here.errors

    def moves(self) -> Iterator[Move]:
        """Step 0, and every sound step after it, of the members that are `going`."""
        settings = self._settings
        rule = settings.rule
        # A method that is meant to take its full step is expected to find its way from any start.
        restarts = self._backtracks_by_curvature and settings.step_length >= 1 and not settings.unit_norm
        yield self._with_shown(Move(self._here, 0.0, np.zeros(self._here.w.shape)), 1)
        if not restarts and self._end("diverged", ~np.isfinite(self._here.cost)):
            return
        for step in count(1):
            if self._has_ended(step - 1):
                return
            move = self._optimizer.step(self._here, step, rule, first_length(rule, settings.step_length, step))
            if restarts:
                move = _restarted_if_lost(self._optimizer.objective, self._here, move)
            sound = (move.here.cost <= self._ceiling) & (inner(move.here.w, move.here.w) < _LARGEST_SQUARE)
            if not every_member(sound):
                if self._end("diverged", ~sound):
                    return
                lengths = np.broadcast_to(move.length, sound.shape)
                move = Move(move.here.members(sound), lengths[sound], move.direction[sound])
            self._gained = move.here.cost < self._here.cost
            self._here = move.here
            yield self._with_shown(move, step)

    def _with_shown(self, move: Move, step: int) -> Move:
        if self._shows_iterates:
            return move
        if self._settings.average:
            self.weights[self.going] += (move.here.w - self.weights[self.going]) / step
        elif move.here.errors < self._fewest_errors:  # Gallant's pocket, which is never a stack
            self._fewest_errors = move.here.errors
            self.weights[0] = move.here.w
        return move._replace(shown=self.weights[self.going].reshape(move.here.w.shape))

    def _has_ended(self, steps: int) -> bool:
        """Ends the members that meet a stopping rule after so many steps, and says whether that was all of them."""
        settings = self._settings
        if settings.max_norm is not None:
            norms = np.sqrt(inner(self._here.w, self._here.w))
            if self._end("weight-limit", norms > settings.max_norm):
                return True
        if self._can_converge and self._end("converged", self._has_converged()):
            return True
        if steps == self._plan.steps:
            return self._end("step-limit", np.ones(len(self.going), bool))
        can_stall = self._backtracks_by_curvature and self._can_converge and settings.tolerance > 0
        if steps == 0 or not can_stall:
            return False
        if steps % _SAMPLING == 0:
            self._flattest = np.fmin(self._flattest, self._optimizer.objective.steepness(self._here))
        return steps % self._plan.patience == 0 and self._has_given_up()

    def _has_converged(self) -> PerMember:
        """On a column of timestamps, say, rounding alone keeps the gradient above the tolerance."""
        tolerance = self._settings.tolerance
        converged = self._optimizer.has_converged(self._here, tolerance)
        if every_member(self._gained) or not (self._backtracks_by_curvature and tolerance):
            return converged
        objective = self._optimizer.objective
        return converged | (~self._gained & (objective.steepness(self._here) <= objective.noise(self._here.w)))

    def _has_given_up(self) -> bool:
        """Ends the members that have made little of the last stretch of steps, and says whether that was all."""
        cost = self._here.cost
        change = np.abs(self._earlier_cost - cost)
        self._earlier_cost = cost
        # Near a minimum the cost changes by the square of the gradient, so it is the first to be lost in rounding.
        is_flattening = self._flattest < _FLATTER * self._earlier_flattest
        self._earlier_flattest = self._flattest
        # Without a minimum L-BFGS would go on gaining a little for all its steps.
        if self._settings.optimizer == AUTOMATIC and (change <= 1e-3 * cost).all() and self._plan.has_no_minimum():
            return self._end("no-minimum", np.ones(len(self.going), bool))
        rounding = np.minimum(self._optimizer.objective.rounding(self._here.w), 1e-6)
        return self._end("stalled", (change <= 1e-14 * cost + rounding) & ~is_flattening)

    def _end(self, outcome: str, ending: PerMember) -> bool:
        """Ends the members that are marked, where they stand, and says whether that was all of them."""
        if not any_member(ending):
            return False
        marked: Mask = np.atleast_1d(ending)
        ended = self.going[marked]
        if self._shows_iterates:
            self.weights[ended] = self._here.w.reshape(-1, *self.weights.shape[1:])[marked]
        for member in ended:
            self.outcomes[member] = outcome
        self.going = self.going[~marked]
        if not len(self.going):
            return True
        self._optimizer.keep(~marked)
        self._here = self._here.members(~marked)
        self._ceiling = self._ceiling[~marked]
        self._earlier_cost = self._earlier_cost[~marked]
        self._flattest = self._flattest[~marked]
        self._earlier_flattest = self._earlier_flattest[~marked]
        self._gained = np.broadcast_to(self._gained, marked.shape)[~marked]
        return False


def _restarted_if_lost(objective: Objective, here: Evaluation, move: Move) -> Move:
    """Far out a cost is all straight pieces, along which curvature is no guide. The way back is then to w = 0."""
    found = (move.here.cost < _FAR_COST) | (move.here.cost < here.cost / 2)
    if every_member(found):
        return move
    there = objective.evaluate(np.where(for_weights(found), move.here.w, 0))
    direction = np.where(for_weights(found), move.direction, -here.w)
    return Move(there, np.where(found, move.length, 1.0), direction, detour="restart")
