"""Newton's method with far more weights than points, for one row of weights and an L2 penalty.

H = 2λI + AᵀCA, where A has a row (1, x) for each point at which the cost bends, and C holds their curvatures. By
Woodbury's identity H⁻¹v = (v − Aᵀu) / 2λ, where (AAᵀ + 2λC⁻¹)·u = Av, so the system has only an equation per point.
Near the minimum of a rounded hinge those are just the points on the margin.
"""

import numpy as np

from linviz.core.arrays import Floats, Indices
from linviz.core.objective.objective import Evaluation
from linviz.core.optimizers.base import Optimizer

_NEGLIGIBLE = 1e-3  # of the penalty's curvature


class WideNewton(Optimizer):
    def bending(self, w: Floats) -> tuple[Indices, Floats]:
        """The points whose curvature tells beside the penalty's, and their entries of C."""
        objective = self.objective
        bends = objective.loss.curvature(objective.design.scores(w), objective.targets)[0, 0]
        bends = bends * objective.point_weights / objective.total_weight
        mean_square_length = np.sum(objective.scaling.mean**2 + objective.scaling.spread**2)
        points = np.flatnonzero(bends * mean_square_length > _NEGLIGIBLE * 2 * objective.penalty.l2)
        return points, bends[points]

    def direction(self, here: Evaluation, step: int, length: float) -> Floats:
        objective = self.objective
        ridge = 2 * objective.penalty.l2
        points, bends = self.bending(here.w)
        design = objective.design.take(points)
        system = design.inner_products()
        # Points that repeat each other would leave it singular if λ were lost in rounding.
        system[np.diag_indices_from(system)] += np.maximum(ridge / bends, 1e-13 * system.diagonal())

        bias_axis = np.eye(1, here.w.size)
        vectors = np.vstack([-here.gradient, bias_axis])
        u = np.linalg.solve(system, design.scores(vectors).T).T
        direction, for_bias = (vectors - design.gradient(u)) / ridge
        if objective.has_bias and not objective.penalty.with_bias:
            # A free bias lacks its 2λ, which Sherman and Morrison's formula takes out again.
            direction += for_bias * ridge * direction[0] / max(1 - ridge * for_bias[0], 1e-6)
        return np.asarray(direction[None])
