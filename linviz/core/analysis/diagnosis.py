"""One plain sentence on how a run went, and what to try."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from linviz.core import limits
from linviz.core.notation import counted, feature_label, number, shortened
from linviz.core.optimizers import OPTIMIZERS
from linviz.core.separation.verdict import separation_of
from linviz.core.training.availability import fastest_optimizer, unavailable, unlearnable
from linviz.core.training.run import Run
from linviz.core.training.settings import Settings
from linviz.core.work import Work, part


@dataclass(frozen=True)
class Remedy:
    """A change of settings, or else the name of an action in the window."""

    label: str
    changes: Mapping[str, Any] = field(default_factory=dict)
    action: str | None = None


@dataclass(frozen=True)
class Diagnosis:
    kind: str
    sentence: str
    remedies: tuple[Remedy, ...] = ()
    trouble: bool = True


_PENALTY = Remedy("Set λ = 0.001", {"lam": 0.001})
_STANDARDIZE = Remedy("Standardize", {"standardize": True})
_UNIT_NORM = Remedy("Use unit norm", {"unit_norm": True})
_BACKTRACK = Remedy("Use backtracking", {"step_rule": "backtracking"})
_SOFTMAX = Remedy("Use softmax", {"cost": "softmax"})


def diagnosis_of(run: Run) -> Work[Diagnosis]:
    """It tests for separation only if that could matter."""
    matters = not run.experiment.refusal and (run.can_run_away or run.experiment.settings.point_cost.least_at_zero)
    return diagnose(run, (yield from part(separation_of(run), 0.0, 1.0)) if matters else "none")


def diagnose(run: Run, separation: str) -> Diagnosis:
    """The first finding that applies. `separation` is that of the training points."""
    for finding in _FINDINGS:
        if diagnosis := finding(run, run.experiment.settings, separation):
            return diagnosis
    raise AssertionError(f"nothing explains a run that is {run.outcome}")


def _refused(run: Run, settings: Settings, separation: str) -> Diagnosis | None:
    data, refusal = run.experiment.data, run.experiment.refusal
    if refusal is None:
        return None
    if unlearnable(data):
        sample = Remedy("Load a sample", action="generate-separable")
        if not len(data):
            return Diagnosis("no-points", "There are no points yet: click on the data view to place some.", (sample,))
        other = int(data.counts.argmin())
        place = Remedy(f"Place “{shortened(data.classes[other], 16)}” points", action=f"class-{other + 1}")
        return Diagnosis("one-class", refusal, (sample,) if data.is_documents else (place, sample))
    ways = (
        _SOFTMAX,
        _switch_to(fastest_optimizer(settings.cost, run.experiment.shape)),
        Remedy("Use fixed steps", _FIXED),
    )
    working = (way for way in ways if not unavailable(replace(settings, **way.changes), run.experiment.shape))
    return Diagnosis("unavailable", refusal, tuple(working))


_FIXED = {"step_rule": "fixed"}


def _not_descended(run: Run, settings: Settings, separation: str) -> Diagnosis | None:
    if not settings.descends:
        sentence = f"Naive Bayes counts its weights instead of descending to them, and {_score(run)}."
        return Diagnosis("naive-bayes", sentence, (Remedy("Descend from here", action="descend-from-bayes"),), False)
    if run.outcome in ("stopped", "running"):
        sentence = f"The run was stopped at step {run.steps:,} of {settings.steps:,}."
        return Diagnosis("stopped", sentence, (Remedy("Run it again", action="rerun"),), False)
    return None


def _overshoot(run: Run, settings: Settings, separation: str) -> Diagnosis | None:
    if not settings.method.second_order:
        return None
    title = settings.method.title
    if settings.rule != "backtracking" and (run.outcome == "diverged" or (_unsettled(run) and _rises(run).any())):
        sentence = f"{title} overshoots: where the cost is nearly flat, its full step lands far beyond the valley."
        return Diagnosis("overshoot", sentence, (_BACKTRACK,))
    if run.outcome == "diverged":
        sentence = f"These weights are so large that the cost has no curvature left for {title} to size a step by."
        return Diagnosis("no-curvature", sentence, (Remedy("Start small", {"start": None}), _switch_to("gd")))
    return None


def _badly_scaled(run: Run, settings: Settings, separation: str) -> Diagnosis | None:
    data = run.experiment.data
    if settings.standardize or data.is_documents or settings.method.second_order or not _unsettled(run):
        return None
    scaling = run.experiment.features.scaling
    varying = np.flatnonzero(np.ptp(run.experiment.features.train.x, axis=0) > 0)
    if not len(varying) or len(data) < 5:
        return None
    spread, offset = scaling.spread[1:][varying], np.abs(scaling.mean[1:] / scaling.spread[1:])[varying]

    def name(index: np.integer) -> str:
        return feature_label(run.experiment.features.names, int(varying[index]))

    if spread.max() > 30 * spread.min():
        ratio = number(spread.max() / spread.min(), 2)
        cause = f"{name(spread.argmax())} spreads {ratio} times as far as {name(spread.argmin())}"
    elif offset.max() > 8:
        cause = f"{name(offset.argmax())} lies {number(offset.max(), 2)} standard deviations from zero"
    elif not 0.03 < spread.max() < 30:
        cause = f"{name(spread.argmax())} has a spread of {number(spread.max(), 2)}, far from 1"
    else:
        return None
    sentence = f"The features are badly scaled: {cause}, so no one step length suits every weight."
    return Diagnosis("badly-scaled", sentence, (_STANDARDIZE, *_faster(run)))


def _diverged(run: Run, settings: Settings, separation: str) -> Diagnosis | None:
    if run.outcome != "diverged":
        return None
    sentence = (
        f"The step length α = {number(settings.step_length)} is too long: each step overshoots further, "
        f"and the cost blew up after step {run.steps:,}."
    )
    return Diagnosis("diverged", sentence, _shorter(settings))


def _collapse(run: Run, settings: Settings, separation: str) -> Diagnosis | None:
    if (
        not settings.point_cost.least_at_zero
        or settings.unit_norm
        or run.outcome == "weight-limit"
        or settings.steps == 0
    ):
        return None
    if separation == "complete" and not run.experiment.penalty and run.trained[-1].any():
        return None
    # Long steps bounce about w = 0 without nearing it, and then the step length is the first thing to mend.
    if _oscillates(run) and run.norms[len(run.norms) // 2 :].min() > 0.7 * run.norms[0]:
        return None
    why = "with λ above 0" if separation == "complete" else "when no boundary separates the classes"
    if not run.trained[-1].any():
        why = "where every score is 0"
    sentence = f"The perceptron is collapsing to w = 0: {why}, its cost is least with no boundary at all."
    return Diagnosis("collapse", sentence, (_UNIT_NORM, _SOFTMAX))


def _oscillating(run: Run, settings: Settings, separation: str) -> Diagnosis | None:
    if not (_unsettled(run) and _oscillates(run)):
        return None
    fade = Remedy("Diminish the steps", {"step_rule": "diminishing"})
    if settings.method.uses_batches and settings.batch < len(run.experiment.split.train):
        sentence = "The cost jitters because each batch pulls its own way, and steps of this length never settle."
        return Diagnosis("jitter", sentence, (fade,) if settings.rule != "diminishing" else _shorter(settings)[:1])
    sentence = (
        f"The cost oscillates: with α = {number(settings.step_length)} the steps jump back and forth across the valley."
    )
    return Diagnosis("oscillating", sentence, _shorter(settings))


def _early_stop(run: Run, settings: Settings, separation: str) -> Diagnosis | None:
    if run.outcome != "weight-limit" or settings.max_norm is None:
        return None
    sentence = f"Stopped early at step {run.steps:,}, when ‖w‖ passed {number(settings.max_norm)}; it {_score(run)}."
    return Diagnosis("weight-limit", sentence, (Remedy("Remove the limit", {"max_norm": None}),), False)


def _no_minimum(run: Run, settings: Settings, separation: str) -> Diagnosis | None:
    if not run.can_run_away or separation == "none":
        return None
    data = run.experiment.data
    if data.counts.min() == 0:
        empty = int(data.counts.argmin())
        sentence = f"“{shortened(data.classes[empty], 24)}” has no points yet, so its score sinks without end."
        return Diagnosis("empty-class", sentence, (Remedy("Place some", action=f"class-{empty + 1}"),))
    if separation == "complete":
        sentence = (
            "These classes are separable, so this cost has no minimum: "
            "the boundary settles while the weights grow forever."
        )
    else:
        how = "touch but do not overlap" if len(data.classes) == 2 else "can be partly separated"
        sentence = f"These classes {how}, so this cost has no minimum and some weights grow without end."
    return Diagnosis("no-minimum", sentence, (_PENALTY, _UNIT_NORM))


def _rounding(run: Run, settings: Settings, separation: str) -> Diagnosis | None:
    """Newton's method and L-BFGS ignore the data's units, but the scores still lose digits far from the origin."""
    if run.outcome != "step-limit" or run.steps < 20 or settings.standardize:
        return None
    scaling = run.experiment.features.scaling
    offsets = np.abs(scaling.mean / scaling.spread)[1:]
    if offsets.max() < 1e4 or run.costs[run.steps // 2] - run.costs[-1] > 1e-4 * run.costs[-1]:
        return None
    name = feature_label(run.experiment.features.names, int(offsets.argmax()))
    sentence = (
        f"{name} lies {number(offsets.max(), 2)} standard "
        "deviations from zero, so rounding hides the last of the slope and the run cannot converge."
    )
    return Diagnosis("rounding", sentence, (_STANDARDIZE,))


def _ended(run: Run, settings: Settings, separation: str) -> Diagnosis | None:
    if run.outcome == "converged":
        if run.costs[-1] == 0:
            sentence = f"The cost is zero at step {run.steps:,}: every point is on its own side, so nothing moves."
        else:
            sentence = f"Converged in {counted(run.steps, 'step')} to a minimum that {_score(run)}."
        return Diagnosis("converged", sentence, trouble=False)
    steps = min(max(10 * settings.steps, 200), limits.STEPS)
    more = (Remedy(f"Take {steps:,} steps", {"steps": steps}),) if steps > settings.steps else ()
    drop = run.costs[-1 - (run.steps + 9) // 10] - run.costs[-1]
    if run.steps == 0 or drop > 1e-4 * run.costs[-1]:
        sentence = f"The limit of {counted(settings.steps, 'step')} was reached while the cost could still fall."
        return Diagnosis("step-limit", sentence, (*more, *_faster(run)))
    sentence = (
        f"The limit of {counted(settings.steps, 'step')} was reached: the cost has all but stopped changing, "
        "though the gradient is not yet zero."
    )
    return Diagnosis("step-limit", sentence, (*more, *_faster(run)), trouble=False)


_FINDINGS: tuple[Callable[[Run, Settings, str], Diagnosis | None], ...] = (
    _refused,
    _not_descended,
    _overshoot,
    _badly_scaled,
    _diverged,
    _collapse,
    _oscillating,
    _early_stop,
    _no_minimum,
    _rounding,
    _ended,
)


def _unsettled(run: Run) -> bool:
    return run.outcome == "diverged" or (run.outcome == "step-limit" and run.steps > 0)


def _rises(run: Run) -> np.ndarray:
    return np.diff(run.costs) > 1e-3 * run.costs[1:] + 1e-12


def _oscillates(run: Run) -> bool:
    late = _rises(run)[run.steps // 2 :]
    return bool(late.sum() >= max(2, 0.15 * len(late)))


def _score(run: Run) -> str:
    return f"misclassifies {run.errors[-1]:,} of {counted(len(run.experiment.split.train), 'point')}"


def _switch_to(optimizer: str) -> Remedy:
    title = "gradient descent" if optimizer == "gd" else OPTIMIZERS[optimizer].title
    return Remedy(f"Use {title}", {"optimizer": optimizer, "step_rule": None, "step_length": 1.0})


def _faster(run: Run) -> tuple[Remedy, ...]:
    settings = run.experiment.settings
    best = fastest_optimizer(settings.cost, run.experiment.shape)
    return (_switch_to(best),) if best not in (settings.optimizer, "gd") else ()


def _shorter(settings: Settings) -> tuple[Remedy, ...]:
    # Above 1/λ the penalty alone makes every step overshoot.
    length = float(f"{min(settings.step_length / 10, 0.5 / settings.lam if settings.lam else np.inf):.2g}")
    shorter = Remedy(f"Set α = {number(length)}", {"step_length": length})
    return (shorter, _BACKTRACK) if settings.rule != "backtracking" else (shorter,)
