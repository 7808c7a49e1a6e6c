"""The tables of actions, by menu."""
