"""The window's size and the arrangement of its views, from one start to the next."""

from contextlib import suppress

import msgspec
from PySide6.QtCore import QByteArray, QSettings, QSize, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from linviz.ui.workspace import Layout, Workspace

_SIZE = QSize(1400, 900)
_TITLE_BAR = 36  # pixels; the real frame is unknown until the window shows
_PANELS = 90  # Wayland does not say how much of the screen the desktop keeps for itself


def usual_size(window: QWidget) -> QSize:
    return _SIZE.boundedTo(window.screen().availableSize() - QSize(0, _TITLE_BAR + _PANELS * _on_wayland()))


def _on_wayland() -> bool:
    return QGuiApplication.platformName().startswith("wayland")


def remember_layout(preferences: QSettings, workspace: Workspace, sidebar: QWidget) -> None:
    preferences.setValue("geometry", workspace.window().saveGeometry())
    preferences.setValue("layout", msgspec.json.encode(workspace.arrangement()).decode())
    preferences.setValue("settings-panel", "hidden" if sidebar.isHidden() else "shown")
    preferences.sync()


def restore_layout(preferences: QSettings, workspace: Workspace, sidebar: QWidget) -> None:
    """A damaged preference is ignored."""
    window, geometry = workspace.window(), preferences.value("geometry")
    window.resize(usual_size(window))
    if isinstance(geometry, QByteArray):
        window.restoreGeometry(geometry)
    if _on_wayland() and window.height() >= usual_size(window).height() < _SIZE.height():
        window.setWindowState(Qt.WindowState.WindowMaximized)  # only the desktop knows how much room there is
    if preferences.value("settings-panel") == "hidden":
        sidebar.hide()
    with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
        layout = msgspec.json.decode(str(preferences.value("layout", "")), type=Layout)
        if layout != workspace.arrangement():
            workspace.restore(layout)
