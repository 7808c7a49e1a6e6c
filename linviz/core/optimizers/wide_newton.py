"""Newton's method with far more weights than points, for an L2 penalty.

A point's cost bends along a few axes among its scores: with two classes, along the one score. H = 2λI + AᵀCA, where A
has a row for each such bend, which turns weights into the score along its axis, and the diagonal C holds the
curvatures. By Woodbury's identity H⁻¹v = (v − Aᵀu) / 2λ, where (AAᵀ + 2λC⁻¹)·u = Av, so the system has only an equation
per bend. Near the minimum of a rounded hinge those belong just to the points on the margin.
"""

from typing import NamedTuple

import numpy as np

from linviz.core.arrays import Floats, Indices
from linviz.core.objective.objective import Evaluation
from linviz.core.optimizers.base import Optimizer

_NEGLIGIBLE = 1e-3  # of the penalty's curvature
_LEAST_HOLD = 1e-6  # on a free bias, as a share of the penalty's on a weight


class _Bends(NamedTuple):
    """M of them."""

    points: Indices
    axes: Floats  # M×K, each of length 1
    curvatures: Floats


class WideNewton(Optimizer):
    def count_bends(self, w: Floats) -> int:
        """Roughly, which saves finding their axes: one for each score along which a point's cost bends."""
        curvature, least = self._curvature(w)
        counts = np.count_nonzero(curvature.diagonal() > least, axis=1)
        if self.objective.loss.ignores_shift:  # then only the scores' differences count
            counts = np.maximum(counts - 1, 0)
        return int(counts.sum())

    def _bends(self, w: Floats) -> _Bends:
        curvature, least = self._curvature(w)
        bending = np.flatnonzero(curvature.trace() > least)
        sizes, axes = np.linalg.eigh(curvature[..., bending].T)
        places, ranks = np.nonzero(sizes > least)
        return _Bends(bending[places], axes[places, :, ranks], sizes[places, ranks])

    def _curvature(self, w: Floats) -> tuple[Floats, float]:
        """Each point's, K×K×P; and the least that tells beside the penalty's."""
        objective = self.objective
        mean_square_length = np.sum(objective.scaling.mean**2 + objective.scaling.spread**2)
        return objective.point_curvatures(w), _NEGLIGIBLE * 2 * objective.penalty.l2 / mean_square_length

    def direction(self, here: Evaluation, step: int, length: float) -> Floats:
        objective = self.objective
        ridge = 2 * objective.penalty.l2
        points, axes, curvatures = self._bends(here.w)
        distinct, places = np.unique(points, return_inverse=True)
        design = objective.design.take(distinct)
        system = design.inner_products()[np.ix_(places, places)] * (axes @ axes.T)
        # Points that repeat each other would leave it singular if λ were lost in rounding.
        system[np.diag_indices_from(system)] += np.maximum(ridge / curvatures, 1e-13 * system.diagonal())

        v = -here.gradient
        along_axes = np.vecdot(design.scores(v).T[places], axes)  # Av
        solved = np.linalg.solve(system, np.column_stack([along_axes, axes]))
        u = solved[:, 0]
        if objective.has_bias and not objective.penalty.with_bias:
            # Free biases lack their 2λ. Woodbury's identity takes it out again, which adds K numbers to v's biases.
            # With S for the system and B for the axes, they solve BᵀS⁻¹B·added = v_b − Bᵀu.
            for_biases = solved[:, 1:]  # S⁻¹B, M×K
            unbalanced = v[:, 0] - u @ axes
            holds, mixes = np.linalg.eigh(axes.T @ for_biases)
            amounts = unbalanced @ mixes / np.maximum(holds, _LEAST_HOLD)
            added = mixes @ amounts
            v[:, 0] += added
            u = u + for_biases @ added
        # Aᵀu is a gradient, with each point's bends summed into its slopes.
        slopes = np.zeros((len(distinct), objective.rows))
        np.add.at(slopes, places, u[:, None] * axes)
        return (v - design.gradient(slopes.T)) / ridge
