"""Actions that edit the points, the classes and the choice of data."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog, QMenu

from linviz.core import limits
from linviz.core.data.dataset import Dataset
from linviz.core.data.generators import GENERATORS, class_name
from linviz.core.notation import shortened
from linviz.files.samples import SAMPLES, load_sample
from linviz.ui.actions import Action, Entry, literal
from linviz.ui.commands.generator import GeneratorDialog
from linviz.ui.views.data.switch import projection_of
from linviz.ui.widgets import plain_tip

if TYPE_CHECKING:
    from linviz.ui.window import Window

# name: (title, shortcut, icon, tip)
TOOLS = {
    "place": ("Place", "P", "map-marker-plus-outline", "Click to place a point, drag one to move it"),
    "spray": ("Spray", "B", "spray", "Drag to spray points of the chosen class"),
    "select": ("Select", "S", "selection-drag", "Drag a box to select points, then move, flip or delete them"),
    "flip": ("Flip", "L", "swap-horizontal", "Click a point to give it the next label"),
    "erase": ("Erase", "E", "eraser", "Drag over points to remove them"),
    "boundary": ("Boundary", "H", "vector-line", "Drag or turn the boundary by hand to set the start"),
}


def edit_data(window: "Window", label: str, change: Callable[[Dataset], Dataset]) -> bool:
    return window.session.edit(label, lambda study: study.edited(change(study.data)))


def ask_text(window: "Window", title: str, question: str, text: str, then: Callable[[str], object]) -> None:
    dialog = QInputDialog(window)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(title)
    dialog.setLabelText(question)
    dialog.setTextValue(text)
    dialog.textValueSelected.connect(then)
    dialog.open()


def _needs_selection(window: "Window") -> str | None:
    return None if len(window.session.frame.selection) else "Select some points first."


def needs_canvas(window: "Window") -> str | None:
    return "Documents cannot be edited as points." if window.session.study.data.is_sparse else None


def show_canvas(window: "Window") -> None:
    """Bring up the one form of the data view on which points can be edited."""
    session = window.session
    if projection_of(session.study.data, session.display) != "features":
        session.show(projection="features")
    window.workspace.show_view("data")


def _choose_class(label: int, window: "Window") -> None:
    window.session.show(label=label, tool="spray" if window.session.display.tool == "spray" else "place")


def _is_placing(label: int, window: "Window") -> bool:
    return window.session.display.label == label and window.session.display.tool in ("place", "spray")


def _choose_tool(name: str, window: "Window") -> None:
    show_canvas(window)
    window.session.show(tool="place" if window.session.display.tool == name else name)


def _has_tool(name: str, window: "Window") -> bool:
    return window.session.display.tool == name


def _add_class(window: "Window") -> None:
    classes = window.session.study.data.classes
    taken = {name.casefold() for name in classes}
    name = next(name for index in range(len(classes), 99) if (name := class_name(index)) not in taken)
    if edit_data(window, "Add a class", lambda data: data.with_class(name)):
        window.session.show(label=len(classes), tool="place")


def _rename_class(window: "Window") -> None:
    label = window.session.display.label

    def rename(name: str) -> None:
        edit_data(window, "Rename a class", lambda data: data.with_class_renamed(label, name))

    ask_text(window, "Rename the class", "Name:", window.session.study.data.classes[label], rename)


def _duplicate(window: "Window", feature: int) -> None:
    name = window.session.study.data.features[feature]
    if edit_data(window, "Duplicate a feature", lambda data: data.with_duplicate(feature)):
        window.tell(f"“{shortened(name, 40)}” now counts twice. Naive Bayes takes the copy for fresh evidence.")


def _offer_duplicates(window: "Window", menu: QMenu) -> None:
    frame = window.session.frame
    features = np.arange(len(frame.data.features))
    if len(features) > 25:
        menu.addSection("Strongest just now")
        features = np.argsort(-np.abs(frame.weights[:, 1:]).max(axis=0))[:25]
    for feature in features.tolist():
        menu.addAction(literal(shortened(frame.data.features[feature], 40)), partial(_duplicate, window, feature))


def _generate(kind: str, window: "Window") -> None:
    window.samples.generate(kind=kind)


def _use_features(count: int, window: "Window") -> None:
    window.samples.generate(features=count)


def _has_features(count: int, window: "Window") -> bool:
    return len(window.session.study.data.features) == count


def _open_generator(window: "Window") -> None:
    dialog = GeneratorDialog(window.samples, window)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()


def _load_sample(key: str, window: "Window") -> None:
    window.samples.load(f"Open {SAMPLES[key].title}", partial(load_sample, key), heavy=True)


_FEATURES = {1: "One feature", 2: "Two features", 3: "Three features"}

ACTIONS = (
    Action(
        "undo",
        "&Undo",
        lambda w: w.session.document.undo(),
        "Ctrl+Z",
        "undo",
        blocked=lambda w: None if w.session.document.undo_label else "Nothing to undo.",
    ),
    Action(
        "redo",
        "&Redo",
        lambda w: w.session.document.redo(),
        "Ctrl+Shift+Z | Ctrl+Y",
        "redo",
        blocked=lambda w: None if w.session.document.redo_label else "Nothing to redo.",
    ),
    Action("select-all", "Select &all", lambda w: w.session.select(np.arange(len(w.session.study.data))), "Ctrl+A"),
    Action("select-none", "Select &none", lambda w: w.session.select([]), "Ctrl+Shift+A", blocked=_needs_selection),
    Action(
        "delete",
        "&Delete the selected points",
        lambda w: edit_data(w, "Delete points", lambda data: data.removed(w.session.frame.selection)),
        "Del | Backspace",
        "delete-outline",
        blocked=_needs_selection,
    ),
    Action(
        "flip",
        "&Flip the selected labels",
        lambda w: edit_data(w, "Flip labels", lambda data: data.flipped(w.session.frame.selection)),
        "F",
        blocked=_needs_selection,
    ),
    Action(
        "clear",
        "&Clear all points",
        lambda w: edit_data(w, "Clear", lambda data: data.subset(np.arange(0))),
        "Ctrl+Del",
        "broom",
        blocked=lambda w: None if len(w.session.study.data) else "There are no points.",
    ),
    *(
        Action(
            f"tool-{name}", title, partial(_choose_tool, name), keys, icon, tip, partial(_has_tool, name), needs_canvas
        )
        for name, (title, keys, icon, tip) in TOOLS.items()
    ),
    *(
        Action(
            f"class-{label + 1}",
            f"Class {label + 1}",
            partial(_choose_class, label),
            str(label + 1) if label < 9 else "",
            tip="Place points of this class",
            checked=partial(_is_placing, label),
        )
        for label in range(limits.CLASSES)
    ),
    Action("add-class", "&Add a class", _add_class, "+", "plus"),
    Action("rename-class", "&Rename the chosen class…", _rename_class, "F2"),
    Action(
        "remove-class",
        "Re&move the chosen class and its points",
        lambda w: edit_data(w, "Remove a class", lambda data: data.without_class(w.session.display.label)),
        blocked=lambda w: None if len(w.session.study.data.classes) > 2 else "A classifier needs two classes.",
    ),
    *(Action(f"generate-{kind}", title, partial(_generate, kind)) for kind, (title, _) in GENERATORS.items()),
    *(
        Action(
            f"features-{count}",
            title,
            partial(_use_features, count),
            tip=f"Generate the sample again with {title.lower()}",
            checked=partial(_has_features, count),
        )
        for count, title in _FEATURES.items()
    ),
    Action(
        "reseed", "Another &draw", lambda w: w.samples.generate(seed=w.samples.recipe.seed + 1), "G", "dice-5-outline"
    ),
    Action("generator", "Count, &noise and seed…", _open_generator, "Ctrl+G"),
    *(
        Action(f"sample-{key}", sample.title, partial(_load_sample, key), tip=plain_tip(sample.credit))
        for key, sample in SAMPLES.items()
    ),
    Action(
        "standardize",
        "&Standardize features",
        lambda w: w.session.set("Standardize", standardize=not w.session.study.settings.standardize),
        checked=lambda w: w.session.study.settings.standardize,
    ),
    Action(
        "hold-out",
        "&Hold out points for testing",
        lambda w: w.session.set("Holdout", holdout=0.0 if w.session.study.settings.holdout else 0.3),
        tip="Keep 30% of each class out of training. More settings has the share.",
        checked=lambda w: w.session.study.settings.holdout > 0,
    ),
)

CLASS_MENU: tuple[Entry, ...] = (
    *(f"class-{label + 1}" for label in range(limits.CLASSES)),
    None,
    "add-class",
    "rename-class",
    "remove-class",
)
DATA_SET_MENU: tuple[Entry, ...] = (
    *(f"generate-{kind}" for kind in GENERATORS),
    None,
    *(f"features-{count}" for count in _FEATURES),
    "reseed",
    "generator",
    None,
    *(f"sample-{key}" for key in SAMPLES),
    None,
    "open",
    "clear",
)
EDIT_MENU: tuple[Entry, ...] = (
    *("undo", "redo", None, "paste", None, "select-all", "select-none", "flip", "delete", "clear", None),
    ("&Tool", tuple(f"tool-{name}" for name in TOOLS)),
    "keyboard-cursor",
)
DATA_MENU: tuple[Entry, ...] = (
    ("&Data set", DATA_SET_MENU),
    ("&Classes", CLASS_MENU),
    ("Duplicate a &feature", (_offer_duplicates,)),
    None,
    "standardize",
    "hold-out",
)
