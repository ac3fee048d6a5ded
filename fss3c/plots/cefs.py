"""CEFS gathering votes."""

import numpy as np
from numpy.typing import NDArray

from fss3c.plots.drawing import Drawing, Panel, limits, shorten
from fss3c.plots.palette import DROPPED, INK, KEPT, MUTED

SIDE, MOST_COLUMNS = 220, 24


def draw_votes(
    this_run: NDArray, so_far: NDArray, names: NDArray, weights: NDArray, seen: NDArray, kept: NDArray
) -> Drawing:
    """One run's vote, the co-association so far, and each column's weight.

    `seen` and `kept` say, for each named column, whether this run used it and whether it would now be kept.
    """
    drawing = Drawing(max(SIDE + 100, 14 * len(names) + 76))
    for left, title, values in ((26, "This run's vote", this_run), (270, "Co-association so far", so_far)):
        Panel(drawing, left, 32, SIDE, SIDE).title(title)
        drawing.image(left, 32, SIDE, SIDE, values, cmap="Greys", vmin=0, vmax=1)
        drawing.rect(left, 32, SIDE, SIDE, stroke=MUTED)
        drawing.text(left + SIDE / 2, SIDE + 44, "rows, in their final groups", 11, "middle")
    drawing.text(14, 32 + SIDE / 2, "rows", 11, "middle", rotate=-90)
    drawing.text(
        26,
        SIDE + 68,
        "Black: the two rows are together. White: apart. Grey: the runs disagree.",
        11,
        fill=MUTED,
    )
    drawing.text(
        26, SIDE + 86, "● This run saw the column. ✓ It would be kept if we stopped now.", 11, fill=MUTED
    )

    panel = Panel(drawing, 625, 32, 220, drawing.height - 76, limits(np.append(weights, 0)), (len(names), 0))
    drawing.text(520, 20, "Columns" if len(names) < MOST_COLUMNS else "The columns that end best", bold=True)
    ys, zero = panel.y(np.arange(len(names)) + 0.5), panel.x(0)
    for name, x, y, is_kept in zip(names, panel.x(weights), ys, kept):
        drawing.text(536, y, shorten(name, 11), 11, fill=INK if is_kept else MUTED)
        drawing.text(618, y, "✓" if is_kept else "", 11, "middle", KEPT, bold=True)
        drawing.rect(min(x, zero), y - 5, abs(x - zero), 10, KEPT if is_kept else DROPPED)
    drawing.marks(524, ys[seen], INK)
    drawing.line([zero, zero], [panel.top, panel.top + panel.height], MUTED)
    panel.x_axis("RReliefF weight so far")
    return drawing
