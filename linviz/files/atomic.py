"""Writing a file so that a failure, a cancel or a kill leaves the old one whole."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from linviz.core.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, and move it over `path` once the block has succeeded."""
    target = path.resolve()
    scratch = target.with_name(f".linviz-{uuid.uuid4().hex[:12]}{path.suffix}")
    try:
        scratch.touch()
        yield scratch
        with scratch.open("r+b") as file:
            os.fsync(file.fileno())
        if target.is_file():
            shutil.copymode(target, scratch)
        scratch.replace(target)
    except OSError as error:
        raise InputError(f"Could not write {path}: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            scratch.unlink()
