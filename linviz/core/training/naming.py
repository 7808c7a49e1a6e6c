"""The names that runs are given."""

from collections.abc import Iterable
from typing import Any

from linviz.core.models import MODELS
from linviz.core.notation import number, shortened
from linviz.core.training.settings import Settings

_UNLISTED = ("cost", "lam", "l1_share", "unit_norm", "standardize", "holdout", "seed")  # or worded apart


def describe(settings: Settings, beside: Iterable[Settings] = ()) -> str:
    """A short name for a run, from what sets it apart from the defaults or from the runs beside it."""
    if not settings.descends:
        acting = settings.beyond("model", *_UNLISTED) | (
            {"threshold": settings.threshold} if settings.threshold != 0.5 else {}
        )
        return ", ".join([MODELS[settings.model].title, *(_setting(name, value) for name, value in acting.items())])
    method = "GD" if settings.optimizer == "gd" else settings.method.title
    parts = [settings.point_cost.nickname or settings.cost.capitalize(), method]
    if any(each.step_length != 1 for each in (settings, *beside)):
        parts.append(f"α = {number(settings.step_length, 3)}")
    if settings.step_rule:
        parts.append(settings.step_rule)
    if settings.lam:
        parts.append(f"λ = {number(settings.lam, 3)}")
    if settings.penalty.l1:
        parts.append("L1" if settings.l1_share == 1 else f"L1 share {number(settings.l1_share, 3)}")
    if settings.unit_norm:
        parts.append("unit norm")
    if settings.max_norm:
        parts.append(f"‖(b, ω)‖ ≤ {number(settings.max_norm, 3)}")
    others = settings.beyond(*_UNLISTED)
    if not settings.term_choices.are_plain:  # first, since a long name is cut and the method is seldom the point
        terms = [
            _setting(name, others.pop(name)) for name in ("degree", "terms", "bumps", "bump_width") if name in others
        ]
        parts = [*terms, *parts[2:], *parts[:2]]
    if settings.threshold != 0.5:
        others["threshold"] = settings.threshold
    return ", ".join([*parts, *(_setting(name, value) for name, value in others.items())])


def _setting(name: str, value: Any) -> str:
    if isinstance(value, tuple):
        value = shortened(", ".join(map(str, value)), 30)
    return f"{name.replace('_', ' ')} = {number(value, 3) if isinstance(value, float) else value}"
