"""Names for the array types that pass between modules."""

from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Indices: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]
# A dense array or a SciPy sparse array. SciPy is slow to import, so its type cannot be named.
Matrix: TypeAlias = Any

A = TypeVar("A", bound=np.ndarray)


def frozen(array: A) -> A:
    """Make `array` read-only, so that versions of an experiment can share it."""
    array.setflags(write=False)
    return array


def condensed(vectors: Floats) -> Floats:
    """A few long rows, rotated until they fit in as few columns. Every mixture of them keeps its length."""
    # In pieces, because numpy's QR keeps the interpreter from the window until it is done.
    triangle = np.zeros((0, len(vectors)))
    for piece in np.array_split(vectors.T, 1 + vectors.shape[1] // 20_000):
        triangle = np.asarray(np.linalg.qr(np.vstack([triangle, piece]), mode="r"))
    return triangle.T


def dense(matrix: Matrix) -> Floats:
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()
