"""Rows of controls that each show one setting and edit it."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QSizePolicy, QSpacerItem, QToolButton, QVBoxLayout, QWidget

from linviz.app.session import Session
from linviz.core.training.study import Study
from linviz.ui.widgets import Choice, Field, LogSlider, check_box, describe, label, one_number


class Form(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(0, 0, 0, 0)
        self.column.setSpacing(3)
        self._updates: list[Callable[[Study], object]] = []

    def sync(self, study: Study) -> None:
        for update in self._updates:
            update(study)

    def on_sync(self, update: Callable[[Study], object]) -> None:
        self._updates.append(update)

    def heading(self, text: str) -> None:
        self.gap()
        self.column.addWidget(label(text, "heading"))

    def gap(self) -> None:
        """Air that is given up first when the window is low."""
        self.column.addSpacerItem(QSpacerItem(0, 16, QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Maximum))

    def row(self, *widgets: QWidget, stretch: tuple[int, ...] = (3, 2)) -> None:
        row = QHBoxLayout()
        row.setSpacing(5)
        for widget, share in zip(widgets, stretch, strict=False):
            row.addWidget(widget, share)
        self.column.addLayout(row)

    def part(self) -> "Form":
        """A group of rows that can be hidden or disabled together."""
        part = Form(self.session)
        self.column.addWidget(part)
        self.on_sync(part.sync)
        return part

    def folded(self, title: str) -> "Form":
        button = QToolButton()
        button.setText(title)
        button.setObjectName(title.lower().replace(" ", "-"))
        button.setProperty("role", "flat")
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        button.setArrowType(Qt.ArrowType.RightArrow)
        describe(button, title, "Show or hide these settings")
        self.column.addWidget(button)
        part = self.part()
        part.hide()

        def toggle() -> None:
            part.setVisible(part.isHidden())
            button.setArrowType(Qt.ArrowType.RightArrow if part.isHidden() else Qt.ArrowType.DownArrow)

        button.clicked.connect(toggle)
        return part

    def choice(self, name: str, title: str, titles: Mapping[str, str], tip: str, **also: Any) -> Choice:
        """`also` are settings that go with any new choice."""
        choice = Choice(titles)
        self._name(choice, name, title, tip)
        choice.chosen.connect(lambda key: self.session.set(title, **{name: key}, **also))
        self.on_sync(lambda study: choice.show_key(getattr(study.settings, "rule" if name == "step_rule" else name)))
        return choice

    def field(self, name: str, title: str, tip: str, accept: Callable[[str], object] | None = None) -> Field:
        field = Field(accept or (lambda text: self.session.set(title, False, **{name: one_number(text)})))
        field.refused.connect(self.session.refused)
        field.setMinimumWidth(48)
        self._name(field, name, title, tip)
        if accept is None:
            self.on_sync(lambda study: field.show_number(getattr(study.settings, name)))
        return field

    def number(self, name: str, title: str, tip: str) -> None:
        field = self.field(name, title, tip)
        self.row(self.caption(title, field), field)

    def slider(self, name: str, title: str, tip: str, slider: LogSlider, kind: type = float) -> None:
        self.number(name, title, tip)
        self._name(slider, f"{name}_slider", title, tip)
        slider.slid.connect(lambda value: self.session.set(title, slider.isSliderDown(), **{name: kind(value)}))
        slider.sliderReleased.connect(lambda: self.session.document.commit(title))

        def show(study: Study) -> None:
            # Several notches can round to one value, and snapping back would trap the arrow keys.
            if kind(slider.number) != getattr(study.settings, name):
                slider.show_number(getattr(study.settings, name))

        self.on_sync(show)
        self.column.addWidget(slider)

    def switch(self, name: str, title: str, tip: str) -> QCheckBox:
        box = check_box(title, tip, lambda on: self.session.set(title.split("  ")[0], **{name: on}))
        box.setObjectName(name)
        self.on_sync(lambda study: box.setChecked(getattr(study.settings, name)))
        self.column.addWidget(box)
        return box

    @staticmethod
    def caption(title: str, control: QWidget) -> QWidget:
        caption = label(title)
        caption.setToolTip(control.toolTip())
        return caption

    @staticmethod
    def _name(widget: QWidget, name: str, title: str, tip: str) -> None:
        widget.setObjectName(name)
        describe(widget, title, tip)
