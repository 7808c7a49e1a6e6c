"""From a file and some settings to a study, for the command line and the Python API."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from linviz.core.data.dataset import Dataset
from linviz.core.errors import InputError
from linviz.core.training.experiment import experiment_on
from linviz.core.training.settings import Settings
from linviz.core.training.study import Study
from linviz.core.training.suggestions import suggested_method
from linviz.core.work import Work, part
from linviz.files.experiment_file import SUFFIX, load_study
from linviz.files.tables import ReadOptions, read_table


def new_study(data: Dataset, settings: Mapping[str, Any]) -> Study:
    """Unless the settings name an optimizer, it has the fastest that suits the problem."""
    study = Study(data, Settings(**settings))
    return Study(data, replace(study.settings, **suggested_method(study, settings)))


def open_study(path: Path, options: ReadOptions, settings: Mapping[str, Any]) -> Work[tuple[Study, Sequence[str]]]:
    """A table or an experiment with these settings over its own, and the notices from reading it."""
    Settings(**settings)  # refuses a bad setting before a long read
    if path.suffix.lower() != SUFFIX:
        table = yield from part(read_table(path, options), 0, 1)
        return new_study(table.data, settings), table.notices
    for name, value in vars(options).items():
        if value is not None:
            flag = name.replace("_", "-")
            raise InputError(f"--{flag} says how to read a table, but {path.name} is an experiment with its own data.")
    study = yield from part(load_study(path), 0, 1)
    wanted = replace(study.settings, **settings)
    return replace(study, settings=wanted if "start" in settings else experiment_on(study.data, wanted).settings), ()
