"""How alike two unions' clusterings are. Mutual support makes small unions, and joins those that agree."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

MIN_AGREEMENT = 0.25


@dataclass(frozen=True)
class Agreement:
    """The unions with these constraints were joined, since their clusterings agreed at this ARI."""

    first: NDArray[np.intp]
    second: NDArray[np.intp]
    ari: float


def adjusted_rand(labels: NDArray, others: NDArray, n_clusters: int) -> float:
    """The adjusted Rand index. scikit-learn's checks its input, which costs 50 times this sum."""
    shared = np.bincount(labels * n_clusters + others, minlength=n_clusters**2).reshape(n_clusters, -1)
    both, first, second = (
        int(np.vdot(count, count)) - len(labels) for count in (shared, shared.sum(axis=1), shared.sum(axis=0))
    )
    chance = first * second / (len(labels) * (len(labels) - 1))
    most = (first + second) / 2
    return 1.0 if most == chance else (both - chance) / (most - chance)
