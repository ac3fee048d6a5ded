"""What constraints imply, as links between rows and as a grid of all pairs."""

import numpy as np
from numpy.typing import NDArray

from fss3c.constraints import Constraints
from fss3c.plots.drawing import Drawing, shorten
from fss3c.plots.palette import CURRENT, FAINT, INK, MUTED, PAPER, link_colour

GRID_LEFT, GRID_SIZE = 570, 276


def draw_closure(
    names: list[str], given: Constraints, together: NDArray, apart: NDArray, fresh: NDArray
) -> Drawing:
    """`together`, `apart` and `fresh` (what this step added) are boolean matrices of rows by rows."""
    drawing, n_rows = Drawing(430), len(names)
    stated = np.zeros((2, n_rows, n_rows), dtype=bool)  # cannot-links, then must-links
    stated[given.is_must.astype(int), given.pairs.max(axis=1), given.pairs.min(axis=1)] = True
    known, size = np.tril([apart, together], -1), min(12, GRID_SIZE / n_rows)

    angles = 2 * np.pi * (np.arange(n_rows) + 0.5) / n_rows
    xs, ys = 235 + 130 * np.sin(angles), 190 - 140 * np.cos(angles)
    for pair in np.argwhere(np.tril(fresh, -1)):
        drawing.line(xs[pair], ys[pair], CURRENT, stroke_width=9)
    for is_must, a, b in np.argwhere(known):
        look = {"stroke_width": 3} if stated[is_must, a, b] else {"stroke_width": 1.2, "opacity": 0.6}
        drawing.link(xs[[a, b]], ys[[a, b]], bool(is_must), **look)
    drawing.marks(xs, ys, INK, size=4)
    for name, x, y, angle in zip(names, xs, ys, angles):
        side = "start" if angle < np.pi else "end"
        drawing.text(x + 12 * np.sin(angle), y - 13 * np.cos(angle), shorten(name, 14), size, side)
    for line, (is_must, kind) in enumerate([(True, "must-link"), (False, "cannot-link")]):
        y = 385 + 20 * line
        drawing.link([70, 100], [y, y], is_must, 3)
        drawing.text(108, y, f"{kind}, given", 11)
        drawing.link([240, 270], [y, y], is_must, 1.2, opacity=0.6)
        drawing.text(278, y, f"{kind}, implied", 11)

    cell = GRID_SIZE / max(n_rows - 1, 8)
    drawing.text(GRID_LEFT, 18, "Every pair of rows", bold=True)
    for line, meaning in enumerate(["= together", "× apart", "! both at once", "yellow: new at this step"]):
        drawing.text(GRID_LEFT + 135, 50 + 17 * line, meaning, 11, fill=MUTED)
    for a in range(1, n_rows):
        top = 40 + cell * (a - 1)
        drawing.text(GRID_LEFT - 6, top + cell / 2, shorten(names[a], 14), size - 1, "end")
        x, y = GRID_LEFT + cell * (a - 0.5), 46 + cell * (n_rows - 1)
        drawing.text(x, y, shorten(names[a - 1], 14), size - 1, "end", rotate=-90)
        for b in range(a):
            left, is_must = GRID_LEFT + cell * b, together[a, b]
            fill, sign, ink = CURRENT if fresh[a, b] else PAPER, "=" if is_must else "×", link_colour(is_must)
            if is_must and apart[a, b]:
                fill, sign, ink = INK, "!", PAPER
            elif stated[:, a, b].any():
                fill, ink = ink, PAPER
            drawing.rect(left, top, cell, cell, fill, stroke=FAINT)
            if known[:, a, b].any():
                drawing.text(left + cell / 2, top + cell / 2, sign, 0.6 * cell, "middle", ink, bold=True)
    return drawing
