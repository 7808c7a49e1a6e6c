"""From a file and some settings to a study, for the command line and the Python API."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from linviz.core.data.dataset import Dataset
from linviz.core.errors import InputError
from linviz.core.evaluation.folds import USUAL_FOLDS
from linviz.core.evaluation.validation import chosen_lambda
from linviz.core.messages import Message, Option
from linviz.core.presets.suggestions import suggested_method
from linviz.core.training.experiment import experiment_on
from linviz.core.training.settings import Settings
from linviz.core.training.study import Study
from linviz.core.training.typed import check_typed, refuse_idle, settings_for
from linviz.core.wording import listed
from linviz.core.work import Work, complete, part
from linviz.sources.tables import ReadOptions, read_data, with_test_file
from linviz.sources.tables.workbook import is_workbook, sheet_names
from linviz.storage.atomic import is_same_file
from linviz.storage.experiment_file import SUFFIX, load_study

_FOR_OTHER_TABLES = ("layout", "sheet", "encoding", "missing_codes")
_DEFAULTS = Settings()


def new_study(data: Dataset, settings: Mapping[str, Any]) -> Study:
    """Unless the settings name an optimizer, it has the fastest that suits the problem. `lam` may be "cv"."""
    return complete(_new_study(data, settings))


def _new_study(data: Dataset, settings: Mapping[str, Any]) -> Work[Study]:
    study = Study(data, settings_for(data, _DEFAULTS, _plain(settings)))
    if method := suggested_method(study, settings):
        study = Study(data, replace(study.settings, **method))
    return (yield from _completed(study, settings))


def open_study(
    path: Path, options: ReadOptions, settings: Mapping[str, Any], test: Path | None = None, more: bool = False
) -> Work[tuple[Study, Sequence[Message]]]:
    """A table or an experiment with these settings over its own, and the notices from reading it.

    `more` says that the options are also for another table.
    """
    check_typed(_plain(settings))  # refuses a bad setting before a long read
    end = 0.2 if _wants_cv(settings) else 1.0
    if test and options.test_where:
        raise InputError("Give either a test file", Option("test"), " or a condition", Option("test_where"), ".")
    if path.suffix.lower() != SUFFIX:
        data = yield from part(read_data(path, options), 0, end / 2 if test else end)
        if test:
            data = yield from part(with_test_file(data, test, for_other_table(path, test, options)), end / 2, end)
        return (yield from part(_new_study(data, settings), end, 1)), data.notices
    for name, value in vars(options).items():
        if value is not None and not ((test or more) and name in _FOR_OTHER_TABLES):
            flag = name.replace("_", "-")
            raise InputError(f"--{flag} says how to read a table, but {path.name} is an experiment with its own data.")
    study = yield from part(load_study(path), 0, end / 2 if test else end)
    known = study.data.notices
    if test:
        data = yield from part(with_test_file(study.data, test, for_other_table(path, test, options)), end / 2, end)
        study = study.edited(data)
    wanted = settings_for(study.data, study.settings, _plain(settings))
    if "start" not in settings and not wanted.replay:  # the saved start may not suit other features
        wanted = experiment_on(study.data, wanted).settings
    study = replace(study, settings=wanted)
    notices = [text for text in study.data.notices if text not in known]
    return (yield from part(_completed(study, settings), end, 1)), notices


def for_other_table(path: Path, other: Path, options: ReadOptions) -> ReadOptions:
    """The options for `path` that also hold for a test file or a table to be scored."""
    shared = ReadOptions(**{name: getattr(options, name) for name in _FOR_OTHER_TABLES})
    if path.suffix.lower() == SUFFIX:
        return shared
    sheets = sheet_names(path) if is_workbook(path) and is_same_file(path, other) else ()
    if len(sheets) < 2:
        return replace(shared, sheet=None)
    # The sheet that would be read is the one that was trained on.
    for_testing = [name for name in sheets if "test" in name.lower()]
    if len(for_testing) != 1:
        raise InputError(
            f"{path.name} is also the training table, and there is no telling which of {listed(sheets)} is meant. "
            "Put “test” in the name of that one sheet, or save it as a file of its own."
        )
    return replace(shared, sheet=for_testing[0])


def _wants_cv(settings: Mapping[str, Any]) -> bool:
    lam = settings.get("lam")
    return isinstance(lam, str) and lam.lower() == "cv"


def _plain(settings: Mapping[str, Any]) -> Mapping[str, Any]:
    return {**settings, "lam": 0.0} if _wants_cv(settings) else settings


def _completed(study: Study, given: Mapping[str, Any]) -> Work[Study]:
    """With its λ chosen, if that was asked for. A given setting that could not act is refused."""
    settings = study.settings
    refuse_idle(settings, given)
    classes = len(study.data.classes)
    if "threshold" in given and settings.threshold != 0.5 and classes > 2:
        raise InputError(f"A threshold is for two classes, and there are {classes}. The highest score wins.")
    if study.data.from_test_file is not None and "holdout" in given and settings.holdout:
        raise InputError("A test file takes the place of the holdout, so give only one of them.")
    if not _wants_cv(given):
        return study
    lam = yield from chosen_lambda(study.experiment())
    return replace(study, settings=replace(settings, lam=lam, folds=settings.folds or USUAL_FOLDS))
