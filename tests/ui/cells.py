"""Finding places in the views that are laid out in cells."""

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from tests.ui.driver import LEFT, PLAIN


def middle(cell):
    return QPoint(round(cell.left + cell.width / 2), round(cell.top + cell.height / 2))


def click_cell(app, view, cell):
    QTest.mouseClick(view.canvas.viewport(), LEFT, PLAIN, middle(cell))
    app.settle()
