"""The cost at many places on a plane at once."""

from collections.abc import Callable, Generator

import numpy as np

from linviz.core.arrays import Floats, condensed
from linviz.core.geometry.extent import Extent
from linviz.core.landscape.plane import Plane
from linviz.core.lazy import lazy
from linviz.core.objective.objective import Objective

_BLOCK = 24_000  # scores at a time. Larger temporaries leave the cache, and each is asked afresh of the system
_POINTS = 4_096


class PlaneCosts:
    """Scores are linear in the weights, so three per point give them all over the plane, however many features."""

    def __init__(self, objective: Objective, plane: Plane) -> None:
        self._objective = objective
        self._frame = np.array([plane.origin, *plane.basis])
        self._scores = objective.design.scores(self._frame)  # 3×K×P

    @lazy
    def _penalized(self) -> Floats:
        return self._objective.penalty.stand_ins(self._frame)

    def costs(self, places: Floats) -> Generator[float, None, Floats]:
        """g at each of the places (a, b)."""
        return (yield from self.means(places)) + (yield from self.penalties(places))

    def means(self, places: Floats, rough: bool = False) -> Generator[float, None, Floats]:
        """g without the penalty. `rough` allows single precision, which is plenty for a picture."""
        value = self._objective.loss.value
        totals = yield from self._over_points(places, rough, lambda z, t, weights: value(z, t) @ weights, np.add, 0)
        return totals / self._objective.total_weight

    def penalties(self, places: Floats) -> Generator[float, None, Floats]:
        penalty = self._objective.penalty
        found = np.zeros(len(places))
        if not penalty:
            return found
        cells = max(20 * _BLOCK // self._penalized.shape[-1], 1)  # L1 needs every weight at every place
        for first in range(0, len(places), cells):
            if first:
                yield first / len(places)
            chunk = slice(first, first + cells)
            found[chunk] = penalty.value(np.tensordot(_mix(places[chunk]), self._penalized, 1))
        return found

    def worst_margins(self, places: Floats) -> Generator[float, None, Floats]:
        margins = self._objective.loss.margins
        return self._over_points(places, True, lambda z, t, _: margins(z, t).min(axis=-1), np.minimum, np.inf)

    def norms(self, places: Floats, row: int) -> Floats:
        """‖ω‖ of one row of the weights, at each place."""
        return np.linalg.norm(_mix(places) @ condensed(self._frame[:, row, 1:]), axis=1)

    def _over_points(
        self, places: Floats, rough: bool, measure: Callable[..., Floats], combine: np.ufunc, initial: float
    ) -> Generator[float, None, Floats]:
        """`measure` turns a stack of scores (places×K×points) into a figure for each place; `combine` joins blocks."""
        mix = _mix(places)
        result = np.full(len(places), float(initial))
        _, rows, points = self._scores.shape
        for begin in range(0, points, _POINTS):
            some = slice(begin, begin + _POINTS)
            scores = self._scores[:, :, some].reshape(3, -1)
            targets = self._objective.targets[:, some]
            weights = self._objective.point_weights[some]
            amounts = mix
            if rough and (single := _in_single_precision(mix, scores)):
                amounts, scores = single
                targets = targets if targets.dtype == bool else targets.astype(np.float32)
                weights = weights.astype(np.float32)
            cells = max(_BLOCK // scores.shape[1], 1)
            for count, first in enumerate(range(0, len(places), cells)):
                chunk = slice(first, first + cells)
                with np.errstate(all="ignore"):
                    z = (amounts[chunk] @ scores).reshape(-1, rows, targets.shape[1])
                    combine(result[chunk], measure(z, targets, weights), out=result[chunk])
                if count % 16 == 15:
                    yield (begin + targets.shape[1] * first / len(places)) / points
        return result


def _in_single_precision(mix: Floats, scores: Floats) -> tuple[Floats, Floats] | None:
    """Two factors with the same product, places×3 and 3×scores.

    None where it would fail: on huge or tiny scores, and on a view so narrow that they barely change across it.
    """
    lowest = mix.min(axis=0)
    highest = mix.max(axis=0)
    reach = np.maximum(highest, -lowest)
    is_wide = (highest - lowest > 0.05 * reach)[1:].all()
    scores = scores * reach[:, None]
    if not (is_wide and 1e-3 < np.abs(scores).max() < 1e12):
        return None
    return (mix / reach).astype(np.float32), scores.astype(np.float32)


def grid(extent: Extent, cells: int, creased: bool = False) -> tuple[Floats, Floats, Floats]:
    """The two axes of a square grid, and its places row by row from the bottom. L1 is `creased` along 0."""
    a = np.linspace(extent.left, extent.right, cells)
    b = np.linspace(extent.bottom, extent.top, cells)
    for axis in (a, b):
        if creased and axis[1] <= 0 <= axis[-2]:
            axis[np.abs(axis).argmin()] = 0
    return a, b, np.column_stack([np.tile(a, cells), np.repeat(b, cells)])


def _mix(places: Floats) -> Floats:
    """(1, a, b) for each place: how much it takes of the origin and of each direction."""
    mix = np.ones((len(places), 3), order="F")  # in which numpy is quick to find each column's range
    mix[:, 1:] = places
    return mix
