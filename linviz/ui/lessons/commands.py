"""The Lessons menu."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QMenu

from linviz.ui.actions import Action, Entry, literal
from linviz.ui.lessons.launcher import LessonLauncher


def lesson_actions(lessons: LessonLauncher) -> Iterator[Action]:
    def needs_lesson() -> str | None:
        return None if lessons.active else "No lesson is open."

    yield Action("open-lesson", "&Open a lesson file…", lessons.choose_file)
    for name, text, run, keys, tip in (
        ("next", "&Next step", lessons.next, "F8", "Go on to the lesson's next step"),
        ("back", "&Back a step", lambda: lessons.go_back(1), "F7", "Go back to the lesson's previous step"),
        ("reset", "&Reset this step", lambda: lessons.go_back(0), "Shift+F7", "Set this step of the lesson up again"),
        ("help", "&Hint, then show me", lessons.help, "Shift+F8", "Give a hint, and then do the step for me"),
        ("end", "&End the lesson", lessons.end, "", "Leave the lesson and go back to what you had before"),
    ):
        yield Action(f"lesson-{name}", text, run, keys, tip=tip, blocked=needs_lesson)


def lesson_menu(lessons: LessonLauncher) -> tuple[Entry, ...]:
    def offer(menu: QMenu) -> None:
        if lessons.window.isVisible():  # the menu is filled again when it opens, so start-up need not read the lessons
            from linviz.files.lessons import bundled_lessons

            for number, lesson in enumerate(bundled_lessons(), 1):
                menu.addAction(f"&{number}  {literal(lesson.title)}", partial(lessons.start, lesson.name))

    steps = ("lesson-next", "lesson-back", "lesson-reset", "lesson-help", "lesson-end")
    return (offer, None, "open-lesson", None, *steps)
