"""Checks for lesson 12, selectors compared."""

from sklearn.base import clone
from sklearn.pipeline import Pipeline

from fss3c.datasets.redundant import make_redundant
from fss3c.selection.cefs import CEFS
from fss3c.selection.fsfc import FSFC
from fss3c.teaching.checks import require


def exercise_1(answer: float) -> None:
    require(
        abs(answer - 2.5) > 0.05, "That counts standard deviations. The standard error divides by sqrt(4)."
    )
    require(abs(answer - 5.77) > 0.05, "Divide by n - 1 in the standard deviation: NumPy needs ddof=1.")
    require(
        abs(answer - 5) < 0.05,
        "Subtract draw by draw first. Then divide the mean gain by its standard error.",
    )


def exercise_2(pipeline: Pipeline) -> None:
    kinds = {type(step) for step in pipeline} if isinstance(pipeline, Pipeline) else set()
    require(kinds == {CEFS, FSFC}, "Give make_pipeline a CEFS and an FSFC, and nothing else.")
    X, _ = make_redundant(n_copies=2, random_state=0)
    kept = list(clone(pipeline).fit(X).get_feature_names_out())
    families, names = [name[0] for name in kept], ", ".join(kept)
    require(not any("noise" in name for name in kept), f"Noise came through: {names}. CEFS must keep fewer.")
    require(
        len(set(families)) == 4,
        f"A family is missing from {names}. The first step must leave all four in, and the second keep four.",
    )
    require(len(kept) == 4, f"Copies came through: {names}. FSFC must keep fewer.")
