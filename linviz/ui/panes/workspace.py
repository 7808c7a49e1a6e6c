"""Four panes in two rows, each holding views as tabs. An empty pane gives up its room."""

from collections.abc import Sequence
from functools import partial

import msgspec
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QApplication, QSplitter

from linviz.app.session import Session
from linviz.ui.kit.theme import Theme
from linviz.ui.panes.pane import Pane
from linviz.ui.views import DEFAULT_VIEWS, PANES, VIEWS
from linviz.ui.views.base import View
from linviz.ui.views.layouts import LAYOUTS

_SIZES = [[700, 300], [535, 465], [535, 465]]  # between the rows, then within each
_SLIDE_SIZES = [535, 465]
_TABS = 3  # in a pane, at most
_ON_A_SLIDE = 2  # views


class Layout(msgspec.Struct):
    """The views in each pane, the one in front, and the splitters' sizes, as they are saved."""

    tabs: dict[str, list[str]]
    current: dict[str, str | None] = {}
    sizes: list[list[int]] = []


class Workspace(QSplitter):
    changed = Signal()  # views were opened, closed, moved or switched

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self._session = session
        self._theme = theme
        self._views: dict[str, View] = {}
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.alone: str | None = None  # the pane that has the workspace to itself
        self.panes = {name: Pane(self.view) for name in PANES}
        self._active = PANES[0]
        self._presenting = False
        self._by_rank = list(PANES)  # a slide shows the first two that hold a view
        self._shown_at: dict[str | None, int] = dict.fromkeys(DEFAULT_VIEWS, 1)
        self._rows = (QSplitter(), QSplitter())
        for index, (name, pane) in enumerate(self.panes.items()):
            self._rows[index // 2].addWidget(pane)
            pane.restyle(theme)
            pane.switched.connect(partial(self._switched, name))
            pane.title_double_clicked.connect(partial(self.toggle_alone, name))
        for row in self._rows:
            self.addWidget(row)
        for splitter in (self, *self._rows):
            splitter.setChildrenCollapsible(False)
            splitter.setHandleWidth(7)
            splitter.splitterMoved.connect(self._note_sizes)
        self._sizes = [list(sizes) for sizes in _SIZES]
        self._least_lower = 0.0  # of the height
        self._make_views()
        self.reset()

    def view(self, name: str) -> View:
        return self._views[name]

    def _make_views(self) -> None:
        """A view is an empty shell until it shows, and automation can find it by name meanwhile."""
        for name, kind in VIEWS.items():
            view = self._views[name] = kind.make(self._session, self._theme)
            view.setParent(self.panes[kind.pane])
            view.hide()

    def pane_of(self, name: str) -> str | None:
        return next((place for place, pane in self.panes.items() if name in pane.names), None)

    def visible(self) -> dict[str, str]:
        """The name of the view that shows in each pane that shows."""
        fronts = {place: name for place, pane in self.panes.items() if (name := pane.current)}
        if self.alone:
            places = [self.alone]
        elif self._presenting:
            places = [place for place in self._by_rank if place in fronts][:_ON_A_SLIDE]
        else:
            return fronts
        return {place: name for place, name in fronts.items() if place in places}

    def active_view(self) -> str | None:
        """The view that has the keyboard, or else the one last chosen, or else the first."""
        visible = self.visible()
        focus = QApplication.focusWidget()
        focused = next((place for place in visible if focus and self.panes[place].isAncestorOf(focus)), self._active)
        return visible.get(focused) or next(iter(visible.values()), None)

    def show_view(self, name: str, place: str | None = None) -> None:
        """Bring a view to the front, in this pane or wherever it is or belongs."""
        was = self.pane_of(name)
        place = place or was or VIEWS[name].pane
        if was not in (None, place):
            self._take_out(name)
        pane = self.panes[place]
        names = pane.names
        if was != place:
            # More tabs would not fit, and the View menu brings any back as it was.
            stalest_first = sorted(
                (other for other in names if other != "data"), key=lambda other: self._shown_at.get(other, 0)
            )
            dropped = stalest_first[: max(len(names) + 1 - _TABS, 0)]
            names = [other for other in names if other not in dropped] + [name]
        pane.hold(names, name)
        if self.alone:
            self.alone = place
        self._switched(place)

    def close_view(self, name: str) -> None:
        if sum(len(pane.names) for pane in self.panes.values()) > 1:
            self._take_out(name)
            self._arrange()

    def show_only(self, names: Sequence[str]) -> None:
        """Up to four views, each in a pane of its own: its usual one if that is free, and the top row first."""
        places: dict[str, str] = {}
        free = list(PANES[:2] if len(names) <= 2 else PANES)
        for name in names[:4]:
            usual = VIEWS[name].pane
            if usual in free:
                places[name] = usual
                free.remove(usual)
        for name in names[:4]:
            if name not in places:
                places[name] = free.pop(0)
        self.restore(Layout({place: [name] for name, place in places.items()}, {}, _SIZES))

    def toggle_alone(self, place: str) -> None:
        self.alone = None if self.alone else place
        self._switched(place)

    def present(self, presenting: bool, bare: bool) -> None:
        """A slide has two views side by side. The arrangement is kept for afterwards."""
        self._presenting = presenting
        self.setOrientation(Qt.Orientation.Horizontal if presenting else Qt.Orientation.Vertical)
        for pane in self.panes.values():
            pane.set_bare(bare)
        self._arrange()

    def reset(self) -> None:
        self.use("learning")

    def use(self, layout: str) -> None:
        """One of LAYOUTS."""
        named = LAYOUTS[layout]
        current: dict[str, str | None] = {place: names[0] for place, names in named.tabs.items() if names}
        self.restore(Layout(named.tabs, current, [[named.upper, 1000 - named.upper], *_SIZES[1:]]))

    def in_use(self, layout: str) -> bool:
        """Whether the panes hold just that layout's views."""
        return all(self.panes[place].names == names for place, names in LAYOUTS[layout].tabs.items())

    def arrangement(self) -> Layout:
        tabs = {place: list(pane.names) for place, pane in self.panes.items()}
        current = {place: pane.current for place, pane in self.panes.items()}
        return Layout(tabs, current, self._sizes)

    def restore(self, layout: Layout) -> None:
        """Names that this version does not know are passed over."""
        left = set(VIEWS)
        wanted = {}
        for place in PANES:
            wanted[place] = [name for name in dict.fromkeys(layout.tabs.get(place, [])) if name in left]
            left.difference_update(wanted[place])
        if not any(wanted.values()):
            self.reset()
            return
        for place, pane in self.panes.items():
            if pane.names != wanted[place]:
                pane.hold([], None)
        for place, pane in self.panes.items():
            pane.hold(wanted[place], layout.current.get(place))
        if _are_sound(layout.sizes):
            self._sizes = [list(sizes) for sizes in layout.sizes]
        self.alone = None
        self._by_rank = list(PANES)
        # Large type would leave the lower plots no room between their labels.
        self._least_lower = min(0.3 + 0.26 * (self._theme.scale - 1), 0.5) if self._theme.scale > 1 else 0.0
        self._arrange()

    def restyle(self, theme: Theme) -> None:
        """Views are made for one theme, so they are made again."""
        self._theme = theme
        layout = self.arrangement()
        alone = self.alone
        by_rank = self._by_rank
        cameras = {name: view.camera() for name, view in self._views.items() if view.active}
        for pane in self.panes.values():
            pane.hold([], None)
            pane.restyle(theme)
        for view in self._views.values():
            view.dispose()
        self._make_views()
        self.restore(layout)
        self.alone = alone
        self._by_rank = by_rank
        self._arrange()
        for name, camera in cameras.items():
            self.view(name).activate()
            self.view(name).restore_camera(camera)

    def _take_out(self, name: str) -> None:
        if place := self.pane_of(name):
            pane = self.panes[place]
            pane.hold([other for other in pane.names if other != name], pane.current)

    def _switched(self, place: str) -> None:
        self._active = place
        if self._presenting and place not in self.visible():  # it takes the second place on the slide
            holding = [other for other in self._by_rank if other != place and self.panes[other].names]
            self._by_rank = list(dict.fromkeys([*holding[:1], place, *PANES]))
        self._shown_at[self.panes[place].current] = max(self._shown_at.values()) + 1
        self._arrange()

    def _arrange(self) -> None:
        if self.alone and not self.panes[self.alone].names:
            self.alone = None
        visible = self.visible()
        for place, pane in self.panes.items():
            pane.setVisible(place in visible)
        for index, row in enumerate(self._rows):
            row.setVisible(any(place in visible for place in PANES[2 * index : 2 * index + 2]))
        for splitter, sizes in zip((self, *self._rows), self._splits(), strict=True):
            # Sizes far above the real ones are shared out in proportion, whatever the widgets' own hints.
            splitter.setSizes([20_000 * size // sum(sizes) for size in sizes])
        self.changed.emit()

    def _splits(self) -> list[list[int]]:
        """How the room is shared between the rows, and then within each."""
        if self._presenting:  # its two views stand side by side, whichever splitter parts them
            return [_SLIDE_SIZES, _SLIDE_SIZES, _SLIDE_SIZES]
        (upper, lower), *within = self._sizes
        least_lower = round(upper * self._least_lower / (1 - self._least_lower))
        return [[upper, max(lower, least_lower)], *within]

    def _note_sizes(self) -> None:
        if self._presenting:
            return
        self._least_lower = 0.0
        for index, splitter in enumerate((self, *self._rows)):
            if all(splitter.sizes()):
                self._sizes[index] = splitter.sizes()


def _are_sound(sizes: list[list[int]]) -> bool:
    """Whether they are a pair of lengths for each of the three splitters."""
    return len(sizes) == 3 and all(len(pair) == 2 and min(pair) > 0 and max(pair) < 1e5 for pair in sizes)
