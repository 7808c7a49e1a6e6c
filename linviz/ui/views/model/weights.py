"""The weights as named bars."""

import math
import re
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from linviz.app.jobs import Job, Policy
from linviz.core.arrays import Floats
from linviz.core.explain.strongest import strongest, weight_ranges
from linviz.core.explain.term_list import term_label
from linviz.core.models.scores import survivors
from linviz.core.notation import feature_label, number, shortened
from linviz.ui.kit.widgets import check_box, describe
from linviz.ui.plot.axes import round_up
from linviz.ui.plot.bars import Cell, CellPainter, Track
from linviz.ui.plot.mouse import Mouse, Pointer
from linviz.ui.plot.sketch import Sketch
from linviz.ui.views.base import CanvasView
from linviz.ui.views.model.whiskers import Whiskers

_LINE = 16
_ROW = 15  # the least height of a bar
_SCROLLS: dict[int, int] = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1, Qt.Key.Key_PageUp: -10, Qt.Key.Key_PageDown: 10}
# With weights times their spreads, what stands in the bias's place is another number than b.
_AT_THE_MEAN = "score at the mean"
_DEEPEST = 1000  # how far down the order of strength one can scroll


class Panel(NamedTuple):
    """One class's bars. Two classes share a single panel, unless the features are words."""

    label: int | None
    bars: list[tuple[str, float]]
    cell: Cell
    columns: list[int]  # each bar's place in a row of weights


class _Scroll(Mouse):
    def __init__(self, view: "WeightBars") -> None:
        self._view = view

    def wheel(self, at: Pointer, notches: float) -> bool:
        self._view.scroll_by(-math.ceil(abs(notches)) * int(np.sign(notches)))
        return True

    def wants(self, key: QKeyEvent) -> bool:
        return key.key() in _SCROLLS

    def key(self, key: QKeyEvent) -> None:
        self._view.scroll_by(_SCROLLS[key.key()])


