"""Documents as sparse word counts."""

import re
import unicodedata
from array import array
from collections import Counter
from collections.abc import Sequence

import numpy as np

from linviz.core import limits
from linviz.core.arrays import Matrix
from linviz.core.errors import InputError
from linviz.core.work import Work

_WORD = re.compile(r"\b\w\w+\b")


def words(text: str) -> list[str]:
    """Lower-cased runs of two or more word characters."""
    return _WORD.findall(unicodedata.normalize("NFC", text).lower())


def count_words(texts: Sequence[str]) -> Work[tuple[Matrix, tuple[str, ...]]]:
    """The documents × words matrix of counts, and the words in alphabetical order."""
    from scipy import sparse

    seen: dict[str, int] = {}
    columns, counts, ends = array("i"), array("d"), array("q", [0])
    for row, text in enumerate(texts):
        bag = Counter(words(text))
        columns.extend([seen.setdefault(word, len(seen)) for word in bag])
        counts.extend(bag.values())
        ends.append(len(columns))
        if len(seen) > limits.WORDS:
            raise InputError(f"The documents hold more than {limits.WORDS:,} different words, which is the limit.")
        if row % 200 == 0:
            yield row / len(texts)
    if not seen:
        raise InputError("The documents hold no words. A word is two or more letters or digits.")
    vocabulary = tuple(sorted(seen))
    place = np.argsort([seen[word] for word in vocabulary])
    matrix = sparse.csr_array((np.array(counts), place[np.array(columns)], np.array(ends)), (len(texts), len(seen)))
    matrix.sort_indices()
    return matrix, vocabulary
