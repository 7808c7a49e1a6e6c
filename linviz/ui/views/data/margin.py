"""The widest-margin separator, for views that show it beside the run."""

from linviz.app.jobs import Derived
from linviz.core.notation import number
from linviz.core.separation.widest_margin import Margin, widest_margin
from linviz.ui.plot.sketch import KeyEntry
from linviz.ui.views.base import View


class WidestMargin:
    def __init__(self, view: View) -> None:
        self._view = view
        self._solved: Derived[Margin | None] = view.derived()
        self.colour = view.theme.pin_colour(1)

    def ask(self) -> None:
        """Call this from `refresh`."""
        frame = self._view.frame
        if not (self._view.display.widest_margin and len(frame.weights) == 1):
            self._solved.forget()
        elif frame.quality == "exact":
            train, hint = frame.run.experiment.split.train, frame.run.final
            self._solved.ask(train, lambda: widest_margin(train, hint))

    @property
    def margin(self) -> Margin | None:
        """The latest, if it is wanted and suits the data."""
        margin = self._solved.value
        return margin if margin and margin.w.shape == self._view.frame.weights.shape else None

    def key(self) -> list[KeyEntry]:
        if margin := self.margin:
            name = f"widest margin {number(margin.width, 3)}" if self._solved.fresh else "widest margin, updating…"
            return [(name, (self.colour, "dash"))]
        return [("no widest margin: the classes are not separable", None)] if self._solved.fresh else []
