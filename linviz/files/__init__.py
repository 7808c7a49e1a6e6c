"""Tables in, experiment files, weights out. No Qt."""
