"""One attempt to read a table, with all that the import dialog shows of it."""

from dataclasses import dataclass
from pathlib import Path

from linviz.core.errors import InputError
from linviz.core.work import Work, part
from linviz.files.tables import WORKBOOK_SUFFIXES, ReadOptions, Survey, Table, read_table, survey


@dataclass(frozen=True)
class Attempt:
    """With neither a table nor a problem, the reading is still going on."""

    survey: Survey
    table: Table | None = None
    problem: str | None = None


def is_workbook(source: Path | str) -> bool:
    return isinstance(source, Path) and source.suffix.lower() in WORKBOOK_SUFFIXES


def attempt(source: Path | str, options: ReadOptions, preview: bool) -> Work[Attempt]:
    """With `preview`, the top of the table comes first, unless that would mean unpacking a workbook twice."""
    yield 0.0
    seen = None
    if preview and not is_workbook(source):
        seen = survey(source, options)
        if seen.problem:
            return Attempt(seen, problem=seen.problem)
        yield Attempt(seen)
    try:
        table = yield from part(read_table(source, options), 0.0, 1.0)
    except InputError as error:
        return Attempt(seen or survey(source, options), problem=str(error))
    return Attempt(table.survey, table)
