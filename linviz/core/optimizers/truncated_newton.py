"""Truncated Newton, or Newton-CG (Nocedal and Wright, Numerical Optimization, algorithm 7.1).

H·d = −∇g is solved roughly, by conjugate gradients. They need only products with H, each of which is a pass over the
points. L-BFGS takes about as many passes, but it also reads twenty remembered sets of weights for each.
"""

import numpy as np

from linviz.core.arrays import Floats
from linviz.core.objective.objective import Evaluation
from linviz.core.optimizers.base import Optimizer
from linviz.core.optimizers.lbfgs import first_scaling

# A run can be shown or cancelled only between steps, so they begin short. Only a hard problem gets as far as long ones.
_PRODUCTS = 5  # at most, times the number of the step


class TruncatedNewton(Optimizer):
    """For a smooth convex cost with an L2 penalty, which keeps H from being singular."""

    def reset(self) -> None:
        self._scaling = first_scaling(self.objective)

    def direction(self, here: Evaluation, step: int, length: float) -> Floats:
        from scipy.sparse.linalg import LinearOperator, cg

        scaling = self._scaling
        shape = here.w.shape
        times_hessian = self.objective.hessian_product(here.w)

        def product(flat: Floats) -> Floats:
            """With H in the coordinates that `scaling` leads to."""
            return scaling.gradient_to_standard(times_hessian(scaling.to_data(flat.reshape(shape)))).ravel()

        gradient = scaling.gradient_to_standard(here.gradient).ravel()
        hessian = LinearOperator((gradient.size, gradient.size), product, dtype=float)
        # The forcing term: precision pays only near the minimum.
        precision = np.clip(np.sqrt(np.linalg.norm(gradient)), 0.01, 0.5)
        direction, _ = cg(hessian, -gradient, rtol=precision, maxiter=_PRODUCTS * step)
        return scaling.to_data(direction.reshape(shape))
