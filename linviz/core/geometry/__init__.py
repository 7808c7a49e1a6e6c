"""Lines, planes and projections."""
