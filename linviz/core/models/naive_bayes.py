"""Naive Bayes as a linear classifier: weights that are counted rather than descended to."""

import numpy as np

from linviz.core.arrays import Floats
from linviz.core.features.feature_map import FeatureMap


def naive_bayes(features: FeatureMap) -> Floats:
    """Multinomial with add-one smoothing for words; Gaussian with one variance per feature for numbers."""
    data = features.train
    members = (data.labels == np.arange(len(data.classes))[:, None]).astype(float)
    totals = np.asarray(members @ data.x)
    # A class with no points yet gets a negligible prior, since log 0 is no weight.
    counts = np.maximum(data.counts, 1e-9)
    bias = np.log(counts / len(data))
    if features.are_words:
        omega = np.log((totals + 1) / (totals + 1).sum(axis=1, keepdims=True))
    else:
        centre = data.x.mean(axis=0)
        means = np.where(data.counts[:, None] > 0, totals / counts[:, None], centre)
        overall = data.x.var(axis=0)
        # The floor keeps a feature that is constant within each class finite; one that never varies gets no weight.
        variance = np.maximum(np.square(data.x - means[data.labels]).mean(axis=0), 1e-9 * overall)
        variance[overall <= np.square(1e-14 * centre)] = np.inf
        # Working about the centre avoids a difference of two huge squares.
        omega = (means - centre) / variance
        bias = bias - (omega * (means + centre)).sum(axis=1) / 2
    w = np.column_stack([bias, omega])
    return w[1:] - w[:1] if len(w) == 2 else w - w.mean(axis=0)
