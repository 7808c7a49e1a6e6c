"""The mathematics. No Qt and no input or output."""
