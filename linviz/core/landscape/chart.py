"""The plane for a run, and where the paths fall on it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from linviz.core.arrays import Floats
from linviz.core.features.feature_map import FeatureMap
from linviz.core.landscape.plane import Plane, PlaneChoice, plane_for
from linviz.core.training.run import Run


@dataclass(frozen=True, eq=False)
class Chart:
    plane: Plane
    paths: dict[Run, Floats]  # a place for each kept step, of the runs whose weights mean the same


def chart_of(run: Run, others: Sequence[Run], choice: PlaneChoice, step: int, before: Plane | None) -> Chart:
    """A plane that lies where the one `before` did shares its arrays, which is how `Plane.same_as` tells."""
    plane = plane_for(run, choice, step)
    if before and np.array_equal(before.origin, plane.origin) and np.array_equal(before.basis, plane.basis):
        plane = replace(plane, origin=before.origin, basis=before.basis)
    features = run.experiment.features
    alike = (other for other in others if same_features(features, other.experiment.features))
    paths = {other: plane.coordinates(features.to_training(other.path)) for other in alike}
    return Chart(plane, paths | {run: plane.coordinates(run.trained)})


def same_features(one: FeatureMap, other: FeatureMap) -> bool:
    """Whether each weight means the same for both, so that their weights can be compared."""
    if one is other:
        return True
    if one.names != other.names or one.word_choices.counts != other.word_choices.counts:
        return False
    if not (one.terms and other.terms and one.terms.bump_count):
        return True
    return one.split is other.split and one.term_choices.bump_width == other.term_choices.bump_width
