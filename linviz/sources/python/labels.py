"""Labels as Python programs hold them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from linviz.core import limits
from linviz.core.arrays import Indices
from linviz.core.data.columns import class_order
from linviz.core.errors import InputError
from linviz.sources.python.arrays import is_gap
from linviz.sources.python.frames import frame_values, is_frame


def labels_of(y: Any) -> tuple[Indices, tuple[str, ...], np.ndarray]:
    """Each point's class, the classes' names, and their values."""
    given = _label_array(y)
    if given.dtype.kind in "biuf":
        values = np.unique_counts(given).values  # sorts, which is quicker than the hashing of np.unique
        names = _class_names(values.tolist())
        return values.searchsorted(given).astype(np.int8), tuple(names), values
    items = given.tolist() if given.dtype.kind in "OUT" else list(given)
    try:
        distinct = list(dict.fromkeys(items))
    except TypeError:
        raise InputError("y needs one label for each point, such as a number or a word.") from None
    by_name = dict(zip(_class_names(distinct), distinct, strict=True))
    if len(by_name) < len(distinct):
        raise InputError(f"y has different labels that read the same: {', '.join(map(repr, distinct))}.")
    names = class_order(list(by_name))
    place = {by_name[name]: index for index, name in enumerate(names)}
    values = np.array(list(place), dtype=given.dtype)
    return np.fromiter(map(place.__getitem__, items), np.int8, len(items)), tuple(names), values


def _label_array(y: Any) -> np.ndarray:
    try:
        given = frame_values(y) if is_frame(y) else np.asarray(y)
    except ValueError:
        raise InputError("y needs one label for each point, but it has rows of different lengths.") from None
    # numpy would turn the numbers, and NaN, in a list of words into words.
    if given.dtype.kind == "U" and isinstance(y, list | tuple) and not all(isinstance(item, str) for item in y):
        given = np.array(y, dtype=object)
    if given.ndim == 2 and 1 in given.shape:
        given = given.ravel()
    if given.ndim != 1:
        hint = " For one-hot labels, give y.argmax(axis=1)." if given.ndim == 2 else ""
        raise InputError(f"y needs one label for each point, but its shape is {given.shape}.{hint}")
    if hasattr(y, "filled") and np.ma.is_masked(y):
        raise InputError("y has a masked label. Drop the points that have none.")
    return given


def _class_names(values: Sequence[Any]) -> list[str]:
    if len(values) > limits.CLASSES:
        raise InputError(f"y has {len(values):,} different labels; the limit is {limits.CLASSES} classes.")
    for value in values:
        if is_gap(value):
            raise InputError(f"y has a missing label ({'NaN' if isinstance(value, float) else value}). Drop its point.")
    return [_class_name(value) for value in values]


def _class_name(value: Any) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
