"""What a set of weights says about points.

Weights have a row per score, each holding the bias and then ω. Scores have a row per score and a column per point.
"""

import numpy as np

from linviz.core.arrays import Floats, Indices, Mask, Matrix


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


def logits(z: Floats, one_vs_all: bool) -> Floats:
    """The scores, or for one-versus-all log σ(z), whose softmax is each sigmoid over the sum of them all."""
    return -np.logaddexp(0, -z) if one_vs_all else z


def probabilities(z: Floats) -> Floats:
    """From logits. A row per class, each column summing to 1."""
    return softmax(class_scores(z))


def predicted(z: Floats) -> Indices:
    """The class with the highest score, and the first of them on a tie. Takes a stack of scores too."""
    if z.shape[-2] == 1:
        return (z[..., 0, :] > 0.0).view(np.int8)  # the labels' own type
    return np.asarray(z.argmax(axis=-2))


def wrong(z: Floats, labels: Indices) -> Mask:
    """The one definition of an error: a point whose predicted class is not its own."""
    differs: Mask = predicted(z) != labels
    return differs


def tied(z: Floats) -> Mask:
    """The points whose highest score belongs to more than one class."""
    every = class_scores(z)
    return np.asarray(np.count_nonzero(every == every.max(axis=0), axis=0) > 1)


def rivals(z: Floats, labels: Indices) -> Indices:
    """For each point, the class with the highest score but its own; the first of them on a tie."""
    every = class_scores(z)
    return np.where(labels == np.arange(len(every))[:, None], -np.inf, every).argmax(axis=0)


def margins(z: Floats, labels: Indices) -> Floats:
    """Each point's own score less its best rival's: y·z for two classes."""
    if len(z) == 1:
        return z[0] * (2 * labels - 1)
    own = labels == np.arange(len(z))[:, None]
    return (z * own).sum(axis=0) - np.where(own, -np.inf, z).max(axis=0)


def signed_distances(w: Floats, z: Floats, labels: Indices) -> Floats:
    """z/‖ω‖. With more classes, the distance to the border with the best rival, positive on the point's own side.

    It is NaN where there is no such boundary.
    """
    omega = w[:, 1:]
    if len(w) == 1:
        return z[0] / (np.linalg.norm(omega) or np.nan)
    gaps = np.array([np.linalg.norm(omega - row, axis=1) for row in omega])[labels, rivals(z, labels)]
    return margins(z, labels) / np.where(gaps > 0, gaps, np.nan)


def norm(w: Floats) -> float:
    """‖ω‖, over all rows."""
    omega = w[:, 1:]
    return float(np.vdot(omega, omega)) ** 0.5


def survivors(w: Floats) -> int:
    """How many weights of ω are not 0."""
    return int(np.count_nonzero(w[:, 1:]))


def log_losses(z: Floats, labels: Indices) -> Floats:
    """−log of the probability of each point's own class."""
    if len(z) == 1:
        return np.logaddexp(0, -margins(z, labels))
    return smooth_maximum(z - z[labels, np.arange(len(labels))])
