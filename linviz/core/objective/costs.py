"""The table of costs. Menus, flags, help and tests all read it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from linviz.core.objective.losses import (
    BestRival,
    LeastSquares,
    Loss,
    PerClassLogistic,
    RoundedHinge,
    Softmax,
    TwoClasses,
)
from linviz.core.objective.shapes import DoubleSoftplus, Parabola, Ramp, Shape, Softplus, SquaredRamp


@dataclass(frozen=True)
class Cost:
    name: str
    title: str
    shape: Shape  # a point's cost against its margin, with two classes
    many: Loss  # with more
    formulas: tuple[str, str]  # LaTeX for a point's cost, with two classes and with more
    smooth: bool = True  # with two classes
    logistic: bool = False  # never reaches zero, and its scores are log odds
    convex_with_many: bool = True
    least_at_zero: bool = False  # w = 0 costs nothing, and no more does any boundary that separates
    two_sided: bool = False  # a point costs more when it is far on its own side, too
    zero_one: bool = False  # its formula writes the labels as 0 and 1
    per_class: bool = False  # every class adds a term, and not only the point's own
    rounded: Callable[[int, float], Loss] | None = None  # for so many rows, with its kinks rounded off by so much
    nickname: str = ""  # for the names of runs

    def loss(self, rows: int) -> Loss:
        return TwoClasses(self.shape) if rows == 1 else self.many

    def convex(self, rows: int) -> bool:
        return rows == 1 or self.convex_with_many

    def has_kinks(self, rows: int) -> bool:
        """A tie between two rivals is a kink too."""
        return not self.smooth or isinstance(self.loss(rows), BestRival)


COSTS = {
    cost.name: cost
    for cost in (
        Cost(
            "perceptron",
            "Perceptron (ReLU)",
            Ramp(0),
            BestRival(Ramp(0)),
            (r"\max(0, {-}y_p z_p)", r"(\max_j z_j - z_y)"),
            smooth=False,
            least_at_zero=True,
            nickname="ReLU",
        ),
        Cost(
            "softmax",
            "Softmax",
            Softplus(),
            Softmax(),
            (r"\log(1 + e^{-y_p z_p})", r"(\log \sum_j e^{z_j} - z_y)"),
            logistic=True,
        ),
        Cost(
            "cross-entropy",
            "Cross-entropy",
            Softplus(),
            Softmax(),
            (r"-[y_p \log \sigma(z_p)\\+ (1 - y_p) \log(1 - \sigma(z_p))]", r"-\log \sigma_y(z_p)"),
            logistic=True,
            zero_one=True,
        ),
        Cost(
            "hinge",
            "Hinge",
            Ramp(1),
            BestRival(Ramp(1)),
            (r"\max(0, 1 - y_p z_p)", r"\max(0,\\1 + \max_{j \neq y} z_j - z_y)"),
            smooth=False,
            rounded=partial(RoundedHinge, squared=False),
        ),
        Cost(
            "squared-hinge",
            "Squared hinge",
            SquaredRamp(),
            BestRival(SquaredRamp()),
            (r"\max(0, 1 - y_p z_p)^2", r"\max(0,\\1 + \max_{j \neq y} z_j - z_y)^2"),
            rounded=partial(RoundedHinge, squared=True),
        ),
        Cost(
            "per-class-logistic",
            "Per-class logistic",
            DoubleSoftplus(),
            PerClassLogistic(),
            (r"2 \log(1 + e^{-y_p z_p})", r"-[\log \sigma_y\\+ \sum_{j \neq y} \log(1 - \sigma_j)]"),
            logistic=True,
            convex_with_many=False,
            per_class=True,
        ),
        Cost(
            "least-squares",
            "Least squares",
            Parabola(),
            LeastSquares(),
            (r"(y_p - z_p)^2", r"\sum_j (t_j - z_j)^2"),
            two_sided=True,
            nickname="Least squares",
        ),
    )
}
