import pytest
from PySide6.QtCore import QSettings

from tests.ui.driver import Driver


@pytest.fixture
def launch(qtbot, private_home):
    """Opens windows, and closes them afterwards."""
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(private_home))
    drivers = []

    def launch(*args, **kwargs):
        drivers.append(Driver(*args, **kwargs))
        return drivers[-1]

    yield launch
    for driver in drivers:
        driver.close()


@pytest.fixture
def app(launch):
    """A window on the opening sample, paused at its last step."""
    return launch()
