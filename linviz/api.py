"""The Python API, which `linviz` itself exposes."""

import logging
import os
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linviz.core.arrays import Floats, Indices
from linviz.core.data.dataset import Dataset
from linviz.core.errors import InputError
from linviz.core.models.scores import probabilities
from linviz.core.training import fitting
from linviz.core.training.run import Run
from linviz.core.training.settings import SETTINGS
from linviz.core.training.study import Pin, Study
from linviz.core.work import complete
from linviz.files.experiment_file import SUFFIX, save_study
from linviz.files.labels import typed_labels
from linviz.files.opening import new_study, open_study
from linviz.files.python_data import dataset_of, is_frame, points_like
from linviz.files.report import Report
from linviz.files.tables import ReadOptions
from linviz.files.weights import write_weights


class FittedRun(Report):
    """A finished run. Its attributes are the fields of `linviz fit --json`, with arrays for lists of numbers."""

    def __init__(self, run: Run, labels: NDArray[Any], named: bool, pins: tuple[Pin, ...] = ()) -> None:
        super().__init__(run)
        self.labels = labels
        """The classes as the labels that `predict` returns, in the order of `classes`."""
        self._named, self._pins = named, pins

    def __repr__(self) -> str:
        return (
            f"<linviz run: {self.objective}; {self.steps:,} steps, cost {self.cost:.6g}, "
            f"{self.errors:,} of {self.training_points:,} points misclassified>"
        )

    @property
    def path(self) -> Floats:
        """The bias and weights at each of `path_steps`: steps × (N+1), or steps × classes × (N+1) with more classes."""
        path = self.run.path
        return (path[:, 0] if path.shape[1] == 1 else path).copy()

    @property
    def path_steps(self) -> Indices:
        """The steps that `path` holds: all of them from 0, unless the run is both long and wide."""
        return self.run.kept.copy()

    @property
    def costs(self) -> Floats:
        """The cost at every step, from 0."""
        return self.run.costs.copy()

    def decision_function(self, X: Any) -> Floats:
        """The scores b + xᵀω: one per point with two classes, else points × classes."""
        z = self.classifier.scores(self._points(X))
        return z[0] if len(z) == 1 else z.T

    def predict(self, X: Any) -> NDArray[Any]:
        """Each point's label, of the type that `y` had. A tie goes to the first class."""
        return self.labels[self.classifier.predict(self._points(X))]

    def predict_proba(self, X: Any) -> Floats:
        """Points × classes, each row summing to 1. Only the logistic costs and Naive Bayes fit probabilities."""
        return probabilities(self.classifier.scores(self._points(X))).T

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the experiment (.linviz), or the weights (.json, .csv, .npz or .py)."""
        file = Path(path).expanduser()
        if file.suffix.lower() == SUFFIX:
            complete(save_study(self._study(), file))
        else:
            write_weights(self.run, self.step, file)

    def show(self) -> None:
        """Open this run's experiment in the window, as `linviz.show` does."""
        _show(self._study())

    def _study(self) -> Study:
        return Study(self.run.experiment.data, self.run.experiment.settings, self._pins)

    def _points(self, X: Any) -> Dataset:
        return points_like(self.classifier.features, X, self._named)


def fit(X: Any, y: Any, **settings: Any) -> FittedRun:
    """Train a linear classifier.

    `X` is points × features (an array, a list, a data frame or a sparse matrix), a single feature, or a list of
    texts. `y` has a label for each point. The cost defaults to softmax, and the optimizer to the fastest that suits.
    The settings are those of `linviz fit --help`, with underscores for hyphens.
    Bad data or settings raise `InputError`; a run that diverges is returned, and its `stop` says so.
    """
    chosen = _settings(settings)
    data, labels = dataset_of(X, y)
    return FittedRun(fitting.fit(new_study(data, chosen).experiment()), labels, named=is_frame(X))


def load(path: str | os.PathLike[str], **flags: Any) -> FittedRun:
    """Train from a table or a .linviz experiment, as `linviz fit` does. Settings override an experiment's own."""
    reading = {field.name: _as_flag(field.name, flags.pop(field.name, None)) for field in fields(ReadOptions)}
    study, notices = complete(open_study(Path(path).expanduser(), ReadOptions(**reading), _settings(flags)))
    for notice in notices:
        logging.getLogger("linviz").warning(notice)
    labels = np.array(typed_labels(study.data.classes))
    return FittedRun(fitting.fit(study.experiment()), labels, named=True, pins=study.pins)


def show(X: Any, y: Any, **settings: Any) -> None:
    """Open the window on the run that `fit` would make.

    In a script it returns when the window is closed. In IPython, or in a program with its own QApplication, it
    returns at once and the window stays live.
    """
    chosen = _settings(settings)
    _show(new_study(dataset_of(X, y)[0], chosen))


def _show(study: Study) -> None:
    from linviz.ui.startup import open_window

    open_window(study)


def _settings(flags: Mapping[str, Any]) -> dict[str, Any]:
    """From the flags' names and values to those of Settings."""
    known = [*SETTINGS, "no_shuffle"]
    for name in flags:
        if name not in known:
            raise InputError(f"There is no setting called {name!r}. Choose from {', '.join(known)}.")
    settings = dict(flags)
    if isinstance(steps := settings.get("steps"), float) and steps.is_integer():  # as in 1e4
        settings["steps"] = int(steps)
    if "no_shuffle" in settings:
        settings["shuffle"] = not settings.pop("no_shuffle")
    return settings


def _as_flag(name: str, value: Any) -> Any:
    if value is None:
        return None
    if name not in ("features", "classes"):
        return str(value)
    return tuple(map(str, value.split(",") if isinstance(value, str) else value))
