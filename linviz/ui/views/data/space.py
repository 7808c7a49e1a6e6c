"""Points with three features in a box that can be turned, with the boundary among them."""

from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from linviz.core.arrays import Floats, Indices
from linviz.core.data.dataset import Dataset
from linviz.core.geometry.cube import inside
from linviz.core.geometry.projection import evenly
from linviz.ui.plot.camera import Camera, Orbit
from linviz.ui.plot.markers import class_marker
from linviz.ui.plot.mouse import Pointer
from linviz.ui.plot.plot import around
from linviz.ui.plot.scene3d import Box, Lens, Scene3D
from linviz.ui.plot.sketch import KeyEntry, Sketch, point_size
from linviz.ui.views.base import CanvasView
from linviz.ui.views.data import planes
from linviz.ui.views.data.annotations import input_axis
from linviz.ui.views.data.other_boundaries import OtherBoundaries

MOST_POINTS = 3_000

_MOST_DISTANCES = 200
_MOST_NAMED = 6
_MOST_SHADOWS = 400
_LAYERS = 5
_TRAIL = 8
_JUMPS: dict[int, int] = {Qt.Key.Key_PageDown: 1, Qt.Key.Key_PageUp: -1}


class _PickInSpace(Orbit):
    def __init__(self, view: "SpaceView") -> None:
        super().__init__(view.canvas, view.plot)
        self._view, self._session = view, view.session

    def click(self, at: Pointer) -> None:
        row, session = self._view.row_at(at.pixel), self._session
        rows = np.array([] if row is None else [row], dtype=int)
        if at.left:
            session.select(np.setxor1d(session.frame.selection, rows) if at.shift else rows)
        elif at.right and row is not None:
            session.edit("Remove a point", lambda study: study.edited(study.data.removed(rows)))

    def wants(self, key: QKeyEvent) -> bool:
        return key.key() in _JUMPS or super().wants(key)

    def key(self, key: QKeyEvent) -> None:
        frame = self._session.frame
        if key.key() not in _JUMPS:
            super().key(key)
        elif len(frame.data):
            row = frame.selection[-1] + _JUMPS[key.key()] if len(frame.selection) else 0
            self._session.select([row % len(frame.data)])


