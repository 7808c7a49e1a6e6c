"""A window while it is lent to lessons, and what it gets back afterwards."""

from collections.abc import Callable
from itertools import pairwise
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt

from linviz.app.lesson_progress import LessonProgress
from linviz.core.data.generators import GENERATORS
from linviz.core.lessons.lesson import Lesson
from linviz.files.lessons import bundled_lessons
from linviz.files.samples import SAMPLES
from linviz.ui.lessons.dock import LessonDock
from linviz.ui.lessons.step_layout import StepLayout

if TYPE_CHECKING:
    from linviz.ui.window import Window

_READY_MADE = {*(title for title, _ in GENERATORS.values()), *(sample.title for sample in SAMPLES.values())}


class OpenLesson(QObject):
    progress: LessonProgress
    sequel: str | None  # the name of the lesson that follows

    def __init__(self, window: "Window", give_way: Callable[[], None]) -> None:
        super().__init__(window)
        self._window, self._give_way = window, give_way
        session = window.session
        self._study, self._display, self._step = session.study, session.display, session.playback.step
        self._selection, self._epoch = session.frame.selection, session.document.epoch
        self._teaching = False
        self.dock = LessonDock(window.commands, window.theme)
        self._layout = StepLayout(window, self.dock)
        window.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self.dock)
        window.appearance.changed.connect(self._restyle)
        session.document.status_changed.connect(self._follow_document)

    def teach(self, lesson: Lesson) -> None:
        if self._teaching:
            self.progress.close()
        self.progress, self._teaching = LessonProgress(self._window.session, lesson, self), True
        self.sequel = dict(pairwise(each.name for each in bundled_lessons())).get(lesson.name)
        self._layout.follow(self.progress)
        self.dock.follow(self.progress, "Next lesson" if self.sequel else "Finish")
        self.progress.go(0)

    def close(self, keep_study: bool) -> None:
        window, session = self._window, self._window.session
        window.appearance.changed.disconnect(self._restyle)
        session.document.status_changed.disconnect(self._follow_document)
        self.progress.close()
        window.removeDockWidget(self.dock)
        self.dock.deleteLater()
        document = session.document
        data, opening = session.study.data, document.undo_label
        # An experiment brings its own settings. A table takes the window's, rather than those of a step.
        if keep_study and not opening and (document.path or document.modified):
            session.show(**{**vars(self._display), "axes": session.display.axes})
        else:
            document.open(self._study)
            session.playback.seek(self._step)
            session.select(self._selection)
            session.show(**vars(self._display))
            if keep_study:
                session.load(opening, data) if opening else document.open(self._study.with_data(data))
        self._layout.close()
        self.deleteLater()

    def _restyle(self) -> None:
        self.dock.restyle(self._window.theme)
        self._layout.restyle()

    def _follow_document(self) -> None:
        document = self._window.session.document
        arrived = document.epoch != self._epoch and not self.progress.staging and document.redo_label is None
        self._epoch = document.epoch
        if arrived and (document.undo_label is None or document.study.data.name not in _READY_MADE):
            self._give_way()
        elif document.modified or document.path:
            # Playing with a lesson is not unsaved work, and Save makes a copy that later steps never write to.
            document.mark_saved(document.committed, None)
