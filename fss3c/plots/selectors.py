"""Figures that suit any selector."""

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes

from fss3c.plots.palette import DROPPED, KEPT, MUTED
from fss3c.plots.style import axes_or_new, literal
from fss3c.selection.base import Selector


def plot_column_scores(selector: Selector, score: str, title: str = "", ax: Axes | None = None) -> Axes:
    """A bar for each column's score, named `score`, in the table's order: solid if kept, else hollow."""
    ax, kept = axes_or_new(ax, figsize=(7, 2.8)), selector.get_support()
    places, scores = np.arange(len(kept)), selector.scores_
    ax.bar(places[kept], scores[kept], color=KEPT, label="kept")
    ax.bar(places[~kept], scores[~kept], fill=False, edgecolor=DROPPED, label="dropped")
    ax.axhline(0, color=MUTED, linewidth=0.8)
    ax.set_xticks(places, map(literal, selector.column_names_), rotation=90, fontsize=8)
    ax.set(ylabel=score, title=title, xlim=(-1, len(kept)))
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize=9)
    return ax


def plot_pairs_of_columns(
    values: pd.DataFrame, measure: str, title: str = "", ax: Axes | None = None
) -> Axes:
    """A heat map of a measure, from 0 to 1, between each pair of columns."""
    ax = axes_or_new(ax, figsize=(5.4, 4.4))
    named = values.rename(index=literal, columns=literal)
    sns.heatmap(named, vmin=0, vmax=1, cmap="Greys", square=True, cbar_kws={"label": measure}, ax=ax)
    ax.set(title=title)
    return ax
