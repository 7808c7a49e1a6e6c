"""The figures at the current step. They are exact, or else left out."""

from PySide6.QtWidgets import QGridLayout, QWidget

from linviz.app.frame import Frame
from linviz.app.session import Session
from linviz.core.notation import number, numbers
from linviz.ui.widgets import Ticker, label

_ROWS = {"cost": "Cost", "errors": "Misclassified", "test": "Held out", "bias": "b", "omega": "ω", "norm": "‖ω‖"}
_MOST = 12  # weights in the tooltip


class Readout(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(2)
        grid.setColumnStretch(2, 1)
        self.values = {name: Ticker() for name in ("step", *_ROWS)}
        self._captions = {name: label(title, "muted") for name, title in _ROWS.items()}
        grid.addWidget(label("At step", "heading"), 0, 0, 1, 2)
        grid.addWidget(self.values["step"], 0, 2)
        for row, (name, title) in enumerate(_ROWS.items(), 1):
            wide = len(title) > 4
            grid.addWidget(self._captions[name], row, 0, 1, 1 + wide)
            grid.addWidget(self.values[name], row, 1 + wide, 1, 2 - wide)
            self.values[name].setAccessibleName(title)
            self.values[name].setObjectName(f"readout-{name}")
        session.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        frame = self._session.frame
        for widget in (self._captions["test"], self.values["test"]):
            widget.setVisible(frame.study.settings.holdout > 0)
        if frame.quality == "exact" and frame.learning:
            texts = figures(frame)
        else:
            texts = {"step": "" if frame.quality == "exact" else "computing…"}
        for name, value in self.values.items():
            value.setText(texts.get(name, "–"))


def figures(frame: Frame) -> dict[str, str]:
    run, step, w = frame.run, frame.step, frame.weights
    split = run.experiment.split
    digits = 4 if w.size <= 3 else 3
    texts = {
        "step": f"{step:,}",
        "cost": number(run.costs[step]),
        "errors": f"{run.errors[step]:,} of {len(split.train):,}",
        "bias": numbers(w[:, 0], digits),
        "omega": "; ".join(numbers(row[1:], digits) for row in w) if w[:, 1:].size <= _MOST else "",
        "norm": number(run.norms[step]),
    }
    texts["omega"] = texts["omega"] or f"{w[:, 1:].size:,} weights"
    if run.test_errors is not None and split.test is not None:
        texts["test"] = f"{run.test_errors[step]:,} of {len(split.test):,} wrong"
    return texts
