"""From one point's scores to its probabilities and its loss."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent

from linviz.app.frame import Frame
from linviz.core import limits
from linviz.core.analysis.outputs import Outputs, outputs
from linviz.core.arrays import Floats, dense
from linviz.core.data.dataset import Dataset
from linviz.core.geometry.extent import Extent
from linviz.core.geometry.projection import evenly
from linviz.core.models.classifier import Classifier
from linviz.core.models.scores import class_scores
from linviz.core.notation import number, shortened
from linviz.ui.plot.axes import Axis, round_up
from linviz.ui.plot.bars import CellPainter
from linviz.ui.plot.mouse import ARROWS, Mouse, Pointer
from linviz.ui.plot.sketch import Sketch
from linviz.ui.views.base import CanvasView
from linviz.ui.views.buttons import button
from linviz.ui.views.model.score_table import LINE, ScoreTable
from linviz.ui.widgets import describe

_CANDIDATES = 600  # among which the hardest point is sought
_LEAST_REACH = 4.0
_CURVES = 92  # the least height worth giving them
_TOP = 5.0  # of the curves
_TIP = (
    "“Softmax” names two things. The smooth maximum, log Σ exp(z), is one number a little above the largest score. "
    "Its gradient is the vector of probabilities ŷ = exp(z) ÷ Σ exp(z). Two classes share one score, so the first "
    "stays at 0. Drag a score to try your own, or choose one with Up and Down and change it with Left and Right. "
    "Escape goes back."
)


class _Subject(NamedTuple):
    point: Dataset
    label: int
    caption: str


class _Steer(Mouse):
    def __init__(self, view: "ProbabilitiesView") -> None:
        self._view = view
        self._before: Floats | None = None

    def _class_at(self, at: Pointer | None) -> int | None:
        table = self._view.table
        return table.class_at(*at.pixel / self._view.theme.scale) if table and at else None

    def hover(self, at: Pointer | None) -> None:
        shape = Qt.CursorShape.ArrowCursor if self._class_at(at) is None else Qt.CursorShape.SizeHorCursor
        self._view.canvas.viewport().setCursor(shape)

    def press(self, at: Pointer) -> bool:
        view = self._view
        if not at.left or (label := self._class_at(at)) is None:
            return False
        self._before, view.steered = view.scores if view.own_scores else None, label
        self.drag(at)
        return True

    def drag(self, at: Pointer) -> None:
        if table := self._view.table:
            self._view.try_score(round(table.track.value(at.pixel[0] / self._view.theme.scale), 2))

    def cancel(self) -> None:
        self._view.try_scores(self._before)
        self._view.tried.emit()

    def wants(self, key: QKeyEvent) -> bool:
        # Left and Right step through the run until a score is chosen.
        view = self._view
        keys = (Qt.Key.Key_Up, Qt.Key.Key_Down) if view.steered is None else (*ARROWS, Qt.Key.Key_Escape)
        return view.table is not None and key.key() in keys

    def key(self, key: QKeyEvent) -> None:
        view, (across, down) = self._view, ARROWS.get(key.key(), (0, 0))
        if down and view.table:
            shown = view.table.shown
            view.steered = shown[(shown.index(view.steered) + down) % len(shown) if view.steered in shown else 0]
            view.follow()
        elif across and view.table and view.steered is not None:
            step = view.table.reach / 4 if key.modifiers() & Qt.KeyboardModifier.ShiftModifier else 0.25
            view.try_score(min(max(view.scores[view.steered] + across * step, -1e9), 1e9))
        else:
            view.go_back()


class ProbabilitiesView(CanvasView):
    tried = Signal()  # the user changed a score

    outputs: Outputs | None = None
    table: ScoreTable | None = None
    caption = ""
    steered: int | None = None  # the class whose score the mouse or the keyboard changes
    _own: Floats | None = None

    @property
    def scores(self) -> Floats:
        """Those on show, one for every class; none if there is no point to follow."""
        return self.outputs.scores if self.outputs else np.zeros(0)

    @property
    def own_scores(self) -> bool:
        """Whether the scores on show are the user's rather than the model's."""
        return self._own is not None

    @property
    def remarks(self) -> list[tuple[str, ...]]:
        """What must be said about the numbers, each in a long and a short wording."""
        remarks: list[tuple[str, ...]] = []
        if self.outputs and self.outputs.shift:
            short = "The maximum was subtracted before exp."
            remarks.append(("exp(z) is out of range, so the maximum was subtracted. ŷ is the same.", short))
        if not self.frame.settings.gives_probabilities:
            short = f"The {self.frame.settings.cost} cost gives no probabilities"
            remarks.append((f"{short}: ŷ only ranks the classes.", f"{short}."))
        return remarks

    def build_plots(self) -> None:
        describe(self.canvas, self.accessibleName(), _TIP)
        self.back = button("Use the model's", "Go back from your own scores to the model's (Escape)")
        self.back.clicked.connect(self.go_back)
        self.table_plot, self.curves = self.canvas.plot(framed=False), self.canvas.plot()
        self.table_plot.mouse = _Steer(self)
        self.table_plot.layer(self._draw_table)
        self.curves.x, self.curves.y = Axis("probability ŷ"), Axis("loss")
        self.curves.look_at(Extent(-0.02, 1.02, -0.3, _TOP + 0.3))
        self.curves.layer(self._draw_curves, key=lambda: 0)
        self.curves.layer(self._draw_outputs)
        self.back.setParent(self)
        self.back.hide()
        self._about: object = None
        self._ends_for: object = None
        self._ends: list[Classifier] = []
        self._hardest = 0
        self.session.probe.changed.connect(self.follow)

    def dispose(self) -> None:
        if self._built:
            self.session.probe.changed.disconnect(self.follow)
        super().dispose()

    def camera(self) -> object:
        return self._own

    def restore_camera(self, camera: Floats | None) -> None:
        self.try_scores(camera)

    def try_score(self, score: float) -> None:
        self.try_scores(np.where(np.arange(len(self.scores)) == self.steered, score, self.scores))
        self.tried.emit()

    def go_back(self) -> None:
        self.try_scores(None)
        self.tried.emit()

    def try_scores(self, own: Floats | None) -> None:
        """None goes back to the model's."""
        self._own, self.steered = own, None if own is None else self.steered
        self.follow()

    def refresh(self) -> None:
        frame = self.frame
        about = (frame.epoch, len(frame.data.classes), frame.selection[:1].tolist())
        if about != self._about:
            self._about, self._own, self.steered, self.table = about, None, None, None
        if self._own is not None and len(self._own) != len(frame.data.classes):
            self._own = None
        subject = self._subject()
        if subject is None:
            self.outputs = self.table = self.curves.share = self._own = self.steered = None
            self.table_plot.share = (0, 0, 1, 1)
        else:
            z = _scores(frame.classifier, subject.point) if self._own is None else self._own
            self.outputs = outputs(z, subject.label, frame.settings.point_cost)
            name = shortened(frame.data.classes[subject.label], 20)
            self.caption = f"Your own scores, for a point of class {name}" if self.own_scores else subject.caption
            if self.own_scores and self.table:
                reach = max(self.table.reach, round_up(np.abs(z).max()))
            else:  # the run's two ends keep the axis still during playback
                seen = np.abs([z, *(_scores(end, subject.point) for end in self._ends)]).max()
                reach = round_up(max(1.1 * seen, _LEAST_REACH))
            self._lay_out(self.outputs, reach)
        self.set_hint("" if subject is None or self.own_scores else "drag a score")
        if self.own_scores != (self.tools is not None):
            self.tools = self.back if self.own_scores else None
            self.hint_changed.emit()

    def _subject(self) -> _Subject | None:
        frame, probe = self.frame, self.session.probe.value
        data = frame.data
        if not frame.learning or not len(data):
            return None
        if self._ends_for != (frame.run, data):
            self._ends_for, self._ends = (
                (frame.run, data),
                [frame.run.classifier_at(step) for step in (0, frame.run.steps)],
            )
            rows = evenly(len(data), _CANDIDATES)
            self._hardest = int(rows[self._ends[1].margins(data, rows).argmin()])
        if len(frame.selection):
            row, which = int(frame.selection[0]), "selected" if len(frame.selection) == 1 else "first selected"
        elif probe is not None and len(probe) == len(data.features) and _has_scores(frame, probe):
            name = shortened(data.classes[self.display.label], 20)
            return _Subject(
                data.unlabelled(probe[None]),
                self.display.label,
                f"Under the mouse, taken as {name}: {_inputs(data, probe)}",
            )
        else:
            row, which = self._hardest, "the hardest" if len(data) <= _CANDIDATES else "a hard one"
        point, label = data.subset(np.array([row])), int(data.labels[row])
        what = f"“{shortened(data.texts[row], 160)}”" if data.texts else _inputs(data, data.point(row))
        noun = "Document" if data.texts else "Point"
        return _Subject(point, label, f"{noun} {row + 1:,} ({which}, {shortened(data.classes[label], 20)}): {what}")

    def _lay_out(self, out: Outputs, reach: float) -> None:
        width, height = (length / self.theme.scale for length in self.canvas.area)
        count, around = len(out.scores), LINE * (4 + len(self.remarks)) + 4
        # The curves go below the table, or beside it in a wide pane, and give way in one too small for both.
        beside = width > max(760, 1.6 * height)
        below = not beside and height - around - _CURVES >= 15 * min(count, 4)
        room = height - around - (_CURVES if below else 0)
        rows = min(count, max(int(room // 15), 3))
        row_height = min(
            max((0.55 * height - around if below else room) / rows, 15), 40 if beside or height > 420 else 30
        )
        row_height = max(min(row_height, room / rows), 12)
        most = count if rows == count else rows - 1
        if self.table and self.steered is not None and len(self.table.shown) == most:
            shown = self.table.shown
        else:
            order = np.argsort(-np.where(np.arange(count) == out.label, np.inf, out.scores), kind="stable")
            shown = tuple(sorted(order[:most].tolist()))
        across = 0.62 if beside else 1
        down = (around + rows * row_height) / height if below else 1
        self.table = ScoreTable(width * across, row_height, shown, self.frame.data.classes, reach)
        self.table_plot.share = (0, 0, across, down)
        self.curves.share = (across, 0, 1 - across, 1) if beside else (0, down, 1, 1 - down) if below else None

    def _draw_table(self, sketch: Sketch) -> None:
        if self.outputs is None or self.table is None:
            sketch.message(self.frame.run.experiment.refusal or "")
            return
        cells = CellPainter(sketch)
        cells.text(cells.line_at(0), self.caption, colour=self.theme.highlight if self.own_scores else self.theme.muted)
        steered = None if sketch.vector else self.steered
        self.table.draw(cells, self.theme, self.outputs, self.frame.settings.point_cost, steered)
        for index, wordings in enumerate(self.remarks):
            cells.note(cells.line_at(self.table.bottom + LINE * (2 + index)), *wordings)
        self.draw_mark(sketch)

    def _draw_curves(self, sketch: Sketch) -> None:
        loss = np.linspace(0, np.sqrt(_TOP + 0.3), 70) ** 2
        sketch.line(np.column_stack([np.exp(-loss), loss]), self.theme.accent, 2)
        sketch.line(np.column_stack([1 - np.exp(-loss), loss]), self.theme.muted, 1.5, "dash")
        roomy = sketch.width > 340 * self.theme.scale
        sketch.text((0.05, _TOP), "−log ŷ" + (", own class" if roomy else ""), (0, 0), size=11)
        sketch.text((0.95, _TOP), "−log(1 − ŷ)" + (", other classes" if roomy else ""), (1, 0), size=11)

    def _draw_outputs(self, sketch: Sketch) -> None:
        if out := self.outputs:
            places = np.column_stack([out.probabilities, np.minimum(out.log_losses, _TOP)])
            for (x, y), label in zip(places[out.counted], np.flatnonzero(out.counted).tolist(), strict=True):
                sketch.line([(x, 0), (x, y)], self.theme.class_colour(label), 1)
            if (own := out.log_losses[out.label]) > _TOP:  # its marker waits at the edge
                sketch.text((0.05, _TOP), f"↑ {number(own, 3)}", (0, 0), (0, 14), size=11, bold=True)
            sketch.points(places, np.arange(len(places)), ~out.counted, size=11)
            if not out.counted.all() and self.frame.settings.point_cost.logistic:
                sketch.text((0.5, 0.62 * _TOP), "hollow: not in this loss", colour=self.theme.muted, size=11)


def _scores(classifier: Classifier, point: Dataset) -> Floats:
    return class_scores(classifier.scores(point))[:, 0]


def _has_scores(frame: Frame, inputs: Floats) -> bool:
    """Under the mouse, a term may have no value."""
    return bool((np.abs(dense(frame.features.of_inputs(inputs[None]))) <= limits.MAGNITUDE).all())


def _inputs(data: Dataset, x: Floats) -> str:
    def written(column: int, value: float) -> str:
        if np.isnan(value):
            return "missing"
        return shortened(data.levels[column][int(value)], 16) if column in data.levels else number(value, 3)

    return f"x = ({', '.join(written(*each) for each in enumerate(x[:8].tolist()))}{', …' if len(x) > 8 else ''})"
