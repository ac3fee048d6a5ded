"""The neighbourhood explorer: one constraint in one column, with knobs for k and alpha."""

from typing import Any

import ipywidgets as widgets

from fss3c.constraints import Constraints, check_constraints
from fss3c.plots.neighbourhoods import draw_neighbourhoods
from fss3c.s3c.consistency import find_consistency, neighbourhoods
from fss3c.validation import as_numbers, column_names, row_names
from fss3c.widgets.settings import name_pair, name_row, neighbour_knobs
from fss3c.widgets.stepper import Stepper
from fss3c.widgets.story import Frame, Story


def neighbourhood_explorer(
    X: Any, constraints: Constraints, constraint: int = 0, column: str | None = None
) -> Stepper:
    """Show why a constraint fits a column or not, starting with the ones given and k = n_rows // 2."""
    values, names = as_numbers(X).copy(), row_names(X)
    columns = column_names(X, values.shape[1]).tolist()
    if not check_constraints(constraints, len(values)):
        raise ValueError("constraints is empty: there is no pair of rows to explore.")
    if column is not None and column not in columns:
        raise ValueError(f"column={column!r} is not a column of X.")
    labels = [name_row(row, names) for row in range(len(values))]
    pairs = [(name_pair(constraints, which, names), which) for which in range(len(constraints))]
    knobs = {
        "constraint": widgets.Dropdown(
            options=pairs, value=constraint, description="constraint", layout={"width": "400px"}
        ),
        "column": widgets.Dropdown(
            options=[(name, position) for position, name in enumerate(columns)],
            value=0 if column is None else columns.index(column),
            description="column",
        ),
    } | neighbour_knobs(len(values), len(values) // 2, 0.5)

    def tell(constraint: int, column: int, n_neighbors: int, alpha: float) -> Story:
        one, pair, is_must = (
            values[:, [column]],
            constraints.pairs[constraint],
            constraints.is_must[constraint],
        )
        found = find_consistency(one, constraints.subset([constraint]), n_neighbors, alpha)
        sim, fits = found.similarity.item(), found.consistent.item()
        near = neighbourhoods(one, pair, n_neighbors)
        caption = (
            f"In {columns[column]}, {labels[pair[0]]} and {labels[pair[1]]} share "
            f"{round(sim * n_neighbors, 2):g} of their {n_neighbors} nearest neighbours: Sim {sim:.2f}, "
            f"which is {'at least' if fits == is_must else 'below'} alpha. So the "
            f"{'must' if is_must else 'cannot'}-link T{constraint} {'fits' if fits else 'does not fit'} "
            f"{columns[column]}."
        )
        picture = draw_neighbourhoods(one[:, 0], columns[column], pair, is_must, near, labels, sim, alpha)
        return Story(1, lambda _: Frame(picture, caption))

    return Stepper("Two neighbourhoods in one column", tell, knobs)
