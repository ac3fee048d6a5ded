"""Checks for lesson 07, assignment."""

from collections.abc import Callable, Iterable
from math import isclose

import numpy as np
from numpy.typing import NDArray

from fss3c.teaching.checks import require


def exercise_1(answer: float) -> None:
    require(
        not isclose(answer, 36), "That is the squared distance between the means. Now bring in the sizes."
    )
    require(not isclose(answer, 4), "The distance between the means must be squared.")
    require(isclose(answer, 24, abs_tol=0.2), "The means are 2 and 8, and the groups' sizes are 2 and 1.")


def exercise_2(nearest: Callable[[NDArray, NDArray], NDArray]) -> None:
    centers = np.array([[3.0, 0], [2, 2], [-5, -5]])
    found = np.asarray(nearest(np.array([[4.0, 0], [2, 3], [-4, -4], [0, 0]]), centers))
    require(
        found.shape == (4,),
        "Give one number for each row of Z: choose among the centres, not among the rows.",
    )
    require(found[:3].tolist() == [0, 1, 2], "Return the position of the smallest distance: argmin.")
    require(found[3] == 1, "Square the differences before adding them up over the columns.")


def exercise_3(answer: Iterable[str]) -> None:
    leaks = set(answer)
    require("a" not in leaks, "Standardising looks at the table only. No class is involved.")
    require("c" not in leaks, "Held-out constraints are among the 45 answers, which we are allowed to use.")
    require("b" in leaks, "What do you need in order to know which run had the best F1?")
    require(leaks == {"b", "d"}, "Which other step could you not do on a table with no classes?")
