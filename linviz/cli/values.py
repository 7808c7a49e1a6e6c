"""Reading the values of flags. Whether a setting is in range is for Settings to say."""

import csv
import math
import re
from argparse import ArgumentTypeError
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def number(text: str) -> float:
    try:
        return float(text.replace("−", "-"))
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a number") from None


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
    found = tuple(name.strip() for row in csv.reader(text.splitlines(), skipinitialspace=True) for name in row)
    if not found or not all(found):
        raise ArgumentTypeError(f"{text!r} is not a list of names separated by commas")
    return found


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
