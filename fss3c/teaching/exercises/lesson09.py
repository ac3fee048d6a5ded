"""Checks for lesson 09, redundancy."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from fss3c.teaching.checks import require


def exercise_1(answer: float) -> None:
    require(answer != 1, "That is the gain. SU also divides by both entropies, and four values have 2 bits.")
    require(abs(answer - 1 / 3) > 0.01, "The gain is doubled, so that a perfect match scores 1.")
    require(
        abs(answer - 2 / 3) < 0.01, "Find both entropies, then the doubt left once the row number is known."
    )


def exercise_2(answer: Iterable[str]) -> None:
    kept = set("".join(answer).upper()) - set(", ")
    require("A" in kept, "The most relevant column is always kept.")
    require("B" not in kept, "Compare SU(A, B) with B's own SU with the class, not with A's.")
    require("C" in kept, "Only a kept column can remove another. Is B still there when C's turn comes?")
    require(kept == {"A", "C"}, "Every kept column takes a turn at removing later ones, and so does C.")


def exercise_3(hidden_copy: Callable[[NDArray], NDArray]) -> None:
    x = np.arange(-10.0, 11)
    column = np.asarray(hidden_copy(x.copy()), dtype=float)
    require(
        column.shape == x.shape and np.isfinite(column).all(), "Return one finite number for each value of x."
    )
    require(
        np.array_equal(column, hidden_copy(x.copy())),
        "Work the column out from x alone, with nothing random.",
    )
    require(np.ptp(column) > 0, "A constant column cannot be standardised. It must vary.")
    mici = 1 - abs(np.corrcoef(x, column)[0, 1])
    require(
        mici > 0.9, f"Their MICI is {mici:.2f}: a line still fits. Try a curve that goes down and then up."
    )
