"""Which classes are taken for which, at the current step."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from linviz.app.frame import Frame
from linviz.app.jobs import Derived
from linviz.core.analysis.confusion import confused_rows, confusions
from linviz.core.arrays import Indices
from linviz.core.notation import counted, shortened
from linviz.core.work import Work, part
from linviz.ui.plot.bars import Cell, CellPainter
from linviz.ui.plot.mouse import ARROWS, Mouse, Pointer
from linviz.ui.plot.sketch import Sketch
from linviz.ui.theme import mix
from linviz.ui.views.base import CanvasView
from linviz.ui.views.buttons import trigger
from linviz.ui.widgets import check_box, describe

_LINE = 15
_SIDES = ("Training", "Held out")
_SELECTING = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_TIP = (
    "A row for each true class and a column for each predicted one; a tie counts as an error. Click a cell to select "
    "its points, or press Down, steer with the arrows and press Enter."
)


class Tally(NamedTuple):
    frame: Frame  # that was counted
    counts: Indices  # training and held out × true × predicted


class Spot(NamedTuple):
    side: int
    true: int
    predicted: int


def _tally(frame: Frame) -> Work[Tally]:
    return Tally(frame, (yield from part(confusions(frame.run.experiment, frame.classifier), 0.0, 1.0)))


class _PickCell(Mouse):
    def __init__(self, view: "ConfusionView") -> None:
        self._view = view
        self._steering = False

    def hover(self, at: Pointer | None) -> None:
        self._steering = False
        self._view.point_at(at and self._view.spot_at(*at.pixel / self._view.theme.scale))

    def click(self, at: Pointer) -> None:
        self.hover(at)
        self._view.select_spot()

    def wants(self, key: QKeyEvent) -> bool:
        # Left and Right step through the run until Up or Down brings out the cursor.
        keys = (*ARROWS, *_SELECTING, Qt.Key.Key_Escape) if self._steering else (Qt.Key.Key_Up, Qt.Key.Key_Down)
        return self._view.tally is not None and key.key() in keys

    def key(self, key: QKeyEvent) -> None:
        view, spot = self._view, self._view.spot
        self._steering = key.key() != Qt.Key.Key_Escape
        if key.key() in _SELECTING:
            view.select_spot()
        elif not self._steering or spot is None or view.tally is None:
            view.point_at(Spot(0, 0, 0) if self._steering else None)
        else:
            (across, down), (sides, count, _) = ARROWS[key.key()], view.tally.counts.shape
            side, predicted = divmod((spot.side * count + spot.predicted + across) % (sides * count), count)
            view.point_at(Spot(side, (spot.true + down) % count, predicted))


class ConfusionView(CanvasView):
    def build_plots(self) -> None:
        self.set_hint("click a cell")
        tip = "Keep some points out of training, and count them apart"
        self.tools = self.hold_out = check_box("hold out", tip, lambda _: trigger(self, "hold-out"))
        describe(self.canvas, self.accessibleName(), _TIP)
        self.plot = self.canvas.plot(framed=False)
        self.plot.mouse = _PickCell(self)
        self.plot.layer(self._draw_matrices, key=lambda: (self._drawn(), self.frame.data.classes))
        self.plot.layer(self._draw_caption)
        self.tally: Tally | None = None
        self.spot: Spot | None = None  # under the mouse or the keyboard's cursor
        self._counted: Derived[Tally] = self.derived()
        self._asked: Frame | None = None
        self._selected: Derived[Indices] = Derived(self.session.jobs, self._take_selection)
        self._derived.append(self._selected)
        self._selecting = self.frame.data

    @property
    def mark(self) -> str:
        tally, frame = self.tally, self.frame
        if tally and (tally.frame.run, tally.frame.index) != (frame.run, frame.index):
            return f"counted at step {tally.frame.step:,}, updating…"
        return super().mark

    def refresh(self) -> None:
        frame, asked = self.frame, self._asked
        self.hold_out.setChecked(frame.study.settings.holdout > 0)
        if not frame.learning:
            self._counted.forget()
        # A count in hand is left to finish, or on many points playback would never let one end.
        elif not (self._counted.job.busy and asked and asked.epoch == frame.epoch):
            self._asked = frame
            self._counted.ask((frame.run, frame.index), lambda: _tally(frame), frame.experiment.is_heavy(), eager=0.05)
        tally = self._counted.value
        suits = tally and tally.frame.epoch == frame.epoch and tally.frame.features.shape == frame.features.shape
        self.tally = tally if suits else None
        if self.spot and not (self.tally and (np.array(self.spot) < self.tally.counts.shape).all()):
            self.spot = None

    def point_at(self, spot: Spot | None) -> None:
        if spot != self.spot:
            self.spot = spot
            self.canvas.redraw()

    def select_spot(self) -> None:
        if self.spot is None or self.tally is None:
            self.session.select([])
            return
        frame = self.frame
        work = confused_rows(frame.experiment, self.tally.frame.classifier, self.spot)
        self._selecting = frame.data
        self._selected.ask(object(), lambda: work, frame.experiment.is_heavy(), eager=0.05)
        self._take_selection()

    def _take_selection(self) -> None:
        if self._selected.fresh and self._selected.value is not None and self._selecting is self.frame.data:
            self.session.select(self._selected.value)

    def cell(self, spot: Spot) -> Cell:
        assert self.tally is not None
        sides, count, _ = self.tally.counts.shape
        width, height = (length / self.theme.scale for length in self.canvas.area)
        down = min((height - 3 * _LINE) / count, 90)
        longest = max(len(name) for name in self.frame.data.classes)
        names = min(24 + 6.5 * longest, 0.2 * width, 150) if down >= 10 else 14
        across = min((width - names - 4 - 12 * (sides - 1)) / sides / count, max(2 * down, 110))
        left = (width + names - 4 - sides * count * across - 12 * (sides - 1)) / 2
        left += spot.side * (count * across + 12) + spot.predicted * across
        return Cell(left, 2 * _LINE + spot.true * down, across, down)

    def spot_at(self, x: float, y: float) -> Spot | None:
        for side, counts in enumerate(self.tally.counts if self.tally else ()):
            first = self.cell(Spot(side, 0, 0))
            true, predicted = int((y - first.top) // first.height), int((x - first.left) // first.width)
            if 0 <= true < len(counts) and 0 <= predicted < len(counts):
                return Spot(side, true, predicted)
        return None

    def caption(self) -> tuple[str, ...]:
        """About the cell that is pointed at, or else how to read the matrix; in a long and a short wording."""
        if self.tally is None or self.mark:
            return (self.mark,)
        counts = self.tally.counts
        if self.spot:
            side, true, predicted = self.spot
            return (self._describe(true, predicted, int(counts[side, true, predicted])),)
        errors = counts.sum(axis=0) * ~np.eye(counts.shape[1], dtype=bool)
        true, predicted = divmod(int(errors.argmax()), len(errors))
        worst = f" · most often {self._describe(true, predicted, int(errors.max()))}"
        short = "rows: true · columns: predicted"
        long = "rows: true class · columns: predicted class"
        return (long + worst, short + worst, long, short) if len(errors) > 4 and errors.any() else (long, short)

    def _describe(self, true: int, predicted: int, count: int) -> str:
        one, other = (shortened(self.frame.data.classes[k], 18) for k in (true, predicted))
        return f"{one} {'rightly predicted' if true == predicted else f'taken for {other}'}: {counted(count, 'point')}"

    def _drawn(self) -> object:
        return (self.tally.counts.shape, self.tally.counts.tobytes()) if self.tally else self.frame.run

    def _draw_matrices(self, sketch: Sketch) -> None:
        if self.tally is None:
            sketch.message(self.frame.run.experiment.refusal or "Counting…")
            return
        cells, classes, first = CellPainter(sketch), self.frame.data.classes, self.cell(Spot(0, 0, 0))
        names = min(max(cells.measure(shortened(name, 40)) for name in classes) + 18, first.left - 2)
        for k, name in enumerate(classes):
            row = Cell(first.left - names, first.top + k * first.height, names - 3, first.height)
            if first.height >= 10:
                cells.class_name(row, k, name)
            else:
                cells.marker(first.left - 6, row.top + row.height / 2, k, min(first.height, 5.9))
        for side, counts in enumerate(self.tally.counts):
            self._draw_matrix(cells, side, counts)

    def _draw_matrix(self, cells: CellPainter, side: int, counts: Indices) -> None:
        theme, first, count = self.theme, self.cell(Spot(side, 0, 0)), len(counts)
        whole = first._replace(width=count * first.width, height=count * first.height)
        right, total, title = int(counts.trace()), int(counts.sum()), _SIDES[side]
        share = "100%" if right == total else f"{min(round(100 * right / total, 1), 99.9):g}%"
        wordings = (f"{title}: {right:,} of {total:,} right ({share})", f"{title}: {share} right", f"{title}: {share}")
        cells.note(whole._replace(top=0, height=_LINE), *wordings, align=0.5, colour=theme.text)
        for k, name in enumerate(self.frame.data.classes):
            heading = Cell(first.left + k * first.width, _LINE, first.width, _LINE)
            if first.width >= 44:
                spare = max(first.width - cells.measure(shortened(name, 40)) - 15, 0)
                cells.class_name(heading.inset(spare / 2), k, name)
            else:
                cells.marker(heading.left + first.width / 2, 1.5 * _LINE, k, min(first.width - 1, 8))
        cells.fill(whole, theme.faded(theme.border, 0.75))
        size = min(int(first.height), 13 if first.height < 50 else 18)
        gap, shares = min(first.height / 12, 1), counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        for true, predicted in np.argwhere(counts >= (count > 6)).tolist():
            cell = first._replace(left=first.left + predicted * first.width, top=first.top + true * first.height)
            value = int(counts[true, predicted])
            if value:
                colour = theme.height_colour(1) if true == predicted else theme.accent
                tint = mix(theme.card, colour, 0.2 + 0.45 * shares[true, predicted] ** 0.5)
                cells.fill(Cell(cell.left + gap, cell.top + gap, cell.width - 2 * gap, cell.height - 2 * gap), tint)
            text = f"{value:,}"
            fitting = next((s for s in range(size, 7, -1) if cells.measure(text, s) < cell.width - 1), None)
            if fitting:
                cells.text(cell, text, 0.5, None if value else theme.muted, fitting)

    def _draw_caption(self, sketch: Sketch) -> None:
        if self.tally:
            cells, last = CellPainter(sketch), self.tally.counts.shape[1] - 1
            if self.spot:
                cells.outline(self.cell(self.spot), self.theme.highlight)
            line = cells.line_at(self.cell(Spot(0, last, 0)).bottom + 1, _LINE - 1)
            cells.note(line, *self.caption(), align=0.5, colour=self.theme.text if self.spot else None)
