"""The cost over a plane through weight space."""
