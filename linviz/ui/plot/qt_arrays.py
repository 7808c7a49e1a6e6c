"""Arrays as Qt's shapes, with no loop in Python. Only this module may use pyqtgraph's internals."""

from collections.abc import Iterator
from typing import Any

from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF
from PySide6.QtGui import QPainter, QPixmap, QPolygonF

from linviz.core.arrays import Floats


def polygon_of(pixels: Floats) -> QPolygonF:
    return next(polygons_of(pixels[None])) if len(pixels) else QPolygonF()


def polygons_of(shapes: Floats) -> Iterator[QPolygonF]:
    """The same polygon, filled with each shape in turn. Making each anew would cost more than painting it."""
    polygon = create_qpolygonf(shapes.shape[1])
    corners = ndarray_from_qpolygonf(polygon)
    for shape in shapes:
        corners[:] = shape
        yield polygon


def draw_lines(painter: QPainter, ends: Floats) -> None:
    """A row for each line: x₁, y₁, x₂, y₂."""
    lines = _filled(QLineF, ends)  # named, since Qt gets a bare pointer into it
    painter.drawLines(*lines.drawargs())


def draw_fragments(painter: QPainter, table: Floats, source: QPixmap) -> None:
    """A row for each piece of the source, with the fields of a QPainter.PixmapFragment."""
    fragments = _filled(QPainter.PixmapFragment, table)
    painter.drawPixmapFragments(*fragments.drawargs(), source)  # type: ignore[call-arg]


def _filled(kind: type, rows: Floats) -> Any:
    array = PrimitiveArray(kind, rows.shape[1])
    array.resize(len(rows))
    array.ndarray()[:] = rows
    return array
