"""Figures, animations and weights out."""
