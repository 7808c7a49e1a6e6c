"""What a table of measurements in many units needs of the views."""

import numpy as np

from linviz.core.training.settings import Settings
from linviz.core.training.study import Study
from tests.core.samples import dataset
from tests.ui.figures import words_in


def test_two_columns_of_a_wide_table_fill_the_canvas(launch):
    rng = np.random.default_rng(0)
    x = rng.uniform(size=(60, 4)) * (10, 60, 1, 1)
    app = launch(Study(dataset(x, (x[:, 0] / 10 + x[:, 1] / 60 > 1).astype(int)), Settings(optimizer="newton", lam=1)))
    (canvas, left), (_, right) = app.locate((0, 30)), app.locate((10, 30))
    assert app.session.display.axes == (0, 1) and right.x() - left.x() > canvas.width() / 2


def test_terms_are_written_alike_in_the_weights(launch):
    x = np.random.default_rng(0).normal(size=(40, 2))
    app = launch(Study(dataset(x, np.arange(40) % 2), Settings(optimizer="newton", degree=2)))
    assert "x₀·x₁" in words_in(app.view("weights"))
