"""A rectangle of a plane."""

from typing import NamedTuple

from linviz.core.arrays import Floats


class Extent(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    def holds(self, points: Floats) -> bool:
        return bool(((points >= (self.left, self.bottom)) & (points <= (self.right, self.top))).all())
