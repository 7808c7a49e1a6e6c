"""g(w) = weighted mean of the point costs + penalty, with its derivatives and its constraint.

Weights are K×(N+1): a row for each score, holding the bias and then ω. Folds, resamples and the rows of one-versus-all
are a *stack* of such problems, whose weights have a leading axis with an entry for each *member*. The same code serves
both, so a stack pays for Python's calls only once.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from linviz.core.arrays import Floats, Indices, Mask, Members, PerMember, for_weights, inner
from linviz.core.features.scaling import BLURRED, Scaling
from linviz.core.lazy import lazy
from linviz.core.models.scores import wrong
from linviz.core.objective.design import Design, padded, stacked_design
from linviz.core.objective.losses import EachAgainstRest, Loss, TwoClasses
from linviz.core.objective.penalty import Penalty, shortest_subgradient

# Scores per block: the temporaries then stay in the processor's cache, and BLAS does not wake its threads.
_BLOCK = 8_192
_HESSIAN_NUMBERS = 2_000_000  # in the temporary from which a block's share of a Hessian is summed
# A stack larger than either of these no longer waits on Python's calls, and would only take more memory.
_STACKED_SCORES = 40_000
_STACKED_NUMBERS = 1_000_000
_NARROW = 20  # features, up to which picking out points takes longer than it saves
_NEGLIGIBLE = 1e-16  # of the greatest curvature of any point
_SLOPING = 1e-3  # a point whose slope is less than this is safely on its own side
_MOST_NOISE = 1e-4  # a steeper gradient never passes for rounding
_MILD = 1e4  # times the typical deviation. High powers reach such spreads, which plain steps still cope with.


class Evaluation(NamedTuple):
    w: Floats
    cost: PerMember
    gradient: Floats  # of all but the L1 part
    errors: int  # wrong predictions at the threshold 0.5. A stack does not count them.

    def members(self, chosen: Members) -> "Evaluation":
        return Evaluation(self.w[chosen], self.cost[chosen], self.gradient[chosen], self.errors)


class _Block(NamedTuple):
    """Some of the points."""

    design: Design
    labels: Indices
    targets: np.ndarray
    weights: Floats


@dataclass(eq=False)
class Objective:
    """Works in training coordinates: standardized if the experiment standardizes, else the data's own.

    In a stack, each of the design, the labels, the point weights and the scaling has a leading axis unless the members
    share it.
    """

    design: Design
    labels: Indices
    point_weights: Floats  # how much each point counts in the mean
    rows: int
    loss: Loss
    penalty: Penalty
    unit_norm: bool
    scaling: Scaling  # from training to standardized coordinates, leaving out any outliers
    counts_words: bool  # whether the features are words, which L-BFGS scales in a way of their own
    far_columns: Indices = field(default_factory=lambda: np.zeros(0, int))  # the weights whose features have outliers
    near_scaling: Scaling | None = None  # if `scaling` has been made to count the outliers, the one that does not
    mean_weight: float | None = None  # of all the points, if these are only some
    has_bias: bool = True  # or else it is held at 0
    two_sided: bool = False  # whether a point costs on its own side too, so that a far one never stops counting

    @property
    def points(self) -> int:
        return self.labels.shape[-1]

    @property
    def shape(self) -> tuple[int, int]:
        """Of one member's weights."""
        return self.rows, self.scaling.spread.shape[-1]

    @property
    def has_plain_ridge(self) -> bool:
        """Whether there is an L2 penalty, and no L1 part, unit norm or outliers to take care of."""
        return bool(self.penalty) and not (self.penalty.l1 or self.unit_norm or len(self.far_columns))

    @lazy
    def targets(self) -> np.ndarray:
        return self.loss.targets(self.labels, self.rows)

    @lazy
    def total_weight(self) -> PerMember:
        """Σβ"""
        if not self.points:
            return np.float64(1)
        if self.mean_weight:
            return np.float64(self.mean_weight * self.points)
        return self.point_weights.sum(axis=-1)

    @lazy
    def blocks(self) -> list[_Block]:
        # Slicing a sparse matrix copies it, and its products gain nothing from blocks.
        return list(self._blocks_of(self.points if self.design.is_sparse else _BLOCK // self.rows))

    def _blocks_of(self, size: int) -> Iterator[_Block]:
        if size >= self.points:
            yield _Block(self.design, self.labels, self.targets, self.point_weights)
            return
        for begin in range(0, self.points, size):
            some = slice(begin, begin + size)
            yield _Block(
                self.design.take(some), self.labels[..., some], self.targets[..., some], self.point_weights[..., some]
            )

    def on(self, points: Indices) -> "Objective":
        """The same objective over some of the points. Their weights still tell, even in a batch of 1."""
        return replace(
            self,
            design=self.design.take(points),
            labels=self.labels[points],
            point_weights=self.point_weights[points],
            mean_weight=self.total_weight / (self.points or 1),
        )

    @property
    def stack_size(self) -> int:
        """How many members like this one a stack may have, so that its memory stays small."""
        rows, width = self.shape
        if self.design.is_sparse:
            return 1
        numbers = rows * rows * width * (self.points + width)  # in a Hessian and the temporary that it is summed from
        return max(min(_STACKED_SCORES // (rows * self.points + 1), _STACKED_NUMBERS // numbers), 1)

    def stackable(self) -> "Objective | None":
        """The same objective without special care of outliers, which a stack cannot take. None if they need it."""
        if not len(self.far_columns):
            return self
        scaling = self.counting_far_points(np.ones(self.points))
        if (scaling.spread / self.scaling.spread).max() > _MILD:
            return None
        return replace(self, scaling=scaling, far_columns=np.zeros(0, int))

    def members(self, chosen: Members) -> "Objective":
        """The stack of only some members."""
        scaling = self.scaling
        if scaling.mean.ndim > 1:
            scaling = Scaling(scaling.mean[chosen], scaling.spread[chosen])
        return replace(
            self,
            design=self.design.members(chosen),
            labels=self.labels[chosen] if self.labels.ndim > 1 else self.labels,
            point_weights=self.point_weights[chosen] if self.point_weights.ndim > 1 else self.point_weights,
            scaling=scaling,
        )

    def against_rest(self) -> "Objective":
        """One-versus-all as a stack, with a two-class member for each row."""
        assert isinstance(self.loss, EachAgainstRest)
        return replace(self, labels=self.targets.view(np.int8), rows=1, loss=TwoClasses(self.loss.shape))

    def evaluate(self, w: Floats) -> Evaluation:
        total = 0.0
        errors = 0
        gradient = None
        for design, labels, t, weights in self.blocks:
            z = design.scores(w)
            values, slopes, _ = self.loss.evaluate(z, t)
            total += np.vecdot(values, weights)
            if self._is_weighted:
                slopes *= weights[..., None, :]
            summed = design.gradient(slopes)
            gradient = summed if gradient is None else gradient + summed
            if w.ndim == 2:
                errors += int(np.count_nonzero(wrong(z, labels)))
        assert gradient is not None
        gradient /= self._total_weights
        if self.penalty:
            gradient += self.penalty.gradient(w)
        return Evaluation(w, self._cost_from(total, w), gradient, errors)

    @lazy
    def _is_weighted(self) -> bool:
        return bool((self.point_weights != 1).any())

    @lazy
    def _total_weights(self) -> PerMember:
        """`total_weight`, shaped to divide weights."""
        return for_weights(self.total_weight)

    def _cost_from(self, total: PerMember, w: Floats) -> PerMember:
        """g, from the point costs summed with their weights."""
        mean = total / self.total_weight
        return mean + self.penalty.value(w) if self.penalty else mean

    def costs(self, w: Floats) -> PerMember:
        """g alone. A single objective takes a stack of weights too."""
        total = sum(np.vecdot(self.loss.value(design.scores(w), t), weights) for design, _, t, weights in self.blocks)
        return self._cost_from(total, w)

    def curvature(self, w: Floats, scaling: Scaling) -> Floats:
        """The Hessian of the mean point cost, without the penalty's, in the coordinates that `scaling` leads to.

        H[(k, i), (l, j)] = Σₚ βₚ·cₚ[k, l]·xₚᵢ·xₚⱼ / Σβ, where cₚ is the loss's curvature and x is standardized.
        """
        *stack, rows, width = w.shape
        size = rows * width
        summed = np.zeros((*stack, size * rows, width))
        for design, _, t, weights in self._hessian_blocks(size * rows):
            bends = self.loss.curvature(design.scores(w), t)
            if self._is_weighted:
                bends *= weights[..., None, None, :]
            columns = design.columns()
            if not stack and width > _NARROW and not len(self.far_columns):
                # Near a sharply rounded kink only a few points have any curvature, and the others can be left out.
                sizes = np.abs(bends).max(axis=(0, 1))
                bending = sizes > _NEGLIGIBLE * sizes.max(initial=0)
                if np.count_nonzero(bending) < len(bending) / 2:
                    bends = bends[..., bending]
                    columns = columns[:, bending]
            centred = columns - scaling.mean.reshape(*scaling.mean.shape[:-2], width, 1)
            # The axes are k, i, l and the points.
            bent = bends[..., :, None, :, :] * centred[..., None, :, None, :]
            summed += bent.reshape(*stack, size * rows, centred.shape[-1]) @ centred.mT
        summed /= scaling.spread * self._total_weights
        by_row = summed.reshape(*stack, rows, width, size) / scaling.spread[..., None]
        return by_row.reshape(*stack, size, size)

    def curvature_among(self, w: Floats, free: Mask) -> Floats:
        """The same, standardized, for only some weights of a single objective. The biases are among them."""
        rows, columns = np.nonzero(free)
        used, places = np.unique(columns, return_inverse=True)
        hessian = np.zeros((len(rows), len(rows)))
        for design, _, t, weights in self._hessian_blocks(max(len(rows), self.rows**2)):
            bends = self.loss.curvature(design.scores(w), t) * weights
            centred = (design.columns(used) - self.scaling.mean[used, None])[places]
            for row in range(self.rows):
                hessian[rows == row] += centred[rows == row] @ (centred * bends[row, rows]).T
        spread = self.scaling.spread[columns]
        return hessian / (spread * self.total_weight) / spread[:, None]

    def curvature_along(self, w: Floats, axes: Floats) -> Floats:
        """The same along a stack of directions, for a single objective.

        It comes from their scores, so it keeps a curvature that is far too slight to show in the whole Hessian.
        """
        hessian = np.zeros((len(axes), len(axes)))
        for design, _, t, weights in self._hessian_blocks(self.rows * max(len(axes), self.rows)):
            bends = self.loss.curvature(design.scores(w), t) * weights
            z = design.scores(axes)
            if self.loss.ignores_shift:  # a large shift would only magnify the rounding in `bends`
                z -= (z * t).sum(axis=-2, keepdims=True)
            bent = np.einsum("klp,alp->akp", bends, z)
            hessian += z.reshape(len(axes), -1) @ bent.reshape(len(axes), -1).T
        return hessian / self.total_weight

    def point_curvatures(self, w: Floats) -> Floats:
        """K×K×P: the second derivatives of a single objective by each point's scores."""
        return self.loss.curvature(self.design.scores(w), self.targets) * (self.point_weights / self.total_weight)

    def hessian_product(self, w: Floats) -> Callable[[Floats], Floats]:
        """v ↦ H·v for a single objective, with the penalty's part and in training coordinates. H is never formed."""
        design = self.design
        bends = self.point_curvatures(w)

        def product(v: Floats) -> Floats:
            bent = design.gradient(np.einsum("klp,lp->kp", bends, design.scores(v)))
            bent += self.penalty.gradient(v)  # which is linear
            return bent

        return product

    def _hessian_blocks(self, numbers_per_point: int) -> Iterable[_Block]:
        size = max(min(_BLOCK // self.rows, _HESSIAN_NUMBERS // numbers_per_point), 1)
        # Blocks are kept only in the size that every evaluation uses.
        return self.blocks if size == _BLOCK // self.rows and not self.design.is_sparse else self._blocks_of(size)

    def project(self, w: Floats, previous: Floats | None = None) -> Floats:
        """Back onto the constraints, or else centred if the loss ignores a shift.

        Under unit norm b is left alone, and an ω of 0 keeps the direction that it had in `previous`.
        """
        if not self.has_bias:
            w = w.copy()
            w[..., 0] = 0
        if self.unit_norm:
            return _normalized(w, previous)
        if not self.loss.ignores_shift:
            return w
        shift = w.mean(axis=-2, keepdims=True)
        if self.penalty.l1:  # centring the penalized weights would undo their zeros
            shift[..., self.penalty.first :] = 0
        return w - shift

    def tangent(self, w: Floats, vector: Floats) -> Floats:
        """The part of `vector` that unit norm leaves free at w."""
        if not self.unit_norm:
            return vector
        omega = w[..., 1:]
        out = vector.copy()
        out[..., 1:] -= omega * (omega * vector[..., 1:]).sum(axis=-1, keepdims=True)
        return out

    def is_flat(self, here: Evaluation, tolerance: float) -> PerMember:
        """The convergence test."""
        # A bias's slope is the same in all coordinates, and it usually settles the question.
        if here.w.ndim == 2 and not self.penalty.with_bias and abs(here.gradient.item(0)) > tolerance:
            return np.False_
        return self.steepness(here) <= tolerance

    def rounding(self, w: Floats) -> PerMember:
        """About the most that rounding adds to a score or to `steepness`, which are differences of larger terms."""
        spread = self.scaling.spread
        sizes: Floats = np.abs(self.scaling.mean) + spread
        if len(self.far_columns):
            sizes[self.far_columns] += spread[self.far_columns] * np.abs(self.far_values).max(axis=1)
        return np.finfo(float).eps * np.vecdot(np.abs(w) + 1 / spread, sizes).max(axis=-1)

    def noise(self, w: Floats, kink: float = 1.0) -> PerMember:
        """The `steepness` up to which a gradient may be only rounding. A `kink` this narrow magnifies that."""
        return np.minimum(10 * self.rounding(w) / kink, _MOST_NOISE)

    def standard_gradient(self, here: Evaluation, scaling: Scaling) -> Floats:
        """The gradient in the coordinates that `scaling` leads to. With L1, the shortest subgradient."""
        gradient = scaling.gradient_to_standard(here.gradient)
        if not self.penalty.l1:
            return gradient
        return shortest_subgradient(here.w, gradient, self.penalty.l1_strengths(here.w) / scaling.spread)

    def steepness(self, here: Evaluation) -> PerMember:
        """The size of the gradient that the stopping test uses: standardized, and tangent under unit norm."""
        gradient = self._standardized_by_far_points(self.standard_gradient(here, self.scaling), here.w)
        if self.unit_norm:
            normal: Floats = here.w / self.scaling.spread
            normal[..., 0] = 0
            normal = self._standardized_by_far_points(normal, here.w)
            gradient -= normal * (np.vecdot(normal, gradient) / np.vecdot(normal, normal))[..., None]
        return np.sqrt(inner(gradient, gradient))

    def _standardized_by_far_points(self, gradient: Floats, w: Floats) -> Floats:
        """Each row of a standardized gradient, whitened by the far points at which that row's cost still slopes.

        A far point that has no slope left must not hide the slopes of the others. The features are taken together,
        because two that are far out at the same points have a difference that is not. It is infinite where rounding
        has swallowed the other points' values.
        """
        columns = self.far_columns
        if not len(columns):
            return gradient
        _, slopes, _ = self.loss.evaluate(self.design.scores(w), self.targets)
        offsets = np.abs(self.scaling.mean / self.scaling.spread)[columns]
        whitened: Floats = gradient.copy()
        for row in range(self.rows):
            counts = (np.abs(slopes[row]) > _SLOPING) | self.two_sided
            counted = self.far_values[:, counts].T / np.sqrt(self.points)
            # RᵀR is I plus their second moments, which would lose the I if they were multiplied out.
            root = np.asarray(np.linalg.qr(np.vstack([counted, np.eye(len(columns))]), mode="r"))
            rounding = np.maximum(BLURRED * offsets, 1e-14 * np.abs(root).max(axis=0))
            if (np.abs(root.diagonal()) < rounding).any():
                return np.full(gradient.shape, np.inf)
            whitened[row, columns] = gradient[row, columns] @ np.linalg.inv(root)
        return whitened

    @lazy
    def far_values(self) -> Floats:
        """A row for each feature with outliers, in typical deviations from its median."""
        axes = (self.far_columns[:, None] == np.arange(len(self.scaling.spread))).astype(float)
        return self.design.scores(self.scaling.to_data(axes))

    def counting_far_points(self, shares: Floats | Mask) -> Scaling:
        """The scaling in which each point counts by its share, 0 to 1, in the spread of a feature with outliers."""
        spread = self.scaling.spread.copy()
        # The root of 1 plus the mean square. Unlike squaring, hypot cannot overflow.
        spread[self.far_columns] *= np.hypot.reduce(self.far_values * np.sqrt(shares / len(shares)), axis=1, initial=1)
        return Scaling(self.scaling.mean, spread)


def stacked(objectives: Sequence[Objective]) -> Objective:
    """Objectives that differ only in their points, as one stack. Points of weight 0 fill up the shorter ones."""
    if len(objectives) == 1:
        return objectives[0]
    objectives = [each.stackable() or each for each in objectives]
    means = np.array([each.scaling.mean for each in objectives])
    spreads = np.array([each.scaling.spread for each in objectives])
    return replace(
        objectives[0],
        design=stacked_design([each.design for each in objectives]),
        labels=padded([each.labels for each in objectives]),
        point_weights=padded([each.point_weights for each in objectives]),
        scaling=Scaling(means[:, None], spreads[:, None]),
    )


def _normalized(w: Floats, previous: Floats | None) -> Floats:
    out = w.copy()
    omega = out[..., 1:]
    lengths = np.sqrt(np.square(omega).sum(axis=-1, keepdims=True))
    np.divide(omega, lengths, out=omega, where=lengths > 0)
    if not lengths.all():
        first_axis = np.eye(1, omega.shape[-1])
        np.copyto(omega, first_axis if previous is None else previous[..., 1:], where=lengths == 0)
    return out
