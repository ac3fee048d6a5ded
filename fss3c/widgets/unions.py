"""The union stepper: each constraint joins its best supporter."""

from copy import copy
from typing import Any

import ipywidgets as widgets
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.utils.validation import check_is_fitted

from fss3c.plots.unions import draw_join, draw_start, draw_unions
from fss3c.s3c import S3C
from fss3c.s3c.agreement import MIN_AGREEMENT
from fss3c.s3c.unions import connected, supports
from fss3c.widgets.settings import count, name_constraints, name_pair, neighbour_knobs
from fss3c.widgets.stepper import Stepper
from fss3c.widgets.story import Frame, Question, Story

MAX_OPTIONS = 7


def union_stepper(model: S3C, X: Any = None, guess_first: bool = False) -> Stepper:
    """Step through how a fitted `S3C` or `FSS3C` formed its unions.

    With `X`, the table it was fitted on, there are knobs for k, alpha and the support rule. They change
    the stepper's own copy, never `model`.
    """
    check_is_fitted(model)
    fitted, X = copy(model), copy(X)  # a later cell may refit the model or change the table
    knobs: dict[str, Any] = {}
    if X is not None:
        knobs = neighbour_knobs(len(model.labels_), model.consistency_.n_neighbors, model.consistency_.alpha)
        rules = [("one way (the paper)", "one_way"), ("mutual (ours)", "mutual")]
        knobs["support"] = widgets.Dropdown(options=rules, value=model.unions_.rule, description="support")

    def tell(**settings: Any) -> Story:
        return union_story(fitted.retraced(X, **settings) if settings else fitted)

    return Stepper("Forming unions", tell, knobs, guess_first)


def union_story(model: S3C) -> Story:
    """The matrix; one frame per constraint; one per pair of unions joined by agreement; the unions."""
    n_constraints, joins = len(model.constraints_), csr_array(model.unions_.joins)

    def unions_after(n_joined: int) -> list[NDArray]:
        joined = joins * (np.arange(n_constraints) < n_joined)[:, None]
        return [members for members in connected(joined > 0) if len(members) > 1]

    def frame(step: int) -> Frame:
        if step == 0:
            return _start(model)
        if step <= n_constraints:
            return _join(model, step - 1, unions_after(step - 1), unions_after(step))
        if step - n_constraints <= len(model.agreements_):
            return _agreement(model, step - n_constraints - 1)
        return _end(model)

    return Story(n_constraints + len(model.agreements_) + 2, frame, telling=(n_constraints + 1) // 2)


def _start(model: S3C) -> Frame:
    return Frame(
        draw_start(model),
        f"Each line is one of {count(len(model.constraints_), 'constraint')}, dark in the columns that it "
        "fits. Constraints that fit the same columns probably speak of the same grouping, so each in turn "
        "will join its best supporter: the constraint that shares most of its columns.",
    )


def _join(model: S3C, current: int, before: list[NDArray], after: list[NDArray]) -> Frame:
    consistent, rule = model.consistency_.consistent, model.unions_.rule
    (support,), (in_return,) = supports(consistent, np.array([current]), rule)
    joined, picture = np.flatnonzero(model.unions_.joins[current]), draw_join(model, current, support, after)
    n_fitted = consistent[current].sum()
    fits = f"{name_pair(model.constraints_, current, model.row_names_)} fits {count(n_fitted, 'column')}"
    if not len(joined):
        fate = (
            ", so it is set aside."
            if not n_fitted
            else " that no other constraint fits, so it is a union by itself."
        )
        return Frame(picture, fits + fate)

    best, tied = joined[0], np.flatnonzero(support == support.max())
    shared, theirs = (consistent[current] & consistent[best]).sum(), consistent[best].sum()
    if rule == "mutual":
        working = (
            f"T{best} fits {theirs} and they share {shared}: mutual support {shared}/{max(n_fitted, theirs)}"
        )
    else:
        working = f"T{best} shares {shared} of them: support {shared}/{n_fitted}"
    if len(joined) > 1:
        verdict = f"{_listed(joined)} tie on this, and in return too, so T{current} joins them all."
    elif len(tied) > 1:
        verdict = (
            f"{_listed(tied)} tie on this, but T{current} supports T{best} best in return "
            f"({in_return[best]:.2f}), so T{current} joins T{best}."
        )
    else:
        verdict = f"No other does as well, so T{current} joins T{best}."
    caption = f"{fits}. {working} = {support[best]:.2f}. {verdict}{_effect(current, before, after)}"

    # The best supporter, and others from all over the ranking.
    others = np.argsort(-(support + model.unions_.joins[current]), kind="stable")
    others = others[others != current]
    candidates = sorted(
        others[np.linspace(0, len(others) - 1, min(len(others), MAX_OPTIONS)).astype(int)].tolist()
    )
    hint = (
        "the same columns, and few others"
        if rule == "mutual"
        else "most of them; in a tie, the one with fewest others"
    )
    question = Question(
        f"{fits}, in yellow. Which constraint will it join? Look for the one that fits {hint}.",
        [f"T{other}" for other in candidates],
        [f"T{other}" for other in joined],
        lambda: draw_join(model, current, support, before, candidates),
    )
    return Frame(picture, caption, question)


def _listed(tied: NDArray) -> str:
    return f"{name_constraints(tied[:-1])} and T{tied[-1]}" if len(tied) <= 6 else name_constraints(tied)


def _effect(current: int, before: list[NDArray], after: list[NDArray]) -> str:
    union = next(members for members in after if current in members)
    parts = [members for members in before if members[0] in union]
    if not parts:
        return " That starts a union."
    if len(parts) > 1:
        return f" That glues {len(parts)} unions into one."
    return (
        " They were in one union already."
        if len(parts[0]) == len(union)
        else f" That union grows to {len(union)}."
    )


def _agreement(model: S3C, number: int) -> Frame:
    unions = {int(members[0]): members for members in model.unions_.members}
    for earlier in model.agreements_[:number]:
        unions[int(earlier.first[0])] = np.union1d(earlier.first, unions.pop(int(earlier.second[0])))
    agreement, order = model.agreements_[number], list(unions)
    return Frame(
        draw_unions(model, list(unions.values()), lit=np.union1d(agreement.first, agreement.second)),
        "Mutual support makes small unions, so each now clusters the rows on trial. Of these "
        f"{len(unions)}, unions {order.index(agreement.first[0])} and {order.index(agreement.second[0])} "
        f"(yellow) cluster them most alike: ARI {agreement.ari:.2f}, where 1 is identical and 0 is chance. "
        f"That reaches {MIN_AGREEMENT}, so they merge.",
    )


def _end(model: S3C) -> Frame:
    unions, set_aside = [subspace.members for subspace in model.subspaces_], model.unions_.set_aside
    if len(set_aside) == len(model.constraints_):
        result = "No constraint fits any column, so they all form one union, which will use every column."
    elif len(unions) == 1:
        result = f"There is a single union, of {count(len(unions[0]), 'constraint')}. It gets one subspace."
    else:
        result = (
            f"The joins make {len(unions)} unions. Sorted by union, the lines of each block tend to be dark "
            "in the same columns. Each union will get its own subspace."
        )
    aside = (
        f" Set aside: {name_constraints(set_aside)}." if 0 < len(set_aside) < len(model.constraints_) else ""
    )
    return Frame(draw_unions(model, unions), result + aside)
