"""Actions for what is shown and how."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from linviz.app.display import TOGGLES
from linviz.ui.actions import Action, Entry
from linviz.ui.appearance import SCHEMES
from linviz.ui.commands.data import needs_canvas, show_canvas
from linviz.ui.export.commands import copy_view, export_view
from linviz.ui.help import show_about, show_shortcuts
from linviz.ui.views import PANES, VIEWS
from linviz.ui.views.data.switch import projection_of

if TYPE_CHECKING:
    from linviz.ui.window import Window

GEOMETRY = ("shading", "normal", "distances", "levels", "widest_margin", "trail", "bayes", "probability_curve")


def _toggle(field: str, window: "Window") -> None:
    window.session.show(**{field: not _is_on(field, window)})


def _is_on(field: str, window: "Window") -> bool:
    return bool(getattr(window.session.display, field))


def _unsuited(field: str, window: "Window") -> str | None:
    study = window.session.study
    rows, width = study.shape
    if field in ("normal", "distances", "levels", "widest_margin", "probability_curve") and rows > 1:
        return "This is for two classes."
    if field == "probability_curve" and width > 2:
        return "This is for one feature."
    if field == "probability_curve" and study.settings.cost == "cross-entropy":
        return "Cross-entropy always shows the probability."
    form = projection_of(study.data, window.session.display)
    if field in ("normal", "distances", "widest_margin", "trail") and form in ("distance", "documents"):
        return "The data view holds the boundary still just now, and moves the points instead."
    return None


def _toggle_view(name: str, window: "Window") -> None:
    (window.workspace.close_view if _is_showing(name, window) else window.workspace.show_view)(name)


def _is_showing(name: str, window: "Window") -> bool:
    return name in window.workspace.visible().values()


def _toggle_alone(window: "Window") -> None:
    workspace = window.workspace
    workspace.toggle_alone(workspace.pane_of(workspace.active_view() or "") or PANES[0])


def _next_view(window: "Window") -> None:
    workspace = window.workspace
    names = [name for pane in workspace.panes.values() for name in pane.names]
    name = names[(names.index(workspace.active_view() or names[-1]) + 1) % len(names)]
    workspace.show_view(name)
    workspace.view(name).setFocus()


def _fit(window: "Window") -> None:
    for name in window.workspace.visible().values():
        window.workspace.view(name).fit()


def _keyboard_cursor(window: "Window") -> None:
    show_canvas(window)
    window.workspace.view("data").setFocus()
    window.session.show(cursor=not window.session.display.cursor)


def _use_scheme(name: str, window: "Window") -> None:
    window.appearance.use(name)


def _has_scheme(name: str, window: "Window") -> bool:
    return window.appearance.scheme == name


def fill_options(place: str, window: "Window", menu: QMenu) -> None:
    """The options of the view that shows in this pane."""
    name = window.workspace.panes[place].current
    window.commands.sync()
    window.commands.fill(menu, window.workspace.view(name).options if name else ())


def fill_pane_menu(place: str, window: "Window", menu: QMenu) -> None:
    """The menu of the view that shows in this pane."""
    workspace = window.workspace
    name = workspace.panes[place].current
    if name is None:
        return
    fill_options(place, window, menu)
    workspace.view(name).extend_menu(menu)
    menu.addSeparator()
    menu.addAction("&Export this view…", lambda: export_view(window, name))
    menu.addAction("&Copy as a picture", lambda: copy_view(window, name))
    menu.addSeparator()
    menu.addAction(
        "Show the other views" if workspace.alone else "Show &only this view", lambda: workspace.toggle_alone(place)
    )
    adding, moving = menu.addMenu("&Add a view here"), menu.addMenu("&Move to")
    for other, kind in VIEWS.items():
        if other not in workspace.panes[place].names:
            adding.addAction(kind.title, partial(workspace.show_view, other, place))
    for other in PANES:
        if other != place:
            moving.addAction(other.capitalize(), partial(workspace.show_view, name, other))
    menu.addAction("C&lose this view", lambda: workspace.close_view(name))


ACTIONS = (
    *(
        Action(
            field,
            title,
            partial(_toggle, field),
            keys,
            checked=partial(_is_on, field),
            blocked=partial(_unsuited, field),
        )
        for field, (title, keys) in TOGGLES.items()
    ),
    *(
        Action(
            f"view-{name}",
            kind.title,
            partial(_toggle_view, name),
            f"Ctrl+{index}" if index < 10 else "",
            checked=partial(_is_showing, name),
        )
        for index, (name, kind) in enumerate(VIEWS.items(), 1)
    ),
    Action("fit", "Zoom to &fit", _fit, "0 | Ctrl+0", "fit-to-screen-outline", "Undo any panning and zooming"),
    Action(
        "keyboard-cursor",
        "Place points by &keyboard",
        _keyboard_cursor,
        "K",
        "keyboard-outline",
        checked=lambda w: w.session.display.cursor,
        blocked=needs_canvas,
    ),
    Action("alone", "&One view alone", _toggle_alone, "M", checked=lambda w: w.workspace.alone is not None),
    Action("next-view", "&Next view", _next_view, "F6"),
    Action("reset-layout", "&Reset the layout", lambda w: w.workspace.reset()),
    Action(
        "settings-panel",
        "&Settings panel",
        lambda w: w.sidebar.setVisible(w.sidebar.isHidden()),
        "F9",
        checked=lambda w: not w.sidebar.isHidden(),
    ),
    Action(
        "present",
        "&Presentation mode",
        lambda w: w.appearance.present(not w.appearance.presenting),
        "F5",
        "presentation",
        "Full screen, with large type and thick lines",
        checked=lambda w: w.appearance.presenting,
    ),
    *(
        Action(f"theme-{name}", title, partial(_use_scheme, name), checked=partial(_has_scheme, name))
        for name, title in SCHEMES.items()
    ),
    Action("shortcuts", "&Keyboard and mouse", show_shortcuts, "F1 | ?", "keyboard-outline"),
    Action("about", "&About linviz", show_about),
)

VIEW_MENU: tuple[Entry, ...] = (
    *(f"view-{name}" for name in VIEWS),
    None,
    ("&Geometry", (*GEOMETRY, None, "gradients")),
    "fit",
    None,
    ("&Layout", ("alone", "next-view", "settings-panel", "reset-layout")),
    ("&Theme", tuple(f"theme-{name}" for name in SCHEMES)),
    "present",
)
HELP_MENU: tuple[Entry, ...] = ("shortcuts", "about")