class WeightBars(CanvasView):
    def build_plots(self) -> None:
        tip = "Multiply each weight by its feature's standard deviation, so that different units compare fairly"
        self.per_spread = check_box("× spread", tip, lambda on: self.session.show(per_spread=on))
        describe(self.canvas, self.accessibleName(), "The wheel, or Up and Down, moves on to weaker weights.")
        self.plot = self.canvas.plot(framed=False)
        self.plot.mouse = _Scroll(self)
        self.plot.layer(self._draw, key=lambda: (self._made_for, self.reach, self.mark))
        self.panels: list[Panel] = []
        self.whiskers = Whiskers(self)
        self.reach = 1.0  # of the bars
        self.which = ""  # says what was left out
        self.alive = ""  # says how many weights L1 has left
        self._ranges: Job[tuple[float, float]] = self.job()
        self._made_for: object = None
        self._order_for: object = None
        self._epoch = self.frame.epoch
        self._skipped = 0

    def camera(self) -> object:
        return self._skipped

    def restore_camera(self, camera: int) -> None:
        self._skipped = camera
        self.follow()

    def scroll_by(self, rows: int) -> None:
        self._skipped = max(self._skipped + rows, 0)
        self.follow()

    def refresh(self) -> None:
        frame = self.frame
        fair = self.display.per_spread
        self.per_spread.setChecked(fair)
        run = frame.run
        if frame.epoch != self._epoch:
            self._epoch = frame.epoch
            self._skipped = 0
            self.reach = 0.0
        if not frame.learning:
            self.panels = []
            self._made_for = run
            self._ranges.forget()
            return
        self.whiskers.ask(fair)
        made_for = (run, frame.index, frame.data, fair, self.canvas.area, self._skipped, self.whiskers.shown)
        if made_for != self._made_for:
            self._made_for = made_for
            self._arrange(frame.features.scaling.to_standard(frame.weights) if fair else frame.weights)
            self.set_hint("scroll for more" if self.which else "")
        ranges = self._ranges.ask(
            (run, fair), lambda: weight_ranges(run, fair), Policy(run.experiment.is_heavy(), eager=0.02)
        )
        if ranges and self._ranges.fresh:
            bias, omega = np.maximum(ranges, self.whiskers.ranges).tolist()
            # A bias far larger than the weights would flatten them, so its bar is broken instead.
            self.reach = round_up(max(omega, bias) if bias < 3 * omega and not frame.data.is_documents else omega)
        first = 0 if frame.data.is_documents else 1  # past the bias's bar
        longest = max((abs(value) for panel in self.panels for _, value in panel.bars[first:]), default=0)
        if longest >= self.reach:
            self.reach = round_up(longest)

    def summary(self) -> str:
        frame = self.frame
        if not self.panels:
            return frame.run.experiment.refusal or ""
        w = frame.weights[:, 1:]
        strengths = np.abs(w) * frame.features.units
        row, feature = (int(index) for index in np.unravel_index(strengths.argmax(), w.shape))
        weight = w[row, feature]
        if not weight:
            return f"At step {frame.step:,} every weight is 0."
        label = int(weight > 0) if len(w) == 1 else row
        side = "towards" if len(w) == 1 or weight > 0 else "against"
        return (
            f"At step {frame.step:,} the feature that counts most is {self._label(feature)}, "
            f"with the weight {number(weight, 3)}, {side} {frame.data.classes[label]}."
        )

    def _label(self, feature: int) -> str:
        features = self.frame.features
        return term_label(features.names[feature]) if features.terms else feature_label(features.names, feature)

    def _arrange(self, w: Floats) -> None:
        data = self.frame.data
        names = self.frame.features.names
        width, height = (length / self.theme.scale for length in self.canvas.area)
        words = data.is_documents
        features = len(names)
        count = len(data.classes) if words else len(w)
        bias_name = _AT_THE_MEAN if self.display.per_spread else "bias b"
        longest = max(len(bias_name), *(len(self._label(feature)) for feature in range(min(features, 40))))
        self._names = 0 if words else min(max(6.2 * longest + 12, 48), 0.34 * width, 190)
        width -= self._names + 4
        height -= (2 + len(self.whiskers.lines)) * _LINE
        bias_rows = 0 if words else 1  # among words the bias stands in the heading
        # The classes' panels fill bands, from left to right.
        most_across = max(int(width // (105 if words else 58)), 1)
        most_bands = max(int(height // (_LINE + _ROW * (1 + bias_rows))), 1)
        bands = min(math.ceil(count / most_across), most_bands)
        across = min(math.ceil(count / bands), most_across)
        band = height / bands
        rows = min(max(int((band - _LINE) // _ROW) - bias_rows, 1), features)
        self._row = (band - _LINE) / (rows + bias_rows)
        skipped = min(self._skipped, min(features, _DEEPEST) - rows)
        self._skipped = skipped

        self.panels = []
        for k in range(min(count, across * bands)):
            if words:
                columns = [1 + word for word in self._words(w, k, skipped + rows)[skipped:]]
                labels = [shortened(names[column - 1], 30) for column in columns]
            else:
                chosen = self._features(skipped, rows)
                columns = [0, *(1 + feature for feature in chosen)]
                labels = [bias_name, *map(self._label, chosen)]
            row = w[k] if len(w) > 1 else w[0]  # two classes' words come from the two ends of one row
            bars = list(zip(labels, row[columns].tolist(), strict=True))
            down, along = divmod(k, across)
            cell = Cell(4 + self._names + along * width / across, down * band, width / across - 8, band)
            self.panels.append(Panel(k if count > 1 else None, bars, cell, columns))
        self._biases = w[:, 0].tolist()
        self.which = self._left_out(rows, count)
        shrinks = self.frame.settings.descends and self.frame.settings.penalty.l1
        self.alive = f"{survivors(w):,} of {w[:, 1:].size:,} weights not 0" if shrinks else ""

    def _left_out(self, rows: int, classes: int) -> str:
        """Which part is on show, if so many rows in the panels are not all."""
        features = len(self.frame.features.names)
        parts = []
        if rows < features:
            ranks = f"ranks {self._skipped + 1}–{self._skipped + rows}" if self._skipped else f"strongest {rows}"
            noun = "words" if self.frame.data.is_documents else "features"
            parts.append(f"{ranks} of {features:,} {noun}")
        if len(self.panels) < classes:
            parts.append(f"{len(self.panels)} of {classes} classes fit")
        return ", ".join(parts)

    def _words(self, w: Floats, label: int, count: int) -> list[int]:
        """Those that most favour a class."""
        if len(w) == 1:  # it is the second class's score, so the first class's words are at its other end
            w = np.vstack([-w, w])
        towards = w[label, 1:]
        return [n for n in strongest(towards, count).tolist() if towards[n] > 0]

    def _features(self, skipped: int, rows: int) -> list[int]:
        """All of them in order, or the strongest. The last step decides, so that the rows stay put in playback."""
        frame = self.frame
        run = self.frame.run
        if rows == len(frame.features.names):
            return list(range(rows))
        if self._order_for is not run:
            strength = np.abs(frame.features.scaling.to_standard(run.final)[:, 1:]).max(axis=0)
            self._order_for = run
            self._order = np.argsort(-strength, kind="stable")
        return list(self._order[skipped : skipped + rows].tolist())

    def _draw(self, sketch: Sketch) -> None:
        if not self.panels:
            sketch.message(self.frame.run.experiment.refusal or "")
            return
        cells = CellPainter(sketch)
        words = self.frame.data.is_documents
        for panel in self.panels:
            if words:
                self._draw_words(cells, panel)
            else:
                self._draw_features(cells, panel)
        if self.display.per_spread:
            units = "weight × standard deviation"
        else:
            units = "weight per use" if words else "weight in the data’s units"
        ranked = " (by weight × spread at the last step)" if self.which and not words else ""
        wordings = [" · ".join(filter(None, (units, self.which + ending))) for ending in (ranked, "")]
        wordings.append(self.which or units)
        if self.alive:
            wordings = [*(f"{self.alive} · {wording}" for wording in wordings), self.alive]
        cells.note(cells.line_at(self.panels[-1].cell.bottom + _LINE), *wordings, align=0.5)
        for line, text in enumerate(self.whiskers.lines, 2):
            cells.note(cells.line_at(self.panels[-1].cell.bottom + line * _LINE), text, align=0.5)
        self.draw_mark(sketch)

    @property
    def _label_name(self) -> str:
        """Nothing, if the data gave it none."""
        name = self.frame.data.label_name
        return "" if re.fullmatch(r"label|column \d+", name) else shortened(name, 20)

    def _outcome(self, label: int) -> str:
        return " = ".join(filter(None, (self._label_name, shortened(self.frame.data.classes[label], 24))))

    def _draw_features(self, cells: CellPainter, panel: Panel) -> None:
        theme = self.theme
        classes = self.frame.data.classes
        span = (-self.reach, self.reach)
        heading = panel.cell._replace(height=_LINE)
        track = Track.within(panel.cell, *span)
        if panel.label is None:
            half = (track.right - track.left) / 2
            for label, name in enumerate(classes):
                name = shortened(name, 24)
                outcome = self._outcome(label)
                text = next((t for t in (f"towards {outcome}", outcome) if cells.measure(t) + 18 <= half), name)
                room = min(cells.measure(text) + 14, half - 4)
                left = track.place(0) + (4 if label else -room - 4)
                cells.class_name(Cell(left, heading.top, room, _LINE), label, text)
        else:
            cells.class_name(heading.inset(0, -6), panel.label, classes[panel.label], bold=heading.width > 80)
            if panel is self.panels[0] and self._label_name:
                cells.text(heading._replace(left=2, width=self._names - 4), f"{self._label_name}:", 1, theme.muted)
        for row, (name, value) in enumerate(panel.bars):
            cell = heading._replace(top=heading.bottom + row * self._row, height=self._row)
            if cell.left == self.panels[0].cell.left:
                acts = row > 0 and any(each.bars[row][1] for each in self.panels)
                cells.text(cell._replace(left=2, width=self._names - 4), name, 1, None if acts else theme.muted)
            cells.bar(cell, value, span, theme.class_colour(int(value > 0) if panel.label is None else panel.label))
            self.whiskers.draw(cells, cell, span, panel.columns[row])
        self._draw_ticks(cells, panel, track)

    def _draw_words(self, cells: CellPainter, panel: Panel) -> None:
        label = panel.label or 0
        classes = self.frame.data.classes
        two = len(classes) == 2
        heading = panel.cell._replace(height=_LINE)
        names = min(0.45 * panel.cell.width, 110)
        span = (0, -self.reach if two and label == 0 else self.reach)
        bias_name = "mean score" if self.display.per_spread else "bias"
        bias = "" if two and label == 0 else f"{bias_name} {number(self._biases[0 if two else label], 3)}"
        room = cells.measure(bias) + 4 if heading.width > 130 else 0
        # Every heading names the label, or none does.
        widest = max(cells.measure(self._outcome(each), bold=True) for each in range(len(classes)))
        fits = widest + 14 + cells.measure(f"{bias_name} −0.000") <= heading.width
        cells.class_name(heading.inset(0, room), label, self._outcome(label) if fits else classes[label], bold=True)
        if room:
            cells.note(heading, bias, align=1)
        for row, (name, value) in enumerate(panel.bars):
            cell = heading._replace(top=heading.bottom + row * self._row, height=self._row)
            cells.text(cell._replace(width=names - 4), name, 1)
            cells.bar(cell.inset(names), value, span, self.theme.class_colour(label))
            self.whiskers.draw(cells, cell.inset(names), span, panel.columns[row])
        if not panel.bars:
            cells.note(heading._replace(top=heading.bottom), "no word favours it", align=0.5)
        self._draw_ticks(cells, panel, Track.within(panel.cell.inset(names), *span))

    def _draw_ticks(self, cells: CellPainter, panel: Panel, track: Track) -> None:
        if panel.cell.top == self.panels[-1].cell.top:
            cell = Cell(track.left, panel.cell.bottom, track.right - track.left, _LINE - 2)
            ticks = [(1.0, track.high), (0.0, track.low)]  # how far along each stands, and its value
            if track.low:
                ticks.append((0.5, 0.0))
            room = cell.width
            for align, value in ticks:
                text = number(value, 3)
                room -= cells.measure(text, 10) + 4
                if room > 0:
                    cells.text(cell, text, align, self.theme.muted, 10)
