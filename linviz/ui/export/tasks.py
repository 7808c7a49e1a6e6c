"""Whole exports as work. Each closes its figure, however it ends."""

from collections.abc import Generator
from contextlib import closing
from typing import TypeVar

from PySide6.QtGui import QImage

from linviz.core.work import part
from linviz.ui.export.animation import write_animation
from linviz.ui.export.figure import Figure, Writing
from linviz.ui.export.formats import ExportRequest
from linviz.ui.export.pictures import image_of, pixels, write_figure

T = TypeVar("T")


def saving(figure: Figure, request: ExportRequest) -> Writing:
    work = write_animation(figure, request) if request.animated else write_figure(figure, request.path)
    return _with_figure(figure, work)


def picturing(figure: Figure, scale: float = 1.0) -> Generator[float, None, QImage]:
    def work() -> Generator[float, None, QImage]:
        return image_of((yield from pixels(figure, scale)))

    return _with_figure(figure, work())


def _with_figure(figure: Figure, work: Generator[float, None, T]) -> Generator[float, None, T]:
    begun = 0.5 if figure.session.runner.growing else 0.0

    def whole() -> Generator[float, None, T]:
        with closing(figure), closing(work):
            yield 0.0
            yield from part(figure.prepare(), 0.0, begun)
            return (yield from part(work, begun, 1.0))

    started = whole()
    next(started)  # a generator that is closed before it starts would not close the figure
    return started
