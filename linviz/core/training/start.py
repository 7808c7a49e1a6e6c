"""Start weights as an immutable value."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from linviz.core import limits
from linviz.core.arrays import Floats, frozen
from linviz.core.data.dataset import MANY_WEIGHTS
from linviz.core.errors import InputError


class LongStart(Sequence[float]):
    """In place of a tuple, which with millions of weights would stall the window whenever it is made or hashed."""

    def __init__(self, weights: Floats) -> None:
        self.array = frozen(np.array(weights, dtype=float).ravel())

    def __len__(self) -> int:
        return len(self.array)

    def __getitem__(self, index: Any) -> Any:
        return self.array[index].tolist()

    def __iter__(self) -> Iterator[float]:
        return iter(self.array.tolist())

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.array(self.array, dtype, copy=copy)

    def __hash__(self) -> int:
        return len(self)

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, LongStart) and np.array_equal(self.array, other.array))


def start_of(w: Floats) -> Sequence[float]:
    """The weights row after row."""
    return LongStart(w) if w.size > MANY_WEIGHTS else tuple(w.ravel().tolist())


def checked_start(start: Sequence[float]) -> Sequence[float]:
    weights = np.asarray(start, dtype=float)
    if weights.size and not -limits.MAGNITUDE <= weights.min() <= weights.max() <= limits.MAGNITUDE:
        raise InputError(f"Every start weight must be a finite number no larger than {limits.MAGNITUDE:g}.")
    return start if isinstance(start, LongStart) else start_of(weights)
