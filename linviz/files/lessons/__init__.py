"""Lessons, which are TOML files. Nothing in one is executed."""

from linviz.files.lessons.reading import SUFFIX, bundled_lessons, find_lesson

__all__ = ["SUFFIX", "bundled_lessons", "find_lesson"]
