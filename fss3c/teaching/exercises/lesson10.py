"""Checks for lesson 10, CEFS."""

from collections.abc import Callable
from itertools import product

import numpy as np
from numpy.typing import NDArray

from fss3c.selection.cefs import rrelieff
from fss3c.teaching.checks import require


def exercise_1(answer: float) -> None:
    require(answer != 2, "That is the number of runs that agree. Co-association is their share.")
    require(
        abs(answer - 0.6) > 0.01, "That is how far apart they are. Count the runs that put them together."
    )
    require(abs(answer - 0.4) < 0.01, "Compare the two labels within each run, never across runs.")


def exercise_2(answer: float) -> None:
    require(abs(answer + 0.4) > 0.01, "The sign is reversed: a co-association of 0 means wholly apart.")
    require(
        abs(answer - 0.6) > 0.01,
        "The middle pair counts half towards each mean. Divide each sum by the total of its weights.",
    )
    require(abs(answer - 0.4) < 0.01, "Average the differences with weights 1, 0.5, 0, then with 0, 0.5, 1.")


def exercise_3(switch_weights: Callable[[NDArray, NDArray], NDArray]) -> None:
    switches = np.array(list(product([0.0, 1.0], repeat=5)) * 2)
    lamp = switches[:, 1] != switches[:, 3]
    right = rrelieff(switches, (lamp[:, None] != lamp).astype(float), 10)
    found = np.asarray(switch_weights(switches, lamp))
    require(found.shape == (5,), "Return one weight for each of the five switches.")
    require(
        not np.allclose(found, -right), "Two rows are apart when their lamps differ, not when they match."
    )
    require(np.allclose(found, right), "Compare every row's lamp with every other's, and use 10 neighbours.")
