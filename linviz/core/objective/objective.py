"""g(w) = mean of the point costs + λ‖ω‖², with its derivatives and its constraint."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from linviz.core.arrays import Floats, Indices
from linviz.core.features.scaling import Scaling
from linviz.core.lazy import lazy
from linviz.core.models.scores import norm
from linviz.core.objective.design import Design
from linviz.core.objective.losses import Loss

# Scores per block: the temporaries then stay in the processor's cache.
_BLOCK = 16_384


class Evaluation(NamedTuple):
    w: Floats
    cost: float
    gradient: Floats
    errors: int


@dataclass(eq=False)
class Objective:
    """Works in training coordinates: standardized if the experiment standardizes, else the data's own."""

    design: Design
    labels: Indices
    rows: int
    loss: Loss
    lam: float
    unit_norm: bool
    scaling: Scaling  # from training to standardized coordinates
    sparse: bool

    @lazy
    def targets(self) -> np.ndarray:
        return self.loss.targets(self.labels, self.rows)

    @lazy
    def blocks(self) -> list[tuple[Design, np.ndarray]]:
        # Slicing a sparse matrix copies it, and its products gain nothing from blocks.
        size = len(self.labels) if self.sparse else _BLOCK // self.rows
        return [(design, t if self.rows > 1 else t.astype(float)) for design, t in self._blocks_of(size)]

    def _blocks_of(self, size: int) -> Iterator[tuple[Design, np.ndarray]]:
        if size >= len(self.labels):
            yield self.design, self.targets
            return
        for begin in range(0, len(self.labels), size):
            yield self.design.take(slice(begin, begin + size)), self.targets[:, begin : begin + size]

    def on(self, points: Indices) -> "Objective":
        """The same objective over some of the points."""
        design, labels = self.design.take(points), self.labels[points]
        return Objective(design, labels, self.rows, self.loss, self.lam, self.unit_norm, self.scaling, self.sparse)

    def with_loss(self, loss: Loss) -> "Objective":
        return Objective(self.design, self.labels, self.rows, loss, self.lam, self.unit_norm, self.scaling, self.sparse)

    def evaluate(self, w: Floats) -> Evaluation:
        total, errors, pulled = 0.0, 0, None
        for design, t in self.blocks:
            value, slope, margins = self.loss.evaluate(design.scores(w), t)
            total += np.add.reduce(value)
            errors += int(np.count_nonzero(margins <= 0))
            pulled = design.pull(slope) if pulled is None else pulled + design.pull(slope)
        assert pulled is not None
        count = len(self.labels) or 1
        cost, gradient = float(total) / count, pulled / count
        if self.lam:
            cost = self.penalized(w, cost, gradient)
        return Evaluation(w, cost, gradient, errors)

    def penalized(self, w: Floats, cost: float, gradient: Floats) -> float:
        """The cost with λ's part. The gradient gains its part in place."""
        length = norm(w)
        gradient[:, 1:] += 2 * self.lam * w[:, 1:]
        return cost + self.lam * length * length

    def costs(self, stack: Floats) -> Floats:
        """g at each of a stack of weights."""
        flat, totals = stack.reshape(-1, stack.shape[-1]), np.zeros(len(stack))
        for design, t in self.blocks:
            totals += self.loss.value(design.scores(flat).reshape(len(stack), self.rows, -1), t).sum(axis=-1)
        return totals / (len(self.labels) or 1) + self.lam * np.square(stack[..., 1:]).sum(axis=(1, 2))

    def curvature(self, w: Floats, scaling: Scaling) -> Floats:
        """The Hessian of the mean point cost, without λ's part, in the coordinates that `scaling` leads to."""
        rows, width = w.shape
        hessian = np.zeros((rows * width * rows, width))
        size = max(min(_BLOCK // rows, 2_000_000 // len(hessian)), 1)
        for design, t in self.blocks if len(self.labels) <= size else self._blocks_of(size):
            bends = self.loss.curvature(design.scores(w), t)
            centred = design.columns() - scaling.mean[:, None]
            hessian += (bends[:, None] * centred[:, None]).reshape(len(hessian), -1) @ centred.T
        hessian = hessian.reshape(rows, width, rows, width) / (scaling.spread[:, None, None] * scaling.spread)
        return hessian.reshape(w.size, w.size) / (len(self.labels) or 1)

    def standard_curvature(self, w: Floats) -> Floats:
        return self.curvature(w, self.scaling)

    def project(self, w: Floats, previous: Floats | None = None) -> Floats:
        """Back onto ‖ω‖ = 1 with b left alone; or else, with several rows, centred. Takes a stack too."""
        if not self.unit_norm:
            return w if self.rows == 1 else w - w.mean(axis=-2, keepdims=True)
        out = w.copy()
        lengths = np.sqrt(np.square(w[..., 1:]).sum(axis=-1, keepdims=True))
        if lengths.all():
            out[..., 1:] /= lengths
        else:
            kept = np.eye(1, w.shape[-1] - 1) if previous is None else previous[:, 1:]
            out[..., 1:] = np.where(lengths > 0, w[..., 1:] / np.where(lengths > 0, lengths, 1), kept)
        return out

    def tangent(self, w: Floats, vector: Floats) -> Floats:
        """The part of `vector` that the constraint leaves free at w."""
        if not self.unit_norm:
            return vector
        out = vector.copy()
        out[:, 1:] -= w[:, 1:] * (w[:, 1:] * vector[:, 1:]).sum(axis=1, keepdims=True)
        return out

    def is_flat(self, here: Evaluation, tolerance: float) -> bool:
        # A bias's slope is the same in all coordinates, and it usually settles the question.
        return abs(here.gradient.item(0)) <= tolerance and self.steepness(here) <= tolerance

    def steepness(self, here: Evaluation) -> float:
        """The size of the gradient that the stopping test uses: standardized, and tangent under unit norm."""
        gradient = self.scaling.gradient_to_standard(here.gradient)
        if self.unit_norm:
            normal = here.w / self.scaling.spread
            normal[:, 0] = 0
            gradient -= normal * ((normal * gradient).sum(axis=1) / np.square(normal).sum(axis=1))[:, None]
        return float(np.vdot(gradient, gradient)) ** 0.5
