"""Tables of figures: their contents, the widget that shows them, and their pictures."""
