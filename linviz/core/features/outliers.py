"""Features whose standard deviation is set by a few far values, and so says nothing about the other points."""

from dataclasses import dataclass

import numpy as np

from linviz.core.arrays import Floats, Indices, Matrix
from linviz.core.features.scaling import Scaling, spaced_rows

FAR = 100  # times the typical deviation, for the standard deviation
_SAMPLE = 256  # points, for a quick look


@dataclass(frozen=True, eq=False)
class Outliers:
    """In the data's units."""

    columns: Indices  # in a row of weights, where the bias is 0
    centres: Floats
    spreads: Floats  # the median distance from the centre, among the values that differ from it

    @classmethod
    def of(cls, x: Matrix, scaling: Scaling) -> "Outliers":
        found = []
        for feature in _suspects(x, scaling.spread[1:] / FAR):
            values = x[:, feature] if isinstance(x, np.ndarray) else x[:, [feature]].toarray().ravel()
            centre = _median(values)
            distances = np.abs(values - centre)
            distances = distances[distances > 1e-14 * abs(centre)]
            if not len(distances):
                continue
            typical = _median(distances)
            if FAR * typical < scaling.spread[feature + 1]:
                found.append((feature + 1, centre, typical))
        if not found:
            return cls.none()
        columns, centres, spreads = np.array(found).T
        return cls(columns.astype(int), centres, spreads)

    @classmethod
    def none(cls) -> "Outliers":
        return cls(np.zeros(0, int), np.zeros(0), np.zeros(0))

    def standardized(self, scaling: Scaling) -> "Outliers":
        mean = scaling.mean[self.columns]
        spread = scaling.spread[self.columns]
        return Outliers(self.columns, (self.centres - mean) / spread, self.spreads / spread)

    def discounted(self, scaling: Scaling, least: float) -> tuple[Scaling, Indices]:
        """`scaling` without the far values, with no spread cut below `least`; and the columns that differ."""
        spreads = np.maximum(self.spreads, max(least, 1e-150))
        far = FAR * spreads < scaling.spread[self.columns]
        columns = self.columns[far]
        mean = scaling.mean.copy()
        spread = scaling.spread.copy()
        mean[columns] = self.centres[far]
        spread[columns] = spreads[far]
        return Scaling(mean, spread), columns


def _median(values: Floats) -> float:
    """The lower one, so that it is one of the values and a far neighbour cannot move it."""
    middle = (len(values) - 1) // 2
    return float(np.partition(values, middle)[middle])


def _suspects(x: Matrix, near: Floats) -> Indices:
    """The features that a quick look cannot clear. One with outliers has most values within `near` of its median."""
    if not isinstance(x, np.ndarray):
        return np.flatnonzero(near > np.abs(x.data[x.data != 0]).min(initial=np.inf))
    if len(x) < 3:
        return np.zeros(0, int)
    sample = np.sort(spaced_rows(x, _SAMPLE), axis=0)
    distances = np.abs(sample - sample[(len(sample) - 1) // 2])
    differing = (distances > 0).sum(axis=0)
    not_near = (distances > near).sum(axis=0)
    # Half would decide it among all the points. Two thirds, and a little more, allow for the luck of a sample.
    return np.flatnonzero(3 * not_near <= 2 * differing + 4)
