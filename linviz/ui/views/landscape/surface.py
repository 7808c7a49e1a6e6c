"""The cost as a surface that can be turned, with each path at its true cost."""

from typing import Any, NamedTuple

import numpy as np

from linviz.core.arrays import Floats, Indices, Mask
from linviz.core.geometry.cube import clip_segments, inside
from linviz.core.geometry.extent import Extent
from linviz.core.geometry.lines import regions, stretches
from linviz.core.landscape.plane import drawn_rows
from linviz.core.training.run import Run
from linviz.ui.kit.theme import mix
from linviz.ui.kit.widgets import check_box, tool_row
from linviz.ui.plot.camera import Camera, Orbit
from linviz.ui.plot.colours import translucent
from linviz.ui.plot.footer import Note
from linviz.ui.plot.scene3d import Scene3D
from linviz.ui.plot.sketch import KeyEntry, Sketch
from linviz.ui.plot.strokes import Style
from linviz.ui.views.kept import Kept
from linviz.ui.views.landscape.mesh import MOST_CELLS, ROUGH_CELLS, Mesh
from linviz.ui.views.landscape.plane_view import PlaneView, spaced_steps

_FINE_CELLS = 48  # a side, unless the picture is large
_OFF = 0.015  # the gap, in the cube, from which a path is visibly off the surface


class Route(NamedTuple):
    """Some of a run's kept steps in the cube."""

    rows: Indices
    points: Floats
    shadows: Floats  # the surface's points straight above or below
    off: bool  # whether the two differ

    def hidden(self, mesh: Mesh, scene: Scene3D) -> Mask:
        """The steps that a wall hides. One that merely lies under the slice still shows."""
        behind = mesh.hidden(self.shadows, scene.towards)
        if behind.any():
            behind &= mesh.hidden(self.points, scene.towards)
        return behind


