"""Mutual support makes small unions. Those that cluster the rows alike are joined again."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from fss3c.s3c.subspaces import Subspace

MIN_AGREEMENT = 0.25


@dataclass(frozen=True)
class Agreement:
    """The unions with these constraints were joined, since their clusterings agreed at this ARI."""

    first: NDArray[np.intp]
    second: NDArray[np.intp]
    ari: float


def join_agreeing(
    subspaces: list[Subspace], subspace_of: Callable[[NDArray], Subspace], n_clusters: int
) -> tuple[list[Subspace], list[Agreement]]:
    """Join the two unions that agree best and refit, until no two reach `MIN_AGREEMENT`."""
    subspaces, agreements = list(subspaces), []

    def agreement_with(one: int, others: slice) -> list[float]:
        return [adjusted_rand(subspaces[one].labels, other.labels, n_clusters) for other in subspaces[others]]

    ari = np.full((len(subspaces), len(subspaces)), -np.inf)  # filled above the diagonal only
    for a in range(len(subspaces)):
        ari[a, a + 1 :] = agreement_with(a, slice(a + 1, None))
    while ari.max() >= MIN_AGREEMENT:
        a, b = divmod(int(ari.argmax()), len(ari))
        agreements.append(Agreement(subspaces[a].members, subspaces[b].members, float(ari[a, b])))
        subspaces[a] = subspace_of(np.union1d(subspaces[a].members, subspaces.pop(b).members))
        ari = np.delete(np.delete(ari, b, axis=0), b, axis=1)
        ari[:a, a], ari[a, a + 1 :] = agreement_with(a, slice(a)), agreement_with(a, slice(a + 1, None))
    return subspaces, agreements


def adjusted_rand(labels: NDArray, others: NDArray, n_clusters: int) -> float:
    """The adjusted Rand index. scikit-learn's checks its input, which costs 50 times this sum."""
    shared = np.bincount(labels * n_clusters + others, minlength=n_clusters**2).reshape(n_clusters, -1)
    both, first, second = (
        int(np.vdot(count, count)) - len(labels) for count in (shared, shared.sum(axis=1), shared.sum(axis=0))
    )
    chance = first * second / (len(labels) * (len(labels) - 1))
    most = (first + second) / 2
    return 1.0 if most == chance else (both - chance) / (most - chance)
