"""The table of settings: everything about an experiment but its data.

Flags, Python keywords, lesson settings, plain controls, saved files and cache keys all follow from it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import lru_cache
from typing import Any, Literal, NamedTuple, get_args

from linviz.core import limits
from linviz.core.features.terms import TermChoices
from linviz.core.features.vocabulary import COUNTS, WordChoices
from linviz.core.models import MODELS
from linviz.core.objective.costs import COSTS, Cost
from linviz.core.objective.penalty import Penalty
from linviz.core.optimizers import OPTIMIZERS, Method
from linviz.core.optimizers.step_rules import STEP_RULES
from linviz.core.training.setting_kinds import Names, Number, OneOf, PerClass, Switch, Weights

# In the order of the pipeline. A change to a setting outdates its own stage and all later ones.
Stage = Literal["split", "features", "objective", "descent", "judging"]

_BUMPS = (*range(7), 8, 10, 12, 15, 20, 25, 30, 40, 50, 60, 80, 100, 120, 150, 200)


class Setting(NamedTuple):
    default: Any
    stage: Stage
    kind: OneOf | Number | Switch | Weights | Names
    title: str
    help: str
    unset: str = ""  # the flag's word for None, if it can be None


def _entry(*parts: Any, unset: str = "") -> Any:
    setting = Setting(*parts, unset=unset)  # type: ignore[misc]
    return field(default=setting.default, metadata={"setting": setting})


def _one_of(table: Mapping[str, Any]) -> OneOf:
    return OneOf({name: entry.title for name, entry in table.items()})


@dataclass(frozen=True)
class Settings:
    # fmt: off
    model: str = _entry("descent", "objective", _one_of(MODELS),
        "Model", "Descend to the weights, or count them as Naive Bayes does")
    cost: str = _entry("softmax", "objective", _one_of(COSTS),
        "Cost", "What a point's score costs")
    optimizer: str = _entry("gd", "descent", _one_of(OPTIMIZERS),
        "Optimizer", "How each step's direction is found")
    step_length: float = _entry(1.0, "descent", Number("ALPHA", 0, 1e30, above=True, slider=(-3, 3)),
        "Step length α", "Each step moves by α times its direction")
    step_rule: str | None = _entry(None, "descent", OneOf(STEP_RULES),  # None is the optimizer's own
        "Step rule", "Fixed: α. Diminishing: α/k at step k. Backtracking: halve α until the cost falls enough. "
        "Newton and L-BFGS usually backtrack, and the others take fixed steps.", unset="auto")
    steps: int = _entry(200, "descent", Number("N", 0, limits.STEPS, whole=True, slider=(0, 4)),
        "Steps", f"The most steps to take, up to {limits.STEPS}")
    lam: float = _entry(0.0, "objective", Number("LAMBDA", 0, 1e30, slider=(-6, 1)),
        "Penalty λ", "Adds λ‖ω‖² to the cost, or with an L1 share s, λ((1 − s)‖ω‖² + s‖ω‖₁)")
    l1_share: float = _entry(0.0, "objective", Number("S", 0, 1),
        "L1 share", "The share s of the penalty that is ‖ω‖₁, which puts weights at exactly 0: 0 is L2, and 1 is L1")
    class_weights: str | tuple[float, ...] | None = _entry(None, "objective", PerClass("balanced|A,B", "1, 5"),
        "Class weights", "How much a point of each class counts, in the classes' order. "
        "With balanced, every class counts the same in all", unset="none")
    unit_norm: bool = _entry(False, "objective", Switch("‖ω‖ = 1"),
        "Unit norm", "After every step, divide ω by its length and leave b alone")
    max_norm: float | None = _entry(None, "descent", Number("R", 0, limits.MAGNITUDE, above=True),
        "Early stopping", "End the run at the first step whose ‖(b, ω)‖ is above this", unset="none")
    start: Sequence[float] | None = _entry(None, "descent", Weights(),  # in the data's units; None is the seed's
        "Start", "The weights at step 0: the bias b, then ω, class after class", unset="random")
    batch: int = _entry(10, "descent", Number("N", 1, limits.ROWS, whole=True),
        "Batch size", "How many points each step of mini-batch SGD looks at")
    shuffle: bool = _entry(True, "descent", Switch(),
        "Shuffle the points", "Shuffle for each pass of mini-batch SGD and for the folds, or else keep the order")
    counts: str = _entry("counts", "features", OneOf(COUNTS),
        "Count words as", "How often a word is in a document, only whether it is, or its tf-idf")
    ngrams: int = _entry(1, "features", Number("N", 1, 5, whole=True),
        "Longest n-gram", "Also count runs of up to this many words")
    min_documents: int = _entry(1, "features", Number("N", 1, limits.ROWS, whole=True),
        "Least documents", "Drop the words that are in fewer training documents than this")
    stop_words: tuple[str, ...] = _entry((), "features", Names("A,B|FILE", "the, and"),
        "Stop words", "Words to pass over")
    test_words: bool = _entry(False, "features", Switch(),
        "Held-out words too", "Give weights to words that only held-out documents have, which lets them leak in")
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
    standardize: bool = _entry(False, "features", Switch(),
        "Standardize features", "Train on features with mean 0 and variance 1. Weights stay in the data's own units.")
    holdout: float = _entry(0.0, "split", Number("SHARE", 0, 0.95),
        "Held-out share", "The share of each class kept back for testing, from 0 to 0.95")
    seed: int = _entry(0, "split", Number("N", 0, 2**63 - 1, whole=True),
        "Seed", "Decides the random start, the holdout, the folds, the batches and random search")
    tolerance: float = _entry(1e-8, "descent", Number("T", 0, 1e30),
        "Tolerance", "The run has converged when the gradient is no larger than this")
    threshold: float = _entry(0.5, "judging", Number("P", 0, 1, above=True, below=True),
        "Threshold", "Of two classes, say the second when σ(z) is above this. It moves the boundary, not the training")
    folds: int | None = _entry(None, "judging", Number("K", 2, limits.FOLDS, whole=True),
        "Folds", "Cross-validate, with the training points dealt into this many folds", unset="none")
    # fmt: on

    def __post_init__(self) -> None:
        values = vars(self)
        for name, setting in SETTINGS.items():
            if values[name] is not setting.default:
                values[name] = setting.kind.checked(name.replace("_", " "), values[name])

    def up_to(self, stage: Stage) -> "Settings":
        """With the settings of later stages at their defaults. It is the cache key of all that this stage gives."""
        return _only(*((name, getattr(self, name)) for name in _NAMES_UP_TO[stage]))

    def beyond(self, *known: str) -> dict[str, Any]:
        """The other settings that change the objective, for code that must not pass over one that it does not know."""
        idle = ("degree",) * (self.terms is not None) + ("bump_width",) * (not self.bumps)
        others = (name for name in _NAMES_UP_TO["objective"] if name not in known + idle)
        return {name: value for name in others if (value := getattr(self, name)) != SETTINGS[name].default}

    @property
    def term_choices(self) -> TermChoices:
        return TermChoices(self.degree, self.terms, self.bumps, self.bump_width, self.seed)

    @property
    def word_choices(self) -> WordChoices:
        return WordChoices(self.counts, self.ngrams, self.min_documents, self.stop_words, self.test_words)

    @property
    def point_cost(self) -> Cost:
        return COSTS[self.cost]

    @property
    def penalty(self) -> Penalty:
        return Penalty(self.lam, self.l1_share)

    @property
    def method(self) -> Method:
        return OPTIMIZERS[self.optimizer]

    @property
    def rule(self) -> str:
        """The step rule in force."""
        return self.step_rule or ("backtracking" if self.method.second_order else "fixed")

    @property
    def descends(self) -> bool:
        return MODELS[self.model].closed_form is None

    @property
    def can_run_away(self) -> bool:
        """Whether the objective has no minimum if the classes can be separated."""
        return self.descends and self.point_cost.logistic and not (self.penalty or self.unit_norm)

    @property
    def gives_probabilities(self) -> bool:
        """Whether the scores are log odds. Those of the perceptron and the hinges only rank the classes."""
        return self.point_cost.logistic or not self.descends


SETTINGS: dict[str, Setting] = {each.name: each.metadata["setting"] for each in fields(Settings)}
PLAIN_FEATURES = {
    name: setting.default for name, setting in SETTINGS.items() if setting.stage == "features" and name != "standardize"
}
JUDGING = {name: setting.default for name, setting in SETTINGS.items() if setting.stage == "judging"}
_NAMES_UP_TO = {
    stage: [name for name, setting in SETTINGS.items() if setting.stage in get_args(Stage)[:count]]
    for count, stage in enumerate(get_args(Stage), 1)
}


@lru_cache(maxsize=64)
def _only(*values: tuple[str, Any]) -> Settings:
    return Settings(**dict(values))
