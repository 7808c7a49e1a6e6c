"""Actions as a table, and menus as lists of their names."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, TypeAlias

import qtawesome
from PySide6.QtGui import QAction, QIcon, QKeySequence
from PySide6.QtWidgets import QMenu

from linviz.core.errors import InputError
from linviz.ui.theme import Theme

if TYPE_CHECKING:
    from linviz.ui.window import Window


@dataclass(frozen=True)
class Action:
    name: str  # also the QAction's objectName
    text: str
    run: Callable[["Window"], object]  # an InputError from it is shown as a notice
    shortcut: str = ""  # alternatives are separated by " | "
    icon: str = ""  # of Material Design Icons
    tip: str = ""
    checked: Callable[["Window"], bool] | None = None
    blocked: Callable[["Window"], str | None] | None = None  # the reason that it is unavailable just now


# An action's name; None for a separator; a titled submenu; or a function that adds entries each time the menu opens.
Entry: TypeAlias = "str | tuple[str, Sequence[Entry]] | Callable[[Window, QMenu], object] | None"


def icon(name: str, theme: Theme) -> QIcon:
    made: QIcon = qtawesome.icon(f"mdi6.{name}", color=theme.text, color_disabled=theme.faded(theme.muted))
    return made


def literal(text: str) -> str:
    """Users' text for a menu, a tab or a button, where & would mark a shortcut."""
    return text.replace("&", "&&")


@cache
def _tip(spec: Action) -> str:
    keys = QKeySequence(spec.shortcut.partition(" | ")[0]).toString(QKeySequence.SequenceFormat.NativeText)
    tip = spec.tip or spec.text.replace("&", "").rstrip("…")
    return f"{tip}  ({keys})" if keys else tip


class Commands:
    """The window's QActions, by name."""

    def __init__(self, window: "Window", table: Iterable[Action]) -> None:
        self._window = window
        self._actions = {spec.name: (spec, self._make(spec)) for spec in table}

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name][1]

    def _make(self, spec: Action) -> QAction:
        action = QAction(spec.text, self._window)
        action.setObjectName(spec.name)
        action.setCheckable(spec.checked is not None)
        action.setShortcuts([QKeySequence(keys) for keys in spec.shortcut.split(" | ") if keys])
        action.setToolTip(_tip(spec))
        action.triggered.connect(lambda: self._run(spec))
        self._window.addAction(action)
        return action

    def _run(self, spec: Action) -> None:
        try:
            spec.run(self._window)
        except InputError as error:
            self._window.tell(str(error))
        self.sync()

    def sync(self) -> None:
        for spec, action in self._actions.values():
            if spec.blocked:
                reason = spec.blocked(self._window)
                action.setEnabled(reason is None)
                action.setToolTip(reason or _tip(spec))
            if spec.checked:
                action.setChecked(spec.checked(self._window))

    def restyle(self, theme: Theme) -> None:
        for spec, action in self._actions.values():
            if spec.icon:
                action.setIcon(icon(spec.icon, theme))

    def menu(self, title: str, entries: Sequence[Entry]) -> QMenu:
        menu = QMenu(title, self._window)
        menu.setToolTipsVisible(True)
        self.fill(menu, entries)
        menu.aboutToShow.connect(self.sync)
        if any(callable(entry) for entry in entries):
            menu.aboutToShow.connect(lambda: self.fill(menu, entries))
        return menu

    def fill(self, menu: QMenu, entries: Sequence[Entry]) -> None:
        for action in menu.actions():
            if submenu := action.menu():
                submenu.deleteLater()
        menu.clear()
        for entry in entries:
            if entry is None:
                menu.addSeparator()
            elif isinstance(entry, str):
                menu.addAction(self[entry])
            elif isinstance(entry, tuple):
                menu.addMenu(self.menu(*entry))
            else:
                entry(self._window, menu)
