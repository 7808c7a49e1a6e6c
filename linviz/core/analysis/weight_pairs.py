"""Each of Naive Bayes's weights beside logistic regression's."""

from dataclasses import dataclass

import numpy as np

from linviz.core.analysis.strongest import strongest
from linviz.core.arrays import Floats, Indices
from linviz.core.data.dataset import Dataset
from linviz.core.features.scaling import Scaling
from linviz.core.geometry.projection import evenly
from linviz.core.notation import feature_label, shortened

_SAMPLE = 2_000
_APART = 300


@dataclass(frozen=True, eq=False)
class WeightPairs:
    """All the weights but the biases, or a sample and those furthest apart. The most different come first."""

    data: Dataset
    places: Floats  # a row for each weight: Naive Bayes's, then logistic regression's
    indices: Indices  # into the flattened ω
    total: int

    @property
    def rows(self) -> Indices:
        """The row of the weights that each is in, which with three or more classes is its class."""
        return self.indices // len(self.data.features)

    def name(self, pair: int) -> str:
        return shortened(feature_label(self.data, int(self.indices[pair]) % len(self.data.features)), 22)


def weight_pairs(data: Dataset, bayes: Floats, logistic: Floats) -> WeightPairs:
    """A word's weight stands as it is. A measurement's is per standard deviation, so that its units do not count."""
    units = 1 if data.is_sparse else Scaling.of(data.x).spread[1:]
    one, other = ((w[:, 1:] * units).ravel() for w in (bayes, logistic))
    gaps = np.abs(one - other)
    chosen = np.union1d(evenly(len(gaps), _SAMPLE), strongest(gaps, _APART))
    chosen = chosen[np.argsort(-gaps[chosen], kind="stable")]
    return WeightPairs(data, np.column_stack([one[chosen], other[chosen]]), chosen, len(gaps))
