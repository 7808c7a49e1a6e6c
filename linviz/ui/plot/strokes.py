"""Lines and areas in a plot's own coordinates."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath, QPen

from linviz.core.arrays import Floats, Mask
from linviz.core.geometry.cube import clip_segments
from linviz.core.geometry.extent import Extent
from linviz.core.geometry.lines import Outline, clip, corners
from linviz.ui.kit.theme import Theme
from linviz.ui.plot.qt_arrays import draw_lines, polygon_of

Style = Literal["solid", "dash", "dot", "long", "beads", "long-dot", "short", "long-dot-dot", "pairs"]
PIN_STYLES: tuple[Style, ...] = ("long", "beads", "long-dot", "short", "long-dot-dot", "pairs")

FAR = 40  # pixels outside the plot at which lines are cut, since Qt is slow and wrong far away
_FEW = 8
# Ink and gap in turn, in widths of the line.
_DASHES = {
    "dash": [3.5, 2.5],
    "dot": [1.0, 2.0],
    "long": [7.0, 1.8],
    "beads": [1.0, 1.0],
    "long-dot": [5.0, 1.4, 1.0, 1.4],
    "short": [2.4, 1.4],
    "long-dot-dot": [4.5, 1.1, 1.0, 1.1, 1.0, 1.1],
    "pairs": [1.2, 1.0, 1.2, 3.4],
}
_SMOOTH = QPainter.RenderHint.Antialiasing


def pin_style(index: int) -> Style:
    """Each pinned run has its own dashes, to tell it from the others without colour."""
    return PIN_STYLES[index % len(PIN_STYLES)]


def to_pixels(extent: Extent, size: tuple[float, float], points: ArrayLike) -> Floats:
    """For one point or an n×2 array of them."""
    corner, scale = _corner_and_scale(extent, size)
    # In column order, since numpy is slow over rows of two.
    pixels: Floats = np.subtract(points, corner, order="F")
    pixels *= scale
    return pixels


@lru_cache(maxsize=64)
def _corner_and_scale(extent: Extent, size: tuple[float, float]) -> tuple[Floats, Floats]:
    left, right, bottom, top = extent
    width, height = size
    return np.array([left, top], float), np.array([width / (right - left), height / (bottom - top)])


@lru_cache(maxsize=8192)
def brush(colour: str | int) -> QBrush:
    return QBrush(QColor(colour))


@lru_cache(maxsize=512)
def pen(colour: str, width: float = 1, style: Style = "solid") -> QPen:
    made = QPen(QColor(colour), width)
    # Qt draws a line with round ends far more slowly, and at these widths they look the same.
    made.setCapStyle(Qt.PenCapStyle.SquareCap if style == "solid" and width else Qt.PenCapStyle.FlatCap)
    if style != "solid":
        made.setDashPattern(_DASHES[style])
    return made


class Strokes:
    """Points are (x, y) or n×2 arrays. Widths, sizes and offsets are in pixels, and grow with the theme's scale."""

    def __init__(self, painter: QPainter, extent: Extent, size: tuple[float, float], theme: Theme, vector: bool):
        self.painter = painter
        self.extent = extent
        self.theme = theme
        self.vector = vector
        self.width, self.height = size
        self._across = size[0] / (extent.right - extent.left)
        self._down = size[1] / (extent.bottom - extent.top)
        painter.setRenderHint(_SMOOTH)

    @property
    def hairline(self) -> float:
        """The width of the thinnest line. On the screen 0 is one pixel, and far quicker; in print it would vanish."""
        return 0.7 if self.vector else 0

    def pixels(self, points: ArrayLike) -> Floats:
        return to_pixels(self.extent, (self.width, self.height), points)

    def in_pixels(self) -> Self:
        """The same surface, with x to the right and y downwards in pixels."""
        size = (self.width, self.height)
        return type(self)(self.painter, Extent(0, self.width, self.height, 0), size, self.theme, self.vector)

    def line(self, points: ArrayLike, colour: str, width: float = 1.5, style: Style = "solid") -> None:
        stroke = pen(colour, width * self.theme.scale, style)
        ends = self._few(points)
        if len(ends) == 2:
            self.painter.setPen(stroke)
            self.painter.drawLine(*ends)
            return
        pixels = self._rows(points)
        if len(pixels) > 60:  # drop the points that lie within a pixel or two of the one before
            cells = np.floor(pixels / (1 if self.vector else 2))
            keep = np.ones(len(pixels), dtype=bool)
            np.any(cells[1:-1] != cells[:-2], axis=1, out=keep[1:-1])
            pixels = pixels[keep]
        pieces = self._cut(pixels[:-1], pixels[1:])
        if not len(pieces):
            return
        travel = np.abs(pieces[:, 2:] - pieces[:, :2]).sum()
        joined = np.abs(pieces[1:, :2] - pieces[:-1, 2:]).max(initial=0) < 0.01
        if travel > 12 * (self.width + self.height) and not self.vector:
            # A thick scribble takes a hundred times as long as a hairline, and shows less.
            self._draw_segments(pieces[:: 1 + int(travel // 300_000)], pen(colour, 0))
        elif joined and (self.vector or style != "solid" or travel < 3 * (self.width + self.height)):
            self.painter.setPen(stroke)
            self.painter.drawPolyline(polygon_of(np.concatenate([pieces[:, :2], pieces[-1:, 2:]])))
        else:  # Qt is slow to join a jagged line
            self._draw_segments(pieces, stroke)

    def segments(
        self, starts: ArrayLike, ends: ArrayLike, colour: str, width: float = 1, style: Style = "solid"
    ) -> None:
        pieces = self._cut(self._rows(starts), self._rows(ends))
        self._draw_segments(pieces, pen(colour, width * self.theme.scale, style))

    def zero_line(self, line: ArrayLike, colour: str, width: float = 1.5, style: Style = "solid") -> Floats:
        """Draw c + a·x + b·y = 0 for the line (c, a, b), and return its two ends, or none if it is out of view."""
        ends = clip(corners(self.extent), np.asarray(line, dtype=float))[1]
        self.line(ends, colour, width, style)
        return ends

    def arrows(self, starts: ArrayLike, ends: ArrayLike, colour: str, width: float = 1.5, head: float = 8) -> None:
        flat = self.in_pixels()
        shafts = []
        for x0, y0, x, y in self.pixels(np.stack([starts, ends], axis=-2)).reshape(-1, 4).tolist():
            length = math.hypot(x - x0, y - y0)
            if 0 < length < math.inf:
                # From the tip back to the base of the head.
                share = min(head * self.theme.scale / length, 1)
                dx = (x0 - x) * share
                dy = (y0 - y) * share
                shafts.append([(x0, y0), (x + dx / 2, y + dy / 2)])
                flat.polygon(
                    [(x, y), (x + dx + 0.4 * dy, y + dy - 0.4 * dx), (x + dx - 0.4 * dy, y + dy + 0.4 * dx)], colour
                )
        flat.segments([shaft[0] for shaft in shafts], [shaft[1] for shaft in shafts], colour, width)

    def polygon(self, points: ArrayLike, fill: str | QBrush, smooth: bool = True) -> None:
        self.painter.setRenderHint(_SMOOTH, smooth or self.vector)
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(brush(fill) if isinstance(fill, str) else fill)
        self.painter.drawPolygon(self._few(points) or polygon_of(self._rows(points).clip(-3e4, 3e4)))
        self.painter.setRenderHint(_SMOOTH)

    def rings(self, outline: Outline, fill: str | QBrush | None, edge: str | None = None) -> None:
        """A contour's rings or lines: filled by the even-odd rule, traced with a hairline, or both."""
        self.contours([outline], [fill], edge)

    def contours(
        self, outlines: Sequence[Outline], fills: Sequence[str | QBrush | None], edge: str | None = None
    ) -> None:
        """`rings` for several at once, each with its own fill."""
        if not outlines:
            return
        pixels = self.pixels(np.concatenate([points for points, _ in outlines])).clip(-3e4, 3e4)
        first = 0
        for (points, offsets), fill in zip(outlines, fills, strict=True):
            path = QPainterPath()
            for begin, end in pairwise((first + offsets).tolist()):
                path.addPolygon(polygon_of(pixels[begin:end]))
            first += len(points)
            if fill:
                self.painter.setRenderHint(_SMOOTH, False)
                self.painter.fillPath(path, brush(fill) if isinstance(fill, str) else fill)
                self.painter.setRenderHint(_SMOOTH)
            if edge:
                self.painter.strokePath(path, pen(edge, 0.8 if self.vector else 0))

    def box(self, one: ArrayLike, other: ArrayLike, fill: str) -> None:
        """The rectangle with these opposite corners."""
        left, bottom = np.asarray(one)
        right, top = np.asarray(other)
        self.polygon(corners(Extent(left, right, bottom, top)), fill)

    def image(self, rgba: np.ndarray) -> None:
        """Stretch an h×w×4 array of bytes, top row first, smoothly over the plot. Its outer pixels lie on the edges."""
        rgba = np.ascontiguousarray(rgba)
        picture = QImage(rgba.data, rgba.shape[1], rgba.shape[0], QImage.Format.Format_RGBA8888)
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        converted = picture.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
        centres = QRectF(0.5, 0.5, picture.width() - 1, picture.height() - 1)
        self.painter.drawImage(QRectF(0, 0, self.width, self.height), converted, centres)
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)

    def _draw_segments(self, pieces: Floats, stroke: QPen) -> None:
        if len(pieces):
            self.painter.setPen(stroke)
            draw_lines(self.painter, pieces)

    def _few(self, points: ArrayLike) -> list[QPointF]:
        """The pixels of a few points that are all near the plot, else none. On so few, numpy outweighs the painting."""
        array = np.asarray(points, dtype=float)
        if array.size > 2 * _FEW:
            return []
        found = []
        for point in array.reshape(-1, 2).tolist():
            x, y = self._pixel(*point)
            if not (-FAR < x < self.width + FAR and -FAR < y < self.height + FAR):
                return []
            found.append(QPointF(x, y))
        return found

    def _pixel(self, x: float, y: float) -> tuple[float, float]:
        return (x - self.extent.left) * self._across, (y - self.extent.top) * self._down

    def _rows(self, points: ArrayLike) -> Floats:
        """The pixels of none, one or many points, as n×2."""
        return self.pixels(np.asarray(points).reshape(-1, 2))

    def _near(self, pixels: Floats) -> Mask:
        x, y = pixels.T
        return (x > -FAR) & (x < self.width + FAR) & (y > -FAR) & (y < self.height + FAR)

    def _cut(self, starts: Floats, ends: Floats) -> Floats:
        """The parts of these segments near the plot, as n×4."""
        whole = np.concatenate([starts, ends], axis=1)
        if self._near(whole.reshape(-1, 2)).all():
            return whole
        middle = np.array([self.width, self.height]) / 2
        half = middle + FAR
        clipped = clip_segments((starts - middle) / half, (ends - middle) / half)
        return np.hstack([part * half + middle for part in clipped])
