"""Whether the classes can be separated.

Every answer rests on a proof: weights that separate, a minimum of the softmax cost, or a linear program. A short
descent usually finds one of the first two, which spares the linear program and the import of SciPy.
"""

from collections.abc import Generator
from dataclasses import replace

import numpy as np

from linviz.core import limits
from linviz.core.arrays import Floats
from linviz.core.availability import fastest_optimizer, unavailable
from linviz.core.dataset import Dataset
from linviz.core.descent import descend
from linviz.core.experiment import Experiment
from linviz.core.model import margins, scores
from linviz.core.objective import Evaluation
from linviz.core.scaling import Scaling
from linviz.core.separation_program import SeparationProgram
from linviz.core.settings import Settings
from linviz.core.work import Work, part

_SAMPLE = 10_000  # points for the descent, unless the weights are many
_HESSIAN_WEIGHTS = 4_000


def separation(data: Dataset, hint: Floats | None = None) -> Work[str]:
    """One of "complete", "quasi" and "none". `hint` is any weights worth trying first, in the data's units."""
    verdict, w = yield from _cheap_proof(data, hint)
    if verdict:
        return verdict
    program = SeparationProgram(data, w)
    if (yield from part(program.separator(), 0.5, 0.8)) is not None:
        return "complete"
    return "quasi" if (yield from part(program.partly_separable(), 0.8, 1.0)) else "none"


def separator(data: Dataset, hint: Floats | None = None) -> Work[Floats | None]:
    """Weights in the data's units that give every point a positive margin, if there are any."""
    verdict, w = yield from _cheap_proof(data, hint)
    if verdict:
        return w if verdict == "complete" else None
    return (yield from part(SeparationProgram(data, w).separator(), 0.5, 1.0))


def _cheap_proof(data: Dataset, hint: Floats | None) -> Generator[float, None, tuple[str | None, Floats]]:
    """The verdict, if it can be had without a linear program, and the best weights found on the way."""
    if not len(data):
        return "none", np.zeros(data.shape)
    if hint is not None and _separates(hint, data):
        return "complete", hint
    yield 0.0
    weights = data.shape[0] * data.shape[1]
    size, sample = max(_SAMPLE, 20 * weights), data
    if len(data) > size and not data.is_sparse:
        sample = data.subset(np.random.default_rng(0).choice(len(data), size, replace=False))
    w = None
    for optimizer, steps in _descents(data):
        start = None if w is None else tuple(w.ravel().clip(-limits.MAGNITUDE, limits.MAGNITUDE))
        settings = Settings(optimizer=optimizer, steps=steps, tolerance=1e-11, start=start)
        experiment = Experiment(sample, replace(settings, standardize=not data.is_sparse))
        here = yield from part(_towards_a_proof(experiment), *((0.0, 0.3) if w is None else (0.3, 0.5)))
        w = experiment.to_data(here.w)
        if not here.errors:
            return "complete" if _separates(w, data) else None, w
        if not data.is_sparse and weights <= _HESSIAN_WEIGHTS and _has_minimum(experiment, here, data):
            return "none", w
    assert w is not None
    return None, w


def _descents(data: Dataset) -> list[tuple[str, int]]:
    """The optimizers to try, one after the other, and their steps. Newton's are sure but dear with many weights."""
    if data.is_sparse:
        return [("lbfgs", 300)]
    if fastest_optimizer("softmax", data.shape) == "newton":
        return [("newton", 25)]
    if unavailable(Settings(optimizer="newton"), data.shape):
        return [("lbfgs", 3_000)]
    return [("lbfgs", 500), ("newton", 25)]


def _towards_a_proof(experiment: Experiment) -> Work[Evaluation]:
    """Descend until the points are separated or the run ends."""
    descent, steps = descend(experiment), experiment.settings.steps
    for step in range(steps + 1):
        with np.errstate(all="ignore"):
            arrived = next(descent, None)
        if arrived is None:
            break
        here = arrived[0]
        if not here.errors and _separates(experiment.to_data(here.w), experiment.data):
            break
        yield step / steps
    return here


def _separates(w: Floats, data: Dataset) -> bool:
    """Whether every margin is positive by more than rounding could account for."""
    with np.errstate(all="ignore"):
        least = margins(scores(w, data.x), data.labels).min()
        return bool(least > 0 and least > 1e-15 * scores(np.abs(w), abs(data.x)).max())


def _has_minimum(experiment: Experiment, here: Evaluation, data: Dataset) -> bool:
    """Whether the softmax cost's derivatives on a sample of `data` prove that it has no separation at all.

    Along a unit direction that gives no point a negative margin, the slope is at least the curvature divided by the
    greatest margin. So where the curvature outweighs the gradient there is no such direction, and it is left to check
    that the flat directions change no point's margin.
    """
    objective, (rows, width) = experiment.objective, data.shape
    # Adding one vector to every row changes nothing, so with several rows the first is held at zero.
    held = width if rows > 1 else 0
    hessian = objective.curvature(here.w, Scaling.identity(width - 1))[held:, held:]
    reach = 2 * np.linalg.norm(objective.design.columns(), axis=0).max()
    bends, axes = np.linalg.eigh(hessian)
    for flat in axes.T[bends <= 10 * reach * np.linalg.norm(here.gradient) + 1e-10]:
        w = experiment.to_data(np.append(np.zeros(held), flat).reshape(rows, width))
        if np.abs(scores(w, data.x)).max() > 1e-12:
            return False
    return True
