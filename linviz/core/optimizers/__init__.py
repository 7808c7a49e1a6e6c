"""The table of optimizers. Menus, flags, help and tests all read it."""

from dataclasses import dataclass

from linviz.core.optimizers.base import Optimizer
from linviz.core.optimizers.gradient import Adam, GradientDescent, Momentum, NormalizedDescent, StochasticDescent
from linviz.core.optimizers.lbfgs import LimitedMemoryBfgs
from linviz.core.optimizers.newton import Newton
from linviz.core.optimizers.search import CoordinateSearch, RandomSearch


@dataclass(frozen=True)
class Method:
    name: str
    title: str
    make: type[Optimizer]
    rule: str  # how the direction d is found, in words
    second_order: bool = False  # needs a smooth cost, ignores the data's units and backtracks by default
    needs_convex: bool = False
    uses_gradient: bool = True
    most_weights: int | None = None


OPTIMIZERS = {
    method.name: method
    for method in (
        Method("gd", "Gradient descent", GradientDescent, "d = −∇g"),
        Method("newton", "Newton", Newton, "H·d = −∇g", second_order=True, needs_convex=True, most_weights=2_000),
        Method("normalized-gd", "Normalized descent", NormalizedDescent, "d = −∇g / ‖∇g‖"),
        Method("momentum", "Momentum", Momentum, "d = −v, with v ← 0.9·v + ∇g"),
        Method("adam", "Adam", Adam, "d = −m̂ / (√v̂ + 1e-8), from running means of ∇g and ∇g²"),
        Method("sgd", "Mini-batch SGD", StochasticDescent, "d = −∇g over the batch"),
        Method("lbfgs", "L-BFGS", LimitedMemoryBfgs, "d = −H⁻¹∇g, H estimated from 10 steps", second_order=True),
        Method(
            "random-search",
            "Random search",
            RandomSearch,
            "d = the best of 20 random unit directions",
            uses_gradient=False,
        ),
        Method(
            "coordinate-search",
            "Coordinate search",
            CoordinateSearch,
            "d = the best of the ± axes",
            uses_gradient=False,
            most_weights=500,
        ),
    )
}
