"""Settings that work on real data, for whatever the user has not chosen."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

from linviz.core.training.availability import curvature_method, fastest_optimizer
from linviz.core.training.settings import SETTINGS, Settings
from linviz.core.training.study import Study

_STEP = frozenset({"step_length", "step_rule"})
_KINKED_STEPS = 2_000  # L-BFGS closes in on a kink slowly, be it the cost's or L1's


def suggested_method(study: Study, chosen: Collection[str]) -> dict[str, Any]:
    """The fastest optimizer that suits the problem, and steps enough for it, unless they are among the `chosen`."""
    if "optimizer" in chosen:
        return {}
    settings, shape = study.settings, study.shape
    optimizer = fastest_optimizer(settings.cost, shape, settings.l1_share)
    if optimizer == "gd" or (optimizer != "rounded" and not settings.l1_share):
        return {"optimizer": optimizer}
    method = curvature_method(settings.cost, shape)
    if _STEP.intersection(chosen):  # they are meant for steps on the cost itself
        return {"optimizer": method if settings.point_cost.smooth and not settings.l1_share else "gd"}
    return {"optimizer": optimizer} | ({"steps": _KINKED_STEPS} if method == "lbfgs" and "steps" not in chosen else {})


@dataclass(frozen=True)
class Choices:
    """Which of a window's settings are the user's, and so must be left alone."""

    chosen: frozenset[str]
    suggested: frozenset[str] = frozenset()  # those set for the present data, which other data sets afresh

    @classmethod
    def of(cls, settings: Settings) -> "Choices":
        return cls(_differing(Settings(), settings))

    def after(self, before: Settings, after: Settings) -> "Choices":
        """Once the user has made this change."""
        changed = _differing(before, after)
        return Choices(self.chosen | changed, self.suggested - changed)

    def applied(self, study: Study, wanted: Mapping[str, Any] | None) -> tuple[Study, "Choices"]:
        """For new data: real data gets a fast method and the `wanted` settings, and generated data (None) neither."""
        study = _with(study, {name: SETTINGS[name].default for name in self.suggested})
        if wanted is None:
            return study, Choices(self.chosen)
        free = {name: value for name, value in wanted.items() if name not in self.chosen}
        if not self.chosen & _STEP:
            free |= suggested_method(_with(study, free), self.chosen)
        if free.get("optimizer") == "gd" and not study.data.is_documents and "standardize" not in self.chosen:
            free["standardize"] = True
        return _with(study, free), Choices(self.chosen, frozenset(free))

    def following_cost(self, study: Study) -> tuple[Study, "Choices"]:
        """A method that was suggested for one cost or kind of penalty gives way to the one for another."""
        if "optimizer" not in self.suggested or self.chosen & _STEP:
            return study, self
        free = ({"steps": SETTINGS["steps"].default} if "steps" in self.suggested else {}) | suggested_method(
            study, self.chosen
        )
        return _with(study, free), Choices(self.chosen, self.suggested | frozenset(free))


def _with(study: Study, changes: Mapping[str, Any]) -> Study:
    return replace(study, settings=replace(study.settings, **changes))


def _differing(one: Settings, other: Settings) -> frozenset[str]:
    return frozenset(name for name in SETTINGS if name != "start" and getattr(one, name) != getattr(other, name))
