"""Checks for lesson 04, consistency."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from fss3c.teaching.checks import require


def exercise_1(answer: float) -> None:
    require(abs(answer - 1 / 3) > 0.02, "A row is its own neighbour, so it takes one of the three places.")
    require(
        abs(answer - 2 / 3) < 0.01,
        "List the three values nearest to 7 and the three nearest to 11. What share is on both lists?",
    )


def exercise_2(consistency: Callable[[NDArray, NDArray, float], NDArray]) -> None:
    sim, is_must = (
        np.array([[0.1, 0.6, 0.9], [0.1, 0.6, 0.9], [0.9, 0.6, 0.1]]),
        np.array([True, False, False]),
    )
    found = np.asarray(consistency(sim, is_must, 0.6))
    require(found.shape == sim.shape, "The matrix must have the shape of sim.")
    require((found != (sim >= 0.6)).any(), "That treats every constraint as a must-link. Use is_must too.")
    require(
        found[:, [0, 2]].tolist() == [[False, True], [True, False], [False, True]],
        "A must-link fits where Sim is high, a cannot-link where it is low. is_must goes with the lines, "
        "not the columns.",
    )
    require(found[:, 1].tolist() == [True, False, False], "A Sim equal to alpha counts as close.")
    require(consistency(sim, is_must, 0.05)[0].all(), "Use the alpha that is passed in.")


def exercise_3(answer: int) -> None:
    require(answer not in (50, 51), "That guarantees some overlap at most. Sim must reach 0.5.")
    require(answer != 75, "The shared rows must be half of k, not half of the table.")
    require(
        answer == 67, "Two sets of k rows out of 100 share at least 2k - 100. When does that reach k / 2?"
    )
