"""Keeping Qt from crashing, and saying what went wrong."""
