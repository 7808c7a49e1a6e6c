"""Drawing in a plot's own coordinates. The same calls serve the screen and vector export."""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFontMetricsF, QImage, QPainter, QPen, QPolygonF

from linviz.core.arrays import Floats, Indices, Mask
from linviz.core.geometry import clip, corners
from linviz.core.plane import Extent
from linviz.ui.plot import markers
from linviz.ui.plot.markers import CIRCLE, Marker, class_marker
from linviz.ui.theme import Theme

MOST_MARKERS = 12_000  # in view; beyond that, points are single pixels
Style = Literal["solid", "dash", "dot"]
Corner = Literal["top left", "top right", "bottom left", "bottom right"]
# A line of a key: its text, and a line's colour and style, or a marker, or neither.
KeyEntry = tuple[str, tuple[str, Style] | Marker | None]

_DASHES = {"dash": [3.5, 2.5], "dot": [1.0, 2.0]}
_FAR = 40  # pixels outside the plot at which lines are cut, since Qt is slow and wrong far away


def to_pixels(extent: Extent, size: tuple[float, float], points: ArrayLike) -> Floats:
    """For one point or an n×2 array of them."""
    scale = (size[0] / (extent.right - extent.left), size[1] / (extent.bottom - extent.top))
    return (np.asarray(points, dtype=float) - (extent.left, extent.top)) * scale


def polygon_of(pixels: Floats) -> QPolygonF:
    polygon: QPolygonF = pg.functions.create_qpolygonf(len(pixels))
    if len(pixels):
        pg.functions.ndarray_from_qpolygonf(polygon)[:] = pixels
    return polygon


