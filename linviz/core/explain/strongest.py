"""Which weights matter most, and how far they range over a run."""

import numpy as np

from linviz.core.arrays import Floats, Indices
from linviz.core.training.run import Run
from linviz.core.work import Work

_BLOCK = 200_000  # numbers


def strongest(values: Floats, count: int) -> Indices:
    """The places of the `count` greatest values, greatest first."""
    places = np.arange(0, len(values), max(len(values) // (40 * count), 1))
    if len(places) < len(values):
        # The best of a sample set a bar that few of the rest pass, which is quicker than a partition of them all.
        best = places[np.argsort(-values[places], kind="stable")[:count]]
        bar = values[best[-1]]
        places = np.append(np.flatnonzero(values > bar), best[values[best] == bar])
    return places[np.argsort(-values[places], kind="stable")[:count]]


def weight_ranges(run: Run, per_spread: bool) -> Work[tuple[float, float]]:
    """The greatest |b| and the greatest |ω| at any kept step, in the data's units or per standard deviation.

    The early steps on a rounded hinge are left out. Its weights are many times the final ones, and would dwarf them.
    """
    experiment = run.experiment
    settings = experiment.settings
    is_rounded = settings.method.rounds_kinks and settings.point_cost.has_kinks(experiment.shape[0])
    first = len(run.trained) // 2 if is_rounded else 0
    stride = max(_BLOCK // run.trained[0].size, 1)
    bias = 0.0
    omega = 0.0
    for begin in range(first, len(run.trained), stride):
        w = experiment.features.to_data(run.trained[begin : begin + stride])
        sizes = np.abs(experiment.features.scaling.to_standard(w) if per_spread else w)
        bias = max(bias, float(sizes[..., 0].max()))
        omega = max(omega, float(sizes[..., 1:].max()))
        yield begin / len(run.trained)
    return bias, omega
