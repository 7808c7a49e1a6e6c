"""Plots: a canvas holds plots, a plot holds layers, and a layer is a function that draws on a Sketch."""
