"""The dispersion explorer: change one column's units, and watch the ranking."""

from typing import Any

import ipywidgets as widgets

from fss3c.plots.dispersion import MEASURE_NAMES, draw_ranking, score_text
from fss3c.selection.dispersion import DispersionSelector
from fss3c.validation import as_numbers, column_names
from fss3c.widgets.stepper import Stepper
from fss3c.widgets.story import Frame, Story

FACTORS = (0.001, 0.01, 0.1, 1, 10, 100, 1000)


def dispersion_explorer(X: Any, column: str | None = None, scale: bool = True) -> Stepper:
    """Rank the columns of X and keep the top half, with one `column` multiplied by a factor."""
    values = as_numbers(X).copy()
    names = column_names(X, values.shape[1]).tolist()
    if column is not None and column not in names:
        raise ValueError(f"column={column!r} is not a column of X.")
    knobs = {
        "column": widgets.Dropdown(
            options=[(name, position) for position, name in enumerate(names)],
            value=0 if column is None else names.index(column),
            description="column",
        ),
        "factor": widgets.SelectionSlider(options=FACTORS, value=1, description="multiply by"),
        "measure": widgets.Dropdown(
            options=[(name, measure) for measure, name in MEASURE_NAMES.items()], description="measure"
        ),
        "scale": widgets.Checkbox(scale, description="scale to 0-1 first", indent=False),
    }

    def tell(column: int, factor: float, measure: str, scale: bool) -> Story:
        changed = values.copy()
        changed[:, column] *= factor
        selector = DispersionSelector(measure, scale).fit(changed)
        caption = f"{names[column]} is constant, so it is never ranked."
        if column in (ranking := selector.ranking_.tolist()):
            caption = (
                f"{'As it comes' if factor == 1 else f'Multiplied by {factor:,}'}, {names[column]} scores "
                f"{score_text(selector.scores_[column])} and ranks "
                f"{ranking.index(column) + 1} of {len(ranking)}. "
                + (
                    "Scaling undoes any change of units."
                    if scale
                    else "Unscaled, the score depends on its units."
                )
            )
        picture = draw_ranking(changed, names, selector, column)
        return Story(1, lambda _: Frame(picture, caption))

    return Stepper("Columns by dispersion", tell, knobs)
