"""The costs as the manual writes them, and their minima by SciPy. Nothing here uses linviz's own mathematics."""

import math

import numpy as np
from scipy import optimize


def sigma(z, j):
    return math.exp(z[j]) / sum(map(math.exp, z))


def hinge(z, y):
    return max(z[j] + (j != y) for j in range(len(z))) - z[y]


OF_MARGIN = {
    "perceptron": lambda m: max(0, -m),
    "softmax": lambda m: math.log(1 + math.exp(-m)),
    "cross-entropy": lambda m: -math.log(1 / (1 + math.exp(-m))),
    "hinge": lambda m: max(0, 1 - m),
    "squared-hinge": lambda m: max(0, 1 - m) ** 2,
    "per-class-logistic": lambda m: 2 * math.log(1 + math.exp(-m)),
}
OF_SCORES = {
    "perceptron": lambda z, y: max(z) - z[y],
    "softmax": lambda z, y: math.log(sum(map(math.exp, z))) - z[y],
    "cross-entropy": lambda z, y: -math.log(sigma(z, y)),
    "hinge": hinge,
    "squared-hinge": lambda z, y: hinge(z, y) ** 2,
    "per-class-logistic": lambda z, y: (
        -sum(math.log(sigma(z, j) if j == y else 1 - sigma(z, j)) for j in range(len(z)))
    ),
}


# A cost with kinks is a power of the greatest shortfall of a point's leads below a corner: (corner, power).
KINKED = {"perceptron": (0, 1), "hinge": (1, 1), "squared-hinge": (1, 2)}


def written_cost(data, cost, lam, w):
    points = [(w[:, 0] + w[:, 1:] @ x, int(y)) for x, y in zip(data.x, data.labels, strict=True)]
    each = [OF_MARGIN[cost](z[0] * (2 * y - 1)) if len(w) == 1 else OF_SCORES[cost](z, y) for z, y in points]
    return np.mean(each) + lam * np.sum(w[:, 1:] ** 2)


def least_cost(data, cost, lam):
    """With a slack for each point, a cost with kinks becomes a smooth problem with linear constraints."""
    shape = (len(data.classes) if len(data.classes) > 2 else 1, data.x.shape[1] + 1)
    size = math.prod(shape)
    if cost not in KINKED:
        return optimize.minimize(
            lambda w: written_cost(data, cost, lam, w.reshape(shape)), np.zeros(size), tol=1e-7
        ).fun
    corner, power = KINKED[cost]
    scored, slacks = np.eye(len(data.classes))[:, -shape[0] :], np.eye(len(data))
    leads = [
        [*np.outer(scored[y] - scored[rival], [1, *x]).ravel(), *slack]
        for x, y, slack in zip(data.x, data.labels, slacks, strict=True)
        for rival in range(len(scored))
        if rival != y
    ]
    penalized = lam * (np.arange(size) % shape[1] > 0)
    found = optimize.minimize(
        lambda v: np.mean(v[size:] ** power) + penalized @ v[:size] ** 2,
        np.append(np.zeros(size), np.full(len(data), corner + 1.0)),
        jac=lambda v: np.append(2 * penalized * v[:size], power * v[size:] ** (power - 1) / len(data)),
        method="SLSQP",
        bounds=[(None, None)] * size + [(0, None)] * len(data),
        constraints=optimize.LinearConstraint(leads, corner),
        options={"ftol": 1e-13, "maxiter": 1000},
    )
    return written_cost(data, cost, lam, found.x[:size].reshape(shape))
