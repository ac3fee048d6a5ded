"""Figures that suit any selector."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from fss3c.plots.palette import DROPPED, KEPT, MUTED
from fss3c.plots.scores import plot_spread
from fss3c.plots.style import axes_or_new, literal
from fss3c.selection.base import Selector


def plot_column_scores(selector: Selector, score: str, title: str = "", ax: Axes | None = None) -> Axes:
    """A bar for each column's score, named `score`, in the table's order: solid if kept, else hollow."""
    ax, kept = axes_or_new(ax, figsize=(9.4, 3.4)), selector.get_support()
    places, scores = np.arange(len(kept)), selector.scores_
    ax.bar(places[kept], scores[kept], color=KEPT, label="kept")
    ax.bar(places[~kept], scores[~kept], fill=False, edgecolor=DROPPED, label="dropped")
    ax.axhline(0, color=MUTED, linewidth=0.8)
    ax.set_xticks(places, map(literal, selector.column_names_), rotation=90, fontsize=8)
    ax.set(ylabel=score, title=title, xlim=(-1, len(kept)))
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize=9)
    return ax


def plot_against_baseline(results: pd.DataFrame, baseline: str, title: str) -> Figure:
    """For each data set, each method's F1 over the draws, and a dashed line at the `baseline`'s mean."""
    datasets = results.groupby("dataset", sort=False)
    figure, axes = plt.subplots(1, len(datasets), figsize=(9.4, 3.2), sharex=True, sharey=True, squeeze=False)
    for (name, runs), ax in zip(datasets, axes[0]):
        plot_spread(runs, "f1", by="method", title=literal(name), ax=ax).set(xlabel="")
        ax.axvline(runs["f1"][runs["method"] == baseline].mean(), color=MUTED, linestyle="--", linewidth=1)
    figure.suptitle(title, x=0.01, ha="left")
    figure.supxlabel(f"F1 (dots: draws, diamond: mean, dashed line: the mean of “{baseline}”)", fontsize=10)
    return figure
