"""Finding a lesson and reading it, with errors that name the file and the field."""

import os
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from linviz.core.errors import InputError
from linviz.core.lessons.checks import Check, Text, nearest
from linviz.core.lessons.lesson import Data, Lesson, Show, Solution, Step
from linviz.core.notation import shortened
from linviz.core.training.settings import SETTINGS, Settings
from linviz.core.training.study import Study
from linviz.files.lessons.studies import changed, dataset, set_up, with_settings
from linviz.files.resources import resource

SUFFIX = ".toml"
_MOST_BYTES = 200_000
_TABLES: dict[str, type[msgspec.Struct]] = {"": Lesson, "step": Step, "solution": Solution, "data": Data, "show": Show}


def bundled_lessons() -> list[Lesson]:
    """In teaching order. Their data is not built."""
    return [_read(path, name) for name, path in _bundled().items()]


def find_lesson(name_or_path: str | Path) -> Lesson:
    """A bundled lesson by name or number, or a file. Every step is set up once, so that none can fail later."""
    bundled, name = _bundled(), str(name_or_path)
    name = {str(number): each for number, each in enumerate(bundled, 1)}.get(name, name)
    if name not in bundled and not os.path.exists(name):  # noqa: PTH110 (Path.exists raises on too long a name)
        raise InputError(
            f"There is no lesson or file called “{shortened(name, 200)}”. The lessons are {', '.join(bundled)}."
        )
    path = bundled.get(name, Path(name))
    lesson = _read(path, name if name in bundled else path.name)
    with _blaming(path, "settings"):
        with_settings(Settings(), lesson.settings)
    with _blaming(path, "data"):
        if lesson.data:
            dataset(lesson.data)
    for number, step in enumerate(lesson.steps, 1):
        with _blaming(path, f"step {number}"):
            study = set_up(lesson, step)
        with _blaming(path, f"step {number}, solution"):
            solved = changed(study, step.solution) if step.solution else study
        with _blaming(path, f"step {number}"):
            _check_step(step, solved)
    return lesson


def _bundled() -> dict[str, Path]:
    return {path.stem.partition("-")[2]: path for path in sorted(resource("lessons").glob(f"*{SUFFIX}"))}


def _read(path: Path, name: str) -> Lesson:
    try:
        if not path.is_file():
            raise InputError(f"Could not read {path}: it is not a file.")
        if path.stat().st_size > _MOST_BYTES:
            raise InputError(f"{path.name} is too large for a lesson. The limit is {_MOST_BYTES // 1000} kB.")
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"Could not read {path}: {error.strerror or error}.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path.name} is not UTF-8 text. Save it again as UTF-8.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path.name} is not a lesson, because it is not valid TOML: {error}.") from error
    try:
        return msgspec.convert({**table, "name": name}, Lesson, dec_hook=_parse)
    except msgspec.ValidationError as error:
        cause, _, field = str(error).partition(" - at `$.")
        # People count steps from 1.
        field = re.sub(r"\[(\d+)\]", lambda found: f" {int(found[1]) + 1}", field.rstrip("`")).replace(".", ", ")
        place = ", ".join(filter(None, (path.name, field)))
        cause = _plainly(cause, field.rpartition(", ")[2])
        raise InputError(f"{place}: {shortened(cause, 300).rstrip('.')}{'.' * (cause[-1] != '?')}") from error


def _plainly(cause: str, field: str) -> str:
    """The commonest of msgspec's complaints, for someone who is writing a lesson."""
    if found := re.fullmatch(r"Object contains unknown field `(.*)`", cause):
        key, table = found[1], _TABLES.get(field.partition(" ")[0])
        advice = nearest(key, table.__struct_encode_fields__) if table else ""
        if key in SETTINGS and table in (Lesson, Step, Solution) and "“step”" not in advice:
            advice = f" Did you mean “settings.{key}”?"
        return f"There is no key called “{shortened(key, 40)}” here.{advice}"
    if cause.startswith("Expected `array") and "got" in cause:
        return "Begin each step with [[step]]" if field == "step" else "This needs a list, in square brackets"
    cause = re.sub(r"Object missing required field `(.*)`", r"The key “\1” is missing", cause)
    return re.sub(r"Invalid enum value '(.*)'", r"It cannot be “\1”", cause)


def _parse(kind: type[Check] | type[Text], text: object) -> Check | Text:
    if not isinstance(text, str):
        raise TypeError("Expected text in quotes")
    try:
        return kind(text)
    except InputError as error:
        raise ValueError(str(error)) from error  # to which msgspec adds the field


@contextmanager
def _blaming(path: Path, field: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path.name}, {field}: {error}") from error


def _check_step(step: Step, solved: Study) -> None:
    if bool(step.question) != bool(step.choices) or len(step.choices) == 1:
        raise InputError("A question and two or more choices go together.")
    if step.goals and step.solution is None:
        raise InputError("It has goals, so it needs a solution for “Show me”.")
    if (step.goals or step.choices) and (refusal := solved.experiment().refusal):
        raise InputError(f"Its checks need a run. {refusal}")
    for change in filter(None, (step, step.solution)):
        if change.scores and len(change.scores) != len(solved.data.classes):
            raise InputError(f"scores needs a number for each of the {len(solved.data.classes)} classes.")
    for name in step.free:
        if name not in (*SETTINGS, "points"):
            raise InputError(f"free may hold “points” and the names of settings, but not “{shortened(name, 40)}”.")
    for reading in step.readings():
        if reading.run > len(solved.pins):
            raise InputError(f"It reads pin{reading.run}, but has no such entry in pins.")
