"""The ensemble's weights, beside the clusters that they vote for."""

import numpy as np
from numpy.typing import NDArray

from fss3c.constraints import Constraints
from fss3c.plots.drawing import Drawing, Panel, limits, shorten
from fss3c.plots.palette import CURRENT, INK, MUTED, PAPER

LINE = 21  # pixels for each family


def draw_vote(
    families: NDArray,
    weights: NDArray,
    before: NDArray,
    points: NDArray,
    axis_names: list[str],
    labels: NDArray,
    newest: Constraints,
) -> Drawing:
    """A bar for each family, cut into its members' `weights`, and the rows with the `newest` pairs.

    `weights` and `before`, the weights one step earlier, have shape (n_families, n_members).
    """
    height, totals = LINE * len(families), weights.sum(axis=1)
    drawing = Drawing(height + 76)
    bars = Panel(
        drawing, 165, 30, 255, height, (0, 0.5 if max(totals.max(), before.sum(axis=1).max()) < 0.5 else 1)
    )
    drawing.text(8, 18, "Weight of each family (a block for each member)", bold=True)
    bars.x_axis("share of the vote (▴ one step earlier)")
    for line, (family, members, earlier) in enumerate(zip(families, weights, before.sum(axis=1))):
        top, heaviest = bars.top + LINE * line, line == totals.argmax()
        if heaviest:
            drawing.rect(4, top, bars.left + bars.width - 4, LINE, CURRENT)
        drawing.text(bars.left - 8, top + LINE / 2, family, 11, "end")
        edges = bars.x(np.cumsum([0, *members]))
        for left, right in zip(edges, edges[1:]):
            drawing.rect(left, top + 3, right - left, LINE - 9, MUTED, stroke=PAPER, stroke_width=0.5)
        drawing.marks(bars.x(earlier), top + LINE - 4, INK, "^", 2.5)

    rows = Panel(drawing, 505, 30, 340, height, limits(points[:, 0]), limits(points[:, 1]))
    rows.title("The vote, and the newest pair" if len(newest) else "The vote")
    rows.x_axis(shorten(axis_names[0], 40))
    rows.y_axis(shorten(axis_names[1], 40))
    rows.clusters(points, labels, 2.5, opacity=0.8)
    for ends, is_must in zip(points[newest.pairs], newest.is_must):
        xs, ys = rows.x(ends[:, 0]), rows.y(ends[:, 1])
        drawing.link(xs, ys, is_must, 2.5)
        drawing.marks(xs, ys, "none", "o", 6, stroke=INK, stroke_width=1.5)
    return drawing
