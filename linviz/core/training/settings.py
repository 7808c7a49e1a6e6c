"""The table of settings: everything about an experiment but its data.

Flags, Python keywords, lesson settings, plain controls, saved files and cache keys all follow from it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import lru_cache
from operator import attrgetter
from typing import Any, Literal, NamedTuple, get_args

from linviz.core import limits
from linviz.core.features.kernels import KERNELS, KernelChoices
from linviz.core.features.terms import TermChoices
from linviz.core.features.vocabulary import COUNTS, WordChoices
from linviz.core.messages import Name
from linviz.core.models import MODELS
from linviz.core.objective.costs import COSTS, Cost
from linviz.core.objective.losses import EachAgainstRest, Loss
from linviz.core.objective.penalty import Penalty
from linviz.core.optimizers import ALIASES, OPTIMIZERS, Method
from linviz.core.optimizers.step_rules import STEP_RULES
from linviz.core.training.replay import Replay
from linviz.core.training.setting_kinds import Names, Number, OneOf, PerClass, Switch, Weights

# In the order of the pipeline. A change to a setting outdates its own stage and all later ones.
Stage = Literal["split", "features", "objective", "descent", "judging"]

BIASES = {"free": "Free", "penalized": "Penalized", "none": "None"}
_BUMPS = (*range(7), 8, 10, 12, 15, 20, 25, 30, 40, 50, 60, 80, 100, 120, 150, 200)


class Setting(NamedTuple):
    default: Any
    stage: Stage
    kind: OneOf | Number | Switch | Weights | Names
    title: str
    help: str
    unset: str = ""  # the flag's word for None, if it can be None


def _entry(*parts: Any, unset: str = "") -> Any:
    """A field of Settings, from the parts of its Setting in their order."""
    setting = Setting(*parts, unset=unset)  # type: ignore[misc]
    return field(default=setting.default, metadata={"setting": setting})


def _one_of(table: Mapping[str, Any], **more: Any) -> OneOf:
    return OneOf({name: entry.title for name, entry in table.items()}, **more)


@dataclass(frozen=True)
class Settings:
    # fmt: off
    model: str = _entry("descent", "objective", _one_of(MODELS),
        "Model", "Descend to the weights, or work them out from each class's statistics")
    cost: str = _entry("softmax", "objective", _one_of(COSTS),
        "Cost", "What a point's score costs")
    optimizer: str = _entry("gd", "descent", _one_of(OPTIMIZERS, aliases=ALIASES),
        "Optimizer", "How each step's direction is found")
    step_length: float = _entry(1.0, "descent", Number("ALPHA", 0, 1e30, above=True, slider=(-3, 3)),
        "Step length α", "Each step moves by α times its direction")
    step_rule: str | None = _entry(None, "descent", OneOf(STEP_RULES),  # None is the optimizer's own
        "Step rule", "Step k has the length α (fixed), α/k (diminishing) or α/√k (inverse root), "
        "or α halved until the cost falls enough (backtracking)", unset="auto")
    steps: int = _entry(200, "descent", Number("N", 0, limits.STEPS, whole=True, slider=(0, 4)),
        "Steps", f"The most steps to take, up to {limits.STEPS}")
    passes: int | None = _entry(None, "descent", Number("N", 1, limits.STEPS, whole=True),
        "Passes", "Take as many steps of mini-batch SGD as go through the points this many times", unset="none")
    average: bool = _entry(False, "descent", Switch(),
        "Average the weights", "Each step shows the mean of the weights of all the steps so far")
    pocket: bool = _entry(False, "descent", Switch(),
        "Pocket", "With the perceptron cost, each step shows the weights that have made the fewest errors so far")
    lam: float = _entry(0.0, "objective", Number("LAMBDA", 0, 1e30, slider=(-6, 1)),
        "Penalty λ", "Adds λ‖ω‖² to the cost, or with an L1 share s, λ((1 − s)‖ω‖² + s‖ω‖₁)")
    l1_share: float = _entry(0.0, "objective", Number("S", 0, 1),
        "L1 share", "The share s of the penalty that is ‖ω‖₁, which puts weights at exactly 0: 0 is L2, and 1 is L1")
    class_weights: str | tuple[float, ...] | None = _entry(None, "objective", PerClass("balanced|A,B", "1, 5"),
        "Class weights", "How much a point of each class counts, in the classes' order; "
        "with balanced, every class counts the same in all", unset="none")
    bias: str = _entry("free", "objective", OneOf(BIASES),
        "Bias", "Leave b out of the penalty, count it as a weight there, or hold it at 0")
    one_vs_all: bool = _entry(False, "objective", Switch(),
        "One-versus-all", "Train each class against all the others, and predict the one with the highest score")
    unit_norm: bool = _entry(False, "objective", Switch("‖ω‖ = 1"),
        "Unit norm", "After every step, divide ω by its length and leave b alone")
    max_norm: float | None = _entry(None, "descent", Number("R", 0, limits.MAGNITUDE, above=True),
        "Early stopping", "End the run at the first step whose ‖(b, ω)‖ is above this", unset="none")
    start: Sequence[float] | None = _entry(None, "descent", Weights(),  # in the data's units; None is the seed's
        "Start", "The weights at step 0: the bias b, then ω, class after class; or just 0", unset="random")
    batch: int = _entry(10, "descent", Number("N", 1, limits.ROWS, whole=True),
        "Batch size", "How many points each step of mini-batch SGD looks at")
    shuffle: bool = _entry(True, "descent", Switch(),
        "Shuffle the points", "Take the points in a random order, and not their own, for batches, updates and folds")
    counts: str = _entry("counts", "features", OneOf(COUNTS),
        "Count words as", "How often a word is in a document, only whether it is, or its tf-idf")
    ngrams: int = _entry(1, "features", Number("N", 1, 5, whole=True),
        "Longest n-gram", "Also count runs of up to this many words")
    min_documents: int = _entry(1, "features", Number("N", 1, limits.ROWS, whole=True),
        "Least documents", "Drop the words that are in fewer training documents than this")
    stop_words: tuple[str, ...] = _entry((), "features", Names("A,B|FILE", "the, and"),
        "Stop words", "Words to pass over, or english for a list of common ones")
    smoothing: float = _entry(1.0, "objective", Number("ALPHA", 0, 1e30, above=True, slider=(-3, 2)),
        "Smoothing α", "Naive Bayes adds this to every word's count in every class")
    degree: int = _entry(1, "features", Number("D", 1, 30, whole=True, notches=tuple(range(1, 13))),
        "Degree", "Use all products of the inputs up to this degree")
    terms: tuple[str, ...] | None = _entry(None, "features", Names("A,B", "x1, x1*x2, sin(x2)"),
        "Terms", "Use exactly these terms, such as x1*x2 or sin(x2), in place of the degree's", unset="none")
    bumps: int = _entry(0, "features", Number("K", 0, limits.ROWS, whole=True, notches=_BUMPS),
        "Bumps", "Add Gaussian bumps, centred on this many training points")
    bump_width: float = _entry(1.0, "features", Number("S", 1e-6, 1e6, slider=(-2, 1)),
        "Bump width", "The bumps' width, in standard deviations of the inputs")
    kernel: str | None = _entry(None, "features", _one_of(KERNELS),
        "Kernel", "Use features whose inner products are this measure of how alike two points are", unset="none")
    gamma: float | None = _entry(None, "features", Number("G", 0, 1e30, above=True, slider=(-3, 3)),
        "Kernel γ", "The kernel's scale: with a larger γ the boundary can bend more sharply", unset="auto")
    kernel_degree: int = _entry(2, "features", Number("D", 1, 30, whole=True, notches=tuple(range(1, 13))),
        "Kernel degree", "The power D of the polynomial kernel (1 + γxᵀx′)^D")
    standardize: bool = _entry(False, "features", Switch(),
        "Standardize features", "Train on features with mean 0 and variance 1, and report weights in the data's units")
    holdout: float = _entry(0.0, "split", Number("SHARE", 0, 0.95),
        "Held-out share", "The share of each class kept back for testing, from 0 to 0.95")
    seed: int = _entry(0, "split", Number("N", 0, 2**63 - 1, whole=True),
        "Seed", "Decides the random start, the holdout, the folds, the batches and random search")
    tolerance: float = _entry(1e-8, "descent", Number("T", 0, 1e30),
        "Tolerance", "The run has converged when the gradient is no larger than this")
    threshold: float = _entry(0.5, "judging", Number("P", 0, 1, above=True, below=True),
        "Threshold", "Of two classes, say the second when σ(z) is above this, which changes no training")
    by_distance: bool = _entry(False, "judging", Switch(),
        "Compare distances", "With one-versus-all, divide each score by its row's ‖ω‖ before taking the highest")
    folds: int | None = _entry(None, "judging", Number("K", 2, limits.FOLDS, whole=True),
        "Folds", "Cross-validate, with the training points dealt into this many folds", unset="none")
    # fmt: on
    # Weights found elsewhere, which the run follows in place of an optimizer. It has no flag or control.
    replay: Replay | None = None

    def __post_init__(self) -> None:
        values = vars(self)
        for name, setting in SETTINGS.items():
            if values[name] is not setting.default:
                values[name] = setting.kind.checked(Name(name), values[name])

    def up_to(self, stage: Stage) -> "Settings":
        """With the settings of later stages at their defaults."""
        return _only(stage, self.key(stage))

    def key(self, stage: Stage) -> tuple[Any, ...]:
        """The values of the settings up to this stage: the cache key of all that it gives."""
        return _VALUES_UP_TO[stage](self)

    def beyond(self, *known: str) -> dict[str, Any]:
        """The other settings that change the objective, for code that must not pass over one that it does not know."""
        skipped = {*known, *self.idle}
        values = {name: getattr(self, name) for name in _NAMES_UP_TO["objective"] if name not in skipped}
        return {name: value for name, value in values.items() if value != SETTINGS[name].default}

    @property
    def idle(self) -> dict[str, str]:
        """The settings that act only along with another, which is missing, and what each of them needs."""
        needs = {
            "degree": (self.terms is None, "no typed terms"),
            "bump_width": (self.bumps > 0, "bumps"),
            "gamma": (self.kernel is not None, "a kernel"),
            "kernel_degree": (self.kernel == "poly", "the polynomial kernel"),
            "bias": (self.descends, "a model that descends"),
            "one_vs_all": (self.descends, "a model that descends"),
            "average": (self.descends, "a model that descends"),
            "pocket": (self.descends and self.point_cost.least_at_zero, "the perceptron cost"),
            "passes": (self.descends and self.method.uses_batches, "mini-batch SGD"),
            "by_distance": (self.descends and self.one_vs_all, "one-versus-all"),
        }
        return {name: need for name, (is_met, need) in needs.items() if not is_met}

    @property
    def term_choices(self) -> TermChoices:
        kernel = KernelChoices(self.kernel, self.gamma, self.kernel_degree) if self.kernel else None
        return TermChoices(self.degree, self.terms, self.bumps, self.bump_width, self.seed, kernel)

    @property
    def word_choices(self) -> WordChoices:
        return WordChoices(self.counts, self.ngrams, self.min_documents, self.stop_words)

    @property
    def point_cost(self) -> Cost:
        return COSTS[self.cost]

    def splits_classes(self, rows: int) -> bool:
        """Whether each of so many rows of weights is trained by itself, for its class against the rest."""
        return self.one_vs_all and self.descends and rows > 1

    def loss(self, rows: int) -> Loss:
        if self.splits_classes(rows):
            return EachAgainstRest(self.point_cost.shape)
        return self.point_cost.loss(rows)

    @property
    def penalty(self) -> Penalty:
        return Penalty(self.lam, self.l1_share, with_bias=self.descends and self.bias == "penalized")

    @property
    def has_bias(self) -> bool:
        return self.bias != "none" or not self.descends

    @property
    def method(self) -> Method:
        return OPTIMIZERS[self.optimizer]

    @property
    def rule(self) -> str:
        """The step rule in force."""
        if self.step_rule:
            return self.step_rule
        return "backtracking" if self.method.second_order else "fixed"

    @property
    def descends(self) -> bool:
        return MODELS[self.model].closed_form is None

    @property
    def keeps_pocket(self) -> bool:
        return self.pocket and self.point_cost.least_at_zero

    @property
    def shows_iterates(self) -> bool:
        """Whether a step shows its own weights, and not the mean or the best of those so far."""
        return not (self.average or self.keeps_pocket) or not self.descends or self.replay is not None

    @property
    def can_run_away(self) -> bool:
        """Whether the objective has no minimum if the classes can be separated."""
        return self.descends and self.point_cost.logistic and not (self.penalty or self.unit_norm)

    @property
    def gives_probabilities(self) -> bool:
        """Whether the scores are log odds. Those of the perceptron and the hinges only rank the classes."""
        return self.point_cost.logistic or not self.descends


SETTINGS: dict[str, Setting] = {each.name: each.metadata["setting"] for each in fields(Settings) if each.metadata}
PLAIN_FEATURES = {
    name: setting.default for name, setting in SETTINGS.items() if setting.stage == "features" and name != "standardize"
}
JUDGING = {name: setting.default for name, setting in SETTINGS.items() if setting.stage == "judging"}
_NAMES_UP_TO = {
    stage: [name for name, setting in SETTINGS.items() if setting.stage in get_args(Stage)[:count]]
    for count, stage in enumerate(get_args(Stage), 1)
}
_VALUES_UP_TO = {stage: attrgetter(*names) for stage, names in _NAMES_UP_TO.items()}


@lru_cache(maxsize=64)
def _only(stage: Stage, values: tuple[Any, ...]) -> Settings:
    return Settings(**dict(zip(_NAMES_UP_TO[stage], values, strict=True)))
