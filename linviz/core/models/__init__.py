"""What weights say about points, and the table of the ways to find them."""

from collections.abc import Callable
from typing import NamedTuple

from linviz.core.arrays import Floats
from linviz.core.features.feature_map import FeatureMap
from linviz.core.models.naive_bayes import naive_bayes


class Model(NamedTuple):
    title: str
    closed_form: Callable[[FeatureMap], Floats] | None = None  # gives the weights at once, with no descent


MODELS = {"descent": Model("Descent on the cost"), "naive-bayes": Model("Naive Bayes", naive_bayes)}
