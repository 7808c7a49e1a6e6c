import re
from pathlib import Path

import pytest

from linviz.cli import main
from linviz.core.errors import InputError
from linviz.core.lessons.checks import COMPARISONS
from linviz.core.lessons.lesson import Data, Lesson, Show, Solution, Step
from linviz.core.lessons.measures import MEASURES
from linviz.core.training.settings import SETTINGS
from linviz.files.lessons import bundled_lessons, find_lesson
from linviz.files.lessons.studies import set_up

MANUAL = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text(encoding="utf-8")
HEAD = 'title = "T"\ndata.generator = "xor"\n[[step]]\ntitle = "One"\ntext = "a"\n[[step]]\ntitle = "Two"\n'
GOAL = 'text = "a"\ngoals = [{{ text = "b", when = ["{}"] }}]\nsolution.settings.'


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "own.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return find_lesson(tmp_path / "own.toml")

    return read


def test_the_nine_lessons_are_found_by_name_and_number_and_are_listed(capsys):
    lessons = bundled_lessons()
    assert len(lessons) == 9 and main(["lessons"]) == 0
    listed = capsys.readouterr().out
    for number, lesson in enumerate(lessons, 1):
        assert find_lesson(lesson.name).title == find_lesson(str(number)).title == lesson.title
        assert 4 <= len(lesson.steps) <= 7
        assert lesson.title in listed and f"`{lesson.name}`" in MANUAL


def test_the_manual_names_every_key_measure_and_comparison():
    keys = [name for table in (Lesson, Step, Solution, Data, Show) for name in table.__struct_encode_fields__]
    assert [
        name for name in (*keys, *MEASURES.keys() - SETTINGS, *COMPARISONS) if not re.search(rf"`\[*{name}\]*`", MANUAL)
    ] == []


def test_the_manuals_example_reads_as_notepad_saves_it(read):
    text = re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]
    lesson = read(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    assert set_up(lesson, lesson.steps[0]).data.name == "One outlier"
    assert lesson.steps[0].text.filled(None) == read(text).steps[0].text.filled(None)


def test_braces_round_anything_but_a_name_are_text(read):
    assert read(HEAD + 'text = "y is in {−1,+1}"').steps[1].text.filled(None) == "y is in {−1,+1}"


def test_a_step_overrides_the_lesson_and_pins_share_its_start(read):
    lesson = read(
        'title = "T"\nsettings = { lam = 1, start = [1, 2, 3] }\n[[step]]\ntitle = "A"\ntext = "a"\n'
        "data = { points = [3, 4, 5], labels = [7, -2, 7] }\nflip = [3]\nsettings.start = [0, 1]\n"
        'pins = [{ name = "P", settings.cost = "hinge" }]'
    )
    study = set_up(lesson, lesson.steps[0])
    assert (study.data.x.tolist(), study.data.labels.tolist()) == ([[3], [4], [5]], [1, 0, 0])
    pinned = study.pins[0].settings
    assert (pinned.cost, pinned.lam, pinned.start, study.settings.cost) == ("hinge", 1, (0, 1), "softmax")


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ("", "step 2: The key “text” is missing"),
        ("text = 3", "step 2, text: Expected text"),
        ('text = "{cosst}"', "step 2, text: There is no measure called “cosst”. Did you mean “cost”?"),
        ('text = "{cost.__class__}"', "step 2, text: There is no measure called “__class__”"),
        ('text = "{end.pin1.cost}"', "step 2, text: “end.pin1.cost” cannot be read"),
        ('text = "{pin2.cost}"', "step 2: It reads pin2"),
        ('text = "a"\nhnit = "b"', "step 2: There is no key called “hnit” here. Did you mean “hint”?"),
        ('text = "a"\nlam = 1', "step 2: There is no key called “lam” here. Did you mean “settings.lam”?"),
        ('text = "a"\nviews = "data"', "step 2, views: This needs a list"),
        ('text = "{cost:.2f}"', "step 2, text: There is no measure called “cost:.2f”. Did you mean “cost”?"),
        (
            GOAL.format("optimizer = Adam") + "lam = 1",
            "step 2, goals 1, when 1: optimizer is never “Adam”. Choose from gd, ",
        ),
        (
            GOAL.format("cost = hinge") + "lam = 1",
            "step 2, goals 1, when 1: cost is a number. Write “cost_name = hinge”",
        ),
        (GOAL.format("cost = 0") + 'cost = "hinge"\nsettings.optimizer = "newton"', "step 2: Its checks need a run"),
        ('text = "a"\nsettings.lamda = 1', "step 2: There is no setting called “lamda”"),
        ('text = "a"\nsettings.lam = "big"', "step 2: The setting lam is wrong"),
        ('text = "a"\nsettings.lam = nan', "step 2: lam must be a number"),
        ('text = "a"\nsettings.start = [1]', "step 2: The start needs 3 numbers"),
        ('text = "a"\nsolution.select = 61', "step 2, solution: There is no point 61"),
        ('text = "a"\nmove = { point = 1, to = [1] }', "step 2: move.to needs"),
        ('text = "a"\nshow.tool = "hammer"', "step 2, show, tool: It cannot be “hammer”"),
        ('text = "a"\nscores = [1, 2, 3]', "step 2: scores needs a number for each of the 2 classes"),
        ('text = "a"\nfree = ["all"]', "step 2: free may hold"),
        ('text = "a"\nquestion = "b"', "step 2: A question and two or more choices"),
        ('text = "a"\ngoals = [{ text = "b", when = ["cost = 0"] }]', "step 2: It has goals, so it needs a solution"),
        ('text = "a"\ngoals = [{ text = "b", when = ["cost=0"] }]', "step 2, goals 1, when 1: “cost=0” is not a check"),
        ('text = "a"\ngoals = [{ text = "b", when = ["cost < exit()"] }]', "step 2, goals 1, when 1: There is no"),
        ('text = "a"\ndata = { generator = "xor", count = 99999999 }', "step 2, data, count: Expected `int` <= 10000"),
        ('text = "a"\ndata = { generator = "xor", sample = "iris" }', "step 2: Its data needs exactly one"),
        ('text = "a"\ndata.sample = "../iris"', "step 2: There is no sample"),
        ('text = "a"\ndata = { points = [1, [1, 2]], labels = [0, 1] }', "step 2: Its points do not all"),
        ('text = "a"\ndata = { points = [1, 2], labels = [0] }', "step 2: Its data has 2 points but 1 labels"),
        ('text = "a"\ndata = { points = [1, inf], labels = [0, 1] }', "step 2: Every feature value must be"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_field(read, rest, message):
    with pytest.raises(InputError, match=re.escape(f"own.toml, {message}")):
        read(HEAD + rest)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "own.toml: The key “title” is missing"),
        ("x,y\n1,2", "not valid TOML.*line 1"),
        ("a = " + "[" * 5000, "not valid TOML"),
        ("é".encode("utf-16"), "not UTF-8"),
        ("#" * 200_001, "limit is 200 kB"),
    ],
    ids=["empty", "table", "nested", "utf-16", "large"],
)
def test_a_file_that_is_no_lesson_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_wrong_name_lists_the_right_ones(tmp_path):
    with pytest.raises(InputError, match="The lessons are boundary, "):
        find_lesson("x" * 5000)
    with pytest.raises(InputError, match="not a file"):
        find_lesson(tmp_path)
