"""The arrays X and y, as MATLAB and NumPy files hold them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from linviz.core.errors import InputError
from linviz.files.tables.columns import Declared
from linviz.files.tables.formats.records import Record, check_shape, records_grid
from linviz.files.tables.grid import Grid
from linviz.files.tables.wording import listed

_STRETCH = 100


def arrays_grid(name: str, held: Sequence[str], load: Callable[[str], Any]) -> Grid:
    """`held` are the names of the file's arrays, and `load` gives one of them."""
    used = [next((key for key in spellings if key in held), "") for spellings in ("Xx", "yY")]
    if not all(used):
        raise InputError(
            f"{name} holds {listed(held) or 'no arrays'}. Save the points as X, a row each, and their labels as y."
        )
    x, y = map(load, used)
    notices = []
    if others := [key for key in held if key not in used]:
        notices.append(f"Read {listed(used)}, not {listed(others)}.")
    if not hasattr(x, "dtype") or x.dtype.kind not in "biuf" or x.ndim not in (1, 2):
        raise InputError(f"In {name}, X must be a matrix of real numbers, with a row for each point.")
    if not isinstance(y, np.ndarray) or y.dtype.kind not in "biufSU" or y.size != max(y.shape, default=0):
        raise InputError(f"In {name}, y must be one row or column of numbers or names, with a label for each point.")
    y = y.ravel()
    x = x.reshape(-1, 1) if x.ndim == 1 else x
    if len(y) not in x.shape:
        raise InputError(f"In {name}, X is {x.shape[0]:,} × {x.shape[1]:,}, but y has {len(y):,} labels.")
    if x.shape[0] != len(y):
        x = x.T
        notices.append("Each column of X is read as one point, since y has a label for each.")
    check_shape(name, len(y), x.shape[1] + 1)
    x = x if isinstance(x, np.ndarray) else x.tocsr()

    def records() -> Iterator[Record]:
        for start in range(0, len(y), _STRETCH):
            rows, labels = x[start : start + _STRETCH], y[start : start + _STRETCH].tolist()
            points = (rows if isinstance(rows, np.ndarray) else rows.toarray()).astype(float).tolist()
            for line, (point, label) in enumerate(zip(points, labels, strict=True), start + 1):
                yield [*point, label], line, line / len(y)

    features = [Declared(f"x{place}", "numbers") for place in range(1, x.shape[1] + 1)]
    grid = records_grid(name, [*features, Declared(used[1], role="label")], records, "row")
    return replace(grid, notices=tuple(notices))
