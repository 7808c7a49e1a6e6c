"""What the objective adds for large weights."""

from dataclasses import dataclass

import numpy as np

from linviz.core.arrays import Floats, condensed
from linviz.core.lazy import lazy


@dataclass(frozen=True)
class Penalty:
    """λ((1 − s)‖ω‖² + s‖ω‖₁). It is false when it adds nothing. Weights are in training coordinates.

    The gradient and curvature are those of the smooth part. The L1 part has a corner at 0, and shrinks instead.
    Every method takes a stack of weights too.
    """

    lam: float = 0.0
    l1_share: float = 0.0
    with_bias: bool = False  # whether b counts as one of the weights

    def __bool__(self) -> bool:
        return bool(self.lam > 0)

    @lazy
    def l1(self) -> float:
        return self.lam * self.l1_share

    @lazy
    def l2(self) -> float:
        return self.lam * (1 - self.l1_share)

    @property
    def first(self) -> int:
        """The place in a row of the first weight that it counts."""
        return 0 if self.with_bias else 1

    def value(self, w: Floats) -> Floats:
        counted = w[..., self.first :]
        value: Floats = self.l2 * np.vecdot(counted, counted).sum(axis=-1)
        if self.l1:
            value += self.l1 * np.abs(counted).sum(axis=(-2, -1))
        return value

    def gradient(self, w: Floats) -> Floats:
        gradient = 2 * self.l2 * w
        gradient[..., : self.first] = 0
        return gradient

    def curvature(self, w: Floats) -> Floats:
        """The diagonal of the Hessian, in the shape of w."""
        return self._for_each_counted(w, 2 * self.l2)

    def l1_strengths(self, w: Floats) -> Floats:
        """The factor of each weight's |w|, in the shape of w."""
        return self._for_each_counted(w, self.l1)

    def _for_each_counted(self, w: Floats, value: float) -> Floats:
        values = np.full(w.shape, value)
        values[..., : self.first] = 0
        return values

    def shrunk(self, w: Floats, length: Floats | float) -> Floats:
        """The proximal step: each weight goes αλs towards 0, and stops there."""
        return soft_threshold(w, length * self.l1_strengths(w)) if self.l1 else w

    def stand_ins(self, stack: Floats) -> Floats:
        """Weights in place of these, and fewer if possible. Any mixture of them has the same value."""
        counted = stack[..., self.first :].reshape(len(stack), -1)
        fewer = counted[:, counted.any(axis=0)] if self.l1 else condensed(counted)
        biases = np.zeros(len(stack))
        return np.column_stack([biases, fewer])[:, None]

    def inverse_strength(self, total_weight: float) -> float:
        """scikit-learn's C, for points whose weights sum to this."""
        return 1 / self.lam / (2 - self.l1_share) / total_weight if self else np.inf

    @property
    def l1_ratio(self) -> float:
        """scikit-learn's."""
        return self.l1_share / (2 - self.l1_share)

    @property
    def name(self) -> str:
        return self._by_kind("L2", "L1", "L1 and L2")

    @property
    def symbol(self) -> str:
        """For the weights that it counts."""
        return "w" if self.with_bias else "ω"

    @property
    def formula(self) -> str:
        square = f"‖{self.symbol}‖²"
        size = f"‖{self.symbol}‖₁"
        return "λ" + self._by_kind(square, size, f"((1 − s){square} + s{size})")

    @property
    def latex(self) -> str:
        norm = r"\|w\|" if self.with_bias else r"\|\omega\|"
        square = f"{norm}^2"
        size = f"{norm}_1"
        return r"\lambda " + self._by_kind(square, size, f"((1 - s) {square} + s {size})")

    @property
    def curvature_formula(self) -> str:
        return "2λ(1 − s)" if self.l1_share else "2λ"

    @property
    def gradient_formula(self) -> str:
        return f"{self.curvature_formula}{self.symbol}"

    def _by_kind(self, l2: str, l1: str, mixed: str) -> str:
        if self.l1_share == 0:
            return l2
        return l1 if self.l1_share == 1 else mixed


def soft_threshold(values: Floats, by: Floats) -> Floats:
    """Each value goes `by` towards 0, and no further."""
    return values - np.clip(values, -by, by)


def shortest_subgradient(w: Floats, gradient: Floats, strengths: Floats) -> Floats:
    """Of a smooth function with this gradient, plus Σ strengths·|w|. It is 0 for a weight that is held at 0."""
    return np.where(w == 0, soft_threshold(gradient, strengths), gradient + strengths * np.sign(w))
