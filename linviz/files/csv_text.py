"""Keeping users' text from running as a formula when a spreadsheet opens an exported CSV file."""

import re

# Apostrophes already in front count too, so that taking the guard off gives back exactly the original.
_RISKY = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")
_SIGNED_NUMBER = re.compile(r"[+-](?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")


def guarded(text: str) -> str:
    """`text`, behind an apostrophe if a spreadsheet would run it. A plain number such as -1 is safe as it is."""
    return f"'{text}" if _RISKY.match(text) and not _SIGNED_NUMBER.fullmatch(text) else text


def unguarded(text: str) -> str:
    """The inverse of `guarded`."""
    return text[1:] if text.startswith("'") and guarded(text[1:]) == text else text
