"""An export under way. The window stays usable, and a slow export shows a bar with a Cancel button."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QDialog, QDialogButtonBox, QProgressBar, QVBoxLayout

from linviz.app.jobs import Jobs
from linviz.core.errors import InputError
from linviz.core.notation import shortened
from linviz.core.work import Work
from linviz.ui.widgets import describe, label

if TYPE_CHECKING:
    from linviz.ui.window import Window

_PATIENCE_MS = 400


class ExportProgress(QDialog):
    def __init__(self, window: "Window", what: str, work: Work[Any], done: Callable[[Any], object]) -> None:
        super().__init__(window)
        self._window = window
        self.setWindowTitle("Exporting")
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setMinimumWidth(360)
        self.bar = QProgressBar()
        describe(self.bar, "Progress of the export")
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        column.setSpacing(12)
        for widget in (label(f"Making {shortened(what, 50)}…"), self.bar, self.buttons):
            column.addWidget(widget)

        self._jobs = Jobs(self)
        self.job = self._jobs.job()
        self.job.start(work, done, failed=self._fail, heavy=True)
        self.job.progressed.connect(self._follow)
        # The worker must be seen out, or it would leave its scratch file behind.
        QApplication.instance().aboutToQuit.connect(self.job.close)  # type: ignore[union-attr]
        QTimer.singleShot(_PATIENCE_MS, self, self._appear)

    def reject(self) -> None:
        if self.job.busy:
            self.job.cancel()
            self._window.tell("The export was cancelled.")

    def _appear(self) -> None:
        if self.job.busy:
            self.show()

    def _follow(self) -> None:
        self.bar.setValue(round(100 * self.job.progress))
        if not self.job.busy:
            self.job.progressed.disconnect(self._follow)
            self.hide()
            self.job.destroyed.connect(self.deleteLater)
            self._jobs.retire(self.job)

    def _fail(self, error: InputError) -> None:
        self._window.tell(str(error))