class Sketch:
    """Points are (x, y) or n×2 arrays. Widths, sizes and offsets are in pixels, and grow with the theme's scale."""

    def __init__(self, painter: QPainter, extent: Extent, size: tuple[float, float], theme: Theme, vector: bool):
        self.painter, self.extent, self.theme, self.vector = painter, extent, theme, vector
        self.width, self.height = size
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def pixels(self, points: ArrayLike) -> Floats:
        return to_pixels(self.extent, (self.width, self.height), points)

    def in_pixels(self) -> "Sketch":
        """The same surface, with x to the right and y downwards in pixels."""
        size = (self.width, self.height)
        return Sketch(self.painter, Extent(0, self.width, self.height, 0), size, self.theme, self.vector)

    def line(self, points: ArrayLike, colour: str, width: float = 1.5, style: Style = "solid") -> None:
        pixels = self.pixels(points).reshape(-1, 2)
        if len(pixels) > 60:  # drop the points that share a pixel with the one before
            cells = np.floor(pixels)
            pixels = pixels[np.concatenate([[True], (cells[1:-1] != cells[:-2]).any(axis=1), [True]])]
        if len(pixels) < 2:
            return
        pixels, joined = self._cut(pixels[:-1], pixels[1:])
        if not len(pixels):
            return
        travel = np.abs(pixels[:, 2:] - pixels[:, :2]).sum()
        if travel > 12 * (self.width + self.height) and not self.vector:
            # A thick scribble takes a hundred times as long as a hairline, and shows less.
            self._draw_segments(pixels[:: 1 + int(travel // 300_000)], QPen(QColor(colour), 0))
        elif joined and (self.vector or style != "solid" or travel < 3 * (self.width + self.height)):
            self.painter.setPen(self._pen(colour, width, style))
            self.painter.setBrush(Qt.BrushStyle.NoBrush)
            self.painter.drawPolyline(polygon_of(np.vstack([pixels[:, :2], pixels[-1, 2:]])))
        else:
            self._draw_segments(pixels, self._pen(colour, width, style))

    def segments(
        self, starts: ArrayLike, ends: ArrayLike, colour: str, width: float = 1, style: Style = "solid"
    ) -> None:
        pixels, _ = self._cut(self.pixels(starts).reshape(-1, 2), self.pixels(ends).reshape(-1, 2))
        self._draw_segments(pixels, self._pen(colour, width, style))

    def zero_line(self, line: ArrayLike, colour: str, width: float = 1.5, style: Style = "solid") -> Floats:
        """Draw c + a·x + b·y = 0 for the line (c, a, b), and return its two ends, or none if it is out of view."""
        ends = clip(corners(self.extent), np.asarray(line, dtype=float))[1]
        self.line(ends, colour, width, style)
        return ends

    def arrows(self, starts: ArrayLike, ends: ArrayLike, colour: str, width: float = 1.5, head: float = 8) -> None:
        flat = self.in_pixels()
        tails, tips = self.pixels(starts).reshape(-1, 2), self.pixels(ends).reshape(-1, 2)
        lengths = np.hypot(*(tips - tails).T)[:, None]
        back = (tails - tips) / np.maximum(lengths, 1e-9) * np.minimum(head * self.theme.scale, lengths)
        side = back[:, ::-1] * (0.4, -0.4)
        flat.segments(tails, tips + back / 2, colour, width)
        for triangle in np.stack([tips, tips + back + side, tips + back - side], axis=1)[self._near(tips)]:
            flat.polygon(triangle, colour)

    def polygon(self, points: ArrayLike, fill: str | QBrush, smooth: bool = True) -> None:
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, smooth or self.vector)
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(QColor(fill) if isinstance(fill, str) else fill)
        self.painter.drawPolygon(polygon_of(np.clip(self.pixels(points).reshape(-1, 2), -3e4, 3e4)))
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def box(self, one: ArrayLike, other: ArrayLike, fill: str) -> None:
        """The rectangle with these opposite corners."""
        (left, bottom), (right, top) = np.asarray(one), np.asarray(other)
        self.polygon(corners(Extent(left, right, bottom, top)), fill)

    def rings(self, outline: tuple[Floats, Indices], fill: str | QBrush | None, edge: str | None = None) -> None:
        """A contour's rings or lines: filled by the even-odd rule, traced with a hairline, or both."""
        points, offsets = outline
        pixels = np.clip(self.pixels(points), -3e4, 3e4)
        joins = np.ones(len(points), dtype=np.int32)
        joins[offsets[1:] - 1] = 0
        path = pg.arrayToQPath(pixels[:, 0], pixels[:, 1], connect=joins, finiteCheck=False)
        if fill:
            self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            self.painter.fillPath(path, QColor(fill) if isinstance(fill, str) else fill)
            self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if edge:
            self.painter.strokePath(path, QPen(QColor(edge), 0.8 if self.vector else 0))

    def image(self, rgba: np.ndarray) -> None:
        """Stretch an h×w×4 array of bytes, top row first, smoothly over the whole plot."""
        rgba = np.ascontiguousarray(rgba)
        picture = QImage(rgba.data, rgba.shape[1], rgba.shape[0], QImage.Format.Format_RGBA8888)
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        converted = picture.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
        self.painter.drawImage(QRectF(0, 0, self.width, self.height), converted)
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)

    def dots(self, points: ArrayLike, size: float, fill: str | None, edge: str | None = None, width: float = 1) -> None:
        """Circles `size` across; with no fill, rings."""
        self.markers(points, Marker(CIRCLE, size * self.theme.scale, fill, edge, width * self.theme.scale))

    def markers(self, points: ArrayLike, marker: Marker) -> None:
        pixels = self.pixels(points).reshape(-1, 2)
        pixels = pixels[self._near(pixels)]
        draw = markers.draw_vectors if self.vector or len(pixels) < 4 else markers.draw_stamps
        draw(self.painter, pixels, marker)

    def points(self, points: Floats, labels: Indices, hollow: Mask | None = None, size: float | None = None) -> None:
        """Data points in their classes' colours and shapes, smaller when there are many."""
        if len(points) > MOST_MARKERS:
            x = (points[:, 0] - self.extent.left) * (self.width / (self.extent.right - self.extent.left))
            y = (points[:, 1] - self.extent.top) * (self.height / (self.extent.bottom - self.extent.top))
            seen = (x > -_FAR) & (x < self.width + _FAR) & (y > -_FAR) & (y < self.height + _FAR)
            if np.count_nonzero(seen) > MOST_MARKERS:
                colours = [self.theme.class_colour(label) for label in range(int(labels.max()) + 1)]
                markers.draw_dots(self.painter, QRectF(0, 0, self.width, self.height), x, y, labels, colours)
                return
            points, labels, hollow = points[seen], labels[seen], None if hollow is None else hollow[seen]
        size = (size or point_size(len(points))) * self.theme.scale
        kinds = 2 * labels.astype(int) + (0 if hollow is None else hollow)
        # Drawing a crowd in a few rounds keeps the last class from burying the others.
        for begin in range(rounds := 1 if len(points) < 1000 else 4):
            some, their_kinds = points[begin::rounds], kinds[begin::rounds]
            for kind in np.flatnonzero(np.bincount(their_kinds)).tolist():
                self.markers(some[their_kinds == kind], class_marker(self.theme, kind // 2, size, bool(kind % 2)))

    def text(
        self,
        point: ArrayLike,
        text: str,
        anchor: tuple[float, float] = (0.5, 0.5),
        offset: tuple[float, float] = (0, 0),
        colour: str | None = None,
        size: float = 12,
        bold: bool = False,
        backed: bool = False,
    ) -> QRectF:
        """Plain text on one line, kept inside the plot. The anchor (0, 0) is its top left, and y offsets go down."""
        x, y = self.pixels(point).tolist()
        if not (-2 <= x <= self.width + 2 and -2 <= y <= self.height + 2):
            return QRectF()
        font = self.theme.font(size, bold)
        metrics = QFontMetricsF(font)
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, self.width - 8)
        width, height = metrics.horizontalAdvance(text), metrics.height()
        x = max(min(x + offset[0] * self.theme.scale - anchor[0] * width, self.width - width - 3), 3)
        y = max(min(y + offset[1] * self.theme.scale - anchor[1] * height, self.height - height - 1), 1)
        area = QRectF(x, y, width, height)
        if backed:
            self._backing(area.adjusted(-3, 0, 3, 0))
        self.painter.setFont(font)
        self.painter.setPen(QColor(colour or self.theme.text))
        self.painter.drawText(QPointF(x, y + metrics.ascent()), text)
        return area

    def text_width(self, text: str, size: float = 12, bold: bool = False) -> float:
        return QFontMetricsF(self.theme.font(size, bold)).horizontalAdvance(text)

    def message(self, text: str) -> None:
        """A sentence in the middle of a plot that has nothing else to show."""
        self.painter.setFont(self.theme.font(13))
        self.painter.setPen(QColor(self.theme.muted))
        flags = Qt.AlignmentFlag.AlignCenter.value | Qt.TextFlag.TextWordWrap.value
        self.painter.drawText(QRectF(16, 0, self.width - 32, self.height), flags, text)

    def key(self, corner: Corner, entries: Sequence[KeyEntry]) -> None:
        """A legend, or with no samples a note, in a corner."""
        if not entries:
            return
        row = 15 * self.theme.scale
        room = max(int((self.height - 12) // row), 1)
        if len(entries) > room:
            entries = [*entries[: room - 1], (f"and {len(entries) - room + 1} more", None)]
        indents = [self._indent(sample) for _, sample in entries]
        width = max(indent + self.text_width(text, 11) for indent, (text, _) in zip(indents, entries, strict=True)) + 10
        width, height = min(width, self.width - 8), row * len(entries) + 4
        left = 4 if "left" in corner else self.width - width - 4
        top = 4 if "top" in corner else self.height - height - 4
        self._backing(QRectF(left, top, width, height))
        for index, entry in enumerate(entries):
            self._key_entry(left + 5, top + 2 + row * (index + 0.5), entry)

    def key_row(self, entries: Sequence[KeyEntry]) -> None:
        """A legend along a strip of its own, with the longest names cut to fit."""
        metrics, gap = QFontMetricsF(self.theme.font(11)), 10
        widths = sorted(metrics.horizontalAdvance(text) + 1 for text, _ in entries)
        room = self.width - 8 - sum(self._indent(sample) + gap for _, sample in entries)
        most = max(((room - sum(widths[:i])) / (len(widths) - i) for i in range(len(widths))), default=0)
        x = 6.0
        for text, sample in entries:
            text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, most)
            self._key_entry(x, self.height / 2, (text, sample))
            x += self._indent(sample) + metrics.horizontalAdvance(text) + gap

    def _indent(self, sample: object) -> float:
        return 0 if sample is None else (15 if isinstance(sample, Marker) else 24) * self.theme.scale

    def _key_entry(self, x: float, y: float, entry: KeyEntry) -> None:
        (text, sample), flat, theme = entry, self.in_pixels(), self.theme
        if isinstance(sample, Marker):
            flat.markers((x + 5 * theme.scale, y), sample)
        elif sample:
            flat.line([(x + 1, y), (x + 18 * theme.scale, y)], sample[0], 2, sample[1])
        flat.text((x + self._indent(sample), y), text, (0, 0.5), colour=theme.text if sample else theme.muted, size=11)

    def _backing(self, area: QRectF) -> None:
        colour = QColor(self.theme.card)
        colour.setAlpha(205)
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(colour)
        self.painter.drawRoundedRect(area, 3, 3)

    def _pen(self, colour: str, width: float, style: Style) -> QPen:
        pen = QPen(QColor(colour), width * self.theme.scale)
        if style == "solid":
            pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        else:
            pen.setCapStyle(Qt.PenCapStyle.FlatCap)
            pen.setDashPattern(_DASHES[style])
        return pen

    def _draw_segments(self, pixels: Floats, pen: QPen) -> None:
        if len(pixels):
            lines = PrimitiveArray(QLineF, 4)
            lines.resize(len(pixels))
            lines.ndarray()[:] = pixels
            self.painter.setPen(pen)
            self.painter.drawLines(*lines.drawargs())

    def _near(self, pixels: Floats) -> Mask:
        x, y = pixels[:, 0], pixels[:, 1]
        return (x > -_FAR) & (x < self.width + _FAR) & (y > -_FAR) & (y < self.height + _FAR)

    def _cut(self, starts: Floats, ends: Floats) -> tuple[Floats, bool]:
        """The parts of these segments near the plot as n×4, and whether they still join up."""
        inside = self._near(starts)
        if inside.all() and self._near(ends).all():
            return np.hstack([starts, ends]), True
        # Measuring from the nearer end keeps a segment exact even if its other end is astronomically far.
        swap = (~inside & self._near(ends))[:, None]
        origins, along = np.where(swap, ends, starts), np.where(swap, starts - ends, ends - starts)
        with np.errstate(all="ignore"):
            safe = np.where(along == 0, 1e-300, along)
            low, high = (-_FAR - origins) / safe, (np.array([self.width, self.height]) + _FAR - origins) / safe
            enter = np.maximum(np.minimum(low, high).max(axis=1), 0)[:, None]
            leave = np.minimum(np.maximum(low, high).min(axis=1), 1)[:, None]
            first, last = origins + enter * along, origins + leave * along
        cut = np.where(swap, np.hstack([last, first]), np.hstack([first, last]))
        cut = cut[(enter < leave)[:, 0] & (np.abs(cut) < 1e5).all(axis=1)]
        return cut, bool(np.allclose(cut[1:, :2], cut[:-1, 2:], atol=0.01))


def point_size(count: int) -> float:
    """The marker size that suits this many points."""
    return float(round(min(max(10 - 1.35 * math.log2(max(count, 1) / 200), 4), 10)))
