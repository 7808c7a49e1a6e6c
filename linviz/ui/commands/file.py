"""The File menu."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from linviz.core.notation import shortened
from linviz.ui.actions import Action, Entry, literal
from linviz.ui.export.commands import EXPORT_MENU
from linviz.ui.widgets import plain_tip

if TYPE_CHECKING:
    from linviz.ui.window import Window


def _offer_recent(window: "Window", menu: QMenu) -> None:
    paths = window.filing.recent.paths
    names = [path.name for path in paths]
    for place, path in enumerate(paths, 1):
        name = path.name if names.count(path.name) == 1 else f"{path.name} in {path.parent.name}"
        action = menu.addAction(f"&{place}  {literal(shortened(name, 70))}", partial(window.filing.opener.open, path))
        action.setToolTip(plain_tip(str(path)))
    if paths:
        menu.addSeparator()
        menu.addAction("&Clear this list", window.filing.recent.clear)
    else:
        menu.addAction("Nothing yet").setEnabled(False)


ACTIONS = (
    Action("new", "&New", lambda w: w.filing.new(), "Ctrl+N", "file-outline", "Start with a blank canvas"),
    Action("new-window", "New &window", lambda w: w.filing.new_window(), "Ctrl+Shift+N"),
    Action(
        "open",
        "&Open…",
        lambda w: w.filing.opener.choose_file(),
        "Ctrl+O",
        "folder-open-outline",
        "Open a table, a workbook or a saved experiment",
    ),
    Action(
        "open-folder",
        "Open a &folder of documents…",
        lambda w: w.filing.opener.choose_folder(),
        "Ctrl+Shift+O",
        tip="Open a folder that has a subfolder of text files for each class",
    ),
    Action(
        "paste",
        "&Paste a table…",
        lambda w: w.filing.opener.paste(),
        "Ctrl+V",
        "content-paste",
        "Read cells that were copied from a spreadsheet",
    ),
    Action(
        "recover",
        "Reco&ver unsaved work…",
        lambda w: w.filing.recover(),
        tip="Look for work that a crash left behind",
    ),
    Action("save", "&Save", lambda w: w.filing.saver.save(), "Ctrl+S", "content-save-outline"),
    Action("save-as", "Save &as…", lambda w: w.filing.saver.save_as(), "Ctrl+Shift+S"),
    Action("close", "&Close the window", lambda w: w.close(), "Ctrl+W"),
    Action("quit", "&Quit", lambda w: w.filing.quit(), "Ctrl+Q"),
)

FILE_MENU: tuple[Entry, ...] = (
    *("new", "new-window", None),
    *("open", "open-folder", ("Open &recent", (_offer_recent,)), "recover", None),
    *("save", "save-as", ("&Export", EXPORT_MENU), None),
    *("close", "quit"),
)