class SpaceView(CanvasView):
    def build_plots(self) -> None:
        self.set_hint("drag turns · click selects · place points in “Two features”")
        self.plot = self.canvas.plot(framed=False)
        self.orbit = self.plot.mouse = _PickInSpace(self)
        self._data: Dataset | None = None
        self._epoch: int | None = None
        self._others = OtherBoundaries(self)
        self.plot.layer(self._draw_walls)
        self.plot.layer(self._draw_box, key=lambda: (self.box, self.orbit.camera))
        self.plot.layer(self._draw_scene)
        self.session.ghost.changed.connect(self.follow)

    def refresh(self) -> None:
        frame, data = self.frame, self.frame.filled
        if len(data.features) != 3 or data.is_documents:  # the data view is about to take another form
            return
        if data is not self._data or frame.epoch != self._epoch:
            if self._data is None or len(data) != len(self._data):
                self._sample = evenly(len(data), MOST_POINTS)
            ends = np.array([(column.min(), column.max()) if len(column) else (0, 0) for column in data.x.T]).T
            fresh = frame.epoch != self._epoch
            if fresh or self._data is None or data.features != self._data.features or not self._holds(ends):
                self.box, self.equal = _box_around(data, ends)
            if fresh:
                sample = self.box.to_cube(data.x[self._sample]) * self.box.shape
                self.orbit.camera = _across_the_classes(sample, data.labels[self._sample])
            self._data, self._epoch = data, frame.epoch
        self._chosen = frame.selection[evenly(len(frame.selection), MOST_POINTS)]
        self.rows = np.union1d(self._sample, self._chosen) if len(data) > MOST_POINTS else self._sample
        self.points = self.box.to_cube(data.x[self.rows])
        # Holding the split keeps it from being worked out again at every frame.
        self._split = frame.experiment.split
        self._others.ask()

    def fit(self) -> None:
        self._epoch = None
        self.follow()

    def camera(self) -> Any:
        return self.orbit.camera, self.box, self.equal

    def restore_camera(self, camera: Any) -> None:
        self.orbit.camera, self.box, self.equal = camera
        self.follow()

    @property
    def lens(self) -> Lens:
        return Lens(self.box, self.orbit.camera, self.plot.size, self.theme.scale)

    def row_at(self, pixel: Floats) -> int | None:
        """Of points that overlap under the pixel, the one in front."""
        lens = self.lens
        gaps = np.hypot(*(lens.pixels(self.points) - pixel).T) / self.theme.scale
        near = np.flatnonzero(gaps <= 9)
        if not len(near):
            return None
        covering = np.maximum(gaps[near], point_size(len(self.rows)) / 2)
        return int(self.rows[near[np.lexsort((-lens.nearness(self.points[near]), covering))[0]]])

    def _holds(self, points: Floats) -> bool:
        return bool(inside(self.box.to_cube(points)).all())

    def _draw_walls(self, sketch: Sketch) -> None:
        scene = Scene3D(self.box, self.orbit.camera, sketch)
        scene.draw_walls()
        if self.frame.learning and self.display.shading:
            planes.shade_walls(scene, self.frame.classifier.linear)

    def _draw_box(self, sketch: Sketch) -> None:
        scene = Scene3D(self.box, self.orbit.camera, sketch)
        scene.draw_grid()
        scene.draw_axes()

    def _draw_scene(self, sketch: Sketch) -> None:
        frame, theme, data = self.frame, self.theme, self.frame.filled
        scene, key = Scene3D(self.box, self.orbit.camera, sketch), self.run_key(theme.text)
        notes: list[KeyEntry] = []
        if len(self.rows) <= _MOST_SHADOWS:
            scene.flat.dots(scene.pixels(scene.on_wall(2, self.points[:, :2])), 4, f"#22{theme.text[1:]}")
        if frame.learning:
            self._draw_regions(scene, notes)
            self._draw_outlines(scene, key, notes)
            self._draw_batch(scene, notes)
        else:
            self._draw_points(scene, np.arange(len(self.rows)), np.zeros(len(self.rows), dtype=bool))
        chosen = self.box.to_cube(data.x[self._chosen])
        if len(chosen) <= _MOST_NAMED:
            scene.segments(chosen, scene.on_wall(2, chosen[:, :2]), f"#90{theme.highlight[1:]}")
        scene.flat.dots(scene.pixels(chosen), 20, None, theme.highlight, 2.2)
        scene.write_labels()

        if len(data) > MOST_POINTS:
            notes.append((f"a sample of {MOST_POINTS:,} of the {len(data):,} points", None))
        if frame.experiment.split.is_divided:
            notes.append(("hollow points are held out", None))
        if data is not frame.data:
            notes.append(("missing values are drawn where they are filled in", None))
        if not self.equal:
            notes.append(("axes on different scales", None))
        # On screen the toolbar names the first few classes.
        classes = self.class_key() if sketch.vector or len(data.classes) > 4 else []
        sketch.key("top left", [*key, *classes])
        scene.write_notes(notes, "top right")
        self.draw_mark(sketch, "bottom right")
        if not len(data):
            sketch.message("Choose “Two features” above to place points")

    def _draw_regions(self, scene: Scene3D, notes: list[KeyEntry]) -> None:
        """The points and the boundary, from the back to the front."""
        data, classifier, display = self.frame.filled, self.frame.classifier, self.display
        w, z = classifier.linear, classifier.leads(data, self.rows)
        wrong, region = classifier.wrong(data, self.rows), classifier.predict(data, self.rows)
        across, found = planes.in_cube(self.box, w), planes.boundary(self.box, w)
        measured, named = self._measured(z, notes)
        perpendiculars = planes.Perpendiculars(self.box, w, data, self.rows[measured], np.isin(measured, named))
        normal = display.normal and len(w) == 1 and found
        # On its way to the viewer, a line of sight only ever enters regions whose scores rise faster along it.
        order = np.argsort(across[:, 1:] @ scene.towards, kind="stable").tolist()
        for place, label in enumerate(order):
            perpendiculars.draw(scene, region[measured] == label)
            self._draw_points(scene, np.flatnonzero(region == label), wrong)
            if normal and label == 1:
                planes.draw_normal(scene, w, found[0])
            for border in found:
                if label in border.classes and sum(border.classes) - label in order[place + 1 :]:
                    planes.draw_border(scene, border, len(found))
        perpendiculars.name(scene)
        if not found:
            notes.append(("the boundary misses the box" if w[:, 1:].any() else "ω = 0, so there is no boundary", None))

    def _measured(self, z: Floats, notes: list[KeyEntry]) -> tuple[Indices, Indices]:
        """Among `rows`, those that get a perpendicular, and those that get its length too."""
        chosen: Indices = np.searchsorted(self.rows, self._chosen[:_MOST_DISTANCES])
        named: Indices = chosen if len(chosen) <= _MOST_NAMED else chosen[:0]
        if not (self.display.distances and len(z) == 1 and len(self.rows)):
            return chosen, named
        every = evenly(len(self.rows), _MOST_DISTANCES)
        if len(every) < len(self.rows):
            notes.append((f"distances of {_MOST_DISTANCES} of the points", None))
        if not len(named):  # name the nearest point on each side
            named = every[[np.where(side * z[0, every] > 0, side * z[0, every], np.inf).argmin() for side in (-1, 1)]]
        return np.union1d(every, chosen), named

    def _draw_points(self, scene: Scene3D, some: Indices, wrong: np.ndarray) -> None:
        """In a few layers of depth: far points are smaller and paler."""
        study, theme, rows = self.frame.study, self.theme, self.rows[some]
        hollow = self._split.held_out[rows] if self._split.is_divided else 0
        kinds, pixels = 2 * study.data.labels[rows].astype(int) + hollow, scene.pixels(self.points[some])
        nearness = scene.nearness(self.points[some])
        if len(study.data.classes) > 6 and len(some):  # the regions are small enough to be the layers
            nearness[:] = nearness.mean()
        layers = np.clip((nearness / 1.3 + 0.5) * _LAYERS, 0, _LAYERS - 1).astype(int)
        growth = self.growth
        for layer in np.unique(layers).tolist():
            near, within = layer / (_LAYERS - 1), layers == layer
            size = point_size(len(self.rows)) * (0.72 + 0.42 * near)
            for kind in np.unique(kinds[within]).tolist():
                marker = class_marker(theme, kind // 2, size * growth[kind // 2] * theme.scale, bool(kind % 2))
                colour = theme.faded(theme.class_colour(kind // 2), 0.32 * (1 - near))
                marker = marker._replace(edge=colour) if kind % 2 else marker._replace(fill=colour)
                scene.flat.markers(pixels[within & (kinds == kind)], marker)
            ringed = within & wrong[some]
            self.ring(scene.flat, pixels[ringed], kinds[ringed] // 2, size)

    def _draw_outlines(self, scene: Scene3D, key: list[KeyEntry], notes: list[KeyEntry]) -> None:
        w = self.frame.weights
        if self.display.levels and len(w) == 1:
            planes.draw_levels(scene, w)
        for other, colour, width, style in self._others.each(_TRAIL if len(w) <= 4 else 2):
            if other.features.is_linear:
                planes.draw_outline(scene, other.linear, colour, width, style)
        if not all(pin.run.experiment.features.is_linear for pin in self.frame.pinned):
            notes.append(("curved boundaries show in “Two features”", None))
        key += self._others.key()
        if (ghost := self.session.ghost.value) is not None and ghost.features.is_linear:
            planes.draw_outline(scene, ghost.linear, self.theme.accent, 2.2, "dash")

    def _draw_batch(self, scene: Scene3D, notes: list[KeyEntry]) -> None:
        frame, accent = self.frame, self.theme.accent
        if (batch := frame.batch) is not None:
            pixels = scene.pixels(self.box.to_cube(frame.filled.x[batch[:MOST_POINTS]]))
            scene.flat.dots(pixels, max(point_size(len(self.rows)), 6) * 2.3, f"#50{accent[1:]}", accent, 2)
            notes.append(("ringed in orange: the batch for the next step", None))


def _box_around(data: Dataset, ends: Floats) -> tuple[Box, bool]:
    """A box for points between these ends, and whether its axes have equal scales."""
    low, high = np.array([around(column, 0.08, 4) for column in ends.T]).T
    centre = (low + high) / 2
    half = np.maximum((high - low) / 2, np.maximum(1e-12 * np.abs(centre), 1e-150))
    # Equal scales make a right angle look like one, but would flatten badly scaled data into a sheet.
    equal = bool(half.min() > half.max() / 8)
    if equal:
        half = np.maximum(half, 0.55 * half.max())
    wide, deep, tall = (half / half.max()).tolist() if equal else (1, 1, 1)
    x, y, z = (input_axis(data, feature) for feature in range(3))
    return Box(tuple((centre - half).tolist()), tuple((centre + half).tolist()), (x, y, z), (wide, deep, tall)), equal


def _across_the_classes(points: Floats, labels: Indices) -> Camera:
    """A view in which the classes lie side by side, but not so squarely that a boundary would be seen edge on."""
    present, classes = np.unique(labels, return_inverse=True)
    if len(present) < 2:
        return Camera()
    means = np.array([points[labels == label].mean(axis=0) for label in present])
    within = points - means[classes]
    # Fisher's direction is close to the normal of the boundary that most runs end on.
    spread = within.T @ within / len(points) + 1e-3 * np.eye(3)
    apart = np.linalg.solve(spread, np.linalg.svd(means - means.mean(axis=0))[2][0])
    apart /= np.linalg.norm(apart)
    cameras = [Camera(yaw) for yaw in (32, 58, 328, 302, 20, 70, 340, 290)]
    return min(cameras, key=lambda camera: round(abs(abs(camera.directions[2] @ apart) - 0.38) * 8))
