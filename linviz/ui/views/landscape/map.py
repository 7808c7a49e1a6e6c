"""The cost as a contour map, with the path across it."""

import math

import numpy as np
from PySide6.QtCore import QRectF

from linviz.app.display import TIPS
from linviz.app.figure_options import FigureOptions
from linviz.core.arrays import Floats
from linviz.core.geometry.extent import Extent
from linviz.core.geometry.lines import regions
from linviz.core.landscape.survey import Landscape
from linviz.core.notation import number, trained_omega
from linviz.core.training.run import Run
from linviz.ui.kit.theme import mix
from linviz.ui.kit.widgets import check_box, tool_row
from linviz.ui.plot.axes import Axis
from linviz.ui.plot.colours import translucent
from linviz.ui.plot.footer import Note
from linviz.ui.plot.labels import Label, along
from linviz.ui.plot.markers import CIRCLE, Marker
from linviz.ui.plot.mouse import Mouse, Pointer
from linviz.ui.plot.sketch import KeyEntry, Sketch
from linviz.ui.views.landscape.ellipse_and_cloud import EllipseAndCloud
from linviz.ui.views.landscape.map_labels import MapLabels
from linviz.ui.views.landscape.parting import draw_parting
from linviz.ui.views.landscape.plane_view import PlaneView, spaced_steps

_ARROWS = 11  # a side


class _Explore(Mouse):
    def __init__(self, view: "MapView") -> None:
        self._view = view
        self._session = view.session
        self.at: Floats | None = None
        self.text = ""

    def hover(self, at: Pointer | None) -> None:
        view = self._view
        experiment = self._view.frame.run.experiment
        self.at = at.point if at and view.charted else None
        if self.at is None:
            self._session.ghost.set(None)
        else:
            w = view.plane.weights(*self.at)
            if not experiment.settings.has_bias:
                w[:, 0] = 0
            landscape = view.jobs.landscape
            if not experiment.is_heavy() and view.frame.quality == "exact":
                with np.errstate(all="ignore"):
                    self.text = f"g = {number(experiment.objective.costs(w[None])[0])}"
            else:
                self.text = f"g ≈ {number(_read(landscape, self.at), 2)}" if landscape else ""
            self._session.ghost.set(experiment.classifier(w))
        view.canvas.redraw()

    def press(self, at: Pointer) -> bool:
        view = self._view
        self._plane = view.jobs.plane
        self._experiment = view.frame.run.experiment
        if self._plane is None or not at.left:
            return False
        return view.plot.nearest(view.jobs.path(view.frame.run)[:1], at.pixel, 11) is not None

    def drag(self, at: Pointer) -> None:
        self.hover(None)
        self._start_at(at, gesture=True)

    def release(self, at: Pointer) -> None:
        self._session.document.commit("Start")

    def cancel(self) -> None:
        self._session.document.abandon()

    def click(self, at: Pointer) -> None:
        if at.left:
            self._start_at(at)
            self._session.playback.replay()

    def _start_at(self, at: Pointer, gesture: bool = False) -> None:
        if self._plane is not None:
            w = self._experiment.features.to_data(self._plane.weights(*at.point))
            self._session.edit("Start", lambda study: study.started_at(w), gesture)


