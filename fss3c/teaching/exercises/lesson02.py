"""Checks for lesson 02, dispersion."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from fss3c.selection.dispersion import DispersionSelector, mad
from fss3c.teaching.checks import require


def exercise_1(answer: float) -> None:
    require(abs(answer - 4 / 7) > 0.01, "That is GM / AM. The ratio is never below 1.")
    require(abs(answer - 7 / 8) > 0.01, "There are three values, so take the cube root of their product.")
    require(abs(answer - 7 / 4) < 0.01, "Divide the mean of 1, 4 and 16 by the cube root of their product.")


def exercise_2(mean_absolute_difference: Callable[[NDArray], NDArray]) -> None:
    X = np.array([[1.0, -50, 0], [2, 0, 0], [4, 10, 0], [9, 350, 3]])
    found, expected = np.asarray(mean_absolute_difference(X.copy())), DispersionSelector("mad").fit(X).scores_
    require(found.shape == (3,), "Return one score for each column: take the means with axis=0.")
    require(not np.allclose(found, 0), "Differences from the mean cancel out. Take their absolute values.")
    require(not np.allclose(found, mad(X)), "Scale each column from 0 to 1 first.")
    require(not np.allclose(found, mad(X / np.ptp(X))), "Scale each column by its own range, with axis=0.")
    require(
        np.allclose(found, expected), "Scale, subtract each column's mean, and average the absolute values."
    )


def exercise_3(sabotage: Callable[[NDArray], NDArray]) -> None:
    rng = np.random.default_rng(0)
    column, noise = rng.normal(np.repeat([0, 8], 200)), rng.normal(size=400)
    passed = column.copy()
    changed = np.asarray(sabotage(passed))
    require((passed == column).all(), "That changes the column passed in. Work on a copy.")
    require(changed.shape == column.shape and (changed != column).sum() == 1, "Change exactly one value.")
    require((changed <= column).all(), "No value may get larger. A range has two ends.")
    scores = DispersionSelector().fit(np.column_stack([changed, noise])).scores_
    require(scores[0] < scores[1], "It still outranks the noise. Stretch its range further.")
