"""Decision regions and boundaries on a slice."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QBrush, QColor, QLinearGradient

from linviz.core.arrays import Floats
from linviz.core.geometry import borders, corners, regions
from linviz.core.model import class_scores, softmax
from linviz.ui.plot.sketch import Sketch, Style
from linviz.ui.theme import mix

_SURE = 5.0  # the score at which the shading is as good as full
_STOPS = np.array([0, 0.1, 0.2, 0.3, 0.45, 0.65, 1.0])
_CELLS = 110


def shade(sketch: Sketch, lines: Floats, by_probability: bool) -> None:
    """Tint each class's region, fading with the probability towards its borders if the scores are log odds."""
    theme = sketch.theme
    for label, polygon in enumerate(regions(class_scores(lines), sketch.extent)):
        if len(polygon):
            fill: str | QBrush = theme.class_tint(label)
            if by_probability and len(lines) == 1:
                fill = _fade(sketch, lines[0] * (2 * label - 1), theme.class_tint(label))
            sketch.polygon(polygon, fill, smooth=False)
    if by_probability and len(lines) > 1:
        _veil(sketch, lines)


def draw_borders(sketch: Sketch, lines: Floats, colour: str, width: float, style: Style = "solid") -> None:
    segments = borders(lines, sketch.extent)
    if len(lines) > 1:  # each border comes once from either side, and dashes would fill each other's gaps
        forward = (segments[:, 1] - segments[:, 0]) @ (1, np.pi) > 0
        segments = segments[forward]
    sketch.segments(segments[:, 0], segments[:, 1], colour, width, style)


def _fade(sketch: Sketch, line: Floats, tint: str) -> str | QBrush:
    """The probability depends on the score alone, so it is a linear gradient, and exports as one."""
    heights = line[0] + corners(sketch.extent) @ line[1:]
    slope = np.array([(heights[1] - heights[0]) / sketch.width, (heights[0] - heights[3]) / sketch.height])
    low, high, steep = max(heights.min(), 0), min(heights.max(), _SURE), slope @ slope
    if not (low < high and 0 < steep < 100):
        return mix(sketch.theme.card, tint, float(np.tanh(heights.max() / 2)))
    begin, end = (slope * (score - heights[3]) / steep for score in (low, high))
    gradient = QLinearGradient(QPointF(*begin), QPointF(*end))
    for stop in _STOPS:
        gradient.setColorAt(stop, QColor(mix(sketch.theme.card, tint, float(np.tanh((low + stop * (high - low)) / 2)))))
    return QBrush(gradient)


def _veil(sketch: Sketch, lines: Floats) -> None:
    """Wash the tints out by how far the winner's probability is from certainty."""
    left, right, bottom, top = sketch.extent
    shares = (np.arange(_CELLS) + 0.5) / _CELLS
    x, y = left + shares * (right - left), top + shares[:, None] * (bottom - top)
    z = lines[:, 0, None, None] + lines[:, 1, None, None] * x + lines[:, 2, None, None] * y
    doubt = (1 - softmax(z).max(axis=0)) / (1 - 1 / len(lines))
    rgba = np.empty((_CELLS, _CELLS, 4), dtype=np.uint8)
    rgba[..., :3] = QColor(sketch.theme.card).getRgb()[:3]  # type: ignore[index]
    rgba[..., 3] = 255 * np.clip(doubt, 0, 1)
    sketch.image(rgba)
