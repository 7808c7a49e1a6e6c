"""The Export menu. What its entries need is imported when one is chosen."""

from typing import TYPE_CHECKING

from linviz.ui.actions import Action, Entry

if TYPE_CHECKING:
    from linviz.ui.window import Window


def export_view(window: "Window", name: str | None = None, animated: bool = False) -> None:
    """Open the export dialog on a view, or by default on all that show."""
    from linviz.ui.export.dialog import ExportDialog

    ExportDialog(window, name, animated).open()


def copy_view(window: "Window", name: str | None = None) -> None:
    from linviz.ui.export.snapshot import Snapshot

    Snapshot(window).copy(name)


def _result(window: "Window", kind: str) -> None:
    from linviz.ui.export.results import export_result

    export_result(window, kind)


def _no_run(window: "Window") -> str | None:
    return window.session.study.experiment().refusal


ACTIONS = (
    Action(
        "export-figure",
        "&Figure…",
        export_view,
        "Ctrl+E",
        "image-outline",
        "Save one view, or all that show, as PNG, SVG or PDF",
    ),
    Action(
        "export-animation",
        "&Animation…",
        lambda window: export_view(window, animated=True),
        "Ctrl+Shift+E",
        "movie-open-outline",
        "Save the run as a GIF, an MP4 or PNG frames",
    ),
    Action("copy-picture", "&Copy as a picture", copy_view, "Ctrl+Shift+C", "content-copy", "Copy the views that show"),
    Action(
        "export-weights",
        "&Weights at this step…",
        lambda window: _result(window, "weights"),
        tip="As JSON, CSV or NPZ, in the data's units, with the names of the features and classes",
        blocked=_no_run,
    ),
    Action(
        "export-script",
        "Python &script…",
        lambda window: _result(window, "script"),
        tip="predict(X) with this step's weights, in numpy alone, and the equivalent scikit-learn call",
        blocked=_no_run,
    ),
    Action(
        "export-path",
        "Whole pa&th as CSV…",
        lambda window: _result(window, "path"),
        tip="The cost, errors and weights of every step",
        blocked=_no_run,
    ),
    Action(
        "export-points",
        "&Points as CSV…",
        lambda window: _result(window, "points"),
        tip="The features and labels, as a table that linviz can open again",
        blocked=lambda window: None if len(window.session.study.data) else "There are no points yet.",
    ),
)

EXPORT_MENU: tuple[Entry, ...] = (
    *("export-figure", "export-animation", "copy-picture", None),
    *("export-weights", "export-script", "export-path", "export-points"),
)
