"""What the objective adds for large weights. The bias is never penalized."""

from dataclasses import dataclass

import numpy as np

from linviz.core.arrays import Floats, condensed


@dataclass(frozen=True)
class Penalty:
    """λ‖ω‖². It is false when it adds nothing. Weights are in training coordinates."""

    lam: float = 0.0

    latex = r"\lambda \|\omega\|^2"
    formula, gradient_formula, curvature_formula = "λ‖ω‖²", "2λω", "2λ"

    def __bool__(self) -> bool:
        return self.lam > 0

    def value(self, w: Floats) -> Floats:
        """Takes a stack of weights too."""
        return self.lam * np.vecdot(w[..., 1:], w[..., 1:]).sum(axis=-1)

    def gradient(self, w: Floats) -> Floats:
        return self.curvature(w) * w

    def curvature(self, w: Floats) -> Floats:
        """The diagonal of the Hessian, in the shape of w."""
        bends = np.full(w.shape, 2 * self.lam)
        bends[..., 0] = 0
        return bends

    def stand_ins(self, stack: Floats) -> Floats:
        """Few weights in place of these, however many they are. Any mixture of them has the same value."""
        omegas = condensed(stack[..., 1:].reshape(len(stack), -1))
        return np.column_stack([np.zeros(len(stack)), omegas])[:, None]
