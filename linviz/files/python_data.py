"""Points and labels as Python programs hold them: arrays, lists, data frames, sparse matrices and texts.

Everything is copied, because a dataset freezes its arrays.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from linviz.core import limits
from linviz.core.arrays import Floats, Indices, Matrix
from linviz.core.data.dataset import Dataset, class_order
from linviz.core.errors import InputError
from linviz.core.features.feature_map import FeatureMap
from linviz.core.features.words import count_words
from linviz.core.work import complete
from linviz.files.tables.cells import is_numeric
from linviz.files.tables.wording import listed, quoted


def dataset_of(points: Any, y: Any) -> tuple[Dataset, np.ndarray]:
    """The dataset, and each of its classes as `y` has it."""
    labels, classes, values = _labels(y)
    texts = _texts(points)
    if texts is None:
        x = _matrix(points)
        x = x[:, None] if x.ndim == 1 else x
        features = _feature_names(points, x.shape[1])
    elif all(map(is_numeric, texts)):
        raise InputError(f"X holds numbers written as text, such as {texts[0]!r}. Convert them with float.")
    else:
        x, features = complete(count_words(texts))
    if x.shape[0] != len(labels):
        turned = " X needs a row for each point; try X.T." if x.shape[1] == len(labels) else ""
        raise InputError(f"X has {x.shape[0]:,} rows, but y has {len(labels):,} labels.{turned}")
    data = Dataset(x, labels, features, classes, "Python", _name(y) or "label", texts)
    try:  # a sparse matrix is taken for word counts
        return replace(data, kind="documents" if data.is_sparse else "columns").checked(), values
    except InputError:
        _check_finite(x, features)  # which can say where
        raise


def points_like(features: FeatureMap, points: Any, by_name: bool) -> Dataset:
    """New points for a fitted map. With `by_name`, a data frame's columns are matched to its inputs."""
    data = features.split.data
    texts, width = _texts([points] if isinstance(points, str) else points), len(data.features)
    if texts is not None and data.texts is not None:
        return features.documents(texts)
    if by_name and hasattr(points, "to_frame") and set(data.features) <= set(map(str, getattr(points, "index", ()))):
        points = points.to_frame().T  # one row of a frame
    matched = by_name and is_frame(points) and data.texts is None
    x = _frame(points, data.features) if matched else _matrix(points)
    if x.ndim == 1:
        x = x.reshape((-1, width) if width == 1 or x.shape == (0,) else (1, -1))
    if x.shape[1] != width:
        wanted = "a list of texts" if data.texts is not None else f"{width:,} features for each point"
        raise InputError(f"The classifier needs {wanted}, but X has {x.shape[1]:,} columns.")
    _check_finite(x, data.features)
    return data.unlabelled(x)


def is_frame(points: Any) -> bool:
    return hasattr(points, "columns")


def _name(series: Any) -> str | None:
    name = getattr(series, "name", None)
    return name if isinstance(name, str) else None


def _feature_names(points: Any, count: int) -> tuple[str, ...]:
    if is_frame(points):
        return tuple(map(str, points.columns))
    name = _name(points)
    return (name,) if name and count == 1 else tuple(f"x{number + 1}" for number in range(count))


def _texts(points: Any) -> tuple[str, ...] | None:
    """The documents, if that is what these are."""
    if isinstance(points, np.ndarray) and points.ndim != 1:
        return None
    if not isinstance(points, list | tuple):
        if is_frame(points) and len(points.columns) == 1:
            points = points[points.columns[0]]
        if is_frame(points) or len(getattr(points, "shape", ())) != 1 or hasattr(points, "tocsr"):
            return None
        points = np.asarray(points)
        if points.dtype.kind not in "OUT":
            return None
    if not any(isinstance(item, str) for item in points):
        return None
    for row, item in enumerate(points):
        if not isinstance(item, str):
            raise InputError(f"X holds texts, but item {row} is {item!r}. Give all texts or all numbers.")
    return tuple(map(str, points))


def _matrix(points: Any) -> Matrix:
    if is_frame(points):
        return _frame(points, _feature_names(points, 0))
    if hasattr(points, "tocsr"):
        from scipy import sparse

        if points.ndim == 1:
            return _numbers(points.toarray(), "X")
        x = sparse.csr_array(points, copy=True)
        x.data = _numbers(x.data, "X")
        x.sum_duplicates()
        return x
    x = _numbers(points, "X")
    if x.ndim not in (1, 2):
        raise InputError(f"X needs a row for each point and a column for each feature, but its shape is {x.shape}.")
    return x


def _frame(frame: Any, features: Sequence[str]) -> Floats:
    columns, counts = {str(key): key for key in frame.columns}, Counter(map(str, frame.columns))
    x = np.empty((len(frame), len(features)), order="F")
    for place, name in enumerate(features):
        if name not in columns:
            raise InputError(f"X has no column {quoted(name)}. Its columns are {listed(list(columns), 30)}.")
        if counts[name] > 1:
            raise InputError(f"X has more than one column called {quoted(name)}.")
        x[:, place] = _numbers(frame[columns[name]], f"Column {quoted(name)} of X")
    return x


def _numbers(values: Any, what: str) -> Floats:
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"{what} has rows of different lengths.") from None
    if array.dtype.kind not in "biufO":
        found = "text" if array.dtype.kind in "SUT" else f"{array.dtype} values"
        raise InputError(f"{what} must hold numbers, but it holds {found}.")
    try:
        numbers = np.array(array, dtype=float, order="F")
    except (ValueError, TypeError, OverflowError) as error:
        raise InputError(f"{what} must hold only numbers, with none missing: {error}.") from None
    if hasattr(values, "filled"):  # a masked array
        numbers[np.ma.getmaskarray(values)] = np.nan
    return numbers


def _check_finite(x: Matrix, features: Sequence[str]) -> None:
    finite = np.isfinite(x if isinstance(x, np.ndarray) else x.data)
    if finite.all():
        return
    first = int(finite.argmin())
    if isinstance(x, np.ndarray):
        row, column = divmod(first, x.shape[1])
    else:
        row, column = int(x.indptr.searchsorted(first, side="right")) - 1, x.indices[first]
    raise InputError(
        f"X has {'NaN' if np.isnan(x[row, column]) else 'an infinite value'} in row {row} (counting from 0), "
        f"feature {quoted(features[column])}. Drop or fill the values that are missing or not finite."
    )


def _labels(y: Any) -> tuple[Indices, tuple[str, ...], np.ndarray]:
    """Each point's class, the classes' names, and their values."""
    given = _label_array(y)
    if given.dtype.kind in "biuf":
        values = np.unique_counts(given).values  # sorts, which is quicker than the hashing of np.unique
        return values.searchsorted(given), tuple(_class_names(values.tolist())), values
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
        given = np.asarray(y)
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
        # NaN and NaT differ from themselves, and pandas' NA will not say.
        if value is None or not isinstance(same := value == value, (bool, np.bool_)) or not same:
            raise InputError(f"y has a missing label ({'NaN' if isinstance(value, float) else value}). Drop its point.")
    return [_class_name(value) for value in values]


def _class_name(value: Any) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
