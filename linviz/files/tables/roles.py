"""Which column is the label, and which are the features or the text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from linviz.core import limits
from linviz.core.errors import InputError
from linviz.files.tables.cells import is_numeric
from linviz.files.tables.columns import CLASS_NUMBER, ColumnSample
from linviz.files.tables.identifiers import identifier_warning, is_index, is_stray
from linviz.files.tables.label_column import default_label
from linviz.files.tables.options import ReadOptions, folded, position
from linviz.files.tables.wording import listed, quoted

_NUMBERED = re.compile(r"x\d+($|=)")
_ASIDE = {
    "meta": "marked as meta in the file",
    "ignored": "marked as ignored or as a weight in the file",
    "nested": "lists or objects",
}


_MOST_SPARE = 100  # more would slow the reading of a few columns from a wide table


@dataclass(frozen=True)
class Roles:
    """Positions of columns."""

    label: int
    features: tuple[int, ...] = ()
    text: int | None = None
    spare: tuple[int, ...] = ()  # read and kept, but not in use
    categories: frozenset[int] = frozenset()
    guessed_categories: tuple[int, ...] = ()  # features only as long as they have few levels
    tentative: frozenset[int] = frozenset()  # features that were empty at the top of the table
    numbered: tuple[int, ...] = ()  # called x1, x2, … if there is no header
    class_number: int | None = None
    notices: tuple[str, ...] = ()


def choose_roles(columns: Sequence[ColumnSample], options: ReadOptions) -> Roles:
    names = [column.name for column in columns]
    if options.text is not None and options.features:
        raise InputError("Choose either numeric features (--features) or a text column (--text), not both.")
    options = _with_column_names(columns, options)
    text = None if options.text is None else position(options.text, names, "column")
    features, categorical, numeric = (
        tuple(position(name, names, "column") for name in given or ())
        for given in (options.features, options.categorical, options.numeric)
    )
    if len(set(features)) < len(features):
        raise InputError("A column is named twice among the features (--features).")
    if both := [names[index] for index in categorical if index in numeric]:
        raise InputError(f"{listed(both)} cannot be both categories (--categorical) and numbers (--numeric).")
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
        label = default_label(
            columns, {text, *features, *categorical, *numeric, *aside}, options.classes or (), notices
        )
    if label == text or label in features:
        raise InputError(
            f"{quoted(names[label])} cannot be both the label and {'a feature' if features else 'the text'}."
        )
    class_number = next((place for place, labelled in numbers.items() if labelled == label), None)
    if class_number == 1 and text is None and not features and _is_exported_text(columns[0]):
        text = 0
    rest = [index for index in range(len(columns)) if index != label and index not in numbers]
    categories = frozenset(
        index
        for index in rest
        if index not in numeric
        and (index in categorical or columns[index].declared.kind == "category" or columns[index].kind == "text")
    )
    tentative: list[int] = []
    guessed: list[int] = []
    if text is None and not features:
        asked = {*categorical, *numeric}
        features, text = _defaults(columns, label, rest, asked, bool(options.all_columns), bool(numbers), notices)
        unasked = [index for index in features if index not in asked and columns[index].declared.kind != "category"]
        tentative = [index for index in unasked if columns[index].kind == "empty"]
        guessed = [index for index in unasked if index in categories]
    if unique := [
        names[i] for i in features if i in categories and not columns[i].is_coded and columns[i].identifies_rows
    ]:
        notices.append(f"Each row has a level of its own in {listed(unique)}, so nothing can be learnt from it.")
    check_features(len(features) - len(tentative))
    spare = [index for index in rest if index not in features and index != text and not is_stray(columns, index)]
    return Roles(
        label,
        features,
        text,
        tuple(spare[:_MOST_SPARE]),
        categories,
        tuple(guessed),
        frozenset(tentative),
        _numbered(columns, label),
        class_number,
        tuple(notices),
    )


def _defaults(
    columns: Sequence[ColumnSample],
    label: int,
    rest: list[int],
    asked: set[int],
    all_columns: bool,
    exported: bool,
    notices: list[str],
) -> tuple[tuple[int, ...], int | None]:
    """The features, or else the column of documents. Those whose kind was `asked` for are features in any case."""
    aside = [index for index in rest if columns[index].declared.role in _ASIDE and index not in asked]
    if len(aside) == len(rest):
        # Orange keeps a corpus's documents in a meta column.
        aside = [i for i in aside if columns[i].declared.role != "meta" or columns[i].kind != "text"]
    notices += _set_aside([columns[index] for index in aside])
    indices = [i for i in rest if i not in aside and i not in asked and not exported and is_index(columns, i)]
    strays = [index for index in rest if index not in asked and is_stray(columns, index)]
    rest = [index for index in rest if index not in {*aside, *indices, *strays}]
    wordy = [index for index in rest if columns[index].kind == "text" and index not in asked]
    coded = [index for index in wordy if columns[index].is_coded]
    features: tuple[int, ...] = ()
    text = None
    has_numbers = any(columns[index].kind == "numbers" or index in asked for index in rest)
    if has_numbers or _are_codes([columns[index] for index in wordy]):
        if has_numbers and not all_columns:
            coded = [i for i in coded if columns[i].is_boolean or columns[i].declared.kind == "category"]
        elif not has_numbers and not all_columns:
            notices.append("There is no numeric feature, so the columns of repeated values are read as categories.")
        wordy = [index for index in wordy if index not in coded]
        features = tuple(index for index in rest if index not in wordy)
    elif wordy:
        text = max(wordy, key=lambda index: sum(map(len, columns[index].cells)))
        wordy.remove(text)
        notices.append(f"There is no numeric feature, so {quoted(columns[text].name)} is read as documents.")
    else:
        names = [column.name for column in columns]
        lack = f"There are no features beside the label {quoted(names[label])}. The columns are {listed(names)}."
        raise InputError(" ".join([lack, *(notices if aside else ())]))
    notices += _left_out(columns, indices, wordy, [index for index in strays if columns[index].cells])
    if features and (usable := [columns[index].name for index in wordy if columns[index].is_coded]):
        notices.append(f"To use {listed(usable)} as categories, take all the columns (--all-columns).")
    if len(features) > 1 and not exported and (warning := identifier_warning(columns[features[0]])):
        notices.append(warning)
    return features, text


def _are_codes(columns: Sequence[ColumnSample]) -> bool:
    """Whether these columns of text are categories, perhaps beside a name, and not documents."""
    coded, others = [c for c in columns if c.is_coded], [c for c in columns if not c.is_coded]
    if len(coded) == 1:
        return all(column.words <= 1.5 for column in columns) and (not others or not coded[0].is_boolean)
    return bool(coded) and all(column.words <= 3 for column in others) and min(c.words for c in coded) <= 3


def _numbered(columns: Sequence[ColumnSample], label: int) -> tuple[int, ...]:
    return tuple(i for i, c in enumerate(columns) if i != label and c.kind == "numbers" and not is_stray(columns, i))


def _with_column_names(columns: Sequence[ColumnSample], options: ReadOptions) -> ReadOptions:
    """With the names that linviz prints, x2 where there is no header and column=level, as those of their columns."""
    names = [column.name for column in columns]
    if not any(column.named for column in columns):
        lists = {key: getattr(options, key) for key in ("features", "categorical", "numeric") if getattr(options, key)}
        if any(_NUMBERED.match(name) for name in (options.label or "", *chain(*lists.values()))):
            named = options.label is not None and not _NUMBERED.match(options.label)
            label = position(options.label or "", names, "column") if named else default_label(columns, set(), (), [])
            own = {f"x{n}": names[index] for n, index in enumerate(_numbered(columns, label), 1)}

            def column_name(name: str) -> str:
                head, sign, level = name.partition("=")
                return own.get(head, head) + sign + level

            renamed: dict[str, Any] = {key: tuple(map(column_name, given)) for key, given in lists.items()}
            options = replace(options, label=column_name(options.label or names[label]), **renamed)
    owners = {
        given: next((name for name in names if given.startswith(f"{name}=")), None)
        for given in options.features or ()
        if "=" in given and folded(given) not in map(folded, names)
    }
    if not any(owners.values()):
        return options
    features = tuple(dict.fromkeys(owners.get(given) or given for given in options.features or ()))
    return replace(
        options, features=features, categorical=(*(options.categorical or ()), *filter(None, owners.values()))
    )


def check_features(count: int) -> None:
    if count > limits.FEATURES:
        raise InputError(f"There are {count:,} features; the limit is {limits.FEATURES:,}. Choose some (--features).")


def _is_exported_text(column: ColumnSample) -> bool:
    return column.name in ("text", "document") and not (column.cells and all(map(is_numeric, column.cells)))


def _set_aside(columns: Sequence[ColumnSample]) -> list[str]:
    groups = {why: [column.name for column in columns if column.declared.role == role] for role, why in _ASIDE.items()}
    return [f"Left out {listed(names)} ({why})." for why, names in groups.items() if names]


def _left_out(columns: Sequence[ColumnSample], indices: list[int], wordy: list[int], strays: list[int]) -> list[str]:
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
            notices.append(f"{quoted(column.name)} holds some numbers, but also text such as {quoted(example)}.")
    return notices
