"""Reading labelled points and documents from tables, pasted text and folders."""

from linviz.files.tables.columns import ColumnSample
from linviz.files.tables.options import LAYOUTS, ReadOptions
from linviz.files.tables.reading import TABLE_SUFFIXES, TableSource, read_table, survey
from linviz.files.tables.results import Survey, Table

__all__ = [
    "LAYOUTS",
    "TABLE_SUFFIXES",
    "ColumnSample",
    "ReadOptions",
    "Survey",
    "Table",
    "TableSource",
    "read_table",
    "survey",
]
