"""Rows of controls that each show one setting and edit it."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QSpacerItem, QToolButton, QVBoxLayout, QWidget

from linviz.app.session import Session
from linviz.core.training.setting_kinds import Number, OneOf, Switch
from linviz.core.training.settings import SETTINGS, Setting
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

    def add(self, name: str) -> None:
        """The plain control for a setting of the table."""
        setting = SETTINGS[name]
        if isinstance(setting.kind, Switch):
            title = f"{setting.title}  {setting.kind.formula}".rstrip()
            box = check_box(title, setting.help, lambda on: self.session.set(setting.title, **{name: on}))
            box.setObjectName(name)
            self.on_sync(lambda study: box.setChecked(getattr(study.settings, name)))
            self.column.addWidget(box)
        elif isinstance(setting.kind, OneOf):
            choice = self.choice(name)
            self.row(self.caption(setting.title, choice), choice, stretch=(0, 1))
        elif isinstance(setting.kind, Number):
            self._number(name, setting, setting.kind)

    def choice(self, name: str, **also: Any) -> Choice:
        """`also` are settings that go with any new choice."""
        setting = SETTINGS[name]
        assert isinstance(setting.kind, OneOf)
        choice = Choice(setting.kind.titles)
        self._name(choice, name, setting.title, setting.help)
        choice.chosen.connect(lambda key: self.session.set(setting.title, **{name: key}, **also))
        self.on_sync(lambda study: choice.show_key(getattr(study.settings, "rule" if name == "step_rule" else name)))
        return choice

    def field(self, name: str, title: str, tip: str, accept: Callable[[str], object]) -> Field:
        field = Field(accept)
        field.refused.connect(self.session.refused)
        field.setMinimumWidth(48)
        self._name(field, name, title, tip)
        return field

    def _number(self, name: str, setting: Setting, kind: Number) -> None:
        title, typed = setting.title, int if kind.whole else float
        field = self.field(
            name, title, setting.help, lambda text: self.session.set(title, False, **{name: one_number(text)})
        )
        self.on_sync(lambda study: field.show_number(getattr(study.settings, name)))
        self.row(self.caption(title, field), field)
        if kind.slider is None:
            return
        zero = not (kind.above or kind.whole)
        slider = LogSlider(kind.slider[0], kind.slider[1], zero)
        self._name(slider, f"{name}_slider", title, setting.help + ". The slider's left end is exactly 0." * zero)
        slider.slid.connect(lambda value: self.session.set(title, slider.isSliderDown(), **{name: typed(value)}))
        slider.sliderReleased.connect(lambda: self.session.document.commit(title))

        def show(study: Study) -> None:
            # Several notches can round to one value, and snapping back would trap the arrow keys.
            if typed(slider.number) != getattr(study.settings, name):
                slider.show_number(getattr(study.settings, name))

        self.on_sync(show)
        self.column.addWidget(slider)

    @staticmethod
    def caption(title: str, control: QWidget) -> QWidget:
        caption = label(title)
        caption.setToolTip(control.toolTip())
        return caption

    @staticmethod
    def _name(widget: QWidget, name: str, title: str, tip: str) -> None:
        widget.setObjectName(name)
        describe(widget, title, tip)
