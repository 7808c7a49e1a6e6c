"""The import dialog's controls, which edit a ReadOptions and show what the reader made of it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QVBoxLayout, QWidget

from linviz.core.notation import counted, shortened
from linviz.files.tables import ReadOptions, Survey
from linviz.files.tables.labels import label_key
from linviz.ui.filing.read_attempt import Attempt, is_workbook
from linviz.ui.filing.tick_list import TickList
from linviz.ui.prompts import ask_text
from linviz.ui.widgets import Choice, describe

_LAYOUTS = {"rows": "A point in each row", "columns": "A point in each column"}
_ENCODINGS = {
    "utf-8": "UTF-8, or as marked",
    "utf-16": "UTF-16 (Unicode text)",
    "cp1252": "Western (Windows)",
    "mac-roman": "Western (Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
}


class ImportChoices(QWidget):
    changed = Signal()  # `options`

    def __init__(self, source: Path | str, options: ReadOptions) -> None:
        super().__init__()
        self.options = options
        self._survey = Survey()
        # By their keys, the name and size of each class that has turned up under the present label.
        self._classes: dict[str, tuple[str, str]] = {}
        self.sheet, self.label, self.text = Choice(), Choice(), Choice()
        self.layout_choice = Choice(_LAYOUTS)
        encoding = options.encoding or "utf-8"
        self.encoding = Choice({**_ENCODINGS, encoding: _ENCODINGS.get(encoding, encoding)})
        self.encoding.show_key(encoding)
        self.features = TickList("&Features", "Tick the columns to learn from. The first two go on the canvas.")
        self.classes = TickList("&Classes", "Tick the classes to keep. With two, the first is −1 and the second is +1.")
        self.add_class = self.classes.add_button("+", "Name a class that is not listed")

        self._folder = isinstance(source, Path) and source.is_dir()
        form = QFormLayout()
        for title, choice, tip, wanted in (
            ("&Sheet", self.sheet, "The sheet that holds the table", is_workbook(source)),
            (
                "&Encoding",
                self.encoding,
                "How the text is stored",
                isinstance(source, Path) and not is_workbook(source),
            ),
            ("La&yout", self.layout_choice, "Whether a point is a row or a column", not self._folder),
            ("&Label", self.label, "The column that gives each point's class", not self._folder),
            ("&Text", self.text, "A column of documents, whose words are then the features", not self._folder),
        ):
            describe(choice, title.replace("&", ""), tip)
            form.addRow(title, choice)
            form.setRowVisible(choice, wanted)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(form)
        column.addWidget(self.features, 1)
        column.addWidget(self.classes, 1)
        self.features.setVisible(not self._folder)

        self.sheet.chosen.connect(lambda sheet: self._start_over(sheet=sheet, layout=None))
        self.encoding.chosen.connect(lambda encoding: self._start_over(encoding=encoding))
        self.layout_choice.chosen.connect(lambda layout: self._start_over(layout=layout))
        self.label.chosen.connect(self._choose_label)
        self.text.chosen.connect(self._choose_text)
        self.features.changed.connect(self._choose_features)
        self.classes.changed.connect(lambda: self._change(classes=self.classes.ticked))
        self.add_class.clicked.connect(self._ask_class)

    @property
    def lacking(self) -> str | None:
        """What must be ticked before there is anything to read."""
        if self.options.features == ():
            return "Tick at least one feature, or choose a text column."
        return "Tick the classes to keep." if self.options.classes == () else None

    def show_attempt(self, read: Attempt) -> None:
        survey, options = read.survey, self.options
        if survey.label and self._survey.label not in (None, survey.label):
            self._classes.clear()
        self._survey = survey
        names = {column.name: shortened(column.name, 60) for column in survey.columns}
        label, text = survey.label or options.label, survey.text or options.text
        for choice, titles, key in (
            (self.sheet, {sheet: sheet for sheet in survey.sheets}, survey.sheet),
            (self.label, names, label),
            (self.text, {"": "None", **names}, text or ""),
        ):
            if list(titles) != [choice.itemData(index) for index in range(choice.count())]:
                choice.offer(titles)
            choice.show_key(key)
            choice.setEnabled(bool(titles))
        self.layout_choice.show_key(survey.layout)
        kinds = {c.name: "" if c.kind == "numbers" else c.kind for c in survey.columns if c.name != label}
        self.features.offer(kinds, [name for name in used_features(read) or options.features or () if name in kinds])
        self._show_classes(read)

    def _show_classes(self, read: Attempt) -> None:
        for name in (*read.survey.classes, *(self.options.classes or ())):
            self._classes.setdefault(label_key(name), (name, ""))
        kept = self.options.classes
        if read.table:
            data = read.table.data
            for name, count in zip(data.classes, data.counts.tolist(), strict=True):
                self._classes[label_key(name)] = (name, counted(count, data.noun))
            kept = kept or data.classes
        keys = self._classes if kept is None else dict.fromkeys(map(label_key, kept))
        self.classes.offer(dict(self._classes.values()), [self._classes[key][0] for key in keys])

    def _change(self, **changes: Any) -> None:
        self.options = replace(self.options, **changes)
        self.changed.emit()

    def _start_over(self, **changes: Any) -> None:
        """The columns are about to be others."""
        self._classes.clear()
        self._change(label=None, features=None, text=None, classes=None, **changes)

    def _choose_label(self, label: str) -> None:
        self._classes.clear()
        features = tuple(name for name in self.features.ticked if name != label) if self.options.features else ()
        text = None if self.text.currentData() == label else self.options.text
        self._change(label=label, classes=None, features=features or None, text=text)

    def _choose_text(self, text: str) -> None:
        if text and text == self.label.currentData():
            self._classes.clear()
            self._change(text=text, features=None, label=None, classes=None)
        else:
            self._change(text=text or None, features=None, label=self.label.currentData())

    def _choose_features(self) -> None:
        # The label is fixed too, or an unticked column could take its place.
        self._change(features=self.features.ticked, text=None, label=self.label.currentData())

    def _ask_class(self) -> None:
        """Until a table has been read to its end, only the classes at its top are known."""
        ask_text(self, "Keep another class", "Its label, as the table has it:", "", self._add_class)

    def _add_class(self, name: str) -> None:
        if name.strip() and label_key(name) not in map(label_key, self.classes.ticked):
            self._change(classes=(*self.classes.ticked, name.strip()))


def used_features(read: Attempt) -> tuple[str, ...]:
    """The names of their columns. One that is empty at the top of the table is known only at the end."""
    if read.table and not read.survey.text and set(read.table.data.features) > set(read.survey.features):
        return read.table.data.features
    return read.survey.features
