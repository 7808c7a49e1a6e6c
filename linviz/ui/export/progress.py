"""An export under way. The window stays usable, and a slow export shows a bar with a Cancel button."""

from collections.abc import Callable
from itertools import count
from typing import TYPE_CHECKING, Any

from linviz.app.jobs import Job, Jobs
from linviz.core.work import Work
from linviz.ui.filing.progress import Progress

if TYPE_CHECKING:
    from linviz.ui.window import Window

_FIRST_ROW = 2  # below those of opening and saving


class SideJob(Jobs):
    """A job that ends with the window's session, which does not wait for it: it has a session of its own to await."""

    def __init__(self, window: "Window") -> None:
        super().__init__(window.session.jobs)
        self.only: Job = self.job()
        self.only.destroyed.connect(self.deleteLater)

    def end(self) -> None:
        self.retire(self.only)


class ExportProgress(Progress):
    job: Job
    row: int

    def __init__(self, window: "Window", what: str, work: Work[Any], done: Callable[[Any], object]) -> None:
        side = SideJob(window)
        taken = {other.row for other in window.findChildren(ExportProgress) if other.job.busy}
        row = next(row for row in count(_FIRST_ROW) if row not in taken)
        super().__init__(side.only, window.workspace, row)
        self._side, self.job, self.row = side, side.only, row
        self.begin("Exporting", what)
        self.cancel.clicked.connect(lambda: window.tell("The export was cancelled."))
        self.job.start(work, done, failed=lambda error: window.tell(str(error)), heavy=True)
        self.job.progressed.connect(self._tidy)

    def _tidy(self) -> None:
        if not self.job.busy:
            self.job.progressed.disconnect(self._tidy)
            self.job.destroyed.connect(self.deleteLater)
            self._side.end()
