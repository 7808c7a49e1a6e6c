"""Why a combination of data and settings cannot be run."""

from linviz.core.data.dataset import Dataset
from linviz.core.objective.costs import COSTS
from linviz.core.optimizers.second_order import NEWTON_WEIGHTS
from linviz.core.training.settings import Settings


def unavailable(settings: Settings, shape: tuple[int, int]) -> str | None:
    """The reason that these settings do not work together on weights of this shape, or None if they do."""
    if not settings.descends:
        return None
    cost, method = settings.point_cost, settings.method
    rows, width = shape
    if method.rounds_kinks and cost.has_kinks(rows) and not cost.rounded:
        return (
            f"{method.title} would lead straight to w = 0, where the {cost.name} cost is least: "
            "use the hinge cost, or gradient descent."
        )
    if method.second_order and not method.rounds_kinks and not cost.smooth:
        return (
            f"{method.title} needs curvature, and the {cost.name} cost is made of flat pieces: "
            "use the softmax cost, or gradient descent."
        )
    if method.uses_hessian and not cost.convex(rows):
        return (
            f"{method.title} needs a convex cost, and {cost.name} is not convex with three or more classes: "
            "use the softmax cost, or L-BFGS."
        )
    if method.most_weights and rows * width > method.most_weights:
        return (
            f"{method.title} is limited to {method.most_weights:,} weights, and this problem has {rows * width:,}: "
            "use L-BFGS or gradient descent."
        )
    if settings.rule == "backtracking" and not method.uses_gradient:
        return f"Backtracking needs the gradient, which {method.title.lower()} never computes: use another step rule."
    return None


def unlearnable(data: Dataset) -> str | None:
    """The reason that there is nothing to learn from these points, or None."""
    present = [name for name, count in zip(data.classes, data.counts.tolist(), strict=True) if count]
    if not present:
        return "There are no points yet, so there is nothing to learn."
    if len(present) == 1:
        return f"Every point is in one class, “{present[0]}”, and a boundary needs points of at least two."
    return None


def fastest_optimizer(cost: str, shape: tuple[int, int]) -> str:
    """For a run to the minimum."""
    if COSTS[cost].has_kinks(shape[0]):
        return "rounded" if COSTS[cost].rounded else "gd"
    return curvature_method(cost, shape)


def curvature_method(cost: str, shape: tuple[int, int]) -> str:
    """The quicker of the two that use curvature."""
    rows, width = shape
    return "newton" if COSTS[cost].convex(rows) and rows * width <= NEWTON_WEIGHTS else "lbfgs"
