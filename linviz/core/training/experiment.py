"""An Experiment is data and settings: an immutable value from which a run follows."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import numpy as np

from linviz.core import limits
from linviz.core.arrays import Floats, frozen
from linviz.core.data.dataset import Dataset
from linviz.core.data.split import Split
from linviz.core.data.streams import Stream
from linviz.core.errors import InputError
from linviz.core.features.feature_map import FeatureMap
from linviz.core.features.outliers import Outliers
from linviz.core.features.scaling import Scaling
from linviz.core.features.telltale import has_telltale
from linviz.core.lazy import lazy
from linviz.core.models import MODELS
from linviz.core.models.classifier import Classifier
from linviz.core.objective.class_weights import weights_of_classes
from linviz.core.objective.design import Design, design_of
from linviz.core.objective.objective import Objective
from linviz.core.objective.penalty import Penalty
from linviz.core.training.availability import unavailable, unlearnable
from linviz.core.training.plan import Plan
from linviz.core.training.settings import Settings, Stage
from linviz.core.training.start import ZERO_START

T = TypeVar("T")

HEAVY_ABOVE = 150_000  # multiplications, roughly
_alive: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()


@dataclass(frozen=True, eq=False)
class Experiment:
    data: Dataset
    settings: Settings

    def __post_init__(self) -> None:
        start = self.settings.start
        if start is not None and start != ZERO_START and len(start) != math.prod(self.shape):
            rows, width = self.shape
            each = f", for each of {rows} classes" if rows > 1 else ""
            raise InputError(
                f"The start needs {rows * width} numbers (the bias, then {width - 1} for the features{each}), "
                f"but it has {len(start)}."
            )

    @lazy
    def refusal(self) -> str | None:
        """Why there can be no run, if so."""
        model = MODELS[self.settings.model]
        reason = unlearnable(self.data) or model.refusal(self.data) or unavailable(self.settings, self.shape)
        if reason is None and self.step_limit > limits.STEPS:
            return f"So many passes take {self.step_limit:,} steps; the limit is {limits.STEPS:,}."
        return reason

    def key(self, stage: Stage) -> Hashable:
        """Equal for experiments that agree on all that this stage gives."""
        return self.data, self.settings.key(stage)

    def _shared(self, what: str, stage: Stage, make: Callable[[], T]) -> T:
        """Experiments that agree up to a stage share its result, for as long as any of them lives."""
        key = (what, self.key(stage))
        found = _alive.get(key)
        return _alive.setdefault(key, make()) if found is None else found

    @lazy
    def split(self) -> Split:
        return self._shared("split", "split", lambda: Split(self.data, self.settings.holdout, self.settings.seed))

    @lazy
    def features(self) -> FeatureMap:
        choices = (self.settings.standardize, self.settings.term_choices, self.settings.word_choices)
        return self._shared("map", "features", lambda: FeatureMap(self.split, *choices))

    @property
    def shape(self) -> tuple[int, int]:
        return self.features.shape

    @property
    def penalty(self) -> Penalty:
        return self.settings.penalty

    @lazy
    def class_weights(self) -> Floats:
        """β: how much a training point of each class counts."""
        return weights_of_classes(self.settings.class_weights, self.split.train.counts)

    @property
    def total_weight(self) -> float:
        """Σβ over the training points."""
        return float(self.class_weights @ self.split.train.counts)

    @property
    def inverse_strength(self) -> float | None:
        """scikit-learn's C for this λ, if there is a penalty."""
        return self.penalty.inverse_strength(self.total_weight) if self.penalty and self.total_weight else None

    @property
    def is_one_vs_all(self) -> bool:
        return self.settings.splits_classes(self.data.score_count)

    @property
    def model_name(self) -> str:
        """Such as "Gaussian Naive Bayes"."""
        return MODELS[self.settings.model].name(self.features)

    @property
    def outliers(self) -> Outliers:
        return self.features.outliers

    @lazy
    def objective(self) -> Objective:
        return self._shared("objective", "objective", self._training_objective)

    def _training_objective(self) -> Objective:
        train = self.features.train
        features = self.features
        outliers = self.outliers
        what = "design" if self.settings.has_bias else "design without a bias"
        design = self._shared(what, "features", lambda: self._design(train))
        objective = self._objective(train, design, self.penalty, self.class_weights[train.labels])
        if not len(outliers.columns):
            return self._uncentred(objective)
        if features.standardize:
            outliers = outliers.standardized(features.scaling)
        # A weight that is held small cannot make anything of differences that are smaller still.
        least = 1.0 if self.settings.unit_norm else math.sqrt(2 * objective.penalty.l2)
        scaling, far_columns = outliers.discounted(objective.scaling, least)
        return self._uncentred(replace(objective, scaling=scaling, far_columns=far_columns))

    @staticmethod
    def _uncentred(objective: Objective) -> Objective:
        """Centring mixes the bias with the other weights, which only a free bias allows."""
        if objective.has_bias and not objective.penalty.with_bias:
            return objective
        scaling = objective.scaling
        return replace(objective, scaling=Scaling(np.zeros_like(scaling.mean), np.hypot(scaling.mean, scaling.spread)))

    @lazy
    def test_objective(self) -> Objective | None:
        """The mean point cost of the held-out points, without the penalty or the class weights."""
        test = self.features.test
        if test is None:
            return None
        return self._objective(test, self._design(test), Penalty(), np.ones(len(test)))

    def _design(self, points: Dataset) -> Design:
        scaling = self.features.scaling if self.features.standardize else None
        return design_of(points.x, scaling, self.settings.has_bias)

    def _objective(self, points: Dataset, design: Design, penalty: Penalty, weights: Floats) -> Objective:
        settings = self.settings
        features = self.features
        rows, width = self.shape
        return Objective(
            design,
            points.labels,
            weights,
            rows,
            settings.loss(rows),
            penalty,
            settings.unit_norm,
            scaling=Scaling.identity(width - 1) if features.standardize else features.scaling,
            counts_words=features.are_words,
            has_bias=settings.has_bias,
            two_sided=settings.point_cost.two_sided,
        )

    @property
    def step_limit(self) -> int:
        """The most steps that the run takes: `steps`, or else those of the passes."""
        settings = self.settings
        if not (settings.passes and settings.method.uses_batches):
            return settings.steps
        return settings.passes * math.ceil(len(self.split.train) / settings.batch)

    @property
    def plan(self) -> Plan:
        return Plan(self.settings, self.step_limit, self._plainly_has_no_minimum)

    def _plainly_has_no_minimum(self) -> bool:
        return self.settings.can_run_away and self.settings.has_bias and has_telltale(self.features.train)

    @property
    def cut(self) -> float:
        """The score at the threshold, which acts only with two classes."""
        threshold = self.settings.threshold
        return math.log(threshold / (1 - threshold)) if len(self.data.classes) == 2 else 0.0

    def classifier(self, trained: Floats) -> Classifier:
        """With these weights, which are in training coordinates."""
        by_distance = self.is_one_vs_all and self.settings.by_distance
        return Classifier(self.features, self.features.to_data(trained), self.cut, self.is_one_vs_all, by_distance)

    def closed_form(self, model: str) -> Classifier:
        """One of the models that take no steps, on the same features, whatever the experiment's own."""
        weights_of = MODELS[model].closed_form
        assert weights_of
        return Classifier(
            self.features, weights_of(self.features, self.settings.smoothing, self.class_weights), self.cut
        )

    def start(self) -> Floats:
        """The chosen start in the data's units, before it is projected."""
        settings = self.settings
        if settings.start == ZERO_START:
            return np.zeros(self.shape)
        if settings.start is not None:
            return np.array(settings.start, dtype=float).reshape(self.shape)
        w = random_start(self.features, settings.seed)
        if settings.unit_norm and not self.features.standardize:
            # Projecting would leave b alone, and so carry the boundary away from data that is far from the origin.
            w /= np.hypot.reduce(w[:, 1:], axis=1, keepdims=True, initial=0)
        return w

    def is_heavy(self, stepping: bool = False) -> bool:
        """Whether a pass over the points and weights, or a step of the optimizer, would hold up the window."""
        rows, width = self.shape
        passes = max(self.settings.method.passes(rows * width), 1) if stepping else 1
        values = self.data.x.size * self.settings.ngrams if self.data.is_documents else len(self.data) * (width - 1)
        return bool((values + len(self.data) + 10 * width) * rows * passes > HEAVY_ABOVE)


def experiment_on(data: Dataset, settings: Settings) -> Experiment:
    """On a version or a part of the data. It may have other levels or words, and then it gets the seed's start."""
    if settings.replay:
        settings = replace(settings, replay=None)
    if settings.start is None or settings.start == ZERO_START:
        return Experiment(data, settings)
    seeded = Experiment(data, replace(settings, start=None))
    return Experiment(data, settings) if len(settings.start) == math.prod(seeded.shape) else seeded


def random_start(features: FeatureMap, seed: int) -> Floats:
    """Small in standardized coordinates, so that the first boundary crosses the data whatever its units."""
    scaling = features.scaling
    if features.are_words:
        # A rare word's tiny spread would give it a large weight, which training then barely touches.
        scaling = Scaling(scaling.mean, np.maximum(scaling.spread, 1))
    return scaling.to_data(_standard_start(features.shape, seed))


@lru_cache(maxsize=4)
def _standard_start(shape: tuple[int, int], seed: int) -> Floats:
    w = Stream(seed).normal(shape)
    w[:, 1:] *= 0.5 / np.linalg.norm(w[:, 1:], axis=1, keepdims=True)
    w[:, 0] = 0.15 * np.tanh(w[:, 0])
    return frozen(w)
