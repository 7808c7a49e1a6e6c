"""Whether a boundary can separate the classes, and by how much."""
