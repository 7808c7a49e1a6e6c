"""The open study and its undo history."""

from dataclasses import dataclass
from itertools import count
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from linviz.core.dataset import Dataset
from linviz.core.study import Study

_UNDO_STEPS = 1_000
_UNDO_BYTES = 120_000_000
_UNDO_ALWAYS = 3

_epochs = count()


@dataclass(frozen=True)
class _Version:
    study: Study
    label: str
    epoch: int


class Document(QObject):
    """Studies are immutable, so the history is just a list of them."""

    changed = Signal()  # the study changed, or a gesture ended
    status_changed = Signal()  # undo, redo, `path` or `modified` may have changed

    def __init__(self, study: Study, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.open(study)

    @property
    def study(self) -> Study:
        return self._draft or self.committed

    @property
    def committed(self) -> Study:
        """The study without the gesture in progress."""
        return self._versions[self._place].study

    @property
    def epoch(self) -> int:
        """Stays the same while one data set is edited, and differs for another."""
        return self._versions[self._place].epoch

    @property
    def in_gesture(self) -> bool:
        return self._draft is not None

    @property
    def modified(self) -> bool:
        return self.committed != self._saved

    @property
    def undo_label(self) -> str | None:
        return self._versions[self._place].label if self._place else None

    @property
    def redo_label(self) -> str | None:
        return self._versions[self._place + 1].label if self._place + 1 < len(self._versions) else None

    def open(self, study: Study, path: Path | None = None, modified: bool = False) -> None:
        """Begin afresh, with no history."""
        self._versions = [_Version(study, "", next(_epochs))]
        self._place = 0
        self._draft: Study | None = None
        self._saved = None if modified else study
        self.path = path
        self._announce()

    def mark_saved(self, study: Study, path: Path | None) -> None:
        self._saved, self.path = study, path
        self.status_changed.emit()

    def edit(self, label: str, study: Study) -> None:
        """One undo step."""
        self._push(_Version(study, label, self.epoch))

    def load(self, label: str, study: Study) -> None:
        """One undo step that brings in another data set, so the views start over."""
        self._push(_Version(study, label, next(_epochs)))

    def preview(self, study: Study) -> None:
        """Show the state of a gesture in progress. `commit` makes the whole gesture one undo step."""
        self._draft = study
        self.changed.emit()

    def commit(self, label: str) -> None:
        if self._draft:
            self.edit(label, self._draft)

    def abandon(self) -> None:
        if self._draft:
            self._go(self._place)

    def undo(self) -> None:
        self._go(self._place if self._draft else max(self._place - 1, 0))

    def redo(self) -> None:
        self._go(min(self._place + 1, len(self._versions) - 1))

    def _push(self, version: _Version) -> None:
        if version.study != self.committed:
            self._versions[self._place + 1 :] = [version]
            self._trim()
            self._place = len(self._versions) - 1
        self._go(self._place)

    def _trim(self) -> None:
        del self._versions[: -_UNDO_STEPS - 1]
        total, last = 0, None
        for age, version in enumerate(reversed(self._versions)):
            if version.study.data is not last:
                last = version.study.data
                total += _size(last)
            if total > _UNDO_BYTES and age > _UNDO_ALWAYS:
                del self._versions[:-age]
                return

    def _go(self, place: int) -> None:
        self._place, self._draft = place, None
        self._announce()

    def _announce(self) -> None:
        self.changed.emit()
        self.status_changed.emit()


def _size(data: Dataset) -> int:
    return int(data.x.size * (12 if data.is_sparse else 8) + len(data))
