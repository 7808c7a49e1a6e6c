import datetime
import weakref
from pathlib import Path

import openpyxl
import pytest

from linviz.core.errors import InputError
from linviz.core.work import complete
from linviz.files.tables import ReadOptions, read_table, survey

ROWS = [["a", "b", "label"], [1.234, 2, True], [0.1 + 0.2, "3", False], [-5.678, 1e-9, True], [7, 8, False]]
X = [[1.234, 2], [0.3, 3], [-5.678, 1e-9], [7, 8]]


@pytest.fixture
def book(tmp_path):
    def save(**sheets):
        workbook = openpyxl.Workbook()
        workbook.remove(workbook.active)
        for name, rows in sheets.items():
            sheet = workbook.create_sheet(name)
            for row in rows:
                sheet.append(row)
        workbook.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save


def read(path, **options):
    return complete(read_table(path, ReadOptions(**options)))


def test_numbers_booleans_and_numbers_stored_as_text(book):
    data = read(book(Data=ROWS)).data
    assert data.x.round(12).tolist() == X
    assert (data.classes, data.labels.tolist()) == (("False", "True"), [1, 0, 1, 0])


def test_the_table_is_found_behind_notes_titles_and_margins(book):
    rows = [[], [None, "Results"], [], *([None, *row] for row in ROWS)]
    rows[5] = [*rows[5], None, "check this"]
    table = read(book(Empty=[], Notes=[["Made in May"], ["By", "the class"]], Data=rows))
    assert (table.data.x.round(12).tolist(), table.data.features) == (X, ("a", "b"))
    assert "Read the sheet “Data”" in table.notices[0]


def test_choosing_a_sheet(book):
    path = book(First=ROWS, Second=[["c", "label"], [1, "p"], [2, "q"]], Empty=[])
    assert read(path, sheet="second").data.features == read(path, sheet="2").data.features == ("c",)
    with pytest.raises(InputError, match="“Empty” is empty"):
        read(path, sheet="3")
    seen = survey(path, ReadOptions(sheet="Third"))
    assert (seen.sheets, "no sheet “Third”" in seen.problem) == (("First", "Second", "Empty"), True)


def test_a_number_that_became_a_date_is_refused_with_its_row(book):
    rows = [[], [], *ROWS, [datetime.date(2020, 5, 1), 1, True]]
    with pytest.raises(InputError, match="Row 8, column “a”: “2020-05-01"):
        read(book(Data=rows))


def test_three_decimals_in_a_true_number_are_not_thousands(book):
    rows = [["a", "b", "label"], [1.234, "0,5", "p"], [12, "1,5", "q"]]
    assert read(book(Data=rows)).data.x.tolist() == [[1.234, 0.5], [12, 1.5]]


def test_damaged_workbooks(book):
    path = book(Data=ROWS)
    for content in (path.read_bytes()[:2000], b"a,label\n1,p\n"):
        path.write_bytes(content)
        with pytest.raises(InputError, match="damaged, or is not a workbook"):
            read(path)


def test_a_stray_cell_in_the_far_corner_is_refused(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = workbook.active["XFD100000"] = 1
    workbook.save(tmp_path / "far.xlsx")
    with pytest.raises(InputError, match="XFD100000"):
        read(tmp_path / "far.xlsx")


def test_a_sheet_is_shared_while_its_survey_is_kept_and_the_file_is_unchanged(book):
    path = book(Data=ROWS)
    seen = survey(path)
    assert read(path, label="label", sheet="Data").survey.unpacked is seen.unpacked
    assert len(read(book(Data=[*ROWS, [1, 2, True]])).data) == 5
    kept = weakref.ref(seen.unpacked)
    del seen
    assert kept() is None


@pytest.mark.parametrize("name", ["book.xls", "book.ods"])
def test_other_kinds_of_workbook(name):
    """The fixtures hold ROWS from cell B3, and were written with xlwt and odfpy."""
    path = Path(__file__).parent / "fixtures" / name
    data = read(path).data
    assert (data.x.round(12).tolist(), data.labels.tolist()) == (X, [1, 0, 1, 0])
    with pytest.raises(InputError, match="Row 4, column “label”"):
        read(path, label="a", features=("label",))
