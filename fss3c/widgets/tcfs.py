"""TCFS, round by round."""

from typing import Any

import ipywidgets as widgets
import numpy as np
from numpy.typing import NDArray

from fss3c.plots.tcfs import draw_round
from fss3c.selection.tcfs import TCFS, Round, run_rounds
from fss3c.selection.terms import as_terms
from fss3c.validation import check_table, name_some, row_names
from fss3c.widgets.stepper import Stepper
from fss3c.widgets.story import Frame, Story


def tcfs_stepper(selector: TCFS, X: Any) -> Stepper:
    """Step through a fitted `TCFS`'s rounds: the terms chosen, then the rows that move. X is its table.

    The knobs replay the rounds from the same first clusters.
    """
    terms = as_terms(check_table(selector, X, reset=False, accept_sparse=True))
    names, rows, first = selector.column_names_, row_names(X), selector.rounds_[0]
    n_clusters, max_rounds = selector.n_clusters, selector.max_rounds

    def tell(n_features: int, factor: float) -> Story:
        rounds = run_rounds(terms, first.before, n_clusters, n_features, factor, max_rounds)

        def frame(step: int) -> Frame:
            number, moving = divmod(step, 2)
            caption = _moves(rounds, number, factor, rows) if moving else _choice(rounds, number, names)
            return Frame(draw_round(rounds, number, bool(moving), names), f"Round {number + 1}: {caption}")

        return Story(2 * len(rounds), frame, telling=1)

    counts = {len(first.selected), len(terms.columns)} | {
        n for n in (4, 10, 30, 100) if n < len(terms.columns)
    }
    factors = sorted({0, 0.25, 0.5, 0.75, 1, selector.factor})
    knobs = {
        "n_features": widgets.Dropdown(
            options=sorted(counts), value=len(first.selected), description="n_features"
        ),
        "factor": widgets.Dropdown(options=factors, value=selector.factor, description="factor"),
    }
    return Stepper("TCFS", tell, knobs)


def _choice(rounds: list[Round], number: int, names: NDArray) -> str:
    selected = rounds[number].selected
    best = f"The best is “{names[selected[0]]}”, with CHIR {rounds[number].scores[selected[0]]:.0f}."
    if number == 0:
        return f"the clusters from k-means stand in for classes, and select {len(selected):,} terms. {best}"
    new = selected[~np.isin(selected, rounds[number - 1].selected)]
    change = f"bring in {name_some(names[new], 3)}" if len(new) else "select the same terms"
    return f"the new clusters {change}. {best}"


def _moves(rounds: list[Round], number: int, factor: float, rows: Any) -> str:
    turn = rounds[number]
    moved = np.flatnonzero(turn.before != turn.after)
    if not len(moved):
        return "no row is nearer to another centre, so TCFS stops."
    row = moved[0]
    name = f"row {row}" if rows is None else rows[row]
    count = "1 row moves:" if len(moved) == 1 else f"{len(moved):,} rows move, such as"
    limit = " That was the last round allowed." if number == len(rounds) - 1 else ""
    return (
        f"with the other terms multiplied by {factor:g}, {count} {name}, from cluster {turn.before[row]} "
        f"to cluster {turn.after[row]}.{limit}"
    )
