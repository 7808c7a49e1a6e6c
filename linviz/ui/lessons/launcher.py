"""Starting and ending lessons without touching the user's work. Nothing is imported or built until one starts."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMainWindow, QWidget

from linviz.app.session import Session
from linviz.core.errors import InputError
from linviz.ui.actions import Commands
from linviz.ui.appearance import Appearance
from linviz.ui.panels.sidebar import Sidebar
from linviz.ui.prompts import Tell, file_dialog, report
from linviz.ui.theme import Theme
from linviz.ui.widgets import is_open, show_and_keep
from linviz.ui.workspace import Workspace

if TYPE_CHECKING:
    from linviz.core.lessons.lesson import Lesson
    from linviz.ui.lessons.open_lesson import OpenLesson


@dataclass(eq=False)
class LessonLauncher:
    """A window that holds any work keeps it, and the lesson opens in a window of its own."""

    window: QMainWindow  # which takes the lesson's dock
    session: Session
    commands: Commands
    appearance: Appearance
    workspace: Workspace
    sidebar: Sidebar
    banner: QWidget
    tell: Tell
    holds_work: Callable[[], bool]
    another: Callable[[], "LessonLauncher"]  # that of a new window, which does not show yet
    current: "OpenLesson | None" = None
    other: "LessonLauncher | None" = None  # where this window's lessons went
    _opened_by: QWidget | None = None

    @property
    def active(self) -> bool:
        """Whether the window's study is a lesson's, and so not the user's work."""
        return self.current is not None

    def start(self, name_or_path: str | Path) -> None:
        from linviz.files.lessons import find_lesson
        from linviz.ui.lessons.step_layout import check_names

        try:
            lesson = find_lesson(name_or_path)
            check_names(lesson, self.sidebar)
        except InputError as error:
            report(self.window, "Lesson not opened", str(error))
            return
        host = self if self.active or not self.holds_work() else self._other_window()
        host._begin(lesson)

    def choose_file(self) -> None:
        file_dialog(self.window, "Open a lesson", "", ("Lessons (*.toml)", "All files (*)"), self.start).open()

    def restyle(self, theme: Theme) -> None:
        if self.current:
            self.current.restyle(theme)

    def next(self) -> None:
        """After the last step comes the next bundled lesson, or else the end."""
        if current := self.current:
            if current.progress.index + 1 < len(current.progress.lesson.steps):
                current.progress.go(current.progress.index + 1)
            elif current.sequel:
                self.start(current.sequel)
            else:
                self.end()

    def go_back(self, steps: int) -> None:
        """With no steps, this one is set up again."""
        if self.current and self.current.progress.index >= steps:
            self.current.progress.go(self.current.progress.index - steps)

    def help(self) -> None:
        if self.current:
            self.current.progress.help()

    def end(self) -> None:
        self._leave(keep_study=False)
        if self._opened_by and is_open(self._opened_by):
            self.window.close()

    def _begin(self, lesson: "Lesson") -> None:
        from linviz.ui.lessons.dock import LessonDock
        from linviz.ui.lessons.open_lesson import OpenLesson
        from linviz.ui.lessons.step_layout import StepLayout

        if self.current is None:
            dock = LessonDock(self.commands, self.appearance.theme)
            layout = StepLayout(self.workspace, self.sidebar, self.banner, dock, self.appearance.theme)
            self.current = OpenLesson(self.session, dock, layout, self._give_way)
            self.window.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, dock)
        self.current.teach(lesson)
        self.commands.sync()

    def _leave(self, keep_study: bool) -> None:
        current, self.current = self.current, None
        if current:
            current.close(keep_study)
            self.commands.sync()

    def _give_way(self) -> None:
        """The user's own data has arrived, and the next step would discard it."""
        self._leave(keep_study=True)
        self._opened_by = None
        self.tell("The lesson has ended, to make way for your data.")

    def _other_window(self) -> "LessonLauncher":
        other = self.other
        if not (other and is_open(other.window) and other.active):
            other = self.other = self.another()
            other._opened_by = self.window
            other.window.setGeometry(self.window.geometry().translated(24, 24))
            show_and_keep(other.window)
            if self.appearance.presenting:
                other.appearance.present(True)
            other.tell("The lesson has a window of its own. Your work is untouched in the other one.")
        self.session.playback.pause()
        other.window.raise_()
        other.window.activateWindow()
        return other
