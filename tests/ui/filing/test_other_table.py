"""The window asks for the sheet or the encoding of a test file, or of a table to be scored."""

import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QInputDialog

from linviz.core.data.generators import Recipe, generate
from linviz.core.training.settings import Settings
from linviz.core.training.study import Study
from tests.ui.exporting import finish
from tests.ui.filing_driver import carry_on, choose_file, shown


@pytest.fixture
def app(launch):
    return launch(Study(generate(Recipe("overlapping", 40)), Settings(optimizer="newton")))


@pytest.fixture(params=["new.csv", "new.xlsx"])
def table(request, app, tmp_path):
    """A file that is read rightly only with the second answer on offer."""
    path = tmp_path / request.param
    frame = pd.DataFrame({"who": ["José", "Zoë"], "x1": [1, 2], "x2": [3, 4], "label": app.data.classes})
    if path.suffix == ".csv":
        frame.to_csv(path, index=False, encoding="mac-roman")
    else:
        with pd.ExcelWriter(path) as book:
            frame.assign(who="nobody", x1=0).to_excel(book, sheet_name="train", index=False)
            frame.to_excel(book, sheet_name="test", index=False)
    return path


def reply(app, *keys):
    app.wait_until(lambda: shown(app, QInputDialog))
    choice = shown(app, QInputDialog).findChild(QComboBox)
    for key in keys:
        QTest.keyClick(choice, key)
    carry_on(app)


def test_a_test_file(app, table):
    for last, points in ((Qt.Key.Key_Escape, []), (Qt.Key.Key_Return, [[1, 3], [2, 4]])):
        app.act("test-file")
        choose_file(app, table)
        reply(app, Qt.Key.Key_Down, last)
        assert app.data.x[40:].tolist() == points


def test_a_table_to_score(app, table, tmp_path):
    app.act("export-predictions")
    choose_file(app, table)
    choose_file(app, tmp_path / "out.csv")
    reply(app, Qt.Key.Key_Down, Qt.Key.Key_Return)
    assert "Saved the predictions" in finish(app)
    assert pd.read_csv(tmp_path / "out.csv", encoding="utf-8-sig").who.tolist() == ["José", "Zoë"]