class MapView(PlaneView):
    options = ("gradients", "split_penalty", "bayes", "intervals", "bootstrap", "fit")

    def build_plots(self) -> None:
        super().build_plots()
        tip = "Map the cost without its penalty, and draw the penalty's circle or diamond through the weights"
        self.split = check_box("λ apart", tip, lambda on: self.session.show(split_penalty=on))
        self.tools = tool_row(self.split, self.plane_button)
        self.set_hint("click sets the start")
        self.plot = self.canvas.plot()
        self.footer = self.plot.add_footer()
        self.uncertainty = EllipseAndCloud(self)
        self.explore = self.plot.mouse = _Explore(self)
        self.plot.navigated = lambda: self.jobs.look_at(self.plot.extent)
        self._labels = MapLabels()
        self.plot.layer(self._draw_landscape, key=lambda: (self.landscape, self.display.gradients, self.frame.learning))
        self.plot.layer(
            self._draw_routes,
            key=lambda: (*self._unfinished(), self.jobs.plane, self._route_width),
            wanted=self._unfinished,
        )
        self.plot.layer(self._draw_progress)

    @property
    def is_split(self) -> bool:
        return self.display.split_penalty and self._is_penalized

    @property
    def _is_penalized(self) -> bool:
        return bool(self.frame.settings.penalty) and not self.frame.settings.unit_norm

    @property
    def landscape(self) -> Landscape | None:
        """As it is drawn."""
        landscape = self.jobs.landscape
        return landscape.unpenalized if landscape and self.is_split else landscape

    def refresh(self) -> None:
        self.split.setChecked(self.display.split_penalty)
        if self.split.isHidden() == self._is_penalized:
            self.split.setVisible(self._is_penalized)
            self.hint_changed.emit()
        if self.jobs.plane:
            self.plot.x, self.plot.y = map(Axis, self.plane.labels)
        else:
            self.plot.x = self.plot.y = Axis(ticks=())
        self.plot.look_at(self.jobs.extent)
        self.ask_for_landmarks()
        self.uncertainty.ask()
        self.show_notes(self.footer, self.notes() if self.charted else [])
        self.canvas.arrange()
        width, height = self.canvas.area
        self.jobs.set_cells(_cells_for(width, height, self.in_figure))
        # Taken from the canvas rather than the plot, whose margins depend on the extent in their turn.
        scale = self.theme.scale
        self.jobs.set_aspect(max(width - 54 * scale, 10) / max(height - self.footer.height - 34 * scale - 4, 10))

    def notes(self) -> list[Note]:
        notes = super().notes()
        if self.is_split:
            notes.append(Note("shading: the cost without its penalty", None, TIPS["split_penalty"]))
            notes += [Note(name, (colour, "solid")) for name, colour in self._penalty_curves()]
        return [*notes, *self.uncertainty.notes(self.plot.extent)]

    def fix_axes(self, options: FigureOptions) -> None:
        super().fix_axes(options)
        if options.x_range or options.y_range:
            self.jobs.look_at(self.plot.extent)

    def _draw_landscape(self, sketch: Sketch) -> None:
        landscape = self.landscape
        theme = self.theme
        if landscape is None or not self.frame.learning:
            return
        highest = max(len(landscape.bands) - 1, 1)
        sketch.contours(landscape.bands, [theme.height_colour(band / highest) for band in range(len(landscape.bands))])
        middle = theme.height_colour(0.5)
        edge = mix(middle, theme.text, 0.35) if theme.dark else mix(middle, theme.card, 0.85)
        sketch.contours(landscape.contours, [None] * len(landscape.contours), edge)
        if self.display.gradients:
            _draw_gradients(sketch, self.jobs.landscape or landscape)
        if landscape.separators:
            sketch.rings(landscape.separators, translucent(theme.accent, 0.25), theme.text)
        for curve in landscape.feasible:
            sketch.line(curve, theme.text, 1.6, "dash")

    def _unfinished(self) -> list[tuple[Run, str]]:
        frame = self.frame
        return [(run, colour) for run, colour, _ in self.drawn_runs() if self.charted and frame.position < run.steps]

    @property
    def _route_width(self) -> float:
        """A drag redraws the routes at every move, and wider lines are slow."""
        return 1 if self.session.document.in_gesture else 1.5

    def _draw_routes(self, sketch: Sketch) -> None:
        """The steps still to come."""
        for run, colour in self._unfinished():
            sketch.line(self.jobs.trail(run), mix(colour, self.theme.text, 0.3), self._route_width)

    def _draw_progress(self, sketch: Sketch) -> None:
        frame = self.frame
        theme = self.theme
        if not self.charted:
            self.draw_no_run(sketch)
            return
        notes: list[KeyEntry] = []  # those that come and go, and so stay inside the plot
        here = self.jobs.path(frame.run)[frame.index]
        self._draw_penalty(sketch, here)
        self.uncertainty.draw(sketch)
        self._draw_selection(sketch, notes)
        labels = self._draw_landmarks(sketch, notes)
        if (candidates := frame.run.candidates_at(frame.step)) is not None:
            tried = self.plane.coordinates(candidates)
            sketch.segments(np.broadcast_to(here, tried.shape), tried, translucent(theme.text, 0.44), 0.8)
            sketch.dots(tried, 5, theme.card, theme.text)
            notes.append(("tried for the next step", Marker(CIRCLE, 6 * theme.scale, theme.card, theme.text)))
        trails = [(drawn, self.jobs.trail(drawn.run, frame.position)) for drawn in self.drawn_runs()]
        if self.in_figure:  # printed in grey, a path would otherwise be lost in the shading
            for _, path in trails:
                sketch.line(path, theme.card, 4)
        for (_, colour, style), path in trails:
            sketch.line(path, colour, 2.4, style)
            sketch.dots(path[spaced_steps(sketch.pixels(path))], 5.5, colour)
        for (run, colour, _), path in trails:  # on top, since one run may stop on another's path
            if run.experiment.settings.descends:
                sketch.dots(path[0], 11, theme.card, theme.text, 1.3)
            sketch.dots(path[-1], 13 if run is frame.run else 10, colour, theme.text, 1.3)
        written: list[QRectF] = []
        notes += draw_parting(self, sketch, written)
        if not sketch.extent.holds(here):
            notes.append(("this step is off the map", None))
        if not self.session.document.in_gesture:
            scene = (self.landscape, frame.run, frame.pinned, sketch.extent, sketch.width, sketch.height, len(labels))
            self._labels.follow(scene, lambda: self._marks(sketch, labels))
        self._labels.draw(sketch, notes, labels, self.landscape, written)
        if self.explore.at is not None and self.explore.text:
            sketch.text(self.explore.at, self.explore.text, (0, 1), (10, -6), backed=True)
        self.draw_mark(sketch)

    def _penalty_curves(self) -> list[tuple[str, str]]:
        """The names and colours of the mean cost's contour, and the penalty's."""
        settings = self.frame.settings
        formula = settings.penalty.formula.replace("ω", trained_omega(self.frame.features.standardize))
        return [
            ("that cost, through this step", self.theme.text),
            (f"{formula}, through this step", self.theme.highlight),
        ]

    def _draw_penalty(self, sketch: Sketch, here: Floats) -> None:
        """At the minimum the two curves touch, and a diamond is most often touched at a corner."""
        landscape = self.jobs.landscape
        theme = self.theme
        if landscape is None or not self.is_split:
            return
        if self.plane.axes:
            left, right, bottom, top = sketch.extent
            sketch.segments(np.array([(left, 0), (0, bottom)]), np.array([(right, 0), (0, top)]), theme.muted, 0.8)
        for heights, (_, colour) in zip((landscape.means, landscape.penalties), self._penalty_curves(), strict=True):
            if outline := landscape.contour_through(heights, here):
                for curve in np.split(outline[0], outline[1][1:-1]):
                    sketch.line(curve, colour, 2)

    def _draw_landmarks(self, sketch: Sketch, notes: list[KeyEntry]) -> list[Label]:
        labels = []
        extent = sketch.extent
        if self.frame.settings.descends:
            labels.append(Label(sketch.pixels(self.jobs.path(self.frame.run)[0]), "start"))
        for kind, place, name, marker, size in self.landmarks(extent.right - extent.left):
            sketch.markers(place, marker)
            labels.append(Label(sketch.pixels(place), name, below=kind in ("zero", "minimum"), size=size))
            if kind == "bayes" and not extent.holds(place):
                notes.append((f"{name} is out of view", None))
        landscape = self.landscape
        if landscape and landscape.separators:
            corners, _ = landscape.separators
            labels.append(Label(sketch.pixels(corners.mean(axis=0)), self.separators_name, size=11))
        if landscape and landscape.feasible:
            curve = landscape.feasible[0]
            labels.append(Label(sketch.pixels(curve[(curve @ (1, 0.4)).argmin()]), self.constraint))
        return labels

    def _marks(self, sketch: Sketch, labels: list[Label]) -> Floats:
        """The pixels that words should keep off. The ends of a path, and named places, count for more."""
        paths = [along(sketch.pixels(self.jobs.trail(drawn.run))) for drawn in self.drawn_runs()]
        places = [*(path[-1] for path in paths), *(label.pixel for label in labels)]
        return np.vstack([*paths, np.repeat(places, 10, axis=0)])

    def _draw_selection(self, sketch: Sketch, notes: list[KeyEntry]) -> None:
        left, right, bottom, top = sketch.extent
        # Wider than the view, so that only the region's real edges show.
        wider = Extent(2 * left - right, 2 * right - left, 2 * bottom - top, 2 * top - bottom)
        selected = self.selected_scores()
        for label, lines in selected:
            region = regions(lines, wider)[label]
            if len(region):
                sketch.line([*region, region[0]], self.theme.highlight, 1.8)
        if selected:
            notes.append(self.selection_note(len(selected)))


