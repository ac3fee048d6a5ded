"""The dimension stepper: each column is backbone, unrelated or uncertain."""

from copy import copy

from sklearn.utils.validation import check_is_fitted

from fss3c.plots.dimensions import draw_dimensions
from fss3c.s3c import S3C
from fss3c.s3c.subspaces import Subspace
from fss3c.validation import name_some
from fss3c.widgets.settings import count, union_knob
from fss3c.widgets.stepper import Stepper
from fss3c.widgets.story import Frame, Question, Story

VERDICTS = ("backbone", "unrelated", "uncertain, kept", "uncertain, dropped")


def dimension_stepper(model: S3C, union: int | None = None, guess_first: bool = False) -> Stepper:
    """Step through how a fitted `S3C` or `FSS3C` chose the columns of each union, starting with `union`."""
    check_is_fitted(model)
    fitted = copy(model)  # a later cell may refit the model
    knobs = {"union": union_knob(fitted, union)}
    return Stepper(
        "Choosing a union's columns", lambda union: dimension_story(fitted, union), knobs, guess_first
    )


def dimension_story(model: S3C, union: int) -> Story:
    """The votes; one frame per column; the subspace."""
    subspace, n_columns = model.subspaces_[union], len(model.columns_)

    def frame(step: int) -> Frame:
        if step == 0:
            return Frame(
                draw_dimensions(model, subspace, 0),
                f"Union {union} has {count(len(subspace.members), 'constraint')}, and each votes for the "
                "columns that it fits. A column's correlation is its share of the votes. With all of them "
                "it is backbone and stays, with none it is unrelated and goes, and otherwise it is "
                "uncertain and has to earn its place.",
            )
        return _column(model, subspace, step - 1) if step <= n_columns else _end(model, union)

    uncertain = (subspace.dimensions.kinds == "uncertain").nonzero()[0]
    return Story(n_columns + 2, frame, telling=1 + uncertain[-1] if len(uncertain) else -1)


def _column(model: S3C, subspace: Subspace, column: int) -> Frame:
    dimensions, name = subspace.dimensions, model.column_names_[model.columns_[column]]
    kind, n_voters, gap = dimensions.kinds[column], len(subspace.members), dimensions.gap[column]
    votes = round(dimensions.correlation[column] * n_voters)
    earned = dimensions.kept[column] and not dimensions.added[column]
    caption = (
        f"Column {name} gets {votes} of {count(n_voters, 'vote')}: correlation "
        f"{dimensions.correlation[column]:.2f}, so it is {kind}"
    )
    if kind == "uncertain":
        is_must = subspace.constraints.is_must
        cannot = "cannot-linked rows" if not is_must.all() else "any two rows (the union has no cannot-link)"
        must = "must-linked rows" if is_must.any() else "any two rows (the union has no must-link)"
        caption += (
            f". On average {cannot} lie {dimensions.cannot_distance[column]:.2f} apart in it and {must} "
            f"{dimensions.must_distance[column]:.2f}: a gap of about {gap:.2f}. That "
            f"{'beats' if earned else 'does not beat'} {dimensions.threshold:.2f}, half the union's largest "
            "gap, so it"
        )
    else:
        caption += " and"
    if dimensions.added[column]:
        caption += (
            " would be dropped. It is kept because the subspace would be too poor to cluster without it."
        )
    else:
        caption += " is kept." if earned else " is dropped."
    question = Question(
        f"What is column {name}? Count its votes. If they are split, the gap is the cannot-link mean less "
        f"the must-link mean, and must beat {dimensions.threshold:.2f}.",
        VERDICTS,
        [kind if kind != "uncertain" else f"uncertain, {'kept' if dimensions.kept[column] else 'dropped'}"],
        lambda: draw_dimensions(model, subspace, column, column),
    )
    return Frame(draw_dimensions(model, subspace, column + 1, column), caption, question)


def _end(model: S3C, union: int) -> Frame:
    subspace = model.subspaces_[union]
    kinds, kept = subspace.dimensions.kinds, subspace.dimensions.kept
    uncertain = kinds == "uncertain"
    return Frame(
        draw_dimensions(model, subspace, len(kinds)),
        f"Of {count(len(kinds), 'column')}: {(kinds == 'backbone').sum()} backbone, "
        f"{(kinds == 'unrelated').sum()} unrelated and {uncertain.sum()} uncertain, with "
        f"{(kept & uncertain).sum()} of those kept. Union {union} will cluster the rows on "
        f"{name_some(model.column_names_[subspace.columns])}.",
    )
