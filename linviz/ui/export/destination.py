"""Asking where an export goes."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog, QWidget

from linviz.core.errors import InputError
from linviz.ui.prompts import chooser

if TYPE_CHECKING:
    from linviz.ui.window import Window

_FOLDER = "export/folder"


def ask_destination(
    window: "Window",
    title: str,
    name: str,
    formats: Mapping[str, str],
    save: Callable[[Path], object],
    parent: QWidget | None = None,
) -> None:
    """`formats` has a title for each suffix, the usual one first. An InputError from `save` is announced."""
    opened = window.session.document.path
    folder = str(window.preferences.value(_FOLDER, ""))
    if not os.path.isdir(folder):  # noqa: PTH112 (an empty Path is a folder)
        folder = str(opened.parent if opened else window.filing.recent.folder)
    filters = {f"{text} (*{suffix})": suffix for suffix, text in formats.items()}
    usual = next(iter(formats))

    def chosen(path: Path) -> None:
        window.preferences.setValue(_FOLDER, str(path.parent))
        try:
            if path.suffix.lower() not in formats:  # as in "rate 0.1"
                path = path.with_name(path.name + filters.get(dialog.selectedNameFilter(), usual))
                if usual and os.path.lexists(path):  # and the dialog has not asked about replacing it
                    raise InputError(f"{path.name} exists already. To replace it, choose it by its whole name.")
            save(path)
        except InputError as error:
            window.tell(str(error))

    dialog = chooser(parent or window, title, Path(folder), list(filters), chosen)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(usual)
    dialog.selectFile((f"{opened.stem}-{name}" if opened else name) + usual)
    dialog.filterSelected.connect(lambda text: dialog.setDefaultSuffix(filters[text]))
    dialog.open()
