"""Offering the work that a crash left behind."""

from pathlib import Path
from typing import TYPE_CHECKING

from linviz.app.recovery import RecoveryCopy, claim_abandoned
from linviz.core.errors import InputError
from linviz.core.notation import shortened
from linviz.core.training.study import Study
from linviz.files.experiment_file import load_study
from linviz.ui.filing.progress import Progress
from linviz.ui.prompts import Answer, Role, ask, report

if TYPE_CHECKING:
    from linviz.ui.window import Window


class RecoveryPrompt:
    """Offers the copies one by one, the newest first. Only Discard deletes one."""

    def __init__(self, window: "Window") -> None:
        self._window = window
        self._held: RecoveryCopy | None = None
        self._offered: set[Path] = set()
        self._job = window.session.jobs.job()
        self._progress = Progress(self._job, window.workspace, 2)
        self._progress.cancel.clicked.connect(self.release)

    def offer(self) -> bool:
        """False if there is nothing to recover."""
        if self._held is None:
            self._offered.clear()
            self._offer_next()
        return self._held is not None

    def release(self) -> None:
        """Leave the copy on offer for another time."""
        if self._held:
            self._held.release()
        self._held = None

    def _offer_next(self) -> None:
        copy = self._held = claim_abandoned(self._offered)
        if copy is None:
            return
        self._offered.add(copy.folder)
        ask(
            self._window,
            "recover",
            "Unsaved work",
            f"linviz stopped before “{shortened(copy.name.stem or 'Untitled', 60)}” was saved. "
            f"There is a copy from {copy.written:%d %B %Y, %H:%M}.",
            Answer("&Recover", Role.AcceptRole, lambda: self._read(copy)),
            Answer("&Discard", Role.DestructiveRole, lambda: self._discard(copy)),
            Answer("&Later", Role.RejectRole, self._pass_over),
            modal=False,
        )

    def _pass_over(self) -> None:
        if self._held:
            self.release()
            self._offer_next()

    def _discard(self, copy: RecoveryCopy) -> None:
        copy.discard()
        self._offer_next()

    def _read(self, copy: RecoveryCopy) -> None:
        def failed(error: InputError) -> None:
            report(self._window, "Not recovered", f"{error}\n\nThe copy is still in {copy.folder}.")
            self._pass_over()

        self._progress.begin("Recovering", copy.name.stem)
        self._job.start(load_study(copy.file), lambda study: self._restore(copy, study), failed=failed, heavy=True)

    def _restore(self, copy: RecoveryCopy, study: Study) -> None:
        window = self._window
        if window.filing.saver.is_used or window.lessons.active or window.filing.opener.job.busy:
            window = window.filing.new_window()
        # The file that it came from may have changed since, so Save asks before it replaces that.
        window.session.document.open(study, modified=True)
        window.filing.saver.suggest(copy.name)
        window.filing.recovery.adopt(copy)
        window.tell("This is the recovered work. It is not saved yet.")
        self._offer_next()
