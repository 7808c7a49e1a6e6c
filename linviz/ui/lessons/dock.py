"""The side panel that shows a step. Everything from the lesson is plain text."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QDockWidget,
    QHBoxLayout,
    QLabel,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from linviz.app.lesson_progress import LessonProgress
from linviz.ui.actions import Commands
from linviz.ui.theme import Theme
from linviz.ui.widgets import Card, describe, label

_WIDTH = 296
_MOST = 6  # choices, and goals


class _Choice(QPushButton):
    """A button whose words wrap."""

    def __init__(self) -> None:
        super().__init__()
        self.words = label(wrap=True)
        self.words.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.setToolTip("Make this your prediction")
        row = QHBoxLayout(self)
        row.setContentsMargins(9, 5, 6, 5)
        row.addWidget(self.words)


class _Box(Card):
    """A tinted paragraph under a bold line."""

    def __init__(self, role: str, heading: str = "") -> None:
        super().__init__()
        self.setProperty("role", role)
        self.heading, self.words = _bold(heading), label(wrap=True)
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(8, 6, 6, 7)
        self.column.setSpacing(3)
        self.column.addWidget(self.heading)
        self.column.addWidget(self.words)

    def say(self, words: str) -> None:
        self.words.setText(words)
        self.setVisible(bool(words))


class LessonDock(QDockWidget):
    def __init__(self, commands: Commands, theme: Theme) -> None:
        super().__init__("Lesson")
        self.setObjectName("lesson")
        self.setFeatures(QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
        self.setTitleBarWidget(QWidget())
        self.toggleViewAction().setVisible(False)
        self._progress: LessonProgress
        self._last_words = ""
        self._shown: object = None
        self._scroll = QTimer(self, singleShot=True, interval=30)  # once the text has been laid out
        self._scroll.timeout.connect(self._scroll_to_news)

        self.buttons = {name: QPushButton(name.capitalize()) for name in ("end", "help", "reset", "back", "next")}
        for name, button in self.buttons.items():
            action = commands[f"lesson-{name}"]
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.clicked.connect(action.trigger)
            describe(button, action.iconText(), f"{action.iconText()}  {action.shortcut().toString()}".strip())
        self.lesson_title, self.place = label(role="hint", wrap=True), label(role="hint")
        self.progress = QProgressBar()
        describe(self.progress, "Steps done")
        card = Card()
        column = QVBoxLayout(card)
        column.setContentsMargins(11, 8, 3, 9)
        column.setSpacing(6)
        column.addLayout(_row((self.lesson_title, 1), (self.buttons["end"], 0)))
        column.addLayout(_row((self.place, 0), (self.progress, 1)))
        column.addWidget(self._make_page(), 1)
        column.addLayout(_row((self.buttons["help"], 1), (self.buttons["reset"], 1)))
        column.addLayout(_row((self.buttons["back"], 1), (self.buttons["next"], 1)))
        holder = QWidget()
        margins = QVBoxLayout(holder)
        margins.setContentsMargins(0, 3, 10, 8)
        margins.addWidget(card)
        self.setWidget(holder)
        self.restyle(theme)

    def follow(self, progress: LessonProgress, last_words: str) -> None:
        """`last_words` are for the Next button at the last step."""
        self._progress, self._last_words = progress, last_words
        progress.changed.connect(self._show)

    def restyle(self, theme: Theme) -> None:
        self.setFixedWidth(round(_WIDTH * theme.scale**0.4))
        self.setStyleSheet(f"QPushButton:default {{ background: {theme.faded(theme.accent, 0.7)}; }}")

    def _make_page(self) -> QScrollArea:
        self.title, self.text, self.question = label(role="heading", wrap=True), label(wrap=True), _bold()
        self.choices = [_Choice() for _ in range(_MOST)]
        for index, choice in enumerate(self.choices):
            choice.clicked.connect(partial(self._predict, index))
        self.prediction = label(role="muted", wrap=True)
        self.task = _Box("card", "Your turn")
        self.hint, self.obstacle = _Box("card", "Hint"), _Box("warning", "Not checked")
        self.result = _Box("good")
        page = QWidget()
        column = QVBoxLayout(page)
        column.setContentsMargins(0, 2, 8, 0)
        column.setSpacing(7)
        for widget in (self.title, self.text, self.question, *self.choices, self.prediction, self.task):
            column.addWidget(widget)
        for box in (self.hint, self.obstacle, self.result):
            column.addWidget(box)
        column.addStretch(1)
        self.page = QScrollArea(widgetResizable=True)
        self.page.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.page.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.page.setAccessibleName("Lesson text")
        self.page.setWidget(page)
        return self.page

    def _predict(self, index: int) -> None:
        if self.choices[index].hasFocus():  # it is about to be hidden
            self.buttons["next"].setFocus()
        self._progress.predict(index)

    def _show(self) -> None:
        progress, step = self._progress, self._progress.step
        shown = (progress, progress.index, progress.phase, progress.before, progress.hinted, progress.obstacle)
        if shown != self._shown:
            self._shown = shown
            self._show_step()
            self._show_outcome()
            self._show_buttons()
            self._scroll.start()
        if progress.phase == "done":
            self.result.words.setText(step.result.filled(progress.scene))
        goals = zip(step.goals, progress.met, strict=True) if progress.phase == "doing" else ()
        self.task.say("\n".join(f"{'☑' if met else '☐'}  {goal.text.so_far(progress.scene)}" for goal, met in goals))

    def _show_step(self) -> None:
        progress, step, before = self._progress, self._progress.step, self._progress.before
        count, asking = len(progress.lesson.steps), progress.phase == "predicting"
        self.lesson_title.setText(progress.lesson.title)
        self.place.setText(f"{progress.index + 1} of {count}")
        self.progress.setRange(0, count)
        self.progress.setValue(len(progress.finished))
        self.title.setText(step.title)
        self.text.setText(step.text.filled(before))
        self.question.setText(step.question.filled(before))
        self.question.setVisible(bool(step.question))
        for index, button in enumerate(self.choices):
            button.setVisible(asking and index < len(step.choices))
            button.setEnabled(before is not None)
            if index < len(step.choices):
                button.words.setText(step.choices[index].text.filled(before))
                button.setAccessibleName(button.words.text())
        self.hint.say(step.hint.filled(before) if progress.hinted and progress.phase != "done" else "")
        self.obstacle.say("" if asking and before else progress.obstacle)

    def _show_outcome(self) -> None:
        progress, step = self._progress, self._progress.step
        right = progress.prediction in progress.answers
        self.prediction.setVisible(progress.prediction is not None and not right)
        heading = "✓ Done" if step.goals else ""
        if progress.prediction is not None:
            chosen = self.choices[progress.prediction].words.text()
            self.prediction.setText(f"You said: {chosen}")
            answer = self.choices[progress.answers[0]].words.text() if progress.answers else "none of these"
            heading = f"✓ Right: {chosen}" if right else f"✗ The run says: {answer}"
        self.result.heading.setText(heading)
        self.result.heading.setVisible(bool(heading))
        self.result.words.setVisible(bool(step.result))
        self.result.setVisible(progress.phase == "done" and bool(heading or step.result))
        self.result.set_role("good" if right or progress.prediction is None else "warning")

    def _show_buttons(self) -> None:
        progress, buttons = self._progress, self.buttons
        hinting = bool(progress.step.hint) and not progress.hinted and progress.phase != "done"
        buttons["help"].setText("Hint" if hinting or not progress.step.goals else "Show me")
        buttons["help"].setEnabled(hinting or (progress.phase == "doing" and bool(progress.step.goals)))
        buttons["back"].setEnabled(progress.index > 0)
        buttons["next"].setText("Next" if progress.index + 1 < len(progress.lesson.steps) else self._last_words)
        buttons["next"].setDefault(progress.phase == "done")

    def _scroll_to_news(self) -> None:
        bar = self.page.verticalScrollBar()
        news = next((box for box in (self.result, self.obstacle, self.hint) if not box.isHidden()), None)
        bar.setValue(min(news.y(), bar.maximum()) if news else 0)


def _bold(text: str = "") -> QLabel:
    made = label(text, wrap=True)
    made.setStyleSheet("font-weight: bold")
    return made


def _row(*widgets: tuple[QWidget, int]) -> QHBoxLayout:
    row = QHBoxLayout()
    row.setContentsMargins(0, 0, 8, 0)
    for widget, stretch in widgets:
        row.addWidget(widget, stretch)
    return row
