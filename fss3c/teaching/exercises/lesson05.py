"""Checks for lesson 05, unions."""

from collections.abc import Callable
from math import isclose

from fss3c.constraints import Constraints
from fss3c.datasets import load_dishes
from fss3c.s3c import S3C
from fss3c.teaching.checks import require


def exercise_1(answer: float) -> None:
    require(
        abs(answer - 2 / 3) > 0.01, "That is Sup(B, A). Divide by the columns of A, which is being supported."
    )
    require(abs(answer - 2 / 6) > 0.01, "Divide by A's columns alone, not by those of either constraint.")
    require(isclose(answer, 2 / 5), "Count the columns that both fit, and divide by the number that A fits.")


def exercise_2(mutual_support: Callable[[set[int], set[int]], float]) -> None:
    large, small = {0, 1, 2, 3, 4}, {3, 4, 5}
    found = mutual_support(large, small)
    require(isclose(found, mutual_support(small, large)), "Mutual support is the same in both directions.")
    require(not isclose(found, 2 / 3), "Take the smaller of the two supports, not the larger.")
    for mine, theirs, right in ((large, small, 2 / 5), ({1}, {1, 2}, 1 / 2), ({1}, {2}, 0)):
        found = mutual_support(mine, theirs)
        require(
            isclose(found, right), f"For {mine} and {theirs} it should be {right}, but yours gives {found}."
        )


def exercise_3(answer: tuple[str, str]) -> None:
    dishes, _, pairs = load_dishes()
    rows = dishes.index.get_indexer(list(answer))
    require(
        len(rows) == len(set(rows)) == 2 and min(rows) >= 0, "Give two different names from dishes.index."
    )
    model = S3C(n_clusters=2).fit(dishes, constraints=pairs + Constraints(must_link=[rows]))
    require(
        len(model.subspaces_) == 1,
        f"That leaves {len(model.subspaces_)} unions. Glue must fit nearly every column: which dishes are "
        "alike in all?",
    )
