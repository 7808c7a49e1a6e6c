"""The window, its views and figure export."""
