"""An Experiment is data and settings: an immutable value from which a run follows."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from linviz.core.arrays import Floats, frozen
from linviz.core.data.dataset import Dataset
from linviz.core.data.split import Split, split_of
from linviz.core.errors import InputError
from linviz.core.features.scaling import Scaling
from linviz.core.lazy import lazy
from linviz.core.objective.costs import COSTS
from linviz.core.objective.design import Design
from linviz.core.objective.losses import TwoClasses
from linviz.core.objective.objective import Objective
from linviz.core.objective.small_objective import SmallObjective, is_small
from linviz.core.optimizers import OPTIMIZERS
from linviz.core.optimizers.base import Optimizer
from linviz.core.training.availability import unavailable, unlearnable
from linviz.core.training.settings import Settings


@dataclass(frozen=True, eq=False)
class Experiment:
    data: Dataset
    settings: Settings

    def __post_init__(self) -> None:
        check_start(self.settings, self.data)

    @lazy
    def refusal(self) -> str | None:
        """Why there can be no run, if so."""
        return unlearnable(self.data) or unavailable(self.settings, self.data.shape)

    @lazy
    def split(self) -> Split:
        return split_of(self.data, self.settings.holdout, self.settings.seed, self.settings.standardize)

    @lazy
    def objective(self) -> Objective:
        return self._objective(self.split.train, self.split.train_design, self.settings.lam)

    @lazy
    def test_objective(self) -> Objective | None:
        """The mean point cost of the held-out points, without λ's penalty."""
        test = self.split.test
        return None if test is None else self._objective(test, self.split.design(test), 0.0)

    def _objective(self, points: Dataset, design: Design, lam: float) -> Objective:
        settings, rows = self.settings, self.data.shape[0]
        scaling = Scaling.identity(len(points.features)) if settings.standardize else self.split.scaling
        loss = COSTS[settings.cost].loss(rows)
        if isinstance(loss, TwoClasses) and not points.is_sparse and is_small(len(points), len(scaling.mean)):
            return SmallObjective(design, points.labels, loss, lam, settings.unit_norm, scaling)
        return Objective(design, points.labels, rows, loss, lam, settings.unit_norm, scaling, points.is_sparse)

    def optimizer(self) -> Optimizer:
        settings = self.settings
        return OPTIMIZERS[settings.optimizer].make(self.objective, settings.seed, settings.batch, settings.shuffle)

    def start(self) -> Floats:
        """The chosen start in the data's units, before it is projected."""
        settings = self.settings
        if settings.start is not None:
            return np.array(settings.start, dtype=float).reshape(self.data.shape)
        w = random_start(self.split, settings.seed)
        if settings.unit_norm and not settings.standardize:
            # Projecting would leave b alone, and so carry the boundary away from data that is far from the origin.
            w /= np.hypot.reduce(w[:, 1:], axis=1, keepdims=True, initial=0)
        return w

    def to_data(self, w: Floats) -> Floats:
        """From training coordinates to the data's units."""
        return self.split.scaling.to_data(w) if self.settings.standardize else w

    def to_training(self, w: Floats) -> Floats:
        return self.split.scaling.to_standard(w) if self.settings.standardize else w


def random_start(split: Split, seed: int) -> Floats:
    """Small in standardized coordinates, so that the first boundary crosses the data whatever its units."""
    scaling = split.scaling
    if split.data.is_sparse:
        # A rare word's tiny spread would give it a large weight, which training then barely touches.
        scaling = Scaling(scaling.mean, np.maximum(scaling.spread, 1))
    return scaling.to_data(_standard_start(split.data.shape, seed))


@lru_cache(maxsize=4)
def _standard_start(shape: tuple[int, int], seed: int) -> Floats:
    w = np.random.default_rng(seed).normal(size=shape)
    w[:, 1:] *= 0.5 / np.linalg.norm(w[:, 1:], axis=1, keepdims=True)
    w[:, 0] = 0.15 * np.tanh(w[:, 0])
    return frozen(w)


def check_start(settings: Settings, data: Dataset) -> None:
    rows, width = data.shape
    if settings.start is not None and len(settings.start) != rows * width:
        each = f", for each of {rows} classes" if rows > 1 else ""
        raise InputError(
            f"The start needs {rows * width} numbers (the bias, then {width - 1} for the features{each}), "
            f"but it has {len(settings.start)}."
        )
