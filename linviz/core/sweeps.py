"""Many fits at once: along λ, and Naive Bayes against logistic regression along the number of training points."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from time import perf_counter

import numpy as np

from linviz.core.arrays import Floats, Indices
from linviz.core.availability import unlearnable
from linviz.core.dataset import Dataset
from linviz.core.experiment import Experiment
from linviz.core.minimum import minimum
from linviz.core.model import class_scores, margins, norm, scores, smooth_maximum
from linviz.core.naive_bayes import naive_bayes
from linviz.core.settings import Settings
from linviz.core.work import Work, part

NAIVE_BAYES, LOGISTIC = "Naive Bayes", "Logistic regression"

_LAMBDAS = 41
_STRONGEST = 12
_SHOWING = 0.15  # seconds between provisional results
_HOLDOUT = 0.3
_SIZES = 8
_DRAWS = 5


@dataclass(frozen=True, eq=False)
class LambdaPath:
    """The minimum for each λ. The arrays have an entry per λ; a provisional path lacks the smallest ones."""

    experiment: Experiment
    refusal: str | None  # why there is no path, in which case the arrays are empty
    span: tuple[float, float]  # the least and greatest λ of the finished path
    lams: Floats  # ascending
    features: Indices  # those in `weights`: all of them, or the strongest dozen
    weights: Floats  # λ × rows × (1 + features), the bias first, in the data's units
    norms: Floats  # ‖ω‖ over every feature, in the data's units
    errors: Indices
    test_errors: Indices | None
    settled: np.ndarray  # False where the optimizer ran out of steps before the gradient vanished


def lambda_path(experiment: Experiment) -> Work[LambdaPath]:
    """Goes from the greatest λ down, each fit starting from the one before."""
    refusal, lams = _no_path(experiment), _lambdas(experiment)
    settings, test = replace(experiment.settings, start=None), experiment.test_objective
    found: list[Floats] = []
    figures: list[tuple[float, int, int, bool]] = []
    strength = np.zeros(len(experiment.data.features))
    # A word counts by its weight alone; a measurement's weight depends on its units.
    units = 1 if experiment.data.is_sparse else experiment.split.scaling.spread[1:]

    def so_far() -> LambdaPath:
        shown = np.arange(len(strength)) if len(strength) <= _STRONGEST else np.argsort(-strength)[:_STRONGEST]
        columns = np.append(0, shown + 1)
        weights = np.array([w[:, columns] for w in found[::-1]]).reshape(-1, experiment.data.shape[0], len(columns))
        norms, errors, test_errors, settled = np.array(figures[::-1]).reshape(-1, 4).T
        tested = None if test is None else test_errors.astype(int)
        span, done = (float(lams[0]), float(lams[-1])), lams[len(lams) - len(found) :]
        return LambdaPath(
            experiment, refusal, span, done, shown, weights, norms, errors.astype(int), tested, settled > 0
        )

    if refusal:
        return so_far()
    w: Floats = np.zeros(experiment.data.shape)
    showing = perf_counter() + _SHOWING
    for index, lam in enumerate(lams[::-1]):
        fitted = minimum(Experiment(experiment.data, replace(settings, lam=lam)), w)
        here, settled = yield from part(fitted, index / len(lams), (index + 1) / len(lams))
        w = here.w
        found.append(experiment.to_data(w))
        figures.append((norm(found[-1]), here.errors, 0 if test is None else test.evaluate(w).errors, settled))
        strength = np.maximum(strength, np.abs(found[-1][:, 1:]).max(axis=0) * units)
        if perf_counter() > showing:
            yield so_far()
            showing = perf_counter() + _SHOWING
    return so_far()


def _no_path(experiment: Experiment) -> str | None:
    settings = experiment.settings
    if settings.model != "descent":
        return "Naive Bayes counts its weights, so λ has no effect on it."
    if settings.unit_norm:
        return "Under unit norm ‖ω‖ is always 1, so λ only adds a constant to the cost."
    if settings.cost == "perceptron":
        return "The perceptron cost is least at w = 0 whatever λ is. Choose the softmax or a hinge cost."
    return unlearnable(experiment.data)


def _lambdas(experiment: Experiment) -> Floats:
    """From 1e-6 to 100 for features of unit spread. λ acts against a feature's variance, so the span follows that."""
    low, high, settings = -6.0, 2.0, experiment.settings
    if not (settings.standardize or experiment.data.is_sparse):
        decades = np.round(2 * np.log10(experiment.split.scaling.spread[1:]))
        low, high = low + decades.min(), high + decades.max()
    if settings.lam:
        low, high = min(low, np.floor(np.log10(settings.lam))), max(high, np.ceil(np.log10(settings.lam)))
    exponents = np.linspace(np.clip(low, -300, 22), np.clip(high, -292, 30), _LAMBDAS)
    # Two figures are enough to tell them apart, and read well once one is picked.
    return np.array([float(f"{lam:.2g}") for lam in 10**exponents])


