"""What the map and the surface share: one landscape, and the choice of its plane."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import compress
from typing import Any, Literal, NamedTuple

import numpy as np
from PySide6.QtWidgets import QMenu

from linviz.app.frame import Frame
from linviz.app.jobs import PAUSE, Job, Policy
from linviz.core.arrays import Floats, Indices
from linviz.core.explain.strongest import strongest
from linviz.core.geometry.projection import with_axis
from linviz.core.landscape.plane import Plane, choosable
from linviz.core.models import MODELS
from linviz.core.models.scores import class_scores
from linviz.core.notation import counted, number, trained_omega
from linviz.core.separation.verdict import stop_of
from linviz.core.training.naming import describe
from linviz.ui.kit.actions import literal
from linviz.ui.kit.widgets import menu_button
from linviz.ui.plot.footer import Note, as_notes
from linviz.ui.plot.markers import CROSS, DIAMOND, STAR, Marker
from linviz.ui.plot.sketch import KeyEntry, Sketch
from linviz.ui.views.base import CanvasView, DrawnRun
from linviz.ui.views.bayes import NaiveBayes
from linviz.ui.views.iterates import shown_weights

_MOST_OFFERED = 40
_MOST_SELECTED = 8
_ALONG_WEIGHTS = "A slice shows the cost as two of the weights change, while the others are held fixed."
_BEST_FIT = "With too many weights to draw, this is the plane through weight space that the path stays nearest to."


class Landmark(NamedTuple):
    kind: Literal["zero", "model", "bayes", "minimum"]  # "model" is the run's own, if it does not descend
    place: Floats  # on the plane
    name: str
    marker: Marker
    size: float = 12  # of the name


class PlaneView(CanvasView):
    """Subclasses call `super().build_plots()`. `session.landscape_jobs` has the plane, the extent and the landscape."""

    def build_plots(self) -> None:
        self.jobs = self.session.landscape_jobs
        self.jobs.changed.connect(self.follow)
        self.bayes = NaiveBayes(self)
        self._stop: Job[str] = self.job()
        self.plane_button = menu_button("Plane", "Choose the plane through weight space for the map and the surface")
        self.plane_menu = self.plane_button.menu()
        self.plane_menu.aboutToShow.connect(self._offer_planes)

    def ask_for_landmarks(self) -> None:
        """Call this from `refresh`."""
        self.bayes.ask()
        frame = self.frame
        landscape = self.jobs.landscape
        if frame.run.may_have_run_away and landscape and landscape.minimum is not None:
            # After the pause, the diagnosis has usually tested the separation already.
            self._stop.ask(frame.run, partial(stop_of, frame.run), Policy(heavy=True, pause=PAUSE), frame.epoch)
        else:
            self._stop.forget()

    def activate(self) -> None:
        self.session.landscape_jobs.watch(self, True)
        super().activate()

    def deactivate(self) -> None:
        super().deactivate()
        self.session.landscape_jobs.watch(self, False)

    def fit(self) -> None:
        self.jobs.look_at(None)

    def camera(self) -> Any:
        return self.jobs.extent if self.jobs.plane else None

    def restore_camera(self, camera: Any) -> None:
        # In the window the session keeps the range, and must stay free to follow the path.
        if camera and self.in_figure:
            self.jobs.look_at(camera)

    @property
    def frame(self) -> Frame:
        return self.session.landscape_jobs.frame or self.session.frame

    @property
    def charted(self) -> bool:
        """Whether there is a plane with a run on it."""
        return self.jobs.plane is not None and self.frame.learning

    @property
    def plane(self) -> Plane:
        assert self.jobs.plane is not None
        return self.jobs.plane

    @property
    def mark(self) -> str:
        landscape = self.jobs.landscape
        if landscape is None or not landscape.plane.same_as(self.plane):
            return "updating…"
        return super().mark or ("preview from a sample" if landscape.sampled else "")

    @property
    def constraint(self) -> str:
        return f"‖{trained_omega(self.frame.features.standardize)}‖ = 1"

    @property
    def separators_name(self) -> str:
        return "perfect separators" if self.frame.run.experiment.penalty else "flat: perfect separators"

    def draw_no_run(self, sketch: Sketch) -> None:
        sketch.message(self.frame.run.experiment.refusal or "")
        self.draw_mark(sketch)

    def notes(self) -> list[Note]:
        """Which plane this is and whose cost, and what else stays true through playback."""
        frame = self.frame
        notes = []
        if frame.pinned:
            notes.append(Note(f"cost of the current run ({describe(frame.settings)})"))
        if self.plane.caption:
            notes.append(Note(self.plane.caption, None, _ALONG_WEIGHTS if self.plane.axes else _BEST_FIT))
        absent = sum(not self.jobs.has_path(pin.run) for pin in frame.pinned)
        if absent:
            notes.append(Note(f"not on this plane: {counted(absent, 'pinned run')} with other features"))
        if frame.run.iterates:
            shown = shown_weights(frame.settings)
            notes.append(Note(f"path of the {shown.name}", None, shown.tip))
        if self.in_figure:  # in the window, the data view has this key
            notes += as_notes(self.run_key())
        return notes

    def summary(self) -> str:
        frame = self.frame
        if not self.charted:
            return frame.run.experiment.refusal or "The cost is being worked out."
        across, up = self.plane.labels
        costs = frame.run.costs
        shown = f"The cost over {across} and {up}"
        if not frame.settings.descends:
            return f"{shown}, with the weights of {frame.run.experiment.model_name}, which cost {number(costs[0], 3)}."
        return (
            f"{shown}, with a path that starts at a cost of {number(costs[0], 3)} "
            f"and is at {number(costs[frame.step], 3)} at step {frame.step:,}."
        )

    def drawn_runs(self) -> list[DrawnRun]:
        return [drawn for drawn in super().drawn_runs() if self.jobs.has_path(drawn.run)]

    def run_key(self) -> list[KeyEntry]:
        shown = [True, *(self.jobs.has_path(pin.run) for pin in self.frame.pinned)]
        return list(compress(super().run_key(), shown))

    def landmarks(self, width: float) -> Iterator[Landmark]:
        """The places worth naming, in a picture that shows this much of the plane."""
        frame = self.frame
        theme = self.theme
        plane = self.plane
        landscape = self.jobs.landscape
        if frame.settings.point_cost.least_at_zero:
            aside = max(plane.origin.max(), -plane.origin.min()) > 0.02 * width
            name = "trivial solution w = 0"
            if aside:
                name += ", off this plane"
            yield Landmark("zero", np.zeros(2), name, Marker(CROSS, 10 * theme.scale, theme.text, theme.card), size=11)
        ending = self.jobs.path(frame.run)[-1]
        bayes = self.bayes.classifier
        diamond = Marker(DIAMOND, 12 * theme.scale, theme.highlight, theme.card)
        if not frame.settings.descends:
            yield Landmark("model", ending, MODELS[frame.settings.model].title, diamond)
        if bayes is not None:
            yield Landmark("bayes", plane.coordinates(frame.features.to_training(bayes.w)), "Naive Bayes", diamond)
        # Where the weights run away the valley is flat but for rounding, and its lowest place means nothing.
        if landscape and landscape.minimum is not None and self._stop.value != "no-minimum":
            is_ending = np.abs(landscape.minimum - ending).max() <= 1e-9 * width
            name = "minimum" if plane.is_whole or is_ending else "lowest here"
            # Large enough to show from behind the step that comes to rest on it.
            yield Landmark("minimum", landscape.minimum, name, Marker(STAR, 21 * theme.scale, theme.text, theme.card))

    def selected_scores(self) -> list[tuple[int, Floats]]:
        """For a few selected points: the label, and each class's score across the plane as a line (c, a, b)."""
        frame = self.frame
        plane = self.plane
        if not 0 < len(frame.selection) <= _MOST_SELECTED:
            return []
        classifiers = map(frame.run.experiment.classifier, (plane.origin, *plane.basis))
        parts = [class_scores(each.scores(frame.data, frame.selection)) for each in classifiers]
        return list(zip(frame.data.labels[frame.selection].tolist(), np.transpose(parts, (2, 1, 0)), strict=True))

    def selection_note(self, count: int) -> KeyEntry:
        points = "point" if count == 1 else "points"
        return f"m = 0 for the selected {points}", (self.theme.highlight, "solid")

    def _offer_planes(self) -> None:
        menu = self.plane_menu
        choice = self.display.plane
        name = self.frame.features.weight_name
        axes = self.jobs.plane.axes if self.jobs.plane else None
        for action in menu.actions():
            if submenu := action.menu():
                submenu.deleteLater()
        menu.clear()
        sizes = np.abs(self.frame.run.trained[-1]).ravel()
        free = np.flatnonzero(choosable(self.frame.run))
        offered = free[strongest(sizes[free], _MOST_OFFERED)].tolist()
        can_choose = len(free) >= 2
        pair = axes or (1, 2)
        if can_choose and not np.isin(pair, free).all():
            pair = (int(free[0]), int(free[1]))
        for axis, title in enumerate(("&Across", "&Up")):
            submenu = menu.addMenu(title)
            submenu.setEnabled(can_choose)
            for index in sorted({*offered, *pair}):
                chosen = with_axis(pair, axis, index)
                ticked = axes is not None and axes[axis] == index
                self._offer(submenu, literal(name(index)), ticked, weights=chosen, best_fit=False)
        if len(sizes) > 2:
            self._offer(
                menu, "The plane that &best holds the path", axes is None, best_fit=axes is not None, weights=pair
            )
            menu.addSeparator()
            self._offer(menu, "Other weights at the &final step", not choice.follow_step, follow_step=False)
            self._offer(menu, "Other weights at the &current step", choice.follow_step, follow_step=True)

    def _offer(self, menu: QMenu, text: str, ticked: bool, **changes: Any) -> None:
        action = menu.addAction(text, partial(self._choose, changes))
        action.setCheckable(True)
        action.setChecked(ticked)

    def _choose(self, changes: dict[str, Any]) -> None:
        self.session.show(plane=replace(self.display.plane, **changes))


def spaced_steps(pixels: Floats) -> Indices:
    """Of a path's early steps, those that are far enough from the one before to be told apart."""
    strides = np.hypot(*np.diff(pixels[:400], axis=0).T)
    return 1 + np.flatnonzero(strides > 3.5)
