"""Checks for lesson 03, constraints."""

from collections.abc import Callable
from itertools import product

import numpy as np

from fss3c.constraints import Constraints
from fss3c.teaching.checks import require


def exercise_1(answer: int) -> None:
    require(answer != 11, "Cannot-links do not chain: row 5 may yet be with rows 0, 1 and 2.")
    require(answer != 12, "That counts the pairs that are together too.")
    require(answer != 6, "The two given pairs count too, and each cannot-link parts two whole groups.")
    require(
        answer == 8, "Find the must-link groups. A cannot-link parts every row of one from all of another."
    )


def exercise_2(count_broken: Callable[..., int]) -> None:
    labels = np.array([0, 0, 1, 1, 2])
    must_link, cannot_link = [(0, 1), (2, 3), (3, 4)], [(0, 1), (2, 3), (0, 2), (1, 4), (0, 4)]
    found = count_broken(labels, must_link, cannot_link)
    require(found != 5, "That counts the constraints that are kept.")
    require(count_broken(labels, must_link, []) == 1, "A must-link is broken when its rows' clusters differ.")
    require(
        count_broken(labels, [], cannot_link) == 2, "A cannot-link is broken when its rows share a cluster."
    )
    require(found == 3, "Add up the broken pairs of both kinds.")


def exercise_3(answer: Constraints) -> None:
    require(isinstance(answer, Constraints), "Answer with Constraints(must_link=[...], cannot_link=[...]).")
    rows, ends = np.unique(answer.pairs, return_inverse=True)
    require(len(rows) <= 6, "Use at most six rows.")
    require(not answer.conflicts(), "That has a conflict: a cannot-link inside a must-link group.")
    for labels in map(np.array, product([0, 1], repeat=len(rows))):
        kept = (labels[ends[:, 0]] == labels[ends[:, 1]]) == answer.is_must
        require(
            not kept.all(),
            f"Putting rows {rows[labels == 0].tolist()} in one cluster and the rest in the other works.",
        )