def _cells_for(width: float, height: float, in_figure: bool) -> int:
    """Along a side of the grid of costs. It changes in steps, so that resizing seldom needs a new survey."""
    spacing = 4 if in_figure else 11  # pixels
    cells = 8 * round(math.sqrt(width * height) / spacing / 8)
    return min(max(cells, 48), 160)


def _read(landscape: Landscape, place: Floats) -> float:
    """The cost at the grid's nearest place."""
    column = np.abs(landscape.a - place[0]).argmin()
    row = np.abs(landscape.b - place[1]).argmin()
    return float(landscape.costs[row, column])


def _draw_gradients(sketch: Sketch, landscape: Landscape) -> None:
    """Arrows along −∇g, longer where it is steeper."""
    picks = np.linspace(0, len(landscape.a) - 1, 2 * _ARROWS + 1).round().astype(int)[1::2]
    up, across = np.gradient(landscape.costs, landscape.b[1] - landscape.b[0], landscape.a[1] - landscape.a[0])
    places = np.stack(np.meshgrid(landscape.a[picks], landscape.b[picks]), axis=-1).reshape(-1, 2)
    downhill = -np.stack([across, up], axis=-1)[np.ix_(picks, picks)].reshape(-1, 2)
    left, right, bottom, top = sketch.extent
    along = downhill * (sketch.width / (right - left), sketch.height / (bottom - top))
    sizes = np.hypot(*along.T)
    steep = sizes > 1e-4 * sizes.max()
    reach = 0.7 * min(sketch.width, sketch.height) / _ARROWS * (0.35 + 0.65 * sizes[steep] / sizes.max())
    tails = sketch.pixels(places[steep])
    tips = tails + along[steep] * (reach / sizes[steep])[:, None]
    sketch.in_pixels().arrows(tails, tips, translucent(sketch.theme.text, 0.69), 1, 5)
