"""Takes a session through a lesson: sets each step up, watches the run, and judges the outcome."""

from dataclasses import replace
from typing import Literal

from PySide6.QtCore import QObject, Signal

from linviz.app.display import Display
from linviz.app.session import Session
from linviz.core.lessons.lesson import Change, Claim, Lesson, Solution, Step
from linviz.core.lessons.measures import Scene
from linviz.core.training.settings import SETTINGS
from linviz.core.training.study import Study
from linviz.files.lessons.studies import changed, set_up

Phase = Literal["predicting", "doing", "done"]


class LessonProgress(QObject):
    changed = Signal()
    clearing = Signal()  # a step is about to be set up
    staged = Signal(object)  # a Change, whose views and typed input are for the window to show

    def __init__(self, session: Session, lesson: Lesson, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._session, self.lesson = session, lesson
        self.index = 0
        self.finished: set[int] = set()
        self.phase: Phase = "doing"
        self.hinted = False
        self.prediction: int | None = None
        self.answers: list[int] = []  # the choices that the run bore out
        self.before: Scene | None = None  # as set up
        self.scene: Scene | None = None  # the latest exact one, or the one that a done step's result describes
        self.met: list[bool] = []
        self.obstacle = ""  # why the step cannot be checked as things stand
        self.staging = True  # whether the changes to the session are the lesson's own
        self._study: Study
        self._scores: tuple[float, ...] = ()
        self._sentence = ""
        for signal in (session.changed, session.diagnosed):
            signal.connect(self._watch)

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.index]

    def close(self) -> None:
        self.staging = True
        for signal in (self._session.changed, self._session.diagnosed):
            signal.disconnect(self._watch)
        self.deleteLater()

    def go(self, index: int) -> None:
        """Set a step up afresh."""
        self.index, self.hinted = index, False
        self.phase = "predicting" if self.step.choices else "doing"
        self.prediction, self.answers, self.before, self.scene = None, [], None, None
        self.met, self.obstacle = [False] * len(self.step.goals), ""
        self._study = set_up(self.lesson, self.step)
        self._needs_diagnosis = any(reading.measure == "diagnosis" for reading in self.step.readings())
        self._stage(solved=False)

    def predict(self, choice: int) -> None:
        """The question is about the step as it was set up, so any edits since are dropped."""
        if self.phase == "predicting" and self.before:
            self.prediction, self.phase = choice, "doing"
            self._stage(solved=not self.step.goals)

    def help(self) -> None:
        """The hint first, and then the solution."""
        if self.step.hint and not self.hinted:
            self.hinted = True
            self.changed.emit()
        elif self.phase == "doing" and self.before:
            self._stage(solved=True)

    def typed(self, scores: tuple[float, ...] | None = None, sentence: str | None = None) -> None:
        """Take note of what was typed into a view."""
        self._scores = self._scores if scores is None else scores
        self._sentence = self._sentence if sentence is None else sentence
        self._watch()

    def _stage(self, solved: bool) -> None:
        session, step, lesson = self._session, self.step, self.lesson
        self.staging = True
        try:
            self.clearing.emit()
            if self.before is None or session.study != self._study:
                session.document.open(self._study)
            self._scores, self._sentence = (), ""
            session.select([])
            session.show(**{**vars(Display()), **lesson.show.given()})
            self._apply(step, step.at or 0)
            if solved and step.solution:
                session.document.edit("Show me", changed(self._study, step.solution))
                self._apply(step.solution, step.solution.at)
        finally:
            self.staging = False
        self._watch()
        self.changed.emit()

    def _apply(self, change: Change, at: int | str | None) -> None:
        session, playback = self._session, self._session.playback
        session.show(**change.show.given())
        if change.select:
            session.select([change.select - 1])
        if isinstance(at, int):
            # The run may not have come this far yet.
            playback.set_length(max(playback.last, at + session.runner.growing), session.runner.growing)
            playback.seek(at)
        elif at == "end":
            playback.to_end()
        if change.play:
            playback.play()
        self._scores = change.scores or self._scores
        self._sentence = self._sentence if change.sentence is None else change.sentence
        self.staged.emit(change)

    def _watch(self) -> None:
        if self.staging:
            return
        if self.phase == "done":
            self._keep_up()
            return
        session, step = self._session, self.step
        self.obstacle = self._obstacle()
        scene = None if self.obstacle else self._observe()
        if scene:
            if self.before is None and session.study == self._study:
                self.before = scene
            self.scene, self.met = scene, [_is_true(goal, scene) for goal in step.goals]
            if self.phase == "doing" and all(self.met) and not session.document.in_gesture:
                self.answers = [index for index, choice in enumerate(step.choices) if _is_true(choice, scene)]
                self.phase = "done"
                self.finished.add(self.index)
        elif self.obstacle:
            self.met = [False] * len(step.goals)
        self.changed.emit()

    def _keep_up(self) -> None:
        """While a task's goals still hold, the numbers in its result follow those on screen."""
        step = self.step
        scene = self._observe() if step.goals and not step.choices and not self._obstacle() else None
        if scene and all(_is_true(goal, scene) for goal in step.goals):
            self.scene = scene
            self.changed.emit()

    def _observe(self) -> Scene | None:
        """None until every run is exact and has ended."""
        session, frame = self._session, self._session.frame
        runs = (frame.run, *(pin.run for pin in frame.pinned))
        if frame.quality != "exact" or len(runs) <= len(frame.study.pins) or any(r.outcome == "running" for r in runs):
            return None
        diagnosis = session.diagnosis() if self._needs_diagnosis else None
        if self._needs_diagnosis and diagnosis is None:
            return None
        selection, kind = tuple(frame.selection[:2].tolist()), diagnosis.kind if diagnosis else None
        sharpness = session.display.sharpness
        return Scene(runs, frame.position, selection, sharpness, kind, self._scores, self._sentence, self.before)

    def _obstacle(self) -> str:
        """A step's result describes its own experiment, so only what the step is about may differ from the set-up."""
        now, then, step = self._session.study, self._study, self.step
        solution = step.solution or Solution()
        free = {*step.free, *solution.settings, *(["points"] if solution.flip or solution.move else [])}
        free |= {"start", "model"} if solution.scale else set()
        if self.before is None:
            free = set()
        # Choosing the rule that was in force anyway is no change.
        settings = then.settings if "optimizer" in free else replace(then.settings, step_rule=then.settings.rule)
        chosen = now.settings if "optimizer" in free else replace(now.settings, step_rule=now.settings.rule)
        others = [
            s.title for name, s in SETTINGS.items() if name not in free and vars(chosen)[name] != vars(settings)[name]
        ]
        if now.data is not then.data and ("points" not in free or now.shape != then.shape):
            others = ["points"]
        elif [pin.settings for pin in now.pins[: len(then.pins)]] != [pin.settings for pin in then.pins]:
            others.append("pinned runs")
        if others:
            names = " and ".join(name[0].lower() + name[1:] for name in others[:2])
            return f"You have changed the {names}, which this step needs as set up. Undo that, or press Reset."
        frame = self._session.frame
        if frame.quality == "exact" and frame.run.outcome == "stopped":
            return "The run was stopped before its end. Choose Run again in the Run menu."
        return (frame.quality == "exact" and step.goals and frame.run.experiment.refusal) or ""


def _is_true(claim: Claim, scene: Scene) -> bool:
    return all(check.holds(scene) for check in claim.when)
