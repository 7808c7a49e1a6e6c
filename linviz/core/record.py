"""The steps of a run, written down as they are taken."""

import sys
from collections.abc import Sequence

import numpy as np

from linviz.core.arrays import Floats, frozen
from linviz.core.descent import Step
from linviz.core.experiment import Experiment
from linviz.core.run import Run

_KEPT_NUMBERS = 2_000_000  # the budget for one run's weights, which also bounds the pause to thin them

# Weights and direction; then cost, errors and step length, followed by the test cost and errors if there are any.
Entry = tuple[Floats, Floats, tuple[float, ...]]


class Record:
    """Keeps every step's figures, and every `stride`-th step's weights, doubling the stride when they outgrow it.

    Nothing that a run can see is ever overwritten, so a run so far is a set of views and costs no copy. The arrays are
    as long as the run could be, but memory is only taken up as it is written to, from the front.
    """

    def __init__(self, experiment: Experiment) -> None:
        self._experiment, self._test = experiment, experiment.test_objective
        self.count = 0
        rows, width = experiment.data.shape
        most = experiment.settings.steps + 1
        self._figures = np.empty((most, 4)).T  # cost, ‖ω‖, length, test cost
        self._errors = np.empty((most, 2), dtype=int).T
        self._room = min(max(_KEPT_NUMBERS // (rows * width), 8), most)
        self._stride = 1
        # Weights, the directions that led to them, and the directions that leave them. One place is for the last step.
        self._moves = np.empty((self._room + 1, 3, rows, width)).swapaxes(0, 1)
        self._last: tuple[Floats, Floats]

    def tested(self, step: Step) -> Entry:
        here, length, direction = step
        if self._test is None:
            return here.w, direction, (here.cost, here.errors, length)
        test = self._test.evaluate(here.w)
        return here.w, direction, (here.cost, here.errors, length, test.cost, test.errors)

    def extend(self, entries: Sequence[Entry]) -> None:
        if not entries:
            return
        w, directions, figures = (np.array(column) for column in zip(*entries, strict=True))
        span = slice(self.count, self.count + len(w))
        omega = self._experiment.to_data(w)[..., 1:]
        # Only a start that overflows can leave a figure that is not finite; fmin turns NaN into the bound too.
        figures = np.fmin(figures.T, sys.float_info.max)
        self._figures[1, span] = np.fmin(np.sqrt(np.einsum("skn,skn->s", omega, omega)), sys.float_info.max)
        self._figures[0, span], self._errors[0, span], self._figures[2, span] = figures[:3]
        if self._test is not None:
            self._figures[3, span], self._errors[1, span] = figures[3:]

        while (span.stop - 1) // self._stride >= self._room:
            self._thin()
        self._keep(0, self.count, w)
        self._keep(1, self.count, directions)
        # The direction that leads to a step leaves the one before it, and none leads to step 0.
        self._keep(2, max(self.count - 1, 0), directions if self.count else directions[1:])
        self._last = (w[-1], directions[-1])
        self.count += len(w)

    def _keep(self, kind: int, step: int, values: Floats) -> None:
        """`values` belong to consecutive steps from `step`."""
        skip = -step % self._stride
        place, kept = (step + skip) // self._stride, values[skip :: self._stride]
        self._moves[kind, place : place + len(kept)] = kept

    def _thin(self) -> None:
        every_other = self._moves[:, ::2]
        self._moves = np.empty_like(self._moves)
        self._moves[:, : every_other.shape[1]] = every_other
        self._stride *= 2

    def run(self, outcome: str) -> Run:
        """While it is "running", the run ends at the last kept step."""
        kept = np.arange(0, self.count, self._stride)
        if outcome != "running" and kept[-1] != self.count - 1:
            self._moves[:2, len(kept)] = self._last
            kept = np.append(kept, self.count - 1)
        costs, norms, lengths, test_costs = frozen(self._figures[:, : kept[-1] + 1])
        errors, test_errors = frozen(self._errors[:, : kept[-1] + 1])
        trained, directions, departures = frozen(self._moves[:, : len(kept)])
        tested = self._test is not None
        return Run(
            self._experiment,
            outcome,
            costs=costs,
            errors=errors,
            norms=norms,
            lengths=lengths,
            test_costs=test_costs if tested else None,
            test_errors=test_errors if tested else None,
            kept=kept,
            trained=trained,
            directions=directions,
            departures=departures[:-1],
        )
