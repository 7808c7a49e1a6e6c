"""A fitted map and its weights: all that is needed to judge a point."""

from dataclasses import dataclass

import numpy as np

from linviz.core.arrays import Floats, Indices, Mask
from linviz.core.data.dataset import Dataset
from linviz.core.features.feature_map import FeatureMap, Rows
from linviz.core.models.scores import class_scores, margins, rivals, scores, smooth_maximum


@dataclass(frozen=True, eq=False)
class Classifier:
    """Each method is about some `rows` of the points, or else all of them."""

    features: FeatureMap
    w: Floats  # in the data's units

    @property
    def linear(self) -> Floats:
        """The weights of the inputs themselves, for whatever draws or moves a straight boundary."""
        assert self.features.is_linear
        return self.w

    def scores(self, points: Dataset, rows: Rows = None) -> Floats:
        return scores(self.w, self.features.of(points, rows))

    def predict(self, points: Dataset, rows: Rows = None) -> Indices:
        """The class with the highest score; the first of them on a tie."""
        return class_scores(self.scores(points, rows)).argmax(axis=0)

    def margins(self, points: Dataset, rows: Rows = None) -> Floats:
        return margins(self.scores(points, rows), _labels(points, rows))

    def wrong(self, points: Dataset, rows: Rows = None) -> Mask:
        return self.margins(points, rows) <= 0

    def taken_for(self, points: Dataset, rows: Rows = None) -> Indices:
        """The prediction for a labelled point. A tie is an error, so it goes to the rival."""
        z, labels = self.scores(points, rows), _labels(points, rows)
        return np.where(margins(z, labels) > 0, labels, rivals(z, labels))

    def log_losses(self, points: Dataset) -> Floats:
        """−log of the probability of each point's own class."""
        z = class_scores(self.scores(points))
        return smooth_maximum(z - z[points.labels, np.arange(len(points))])


def _labels(points: Dataset, rows: Rows) -> Indices:
    return points.labels if rows is None else points.labels[rows]
