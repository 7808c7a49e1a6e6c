"""Reading and working the views that are tables."""

import csv
import io

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.ui.driver import LEFT, PLAIN


def titles(view):
    return [column.title for column in view.grid.contents.columns]


def shown(view, title):
    """A column's texts from top to bottom."""
    model, column = view.grid.model(), titles(view).index(title)
    return [model.index(row, column).data() for row in range(model.rowCount())]


def read(text):
    return float(text.replace("−", "-").replace(",", "").rstrip("°"))


def figures(view, title):
    return [read(text) for text in shown(view, title)]


def _centre(view, row, title):
    index = view.grid.model().index(row, titles(view).index(title))
    view.grid.scrollTo(index)
    return view.grid.visualRect(index).center()


def click(app, view, row, title, modifier=PLAIN):
    view.grid.setFocus()
    QTest.mouseClick(view.grid.viewport(), LEFT, modifier, _centre(view, row, title))
    app.settle()


def open_editor(app, view, row, title):
    click(app, view, row, title)
    QTest.mouseDClick(view.grid.viewport(), LEFT, PLAIN, _centre(view, row, title))
    app.settle()
    return view.grid.editors.editor


def enter(app, view, row, title, text):
    editor = open_editor(app, view, row, title)
    QTest.keyClick(editor, Qt.Key.Key_Delete)
    QTest.keyClicks(editor, text)
    QTest.keyClick(editor, Qt.Key.Key_Return)
    app.settle()


def sort(app, view, title):
    header, section = view.grid.horizontalHeader(), titles(view).index(title)
    _centre(view, max(view.grid.rowAt(0), 0), title)
    middle = header.sectionViewportPosition(section) + header.sectionSize(section) // 2
    QTest.mouseClick(header.viewport(), LEFT, PLAIN, QPoint(middle, 5))
    app.settle()


def from_menu(app, widget, at, *path):
    """Open a context menu, and click the entries whose texts begin like these."""
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, widget.mapToGlobal(at))
    QApplication.sendEvent(widget, event)
    for text in path:
        menu = QApplication.activePopupWidget()
        action = next(action for action in menu.actions() if action.text().replace("&", "").startswith(text))
        QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(action).center())
        app.wait_until(lambda menu=menu: QApplication.activePopupWidget() is not menu)
    app.settle()


def clipboard():
    return list(csv.reader(io.StringIO(QApplication.clipboard().text()), "excel-tab"))


def refusals(app):
    heard = []
    app.session.refused.connect(heard.append)
    return heard
