"""The window's size and the arrangement of its views, from one start to the next."""

from contextlib import suppress
from typing import TYPE_CHECKING

import msgspec
from PySide6.QtCore import QByteArray

from linviz.ui.workspace import Layout

if TYPE_CHECKING:
    from linviz.ui.window import Window


def remember_layout(window: "Window") -> None:
    if window.lessons.active:
        return
    window.preferences.setValue("geometry", window.saveGeometry())
    window.preferences.setValue("layout", msgspec.json.encode(window.workspace.arrangement()).decode())
    window.preferences.setValue("settings-panel", "hidden" if window.sidebar.isHidden() else "shown")
    window.preferences.sync()


def restore_layout(window: "Window") -> None:
    """A damaged preference is ignored."""
    if isinstance(geometry := window.preferences.value("geometry"), QByteArray):
        window.restoreGeometry(geometry)
    if window.preferences.value("settings-panel") == "hidden":
        window.sidebar.hide()
    with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
        layout = msgspec.json.decode(str(window.preferences.value("layout", "")), type=Layout)
        if layout != window.workspace.arrangement():
            window.workspace.restore(layout)
