"""Point costs as functions of the margin m, element by element. On a kink the sloped side counts."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from linviz.core.arrays import Floats

_DEEPEST = -80  # the margin down to which exp(−m) fits even single precision
_FEW = 1_000  # values


class Shape(Protocol):
    def value(self, m: Floats) -> Floats: ...

    def value_and_slope(self, m: Floats) -> tuple[Floats, Floats]:
        """With the first derivative, which for some shapes shares most of the work."""

    def curvature(self, m: Floats) -> Floats: ...


@dataclass(frozen=True)
class Ramp:
    """max(0, corner − m)"""

    corner: float

    def value(self, m: Floats) -> Floats:
        return np.maximum(self.corner - m, 0)

    def value_and_slope(self, m: Floats) -> tuple[Floats, Floats]:
        return self.value(m), np.where(m <= self.corner, -1.0, 0.0)

    def curvature(self, m: Floats) -> Floats:
        return np.zeros_like(m)


class SquaredRamp:
    """max(0, 1 − m)²"""

    def value(self, m: Floats) -> Floats:
        return np.square(np.maximum(1 - m, 0))

    def value_and_slope(self, m: Floats) -> tuple[Floats, Floats]:
        return self.value(m), 2 * np.minimum(m - 1, 0)

    def curvature(self, m: Floats) -> Floats:
        return np.where(m <= 1, 2.0, 0.0)


class Parabola:
    """(1 − m)², which for y = ±1 is (y − z)²"""

    def value(self, m: Floats) -> Floats:
        return np.square(1 - m)

    def value_and_slope(self, m: Floats) -> tuple[Floats, Floats]:
        return self.value(m), 2 * (m - 1)

    def curvature(self, m: Floats) -> Floats:
        return np.full_like(m, 2)


class Softplus:
    """log(1 + exp(−m)), in forms that cannot overflow."""

    def value(self, m: Floats) -> Floats:
        return self._value_and_odds(m)[0]

    def value_and_slope(self, m: Floats) -> tuple[Floats, Floats]:
        value, odds = self._value_and_odds(m)
        return value, odds / (-1.0 - odds)  # σ(m) − 1

    def curvature(self, m: Floats) -> Floats:
        # σ(m)·σ(−m)
        small = np.exp(-np.abs(m))
        return small / np.square(small + 1.0)

    @staticmethod
    def _value_and_odds(m: Floats) -> tuple[Floats, Floats]:
        """The odds against the point's own class are exp(−m). np.logaddexp would take several times as long."""
        if not m.size or m.item(m.argmin()) > _DEEPEST:
            odds = np.exp(-m)
            return _log1p(odds), odds
        # Further down the cost is a straight line, to the last digit.
        odds = np.exp(-np.maximum(m, _DEEPEST))
        return _log1p(odds) + np.maximum(_DEEPEST - m, 0), odds


class DoubleSoftplus(Softplus):
    """2·log(1 + exp(−m))"""

    def value(self, m: Floats) -> Floats:
        return 2 * super().value(m)

    def value_and_slope(self, m: Floats) -> tuple[Floats, Floats]:
        value, slope = super().value_and_slope(m)
        return 2 * value, 2 * slope

    def curvature(self, m: Floats) -> Floats:
        return 2 * super().curvature(m)


@dataclass(frozen=True)
class RoundedRamp:
    """r·log(1 + exp((1 − m)/r)): the hinge with its kink rounded off by r, and at most r·log 2 above it."""

    rounding: float

    def value(self, m: Floats) -> Floats:
        return self.rounding * Softplus().value(self._sharpened(m))

    def value_and_slope(self, m: Floats) -> tuple[Floats, Floats]:
        value, slope = Softplus().value_and_slope(self._sharpened(m))
        return self.rounding * value, slope

    def curvature(self, m: Floats) -> Floats:
        return Softplus().curvature(self._sharpened(m)) / self.rounding

    def _sharpened(self, m: Floats) -> Floats:
        return (m - 1) / self.rounding


def _log1p(u: Floats) -> Floats:
    if u.size <= _FEW:
        return np.log1p(u)
    # np.log1p is vectorized on few processors, so this takes log(1 + u) and adds what rounding lost.
    v = u + 1
    lost = u - (v - 1)
    lost /= v
    lost += np.log(v, out=v)
    return lost
