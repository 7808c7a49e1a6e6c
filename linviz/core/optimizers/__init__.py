"""The table of optimizers. Menus, flags, help and tests all read it."""

from collections.abc import Callable
from dataclasses import dataclass

from linviz.core.optimizers.base import Optimizer
from linviz.core.optimizers.gradient import Adam, GradientDescent, Momentum, NormalizedDescent, StochasticDescent
from linviz.core.optimizers.l1 import ActiveSet, OrthantLbfgs, ProximalNewton
from linviz.core.optimizers.lbfgs import LimitedMemoryBfgs
from linviz.core.optimizers.newton import Newton
from linviz.core.optimizers.search import CoordinateSearch, RandomSearch
from linviz.core.optimizers.second_order import NEWTON_WEIGHTS


@dataclass(frozen=True)
class Method:
    title: str
    make: type[Optimizer] | None  # None is Newton's method for few weights, and L-BFGS for many
    rule: str  # how the direction d is found, in words
    second_order: bool = False  # needs a smooth cost, ignores the data's units and backtracks by default
    uses_hessian: bool = False  # and so needs a convex cost
    with_l1: type[Optimizer] | None = None  # None if it cannot put a weight at exactly 0
    uses_batches: bool = False
    on_tangent: bool = False  # under unit norm it takes only the part of the gradient along the sphere
    uses_gradient: bool = True
    rounds_kinks: bool = False
    most_weights: int | None = None
    passes: Callable[[int], float] = lambda weights: 1  # the work of a step, in passes over the points


OPTIMIZERS = {
    "gd": Method("Gradient descent", GradientDescent, "d = −∇g", with_l1=GradientDescent),
    "newton": Method(
        "Newton",
        Newton,
        "H·d = −∇g",
        second_order=True,
        uses_hessian=True,
        with_l1=ProximalNewton,
        on_tangent=True,
        most_weights=2_000,
        passes=lambda weights: max(weights / 4, weights**2 / 150),
    ),
    "normalized-gd": Method("Normalized descent", NormalizedDescent, "d = −∇g / ‖∇g‖"),
    "momentum": Method("Momentum", Momentum, "d = −v, with v ← 0.9·v + ∇g", on_tangent=True),
    "adam": Method("Adam", Adam, "d = −m̂ / (√v̂ + 1e-8), from running means of ∇g and ∇g²", on_tangent=True),
    "sgd": Method(
        "Mini-batch SGD", StochasticDescent, "d = −∇g over the batch", with_l1=StochasticDescent, uses_batches=True
    ),
    "lbfgs": Method(
        "L-BFGS",
        LimitedMemoryBfgs,
        "d = −H⁻¹∇g, H estimated from 10 steps",
        second_order=True,
        with_l1=OrthantLbfgs,
        on_tangent=True,
    ),
    "rounded": Method(
        "Rounded kinks",
        None,
        "d is Newton's (L-BFGS's past 200 weights) on the cost with any kinks rounded off, less and less",
        second_order=True,
        on_tangent=True,
        with_l1=ActiveSet,
        rounds_kinks=True,
        passes=lambda weights: 3 if weights > NEWTON_WEIGHTS else max(weights / 2, weights**2 / 150),
    ),
    "active-set": Method(
        "Active set",
        None,
        "d is Newton's; past 200 weights it is L-BFGS's, with L1 only for 30 steps and while many weights are not 0",
        second_order=True,
        with_l1=ActiveSet,
        on_tangent=True,
        passes=lambda weights: 10 if weights > NEWTON_WEIGHTS else max(weights / 4, weights**2 / 150),
    ),
    "random-search": Method(
        "Random search",
        RandomSearch,
        "d = the best of 20 random unit directions",
        uses_gradient=False,
        passes=lambda weights: 20,
    ),
    "coordinate-search": Method(
        "Coordinate search",
        CoordinateSearch,
        "d = the best of the ± axes",
        uses_gradient=False,
        most_weights=500,
        passes=lambda weights: 2 * weights,
    ),
}
