"""The window's size and the arrangement of its views, from one start to the next."""

from contextlib import suppress

import msgspec
from PySide6.QtCore import QByteArray, QSettings
from PySide6.QtWidgets import QWidget

from linviz.ui.workspace import Layout, Workspace


def remember_layout(preferences: QSettings, workspace: Workspace, sidebar: QWidget) -> None:
    preferences.setValue("geometry", workspace.window().saveGeometry())
    preferences.setValue("layout", msgspec.json.encode(workspace.arrangement()).decode())
    preferences.setValue("settings-panel", "hidden" if sidebar.isHidden() else "shown")
    preferences.sync()


def restore_layout(preferences: QSettings, workspace: Workspace, sidebar: QWidget) -> None:
    """A damaged preference is ignored."""
    if isinstance(geometry := preferences.value("geometry"), QByteArray):
        workspace.window().restoreGeometry(geometry)
    if preferences.value("settings-panel") == "hidden":
        sidebar.hide()
    with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
        layout = msgspec.json.decode(str(preferences.value("layout", "")), type=Layout)
        if layout != workspace.arrangement():
            workspace.restore(layout)
