"""Checks for lesson 06, dimensions."""

from collections.abc import Callable, Iterable
from math import isclose

import numpy as np
from numpy.typing import NDArray

from fss3c.teaching.checks import require


def exercise_1(answer: float) -> None:
    require(answer > 0, "Subtract the other way round: cannot-links less must-links.")
    require(not isclose(answer, 3.4), "Use the mean of each kind, not the sum.")
    require(
        isclose(answer, 1), "Take the mean of the three cannot-links, less the mean of the two must-links."
    )


def exercise_2(answer: Iterable[str]) -> None:
    kept = set(answer)
    require("a" in kept, "Column a has every vote. A backbone column is kept whatever its gap.")
    require("d" not in kept, "Column d has no vote. An unrelated column is dropped whatever its gap.")
    require("b" not in kept, "Column b is uncertain, so only its gap counts. What is the gap to beat?")
    require(
        kept == {"a", "c", "e"}, "Keep every uncertain column whose gap is more than half of the largest."
    )


def exercise_3(forgiving_backbone: Callable[[NDArray, int], NDArray]) -> None:
    votes = np.array([[1, 1, 1, 0], [1, 1, 0, 0], [1, 0, 0, 0]], dtype=bool)
    require(
        np.shape(forgiving_backbone(votes, 1)) == (4,), "Give one answer for each column: sum with axis=0."
    )
    require(
        np.any(forgiving_backbone(votes, 0)),
        "With no dissenters allowed, a unanimous column must still pass.",
    )
    for dissenters in range(3):
        require(
            list(forgiving_backbone(votes, dissenters)) == list(np.arange(4) <= dissenters),
            "Count the constraints that do not fit each column, and allow up to `dissenters` of them.",
        )
