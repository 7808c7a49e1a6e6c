"""Hands a fault in a method that Qt calls straight to `sys.excepthook`.

On Python 3.11, PySide6 6.11 and 6.12 crash the process when such a method raises IndexError or ZeroDivisionError.
"""

import sys
from collections.abc import Callable
from functools import wraps
from types import FunctionType
from typing import Any, TypeVar

C = TypeVar("C", bound=type)


def overrides(cls: type) -> list[str]:
    """The names of Qt's methods that this class replaces."""
    qt = [base for base in cls.__mro__ if base.__module__.startswith("PySide6")]
    own = (name for name, value in vars(cls).items() if isinstance(value, FunctionType) and not name.startswith("_"))
    return [name for name in own if any(name in vars(base) for base in qt)]


def shielded(cls: C) -> C:
    """Every class that overrides a method of Qt's needs this."""
    for name in overrides(cls):
        setattr(cls, name, _shield(vars(cls)[name]))
    return cls


def _shield(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def call(*args: Any, **kwargs: Any) -> Any:
        try:
            return method(*args, **kwargs)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
            return False if method.__name__ in ("event", "eventFilter", "viewportEvent") else None

    return call
