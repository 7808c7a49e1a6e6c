"""The table of costs. Menus, flags, help and tests all read it."""

from dataclasses import dataclass

from linviz.core.objective.losses import BestRival, Loss, PerClassLogistic, Softmax, TwoClasses
from linviz.core.objective.shapes import DoubleSoftplus, Ramp, Shape, Softplus, SquaredRamp


@dataclass(frozen=True)
class Cost:
    name: str
    title: str
    shape: Shape  # a point's cost against its margin, with two classes
    many: Loss  # with more
    formulas: tuple[str, str]  # LaTeX for a point's cost, with two classes and with more
    smooth: bool = True
    logistic: bool = False  # never reaches zero, and its scores are log odds
    convex_with_many: bool = True

    def loss(self, rows: int) -> Loss:
        return TwoClasses(self.shape) if rows == 1 else self.many

    def convex(self, rows: int) -> bool:
        return rows == 1 or self.convex_with_many


def _of_margin(name: str, title: str, shape: Shape, formulas: tuple[str, str], smooth: bool) -> Cost:
    return Cost(name, title, shape, BestRival(shape), formulas, smooth)


COSTS = {
    cost.name: cost
    for cost in (
        _of_margin(
            "perceptron",
            "Perceptron (ReLU)",
            Ramp(0),
            (r"\max(0, {-}y_p z_p)", r"(\max_j z_j - z_y)"),
            smooth=False,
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
        ),
        _of_margin(
            "hinge",
            "Hinge",
            Ramp(1),
            (r"\max(0, 1 - y_p z_p)", r"\max(0,\\1 + \max_{j \neq y} z_j - z_y)"),
            smooth=False,
        ),
        _of_margin(
            "squared-hinge",
            "Squared hinge",
            SquaredRamp(),
            (r"\max(0, 1 - y_p z_p)^2", r"\max(0,\\1 + \max_{j \neq y} z_j - z_y)^2"),
            smooth=True,
        ),
        Cost(
            "per-class-logistic",
            "Per-class logistic",
            DoubleSoftplus(),
            PerClassLogistic(),
            (r"2 \log(1 + e^{-y_p z_p})", r"-[\log \sigma_y\\+ \sum_{j \neq y} \log(1 - \sigma_j)]"),
            logistic=True,
            convex_with_many=False,
        ),
    )
}
