"""Picks the form of the data view that suits the data, and offers the others."""

from importlib import import_module
from typing import Any

from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication, QHBoxLayout, QWidget

from linviz.app.display import PROJECTIONS, Display
from linviz.core.data.dataset import Dataset
from linviz.core.features.feature_map import FeatureMap
from linviz.core.notation import feature_label
from linviz.ui.views.base import View
from linviz.ui.widgets import Choice, describe, label

_FORMS = {
    "features": "points.PointsView",
    "distance": "distance.DistanceView",
    "space": "space.SpaceView",
    "documents": "documents.DocumentsView",
}


def projections(features: FeatureMap) -> list[str]:
    """Those that can show a classifier on these features, the usual one first."""
    if features.are_words:
        return ["documents"]
    count = len(features.split.data.features)
    return ["features"] if count <= 2 else [*["space"] * (count == 3 and features.is_linear), "features", "distance"]


def projection_of(features: FeatureMap, display: Display) -> str:
    offered = projections(features)
    return display.projection if display.projection in offered else offered[0]


class DataView(View):
    options = (
        "shading",
        "normal",
        "distances",
        "levels",
        "widest_margin",
        "trail",
        "bayes",
        "probability_curve",
        "fit",
    )
    options_title = "Geometry"
    inner: View | None = None

    def build(self) -> None:
        self._form = ""
        self._offered: object = None
        self._figure_size: tuple[float, float] | None = None
        self._bar = QWidget()
        self.projection = Choice()
        self.projection.setMinimumContentsLength(7)
        describe(self.projection, "Projection", "How to show more than two features")
        self.projection.chosen.connect(lambda key: self.session.show(projection=key))
        self.axes = (Choice(), Choice())
        self._axis_widgets: list[QWidget] = []
        row = QHBoxLayout(self._bar)
        row.setContentsMargins(4, 3, 4, 0)
        row.addWidget(self.projection)
        for axis, (choice, title) in enumerate(zip(self.axes, ("across", "up"), strict=True)):
            describe(choice, f"Feature {title}")
            choice.chosen.connect(lambda feature, axis=axis: self._choose_axis(axis, feature))
            self._axis_widgets += [label(title, "muted"), choice]
            row.addWidget(self._axis_widgets[-2])
            row.addWidget(choice, 100)
        row.addStretch(1)
        self.column.addWidget(self._bar)

    def refresh(self) -> None:
        data = self.frame.data
        form = projection_of(self.frame.features, self.display)
        if form != self._form:
            self._become(form)
        assert self.inner is not None
        self.inner.activate()
        if self.inner.isHidden():
            self.inner.show()
        offered = (data.features, projections(self.frame.features), form, self.display.axes)
        if offered != self._offered:
            self._offered = offered
            self._offer(data, form)

    def _become(self, form: str) -> None:
        focused = self.isAncestorOf(QApplication.focusWidget() or self._bar) and not self.projection.hasFocus()
        if self.inner:
            self.column.removeWidget(self.inner)
            self.inner.dispose()
        module, name = _FORMS[form].split(".")
        inner: View = getattr(import_module(f"{__package__}.{module}"), name)(self.session, self.theme)
        self.inner, self._form = inner, form
        inner.setAccessibleName(self.accessibleName())
        inner.hint_changed.connect(lambda: self.set_hint(inner.hint))
        self.column.addWidget(inner, 1)
        self.setFocusProxy(inner)
        inner.activate()
        if focused and self.isVisible():
            inner.setFocus()
        if self._figure_size:
            inner.set_figure_size(*self._figure_size)

    def _offer(self, data: Dataset, form: str) -> None:
        offered = projections(self.frame.features)
        self._bar.setVisible(len(offered) > 1)
        if len(offered) > 1:
            self.projection.offer({key: PROJECTIONS[key] for key in offered})
            self.projection.show_key(form)
            for choice, feature in zip(self.axes, self.display.axes, strict=True):
                choice.offer({index: feature_label(data.features, index) for index in range(len(data.features))})
                choice.show_key(feature)
            for widget in self._axis_widgets:
                widget.setVisible(form == "features")

    def _choose_axis(self, axis: int, feature: int) -> None:
        axes = list(self.display.axes)
        if axes[1 - axis] == feature:
            axes[1 - axis] = axes[axis]
        axes[axis] = feature
        self.session.show(axes=tuple(axes))

    def set_figure_size(self, width: float, height: float) -> None:
        self._figure_size = (width, height)
        if self.inner:
            self.inner.set_figure_size(width, height)

    def paint_figure(self, painter: QPainter) -> None:
        if self.inner:
            self.inner.paint_figure(painter)

    def camera(self) -> Any:
        return self.inner and (self._form, self.inner.camera())

    def restore_camera(self, camera: Any) -> None:
        if self.inner and camera and camera[0] == self._form:
            self.inner.restore_camera(camera[1])

    def fit(self) -> None:
        if self.inner:
            self.inner.fit()

    def deactivate(self) -> None:
        super().deactivate()
        if self.inner:
            # Qt shows children first, which would wake this form before it is known to suit the data.
            self.inner.hide()
            self.inner.deactivate()

    def dispose(self) -> None:
        if self.inner:
            self.inner.dispose()
        super().dispose()
