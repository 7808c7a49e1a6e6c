"""Naive Bayes's weights, for views that show them beside the run."""

from linviz.app.jobs import Derived, at_once
from linviz.core.arrays import Floats
from linviz.core.models.naive_bayes import naive_bayes
from linviz.ui.views.base import View


class BayesWeights:
    def __init__(self, view: View) -> None:
        self._view = view
        self._counted: Derived[Floats] = view.derived()

    def ask(self) -> None:
        """Call this from `refresh`."""
        frame = self._view.frame
        if self._view.display.bayes and frame.learning and frame.settings.model == "descent":
            train = frame.run.experiment.split.train
            self._counted.ask(train, lambda: at_once(lambda: naive_bayes(train)), train.x.size > 100_000, eager=0.05)
        else:
            self._counted.forget()

    @property
    def weights(self) -> Floats | None:
        """In the data's units, if they are wanted and ready."""
        return self._counted.value if self._counted.fresh else None
