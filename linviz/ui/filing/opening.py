"""Bringing in an experiment, a table, a folder or pasted text."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication, QFileDialog

from linviz.core.notation import shortened
from linviz.core.training.study import Study
from linviz.files.experiment_file import SUFFIX
from linviz.files.opening import open_study
from linviz.files.tables import TABLE_SUFFIXES, ReadOptions, Table
from linviz.ui.filing.progress import Progress
from linviz.ui.filing.prompts import chooser, report
from linviz.ui.filing.read_attempt import Attempt, attempt
from linviz.ui.filing.recent import Recent
from linviz.ui.filing.saving import EXPERIMENTS, Saver, stamp

if TYPE_CHECKING:
    from linviz.ui.window import Window

_TABLES = " ".join(f"*{suffix}" for suffix in TABLE_SUFFIXES)
_KINDS = (f"Tables and experiments (*{SUFFIX} {_TABLES})", EXPERIMENTS, f"Tables ({_TABLES})", "All files (*)")
_DEFAULTS = ReadOptions()


class Opener:
    def __init__(self, window: "Window", saver: Saver, recent: Recent) -> None:
        self._window, self._saver, self._recent = window, saver, recent
        self.job = window.session.jobs.job()
        self.progress = Progress(self.job, window.workspace, 0)

    def choose_file(self) -> None:
        dialog = chooser(self._window, "Open", self._recent.folder, _KINDS, self.open)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.open()

    def choose_folder(self) -> None:
        dialog = chooser(
            self._window, "Open a folder with a subfolder for each class", self._recent.folder, (), self.open
        )
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.setOption(QFileDialog.Option.ShowDirsOnly)
        dialog.open()

    def open(self, path: Path, options: ReadOptions = _DEFAULTS, directly: bool = False) -> None:
        """A table goes through the import dialog, unless it is opened `directly` and can be read."""
        path = path.absolute()
        self.job.cancel()
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on a folder that may not be read)
            self._recent.remove(path)
            self._refuse(f"{path} is not there. It may have been moved, renamed or deleted.")
        elif path.suffix.lower() == SUFFIX and not path.is_dir():
            self._open_experiment(path, options)
        elif directly:
            self.progress.begin("Reading", path.name)
            self.job.start(
                attempt(path, options, preview=False), lambda read: self._take(path, options, read), heavy=True
            )
        else:
            self._review(path, options)

    def paste(self) -> None:
        if not self.receive(QApplication.clipboard().mimeData()):
            self._window.tell("There is no table on the clipboard. Copy some cells from a spreadsheet first.")

    def receive(self, offered: QMimeData | None) -> bool:
        """Open the file or the text that was pasted or dropped. False if there is neither."""
        if offered is None:
            return False
        if paths := local_paths(offered):
            if len(paths) > 1:
                self._window.tell(f"A window holds one data set, so only {paths[0].name} is opened.")
            self.open(paths[0])
        elif (text := offered.text()).strip():
            self.job.cancel()
            self._review(text, _DEFAULTS)
        else:
            return False
        return True

    def _open_experiment(self, path: Path, options: ReadOptions) -> None:
        before = stamp(path)

        def show(study: Study) -> None:
            if stamp(path) != before and not self._window.session.document.modified:
                self._open_experiment(path, options)  # the prompt has just saved to this very file
                return
            self._window.session.document.open(study, path)
            self._recent.add(path)

        # Reading comes first, so that nobody discards their work for a file that turns out to be damaged.
        self.progress.begin("Opening", path.name)
        self.job.start(
            open_study(path, options, {}),
            lambda read: self._saver.secure(lambda: show(read[0])),
            failed=lambda error: self._refuse(str(error)),
            heavy=True,
        )

    def _take(self, path: Path, options: ReadOptions, read: Attempt) -> None:
        if read.table is None:
            self._review(path, options, read)
            return
        document = self._window.session.document
        if self._saver.is_used or self._window.lessons.active:
            self._load(path, read.table)
        else:
            # Merely looking at a table leaves nothing to save or to undo.
            self._recent.add(path)
            document.open(document.committed.with_data(read.table.data))
        if read.table.notices:
            self._window.tell("\n".join(read.table.notices))

    def _review(self, source: Path | str, options: ReadOptions, read: Attempt | None = None) -> None:
        from linviz.ui.filing.import_dialog import ImportDialog

        dialog = ImportDialog(self._window, self._window.session.jobs, source, options, read)
        dialog.imported.connect(lambda table: self._load(source, table))
        dialog.open()

    def _load(self, source: Path | str, table: Table) -> None:
        if isinstance(source, Path):
            self._recent.add(source)
        label = f"Open {shortened(source.name, 40)}" if isinstance(source, Path) else "Paste"
        self._window.session.load(label, table.data)

    def _refuse(self, reason: str) -> None:
        report(self._window, "Not opened", f"{reason}\n\nThe work that was open is untouched.")


def local_paths(offered: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in offered.urls() if url.isLocalFile()]
