"""Everything about an experiment but its data. The names are those of the flags and of `linviz.fit`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral, Real

from linviz.core import limits
from linviz.core.errors import InputError
from linviz.core.objective.costs import COSTS
from linviz.core.optimizers import OPTIMIZERS
from linviz.core.optimizers.step_rules import STEP_RULES
from linviz.core.training.start import checked_start

MODELS = {"descent": "Descent on the cost", "naive-bayes": "Naive Bayes"}

# name: (kind, least, whether the least itself is allowed, most)
_RANGES: dict[str, tuple[type, float, bool, float]] = {
    "step_length": (float, 0, False, 1e30),
    "steps": (int, 0, True, limits.STEPS),
    "lam": (float, 0, True, 1e30),
    "max_norm": (float, 0, False, limits.MAGNITUDE),
    "tolerance": (float, 0, True, 1e30),
    "seed": (int, 0, True, 2**63 - 1),
    "batch": (int, 1, True, limits.ROWS),
    "holdout": (float, 0, True, 0.95),
}


@dataclass(frozen=True)
class Settings:
    cost: str = "softmax"
    optimizer: str = "gd"
    step_length: float = 1.0
    step_rule: str | None = None  # None is the optimizer's own default
    steps: int = 200
    lam: float = 0.0
    unit_norm: bool = False
    max_norm: float | None = None
    tolerance: float = 1e-8
    start: Sequence[float] | None = None  # in the data's units, row after row; None is drawn from the seed
    seed: int = 0
    batch: int = 10
    shuffle: bool = True
    standardize: bool = False
    holdout: float = 0.0
    model: str = "descent"

    def __post_init__(self) -> None:
        _check_choice("cost", self.cost, COSTS)
        _check_choice("optimizer", self.optimizer, OPTIMIZERS)
        _check_choice("model", self.model, MODELS)
        if self.step_rule is not None:
            _check_choice("step_rule", self.step_rule, STEP_RULES)
        values = vars(self)
        for name, bounds in _RANGES.items():
            if values[name] is not getattr(Settings, name):
                values[name] = _checked_number(name, values[name], *bounds)
        for name in ("unit_norm", "shuffle", "standardize"):
            if values[name] not in (True, False):
                raise InputError(f"{name} must be true or false, not {values[name]!r}.")
            values[name] = bool(values[name])
        if self.start is not None:
            values["start"] = checked_start(self.start)

    @property
    def rule(self) -> str:
        """The step rule in force."""
        return self.step_rule or ("backtracking" if OPTIMIZERS[self.optimizer].second_order else "fixed")


def _check_choice(name: str, value: object, choices: Iterable[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"There is no {name.replace('_', ' ')} called {value!r}. Choose from {', '.join(choices)}.")


def _checked_number(name: str, value: object, kind: type, least: float, closed: bool, most: float) -> float:
    if type(value) is kind or isinstance(value, Integral if kind is int else Real):
        number: float = kind(value)
        if (number >= least if closed else number > least) and number <= most:
            return number
    shown = repr(value) if isinstance(value, str) else value
    what, top = ("a whole number", f"{most:,}") if kind is int else ("a number", f"{most:g}")
    span = f"from {least} to {top}" if closed else f"above {least} and at most {top}"
    raise InputError(f"{name.replace('_', ' ')} must be {what} {span}, not {shown}.")
