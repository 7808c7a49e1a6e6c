"""See how a linear classifier learns."""
