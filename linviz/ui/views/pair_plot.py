"""One model's weights against another's, with the most different ones named."""

import numpy as np
from PySide6.QtCore import QRectF

from linviz.core.notation import numbers
from linviz.core.weight_pairs import WeightPairs
from linviz.ui.plot.markers import CIRCLE, Marker
from linviz.ui.plot.sketch import KeyEntry, Sketch

_FEWEST_NAMED, _MOST_NAMED = 4, 14
_CROWD = 100


def draw_pairs(sketch: Sketch, pairs: WeightPairs) -> None:
    theme, count = sketch.theme, len(pairs.places)
    for line in ((0, 1, 0), (0, 0, 1)):
        sketch.zero_line(line, theme.border, 1)
    sketch.zero_line((0, 1, -1), theme.muted, 1, "dot")
    size = 8 if count < _CROWD else 4
    if pairs.data.shape[0] > 1:
        sketch.points(pairs.places, pairs.rows, size=size + 1)
    else:
        sketch.dots(pairs.places, size, theme.terrain(1))
    key: list[KeyEntry] = []
    if sketch.height > 130 * theme.scale:
        key.append(("equal", (theme.muted, "dot")))
        if count > _FEWEST_NAMED:
            key.append(("most different", Marker(CIRCLE, 9 * theme.scale, None, theme.text)))
    if count < pairs.total:
        key.append((f"{count:,} of {pairs.total:,}", None))
    sketch.key("top left", key)
    _name_pairs(sketch, pairs, size + 3, QRectF(0, 0, 105 * theme.scale, 17 * len(key) * theme.scale))


def draw_pointed_pair(sketch: Sketch, pairs: WeightPairs, pair: int) -> None:
    place = pairs.places[pair]
    sketch.dots(place, 13, None, sketch.theme.highlight, 2)
    sketch.text(place, f"{pairs.name(pair)}: {numbers(place, 3)}", (0.5, 1), (0, -8), size=11, bold=True, backed=True)


def _name_pairs(sketch: Sketch, pairs: WeightPairs, ring: float, key: QRectF) -> None:
    """Each name takes the first free place beside its dot. Copies of a feature share a dot, so theirs pile up."""
    scale, flat = sketch.theme.scale, sketch.in_pixels()
    most = int(np.clip(sketch.width * sketch.height / scale**2 / 6000, _FEWEST_NAMED, _MOST_NAMED))
    pixels, reach = sketch.pixels(pairs.places[:most]).tolist(), ring * scale / 2
    taken = [key, *(QRectF(x - reach, y - reach, 2 * reach, 2 * reach) for x, y in pixels)]
    inside, height, gap = QRectF(3, 1, sketch.width - 6, sketch.height - 2), 13 * scale, reach + 2
    for pair, (x, y) in enumerate(pixels):
        sketch.dots(pairs.places[pair], ring, None, sketch.theme.text)
        name = pairs.name(pair)
        width = sketch.text_width(name, 11)
        for line, left in ((line, left) for line in (0, 1, -1, 2, -2) for left in (x + gap, x - gap - width)):
            area = QRectF(left, y + line * (height + 0.1) - height / 2, width, height)
            if inside.contains(area) and not any(area.intersects(other) for other in taken):
                if line:
                    flat.line([(x, y), (x + np.sign(left - x) * (gap - 1), area.center().y())], sketch.theme.muted, 0.7)
                taken.append(area.adjusted(-4, 0, 4, 0))
                flat.text((left, area.center().y()), name, (0, 0.5), size=11, backed=len(pairs.places) >= _CROWD)
                break
