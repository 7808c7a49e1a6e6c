"""The table of optimizers. Menus, flags, help and tests all read it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from linviz.core.optimizers.automatic import MOST_NEWTON_WEIGHTS, LbfgsThenNewton
from linviz.core.optimizers.base import Optimizer
from linviz.core.optimizers.gradient import (
    Adagrad,
    Adam,
    GradientDescent,
    Momentum,
    NormalizedDescent,
    PerceptronRule,
    StochasticDescent,
)
from linviz.core.optimizers.l1 import OrthantLbfgs, ProximalNewton
from linviz.core.optimizers.lbfgs import LimitedMemoryBfgs
from linviz.core.optimizers.newton import Newton
from linviz.core.optimizers.search import CoordinateSearch, RandomSearch

AUTOMATIC = "auto"
STEPS_TO_CONVERGE = 10_000  # the limit for a run that is meant to end by itself


@dataclass(frozen=True)
class Method:
    title: str
    tip: str  # what it is, in one sentence
    make: type[Optimizer]
    rule: str  # how the direction d is found, in words
    second_order: bool = False  # needs a smooth cost, ignores the data's units and backtracks by default
    uses_hessian: bool = False  # and so needs a convex cost
    with_l1: type[Optimizer] | None = None  # None if it cannot put a weight at exactly 0
    uses_batches: bool = False
    updates_mistakes: bool = False  # a step is an update at one mistake
    on_tangent: bool = False  # under unit norm it takes only the part of the gradient along the sphere
    uses_gradient: bool = True
    rounds_kinks: bool = False
    most_weights: int | None = None
    passes: Callable[[int], float] = lambda weights: 1  # the work of a step, in passes over the points
    brings: Mapping[str, Any] = field(default_factory=dict)  # settings that come with choosing it, unless given


def _newton_passes(weights: int) -> float:
    """The Hessian is one matrix product, which is quick. With many weights, solving with it takes longer."""
    return max(1 + weights / 80, weights**2 / 12_000)


OPTIMIZERS = {
    "gd": Method(
        "Gradient descent",
        "Each step goes straight downhill, by α times the gradient.",
        GradientDescent,
        "d = −∇g",
        with_l1=GradientDescent,
    ),
    "newton": Method(
        "Newton",
        "Each step goes to the bottom of the parabola that matches the cost's slope and curvature.",
        Newton,
        "H·d = −∇g",
        second_order=True,
        uses_hessian=True,
        with_l1=ProximalNewton,
        on_tangent=True,
        most_weights=MOST_NEWTON_WEIGHTS,
        passes=_newton_passes,
    ),
    AUTOMATIC: Method(
        "Automatic",
        "The quickest way to the minimum of any cost but the perceptron's.",
        LbfgsThenNewton,
        "d is Newton's, or with many weights an estimate of it, on the cost with any kinks rounded off, less and less",
        second_order=True,
        with_l1=LbfgsThenNewton,
        on_tangent=True,
        rounds_kinks=True,
        passes=lambda weights: min(_newton_passes(weights), 10),
        brings={"steps": STEPS_TO_CONVERGE},
    ),
    "perceptron-rule": Method(
        "Perceptron rule",
        "Each step adds one misclassified point to the weights, until there is none.",
        PerceptronRule,
        "d = y·(1, x), for one point with y·z ≤ 0",
        updates_mistakes=True,
        brings={"cost": "perceptron", "lam": 0.0, "unit_norm": False, "start": (0.0,), "steps": STEPS_TO_CONVERGE},
    ),
    "sgd": Method(
        "Mini-batch SGD",
        "Gradient descent that looks at only a batch of the points in each step.",
        StochasticDescent,
        "d = −∇g over the batch",
        with_l1=StochasticDescent,
        uses_batches=True,
    ),
    "normalized-gd": Method(
        "Normalized descent",
        "Gradient descent whose steps all have the length α.",
        NormalizedDescent,
        "d = −∇g / ‖∇g‖",
    ),
    "momentum": Method(
        "Momentum",
        "Gradient descent that keeps nine tenths of its last direction.",
        Momentum,
        "d = −v, with v ← 0.9·v + ∇g",
        on_tangent=True,
    ),
    "adagrad": Method(
        "Adagrad",
        "Each weight's steps shrink with the size of all its gradients so far.",
        Adagrad,
        "d = −∇g / (√(Σ∇g²) + 1e-8), summed over the steps so far",
        on_tangent=True,
    ),
    "adam": Method(
        "Adam",
        "Momentum, with each weight's step scaled by the size of its recent gradients.",
        Adam,
        "d = −m̂ / (√v̂ + 1e-8), from running means of ∇g and ∇g²",
        on_tangent=True,
    ),
    "lbfgs": Method(
        "L-BFGS",
        "Like Newton's method, with the curvature estimated from the last ten steps.",
        LimitedMemoryBfgs,
        "d = −H⁻¹∇g, H estimated from 10 steps",
        second_order=True,
        with_l1=OrthantLbfgs,
        on_tangent=True,
    ),
    "random-search": Method(
        "Random search",
        "Each step tries 20 random directions and takes the best, with no gradient.",
        RandomSearch,
        "d = the best of 20 random unit directions",
        uses_gradient=False,
        passes=lambda weights: 20,
    ),
    "coordinate-search": Method(
        "Coordinate search",
        "Each step tries every weight up and down and takes the best, with no gradient.",
        CoordinateSearch,
        "d = the best of the ± axes",
        uses_gradient=False,
        most_weights=500,
        passes=lambda weights: 2 * weights,
    ),
}
# Other names that flags, lessons and saved experiments may use.
ALIASES = {"rounded": AUTOMATIC, "active-set": AUTOMATIC}
