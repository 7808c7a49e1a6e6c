"""Starting and ending lessons without touching the user's work. Nothing is imported or built until one starts."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog
from shiboken6 import isValid

from linviz.core.errors import InputError
from linviz.ui.prompts import report

if TYPE_CHECKING:
    from linviz.core.lessons.lesson import Lesson
    from linviz.ui.lessons.open_lesson import OpenLesson
    from linviz.ui.window import Window

# A window that nothing refers to would be collected while it is on show.
_own_windows: list["Window"] = []


class LessonLauncher:
    """A window that holds any work keeps it, and the lesson opens in a window of its own."""

    def __init__(self, window: "Window") -> None:
        self._window = window
        self.current: OpenLesson | None = None
        self.other: Window | None = None  # where this window's lessons went
        self._opened_by: Window | None = None

    @property
    def active(self) -> bool:
        """Whether the window's study is a lesson's, and so not the user's work."""
        return self.current is not None

    def start(self, name_or_path: str | Path) -> None:
        from linviz.files.lessons import find_lesson
        from linviz.ui.lessons.step_layout import check_names

        try:
            lesson = find_lesson(name_or_path)
            check_names(lesson, self._window)
        except InputError as error:
            report(self._window, "Lesson not opened", str(error))
            return
        host = self._window if self.active or not self._holds_work() else self._other_window()
        host.lessons._begin(lesson)

    def choose_file(self) -> None:
        dialog = QFileDialog(self._window, "Open a lesson", "", "Lessons (*.toml);;All files (*)")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.fileSelected.connect(self.start)
        dialog.open()

    def next(self) -> None:
        """After the last step comes the next bundled lesson, or else the end."""
        if current := self.current:
            if current.progress.index + 1 < len(current.progress.lesson.steps):
                current.progress.go(current.progress.index + 1)
            elif current.sequel:
                self.start(current.sequel)
            else:
                self.end()

    def back(self) -> None:
        if self.current and self.current.progress.index:
            self.current.progress.go(self.current.progress.index - 1)

    def reset(self) -> None:
        if self.current:
            self.current.progress.go(self.current.progress.index)

    def help(self) -> None:
        if self.current:
            self.current.progress.help()

    def end(self) -> None:
        self._leave(keep_study=False)
        if self._opened_by and _is_open(self._opened_by):
            self._window.close()

    def _begin(self, lesson: "Lesson") -> None:
        from linviz.ui.lessons.open_lesson import OpenLesson

        self.current = self.current or OpenLesson(self._window, self._give_way)
        self.current.teach(lesson)
        self._window.commands.sync()

    def _leave(self, keep_study: bool) -> None:
        current, self.current = self.current, None
        if current:
            current.close(keep_study)
            self._window.commands.sync()

    def _give_way(self) -> None:
        """The user's own data has arrived, and the next step would discard it."""
        self._leave(keep_study=True)
        self._opened_by = None
        self._window.tell("The lesson has ended, to make way for your data.")

    def _holds_work(self) -> bool:
        filing, document = self._window.filing, self._window.session.document
        filing.saver.finish_typing()
        history = document.undo_label or document.redo_label
        return bool(document.path or document.modified or history or filing.opener.job.busy or filing.saver.job.busy)

    def _other_window(self) -> "Window":
        window, other = self._window, self.other
        if not (other and _is_open(other) and other.lessons.active):
            other = self.other = type(window)()
            other.lessons._opened_by = window
            other.setGeometry(window.geometry().translated(24, 24))
            _own_windows[:] = [*filter(_is_open, _own_windows), other]
            other.show()
            if window.appearance.presenting:
                other.appearance.present(True)
            other.tell("The lesson has a window of its own. Your work is untouched in the other one.")
        window.session.playback.pause()
        other.raise_()
        other.activateWindow()
        return other


def _is_open(window: "Window") -> bool:
    return isValid(window) and window.isVisible()
