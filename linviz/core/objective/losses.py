"""Point costs as functions of scores and labels, and nothing else.

Scores `z` are K×P, for K rows of weights and P points. `t` is what `targets` made of the labels, and is K×P too. Any
axes before these are those of a stack, and pass through to the results.
"""

from typing import Protocol

import numpy as np

from linviz.core.arrays import Floats, Indices, Mask
from linviz.core.models.scores import smooth_maximum, softmax
from linviz.core.objective.shapes import Shape, Softplus


class Loss(Protocol):
    ignores_shift: bool  # whether adding one number to all of a point's scores leaves its cost as it is

    def targets(self, labels: Indices, rows: int) -> np.ndarray: ...

    def margins(self, z: Floats, t: np.ndarray) -> Floats: ...

    def value(self, z: Floats, t: np.ndarray) -> Floats:
        """The cost of each point."""

    def evaluate(self, z: Floats, t: np.ndarray) -> tuple[Floats, Floats, Floats]:
        """Each point's cost (P), its slopes, which are its derivatives by the scores (K×P), and its margin (P)."""

    def curvature(self, z: Floats, t: np.ndarray) -> Floats:
        """Second derivatives by the scores, K×K×P."""


class TwoClasses:
    """shape(y·z), where the targets are y = ±1."""

    ignores_shift = False

    def __init__(self, shape: Shape) -> None:
        self.shape = shape

    def targets(self, labels: Indices, rows: int) -> np.ndarray:
        return 2.0 * labels[..., None, :] - 1

    def margins(self, z: Floats, t: np.ndarray) -> Floats:
        return (z * t)[..., 0, :]

    def value(self, z: Floats, t: np.ndarray) -> Floats:
        return self.shape.value(self.margins(z, t))

    def evaluate(self, z: Floats, t: np.ndarray) -> tuple[Floats, Floats, Floats]:
        m = z * t
        value, slope = self.shape.value_and_slope(m)
        return value[..., 0, :], slope * t, m[..., 0, :]

    def curvature(self, z: Floats, t: np.ndarray) -> Floats:
        return self.shape.curvature(z * t)[..., None, :]


class _ManyClasses:
    """The targets mark each point's own class."""

    ignores_shift = True

    def targets(self, labels: Indices, rows: int) -> np.ndarray:
        return labels[..., None, :] == np.arange(rows)[:, None]

    def margins(self, z: Floats, t: np.ndarray) -> Floats:
        return _own(z, t) - _without(z, t).max(axis=-2)


class BestRival(_ManyClasses):
    """shape(z_y − max of the other scores). With the hinge it is Crammer and Singer's cost."""

    def __init__(self, shape: Shape) -> None:
        self.shape = shape

    def value(self, z: Floats, t: np.ndarray) -> Floats:
        return self.shape.value(self.margins(z, t))

    def evaluate(self, z: Floats, t: np.ndarray) -> tuple[Floats, Floats, Floats]:
        m = self.margins(z, t)
        value, slope = self.shape.value_and_slope(m)
        return value, slope[..., None, :] * self._margin_slope(z, t), m

    def curvature(self, z: Floats, t: np.ndarray) -> Floats:
        slope = self._margin_slope(z, t)
        return _outer(slope, slope * self.shape.curvature(self.margins(z, t))[..., None, :])

    @staticmethod
    def _margin_slope(z: Floats, t: np.ndarray) -> Floats:
        """+1 for the own class and −1 for the best rival."""
        return t.astype(float) - _top(_without(z, t))


class EveryRival(_ManyClasses):
    """Σ over j ≠ y of shape(z_y − zⱼ). With the hinge it is Weston and Watkins's cost."""

    def __init__(self, shape: Shape) -> None:
        self.shape = shape

    def value(self, z: Floats, t: np.ndarray) -> Floats:
        return np.where(t, 0, self.shape.value(self._leads(z, t))).sum(axis=-2)

    def evaluate(self, z: Floats, t: np.ndarray) -> tuple[Floats, Floats, Floats]:
        values, by_lead = self.shape.value_and_slope(self._leads(z, t))
        by_lead = np.where(t, 0, by_lead)
        # The own score raises every lead, and a rival's lowers just its own.
        slopes = np.where(t, by_lead.sum(axis=-2, keepdims=True), -by_lead)
        return np.where(t, 0, values).sum(axis=-2), slopes, self.margins(z, t)

    def curvature(self, z: Floats, t: np.ndarray) -> Floats:
        # Σⱼ cⱼ·(e_y − eⱼ)(e_y − eⱼ)ᵀ, multiplied out.
        by_lead = np.where(t, 0, self.shape.curvature(self._leads(z, t)))
        diagonal = np.where(t, by_lead.sum(axis=-2, keepdims=True), by_lead)
        return _diagonal(diagonal) - _outer(t, by_lead) - _outer(by_lead, t)

    @staticmethod
    def _leads(z: Floats, t: np.ndarray) -> Floats:
        return _own(z, t)[..., None, :] - z


class EachAgainstRest(_ManyClasses):
    """Σⱼ shape(yⱼ·zⱼ), where yⱼ is +1 for the point's own class and −1 for the others: one-versus-all."""

    ignores_shift = False

    def __init__(self, shape: Shape) -> None:
        self.shape = shape

    def value(self, z: Floats, t: np.ndarray) -> Floats:
        return self.shape.value(np.where(t, z, -z)).sum(axis=-2)

    def evaluate(self, z: Floats, t: np.ndarray) -> tuple[Floats, Floats, Floats]:
        values, slopes = self.shape.value_and_slope(np.where(t, z, -z))
        return values.sum(axis=-2), np.where(t, slopes, -slopes), self.margins(z, t)

    def curvature(self, z: Floats, t: np.ndarray) -> Floats:
        return _diagonal(self.shape.curvature(np.where(t, z, -z)))


