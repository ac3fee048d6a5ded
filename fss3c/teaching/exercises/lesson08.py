"""Checks for lesson 08, the paper's experiment."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from fss3c.teaching.checks import require


def exercise_1(answer: float) -> None:
    require(abs(answer - 0.7) > 0.005, "That is the ordinary mean. F1 is the harmonic mean.")
    require(abs(answer - 9 / 28) > 0.005, "You have left out the factor of 2.")
    require(abs(answer - 9 / 14) < 0.005, "The ceiling is twice their product, divided by their sum.")


def exercise_2(standard_error: Callable[[NDArray, NDArray], float]) -> None:
    first, second = np.array([0.62, 0.81, 0.7, 0.55, 0.9]), np.array([0.6, 0.75, 0.71, 0.5, 0.82])
    found, gain, root = standard_error(first, second), first - second, np.sqrt(len(first))
    unpaired = np.sqrt(first.var(ddof=1) + second.var(ddof=1)) / root
    require(not np.isclose(found, unpaired), "That ignores the pairing. Subtract within each draw first.")
    require(not np.isclose(found, gain.std(ddof=1)), "That is the spread of one draw. A mean wobbles less.")
    require(not np.isclose(found, gain.std() / root), "Nearly: NumPy's std needs ddof=1.")
    require(
        np.isclose(found, gain.std(ddof=1) / root),
        "Divide the standard deviation of the differences by the square root of the number of draws.",
    )


def exercise_3(answer: int) -> None:
    require(round(answer) != 8, "That is the square root of the number of draws.")
    require(round(answer) != 16, "That makes one standard error 0.02. We want two of them to be.")
    require(round(answer) == 64, "Solve 2 × 0.08 / √n = 0.02 for n.")
