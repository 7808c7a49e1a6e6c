"""The Lessons menu."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from linviz.ui.actions import Action, Entry, literal

if TYPE_CHECKING:
    from linviz.ui.window import Window


def _offer_lessons(window: "Window", menu: QMenu) -> None:
    if not window.isVisible():  # the menu is filled again when it opens, so start-up need not read the lessons
        return
    from linviz.files.lessons import bundled_lessons

    for number, lesson in enumerate(bundled_lessons(), 1):
        menu.addAction(f"&{number}  {literal(lesson.title)}", partial(window.lessons.start, lesson.name))


def _needs_lesson(window: "Window") -> str | None:
    return None if window.lessons.active else "No lesson is open."


def _when_active(name: str, text: str, keys: str, tip: str) -> Action:
    return Action(f"lesson-{name}", text, lambda w: getattr(w.lessons, name)(), keys, tip=tip, blocked=_needs_lesson)


ACTIONS = (
    Action("open-lesson", "&Open a lesson file…", lambda w: w.lessons.choose_file()),
    _when_active("next", "&Next step", "F8", "Go on to the lesson's next step"),
    _when_active("back", "&Back a step", "F7", "Go back to the lesson's previous step"),
    _when_active("reset", "&Reset this step", "Shift+F7", "Set this step of the lesson up again"),
    _when_active("help", "&Hint, then show me", "Shift+F8", "Give a hint, and then do the step for me"),
    _when_active("end", "&End the lesson", "", "Leave the lesson and go back to what you had before"),
)

LESSON_MENU: tuple[Entry, ...] = (
    *(_offer_lessons, None, "open-lesson", None),
    *("lesson-next", "lesson-back", "lesson-reset", "lesson-help", "lesson-end"),
)
