"""The files and folders that were last opened or saved, in any window."""

import json
import os
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QSettings

_KEY = "recent"
_MOST = 9


class Recent:
    def __init__(self, preferences: QSettings) -> None:
        self._preferences = preferences

    @property
    def paths(self) -> list[Path]:
        """The newest first."""
        self._preferences.sync()
        with suppress(ValueError, RecursionError):
            names = json.loads(str(self._preferences.value(_KEY, "[]")))
            if isinstance(names, list):
                return [Path(name) for name in names[:_MOST] if isinstance(name, str) and Path(name).is_absolute()]
        return []

    @property
    def folder(self) -> Path:
        """Where a file dialog starts."""
        return next((path.parent for path in self.paths if os.path.isdir(path.parent)), Path())  # noqa: PTH112

    def add(self, path: Path) -> None:
        self._store([path, *(other for other in self.paths if other != path)])

    def remove(self, path: Path) -> None:
        self._store([other for other in self.paths if other != path])

    def clear(self) -> None:
        self._store([])

    def _store(self, paths: list[Path]) -> None:
        self._preferences.setValue(_KEY, json.dumps([str(path) for path in paths[:_MOST]]))
        self._preferences.sync()
