"""How runs go."""
