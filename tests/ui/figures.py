"""What a view's vector picture holds."""

from xml.etree import ElementTree

from PySide6.QtCore import QBuffer, QSize
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgGenerator


def svg_of(view):
    buffer, generator = QBuffer(), QSvgGenerator()
    generator.setOutputDevice(buffer)
    generator.setSize(QSize(*map(round, view.canvas.area)))
    with QPainter(generator) as painter:
        view.paint_figure(painter)
    return buffer.data().data()


def words_in(view):
    texts = ElementTree.fromstring(svg_of(view)).iter("{http://www.w3.org/2000/svg}text")
    return [text.text for text in texts]
