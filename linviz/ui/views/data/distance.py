"""Signed distance against the main remaining direction: every point is on its true side, at its true distance."""

import numpy as np

from linviz.core.arrays import Floats, Indices, Matrix
from linviz.core.geometry.projection import Spread, signed_distances
from linviz.core.models.scores import norm
from linviz.ui.plot.axes import Axis
from linviz.ui.views.data.strip import StripView


class DistanceView(StripView):
    """In standardized units if the run standardizes, since that is the space in which it measures."""

    def prepare(self, x: Matrix) -> None:
        self._spread = Spread(self._training(x))
        units = ", standardized" if self.frame.settings.standardize else ""
        if len(self.frame.weights) == 1:
            self.plot.x, self.plot.y = Axis(f"signed distance z/‖ω‖{units}"), Axis("main remaining direction")
        else:
            self.plot.x, self.plot.y = Axis(f"distance inside its own region{units}"), Axis("main direction")

    def place(self, w: Floats, x: Matrix, rows: Indices) -> Floats:
        run, x = self.frame.run, self._training(x)
        w = run.experiment.to_training(w)
        if len(w) == 1:
            direction = self._spread.main_direction(w[0, 1:], self._spread.main_direction(run.trained[-1, 0, 1:]))
        else:
            direction = self._spread.main_direction(None)
        along = x @ direction - self._spread.centre @ direction
        return np.column_stack([signed_distances(w, x, self.frame.data.labels[rows]), along])

    def odds_per_unit(self) -> float:
        return norm(self.frame.run.trained[self.frame.index])

    def _training(self, x: Floats) -> Floats:
        experiment = self.frame.run.experiment
        return experiment.split.scaling.points_to_standard(x) if experiment.settings.standardize else x
