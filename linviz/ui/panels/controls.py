"""The settings of the run."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QColor
from PySide6.QtWidgets import QPushButton, QWidget

from linviz.app.session import Session
from linviz.core.notation import numbers, parse_numbers
from linviz.core.training.availability import unavailable
from linviz.core.training.settings import SETTINGS
from linviz.core.training.study import Study
from linviz.ui.panels.form import Form
from linviz.ui.panels.formula import Formula
from linviz.ui.panels.scale import add_scale
from linviz.ui.theme import Theme
from linviz.ui.widgets import Choice, check_box, describe, label, one_number, plain_tip

_MOST_TYPED = 200  # weights
_START_ROOM = 20  # characters


def _brief(weights: Sequence[float]) -> str:
    """With as many digits as the field has room for. Large weights nearly cancel, so they keep theirs."""
    texts = [numbers(weights, digits) for digits in ((6, 3, 2) if max(map(abs, weights)) < 100 else (6,))]
    return next((text for text in texts if len(text) <= _START_ROOM), texts[len(texts) // 2])


class Controls(Form):
    def __init__(self, session: Session, theme: Theme, new_start: QAction) -> None:
        super().__init__(session)
        self._theme = theme
        self._explained: object = None
        self._limit = 10.0

        self.column.addWidget(label("Cost", "heading"))
        self._cost = self.choice("cost")
        self.column.addWidget(self._cost)
        self.formula = Formula(session, theme)
        self.column.addWidget(self.formula)

        self._descent = self.part()
        self._add_optimizer(self._descent, new_start)
        self._add_regularization(self._descent)
        self.gap()
        more = self.folded("More settings")
        for name in SETTINGS:
            if not self.findChild(QWidget, name):
                more.add(name)
        add_scale(self.folded("Scale the weights"))
        self.column.addStretch()

        self.on_sync(self._explain)
        session.document.changed.connect(self._follow)
        self._followed: object = None
        self._follow()

    def _follow(self) -> None:
        study = self.session.study
        # Dragging a point changes the study many times a second, and none of the settings.
        followed = (study.settings, study.shape, study.settings.start is None and id(study.data))
        if followed != self._followed:
            self._followed = followed
            self.sync(study)

    def restyle(self, theme: Theme) -> None:
        self._theme, self._explained = theme, None
        self.formula.restyle(theme)
        self.sync(self.session.study)

    def _add_optimizer(self, form: Form, new_start: QAction) -> None:
        form.heading("Optimizer")
        self._optimizer, self._rule = form.choice("optimizer", step_rule=None), form.choice("step_rule")
        form.column.addWidget(self._optimizer)
        form.add("step_length")
        form.add("steps")
        form.row(form.caption("Step rule", self._rule), self._rule, stretch=(2, 3))
        batches = form.part()
        batches.add("batch")
        batches.add("shuffle")
        form.on_sync(lambda study: batches.setVisible(study.settings.method.uses_batches))

        tip = f"{SETTINGS['start'].help}. Leave it empty for the seed's own."
        start = form.field(
            "start", "Start", tip, lambda text: self.session.set("Start", start=parse_numbers(text) or None)
        )
        button = QPushButton("New")
        for part in (start, button):
            part.setProperty("role", "narrow")
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        describe(button, "New random start")
        button.clicked.connect(new_start.trigger)
        form.row(form.caption("Start", start), start, button, stretch=(0, 1, 0))

        def show_start(study: Study) -> None:
            rows, width = study.shape
            typable = rows * width <= _MOST_TYPED
            start.setPlaceholderText("random" if study.settings.start is None else f"{rows * width:,} weights")
            written = study.settings.start
            if written is None and typable and len(study.data) <= 50_000:
                written = tuple(study.experiment().start().ravel())
            start.show_text(_brief(written) if written and typable else "")
            start.setToolTip(plain_tip(tip) + (plain_tip(f"Now {numbers(written, 8)}") if written and typable else ""))

        form.on_sync(show_start)

    def _add_regularization(self, form: Form) -> None:
        form.heading("Regularization")
        form.add("lam")
        form.add("unit_norm")

        def stop_at(limit: float | None) -> None:
            self.session.set("Early stopping", max_norm=limit)

        tip = SETTINGS["max_norm"].help
        box = check_box("Stop at ‖w‖ >", tip, lambda on: stop_at(self._limit if on else None))
        box.setObjectName("early_stopping")
        limit = form.field("max_norm", "Limit on ‖w‖", tip, lambda text: stop_at(one_number(text)))
        limit.returnPressed.connect(lambda: None if limit.is_changed else stop_at(self._limit))
        form.row(box, limit)

        def show_limit(study: Study) -> None:
            self._limit = study.settings.max_norm or self._limit
            box.setChecked(study.settings.max_norm is not None)
            limit.show_number(self._limit)

        form.on_sync(show_limit)

    def _explain(self, study: Study) -> None:
        """Grey the choices that will not work, with the reason. Choosing one anyway brings up its remedies."""
        settings, shape = study.settings, study.shape
        self.formula.sync()
        explained = (settings.cost, settings.optimizer, settings.rule, settings.model, shape)
        if explained == self._explained:
            return
        self._explained = explained
        counted = not settings.descends
        self._descent.setEnabled(not counted)
        self._descent.setToolTip(plain_tip("Naive Bayes counts its weights, so it takes no steps." * counted))
        plain = replace(settings, start=None)
        for choice, name, base in (
            (self._cost, "cost", plain),
            (self._optimizer, "optimizer", replace(plain, step_rule=None)),
            (self._rule, "step_rule", plain),
        ):
            for index in range(choice.count()):
                self._grey(choice, index, unavailable(replace(base, **{name: choice.itemData(index)}), shape))

    def _grey(self, choice: Choice, index: int, reason: str | None) -> None:
        colour = self._theme.faded(self._theme.muted, 0.3) if reason else self._theme.text
        choice.setItemData(index, QColor(colour), Qt.ItemDataRole.ForegroundRole)
        choice.setItemData(index, plain_tip(reason or ""), Qt.ItemDataRole.ToolTipRole)
