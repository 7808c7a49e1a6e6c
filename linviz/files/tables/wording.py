"""Users' names and counts inside the reader's sentences."""

from collections.abc import Sequence


def quoted(text: str) -> str:
    """`text` in quotation marks, on one short line and with nothing invisible."""
    shown = "".join(char if char.isprintable() else repr(char)[1:-1] for char in text[:60])
    return f"“{shown}{'…' if len(text) > 60 else ''}”"


def listed(names: Sequence[str], most: int = 8) -> str:
    shown = [quoted(name) for name in names[:most]]
    if len(names) > most:
        shown.append(f"{len(names) - most:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
