"""Made-up data of the size and shape that a course uses."""

from string import ascii_lowercase

import numpy as np


def posts(count, classes=20, cross_posted=0, vocabulary=60_000):
    """Texts and labels. Words follow Zipf's law, and each class has some that it favours.

    The last `cross_posted` texts repeat the first under another label, as in a newsgroup.
    """
    rng = np.random.default_rng(0)
    words = np.array(["".join(ascii_lowercase[n // 26**k % 26] for k in range(4)) for n in range(vocabulary)])
    topics = rng.integers(100, vocabulary, (classes, 2_000))

    def zipf(size, among):
        return (np.exp(rng.random(size) * np.log(among / 2.7 + 1)) * 2.7 - 2.7).astype(int)

    labels, texts = rng.integers(0, classes, count), []
    for label in labels:
        length = 3 + int(rng.lognormal(4.5, 0.9))
        topical = rng.binomial(length, 0.12)
        about = np.where(rng.random(topical) < 0.6, label, rng.integers(0, classes, topical))
        texts.append(
            " ".join(words[np.append(zipf(length - topical, vocabulary), topics[about, zipf(topical, 2_000)])])
        )
    for copy in range(cross_posted):
        texts[-1 - copy], labels[-1 - copy] = texts[copy], (labels[copy] + 1) % classes
    return texts, labels


def digits(count, side=28, classes=10, wrong=0.03):
    """Pixels from 0 to 255, and labels of which a share is wrong. Corners stay blank, and edges are seldom inked."""
    rng = np.random.default_rng(0)
    labels = rng.integers(0, classes, count)
    strokes = rng.uniform(0.25, 0.75, (classes, 6, 2))[labels]
    strokes += rng.normal(0, 0.04, strokes.shape) + rng.normal(0, 0.035, (count, 1, 2))
    along = np.linspace(0, 1, 6)[:, None, None, None]
    pen = (along * strokes[:, 1:] + (1 - along) * strokes[:, :-1]).transpose(3, 1, 0, 2).reshape(2, count, -1, 1)
    across, down = np.exp(-(((np.linspace(0, 1, side) - pen) / 0.05) ** 2))
    ink = (across.transpose(0, 2, 1) @ down).reshape(count, -1)
    mistaken = rng.random(count) < wrong
    labels[mistaken] = rng.integers(0, classes, mistaken.sum())
    return np.round(255 * np.clip(ink - 0.15, 0, 1)), labels
