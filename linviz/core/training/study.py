"""A Study is what a window holds and a file saves: data, settings, and the settings of any pinned runs."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from linviz.core import limits
from linviz.core.arrays import Floats
from linviz.core.data.dataset import Dataset
from linviz.core.errors import InputError
from linviz.core.training.experiment import Experiment
from linviz.core.training.settings import Settings
from linviz.core.training.start import start_of


@dataclass(frozen=True)
class Pin:
    """A named run to compare with. It holds no data, so it follows every edit to the points."""

    name: str
    settings: Settings


@dataclass(frozen=True)
class Study:
    data: Dataset
    settings: Settings
    pins: tuple[Pin, ...] = ()

    def __post_init__(self) -> None:
        if len(self.pins) > limits.PINS:
            raise InputError(f"At most {limits.PINS} runs can be pinned. Unpin one first.")
        for settings in self.all_settings:
            Experiment(self.data, settings)  # which checks that the start suits the data

    @property
    def all_settings(self) -> tuple[Settings, ...]:
        """Of the current run, and then of each pinned one."""
        return (self.settings, *(pin.settings for pin in self.pins))

    def experiment(self) -> Experiment:
        return Experiment(self.data, self.settings)

    @property
    def shape(self) -> tuple[int, int]:
        """Of the current run's weights."""
        return self.experiment().shape

    def changed(self, **settings: Any) -> "Study":
        """With other settings. A start that was drawn from the seed stays where it was, unless it is among them."""
        study = self if "seed" in settings or "start" in settings else self.anchored()
        return replace(study, settings=replace(study.settings, **settings))

    def started_at(self, w: Floats) -> "Study":
        """Descending from these weights, in the data's units."""
        return self.changed(start=start_of(w), model="descent")

    def edited(self, data: Dataset) -> "Study":
        """With an edited version of its points. No start moves, unless the weights change shape."""
        if Experiment(data, self.settings.up_to("features")).shape != self.shape:
            return self.with_data(data)
        return replace(self.anchored(), data=data)

    def with_data(self, data: Dataset) -> "Study":
        """With other data altogether, and starts that suit it."""
        pins = tuple(Pin(pin.name, replace(pin.settings, start=None)) for pin in self.pins)
        return Study(data, replace(self.settings, start=None), pins)

    def anchored(self) -> "Study":
        """With every start written out, because a start drawn from the seed would follow the points' scale."""
        if self.data.is_documents or all(s.start is not None for s in self.all_settings):
            return self

        def anchor(settings: Settings) -> Settings:
            start = np.clip(Experiment(self.data, settings).start(), -limits.MAGNITUDE, limits.MAGNITUDE)
            return replace(settings, start=start_of(start))

        return Study(self.data, anchor(self.settings), tuple(Pin(p.name, anchor(p.settings)) for p in self.pins))

    def pinned(self, name: str) -> "Study":
        taken, unique, count = {pin.name for pin in self.pins}, name, 1
        while unique in taken:
            count += 1
            unique = f"{name} ({count})"
        return replace(self, pins=(*self.pins, Pin(unique, self.settings)))

    def with_pin_renamed(self, index: int, name: str) -> "Study":
        if not name.strip():
            raise InputError("A pinned run needs a name.")
        renamed = Pin(name.strip(), self.pins[index].settings)
        return replace(self, pins=(*self.pins[:index], renamed, *self.pins[index + 1 :]))
