"""The progress of opening or saving, which floats over the views and leaves them live."""

from PySide6.QtCore import QElapsedTimer, QPoint
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QPushButton, QWidget

from linviz.app.jobs import Job
from linviz.core.notation import shortened
from linviz.ui.widgets import Card, describe, label

_PATIENCE_MS = 250


def show_progress(bar: QProgressBar, job: Job) -> None:
    """Work that cannot yet say how far it has got, such as unpacking a sheet, shows a moving bar."""
    bar.setMaximum(1000 if job.progress else 0)
    bar.setValue(round(1000 * job.progress))


class Progress(Card):
    """Shows once `job` has been busy for a moment. `row` keeps several apart."""

    def __init__(self, job: Job, over: QWidget, row: int) -> None:
        super().__init__()
        self.setParent(over.window())
        self._job, self._over, self._row = job, over, row
        self._clock = QElapsedTimer()
        self.message = label()
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedWidth(180)
        describe(self.bar, "Progress")
        self.cancel = QPushButton("Cancel")
        describe(self.cancel, "Cancel", "Stop, and leave everything as it was  (Esc)")
        self.cancel.setShortcut("Esc")
        self.cancel.clicked.connect(job.cancel)
        line = QHBoxLayout(self)
        line.setSpacing(12)
        for widget in (self.message, self.bar, self.cancel):
            line.addWidget(widget)
        job.progressed.connect(self._follow)
        self.hide()

    def begin(self, doing: str, name: str) -> None:
        self.message.setText(f"{doing} {shortened(name, 40)}…")
        self._clock.start()

    def _follow(self) -> None:
        if not self._job.busy:
            self.hide()
        elif self._clock.elapsed() > _PATIENCE_MS:
            show_progress(self.bar, self._job)
            self.adjustSize()
            corner = QPoint((self._over.width() - self.width()) // 2, 40 + self._row * (self.height() + 6))
            self.move(self._over.mapTo(self.window(), corner))
            if self.isHidden():
                self.show()
                self.raise_()