@dataclass(frozen=True, eq=False)
class Contender:
    """One model, measured on the held-out points."""

    name: str
    w: Floats  # from all the training points, in the data's units
    accuracy: float
    log_loss: float
    accuracies: Floats  # the learning curves, with an entry per size
    log_losses: Floats


@dataclass(frozen=True, eq=False)
class ModelComparison:
    """A provisional comparison has the final weights and measures, and lacks the curves' larger sizes."""

    experiment: Experiment
    refusal: str | None  # why there is no comparison, in which case there are no contenders
    lam: float  # logistic regression's, at every size
    holdout: float
    test_points: int
    sizes: Indices  # of the training sets on the learning curves, ascending; the last is all the training points
    draws: int  # averaged at each size but the last
    naive_bayes: Contender | None
    logistic: Contender | None

    @property
    def accuracy_winner(self) -> str | None:
        """The better model's name, or None for a tie."""
        if self.naive_bayes is None or self.logistic is None:
            return None
        return _winner(self.naive_bayes.accuracy - self.logistic.accuracy)

    @property
    def log_loss_winner(self) -> str | None:
        if self.naive_bayes is None or self.logistic is None:
            return None
        return _winner(self.logistic.log_loss - self.naive_bayes.log_loss)


def _winner(bayes_lead: float) -> str | None:
    return None if abs(bayes_lead) < 1e-9 else NAIVE_BAYES if bayes_lead > 0 else LOGISTIC


def model_comparison(experiment: Experiment) -> Work[ModelComparison]:
    """Logistic regression takes the experiment's λ, or else 1/(2P), which is scikit-learn's default of C = 1."""
    data, chosen = experiment.data, experiment.settings
    settings = Settings(holdout=chosen.holdout or _HOLDOUT, seed=chosen.seed, standardize=chosen.standardize)
    split = Experiment(data, settings).split
    train, test = split.train, split.test
    lam = chosen.lam or float(f"{0.5 / max(len(train), 1):.2g}")
    refusal = unlearnable(data)
    if refusal or test is None:
        refusal = refusal or "There are too few points to hold any out for testing. Add some more."
        return ModelComparison(experiment, refusal, lam, settings.holdout, 0, np.zeros(0, dtype=int), 0, None, None)

    each = replace(settings, holdout=0.0, lam=lam)
    least = min(2 * int(np.count_nonzero(train.counts)), len(train))
    sizes = np.unique(np.geomspace(least, len(train), _SIZES).round().astype(int))
    weights = yield from _both_models(train, each, 0.0, 0.2)
    final = [_measures(w, test) for w in weights]
    curves: list[Floats] = []  # for each size, models × measures

    def so_far() -> ModelComparison:
        table = np.reshape(curves, (-1, 2, 2)).transpose(1, 2, 0)
        bayes, logistic = (
            Contender(name, weights[model], *final[model], table[model, 0], table[model, 1])
            for model, name in enumerate((NAIVE_BAYES, LOGISTIC))
        )
        done = sizes[: len(curves)]
        return ModelComparison(experiment, None, lam, settings.holdout, len(test), done, _DRAWS, bayes, logistic)

    for index, size in enumerate(sizes[:-1]):
        yield so_far()
        measured, done = [], 0.2 + 0.8 * index / len(sizes)
        for draw in range(_DRAWS):
            points = _stratified(train, size, np.random.default_rng([chosen.seed, 5, index, draw]))
            measured.append([_measures(w, test) for w in (yield from _both_models(points, each, done, done))])
        curves.append(np.mean(measured, axis=0))
    curves.append(np.array(final))
    return so_far()


def _both_models(points: Dataset, settings: Settings, begin: float, end: float) -> Generator[float, None, list[Floats]]:
    experiment = Experiment(points, settings)
    here, _ = yield from part(minimum(experiment, np.zeros(points.shape)), begin, end)
    return [naive_bayes(points), experiment.to_data(here.w)]


def _measures(w: Floats, test: Dataset) -> tuple[float, float]:
    """Accuracy and log loss."""
    z = scores(w, test.x)
    every = class_scores(z)
    losses = smooth_maximum(every - every[test.labels, np.arange(len(test))])
    return float((margins(z, test.labels) > 0).mean()), float(losses.mean())


def _stratified(data: Dataset, size: int, rng: np.random.Generator) -> Dataset:
    """`size` of the points: one of each class, and the rest in the classes' proportions."""
    present = np.flatnonzero(data.counts)
    spare = data.counts[present] - 1
    counts = 1 + np.diff(np.cumsum(spare) * (size - len(present)) // spare.sum(), prepend=0)
    rows = [
        rng.choice(np.flatnonzero(data.labels == k), n, replace=False) for k, n in zip(present, counts, strict=True)
    ]
    return data.subset(np.concatenate(rows))
