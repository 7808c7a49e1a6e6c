"""The cost over weight space."""