class Softmax(_ManyClasses):
    """log Σ exp(z) − z_y

    It is worked out as a two-class cost against all the rivals together, so that a tiny cost is not lost beside 1.
    """

    def value(self, z: Floats, t: np.ndarray) -> Floats:
        return Softplus().value(_own(z, t) - smooth_maximum(_without(z, t), axis=-2))

    def evaluate(self, z: Floats, t: np.ndarray) -> tuple[Floats, Floats, Floats]:
        rivals = _without(z, t)
        best = rivals.max(axis=-2)
        margins = _own(z, t) - best
        rivals -= best[..., None, :]
        np.exp(rivals, out=rivals)
        total = rivals.sum(axis=-2)
        value, slope = Softplus().value_and_slope(margins - np.log(total))
        # The slopes are σ − t. The rivals share what the own class misses, 1 − σ_y.
        missed = -slope
        return value, (rivals / total[..., None, :] - t) * missed[..., None, :], margins

    def curvature(self, z: Floats, t: np.ndarray) -> Floats:
        sigma = softmax(z, axis=-2)
        identity = np.eye(z.shape[-2])[:, :, None]
        return sigma[..., :, None, :] * (identity - sigma[..., None, :, :])


class PerClassLogistic(Softmax):
    """−log σ_y − Σ_{j≠y} log(1 − σⱼ)

    Only the top class can have σ near 1, so its 1 − σ is summed from the others instead of subtracted.
    """

    def value(self, z: Floats, t: np.ndarray) -> Floats:
        top = _top(z)
        lesser = -np.log1p(-np.where(top | t, 0, softmax(z, axis=-2))).sum(axis=-2)
        topmost = smooth_maximum(z, axis=-2) - smooth_maximum(_without(z, top), axis=-2)
        top_is_rival = (top & ~t).any(axis=-2)
        return super().value(z, t) + lesser + np.where(top_is_rival, topmost, 0)

    def evaluate(self, z: Floats, t: np.ndarray) -> tuple[Floats, Floats, Floats]:
        top = _top(z)
        sigma = softmax(z, axis=-2)
        lesser = np.where(top | t, 0, sigma)
        odds = lesser / (1 - lesser)
        top_is_rival = (top & ~t).any(axis=-2, keepdims=True)
        topmost = np.where(top_is_rival, sigma - softmax(_without(z, top), axis=-2), 0)
        slopes = sigma - t + odds - sigma * odds.sum(axis=-2, keepdims=True) + topmost
        return self.value(z, t), slopes, self.margins(z, t)

    def curvature(self, z: Floats, t: np.ndarray) -> Floats:
        raise NotImplementedError("This cost is not convex, so no optimizer asks for its curvature.")


class RoundedBestRival(_ManyClasses):
    """The hinge of the best rival, or its square, with a smooth maximum in place of the true one.

    That hinge lies within rounding·log(classes) above the true one.
    """

    def __init__(self, rounding: float, squared: bool = False) -> None:
        self.rounding = rounding
        self.squared = squared

    def value(self, z: Floats, t: np.ndarray) -> Floats:
        return self.evaluate(z, t)[0]

    def evaluate(self, z: Floats, t: np.ndarray) -> tuple[Floats, Floats, Floats]:
        value, slopes = self._hinge(z, t)
        if self.squared:
            return value**2, 2 * value[..., None, :] * slopes, self.margins(z, t)
        return value, slopes, self.margins(z, t)

    def curvature(self, z: Floats, t: np.ndarray) -> Floats:
        curvature = Softmax().curvature(self._sharpened(z, t), t) / self.rounding
        if not self.squared:
            return curvature
        value, slopes = self._hinge(z, t)
        return 2 * (_outer(slopes, slopes) + value[..., None, None, :] * curvature)

    def _hinge(self, z: Floats, t: np.ndarray) -> tuple[Floats, Floats]:
        value, slopes, _ = Softmax().evaluate(self._sharpened(z, t), t)
        return self.rounding * value, slopes

    def _sharpened(self, z: Floats, t: np.ndarray) -> Floats:
        # Subtracting the targets takes 1 from every lead.
        return (z - t) / self.rounding


def _own(z: Floats, t: Mask) -> Floats:
    """Each point's score for its own class."""
    return (z * t).sum(axis=-2)


def _without(z: Floats, marked: Mask) -> Floats:
    """The scores, with those that are marked too low to count."""
    return np.where(marked, -np.inf, z)


def _top(z: Floats) -> Mask:
    """Marks the highest score of each point; the first of them on a tie."""
    top: Mask = z.argmax(axis=-2, keepdims=True) == np.arange(z.shape[-2])[:, None]
    return top


def _outer(first: np.ndarray, second: np.ndarray) -> Floats:
    """For each point, the K×K product of its two columns."""
    return first[..., :, None, :] * second[..., None, :, :]


def _diagonal(values: Floats) -> Floats:
    """For each point, the K×K matrix with its column on the diagonal."""
    return np.eye(values.shape[-2])[:, :, None] * values[..., None, :, :]
