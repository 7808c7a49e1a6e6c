"""What a set of weights says about points.

Weights have a row per score, each holding the bias and then ω. Scores have a row per score and a column per point.
"""

import numpy as np

from linviz.core.arrays import Floats, Indices, Matrix


def scores(w: Floats, x: Matrix) -> Floats:
    """z = b + xᵀω for the P×N points `x`."""
    if isinstance(x, np.ndarray):
        return w[:, 1:] @ x.T + w[:, :1]
    # Row by row, because SciPy would first transpose all the weights, however few words the documents hold.
    return np.array([x @ row[1:] + row[0] for row in w])


def class_scores(z: Floats) -> Floats:
    """A score for every class. Two classes share one score z, which is the same as scoring them 0 and z."""
    return z if len(z) > 1 else np.concatenate([np.zeros_like(z), z])


def softmax(z: Floats, axis: int = 0) -> Floats:
    """The probability vector σ, which is the gradient of the smooth maximum."""
    exponentials = np.exp(z - z.max(axis=axis, keepdims=True))
    return exponentials / exponentials.sum(axis=axis, keepdims=True)


def smooth_maximum(z: Floats, axis: int = 0) -> Floats:
    """log Σ exp(z)"""
    top = z.max(axis=axis, keepdims=True)
    return np.log(np.exp(z - top).sum(axis=axis)) + top.squeeze(axis)


def probabilities(z: Floats) -> Floats:
    """A row per class, each column summing to 1."""
    return softmax(class_scores(z))


def predictions(z: Floats) -> Indices:
    """The class with the highest score; the first of them on a tie."""
    return class_scores(z).argmax(axis=0)


def margins(z: Floats, labels: Indices) -> Floats:
    """Each point's own score less its best rival's: y·z for two classes. At or below 0 it is misclassified."""
    if len(z) == 1:
        return z[0] * (2 * labels - 1)
    own = labels == np.arange(len(z))[:, None]
    return (z * own).sum(axis=0) - np.where(own, -np.inf, z).max(axis=0)


def confusion(z: Floats, labels: Indices) -> Indices:
    """Counts by true class (rows) and predicted class (columns). A tie is an error, so it goes to the rival."""
    every = class_scores(z)
    count = len(every)
    rivals = np.where(labels == np.arange(count)[:, None], -np.inf, every).argmax(axis=0)
    predicted = np.where(margins(z, labels) > 0, labels, rivals)
    return np.bincount(labels.astype(int) * count + predicted, minlength=count**2).reshape(count, count)


def norm(w: Floats) -> float:
    """‖ω‖, over all rows."""
    omega = w[:, 1:]
    return float(np.vdot(omega, omega)) ** 0.5
