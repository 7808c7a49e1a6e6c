"""Which column is the label, and which are the features or the text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from linviz.core import limits
from linviz.core.errors import InputError
from linviz.files.tables.cells import is_numeric
from linviz.files.tables.columns import CLASS_NUMBER, LABEL_NAMES, Column
from linviz.files.tables.options import ReadOptions, folded, position
from linviz.files.tables.wording import listed, quoted

INDEX_NAME = re.compile(
    r"(?i:unnamed: \d+(\.\d+)?|\.\.\.1|index|(.+[. _-])?id|#|row|row[. _]?names?)|.*[a-z]I[dD]", re.DOTALL
)
_ASIDE = {
    "meta": "marked as meta in the file",
    "ignored": "marked as ignored or as a weight in the file",
    "nested": "lists or objects",
}


@dataclass(frozen=True)
class Roles:
    """Positions of columns. Those of the features that are `tentative` were empty at the top of the table."""

    label: int
    features: tuple[int, ...] = ()
    text: int | None = None
    tentative: frozenset[int] = frozenset()
    class_number: int | None = None
    notices: tuple[str, ...] = ()


def choose_roles(columns: Sequence[Column], options: ReadOptions) -> Roles:
    names = [column.name for column in columns]
    if options.text is not None and options.features:
        raise InputError("Choose either numeric features (--features) or a text column (--text), not both.")
    text = None if options.text is None else position(options.text, names, "column")
    features = tuple(position(name, names, "column") for name in options.features or ())
    if len(set(features)) < len(features):
        raise InputError("A column is named twice among the features (--features).")
    # An exported table may have class numbers, just before the label.
    numbers = {i: i + 1 for i, name in enumerate(names[:-1]) if name.endswith(CLASS_NUMBER)}
    aside = [index for index, column in enumerate(columns) if column.declared.role in _ASIDE]
    notices: list[str] = []
    if options.label is not None:
        label = position(options.label, names, "column")
    elif declared := [i for i, c in enumerate(columns) if c.declared.role == "label" and i not in (text, *features)]:
        label = declared[0]
    elif numbers:
        label = next(iter(numbers.values()))
    else:
        label = _default_label(columns, {text, *features, *aside}, notices)
    if label == text or label in features:
        raise InputError(
            f"{quoted(names[label])} cannot be both the label and {'a feature' if features else 'the text'}."
        )
    class_number = next((place for place, labelled in numbers.items() if labelled == label), None)

    if class_number == 1 and text is None and not features and _is_exported_text(columns[0]):
        text = 0
    tentative: list[int] = []
    if text is None and not features:
        rest = [index for index in range(len(columns)) if index != label and index not in numbers]
        if all(index in aside for index in rest):
            # Orange keeps a corpus's documents in a meta column.
            aside = [i for i in aside if columns[i].declared.role != "meta" or columns[i].kind != "text"]
        notices += _set_aside([columns[index] for index in rest if index in aside])
        rest = [index for index in rest if index not in aside]
        indices = [] if numbers else [index for index in rest if _is_index(columns, index)]
        rest = [index for index in rest if index not in indices and not _is_stray(columns, index)]
        wordy = [index for index in rest if columns[index].kind == "text"]
        if any(columns[index].kind == "numbers" for index in rest):
            features = tuple(index for index in rest if index not in wordy)
            tentative = [index for index in rest if columns[index].kind == "empty"]
        elif wordy:
            text = max(wordy, key=lambda index: sum(map(len, columns[index].cells)))
            wordy.remove(text)
            notices.append(f"There is no numeric feature, so {quoted(names[text])} is read as documents.")
        else:
            lack = f"There are no features beside the label {quoted(names[label])}. The columns are {listed(names)}."
            raise InputError(" ".join([lack, *(notices if aside else ())]))
        strays = [index for index in range(len(columns)) if index != label and _is_stray(columns, index)]
        notices += _left_out(columns, indices, wordy, [index for index in strays if columns[index].cells])
        if len(features) > 1 and not numbers and _counts_rows(columns[features[0]]):
            notices.append(f"{quoted(names[features[0]])} is a feature, but seems only to count the rows (--features).")
    if coded := [names[i] for i in features if columns[i].declared.kind == "category" and len(columns[i].keys) > 2]:
        notices.append(f"The file declares categories in {listed(coded)}, but their codes are read as numbers.")
    check_features(len(features) - len(tentative))
    return Roles(label, features, text, frozenset(tentative), class_number, tuple(notices))


def check_features(count: int) -> None:
    if count > limits.FEATURES:
        raise InputError(
            f"There are {count:,} numeric features; the limit is {limits.FEATURES:,}. Choose some (--features)."
        )


def _default_label(columns: Sequence[Column], taken: set[int | None], notices: list[str]) -> int:
    free = [index for index in range(len(columns)) if index not in taken and not _is_stray(columns, index)]
    if not free:
        raise InputError("No column is left to be the label.")
    last = next((index for index in reversed(free) if columns[index].cells), free[-1])
    called = {folded(columns[index].name): index for index in reversed(free)}
    for name in LABEL_NAMES:
        if name not in called:
            continue
        # In x, y, colour, the y is a coordinate.
        y, other = columns[called[name]], columns[last]
        if name == "y" and last != called[name] and other.could_label and _is_coordinate(y, other, "x" in called):
            notices.append(f"{quoted(y.name)} looks like a coordinate, so the label is {quoted(other.name)} (--label).")
            return last
        return called[name]
    sentences = columns[last].words > 3 and all(columns[index].kind == "text" for index in free)
    # Many whole numbers may yet be classes, of which --classes keeps a few.
    if sentences or columns[last].is_prose or not (columns[last].could_label or columns[last].is_whole):
        fewer = [index for index in free if index != last and _labels_better(columns, index, last)]
        if fewer:
            label = min(
                reversed(fewer), key=lambda index: (columns[index].kind != "text", len(columns[index].keys) < 2)
            )
            held = "free text" if columns[last].kind == "text" else "measurements"
            notices.append(f"The last column holds {held}, so the label is {quoted(columns[label].name)} (--label).")
            return label
    return last


def _is_coordinate(y: Column, last: Column, has_x: bool) -> bool:
    if y.kind != "numbers" or len(y.keys) <= 2:
        return False
    return len(y.keys) > limits.CLASSES or ((has_x or not y.is_whole) and len(y.keys) >= len(last.keys))


def _labels_better(columns: Sequence[Column], index: int, last: int) -> bool:
    column, prose = columns[index], columns[last]
    if not column.could_label or column.words >= 3 or _is_index(columns, index):
        return False
    if prose.kind == "numbers":
        return column.repeats and len(column.keys) > 1 and len(prose.keys) > limits.CLASSES
    return column.repeats or (len(columns) == 2 and column.words < prose.words and len(column.keys) <= len(prose.keys))


def _is_exported_text(column: Column) -> bool:
    return column.name in ("text", "document") and not (column.cells and all(map(is_numeric, column.cells)))


def _is_index(columns: Sequence[Column], index: int) -> bool:
    column = columns[index]
    if column.named:
        return INDEX_NAME.fullmatch(column.name) is not None and column.identifies_rows and len(columns) > 2
    headed = any(other.named for other in columns)
    return index == 0 and headed and (column.is_whole or (column.identifies_rows and not column.is_prose))


def _counts_rows(column: Column) -> bool:
    cells = [cell.strip() for cell in column.cells]
    if len(cells) < 10 or not cells[0].isdecimal() or len(cells[0]) > 20:
        return False
    return cells == [str(int(cells[0]) + row) for row in range(len(cells))]


def _is_stray(columns: Sequence[Column], index: int) -> bool:
    """A column without a name and with few values, such as a note beside the table."""
    column = columns[index]
    return not column.named and 4 * len(column.cells) < max(len(other.cells) for other in columns[:50])


def _set_aside(columns: Sequence[Column]) -> list[str]:
    groups = {why: [column.name for column in columns if column.declared.role == role] for role, why in _ASIDE.items()}
    return [f"Left out {listed(names)} ({why})." for why, names in groups.items() if names]


def _left_out(columns: Sequence[Column], indices: list[int], wordy: list[int], strays: list[int]) -> list[str]:
    notices = [
        f"Left out {listed([columns[index].name for index in group])} ({reason})."
        for group, reason in ((indices, "row numbers or names"), (wordy, "not numbers"), (strays, "nearly empty"))
        if group
    ]
    for column in (columns[index] for index in wordy):
        if column.is_prose and column.words > 4:
            notices.append(f"To classify the documents in {quoted(column.name)}, choose it as the text (--text).")
        elif column.declared.kind != "text" and any(map(is_numeric, column.cells)):
            example = next(cell for cell in column.cells if not is_numeric(cell))
            notices.append(f"{quoted(column.name)} holds some numbers, but mostly text such as {quoted(example)}.")
    return notices
