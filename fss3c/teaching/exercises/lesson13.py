"""Checks for lesson 13, the ensemble."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from fss3c.teaching.checks import require


def exercise_1(answer: float) -> None:
    require(abs(answer - 0.22) > 0.005, "That is the chance of a must-link. We asked about a cannot-link.")
    require(abs(answer - 0.42) > 0.005, "That is just one way for the rows to differ. There are six.")
    require(
        abs(answer - 0.78) < 0.005,
        "Multiply the two memberships in each cluster and add up: that is the chance of sharing one.",
    )


def exercise_2(weights: Callable[[NDArray, float], NDArray]) -> None:
    scores = np.log([1.0, 4.0, 16.0]) - 10
    found = np.asarray(weights(scores, 2.0))
    require(
        found.shape == (3,) and np.isclose(found.sum(), 1), "Return a weight for each score, adding up to 1."
    )
    require(found[2] > found[0], "The highest score, the one nearest to 0, must get the most weight.")
    require(
        np.allclose(found, np.array([1, 2, 4]) / 7), "Divide the scores by the temperature, then use np.exp."
    )
    with np.errstate(all="ignore"):
        require(
            np.allclose(weights(scores - 5000, 1.0), np.array([1, 4, 16]) / 21),
            "With very low scores every power rounds to 0. Subtract the top score first.",
        )


def exercise_3(most_disputed: Callable[[NDArray, NDArray], int]) -> None:
    same = np.array([[0.5, 0.9, 1.0, 0.9], [0.5, 0.9, 1.0, 0.3], [0.5, 0.9, 0.0, 0.6]])
    weights = np.array([0.49, 0.49, 0.02])
    found = most_disputed(same, weights)
    require(np.ndim(found) == 0, "Return one position, not a value for each pair.")
    require(found != 0, "That picks a pair on which all members say 0.5. They are unsure, but they agree.")
    require(found != 2, "That picks a pair that only a very light member disputes. Use the weights.")
    require(
        found == 3 and most_disputed(same[:, ::-1], weights) == 0,
        "For each column, take the weighted mean of the squared differences from its weighted mean.",
    )
