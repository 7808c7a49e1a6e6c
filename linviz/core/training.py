"""Turning an Experiment into a Run."""

import sys
from array import array
from collections.abc import Generator
from time import perf_counter

import numpy as np

from linviz.core.arrays import Floats, frozen
from linviz.core.descent import Step, descend
from linviz.core.errors import InputError
from linviz.core.experiment import Experiment
from linviz.core.model import norm
from linviz.core.run import Run
from linviz.core.work import Work, complete

_KEPT_NUMBERS = 4_000_000  # the budget for one run's weights
_SLICE = 0.002  # seconds between yields
_FIRST_SHOWING = 0.04


def train(experiment: Experiment) -> Work[Run]:
    """A run that takes a while also yields itself so far, with the outcome "running"."""
    record, steps = _Record(experiment), descend(experiment)
    began = perf_counter()
    showing = began + _FIRST_SHOWING
    while True:
        outcome = _advance(steps, record)
        if outcome:
            return record.run(outcome)
        yield record.count / (experiment.settings.steps + 1)
        now = perf_counter()
        if now > showing:
            yield record.run("running")
            showing = now + min(max(now - began, 0.1), 1.0)


def fit(experiment: Experiment) -> Run:
    """The whole run, now. An experiment that cannot run is refused."""
    if experiment.refusal:
        raise InputError(experiment.refusal)
    return complete(train(experiment))


def _advance(steps: Generator[Step, None, str], record: "_Record") -> str | None:
    until = perf_counter() + _SLICE
    with np.errstate(all="ignore"):
        try:
            while True:
                record.add(next(steps))
                if perf_counter() > until:
                    return None
        except StopIteration as end:
            outcome: str = end.value
            return outcome


class _Record:
    """Keeps every step's figures, and every `stride`-th step's weights, doubling the stride when they outgrow it."""

    def __init__(self, experiment: Experiment) -> None:
        self._experiment, self._test = experiment, experiment.test_objective
        self.count = 0
        self._figures = array("d")
        rows, width = experiment.data.shape
        self._room = max(_KEPT_NUMBERS // (rows * width), 8)
        self._stride = 1
        self._kept = array("q")
        self._moves = array("d")
        self._last: tuple[Floats, Floats]

    def add(self, step: Step) -> None:
        here, length, direction = step
        self._figures.extend((here.cost, here.errors, norm(self._experiment.to_data(here.w)), length))
        if self._test is not None:
            tested = self._test.evaluate(here.w)
            self._figures.extend((tested.cost, tested.errors))
        self._last = (here.w, direction)
        if len(self._kept) >= self._room:
            self._thin()
        if self.count % self._stride == 0:
            self._kept.append(self.count)
            self._moves.frombytes(here.w.tobytes() + direction.tobytes())
        self.count += 1

    def _thin(self) -> None:
        self._moves = array("d", np.frombuffer(self._moves).reshape(len(self._kept), -1)[::2].tobytes())
        self._kept = self._kept[::2]
        self._stride *= 2

    def run(self, outcome: str) -> Run:
        # Only a start that overflows can leave a figure that is not finite; fmin turns NaN into the bound too.
        figures = frozen(np.fmin(np.frombuffer(self._figures), sys.float_info.max).reshape(self.count, -1)).T
        kept = np.array(self._kept)
        moves = np.array(self._moves).reshape(len(kept), 2, *self._experiment.data.shape)
        if kept[-1] != self.count - 1:
            kept, moves = np.append(kept, self.count - 1), np.concatenate([moves, [self._last]])
        frozen(moves)
        tested = self._test is not None
        return Run(
            self._experiment,
            outcome,
            costs=figures[0],
            errors=figures[1].astype(int),
            norms=figures[2],
            lengths=figures[3],
            test_costs=figures[4] if tested else None,
            test_errors=figures[5].astype(int) if tested else None,
            kept=kept,
            trained=moves[:, 0],
            directions=moves[:, 1],
        )
