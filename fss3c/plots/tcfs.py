"""TCFS's terms and clusters in one round."""

import numpy as np
from numpy.typing import NDArray

from fss3c.plots.drawing import WIDTH, Drawing, shorten
from fss3c.plots.palette import CURRENT, INK, MUTED, cluster_look
from fss3c.selection.tcfs import Round

N_TERMS, ACROSS, PER_LINE, MOST_DOCUMENTS = 8, 4, 19, 400


def draw_round(rounds: list[Round], number: int, moving: bool, names: NDArray) -> Drawing:
    """For each cluster, its best terms and its documents: before the moves, or after with `moving`."""
    now, previous = rounds[number], rounds[max(number - 1, 0)]
    n_clusters = now.after.max() + 1
    stride = -(-len(now.after) // MOST_DOCUMENTS)
    largest = max(
        np.bincount(labels[::stride]).max() for turn in rounds for labels in (turn.before, turn.after)
    )
    width, height = WIDTH / ACROSS, 48 + 16 * N_TERMS + 10 * (largest // PER_LINE + 2)
    drawing = Drawing(height * -(-n_clusters // ACROSS) + 24)
    highest = max(turn.scores.max() for turn in rounds) or 1
    labels = now.after if moving else now.before
    for cluster in range(n_clusters):
        left, top = 8 + width * (cluster % ACROSS), height * (cluster // ACROSS)
        colour, marker = cluster_look(cluster)
        drawing.marks(left + 5, top + 14, colour, marker, 5)
        drawing.text(left + 16, top + 14, f"cluster {cluster}: {(labels == cluster).sum():,} rows", bold=True)
        for line, term in enumerate(best_terms(now, cluster)):
            y, length = top + 38 + 16 * line, 75 * now.scores[term] / highest
            is_new = not moving and term not in best_terms(previous, cluster)
            if is_new:
                drawing.rect(left, y - 8, width - 14, 16, CURRENT)
            drawing.text(left + 92, y, shorten(names[term], 13), 11, "end", bold=is_new)
            drawing.rect(left + 97, y - 5, length, 10, colour)
            drawing.text(left + 101 + length, y, f"{now.scores[term]:.0f}", 10, fill=MUTED)
        came_from = now.before[::stride][labels[::stride] == cluster]
        came_from = came_from[np.argsort(came_from != cluster, kind="stable")]
        lines, places = np.divmod(np.arange(len(came_from)), PER_LINE)
        xs, ys = left + 6 + 10 * places, top + 46 + 16 * N_TERMS + 10 * lines
        drawing.cells(
            xs[came_from != cluster] - 5,
            ys[came_from != cluster] - 5,
            10,
            10,
            CURRENT,
            stroke=INK,
            stroke_width=0.6,
        )
        for origin in np.unique(came_from):
            drawing.marks(xs[came_from == origin], ys[came_from == origin], *cluster_look(origin), size=3.2)
    each = "a row" if stride == 1 else f"about {stride} rows"
    lit = "Boxed: just arrived, marked as its old cluster." if moving else "Bold: new in this list."
    drawing.text(
        8,
        drawing.height - 12,
        f"Bars: CHIR of the cluster's best terms. Each mark is {each}. {lit}",
        11,
        fill=MUTED,
    )
    return drawing


def best_terms(turn: Round, cluster: int) -> NDArray[np.intp]:
    """The highest-scoring selected terms that are commonest in this cluster."""
    return turn.selected[turn.home[turn.selected] == cluster][:N_TERMS]
