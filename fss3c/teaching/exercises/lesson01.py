"""Checks for lesson 01, hidden clusters."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from fss3c.teaching.checks import require


def exercise_1(answer: tuple[float, float]) -> None:
    require(np.shape(answer) == (2,), "Give the two centres, like (1.5, 7.5).")
    centers = sorted(answer)
    require(not np.allclose(centers, [0, 7.5]), "That is after one round. Assign again: do 2 and 3 stay?")
    require(
        np.allclose(centers, [5 / 3, 12.5], atol=0.04),
        "Give each value to the nearer centre, move each centre to the mean of its values, and repeat.",
    )


def exercise_2(answer: float) -> None:
    require(abs(answer - 18 / 19) > 0.006, "That is the apples' F1. Take the mean over both classes.")
    require(abs(answer - 0.9) > 0.006, "That is the apples' precision. F1 needs their recall too.")
    require(abs(answer - 0.9 * 18 / 19) > 0.006, "Each class counts equally, whatever its size.")
    require(
        abs(answer - 9 / 19) < 0.006, "Find the apples' precision and recall, then their F1. The pears get 0."
    )


def exercise_3(tightest_columns: Callable[[NDArray, int], NDArray]) -> None:
    rows = np.random.default_rng(0).normal([0, 2, 0, -1, 0, 1], [1, 0.1, 2, 0.3, 3, 0.2], size=(50, 6))
    found = np.asarray(tightest_columns(rows, 2))
    require(found.shape == (2,) and found.dtype.kind in "iu", "Return `count` positions: argsort gives them.")
    require(found.max() < 6, "Those are rows. Take the spread down each column, with axis=0.")
    require(set(found) != {2, 4}, "Those columns spread most. We want the other end of the order.")
    require(set(found) == {1, 5}, "Rank the columns by their standard deviation, not by their values.")
    require(set(tightest_columns(rows, 3)) == {1, 3, 5}, "Use the count that is passed in.")
