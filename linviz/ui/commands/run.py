"""Actions for playback, the start and pinned runs."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from linviz.app.playback import SPEEDS
from linviz.core import limits
from linviz.core.models.naive_bayes import naive_bayes
from linviz.core.training.availability import unlearnable
from linviz.core.training.comparisons import COMPARISONS, compared, describe
from linviz.core.training.experiment import random_start
from linviz.core.training.study import Study
from linviz.ui.actions import Action, Entry

if TYPE_CHECKING:
    from linviz.ui.window import Window


def _step(by: int, window: "Window") -> None:
    frame, playback = window.session.frame, window.session.playback
    step = playback.step + by
    if step <= frame.run.steps and len(frame.run.kept) <= frame.run.steps:  # a thinned run moves by its kept steps
        step = int(frame.run.kept[np.clip(frame.index + by, 0, len(frame.run.kept) - 1)])
    playback.seek(step)


def _change_speed(factor: float, window: "Window") -> None:
    playback = window.session.playback
    playback.set_speed(min(max(playback.speed * factor, SPEEDS[0]), SPEEDS[-1]))


def _new_start(window: "Window") -> None:
    def start(study: Study) -> Study:
        seed = int(np.random.default_rng().integers(2**32))
        return study.started_at(random_start(study.experiment().features, seed))

    if window.session.edit("New start", start):
        window.session.playback.replay()


def _start_here(window: "Window") -> None:
    session = window.session
    if session.edit("Start", lambda study: study.started_at(session.frame.weights)):
        session.playback.seek(0)


def _stop(window: "Window") -> None:
    if not window.session.runner.growing:
        window.tell("The run is already computed. Space pauses its playback.")
    window.session.runner.stop()


def _rerun(window: "Window") -> None:
    stopped = window.session.frame.run.outcome == "stopped"
    window.session.runner.rerun()
    if not stopped:  # the same steps again, so there is only the playing to see
        window.session.playback.replay()


def _pin(window: "Window") -> None:
    if window.session.edit("Pin this run", lambda study: study.anchored().pinned(describe(study.settings))):
        window.workspace.show_view("runs")


def _compare(name: str, window: "Window") -> None:
    if window.session.edit(COMPARISONS[name][0], lambda study: compared(study, name)):
        window.workspace.show_view("runs")
        window.session.playback.replay()


def _descend_from_bayes(window: "Window") -> None:
    if window.session.edit(
        "Descend from Naive Bayes", lambda study: study.started_at(naive_bayes(study.experiment().features))
    ):
        window.session.playback.replay()


def _use_bayes(window: "Window") -> None:
    window.session.set("Model", model="descent" if _is_bayes(window) else "naive-bayes")


def _is_bayes(window: "Window") -> bool:
    return window.session.study.settings.model == "naive-bayes"


def _needs_classes(window: "Window") -> str | None:
    return "Place points of at least two classes first." if unlearnable(window.session.study.data) else None


def _pins_full(window: "Window") -> str | None:
    return f"At most {limits.PINS} runs can be pinned." if len(window.session.study.pins) >= limits.PINS else None


ACTIONS = (
    Action("play", "Play", lambda w: w.session.playback.toggle(), "Space", tip="Play or pause"),
    Action("step-back", "Step &back", partial(_step, -1), "Left | ,", "chevron-left"),
    Action("step-on", "Step &forward", partial(_step, 1), "Right | .", "chevron-right"),
    Action("to-start", "Go to the &start", lambda w: w.session.playback.seek(0), "Home", "page-first"),
    Action("to-end", "Go to the &end", lambda w: w.session.playback.to_end(), "End", "page-last"),
    Action("slower", "S&lower", partial(_change_speed, 0.5), "["),
    Action("faster", "F&aster", partial(_change_speed, 2), "]"),
    Action("stop", "Stop co&mputing", _stop, "Ctrl+.", "stop"),
    Action("rerun", "&Run again", _rerun, "Ctrl+R"),
    Action("new-start", "&New random start", _new_start, "R", "dice-multiple-outline"),
    Action("start-here", "Start from &this step", _start_here, blocked=_needs_classes),
    Action("pin", "&Pin this run", _pin, "Ctrl+P", "pin-outline", "Keep this run to compare with", blocked=_pins_full),
    Action(
        "unpin-all",
        "&Unpin all",
        lambda w: w.session.edit("Unpin all", lambda study: Study(study.data, study.settings)),
        "Ctrl+Shift+P",
        "pin-off-outline",
        blocked=lambda w: None if w.session.study.pins else "No run is pinned.",
    ),
    *(Action(f"compare-{name}", title, partial(_compare, name)) for name, (title, _) in COMPARISONS.items()),
    Action("naive-bayes", "Use Nai&ve Bayes", _use_bayes, checked=_is_bayes),
    Action("descend-from-bayes", "Start &descending from Naive Bayes", _descend_from_bayes, blocked=_needs_classes),
    Action("compare-models", "Naive Bayes against logistic regression", lambda w: w.workspace.show_view("models")),
)

COMPARE_MENU: tuple[Entry, ...] = (*(f"compare-{name}" for name in COMPARISONS), "compare-models", None, "unpin-all")
RUN_MENU: tuple[Entry, ...] = (
    *("play", "step-back", "step-on", "to-start", "to-end", "slower", "faster", None),
    *("stop", "rerun", "new-start", "start-here", None),
    *("naive-bayes", "bayes", "descend-from-bayes", None),
    "pin",
    ("&Compare", COMPARE_MENU),
)
