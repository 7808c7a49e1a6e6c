"""Reading the values of flags. Whether a setting is in range is for Settings to say."""

import math
import os
import re
from argparse import ArgumentTypeError
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from linviz.core.errors import InputError
from linviz.core.notation import parse_names
from linviz.ui.views.layouts import side_by_side

T = TypeVar("T")


def number(text: str) -> float:
    try:
        return float(text.replace("−", "-"))
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a number") from None


def number_or_cv(text: str) -> float | str:
    return "cv" if text.lower() == "cv" else number(text)


def whole_number(text: str) -> int:
    if re.fullmatch(r"\d{1,30}", text):
        return int(text)  # a large seed would not survive being a float
    value = number(text)
    if not value.is_integer():
        raise ArgumentTypeError(f"{text!r} is not a whole number")
    return int(value)


def numbers(text: str) -> tuple[float, ...]:
    return tuple(number(item) for item in text.strip("[]() ").split(","))


def names(text: str) -> tuple[str, ...]:
    """Separated by commas. A name that holds a comma goes in double quotes."""
    found = parse_names(text)
    if not found:
        raise ArgumentTypeError(f"{text!r} is not a list of names separated by commas")
    return found


def names_or_file(text: str) -> tuple[str, ...]:
    """Or those in a file, between commas or on lines of their own. As the help has it, "none" is no names."""
    if text.lower() == "none":
        return ()
    if not os.path.isfile(text):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
        if re.search(r"[/\\]|\.\w+$", text):
            raise ArgumentTypeError(f"there is no file {text}")
        return names(text)
    try:
        return parse_names(Path(text).read_text(encoding="utf-8-sig"))
    except UnicodeError:
        raise ArgumentTypeError(f"{text} is not UTF-8 text") from None


def unless(word: str, read: Callable[[str], T]) -> Callable[[str], T | None]:
    """Read a value, or None for `word`, which is how a flag unsets what an experiment holds."""
    return lambda text: None if word and text.lower() == word else read(text)


def step(text: str) -> int:
    value = whole_number(text)
    if value < 0:
        raise ArgumentTypeError(f"steps count from 0, so there is no step {value}")
    return value


def step_range(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,9}):(\d{1,9})", text)
    if not found or int(found[1]) > int(found[2]):
        raise ArgumentTypeError(f"{text!r} is not a first and a last step, such as 0:50")
    return int(found[1]), int(found[2])


def size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"([1-9]\d{0,8})[xX×]([1-9]\d{0,8})", text)
    if not found:
        raise ArgumentTypeError(f"{text!r} is not a width and a height, such as 1600x900")
    return int(found[1]), int(found[2])


def rate(text: str) -> float:
    value = number(text)
    if not 0 < value < math.inf:
        raise ArgumentTypeError(f"{text!r} is not a number of frames per second")
    return value


def views(text: str) -> str:
    """Checked now, and not after a long run."""
    try:
        side_by_side(text)
    except InputError as error:
        raise ArgumentTypeError(str(error)) from error
    return text
