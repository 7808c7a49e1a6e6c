import threading

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from tests.leaks import no_leaks


def widget():
    return QWidget().deleteLater


def timer():
    made = QTimer()
    made.start(60_000)
    return made.stop


def thread():
    ended = threading.Event()
    threading.Thread(target=ended.wait).start()
    return ended.set


@pytest.mark.parametrize("begin", [widget, timer, thread])
def test_what_is_left_behind_fails_and_what_is_ended_passes(qapp, begin):
    with pytest.raises(pytest.fail.Exception, match=f"Left behind: {begin.__name__}"), no_leaks(patience=0):
        end = begin()
    end()
    with no_leaks():
        end = begin()
        end()


def test_every_test_is_watched(request):
    assert "nothing_leaks" in request.fixturenames
