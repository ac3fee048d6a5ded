"""Columns in order of dispersion, each with the shape of its values."""

import numpy as np
from numpy.typing import NDArray

from fss3c.plots.drawing import Drawing, shorten
from fss3c.plots.palette import CURRENT, DROPPED, FAINT, KEPT, MUTED
from fss3c.selection.dispersion import DispersionSelector

MAX_LINES, LINE, BINS = 12, 30, 30
MEASURE_NAMES = {"amgm": "AM/GM of exp", "mad": "mean absolute difference", "mean_median": "|mean - median|"}


def score_text(score: float) -> str:
    return f"{score:.4g}" if np.isfinite(score) else "over 1e+308"


def draw_ranking(values: NDArray, names: list[str], selector: DispersionSelector, marked: int) -> Drawing:
    """The top of a fitted selector's ranking, and the `marked` column wherever it stands."""
    ranking, kept = selector.ranking_.tolist(), selector.get_support()
    shown = ranking[:MAX_LINES]
    if marked in ranking[MAX_LINES:]:
        shown[-1] = marked
    is_ratio = selector.measure == "amgm"
    lengths = np.log(np.minimum(selector.scores_, 1e308)) if is_ratio else selector.scores_
    drawing = Drawing(36 + LINE * len(shown))
    drawing.text(8, 14, "rank", bold=True)
    drawing.text(55, 14, "column", bold=True)
    drawing.text(265, 14, "histogram of its values", bold=True)
    drawing.text(510, 14, MEASURE_NAMES[selector.measure] + " (bar: its log)" * is_ratio, bold=True)
    for line, column in enumerate(shown):
        top, own = 30 + LINE * line, values[:, column]
        middle, floor = top + LINE / 2, top + LINE - 4
        if column == marked:
            drawing.rect(0, top, drawing.width, LINE, CURRENT)
        drawing.text(32, middle, ranking.index(column) + 1, anchor="end")
        drawing.text(55, middle, shorten(names[column], 19), bold=column == marked)
        counts = np.histogram((own - own.min()) / np.ptp(own), BINS)[0]
        heights = np.where(counts, 1.5 + (LINE - 9) * counts / counts.max(), 0)
        xs = np.linspace(265, 425, BINS + 1).repeat(2)
        drawing.line([265, 425], [floor, floor], FAINT)
        drawing.line(xs, floor - np.pad(heights.repeat(2), 1), "none", fill=MUTED)
        drawing.text(260, floor - 4, f"{own.min():.4g}", 10, "end", MUTED)
        drawing.text(430, floor - 4, f"{own.max():.4g}", 10, fill=MUTED)
        length = 1 + 190 * lengths[column] / (lengths[ranking[0]] or 1)
        drawing.rect(510, top + 7, length, LINE - 14, KEPT if kept[column] else DROPPED)
        drawing.text(516 + length, middle, score_text(selector.scores_[column]), 11)
        drawing.text(852, middle, "kept" if kept[column] else "dropped", 11, "end", MUTED)
    return drawing
