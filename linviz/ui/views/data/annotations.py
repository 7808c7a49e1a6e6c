"""The geometry that can be laid over a two-class boundary."""

import math

import numpy as np

from linviz.core.arrays import Floats, Indices
from linviz.core.data.dataset import Dataset
from linviz.core.geometry.extent import Extent
from linviz.core.geometry.lines import clip, corners, feet
from linviz.core.geometry.projection import Slice
from linviz.core.models.classifier import Classifier
from linviz.core.models.scores import norm
from linviz.core.notation import feature_label, number, shortened
from linviz.ui.plot.axes import Axis
from linviz.ui.plot.sketch import Sketch

NORMAL_LENGTH = 52  # pixels


def normal_arrow(line: Floats, extent: Extent, size: tuple[float, float], share: float = 0.3) -> Floats | None:
    """The foot and tip, in the plot's coordinates, of an arrow along ω. None if the boundary is out of view."""
    ends = clip(corners(extent), line)[1]
    if len(ends) < 2:
        return None
    _, a, b = line.tolist()
    (x0, y0), (x, y) = sorted(ends.tolist(), key=lambda end: -end[1] if abs(a) > 4 * abs(b) else end[0])
    x, y, a, b = x0 + share * (x - x0), y0 + share * (y - y0), a / math.hypot(a, b), b / math.hypot(a, b)
    reach = NORMAL_LENGTH / math.hypot(
        a * size[0] / (extent.right - extent.left), b * size[1] / (extent.top - extent.bottom)
    )
    return np.array([(x, y), (x + a * reach, y + b * reach)])


def draw_normal(sketch: Sketch, line: Floats) -> None:
    arrow = normal_arrow(line, sketch.extent, (sketch.width, sketch.height))
    if arrow is not None:
        foot, tip = arrow
        tip = foot + (tip - foot) * sketch.theme.scale
        sketch.arrows(foot, tip, sketch.theme.text, 1.5)
        if not sketch.text(foot + (tip - foot) * 1.2, "ω", size=14).isValid():  # beyond the edge
            sketch.text(foot + (tip - foot) * 0.4, "ω", (0, 0), (6, -4), size=14)


def draw_levels(sketch: Sketch, line: Floats) -> None:
    for level, share in ((1, 0.85), (-1, 0.15)):
        ends = sketch.zero_line(line - (level, 0, 0), sketch.theme.muted, 1.2, "dash")
        if len(ends) == 2:
            ends = ends[np.argsort(ends[:, 1])]
            sketch.text(ends[0] + share * (ends[1] - ends[0]), f"z = {level:+}".replace("-", "−"), size=11, backed=True)


def draw_distances(sketch: Sketch, cut: Slice, classifier: Classifier, rows: Indices, named: Indices) -> None:
    """Perpendiculars from these rows' points, and the signed distance beside the `named` ones."""
    size, lines = norm(classifier.w), cut.lines(classifier)
    if not size or lines is None:
        return
    line, theme = lines[0], sketch.theme
    # In a slice of more features the perpendicular leaves the picture, so only the figure is honest.
    if len(cut.data.features) <= 2:
        for some, colour, width in ((rows, theme.muted, 1.0), (named, theme.text, 1.6)):
            starts = cut.places[some]
            if cut.flat:  # lifted off the row, where they would all lie on one another
                order = np.argsort(np.argsort(np.abs(line[0] + line[1] * starts[:, 0])))
                lift = (0.04 + 0.3 * order / max(len(some), 8)) * np.ptp(cut.heights)
                starts = starts + np.outer(lift * (1 - 2 * cut.data.labels[some]), (0, 1))
            ends = feet(line, starts)
            sketch.segments(starts, ends, colour, width, "dot")
            sketch.dots(ends, 3 + width, colour)
    for row, distance in zip(named, classifier.leads(cut.data, named)[0] / size, strict=True):
        sketch.text(cut.places[row], f"d = {number(distance, 3)}", (0, 0), (9, 6), backed=True)


def input_axis(data: Dataset, column: int) -> Axis:
    """A category's has its levels for ticks."""
    ticks = tuple((float(place), shortened(level, 14)) for place, level in enumerate(data.levels.get(column, ())))
    return Axis(feature_label(data.features, column), ticks=ticks or None)
