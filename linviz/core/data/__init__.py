"""Labelled points."""
