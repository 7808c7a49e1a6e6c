"""The stated limits. Input past one is refused."""

FILE_BYTES = 500_000_000
ROWS = 2_000_000
FEATURES = 1_000
LEVELS = 1_000  # of one category
TERMS = 2_000  # features made from the columns
TERM_VALUES = 200_000_000
WORDS = 200_000
CLASSES = 20
STEPS = 1_000_000
PINS = 6
FOLDS = 100
# Squares and sums of squares of values up to this size stay finite.
MAGNITUDE = 1e100
