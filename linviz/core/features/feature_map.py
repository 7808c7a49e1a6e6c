"""From a dataset's inputs to the features that have weights."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from linviz.core.arrays import Floats, Indices, Matrix
from linviz.core.data.dataset import Dataset
from linviz.core.data.split import Split
from linviz.core.features.scaling import Scaling
from linviz.core.features.words import words
from linviz.core.lazy import lazy
from linviz.core.notation import shortened, subscript

MANY_WEIGHTS = 5_000

Rows = Indices | slice | None


@dataclass(frozen=True, eq=False)
class FeatureMap:
    """Fitted to the training points alone, each part when it is first needed, so that nothing leaks from the others.

    Features and reported weights are in the data's units. Training coordinates are those, or standardized ones.
    """

    split: Split
    standardize: bool

    is_linear = True  # whether a boundary that is straight in the features is straight in the inputs

    @property
    def names(self) -> tuple[str, ...]:
        return self.split.data.features

    @property
    def are_words(self) -> bool:
        return self.split.data.is_documents

    @property
    def shape(self) -> tuple[int, int]:
        """Of the weights: a row per score, holding the bias and then ω."""
        return self.split.data.score_count, len(self.names) + 1

    @property
    def is_wide(self) -> bool:
        """Whether there are so many weights that even a few passes over them would stall the window."""
        return self.shape[0] * self.shape[1] > MANY_WEIGHTS

    def of(self, points: Dataset, rows: Rows = None) -> Matrix:
        """The features of these rows, or of all the points."""
        return points.x if rows is None else points.x[rows]

    @lazy
    def train(self) -> Dataset:
        """The training points, with their features in place of their inputs."""
        return replace(self.split.train, x=self.of(self.split.train), features=self.names)

    @lazy
    def scaling(self) -> Scaling:
        return Scaling.of(self.train.x)

    @property
    def units(self) -> Floats:
        """What makes weights comparable: a measurement's counts per standard deviation, and a word's as it is."""
        return np.ones(len(self.names)) if self.are_words else self.scaling.spread[1:]

    def to_data(self, w: Floats) -> Floats:
        """Weights, from training coordinates to the data's units."""
        return self.scaling.to_data(w) if self.standardize else w

    def to_training(self, w: Floats) -> Floats:
        return self.scaling.to_standard(w) if self.standardize else w

    def points_to_training(self, x: Floats) -> Floats:
        return self.scaling.points_to_standard(x) if self.standardize else x

    @lazy
    def word_columns(self) -> dict[str, list[int]]:
        """The features that count each word: its own, and any duplicates made of it."""
        columns: dict[str, list[int]] = {}
        for column, name in enumerate(self.names):
            columns.setdefault(name.partition(" ")[0], []).append(column)
        return columns

    def documents(self, texts: Sequence[str]) -> Dataset:
        """New documents, to be scored. Words outside the vocabulary count for nothing."""
        from scipy import sparse

        columns, ends = [], [0]
        for text in texts:
            columns += [column for word in words(text) for column in self.word_columns.get(word, ())]
            ends.append(len(columns))
        x = sparse.csr_array((np.ones(len(columns)), np.array(columns, int), ends), (len(texts), len(self.names)))
        return self.split.data.unlabelled(x, tuple(texts))

    def weight_name(self, index: int, named: bool = True) -> str:
        """Of one entry of the flattened weights, such as "b" or "ω₂ (petal width, setosa)"."""
        rows, width = self.shape
        row, column = divmod(index, width)
        symbol = "b" if column == 0 else "ω" if width == 2 else f"ω{subscript(column)}"
        details = []
        if named and column and self.names[column - 1] != f"x{column}":
            details.append(shortened(self.names[column - 1], 24))
        if rows > 1:
            details.append(shortened(self.split.data.classes[row], 16))
        return f"{symbol} ({', '.join(details)})" if details else symbol
