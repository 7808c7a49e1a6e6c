"""Whether the classes can be separated.

Every answer rests on a proof: weights that separate, a minimum of the softmax cost, or a linear program. A short
descent usually finds one of the first two, which spares the import of SciPy, and minutes when the weights are many.
"""

import math
from collections.abc import Generator
from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from linviz.core import limits
from linviz.core.arrays import Floats, Mask
from linviz.core.data.dataset import Dataset
from linviz.core.features.feature_map import FeatureMap
from linviz.core.models.classifier import Classifier
from linviz.core.objective.objective import Evaluation
from linviz.core.separation.linear_program import SeparationProgram
from linviz.core.separation.proofs import change_no_score, has_minimum, has_telltale, overlaps, runaway, separates
from linviz.core.separation.whitening import Whitening
from linviz.core.training.availability import fastest_optimizer, unavailable
from linviz.core.training.descent import descend
from linviz.core.training.experiment import Experiment
from linviz.core.training.run import Run
from linviz.core.training.settings import Settings
from linviz.core.training.start import start_of
from linviz.core.work import Work, part

_SAMPLE = 10_000  # points for the descent, unless the weights are many


class _Finding(NamedTuple):
    verdict: str | None  # "complete", "none", "overlap" for anything but complete, or None if nothing is proved
    w: Floats  # the best weights found, in the data's units


_known: WeakKeyDictionary[FeatureMap, str] = WeakKeyDictionary()


def separation_of(run: Run) -> Work[str]:
    """Of the run's training points. Runs on the same features share the answer."""
    features = run.experiment.features
    if features not in _known:
        _known[features] = yield from separation(features.train, run.final)
    return _known[features]


def stop_of(run: Run) -> Work[str]:
    """The run's outcome, or "no-minimum" if its gradient vanished only because the weights ran away."""
    ran_away = run.may_have_run_away and (yield from part(separation_of(run), 0.0, 1.0)) != "none"
    return "no-minimum" if ran_away else run.outcome


def separation(data: Dataset, hint: Floats | None = None) -> Work[str]:
    """One of "complete", "quasi" and "none". `hint` is any weights worth trying first, in the data's units."""
    verdict, w = yield from part(_by_descent(data, hint), 0.0, 0.4)
    if verdict in ("complete", "none"):
        return verdict
    groups = _confused_groups(w, data)
    overlap = verdict or (yield from part(_a_group_overlaps(data, groups), 0.4, 0.5))
    program = None if overlap else SeparationProgram(data, w)
    if program and (yield from part(program.separator(), 0.5, 0.7)) is not None:
        return "complete"
    if has_telltale(data) or (yield from part(_a_group_stands_apart(data, groups), 0.7, 0.8)):
        return "quasi"
    away = yield from part(runaway(w, data), 0.8, 0.85)
    program = program or SeparationProgram(data, w)
    if away is not None and program.is_solved_by(away):
        return "quasi"
    return "quasi" if (yield from part(program.partly_separable(), 0.85, 1.0)) else "none"


def separator(data: Dataset, hint: Floats | None = None) -> Work[Floats | None]:
    """Weights in the data's units that give every point a positive margin, if there are any."""
    verdict, w = yield from part(_by_descent(data, hint), 0.0, 0.5)
    if verdict:
        return w if verdict == "complete" else None
    return (yield from part(SeparationProgram(data, w).separator(), 0.5, 1.0))


def _by_descent(data: Dataset, hint: Floats | None = None) -> Generator[float, None, _Finding]:
    if not len(data):
        return _Finding("none", np.zeros(_shape(data)))
    if hint is not None and separates(hint, data):
        return _Finding("complete", hint)
    yield 0.0
    size, sample = max(_SAMPLE, 20 * math.prod(_shape(data))), data
    if len(data) > size and not data.is_sparse:
        sample = data.subset(np.random.default_rng(0).choice(len(data), size, replace=False))
    whitening = None if data.is_sparse else Whitening(sample)
    points = whitening.data if whitening else sample
    start = start_of(np.zeros(_shape(points))) if whitening else None
    for stage, (optimizer, steps) in enumerate(_descents(points)):
        experiment = Experiment(points, Settings(optimizer=optimizer, steps=steps, tolerance=1e-12, start=start))
        here = yield from part(_towards_a_proof(experiment), stage / 2, (stage + 1) / 2)
        w = whitening.to_data(here.w) if whitening else here.w
        if not here.errors:
            return _Finding("complete" if separates(w, data) else None, w)
        if whitening and has_minimum(experiment.objective, here) and change_no_score(whitening.flat, data):
            return _Finding("none", w)
        if overlaps(w, sample):
            return _Finding("overlap", w)
        if whitening:
            start = start_of(here.w.clip(-limits.MAGNITUDE, limits.MAGNITUDE))
    return _Finding(None, w)


def _shape(data: Dataset) -> tuple[int, int]:
    return data.score_count, len(data.features) + 1


def _descents(data: Dataset) -> list[tuple[str, int]]:
    """The optimizers to try, one after the other, and their steps. Newton's are sure but dear with many weights."""
    if data.is_sparse:
        return [("lbfgs", 300)]
    if fastest_optimizer("softmax", _shape(data)) == "newton":
        return [("newton", 35)]
    if unavailable(Settings(optimizer="newton"), _shape(data)):
        return [("lbfgs", 1_000)]
    return [("lbfgs", 300), ("newton", 25)]


def _towards_a_proof(experiment: Experiment) -> Work[Evaluation]:
    """Descend until the points are separated or the run ends."""
    descent, steps = descend(experiment), experiment.settings.steps
    for step in range(steps + 1):
        with np.errstate(all="ignore"):
            arrived = next(descent, None)
        if arrived is None:
            break
        here = arrived[0]
        if not here.errors and separates(here.w, experiment.data):
            break
        yield step / steps
    return here


def _confused_groups(w: Floats, data: Dataset) -> list[Mask]:
    """The sets of classes that w never mistakes for one another, largest first, if there are several."""
    if len(w) == 1 or data.is_sparse:
        return []
    linked = np.eye(len(w), dtype=bool)
    with np.errstate(all="ignore"):
        linked[data.labels, Classifier(Experiment(data, Settings()).features, w).taken_for(data)] = True
    linked = np.linalg.matrix_power(linked | linked.T, len(w))
    groups = sorted(np.unique(linked, axis=0), key=lambda group: -group.sum())
    return groups if len(groups) > 1 else []


def _a_group_overlaps(data: Dataset, groups: list[Mask]) -> Generator[float, None, bool]:
    """Without the classes that stand apart, whose weights run away, a descent can settle."""
    if not groups or groups[0].sum() < 2:
        return False
    group = groups[0]
    some = data.subset(group[data.labels])
    some = replace(some, labels=(group.cumsum() - 1)[some.labels], classes=data.classes[: group.sum()])
    return (yield from _by_descent(some)).verdict in ("none", "overlap")


def _a_group_stands_apart(data: Dataset, groups: list[Mask]) -> Generator[float, None, bool]:
    for group in reversed(groups):
        two = replace(data, labels=group[data.labels].astype(np.int8), classes=data.classes[:2])
        if (yield from _by_descent(two)).verdict == "complete":
            return True
    return False
