"""The rows below the header, turned into a dataset."""

from collections.abc import Sequence
from contextlib import closing
from itertools import compress

import numpy as np

from linviz.core.arrays import Floats, Indices, Mask, Matrix
from linviz.core.data.dataset import Dataset
from linviz.core.errors import InputError
from linviz.core.features.words import count_words
from linviz.core.work import Work, part
from linviz.files.csv_text import unguarded
from linviz.files.tables.cells import is_missing
from linviz.files.tables.grid import Block, Grid, Row, check_rows, is_blank, is_comment
from linviz.files.tables.heading import Heading
from linviz.files.tables.labels import NO_LABEL, UNWANTED, LabelColumn
from linviz.files.tables.numbers import NumberColumn
from linviz.files.tables.roles import Roles, check_features
from linviz.files.tables.wording import counted, listed, quoted


class Body:
    """Reads the rows once. Each row that gives no point is counted under its reason, and `notices` says so."""

    def __init__(self, grid: Grid, heading: Heading, roles: Roles, classes: Sequence[str] | None) -> None:
        self._grid, self._heading, self._roles = grid, heading, roles
        self._names = [column.name for column in heading.columns]
        self._exact = roles.class_number is not None
        self._labels = LabelColumn(self._names[roles.label], classes, self._exact)
        self._numbers = {i: NumberColumn(self._names[i], grid, i in roles.tentative) for i in roles.features}
        self._last_needed = max({roles.label, roles.text or 0, *roles.features} - roles.tentative)
        self._texts: list[str] = []
        self._codes: list[Indices] = []
        self._lines: list[Indices] = []
        self._count = self._unwanted = self._comments = 0
        # For each reason, the number of rows and the first of them.
        self._skipped: dict[str, tuple[int, int]] = {}
        self.notices: list[str] = []

    def read(self, name: str) -> Work[Dataset]:
        share = 0.9 if self._roles.text is None else 0.2
        with closing(self._grid.blocks()) as blocks:
            for block in blocks:
                self._take(*self._regular(block))
                yield share * block.done
        self._labels.check_wanted()
        codes = np.concatenate(self._codes) if self._codes else np.empty(0, dtype=int)
        x: Matrix
        if self._roles.text is None:
            x, features, keep = yield from part(self._points(len(codes)), share, 1.0)
            codes = codes[keep]
        skips = self._skips()
        if not len(codes):
            raise InputError(" ".join([f"{self._grid.name} has no complete row of data.", *skips]))
        if self._roles.text is not None:
            x, features = yield from part(count_words(self._texts), share, 1.0)
        labels, classes, remarks = self._labels.classes(codes)
        self.notices += skips + remarks
        label = self._heading.columns[self._roles.label]
        return Dataset(
            x,
            labels,
            features,
            classes,
            name=name,
            label_name=label.name if label.named else "label",
            texts=None if self._roles.text is None else tuple(self._texts),
            skipped_rows=sum(count for count, _ in self._skipped.values()),
            kind="columns" if self._roles.text is None else "documents",
        ).checked()

    def _regular(self, block: Block) -> tuple[list[Row], Sequence[int]]:
        """The rows of a block that hold data, each with a cell for every column."""
        rows, lines = block.rows, block.lines
        width, header, start = len(self._names), self._heading.header, self._heading.start
        if rows and lines[0] < start:
            top = sum(line < start for line in lines)
            rows, lines = rows[top:], lines[top:]
        odd = [i for i, row in enumerate(rows) if len(row) != width or row[0][:1] in "#%` \t" or row == header]
        if odd:
            keep = [True] * len(rows)
            for index in odd:
                keep[index] = self._mend(rows[index], lines[index])
            rows, lines = list(compress(rows, keep)), list(compress(lines, keep))
        self._count += len(rows)
        check_rows(self._grid.name, self._count)
        return rows, lines

    def _mend(self, row: Row, line: int) -> bool:
        """Bring a row to the table's width, or say that it is not data."""
        width, grid, roles = len(self._names), self._grid, self._roles
        if is_blank(row) or row == self._heading.header:
            return False
        if grid.declared is None and is_comment(row):
            # A document may start with a hashtag, and a class may be called #1.
            is_cell = roles.text == 0 or (roles.label == 0 and row[0].lstrip()[1:2].isalnum())
            if not (is_cell and len(row) == width and row[roles.label].strip()):
                self._comments += len(row) == width
                return False
        if len(row) > width:
            if not is_blank(row[width:]):
                if roles.text != width - 1 or grid.separator is None:
                    raise InputError(
                        f"{grid.unit.capitalize()} {line} has {len(row)} cells, but the table has {width} columns. "
                        f"A cell that holds {quoted(grid.separator or '')} needs quotation marks around it."
                    )
                row[width - 1] = (", " if grid.separator == "," else grid.separator).join(row[width - 1 :])
            del row[width:]
        elif len(row) < width:
            # Between spaces, there is no telling which cell is the missing one.
            if len(row) <= self._last_needed or grid.separator == " ":
                self._skip("with too few cells", 1, line)
                return False
            row.extend([""] * (width - len(row)))
        return True

    def _take(self, rows: list[Row], lines: Sequence[int]) -> None:
        roles = self._roles
        ranks = None if roles.class_number is None else [row[roles.class_number] for row in rows]
        codes = self._labels.codes([row[roles.label] for row in rows], ranks)
        self._unwanted += int((codes == UNWANTED).sum())
        self._skip_missing(roles.label, codes == NO_LABEL, lines)
        keep = codes >= 0
        if roles.text is not None and not self._exact:
            empty = np.array([is_missing(row[roles.text]) for row in rows], dtype=bool)
            self._skip_missing(roles.text, keep & empty, lines)
            keep &= ~empty
        if not keep.all():
            flags = keep.tolist()
            rows, lines, codes = list(compress(rows, flags)), list(compress(lines, flags)), codes[keep]
        if not rows:
            return
        self._codes.append(codes)
        self._lines.append(np.array(lines, dtype=np.int32))
        if roles.text is not None:
            self._texts.extend(unguarded(row[roles.text]) for row in rows)
        cells = list(zip(*rows, strict=True))
        for index, column in self._numbers.items():
            column.extend(cells[index], lines)

    def _points(self, count: int) -> Work[tuple[Floats, tuple[str, ...], Mask]]:
        """The complete rows of the features, their names, and which rows those are."""
        numbers = {index: column for index, column in self._numbers.items() if column.holds_numbers()}
        if unused := [self._names[index] for index in self._numbers if index not in numbers]:
            self.notices.append(f"Left out {listed(unused)} (no numbers).")
        check_features(len(numbers))
        marks = {column.mark for column in numbers.values()} - {""}
        lines = np.concatenate(self._lines) if self._lines else np.empty(0, dtype=int)
        keep = np.ones(count, dtype=bool)
        values = []
        for index, column in numbers.items():
            values.append(column.values(marks))
            self.notices += column.notices
            missing = np.isnan(values[-1]) & keep
            self._skip_missing(index, missing, lines)
            keep &= ~missing
            yield 0.5 * len(values) / len(numbers)
        x = np.empty((int(keep.sum()), len(values)), order="F")
        while values:
            x[:, len(values)] = values.pop()[keep]
            yield 1 - 0.5 * len(values) / len(numbers)
        if self._heading.header is None:
            return x, tuple(f"x{place}" for place in range(1, len(numbers) + 1)), keep
        return x, tuple(self._names[index] for index in numbers), keep

    def _skip_missing(self, column: int, missing: Mask, lines: Sequence[int] | Indices) -> None:
        if missing.any():
            reason = f"with no value in {quoted(self._names[column])}"
            self._skip(reason, int(missing.sum()), int(lines[int(missing.argmax())]))

    def _skip(self, reason: str, count: int, line: int) -> None:
        before, first = self._skipped.get(reason, (0, line))
        self._skipped[reason] = (before + count, first)

    def _skips(self) -> list[str]:
        unit = self._grid.unit
        noun = "point" if self._grid.transposed else "row"
        reasons = sorted(self._skipped.items(), key=lambda item: -item[1][0])
        notices = [
            f"Skipped {counted(count, noun)} {reason} ({'first at ' if count > 1 else ''}{unit} {line})."
            for reason, (count, line) in reasons[:6]
        ]
        if more := sum(count for _, (count, _) in reasons[6:]):
            notices.append(f"Skipped {counted(more, f'more {noun}')} with no value in other columns.")
        if self._comments:
            notices.append(f"Passed over {counted(self._comments, 'comment')} among the {noun}s.")
        if self._unwanted:
            notices.append(f"Left out {counted(self._unwanted, noun)} of other classes.")
        return notices
