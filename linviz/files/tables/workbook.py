"""One sheet of a spreadsheet file."""

import re
import zipfile
from collections.abc import Generator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from linviz.core.errors import InputError
from linviz.files.tables.cells import is_numeric, spelled
from linviz.files.tables.grid import BLOCK_CELLS, Block, Grid, check_size
from linviz.files.tables.options import position
from linviz.files.tables.wording import listed, quoted

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
# A sheet is held as a full rectangle, so one stray cell in a far corner would exhaust the memory.
_MOST_CELLS = 50_000_000
_EXTENT = re.compile(rb'dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,9})"')


@dataclass(frozen=True)
class _Sheet:
    cells: "CalamineSheet"
    name: str
    among: tuple[str, ...]


# Unpacking is the slow part, so a sheet is shared for as long as a survey of it is kept.
_in_use: WeakValueDictionary[object, _Sheet] = WeakValueDictionary()


def sheet_names(path: Path) -> tuple[str, ...]:
    with _opened(path) as book:
        return tuple(book.sheet_names)


def workbook_grid(path: Path, wanted: str | None) -> Grid:
    status = path.stat()
    version = (path, status.st_mtime_ns, status.st_size)
    sheet = _in_use.get((version, wanted)) or _unpacked(path, wanted)
    _in_use[version, wanted] = _in_use[version, sheet.name] = sheet
    others = [name for name in sheet.among if name != sheet.name]
    notices = [f"Read the sheet {quoted(sheet.name)}, not {listed(others)} (--sheet)."] if others and not wanted else []
    blocks = partial(_blocks, sheet.cells)
    return Grid(path.name, blocks, "row", sheets=sheet.among, sheet=sheet.name, notices=tuple(notices), unpacked=sheet)


def _unpacked(path: Path, wanted: str | None) -> _Sheet:
    from python_calamine import CalamineError

    with _opened(path) as book:
        names = tuple(book.sheet_names)
        try:
            sheet = _first_table(book) if wanted is None else book.get_sheet_by_index(position(wanted, names, "sheet"))
        except CalamineError as error:
            raise _damaged(path) from error
    if sheet is None or not sheet.height:
        raise InputError(f"{path.name if sheet is None else f'The sheet {quoted(sheet.name)}'} is empty.")
    return _Sheet(sheet, sheet.name, names)


def _opened(path: Path) -> "CalamineWorkbook":
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError

    size = path.stat().st_size
    if not size:
        raise InputError(f"{path.name} is empty.")
    check_size(path.name, size)
    try:
        _check_unpacked(path)
        return CalamineWorkbook.from_path(path)
    except PasswordError:
        raise InputError(f"{path.name} is protected by a password. Save a copy without one.") from None
    except (CalamineError, zipfile.BadZipFile) as error:
        raise _damaged(path) from error


def _damaged(path: Path) -> InputError:
    return InputError(
        f"{path.name} is damaged, or is not a workbook of the kind that {path.suffix} stands for. "
        "Open it in a spreadsheet and save it again."
    )


def _check_unpacked(path: Path) -> None:
    import zlib

    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        check_size(f"Unpacked, {path.name}", sum(entry.file_size for entry in archive.infolist()))
        for name in archive.namelist():
            if not name.startswith("xl/worksheets/"):
                continue
            try:
                with archive.open(name) as part:
                    extent = _EXTENT.search(part.read(4000))
            except (zlib.error, RuntimeError, EOFError) as error:
                raise _damaged(path) from error
            if extent:
                width = sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(extent[1][::-1]))
                if width * int(extent[2]) > _MOST_CELLS:
                    raise InputError(
                        f"A sheet of {path.name} reaches to cell {(extent[1] + extent[2]).decode()}; the limit is "
                        f"{_MOST_CELLS:,} cells. Delete the stray rows and columns, or save the table as CSV."
                    )


def _first_table(book: "CalamineWorkbook") -> "CalamineSheet | None":
    """The first visible sheet that is clearly a table rather than notes, else the largest."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    largest = None
    for about in sorted(book.sheets_metadata, key=lambda about: about.visible != SheetVisibleEnum.Visible):
        if about.typ != SheetTypeEnum.WorkSheet:
            continue
        sheet = book.get_sheet_by_name(about.name)
        if sheet.width > 1:
            numbers = sum(is_numeric(cell) for row in next(_blocks(sheet)).rows[:100] for cell in row[:100])
            if numbers >= 8 or sheet.height > 30:
                return sheet
        if largest is None or sheet.height * (sheet.width - 1) > largest.height * (largest.width - 1):
            largest = sheet
    return largest


def _blocks(sheet: "CalamineSheet") -> Generator[Block, None, None]:
    cells = sheet.iter_rows()
    height = sheet.end[0] + 1 if sheet.end else 1
    first = 1
    while found := list(islice(cells, max(1, BLOCK_CELLS // 2 // sheet.width))):
        rows = [[spelled(cell) if isinstance(cell, float) else str(cell) for cell in row] for row in found]
        yield Block(rows, range(first, first + len(rows)), min((first + len(rows)) / height, 1.0))
        first += len(rows)
