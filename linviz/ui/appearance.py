"""Light or dark, ordinary or presenting."""

from PySide6.QtCore import QObject, QSettings, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from linviz.ui.theme import Theme

SCHEMES = {"system": "Follow the &system", "light": "&Light", "dark": "&Dark"}
_PRESENTING = 1.5


class Appearance(QObject):
    changed = Signal()

    def __init__(self, window: QWidget, preferences: QSettings) -> None:
        super().__init__(window)
        self._window, self._preferences = window, preferences
        self.scheme = str(preferences.value("theme", "system"))
        self.presenting = False
        self.theme = self._wanted()
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._update)

    def use(self, scheme: str) -> None:
        self.scheme = scheme
        self._preferences.setValue("theme", scheme)
        self._update()

    def present(self, on: bool) -> None:
        self.presenting = on
        self._update()
        state, full = self._window.windowState(), Qt.WindowState.WindowFullScreen
        self._window.setWindowState(state | full if on else state & ~full)

    def _wanted(self) -> Theme:
        system = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = {"light": False, "dark": True}.get(self.scheme, system)
        return Theme(dark, _PRESENTING if self.presenting else 1.0)

    def _update(self) -> None:
        if self._wanted() != self.theme:
            self.theme = self._wanted()
            self.changed.emit()
