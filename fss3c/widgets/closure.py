"""The closure stepper: take the constraints one at a time, and see what else each one settles."""

from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fss3c.constraints import Constraints, check_constraints
from fss3c.plots.closure import draw_closure
from fss3c.validation import name_some, row_names
from fss3c.widgets.settings import name_row
from fss3c.widgets.stepper import Stepper
from fss3c.widgets.story import Frame, Story

MAX_ROWS = 24  # more names do not fit round the circle


def closure_stepper(X: Any, constraints: Constraints) -> Stepper:
    """Step through what the constraints imply for the rows that they name. X gives the rows' names."""
    if not check_constraints(constraints, len(X)):
        raise ValueError("constraints is empty: there is nothing to step through.")
    rows, group, _ = constraints.groups()
    rows = rows[group.argsort(kind="stable")]  # a group's rows sit side by side
    if len(rows) > MAX_ROWS:
        raise ValueError(
            f"closure_stepper draws at most {MAX_ROWS} rows, but these constraints name {len(rows)}. "
            "Pass some of them, with constraints.subset."
        )
    names = [name_row(row, row_names(X)) for row in rows]
    ends = (constraints.pairs[..., None] == rows).argmax(axis=-1)
    pairs = Constraints(ends[constraints.is_must], ends[~constraints.is_must])

    def frame(step: int) -> Frame:
        before, given = pairs.subset(range(step)), pairs.subset(range(step + 1))
        was, now = _closure(before, len(rows)), _closure(given, len(rows))
        fresh = np.logical_or(*(now & ~was))
        a, b, kind = list(given)[-1]
        others = [f"{names[i]} and {names[j]}" for i, j in np.argwhere(np.triu(fresh, 1)) if {i, j} != {a, b}]
        verb = "together" if kind == "must-link" else "apart"
        if kind == "cannot-link" and now[0, a, b]:
            chain = " – ".join(names[row] for row in given.conflicts()[-1])
            effect = f"That is a conflict: must-links chain them together, {chain}."
        elif others:
            effect = f"Then these are {verb} too: {name_some(others, 4).replace(', ', '; ')}."
        else:
            effect = "Nothing else follows yet." if fresh.any() else "We knew that already."
        caption = (
            f"T{step} says that {names[a]} and {names[b]} belong {verb}. {effect} "
            f"Pairs settled so far: {np.triu(now.any(axis=0), 1).sum()} of {comb(len(rows), 2)}."
        )
        return Frame(draw_closure(names, given, now[0], now[1], fresh), caption)

    conflicts = np.flatnonzero(~pairs.is_must & _closure(pairs, len(rows))[0][tuple(pairs.pairs.T)])
    telling = conflicts[0] if len(conflicts) else min(pairs.is_must.sum(), len(pairs) - 1)
    return Stepper("What the constraints imply", lambda: Story(len(pairs), frame, int(telling)))


def _closure(constraints: Constraints, n_rows: int) -> NDArray[np.bool_]:
    """Which rows must be together and which apart: two matrices of rows by rows."""
    rows, group, _ = constraints.groups()
    group_of = np.arange(n_rows) + n_rows
    group_of[rows] = group
    together, stated = group_of[:, None] == group_of, np.zeros((n_rows, n_rows), dtype=bool)
    stated[tuple(constraints.pairs[~constraints.is_must].T)] = True
    return np.array([together, together @ (stated | stated.T) @ together])
