"""Newton's method, solved in standardized coordinates so that the data's units do not matter."""

import numpy as np

from linviz.core.arrays import Floats
from linviz.core.objective.objective import Evaluation
from linviz.core.optimizers.base import CurvatureVanished, Optimizer

_SINGULAR = 1e-13  # curvature below this share of the greatest is rounding


class Newton(Optimizer):
    def direction(self, here: Evaluation, step: int, length: float) -> Floats:
        objective, w, to_data = self.objective, here.w, self.objective.scaling.matrix
        hessian, gradient = objective.standard_curvature(w), here.gradient.dot(to_data.T).ravel()
        if not (objective.lam or objective.unit_norm):
            return _solve(hessian, gradient).reshape(w.shape).dot(to_data)

        spread = objective.scaling.spread
        ridge = np.full(w.shape, 2 * objective.lam)
        if objective.unit_norm:  # the Lagrangian's curvature
            ridge -= (w[:, 1:] * here.gradient[:, 1:]).sum(axis=1, keepdims=True)
        ridge[:, 0] = 0
        added = (ridge / spread**2).ravel()
        hessian.flat[:: w.size + 1] += added
        # On a feature with a tiny spread the ridge is huge, and would make all other curvature look like rounding.
        size = np.sqrt(1 + np.abs(added))
        hessian, gradient = hessian / size / size[:, None], gradient / size
        if objective.unit_norm:
            free = _tangent_projector(w / spread / size.reshape(w.shape))
            hessian, gradient = free @ hessian @ free, free @ gradient
        return objective.tangent(w, (_solve(hessian, gradient) / size).reshape(w.shape).dot(to_data))


def _tangent_projector(normals: Floats) -> Floats:
    rows, width = normals.shape
    projector = np.eye(normals.size).reshape(rows, width, rows, width)
    for row, normal in enumerate(normals[:, 1:]):
        projector[row, 1:, row, 1:] -= np.outer(normal, normal) / (normal @ normal)
    return projector.reshape(normals.size, normals.size)


def _solve(hessian: Floats, gradient: Floats) -> Floats:
    """The minimum-norm d with H·d = −∇g. Where the sphere bends H negative, its size is used, so d still descends."""
    if len(gradient) == 3 and (plain := _eliminate(hessian.tolist(), gradient.tolist())):
        return np.array(plain)
    try:
        bends, axes = np.linalg.eigh(hessian)
    except np.linalg.LinAlgError as error:
        raise CurvatureVanished from error
    pull = gradient @ axes
    floor = max(_SINGULAR * max(bends[-1], -bends[0]), 1e-250)
    if bends[0] > floor:
        return axes @ (-pull / bends)
    curved = np.abs(bends) > floor
    stranded = np.linalg.norm(pull[~curved])
    if stranded > 1e-10 and np.linalg.norm(pull[curved]) < 1e-3 * stranded:
        raise CurvatureVanished
    return axes[:, curved] @ (-pull[curved] / np.abs(bends[curved]))


def _eliminate(hessian: list[list[float]], gradient: list[float]) -> tuple[float, float, float] | None:
    """Gaussian elimination for a line's three weights, which takes less time than a call to LAPACK.

    None unless H is positive and far from singular. The pivots multiply to its determinant, which bounds that.
    """
    (first, h01, h02), (_, h11, h12), (_, _, h22) = hessian
    trace = first + h11 + h22
    if not (first > 0 and trace > 1e-200):
        return None
    l10, l20 = h01 / first, h02 / first
    second, rest = h11 - l10 * h01, h12 - l10 * h02
    if not second > 0:
        return None
    l21 = rest / second
    third = h22 - l20 * h02 - l21 * rest
    if not (first / trace) * (second / trace) * (third / trace) > 1e-9:
        return None
    g0, g1, g2 = gradient
    g1 -= l10 * g0
    d2 = (l20 * g0 + l21 * g1 - g2) / third
    d1 = -g1 / second - l21 * d2
    return -g0 / first - l10 * d1 - l20 * d2, d1, d2
