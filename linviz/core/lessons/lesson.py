"""A lesson and its steps. The fields are the keys of a lesson file."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from linviz.core.lessons.checks import Check, Reading, Text

Row = Annotated[int, Meta(ge=1)]  # points are counted from 1
Position = Annotated[int, Meta(ge=0)] | Literal["end"]
Title = Annotated[str, Meta(min_length=1, max_length=120)]
Score = Annotated[float, Meta(ge=-1000, le=1000)]
Views = Annotated[tuple[str, ...], Meta(min_length=1, max_length=3)]


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    """A misspelt key is an error, rather than a silent default."""


class Data(Section, frozen=True):
    """Exactly one of `generator`, `sample`, and `points` with their `labels`."""

    generator: str | None = None
    count: Annotated[int, Meta(le=10_000)] = 60
    noise: float = 1.0
    seed: int = 0
    features: Annotated[int, Meta(le=50)] = 2
    classes: int = 3
    sample: str | None = None
    points: tuple[tuple[float, ...] | float, ...] = ()
    labels: tuple[int, ...] = ()


class Show(Section, frozen=True):
    """How the views draw. A key that is left out keeps its value."""

    tool: Literal["place", "spray", "select", "flip", "erase", "boundary"] | None = None
    projection: Literal["features", "distance", "space"] | None = None
    sharpness: Annotated[float, Meta(ge=1, le=100)] | None = None
    shading: bool | None = None
    normal: bool | None = None
    distances: bool | None = None
    levels: bool | None = None
    widest_margin: bool | None = None
    trail: bool | None = None
    bayes: bool | None = None
    probability_curve: bool | None = None
    gradients: bool | None = None
    log_height: bool | None = None
    history_cost: bool | None = None
    history_norm: bool | None = None
    history_errors: bool | None = None
    history_log: bool | None = None

    def given(self) -> dict[str, Any]:
        return {name: value for name in self.__struct_fields__ if (value := getattr(self, name)) is not None}


class Pinned(Section, frozen=True):
    name: Title
    settings: dict[str, Any] = field(default_factory=dict)  # where they differ from the step's


class Move(Section, frozen=True):
    point: Row
    to: tuple[float, ...]


class Change(Section, frozen=True):
    """What a step sets up, and what its solution then does."""

    settings: dict[str, Any] = field(default_factory=dict)
    pins: tuple[Pinned, ...] = ()
    flip: tuple[Row, ...] = ()
    move: Move | None = None
    select: Row | None = None
    show: Show = Show()
    views: Views | None = None
    banner: bool = False
    at: Position | None = None
    play: bool = False
    scores: Annotated[tuple[Score, ...], Meta(min_length=2, max_length=8)] | None = None
    sentence: Annotated[str, Meta(max_length=500)] | None = None


class Solution(Change, frozen=True):
    scale: Annotated[float, Meta(ge=1e-6, le=1e6)] | None = None  # entered as C beside “w × C”


class Claim(Section, frozen=True):
    """A goal to reach, or one answer to a question. It is true when all of its checks hold."""

    text: Text
    when: Annotated[tuple[Check, ...], Meta(min_length=1, max_length=10)]


class Step(Change, frozen=True, kw_only=True):
    title: Title
    text: Text
    data: Data | None = None
    control: str | None = None
    question: Text = Text()
    choices: Annotated[tuple[Claim, ...], Meta(max_length=6)] = ()
    goals: Annotated[tuple[Claim, ...], Meta(max_length=6)] = ()
    free: tuple[str, ...] = ()
    hint: Text = Text()
    solution: Solution | None = None
    result: Text = Text()

    def readings(self) -> list[Reading]:
        claims = (*self.choices, *self.goals)
        texts = (self.text, self.question, self.hint, self.result, *(claim.text for claim in claims))
        checks = (check for claim in claims for check in claim.when)
        return [*(r for text in texts for r in text.readings), *(r for check in checks for r in check.readings)]


class Lesson(Section, frozen=True):
    """`data`, `settings`, `show` and `views` hold for every step that does not say otherwise."""

    title: Title
    steps: Annotated[tuple[Step, ...], Meta(min_length=1, max_length=50)] = field(name="step")
    name: str = ""  # the file's, without its number and suffix
    data: Data | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    show: Show = Show()
    views: Views = ("data",)
