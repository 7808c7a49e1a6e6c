"""How things are shown. None of it changes a run, so none of it is undone."""

from dataclasses import dataclass, field

from linviz.core.landscape.plane import PlaneChoice


@dataclass(frozen=True)
class Display:
    tool: str = "place"
    label: int = 1  # the class that the mouse places
    cursor: bool = False  # whether the arrow keys steer a cursor on the canvas
    axes: tuple[int, int] = (0, 1)  # the features on the canvas
    projection: str = "auto"  # or one of PROJECTIONS
    shading: bool = True
    normal: bool = True
    distances: bool = False
    levels: bool = False
    widest_margin: bool = False
    trail: bool = False
    bayes: bool = False
    intervals: bool = False
    bootstrap: bool = False
    weights_table: bool = False
    per_spread: bool = False  # whether the weights' bars are multiplied by their features' spreads
    threshold_curve: str = "roc"
    threshold_points: str | None = None  # None prefers those that training has not seen
    probability_curve: bool = False  # with one feature, tanh(z/2) instead of tanh(z)
    plane: PlaneChoice = field(default_factory=PlaneChoice)
    gradients: bool = False
    split_penalty: bool = False
    log_height: bool = False
    history_cost: bool = True
    history_norm: bool = True
    history_errors: bool = True
    history_log: bool = False
    sharpness: float = 1.0
    validate_by: str = "lam"  # what the validation view varies
    fold: int | None = None  # the one that is shown among the points
    all_costs: bool = False


PROJECTIONS = {"features": "Two features", "distance": "Distance", "space": "3D", "lift": "Lift to 3D"}

# field: (title, shortcut)
TOGGLES = {
    "shading": ("Shade the half-planes", ""),
    "normal": ("Normal ω", "Shift+N"),
    "distances": ("Signed distances", "Shift+D"),
    "levels": ("Level lines z = ±1", "Shift+L"),
    "widest_margin": ("Widest-margin separator", "Shift+W"),
    "trail": ("Trail of earlier boundaries", "Shift+T"),
    "bayes": ("Show Naive Bayes beside the run", "Shift+B"),
    "intervals": ("95% intervals, ellipse and band", ""),
    "bootstrap": ("Bootstrap fan and cloud", ""),
    "weights_table": ("Weights as a table, with standard errors", ""),
    "probability_curve": ("Fitted probability instead of tanh(z)", ""),
    "gradients": ("Gradient arrows", "Shift+G"),
    "split_penalty": ("The penalty apart from the cost", ""),
    "all_costs": ("Every cost over the 0–1 loss", ""),
    "log_height": ("Log height", ""),
    "history_cost": ("Cost", ""),
    "history_norm": ("Norm ‖ω‖", ""),
    "history_errors": ("Error rate", ""),
    "history_log": ("Log scale", ""),
}
