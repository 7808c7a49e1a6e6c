"""The main window, which only puts its parts together."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QSettings, QSize, Qt
from PySide6.QtGui import QCloseEvent, QIcon, QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QHBoxLayout,
    QMainWindow,
    QTabBar,
    QVBoxLayout,
    QWidget,
)

from linviz.app.session import Session
from linviz.core.data.generators import Recipe, generate
from linviz.core.training.settings import Settings
from linviz.core.training.study import Study
from linviz.files.resources import resource
from linviz.files.tables import ReadOptions
from linviz.ui.actions import Commands, Entry, literal
from linviz.ui.appearance import Appearance
from linviz.ui.commands import data, run, view
from linviz.ui.commands import file as filing
from linviz.ui.commands.generator import SampleLoader
from linviz.ui.export import commands as export
from linviz.ui.faults.dialog import FaultGuard
from linviz.ui.faults.shield import shielded
from linviz.ui.filing.filing import Filing
from linviz.ui.lessons import commands as lessons
from linviz.ui.lessons.launcher import LessonLauncher
from linviz.ui.panels.banner import Banner
from linviz.ui.panels.notice import Notice
from linviz.ui.panels.sidebar import Sidebar
from linviz.ui.panels.timeline import Timeline
from linviz.ui.panels.toolbar import Toolbar
from linviz.ui.theme import Theme
from linviz.ui.workspace import Workspace

_MENUS: dict[str, tuple[Entry, ...]] = {
    "&File": filing.FILE_MENU,
    "&Edit": data.EDIT_MENU,
    "&Data": data.DATA_MENU,
    "&Run": run.RUN_MENU,
    "&View": view.VIEW_MENU,
    "&Lessons": lessons.LESSON_MENU,
    "&Help": view.HELP_MENU,
}
_TITLE_BAR = 36  # pixels; the real frame is unknown until the window shows
_ARROWS = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home, Qt.Key.Key_End)


def opening_study() -> Study:
    """A start well away from the answer gives the first run something to show."""
    return Study(generate(Recipe()), Settings(start=(0.5, -2.0, 1.5)))


@shielded
class Window(QMainWindow):
    # The tables of actions reach the parts by these names.
    session: Session
    appearance: Appearance
    samples: SampleLoader
    commands: Commands
    workspace: Workspace
    sidebar: Sidebar
    filing: Filing
    lessons: LessonLauncher

    def __init__(self, study: Study | None = None) -> None:
        super().__init__()
        self.setWindowIcon(QIcon(str(resource("icons", "linviz.svg"))))
        self.faults = FaultGuard(self)
        self.preferences = QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "linviz", "linviz", self)
        self.appearance = Appearance(self, self.preferences)
        self._apply_style()
        session = self.session = Session(study or opening_study(), self)
        self.samples = SampleLoader(session)
        tables = (filing, export, data, run, view, lessons)
        self.commands = Commands(self, (action for table in tables for action in table.ACTIONS))
        self.commands.restyle(self.theme)

        self.workspace = Workspace(session, self.theme)
        self.sidebar = Sidebar(session, self.commands, self.theme)
        self.banner = Banner(session, self.commands)
        self.timeline = Timeline(session, self.commands, self.theme)
        self.toolbar = Toolbar(session, self.commands, self.theme)
        self.notice = Notice(self.workspace, self._lay_out())
        self.filing = Filing(self)
        self.lessons = LessonLauncher(self)

        for title, entries in _MENUS.items():
            self.menuBar().addMenu(self.commands.menu(title, entries))
        for place, pane in self.workspace.panes.items():
            pane.menu.aboutToShow.connect(partial(view.fill_pane_menu, place, self, pane.menu))
            pane.options.menu().aboutToShow.connect(partial(view.fill_options, place, self, pane.options.menu()))
        self._synced: object = None
        session.changed.connect(self._sync)
        session.document.status_changed.connect(self._sync_status)
        session.refused.connect(self.tell)
        self.workspace.changed.connect(self.commands.sync)
        self.appearance.changed.connect(self._restyle)
        self._sync_status()
        self.workspace.setFocus()
        session.playback.replay()

    @property
    def theme(self) -> Theme:
        return self.appearance.theme

    def tell(self, text: str) -> None:
        """Show a passing message."""
        self.notice.tell(text)

    def open_path(self, path: Path, options: ReadOptions | None = None) -> None:
        self.filing.open_path(path, options)

    def start_lesson(self, name: str) -> None:
        self.lessons.start(name)

    def sizeHint(self) -> QSize:
        return QSize(1400, 900).boundedTo(self.screen().availableSize() - QSize(0, _TITLE_BAR))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.filing.may_close():
            self.session.close()
            self.faults.close()
        else:
            event.ignore()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and _is_for_control(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif self.notice.isVisible():
            self.notice.hide()
        elif self.session.display.cursor:
            self.session.show(cursor=False)
        elif len(self.session.frame.selection):
            self.session.select([])
        elif self.appearance.presenting:
            self.appearance.present(False)

    def _lay_out(self) -> QWidget:
        self.addToolBar(self.toolbar)
        column = QVBoxLayout()
        column.addWidget(self.workspace, 1)
        column.addWidget(self.banner)
        column.addWidget(self.timeline)
        centre = QWidget()
        self.setCentralWidget(centre)
        row = QHBoxLayout(centre)
        row.setContentsMargins(10, 3, 10, 8)
        row.setSpacing(7)
        row.addWidget(self.sidebar)
        row.addLayout(column, 1)
        self.resize(self.sizeHint())
        return centre

    def _sync(self) -> None:
        # Playback and drags change the frame many times a second, and none of the actions.
        session = self.session
        synced = (session.display, session.document.committed, len(session.frame.selection) > 0)
        if synced != self._synced:
            self._synced = synced
            self.commands.sync()

    def _sync_status(self) -> None:
        document = self.session.document
        for name, label in (("undo", document.undo_label), ("redo", document.redo_label)):
            self.commands[name].setText(f"&{name.capitalize()}" + (f": {literal(label)}" if label else ""))
        self.commands.sync()

    def _apply_style(self) -> None:
        QApplication.setPalette(self.theme.palette())
        self.setStyleSheet(self.theme.style_sheet())

    def _restyle(self) -> None:
        self._apply_style()
        for part in (self.commands, self.workspace, self.sidebar, self.timeline, self.toolbar):
            part.restyle(self.theme)
        self.workspace.setFocus()


def _is_for_control(key: QKeyEvent) -> bool:
    """Space and the arrows drive playback, unless the control that has the keyboard needs them."""
    focus = QApplication.focusWidget()
    if key.key() == Qt.Key.Key_Space:
        return isinstance(focus, QAbstractButton | QComboBox)
    return key.key() in _ARROWS and isinstance(focus, QAbstractSlider | QAbstractItemView | QComboBox | QTabBar)
