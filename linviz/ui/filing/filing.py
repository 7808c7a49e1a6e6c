"""A window's dealings with files, from its start to its close."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication, QDialog

from linviz.app.recovery import Recovery
from linviz.core.data.generators import blank
from linviz.core.training.settings import Settings
from linviz.core.training.study import Study
from linviz.files.tables import ReadOptions
from linviz.ui.filing.drops import Drops
from linviz.ui.filing.layout import remember_layout, restore_layout
from linviz.ui.filing.opening import Opener
from linviz.ui.filing.recent import Recent
from linviz.ui.filing.recovery_prompt import RecoveryPrompt
from linviz.ui.filing.saving import Saver, Then
from linviz.ui.startup import open_window

if TYPE_CHECKING:
    from linviz.ui.window import Window

_OFFER_AFTER_MS = 300  # once the window has been painted


class Filing(QObject):
    saver: Saver
    opener: Opener

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._document = window, window.session.document
        self._closed = False
        self.recent = Recent(window.preferences)
        self.saver = Saver(window, self.recent)
        self.opener = Opener(window, self.saver, self.recent)
        self.recovery = Recovery(self._document, self)
        self.recovery_prompt = RecoveryPrompt(window)
        Drops(window, self.opener)
        self.saver.changed.connect(self._show_name)
        self.recovery.failed.connect(window.tell)
        window.appearance.changed.connect(self._remember_before_presenting)
        self._show_name()
        restore_layout(window)
        self._first_offer = QTimer(self, singleShot=True, interval=_OFFER_AFTER_MS)
        self._first_offer.timeout.connect(self._offer_at_start)
        self._first_offer.start()

    def open_path(self, path: Path, options: ReadOptions | None = None) -> None:
        """Open a file named on the command line. The import dialog shows only if it is needed."""
        self.opener.open(path, options or ReadOptions(), directly=True)

    def adopt(self, path: Path) -> None:
        """Take the open study for the experiment in `path`, with changes that are not saved yet."""
        self._document.open(self._document.committed, path.absolute(), modified=True)
        self.recent.add(path.absolute())

    def new(self) -> None:
        self.opener.job.cancel()
        self.saver.secure(lambda: self._document.open(Study(blank(), Settings())))

    def new_window(self) -> "Window":
        window = open_window()
        # Shrunk if need be, so that its timeline stays on the screen.
        frame = self._window.frameGeometry()
        place = frame.translated(32, 32) & self._window.screen().availableGeometry()
        window.resize(self._window.size() - (frame.size() - place.size()))
        window.move(place.topLeft())
        return window

    def recover(self) -> None:
        self._first_offer.stop()
        if not self.recovery_prompt.offer():
            self._window.tell("There is no unsaved work to recover.")

    def may_close(self) -> bool:
        """If not, the user is asked or the running save is awaited, and the window may close itself afterwards."""
        if not self._closed:
            self.saver.finish_typing()
            if self._document.modified or self.saver.job.busy:
                self._close_safely(lambda: None)
                return False
            self._wind_up()
        return True

    def quit(self) -> None:
        """Close every window in turn, until the user cancels."""
        rest = [window for window in self._windows() if window is not self._window]

        def go_on() -> None:
            if still_open := [window for window in rest if window.isVisible()]:
                still_open[0].raise_()
                still_open[0].filing.quit()

        self._close_safely(go_on)

    def _close_safely(self, then: Then) -> None:
        def close() -> None:
            if not self._closed:
                self._wind_up()
                self._window.close()
            then()

        self.saver.secure(close)

    def _wind_up(self) -> None:
        self._closed = True
        if not self._window.appearance.presenting:
            remember_layout(self._window)
        self.recovery_prompt.release()
        for dialog in self._window.findChildren(QDialog):
            if dialog.isVisible():
                dialog.close()
        self.recovery.close()

    def _windows(self) -> list["Window"]:
        shown = [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]
        return [widget for widget in shown if isinstance(widget, type(self._window))]

    def _offer_at_start(self) -> None:
        if self._windows() == [self._window]:
            self.recovery_prompt.offer()

    def _remember_before_presenting(self) -> None:
        if self._window.appearance.presenting and not self._window.isFullScreen():
            remember_layout(self._window)

    def _show_name(self) -> None:
        self.recovery.name = self.saver.name
        # Qt puts the modified mark in place of [*], and takes a doubled one as text.
        self._window.setWindowTitle(f"{self.saver.title.replace('[*]', '[*][*]')}[*] – linviz")
        self._window.setWindowModified(self._document.modified)
        self._window.setWindowFilePath(str(self.saver.file or ""))
