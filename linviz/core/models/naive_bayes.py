"""Naive Bayes as a linear classifier: weights that are counted rather than descended to."""

import numpy as np

from linviz.core.arrays import Floats, dense
from linviz.core.data.dataset import Dataset
from linviz.core.errors import InputError
from linviz.core.features.feature_map import FeatureMap
from linviz.core.notation import feature_label


def bayes_name(features: FeatureMap) -> str:
    return f"{'Multinomial' if features.are_words else 'Gaussian'} Naive Bayes"


def uncountable(data: Dataset) -> str | None:
    """Why Naive Bayes cannot be fitted to these points, if so."""
    if not (data.is_documents and data.is_sparse) or data.x.data.min(initial=0) >= 0:
        return None
    name = feature_label(data.features, int(data.x.indices[data.x.data.argmin()]))
    return (
        f"Multinomial Naive Bayes takes a sparse matrix for counts, and {name} has a negative value: "
        "use descent, or a dense array for Gaussian Naive Bayes."
    )


def class_totals(data: Dataset) -> Floats:
    """The sum of each feature over each class's points."""
    return np.asarray((data.labels == np.arange(len(data.classes))[:, None]).astype(float) @ data.x)


def naive_bayes(features: FeatureMap, smoothing: float = 1.0, class_weights: Floats | float = 1.0) -> Floats:
    """Multinomial with added `smoothing` for words; Gaussian with one variance per feature for numbers."""
    data = features.train
    if refusal := uncountable(data):
        raise InputError(refusal)
    totals = class_totals(data)
    # A class with no points yet gets a negligible prior, since log 0 is no weight.
    counts = np.maximum(data.counts, 1e-9)
    bias = np.log(counts * class_weights / len(data))
    if features.are_words:
        omega = np.log((totals + smoothing) / (totals + smoothing).sum(axis=1, keepdims=True))
    else:
        x = dense(data.x)
        centre = x.mean(axis=0)
        means = np.where(data.counts[:, None] > 0, totals / counts[:, None], centre)
        overall = x.var(axis=0)
        # The floor keeps a feature that is constant within each class finite; one that never varies gets no weight.
        variance = np.maximum(np.square(x - means[data.labels]).mean(axis=0), 1e-9 * overall)
        variance[overall <= np.square(1e-14 * centre)] = np.inf
        # Working about the centre avoids a difference of two huge squares.
        omega = (means - centre) / variance
        bias = bias - (omega * (means + centre)).sum(axis=1) / 2
    w = np.column_stack([bias, omega])
    return w[1:] - w[:1] if len(w) == 2 else w - w.mean(axis=0)
