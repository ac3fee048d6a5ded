"""CEFS, one k-means run at a time."""

from typing import Any

import ipywidgets as widgets
import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage

from fss3c.plots.cefs import MOST_COLUMNS, draw_votes
from fss3c.selection.cefs import CEFS, co_association, rrelieff
from fss3c.validation import check_table, name_some, standardise
from fss3c.widgets.stepper import Stepper
from fss3c.widgets.story import Frame, Story

MOST_ROWS = 110  # in the picture; the weights use them all


def cefs_stepper(selector: CEFS, X: Any) -> Stepper:
    """Add a fitted `CEFS`'s runs one by one, and watch the votes and the weights settle. X is its table."""
    values = check_table(selector, X, reset=False)
    runs, names, ranking = selector.runs_, selector.column_names_, selector.ranking_
    Z = standardise(values[np.ix_(selector.rows_, ranking)])
    n_kept, shown = int(selector.get_support().sum()), np.argsort(ranking[:MOST_COLUMNS])
    pictured = runs.labels[:MOST_ROWS]
    pictured = pictured[leaves_list(linkage(pictured, "average", "hamming", optimal_ordering=True))]

    def frame(run: int, n_neighbors: int) -> Frame:
        weights = rrelieff(Z, 1 - co_association(runs.labels[:, : run + 1]), n_neighbors)
        best = np.argsort(-weights, kind="stable")[:n_kept]
        picture = draw_votes(
            co_association(pictured[:, [run]]),
            co_association(pictured[:, : run + 1]),
            names[ranking[shown]],
            weights[shown],
            seen=np.isin(ranking[shown], runs.columns[run]),
            kept=np.isin(shown, best),
        )
        caption = (
            f"Run {run + 1} splits the rows into {len(np.unique(runs.labels[:, run]))} clusters on "
            f"{runs.columns.shape[1]} random columns. With its vote added, and {n_neighbors} neighbours "
            f"for each row, the best columns are {name_some(names[ranking[best]])}."
        )
        return Frame(picture, caption)

    def tell(n_neighbors: int) -> Story:
        return Story(len(runs.columns), lambda run: frame(run, n_neighbors))

    neighbours = widgets.IntSlider(
        selector.n_neighbors_, min=1, max=len(Z) - 1, description="n_neighbors", continuous_update=False
    )
    return Stepper("CEFS", tell, {"n_neighbors": neighbours})
