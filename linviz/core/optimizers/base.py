"""What every optimizer provides."""

from linviz.core.arrays import Floats, Indices
from linviz.core.objective.objective import Evaluation, Objective


class CurvatureVanished(Exception):
    """Newton's method has a gradient to follow but no curvature to size the step with."""


class Optimizer:
    """Proposes the direction d of step k = 1, 2, …; the step rule picks how far to go.

    `batch` and `candidates` depend on the step number alone, so views can ask for any step of a finished run.
    """

    def __init__(self, objective: Objective, seed: int, batch: int, shuffle: bool) -> None:
        self.objective = objective
        self.seed, self.batch_size, self.shuffle = seed, batch, shuffle
        self.reset()

    def reset(self) -> None:
        """Set up whatever is remembered between steps."""

    def direction(self, here: Evaluation, step: int, length: float) -> Floats:
        raise NotImplementedError

    def batch(self, step: int) -> Indices | None:
        """The training points that this step looks at, if not all of them."""
        return None

    def candidates(self, w: Floats, step: int, length: float) -> Floats | None:
        """The weights that a search tries from w."""
        return None