class SurfaceView(PlaneView):
    options = ("log_height", "gradients", "bayes", "fit")

    def build_plots(self) -> None:
        super().build_plots()
        tip = "Show the cost on a log scale, which opens up the floor of the valley"
        self.log_box = check_box("log", tip, lambda on: self.session.show(log_height=on))
        self.tools = tool_row(self.log_box, self.plane_button)
        self.set_hint("drag turns")

        self.plot = self.canvas.plot(framed=False)
        self.footer = self.plot.add_footer()
        self.orbit = self.plot.mouse = Orbit(self.canvas, self.plot)
        self.mesh: Mesh | None = None
        self.routes: dict[Run, Route] = {}
        self._made_for: object = None
        self._hidden_steps: Kept[dict[Run, Mask]] = Kept()
        self._aimed: object = None
        self._offered: Camera | None = None  # the camera chosen for a landscape that may yet change
        self.plot.layer(
            self._draw_surface, key=lambda: (self.mesh, self.orbit.camera, self._cells, self.display.gradients)
        )
        self.plot.layer(self._draw_progress)

    def refresh(self) -> None:
        self.log_box.setChecked(self.display.log_height)
        self.ask_for_landmarks()
        self._raise_mesh()
        self.show_notes(self.footer, self.notes() if self.charted else [])

    def notes(self) -> list[Note]:
        theme = self.theme
        mesh = self.mesh
        notes = super().notes()
        if any(route.off for route in self.routes.values()):
            whose = "paths at their own costs" if self.frame.pinned else "path at its true cost"
            tip = "The path changes other weights too, so its cost can differ from that of the surface under it."
            notes.append(Note(whose, (theme.accent, "solid"), tip))
            notes.append(Note("shadow on the surface", (theme.muted, "dot"), tip))
        if mesh and mesh.log and mesh.landscape.costs.min() < 0.999 * 10 ** mesh.box.low[2]:
            notes.append(Note("lower costs, and 0, are drawn on the floor"))
        return notes

    def _raise_mesh(self) -> None:
        frame = self.frame
        landscape = self.jobs.landscape
        log = self.display.log_height
        width, height = self.canvas.area
        tall = round(float(np.clip(1.35 * height / max(width, 1) - 0.4, 0.55, 0.95)), 2)
        made_for = (landscape, frame.run, frame.pinned, self.jobs.plane, log, tall)
        if made_for == self._made_for:
            return
        self._made_for = made_for
        if landscape is None or not frame.learning:
            self.mesh = None
            self.routes = {}
            return
        runs = [drawn.run for drawn in self.drawn_runs() if not drawn.run.experiment.refusal]
        self.mesh = mesh = Mesh(landscape, np.concatenate([run.costs for run in runs]), log, tall)
        self.routes = {run: self._route(mesh, run, drawn_rows(len(run.kept))) for run in runs}
        if landscape.plane.same_as(self.plane):
            exact = frame.quality == "exact" and frame.run.outcome != "running"
            self._aim(mesh, exact and landscape.extent == self.jobs.extent)

    def fit(self) -> None:
        self._aimed = None
        self._made_for = None
        self._offered = None
        super().fit()
        self.follow()

    def camera(self) -> Any:
        return (self.orbit.camera, super().camera()) if self.mesh else None

    def restore_camera(self, camera: Any) -> None:
        if camera:
            self._aimed = self._subject
            self._offered = None
            eye, extent = camera
            self.orbit.look(eye)
            super().restore_camera(extent)

    @property
    def _subject(self) -> object:
        """The camera is aimed afresh when this changes, and otherwise holds still."""
        return self.frame.epoch, self.jobs.plane and self.jobs.plane.labels

    def _aim(self, mesh: Mesh, final: bool) -> None:
        if self._aimed != self._subject:
            turned = self._offered not in (None, self.orbit.camera)
            if not turned:
                self.orbit.camera = self._offered = _facing_the_valley(mesh)
            if turned or final:
                self._aimed = self._subject
                self._offered = None

    @property
    def _cells(self) -> int:
        session = self.session
        following = session.playback.playing and self.display.plane.follow_step
        if self.orbit.moving or session.document.in_gesture or following or self.frame.run.outcome == "running":
            return ROUGH_CELLS
        return MOST_CELLS if min(self.canvas.area) * self.orbit.camera.zoom > 550 else _FINE_CELLS

    def _route(self, mesh: Mesh, run: Run, rows: Indices) -> Route:
        shadows = mesh.on_surface(self.jobs.path(run)[rows])
        points = np.column_stack([shadows[:, :2], mesh.height_of(run.costs[run.kept[rows]])])
        return Route(rows, points, shadows, bool((np.abs(points - shadows)[inside(shadows), 2] > _OFF).any()))

    def _so_far(self, mesh: Mesh, run: Run) -> tuple[Floats, Floats]:
        """The route's points and shadows up to the playhead's very step."""
        route = self.routes[run]
        index = run.index(self.frame.position)
        count = int(route.rows.searchsorted(index))
        if route.rows[count] == index:
            return route.points[: count + 1], route.shadows[: count + 1]
        here = self._route(mesh, run, np.array([index]))
        return np.vstack([route.points[:count], here.points]), np.vstack([route.shadows[:count], here.shadows])

    def _draw_surface(self, sketch: Sketch) -> None:
        mesh = self.mesh
        theme = self.theme
        if mesh is None:
            return
        scene = Scene3D(mesh.box, self.orbit.camera, sketch)
        landscape = mesh.landscape
        scene.draw_walls()
        scene.draw_grid()
        mesh.paint(scene, _FINE_CELLS if sketch.vector else self._cells)
        scene.draw_axes()
        if self.display.gradients:
            tails, tips = mesh.downhill()
            shown = ~mesh.hidden(tails, scene.towards)
            scene.flat.arrows(
                scene.pixels(tails[shown]), scene.pixels(tips[shown]), translucent(theme.text, 0.75), 1, 5
            )
        if landscape.separators:
            corners, offsets = landscape.separators
            points = mesh.on_surface(corners)
            scene.flat.rings((scene.pixels(points), offsets), translucent(theme.accent, 0.31))
            mesh.trace(scene, (points, offsets), theme.text, 1, behind=True)
        for curve in landscape.feasible:
            mesh.trace(scene, (mesh.on_surface(curve), np.array([0, len(curve)])), theme.text, 1.6, behind=True)
        for run, colour, _ in self.drawn_runs():
            if run in self.routes:
                scene.line(self.routes[run].points, mix(colour, theme.text, 0.3), 1)

    def _draw_progress(self, sketch: Sketch) -> None:
        frame = self.frame
        mesh = self.mesh
        if not self.charted:
            self.draw_no_run(sketch)
            return
        if mesh is not None:
            scene = Scene3D(mesh.box, self.orbit.camera, sketch)
            notes: list[KeyEntry] = []  # those that come and go, and so stay inside the plot
            self._draw_selection(scene, mesh, notes)
            self._draw_landmarks(scene, mesh, notes)
            runs = [drawn for drawn in self.drawn_runs() if drawn.run in self.routes]
            partly_hidden = [self._draw_route(scene, mesh, *drawn) for drawn in runs]
            if any(partly_hidden):
                notes.append(("thin where it is behind the surface", None))
            # Labels keep clear of the whole path, so that they hold still during playback.
            whole = self.routes[frame.run].points
            some = np.unique(np.geomspace(1, len(whole), 24).round().astype(int)) - 1
            scene.write_labels(scene.seen(whole[some]))
            if not inside(self._so_far(mesh, frame.run)[0][-1]):
                notes.append(("this step is outside the box", None))
            scene.write_notes(notes)
        self.draw_mark(sketch, "bottom right")

    def _behind(self, scene: Scene3D, mesh: Mesh, run: Run) -> Mask:
        def of_every_run() -> dict[Run, Mask]:
            return {each: route.hidden(mesh, scene) for each, route in self.routes.items()}

        return self._hidden_steps.get((mesh, scene.camera), of_every_run)[run]

    def _draw_route(self, scene: Scene3D, mesh: Mesh, run: Run, colour: str, style: Style) -> bool:
        """Returns whether some of it is hidden, and so left to the thin line of the whole route."""
        theme = self.theme
        flat = scene.flat
        route = self.routes[run]
        points, shadows = self._so_far(mesh, run)
        count = len(points)
        steps = spaced_steps(scene.pixels(points))
        behind = self._behind(scene, mesh, run)[:count]
        steps = steps[~behind[steps]]
        in_sight = _open_stretches(behind)
        if route.off:
            for stretch in in_sight:
                scene.line(shadows[stretch], translucent(theme.text, 0.56), 1.2, "dot")
            scene.segments(points[steps[:40]], shadows[steps[:40]], translucent(colour, 0.56), 0.8)
            scene.segments(points[[0, -1]], shadows[[0, -1]], theme.text, 1.1)
            flat.dots(scene.seen(shadows[[0, -1]]), 5, theme.text)
        for stretch in in_sight:
            scene.line(points[stretch], colour, 2.4, style)
        flat.dots(scene.seen(points[steps]), 5.5, colour)
        if run.experiment.settings.descends:
            flat.dots(scene.seen(points[0]), 11, theme.card, theme.text, 1.3)
            if run is self.frame.run:
                scene.name(points[0], "start")
        size = 13 if run is self.frame.run else 10
        if behind[-1]:
            flat.dots(scene.seen(points[-1]), size, None, colour, 1.3)
        else:
            flat.dots(scene.seen(points[-1]), size, colour, theme.text, 1.3)
        return in_sight != [slice(0, count)]

    def _draw_landmarks(self, scene: Scene3D, mesh: Mesh, notes: list[KeyEntry]) -> None:
        frame = self.frame
        theme = self.theme
        plane = self.plane
        flat = scene.flat
        if separators := mesh.landscape.separators:
            corners, _ = separators
            scene.name(mesh.on_surface(corners.mean(axis=0)), self.separators_name, below=True, size=11)
        for curve in mesh.landscape.feasible[:1]:
            points = mesh.on_surface(curve)
            scene.name(points[scene.pixels(points)[:, 1].argmin()], self.constraint)
        for kind, place, name, marker, size in self.landmarks(2 * mesh.box.half[0]):
            point = shadow = mesh.on_surface(place)
            if kind == "zero":
                point = np.append(shadow[:2], mesh.height_of(0.0))
                scene.segments(point, shadow, theme.text, 1, "dot")
            elif kind == "model":
                point = self.routes[frame.run].points[-1]
            flat.markers(scene.seen(point), marker)
            if not scene.name(point, name, below=kind == "minimum", size=size) and kind == "bayes":
                notes.append((f"{name} is out of view", None))
        if (candidates := frame.run.candidates_at(frame.step)) is not None:
            tried = mesh.on_surface(plane.coordinates(candidates))
            here = np.broadcast_to(self._so_far(mesh, frame.run)[1][-1], tried.shape)
            scene.segments(here, tried, translucent(theme.text, 0.44), 0.8)
            flat.dots(scene.seen(tried), 5, theme.card, theme.text)

    def _draw_selection(self, scene: Scene3D, mesh: Mesh, notes: list[KeyEntry]) -> None:
        selected = self.selected_scores()
        box = mesh.box
        # Wider than the box, so that only the region's real edges cross it.
        wider = Extent(*np.column_stack([box.centre - 2 * box.half, box.centre + 2 * box.half])[:2].ravel())
        for label, lines in selected:
            region = np.pad(box.to_cube(regions(lines, wider)[label]), ((0, 0), (0, 1)))
            starts, ends = clip_segments(region, np.roll(region, 1, axis=0))
            mesh.trace(scene, mesh.draped(starts[:, :2], ends[:, :2]), self.theme.highlight, 1.8, behind=True)
        if selected:
            notes.append(self.selection_note(len(selected)))


def _facing_the_valley(mesh: Mesh) -> Camera:
    """From near the lowest corner, so that the surface rises away from the viewer and hides little."""
    yaws = np.array([28, 62, 118, 152, 208, 242, 298, 332])
    sides = np.column_stack([np.sin(np.radians(yaws)), -np.cos(np.radians(yaws))])
    heights = mesh.under(sides / np.abs(sides).max(axis=1, keepdims=True)) - 0.3 * mesh.under(-sides)
    # The second lowest side gives a view a little across the slope, which shows its profile.
    return Camera(float(yaws[np.argsort(heights, kind="stable")[1]]), 27.0)


def _open_stretches(behind: Mask) -> list[slice]:
    """The parts of a path that show. One that is forever going in and out of sight counts as showing."""
    covered = behind[:-1] & behind[1:]
    edges = stretches(~covered)
    if not covered.any() or len(edges) > 12:
        return [slice(0, len(behind))]
    return [slice(first, last + 1) for first, last in edges]
