"""How good the classifier is."""
