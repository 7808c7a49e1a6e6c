"""Notices and progress, on standard error."""

import re
import sys
from contextlib import closing
from time import perf_counter

from linviz.core.work import T, Work, complete

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Names come from users' files, and a terminal would obey the control characters in them."""
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


def notice(text: str) -> None:
    print(printable(text), file=sys.stderr)


def watched(title: str, work: Work[T]) -> T:
    """Do all of the work, showing how far it has got if that takes a while and someone is looking."""
    with closing(work):
        if not (sys.stderr and sys.stderr.isatty()):
            return complete(work)
        due, line = perf_counter() + 1, ""
        try:
            while True:
                news = next(work)
                if isinstance(news, float) and perf_counter() > due:
                    due, line = perf_counter() + 0.2, f"{title} {news:4.0%}"
                    print(line, end="\r", file=sys.stderr, flush=True)
        except StopIteration as end:
            result: T = end.value
            return result
        finally:
            if line:
                print(" " * (len(line) + 2), end="\r", file=sys.stderr, flush=True)
