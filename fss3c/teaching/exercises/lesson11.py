"""Checks for lesson 11, TCFS."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from fss3c.teaching.checks import require


def exercise_1(answer: float) -> None:
    require(answer != 9, "Divide also by 1 - the cluster's share and by 1 - the term's share.")
    require(abs(answer - 35.16) > 0.1, "The weighted sum is divided by the sum of R, so a lone R cancels.")
    require(
        min(abs(answer - 10.16), abs(answer - 6.25)) > 0.1,
        "Leave out the clusters that have the term less often than expected.",
    )
    require(
        abs(answer - 14.0625) < 0.07, "We expect the term in 20% of each cluster. Which clusters have more?"
    )


def exercise_2(reweight: Callable[[NDArray, NDArray, int, float], NDArray]) -> None:
    vectors, scores = np.array([[2, 1, 2], [1, 2, 2]]) / 3, np.array([5.0, 1.0, 9.0])
    given = vectors.copy()
    found = np.asarray(reweight(given, scores, 2, 0.25))
    require(np.array_equal(given, vectors), "That changes vectors itself. Make a new array.")
    require(found.shape == vectors.shape, "Keep every column: the other terms are turned down, not dropped.")
    require(np.allclose(np.linalg.norm(found, axis=1), 1), "Scale each row back to length 1.")
    for n_features, factor, weights in ((2, 0.25, [1, 0.25, 1]), (1, 0.5, [0.5, 0.5, 1])):
        ratio = reweight(vectors.copy(), scores, n_features, factor) / vectors
        require(
            np.allclose(ratio / ratio.max(axis=1, keepdims=True), weights),
            "The n_features terms with the highest scores stay as they are. Multiply the rest by factor.",
        )
