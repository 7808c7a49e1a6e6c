"""Ways to put points with any number of features on a flat picture."""

import numpy as np

from linviz.core.arrays import Floats, Indices
from linviz.core.data.dataset import Dataset
from linviz.core.features.scaling import Scaling
from linviz.core.lazy import lazy
from linviz.core.models.classifier import Classifier


class Slice:
    """Two features, with the others held at their means. With one feature, the second coordinate is the label."""

    def __init__(self, data: Dataset, axes: tuple[int, int], zero_one: bool = False) -> None:
        self.data = data
        self.flat = len(data.features) == 1
        self.axes = [0] if self.flat else list(axes)
        count = len(data.classes)
        # Where each class's points sit when there is one feature.
        self.heights = np.arange(count, dtype=float) if zero_one or count > 2 else np.array([-1.0, 1.0])

    @lazy
    def anchor(self) -> Floats:
        """The held features' values, with zeros in the shown ones' places."""
        anchor = np.zeros(len(self.data.features))
        if len(anchor) > 2 and len(self.data):
            anchor[:] = self.data.x.mean(axis=0)
            anchor[self.axes] = 0
        return anchor

    @lazy
    def places(self) -> Floats:
        """P×2"""
        if self.flat:
            return np.column_stack([self.data.x[:, 0], self.heights[self.data.labels]])
        first, second = self.axes
        return np.asarray(self.data.x[:, first :: second - first][:, :2])

    def lines(self, classifier: Classifier) -> Floats:
        """Each row's score across the picture, as (c, a, b)."""
        w = classifier.linear
        lines = np.zeros((len(w), 3))
        lines[:, 0] = w[:, 0] + w[:, 1:] @ self.anchor
        lines[:, 1 : 1 + len(self.axes)] = w[:, 1:][:, self.axes]
        return lines

    def weights(self, w: Floats, lines: Floats) -> Floats:
        """`w`, changed just enough to give these lines."""
        out = w.copy()
        out[:, 0] = lines[:, 0] - w[:, 1:] @ self.anchor
        out[:, 1:][:, self.axes] = lines[:, 1 : 1 + len(self.axes)]
        return out

    def features_at(self, places: Floats) -> Floats:
        """The points of the slice that lie at these places."""
        places = np.atleast_2d(places)
        points = np.tile(self.anchor, (len(places), 1))
        points[:, self.axes] = places[:, : len(self.axes)]
        return points


def evenly(count: int, most: int) -> Indices:
    """All of `count` rows, or a fixed sample of `most` of them."""
    return np.arange(count) if count <= most else np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def telling_features(data: Dataset) -> tuple[int, int]:
    """The two features whose class means lie furthest apart for their spread. Of three or fewer, the first two."""
    if data.is_documents or len(data.features) <= 3 or len(data) < 2:
        return 0, 1
    some = data.subset(evenly(len(data), 500))
    x = Scaling.of(some.x).points_to_standard(some.x)
    sums = (some.labels == np.arange(len(some.classes))[:, None]) @ x
    between = (sums**2 / np.maximum(some.counts, 1)[:, None]).sum(axis=0)
    first, second = sorted(np.argsort(-between, kind="stable")[:2].tolist())
    return first, second


class Spread:
    """How dense points spread, kept as a few principal axes so that it can be asked about at every frame."""

    def __init__(self, x: Floats) -> None:
        self.centre = x.mean(axis=0) if len(x) else np.zeros(x.shape[1])
        centred = x[evenly(len(x), max(1_000_000 // x.shape[1], 500))] - self.centre
        centred /= np.abs(centred).max(initial=0) or 1
        basis = np.random.default_rng(0).normal(size=(x.shape[1], min(x.shape[1], 8)))
        for _ in range(6):
            basis = np.linalg.qr(centred.T @ (centred @ basis))[0]
        variances, turn = np.linalg.eigh((centred @ basis).T @ (centred @ basis))
        self._axes = basis @ turn * np.sqrt(np.maximum(variances, 0))

    def main_direction(self, normal: Floats | None, like: Floats | None = None) -> Floats:
        """The unit direction of greatest spread at right angles to `normal`, facing the same way as `like`."""
        axes = self._axes
        if normal is not None and (size := np.linalg.norm(normal)) > 0:
            axes = axes - np.outer(normal / size, normal / size @ axes)
        direction: Floats = axes @ np.linalg.eigh(axes.T @ axes)[1][:, -1]
        if np.linalg.norm(direction) <= 1e-12 * np.abs(self._axes).max():
            return np.zeros_like(direction)
        facing = direction[np.abs(direction).argmax()] if like is None else direction @ like
        return direction / np.linalg.norm(direction) * (-1 if facing < 0 else 1)
