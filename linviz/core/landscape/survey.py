"""The cost over a stretch of a plane, with what is worth marking on it."""

from dataclasses import dataclass, replace

import contourpy
import numpy as np

from linviz.core.arrays import Floats
from linviz.core.geometry.extent import Extent
from linviz.core.geometry.grid import outline_of
from linviz.core.geometry.lines import NO_OUTLINE, Outline
from linviz.core.geometry.projection import evenly
from linviz.core.landscape.lowest import lowest_place
from linviz.core.landscape.plane import Plane
from linviz.core.landscape.plane_costs import PlaneCosts, grid
from linviz.core.lazy import lazy
from linviz.core.training.run import Run
from linviz.core.work import Work, part

BANDS = 14
_ROUGH_POINTS = 600
_ROUGH_CELLS = 40  # a side
_WORK = 4e8  # point costs, roughly, in an exact survey


@dataclass(frozen=True, eq=False)
class Landscape:
    run: Run
    plane: Plane
    extent: Extent
    a: Floats
    b: Floats
    costs: Floats  # a row for each b
    means: Floats  # the two parts of the costs
    penalties: Floats
    levels: Floats  # the edges of the bands, lowest first
    bands: list[Outline]
    contours: list[Outline]  # at the inner levels
    minimum: Floats | None  # the lowest feasible place, if it is in view
    feasible: list[Floats]  # where ‖ω‖ = 1, under that constraint
    separators: Outline | None  # for the perceptron, the weights that make no mistake
    sampled: bool  # from a sample of the points, and so only a preview

    @lazy
    def unpenalized(self) -> "Landscape":
        """With the bands and contours of the mean point cost alone."""
        levels, bands, contours = _terrain(self.a, self.b, self.means)
        return replace(self, costs=self.means, levels=levels, bands=bands, contours=contours)

    def contour_through(self, heights: Floats, place: Floats) -> Outline | None:
        """Of `means` or `penalties`."""
        if not self.extent.holds(place):
            return None
        column = np.interp(place[0], self.a, np.arange(len(self.a)))
        left = min(int(column), len(self.a) - 2)
        # Bilinear interpolation: between two columns, and then up the result.
        between = heights[:, left : left + 2] @ (left + 1 - column, column - left)
        level = np.interp(place[1], self.b, between)
        return outline_of(_contours(self.a, self.b, heights).lines(float(level)))


def survey(run: Run, plane: Plane, extent: Extent, rough: bool = False, most_cells: int = 80) -> Work[Landscape]:
    """The landscape of this run's objective, on a grid of at most so many cells a side.

    A rough one is coarse and, for many points, from a sample.
    """
    objective = run.experiment.objective
    settings = run.experiment.settings
    points = len(objective.labels)
    sampled = rough and points * objective.rows > _ROUGH_POINTS * 2
    if sampled:
        size = max(_ROUGH_POINTS // objective.rows, 60)
        objective = objective.on(evenly(points, size))
    affordable = (_WORK / max(points, 1) / objective.rows**1.5) ** 0.5
    cells = _ROUGH_CELLS if rough else int(np.clip(affordable, _ROUGH_CELLS, max(most_cells, _ROUGH_CELLS)))
    measure = PlaneCosts(objective, plane)
    a, b, places = grid(extent, cells, bool(objective.penalty.l1))
    means = yield from part(measure.means(places, rough=True), 0.0, 0.8)
    penalties = yield from part(measure.penalties(places), 0.8, 0.9)
    # Weights and points are finite, so a cost that is not has overflowed, and belongs in the highest band.
    means, penalties = (np.fmin(each, 1e300).reshape(cells, cells) for each in (means, penalties))
    costs = means + penalties

    separators = None
    # One-versus-all's cost is flat only where each row separates, which the margins do not tell.
    if settings.point_cost.least_at_zero and points and not run.experiment.is_one_vs_all:
        worst = yield from part(measure.worst_margins(places), 0.9, 0.95)
        separators = outline_of(_contours(a, b, worst.reshape(cells, cells)).filled(0, np.inf))
    feasible = _feasible(measure, plane, a, b, places) if settings.unit_norm else []

    minimum = None
    if costs.min() > 0 or settings.unit_norm or settings.penalty:  # a cost of 0 is a whole region
        search = lowest_place(run, plane, extent, measure, places[costs.argmin()], feasible)
        minimum = yield from part(search, 0.95, 1.0)
    terrain = _terrain(a, b, costs)
    return Landscape(
        run, plane, extent, a, b, costs, means, penalties, *terrain, minimum, feasible, separators, sampled
    )


def _terrain(a: Floats, b: Floats, costs: Floats) -> tuple[Floats, list[Outline], list[Outline]]:
    levels = _levels(costs)
    lines = _contours(a, b, costs)
    bands = [outline_of(band) or NO_OUTLINE for band in lines.multi_filled([-np.inf, *levels[1:-1], np.inf])]
    return levels, bands, [outline_of(line) or NO_OUTLINE for line in lines.multi_lines(levels[1:-1])]


def _levels(costs: Floats) -> Floats:
    """By share of the area, closer together low down, so that the valley shows whatever the walls do."""
    ordered = np.sort(costs, axis=None)
    levels = np.unique(ordered[(np.linspace(0, 1, BANDS + 1) ** 1.7 * (len(ordered) - 1)).astype(int)])
    # Differences at the size of single-precision rounding are noise, not terrain.
    levels = levels[np.append(True, np.diff(levels) > 3e-6 * levels[1:] + 1e-30)]
    return levels if len(levels) > 1 else np.array([ordered[0], ordered[0] * 2 + 1])


def _contours(a: Floats, b: Floats, heights: Floats) -> contourpy.ContourGenerator:
    return contourpy.contour_generator(a, b, heights, fill_type="ChunkCombinedOffset", line_type="ChunkCombinedOffset")


def _feasible(measure: PlaneCosts, plane: Plane, a: Floats, b: Floats, places: Floats) -> list[Floats]:
    moving = np.flatnonzero(plane.basis[:, :, 1:].any(axis=(0, 2)))
    if len(moving) != 1:  # several rows' constraints meet a plane in points at most
        return []
    found = outline_of(_contours(a, b, measure.norms(places, moving[0]).reshape(len(b), -1)).lines(1))
    return [] if found is None else np.split(found[0], found[1][1:-1])
