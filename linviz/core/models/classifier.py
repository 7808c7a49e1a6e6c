"""A fitted map and its weights: all that is needed to judge a point."""

from dataclasses import dataclass

import numpy as np

from linviz.core.arrays import Floats, Indices, Mask
from linviz.core.data.dataset import Dataset
from linviz.core.features.feature_map import FeatureMap, Rows
from linviz.core.models.scores import class_scores, log_losses, margins, scores, taken_for


@dataclass(frozen=True, eq=False)
class Classifier:
    """Each method is about some `rows` of the points, or else all of them.

    `w`, `scores` and `margins` are the model's own. Where the boundary lies, and so what is predicted or wrong, also
    depends on the threshold.
    """

    features: FeatureMap
    w: Floats  # in the data's units
    cut: float = 0.0  # the score on the boundary, which is the threshold's log odds; always 0 with more classes

    @property
    def boundary(self) -> Floats:
        """The weights whose score is 0 on the boundary."""
        return self.w - self.cut * np.eye(1, self.w.shape[1]) if self.cut else self.w

    @property
    def linear(self) -> Floats:
        """`boundary` as weights of the inputs themselves, for whatever draws or moves a straight one."""
        assert self.features.is_linear
        return self.boundary

    def scores(self, points: Dataset, rows: Rows = None) -> Floats:
        return scores(self.w, self.features.of(points, rows))

    def leads(self, points: Dataset, rows: Rows = None) -> Floats:
        """The scores less the cut, so that their sign is the side of the boundary."""
        return self.scores(points, rows) - self.cut if self.cut else self.scores(points, rows)

    def predict(self, points: Dataset, rows: Rows = None) -> Indices:
        """The class with the highest score; the first of them on a tie."""
        return class_scores(self.leads(points, rows)).argmax(axis=0)

    def margins(self, points: Dataset, rows: Rows = None) -> Floats:
        return margins(self.scores(points, rows), _labels(points, rows))

    def wrong(self, points: Dataset, rows: Rows = None) -> Mask:
        return margins(self.leads(points, rows), _labels(points, rows)) <= 0

    def taken_for(self, points: Dataset, rows: Rows = None) -> Indices:
        """Unlike `predict`, it counts a tie as an error."""
        return taken_for(self.leads(points, rows), _labels(points, rows))

    def log_losses(self, points: Dataset) -> Floats:
        """−log of the probability of each point's own class."""
        return log_losses(self.scores(points), points.labels)


def _labels(points: Dataset, rows: Rows) -> Indices:
    return points.labels if rows is None else points.labels[rows]
