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


def side_job(window: "Window") -> Job:
    """A job that ends with the window's session, but that `settle` does not wait for, as it needs the event loop."""
    return Jobs(window.session.jobs).job()


class ExportProgress(Progress):
    job: Job
    row: int

    def __init__(self, window: "Window", what: str, work: Work[Any], done: Callable[[Any], object]) -> None:
        job = side_job(window)
        taken = {other.row for other in window.findChildren(ExportProgress) if other.job.busy}
        row = next(row for row in count(_FIRST_ROW) if row not in taken)
        super().__init__(job, window.workspace, row)
        self.job, self.row = job, row
        self.begin("Exporting", what)
        self.cancel.clicked.connect(lambda: window.tell("The export was cancelled."))
        self.job.start(work, done, failed=lambda error: window.tell(str(error)), heavy=True)
        self.job.progressed.connect(self._tidy)

    def _tidy(self) -> None:
        if not self.job.busy:
            self.deleteLater()
