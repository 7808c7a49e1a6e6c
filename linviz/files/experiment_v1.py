"""Version 1 of the experiment file. It is frozen: a change to the format is a new version with a module of its own."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, Any, Literal

import msgspec
import numpy as np

from linviz.core.arrays import Matrix
from linviz.core.data.dataset import Dataset, check_size
from linviz.core.training.settings import SETTINGS, Settings
from linviz.core.training.study import Pin, Study
from linviz.core.work import Work, part
from linviz.files.long_arrays import LongArray, Piece, filled, number_pieces, text_pieces

FORMAT = "linviz experiment"
LONG_ARRAYS = ("labels", "x", "row_starts", "columns", "values", "texts")

_Place = Annotated[int, msgspec.Meta(ge=0, le=2**31 - 1)]


_REQUIRED = (
    *("model", "cost", "optimizer", "step_length", "step_rule", "steps", "lam", "unit_norm", "max_norm", "tolerance"),
    *("start", "seed", "batch", "shuffle", "standardize", "holdout"),
)
# Any later setting is left out while it has its default.
_Settings: Any = msgspec.defstruct(
    "_Settings",
    [(name, Settings.__annotations__[name]) for name in _REQUIRED]
    + [(name, Settings.__annotations__[name], SETTINGS[name].default) for name in SETTINGS if name not in _REQUIRED],
    forbid_unknown_fields=True,
    omit_defaults=True,
)


class _Pin(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    settings: _Settings


class _Data(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    name: str
    label_name: str
    skipped_rows: Annotated[int, msgspec.Meta(ge=0)]
    classes: Annotated[tuple[str, ...], msgspec.Meta(min_length=1)]
    features: tuple[str, ...]
    labels: list[int]
    x: list[float] | None = None
    row_starts: list[int] | None = None
    columns: list[int] | None = None
    values: list[float] | None = None
    texts: list[str] | None = None


class _File(msgspec.Struct, forbid_unknown_fields=True):
    format: str
    version: int
    settings: _Settings
    pins: list[_Pin]
    data: _Data


def encode(study: Study) -> Iterator[tuple[bytes, float]]:
    """The file, in pieces, each with the fraction done."""
    data, x = study.data, study.data.x
    points = {"row_starts": x.indptr, "columns": x.indices, "values": x.data} if data.is_sparse else {"x": x}
    numbers = {"labels": data.labels, **points}
    arrays: dict[str, list[Iterable[Piece]]] = {key: [number_pieces(array)] for key, array in numbers.items()}
    if data.texts is not None:
        arrays["texts"] = [text_pieces(map(_encodable, data.texts))]
    empty: dict[str, Any] = {key: [] for key in arrays}
    starts = [np.asarray(settings.start) for settings in study.all_settings if settings.start is not None]
    arrays["start"] = [number_pieces(start) for start in starts]
    names = (tuple(map(_encodable, data.classes)), tuple(map(_encodable, data.features)))
    outline = _File(
        FORMAT,
        1,
        _written(study.settings),
        [_Pin(_encodable(pin.name), _written(pin.settings)) for pin in study.pins],
        _Data(_encodable(data.name), _encodable(data.label_name), int(data.skipped_rows), *names, **empty),
    )
    done, total = 0, sum(array.size for array in (*numbers.values(), *starts)) + len(data.texts or ())
    for piece, count in filled(outline, arrays):
        done += count
        yield piece, done / max(total, 1)


def _encodable(text: str) -> str:
    """A name taken from a file's name can hold bytes that are no text, and that must not stop a save."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _written(settings: Settings) -> _Settings:
    return _Settings(**vars(settings) | {"start": None if settings.start is None else ()})


def _read(settings: _Settings, arrays: Mapping[str, LongArray]) -> Work[Settings]:
    found = msgspec.structs.asdict(settings)
    if settings.start and len(settings.start) == 1 and (start := arrays.get(f"{settings.start[0]:g}")):
        found["start"] = yield from start.into(np.empty(len(start)), float)
    return Settings(**found)


def decode(outline: bytes, arrays: Mapping[str, LongArray]) -> Work[Study]:
    """Raises ValueError or msgspec.DecodeError if the file is damaged."""
    file = msgspec.json.decode(outline, type=_File)
    settings, pins = (yield from part(_read(file.settings, arrays), 0, 0)), []
    for pin in file.pins:
        pins.append(Pin(pin.name, (yield from part(_read(pin.settings, arrays), 0, 0))))
    data = yield from part(_dataset(file.data, arrays), 0, 1)
    return Study(data, settings, tuple(pins))


def _dataset(data: _Data, arrays: Mapping[str, LongArray]) -> Work[Dataset]:
    shape = (len(arrays["labels"]), len(data.features))
    _check(data, arrays, shape)
    label = Annotated[int, msgspec.Meta(ge=0, lt=len(data.classes))]
    labels = yield from part(arrays["labels"].into(np.empty(shape[0], np.int8), label), 0, 0.1)
    points = _sparse(arrays, shape) if data.x is None else arrays["x"].into(np.empty(shape, order="F"), float)
    x = yield from part(points, 0.1, 1 if data.texts is None else 0.8)
    texts: list[str] = []
    for more in arrays["texts"].decoded(str):
        texts += more
        yield 0.8 + 0.2 * min(len(texts) / max(shape[0], 1), 1)
    kind: Literal["columns", "documents"] = "documents" if data.x is None else "columns"
    documents = None if data.texts is None else tuple(texts)
    return Dataset(
        x, labels, data.features, data.classes, data.name, data.label_name, documents, data.skipped_rows, kind
    ).checked()


def _check(data: _Data, arrays: Mapping[str, LongArray], shape: tuple[int, int]) -> None:
    """What can be refused before any memory is set aside."""
    points, features = shape
    check_size(points, features, len(data.classes), words=data.x is None)
    if len(set(data.classes)) < len(data.classes):
        raise ValueError("two classes have the same name")
    if any((array is None) == (data.x is None) for array in (data.row_starts, data.columns, data.values)):
        raise ValueError("the data needs either `x`, or `row_starts`, `columns` and `values`")
    if data.x is not None and len(arrays["x"]) != points * features:
        raise ValueError(f"`x` holds {len(arrays['x']):,} numbers, not {features:,} for each of {points:,} labels")


def _sparse(arrays: Mapping[str, LongArray], shape: tuple[int, int]) -> Work[Matrix]:
    from scipy import sparse

    count, column = len(arrays["values"]), Annotated[int, msgspec.Meta(ge=0, lt=shape[1])]
    starts = yield from part(arrays["row_starts"].into(np.empty(shape[0] + 1, np.int32), _Place), 0, 0.1)
    if starts[0] != 0 or starts[-1] != count or (np.diff(starts) < 0).any():
        raise ValueError("`row_starts` does not rise from 0 to the number of `values`")
    columns = yield from part(arrays["columns"].into(np.empty(count, np.int32), column), 0.1, 0.55)
    values = yield from part(arrays["values"].into(np.empty(count), float), 0.55, 1)
    return sparse.csr_array((values, columns, starts), shape)
