"""Actions for what is shown and how."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from linviz.app.display import TOGGLES
from linviz.app.session import Session
from linviz.core.geometry.projection import Slice
from linviz.ui.actions import Action, Commands, Entry
from linviz.ui.appearance import SCHEMES, Appearance
from linviz.ui.export.commands import Exporter
from linviz.ui.views import PANES, VIEWS
from linviz.ui.views.data.switch import projection_of
from linviz.ui.workspace import Workspace

GEOMETRY = ("shading", "normal", "distances", "levels", "widest_margin", "trail", "bayes", "probability_curve")


def overlay_actions(session: Session) -> Iterator[Action]:
    def is_on(field: str) -> bool:
        return bool(getattr(session.display, field))

    def toggle(field: str) -> None:
        session.show(**{field: not is_on(field)})

    def unsuited(field: str) -> str | None:
        study = session.study
        rows, inputs = study.data.score_count, len(study.data.features)
        if field in ("normal", "distances", "levels", "widest_margin", "probability_curve") and rows > 1:
            return "This is for two classes."
        if field == "probability_curve" and inputs > 1:
            return "This is for one feature."
        if field == "probability_curve" and study.settings.point_cost.zero_one:
            return "Cross-entropy always shows the probability."
        form = projection_of(session.frame.features, session.display)
        if field in ("normal", "distances", "widest_margin", "trail") and form in ("distance", "documents"):
            return "The data view holds the boundary still just now, and moves the points instead."
        if field in ("normal", "distances") and form == "features":
            reason = Slice(study.data, session.display.axes).why_no_normal(session.frame.features)
            return reason and f"This needs a straight boundary, and {reason}."
        return None

    for field, (title, keys) in TOGGLES.items():
        checked, blocked = partial(is_on, field), partial(unsuited, field)
        yield Action(field, title, partial(toggle, field), keys, checked=checked, blocked=blocked)


def layout_actions(workspace: Workspace, sidebar: QWidget) -> Iterator[Action]:
    def is_showing(name: str) -> bool:
        return name in workspace.visible().values()

    def toggle(name: str) -> None:
        (workspace.close_view if is_showing(name) else workspace.show_view)(name)

    def toggle_alone() -> None:
        workspace.toggle_alone(workspace.pane_of(workspace.active_view() or "") or PANES[0])

    def next_view() -> None:
        names = [name for pane in workspace.panes.values() for name in pane.names]
        name = names[(names.index(workspace.active_view() or names[-1]) + 1) % len(names)]
        workspace.show_view(name)
        workspace.view(name).setFocus()

    def fit() -> None:
        for name in workspace.visible().values():
            workspace.view(name).fit()

    def toggle_sidebar() -> None:
        sidebar.setVisible(sidebar.isHidden())

    for index, (name, kind) in enumerate(VIEWS.items(), 1):
        keys = f"Ctrl+{index}" if index < 10 else ""
        yield Action(f"view-{name}", kind.title, partial(toggle, name), keys, checked=partial(is_showing, name))
    yield Action("fit", "Zoom to &fit", fit, "0 | Ctrl+0", "fit-to-screen-outline", "Undo any panning and zooming")
    yield Action("alone", "&One view alone", toggle_alone, "M", checked=lambda: workspace.alone is not None)
    yield Action("next-view", "&Next view", next_view, "F6")
    yield Action("reset-layout", "&Reset the layout", workspace.reset)
    yield Action("settings-panel", "&Settings panel", toggle_sidebar, "F9", checked=lambda: not sidebar.isHidden())


def appearance_actions(appearance: Appearance) -> Iterator[Action]:
    def in_use(name: str) -> bool:
        return appearance.scheme == name

    yield Action(
        "present",
        "&Presentation mode",
        lambda: appearance.present(not appearance.presenting),
        "F5",
        "presentation",
        "Full screen, with large type and thick lines",
        checked=lambda: appearance.presenting,
    )
    for name, title in SCHEMES.items():
        yield Action(f"theme-{name}", title, partial(appearance.use, name), checked=partial(in_use, name))


def add_pane_menus(place: str, workspace: Workspace, commands: Commands, exporter: Exporter) -> None:
    """Each time that they open, they are filled for the view that shows in this pane."""
    pane = workspace.panes[place]

    def fill_options(menu: QMenu) -> None:
        commands.sync()
        commands.fill(menu, workspace.view(pane.current).options if pane.current else ())

    def fill(menu: QMenu) -> None:
        if (name := pane.current) is None:
            return
        fill_options(menu)
        workspace.view(name).extend_menu(menu)
        menu.addSeparator()
        menu.addAction("&Export this view…", lambda: exporter.open_dialog(name))
        menu.addAction("&Copy as a picture", lambda: exporter.snapshot().copy(name))
        menu.addSeparator()
        alone = "Show the other views" if workspace.alone else "Show &only this view"
        menu.addAction(alone, lambda: workspace.toggle_alone(place))
        adding, moving = menu.addMenu("&Add a view here"), menu.addMenu("&Move to")
        for other, kind in VIEWS.items():
            if other not in pane.names:
                adding.addAction(kind.title, partial(workspace.show_view, other, place))
        for other in PANES:
            if other != place:
                moving.addAction(other.capitalize(), partial(workspace.show_view, name, other))
        menu.addAction("C&lose this view", lambda: workspace.close_view(name))

    pane.menu.aboutToShow.connect(lambda: fill(pane.menu))
    pane.options.menu().aboutToShow.connect(lambda: fill_options(pane.options.menu()))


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
