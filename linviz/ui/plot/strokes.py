"""Lines and areas in a plot's own coordinates.

A frame draws dozens of tiny shapes, on which numpy's overhead would outweigh the painting, so those skip it.
"""

import math
from functools import lru_cache
from itertools import pairwise
from typing import Literal, Self

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath, QPen, QPolygonF

from linviz.core.arrays import Floats, Indices, Mask
from linviz.core.geometry.extent import Extent
from linviz.core.geometry.lines import clip, corners
from linviz.ui.theme import Theme

Style = Literal["solid", "dash", "dot"]

FAR = 40  # pixels outside the plot at which lines are cut, since Qt is slow and wrong far away
_FEW = 8
_LONG = 300  # pixels
_DASHES = {"dash": [3.5, 2.5], "dot": [1.0, 2.0]}
_SMOOTH, _NO_PEN, _NO_BRUSH = QPainter.RenderHint.Antialiasing, QPen(Qt.PenStyle.NoPen), QBrush()


def to_pixels(extent: Extent, size: tuple[float, float], points: ArrayLike) -> Floats:
    """For one point or an n×2 array of them."""
    scale = (size[0] / (extent.right - extent.left), size[1] / (extent.bottom - extent.top))
    return (np.asarray(points, dtype=float) - (extent.left, extent.top)) * scale


def polygon_of(pixels: Floats) -> QPolygonF:
    polygon: QPolygonF = pg.functions.create_qpolygonf(len(pixels))
    if len(pixels):
        pg.functions.ndarray_from_qpolygonf(polygon)[:] = pixels
    return polygon


@lru_cache(maxsize=512)
def brush(colour: str) -> QBrush:
    return QBrush(QColor(colour))


@lru_cache(maxsize=512)
def pen(colour: str, width: float = 1, style: Style = "solid") -> QPen:
    made = QPen(QColor(colour), width)
    made.setCapStyle(Qt.PenCapStyle.RoundCap if style == "solid" and width else Qt.PenCapStyle.FlatCap)
    if style != "solid":
        made.setDashPattern(_DASHES[style])
    return made


