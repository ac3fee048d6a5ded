"""FCBF, one kept column at a time."""

from copy import copy

from sklearn.utils.validation import check_is_fitted

from fss3c.plots.fcbf import draw_sweep
from fss3c.selection.fcbf import FCBF, Sweep
from fss3c.validation import name_some
from fss3c.widgets.stepper import Stepper
from fss3c.widgets.story import Frame, Story


def fcbf_stepper(selector: FCBF) -> Stepper:
    """Step down a fitted `FCBF`'s list, as each kept column removes those that it makes redundant."""
    check_is_fitted(selector)
    selector = copy(selector)  # fitting the original again must not change this widget
    sweeps, names = selector.sweeps_, selector.column_names_
    n_relevant = int((selector.scores_ > selector.delta).sum())

    def frame(step: int) -> Frame:
        if step == 0:
            caption = (
                f"{n_relevant} of the {len(names)} columns have SU with the class above {selector.delta:g}. "
                "They are listed with the most relevant first."
            )
        elif step <= len(sweeps):
            caption = _sweep_caption(selector, sweeps[step - 1])
        else:
            kept = name_some(names[selector.best_columns(None)]) or "none"
            caption = f"The list is finished. The predominant columns, {len(sweeps)} of {len(names)}: {kept}."
        return Frame(draw_sweep(selector, step, 0 < step <= len(sweeps)), caption)

    return Stepper("FCBF", lambda: Story(len(sweeps) + 2, frame, telling=1))


def _sweep_caption(selector: FCBF, sweep: Sweep) -> str:
    names, relevance = selector.column_names_, selector.scores_
    name, removed = names[sweep.column], sweep.later[sweep.removes]
    kept = f"{name} is the best column left (SU {relevance[sweep.column]:.2f} with the class), so it is kept."
    if not len(sweep.later):
        return f"{kept} No column comes after it."
    if not len(removed):
        return f"{kept} It removes nothing: every later column shares more with the class than with {name}."
    first, su = removed[0], sweep.su[sweep.removes][0]
    return (
        f"{kept} It removes {name_some(names[removed], 4)}: {names[first]} has SU {su:.2f} with {name} "
        f"and {relevance[first]:.2f} with the class."
    )
