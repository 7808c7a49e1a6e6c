"""The studies that a lesson's steps describe."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from functools import lru_cache
from typing import Any

import msgspec
import numpy as np

from linviz.core import limits
from linviz.core.data.dataset import Dataset
from linviz.core.data.generators import Recipe, blank, generate
from linviz.core.errors import InputError
from linviz.core.lessons.lesson import Change, Data, Lesson, Step
from linviz.core.notation import shortened
from linviz.core.training.settings import SETTINGS, Settings
from linviz.core.training.study import Pin, Study
from linviz.files.samples import load_sample


def set_up(lesson: Lesson, step: Step) -> Study:
    data = step.data or lesson.data
    if data is None:
        raise InputError("It has no data, and neither has the lesson.")
    settings = with_settings(Settings(), {**lesson.settings, **step.settings})
    return changed(Study(dataset(data), settings), step, anchor=True)


def changed(study: Study, change: Change, anchor: bool = False) -> Study:
    """With `anchor`, a start drawn from the seed is written out, so that later edits leave it where it is."""
    data, move = study.data, change.move
    for row in (*change.flip, change.select or 0, move.point if move else 0):
        if row > len(data):
            raise InputError(f"There is no point {row}: the data has {len(data)}.")
    if change.flip:
        data = data.flipped(np.array(change.flip) - 1)
    if move:
        if data.is_documents or len(move.to) != len(data.features):
            raise InputError("move.to needs a number for each feature, and documents cannot be moved.")
        data = data.moved([move.point - 1], move.to).checked()
    study = Study(data, with_settings(study.settings, change.settings), study.pins)
    study = study.anchored() if anchor else study
    pins = (Pin(pin.name, with_settings(study.settings, pin.settings)) for pin in change.pins)
    return replace(study, pins=(*study.pins, *pins))


def with_settings(settings: Settings, changes: Mapping[str, Any]) -> Settings:
    for name in changes:
        if name not in SETTINGS:
            raise InputError(f"There is no setting called “{shortened(name, 40)}”. Choose from {', '.join(SETTINGS)}.")
    try:
        return msgspec.convert({**asdict(settings), **changes}, Settings)
    except msgspec.ValidationError as error:
        cause, _, name = str(error).partition(" - at `$.")
        raise InputError(f"The setting {name.rstrip('`')} is wrong: {cause}." if name else cause) from error


@lru_cache(maxsize=16)
def dataset(data: Data) -> Dataset:
    if (data.generator is not None) + (data.sample is not None) + bool(data.points) != 1:
        raise InputError("Its data needs exactly one of generator, sample and points.")
    if data.sample is not None:
        return load_sample(data.sample)
    if data.generator is not None:
        return generate(Recipe(data.generator, data.count, data.noise, data.seed, data.features, data.classes))
    points = [point if isinstance(point, tuple) else (point,) for point in data.points]
    if len({len(point) for point in points}) > 1:
        raise InputError("Its points do not all have the same number of features.")
    if len(data.labels) != len(points):
        raise InputError(f"Its data has {len(points)} points but {len(data.labels)} labels.")
    values, labels = np.unique(data.labels, return_inverse=True)
    if not 2 <= len(values) <= limits.CLASSES:
        raise InputError(f"Its labels must name from 2 to {limits.CLASSES} classes, not {len(values)}.")
    return replace(blank(len(points[0]), len(values)), x=np.array(points), labels=labels).checked()
