"""What weights say about points, and the table of the ways to find them."""

from collections.abc import Callable
from typing import NamedTuple

from linviz.core.arrays import Floats
from linviz.core.data.dataset import Dataset
from linviz.core.features.feature_map import FeatureMap
from linviz.core.models.naive_bayes import bayes_name, naive_bayes, uncountable


class Model(NamedTuple):
    title: str
    name: Callable[[FeatureMap], str]  # in full, as it is reported for these features
    # Gives the weights at once, for a smoothing and class weights.
    closed_form: Callable[[FeatureMap, float, Floats], Floats] | None = None
    refusal: Callable[[Dataset], str | None] = lambda data: None


MODELS = {
    "descent": Model("Descent on the cost", lambda features: "Descent on the cost"),
    "naive-bayes": Model("Naive Bayes", bayes_name, naive_bayes, uncountable),
}
