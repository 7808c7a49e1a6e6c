"""Orange's tables, which have a row of types and a row of roles below the names."""

import re
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from itertools import islice, zip_longest

from linviz.files.tables.columns import Declared, Kind, Role
from linviz.files.tables.grid import Block, Grid
from linviz.files.tables.source import Source

_KINDS: dict[str, Kind] = {"continuous": "numbers", "discrete": "category", "string": "text", "time": "text"}
_ROLES: dict[str, Role] = {"class": "label", "meta": "meta", "ignore": "ignored", "weight": "ignored"}
_SHORT_KINDS: dict[str, Kind] = {"c": "numbers", "d": "category", "s": "text", "t": "text", "text": "text"}
_SPACE = re.compile(r"(?<!\\) +")


def with_orange_header(grid: Grid, source: Source) -> Grid:
    """The grid with the columns that its top three rows declare, or as it is if they are not Orange's."""
    # Elsewhere than in a .tab file, single letters or a lone "class" could well be data or names.
    is_tab = source.suffix == ".tab"
    if not is_tab and not any(word in source.first_text for word in _KINDS):
        return grid
    with closing(grid.blocks()) as blocks:
        top = list(islice((pair for block in blocks for pair in zip(block.rows, block.lines, strict=True)), 3))
    if len(top) < 3 or max(len(row) for row, _ in top) > len(top[0][0]):
        return grid
    kinds = _KINDS | (_SHORT_KINDS if is_tab else {})
    roles = _ROLES | ({word[0]: role for word, role in _ROLES.items()} if is_tab else {})
    declared: list[Declared] = []
    marked = False
    for name, kind, flags in zip_longest(*(row for row, _ in top), fillvalue=""):
        kind, words = kind.strip(), [word for word in _words(flags) if "=" not in word]
        levels = _words(kind) if kind not in kinds else ()
        if not name.strip() or len(levels) == 1 or any(word not in roles for word in words):
            return grid
        marked |= kind in kinds or (is_tab and bool(words))
        role = roles[words[0]] if words else "meta" if kinds.get(kind) == "text" else None
        # A second target is no feature.
        if role == "label" and any(column.role == "label" for column in declared):
            role = "meta"
        declared.append(Declared(name, "category" if levels else kinds.get(kind), levels, role))
    if not marked:
        return grid

    def below() -> Generator[Block, None, None]:
        with closing(grid.blocks()) as blocks:
            for rows, lines, done in blocks:
                above = sum(line <= top[-1][1] for line in lines[:3])
                yield Block(rows[above:], lines[above:], done)

    return replace(grid, blocks=below, declared=tuple(declared))


def _words(cell: str) -> tuple[str, ...]:
    return tuple(word.replace("\\ ", " ") for word in _SPACE.split(cell.strip()) if word)
