"""From a dataset's inputs to the features that have weights."""
