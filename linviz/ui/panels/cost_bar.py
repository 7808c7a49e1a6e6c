"""What stays of the settings panel while it is hidden: which run this is, and its cost at this step."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout

from linviz.app.session import Session
from linviz.core.notation import shortened
from linviz.core.training.comparisons import describe
from linviz.ui.faults.shield import shielded
from linviz.ui.panels.readout import figures
from linviz.ui.widgets import Card, Ticker, label


@shielded
class CostBar(Card):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.name, self.values = label(role="heading"), Ticker()
        row = QHBoxLayout(self)
        row.setContentsMargins(11, 4, 11, 4)
        row.addWidget(self.name)
        row.addWidget(self.values, 1)
        session.changed.connect(self._show)

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def _show(self) -> None:
        if self.isHidden():
            return
        frame = self._session.frame
        settings, text = frame.study.settings, "" if frame.quality == "exact" else "computing…"
        if frame.quality == "exact" and frame.learning:
            now = figures(frame)
            cost = "cost" if settings.descends else "log loss"
            text = f"{cost} {now['cost']} · {now['errors']} misclassified · ‖ω‖ {now['norm']}"
        self.name.setText(shortened(describe(settings), 40))
        self.values.setText(text)