class Strokes:
    """Points are (x, y) or n×2 arrays. Widths, sizes and offsets are in pixels, and grow with the theme's scale."""

    def __init__(self, painter: QPainter, extent: Extent, size: tuple[float, float], theme: Theme, vector: bool):
        self.painter, self.extent, self.theme, self.vector = painter, extent, theme, vector
        self.width, self.height = size
        self._across, self._down = size[0] / (extent.right - extent.left), size[1] / (extent.bottom - extent.top)
        self._flat: Self | None = None
        painter.setRenderHint(_SMOOTH)

    def pixels(self, points: ArrayLike) -> Floats:
        return to_pixels(self.extent, (self.width, self.height), points)

    def in_pixels(self) -> Self:
        """The same surface, with x to the right and y downwards in pixels."""
        if self._flat is None:
            size = (self.width, self.height)
            self._flat = type(self)(self.painter, Extent(0, self.width, self.height, 0), size, self.theme, self.vector)
        return self._flat

    def _few(self, points: ArrayLike) -> list[QPointF] | None:
        """The pixels of a few points that are all near the plot; None for any others."""
        array = np.asarray(points, dtype=float)
        if array.size > 2 * _FEW:
            return None
        left, top, found = self.extent.left, self.extent.top, []
        for x, y in array.reshape(-1, 2).tolist():
            x, y = (x - left) * self._across, (y - top) * self._down
            if not (-FAR < x < self.width + FAR and -FAR < y < self.height + FAR):
                return None
            found.append(QPointF(x, y))
        return found

    def line(self, points: ArrayLike, colour: str, width: float = 1.5, style: Style = "solid") -> None:
        stroke = pen(colour, width * self.theme.scale, style)
        if (few := self._few(points)) is not None:
            if len(few) > 1:
                self._draw_polyline(few, stroke)
            return
        pixels = self.pixels(points).reshape(-1, 2)
        if len(pixels) > 60:  # drop the points that lie within a pixel or two of the one before
            cells = np.floor(pixels / (1 if self.vector else 2))
            keep = np.ones(len(pixels), dtype=bool)
            np.any(cells[1:-1] != cells[:-2], axis=1, out=keep[1:-1])
            pixels = pixels[keep]
        if len(pixels) < 2:
            return
        pixels, joined = self._cut(pixels[:-1], pixels[1:])
        if not len(pixels):
            return
        travel = np.abs(pixels[:, 2:] - pixels[:, :2]).sum()
        if travel > 12 * (self.width + self.height) and not self.vector:
            # A thick scribble takes a hundred times as long as a hairline, and shows less.
            self._draw_segments(pixels[:: 1 + int(travel // 300_000)], pen(colour, 0))
        elif joined and (self.vector or style != "solid" or travel < 3 * (self.width + self.height)):
            self._draw_polyline(polygon_of(np.concatenate([pixels[:, :2], pixels[-1:, 2:]])), stroke)
        else:
            self._draw_segments(pixels, stroke)

    def segments(
        self, starts: ArrayLike, ends: ArrayLike, colour: str, width: float = 1, style: Style = "solid"
    ) -> None:
        stroke = pen(colour, width * self.theme.scale, style)
        if (firsts := self._few(starts)) is not None and (lasts := self._few(ends)) is not None:
            for pair in zip(firsts, lasts, strict=True):
                self._draw_polyline(list(pair), stroke)
        else:
            pixels, _ = self._cut(self.pixels(starts).reshape(-1, 2), self.pixels(ends).reshape(-1, 2))
            self._draw_segments(pixels, stroke)

    def zero_line(self, line: ArrayLike, colour: str, width: float = 1.5, style: Style = "solid") -> Floats:
        """Draw c + a·x + b·y = 0 for the line (c, a, b), and return its two ends, or none if it is out of view."""
        ends = clip(corners(self.extent), np.asarray(line, dtype=float))[1]
        self.line(ends, colour, width, style)
        return ends

    def arrows(self, starts: ArrayLike, ends: ArrayLike, colour: str, width: float = 1.5, head: float = 8) -> None:
        flat, shafts = self.in_pixels(), []
        for x0, y0, x, y in self.pixels(np.stack([starts, ends], axis=-2)).reshape(-1, 4).tolist():
            length = math.hypot(x - x0, y - y0)
            if 0 < length < math.inf:
                dx, dy = (d * min(head * self.theme.scale / length, 1) for d in (x0 - x, y0 - y))
                shafts.append([(x0, y0), (x + dx / 2, y + dy / 2)])
                flat.polygon(
                    [(x, y), (x + dx + 0.4 * dy, y + dy - 0.4 * dx), (x + dx - 0.4 * dy, y + dy + 0.4 * dx)], colour
                )
        flat.segments([shaft[0] for shaft in shafts], [shaft[1] for shaft in shafts], colour, width)

    def polygon(self, points: ArrayLike, fill: str | QBrush, smooth: bool = True) -> None:
        painter, rough = self.painter, not (smooth or self.vector)
        if rough:
            painter.setRenderHint(_SMOOTH, False)
        painter.setPen(_NO_PEN)
        painter.setBrush(brush(fill) if isinstance(fill, str) else fill)
        few = self._few(points)
        painter.drawPolygon(polygon_of(self.pixels(points).reshape(-1, 2).clip(-3e4, 3e4)) if few is None else few)
        if rough:
            painter.setRenderHint(_SMOOTH)

    def rings(self, outline: tuple[Floats, Indices], fill: str | QBrush | None, edge: str | None = None) -> None:
        """A contour's rings or lines: filled by the even-odd rule, traced with a hairline, or both."""
        pixels, path = self.pixels(outline[0]).clip(-3e4, 3e4), QPainterPath()
        for begin, end in pairwise(outline[1].tolist()):
            path.addPolygon(polygon_of(pixels[begin:end]))
        if fill:
            self.painter.setRenderHint(_SMOOTH, False)
            self.painter.fillPath(path, brush(fill) if isinstance(fill, str) else fill)
            self.painter.setRenderHint(_SMOOTH)
        if edge:
            self.painter.strokePath(path, pen(edge, 0.8 if self.vector else 0))

    def box(self, one: ArrayLike, other: ArrayLike, fill: str) -> None:
        """The rectangle with these opposite corners."""
        (left, bottom), (right, top) = np.asarray(one), np.asarray(other)
        self.polygon(corners(Extent(left, right, bottom, top)), fill)

    def image(self, rgba: np.ndarray) -> None:
        """Stretch an h×w×4 array of bytes, top row first, smoothly over the whole plot."""
        rgba = np.ascontiguousarray(rgba)
        picture = QImage(rgba.data, rgba.shape[1], rgba.shape[0], QImage.Format.Format_RGBA8888)
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        converted = picture.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
        self.painter.drawImage(QRectF(0, 0, self.width, self.height), converted)
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)

    def _draw_polyline(self, pixels: list[QPointF] | QPolygonF, stroke: QPen) -> None:
        if (
            not self.vector
            and isinstance(pixels, list)
            and len(pixels) == 2
            and (pixels[1] - pixels[0]).manhattanLength() > _LONG
        ):
            # Without round ends, which nobody sees on a long line, Qt has a much quicker way.
            plain = QPen(stroke)
            if stroke.capStyle() == Qt.PenCapStyle.RoundCap:
                plain.setCapStyle(Qt.PenCapStyle.SquareCap)
            self.painter.setPen(plain)
            self.painter.drawLine(pixels[0], pixels[1])
            return
        self.painter.setPen(stroke)
        self.painter.setBrush(_NO_BRUSH)
        self.painter.drawPolyline(pixels)

    def _draw_segments(self, pixels: Floats, stroke: QPen) -> None:
        if len(pixels):
            lines = PrimitiveArray(QLineF, 4)
            lines.resize(len(pixels))
            lines.ndarray()[:] = pixels
            self.painter.setPen(stroke)
            self.painter.drawLines(*lines.drawargs())

    def _near(self, pixels: Floats) -> Mask:
        x, y = pixels[:, 0], pixels[:, 1]
        return (x > -FAR) & (x < self.width + FAR) & (y > -FAR) & (y < self.height + FAR)

    def _cut(self, starts: Floats, ends: Floats) -> tuple[Floats, bool]:
        """The parts of these segments near the plot as n×4, and whether they still join up."""
        whole = np.concatenate([starts, ends], axis=1)
        if self._near(whole.reshape(-1, 2)).all():
            return whole, True
        # Measuring from the nearer end keeps a segment exact even if its other end is astronomically far.
        swap = (~self._near(starts) & self._near(ends))[:, None]
        origins, along = np.where(swap, ends, starts), np.where(swap, starts - ends, ends - starts)
        with np.errstate(all="ignore"):
            safe = np.where(along == 0, 1e-300, along)
            low, high = (-FAR - origins) / safe, (np.array([self.width, self.height]) + FAR - origins) / safe
            enter = np.maximum(np.minimum(low, high).max(axis=1), 0)[:, None]
            leave = np.minimum(np.maximum(low, high).min(axis=1), 1)[:, None]
            first, last = origins + enter * along, origins + leave * along
        cut = np.where(swap, np.hstack([last, first]), np.hstack([first, last]))
        cut = cut[(enter < leave)[:, 0] & (np.abs(cut) < 1e5).all(axis=1)]
        return cut, bool(np.allclose(cut[1:, :2], cut[:-1, 2:], atol=0.01))
