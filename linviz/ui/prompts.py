"""Questions, messages and file choosers. None of them runs an event loop of its own."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

Role = QMessageBox.ButtonRole


class Answer(NamedTuple):
    text: str
    role: Role
    then: Callable[[], object] = lambda: None


CANCEL = Answer("Cancel", Role.RejectRole)


def ask(parent: QWidget, name: str, title: str, text: str, *answers: Answer, modal: bool = True) -> None:
    """Enter gives the first answer and Escape the one that rejects. A question replaces one of the same `name`."""
    for earlier in parent.findChildren(QMessageBox, name):
        earlier.close()
    box = QMessageBox(parent)
    box.setObjectName(name)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setWindowTitle(title)
    box.setIcon(QMessageBox.Icon.Warning if modal else QMessageBox.Icon.Information)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.setText(text)
    buttons = [box.addButton(answer.text, answer.role) for answer in answers]
    escape = next(index for index, answer in enumerate(answers) if answer.role == Role.RejectRole)
    box.setDefaultButton(buttons[0])
    box.setEscapeButton(buttons[escape])

    def finish() -> None:
        clicked = box.clickedButton()
        answers[buttons.index(clicked) if clicked in buttons else escape].then()

    box.finished.connect(finish, Qt.ConnectionType.SingleShotConnection)
    box.setWindowModality(Qt.WindowModality.WindowModal if modal else Qt.WindowModality.NonModal)
    box.show()


def report(parent: QWidget, title: str, text: str) -> None:
    ask(parent, "problem", title, text, Answer("OK", Role.RejectRole))


def chooser(
    parent: QWidget, title: str, folder: Path, kinds: Sequence[str], then: Callable[[Path], object]
) -> QFileDialog:
    """A file dialog for the caller to adjust and `open`."""
    dialog = QFileDialog(parent, title, str(folder))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if kinds:
        dialog.setNameFilters(kinds)
    dialog.accepted.connect(lambda: then(Path(dialog.selectedFiles()[0])))
    return dialog
