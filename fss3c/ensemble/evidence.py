"""What the constraints say: about the rows that they tie, and about the members.

Memberships have shape (..., n_clusters, n_rows), so that one call serves many members.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

SLIP, CARELESS = 0.02, 0.12  # the chance that an answer is wrong, from a careful person and from a hasty one
N_FOLDS = 3


@dataclass(frozen=True)
class Links:
    """Constraints as arrays. `ends`, of shape (n_pairs, 2), holds positions in `rows`."""

    rows: NDArray
    ends: NDArray
    is_must: NDArray
    folds: NDArray  # for each of `rows`

    @classmethod
    def of(cls, pairs: NDArray, is_must: NDArray) -> "Links":
        rows, first_mention, ends = np.unique(pairs.ravel(), return_index=True, return_inverse=True)
        # A row is hidden together with its first partner, who would otherwise give it away.
        return cls(rows, ends.reshape(-1, 2), is_must, first_mention // 2 % N_FOLDS)


def normalise(log_p: NDArray) -> NDArray:
    """Memberships from log-likelihoods: a softmax that stops short of the slow, tiniest floats."""
    p = log_p - log_p.max(axis=-2, keepdims=True)
    np.exp(np.maximum(p, -30, out=p), out=p)
    p /= p.sum(axis=-2, keepdims=True)
    return p


def together(memberships: NDArray, pairs: NDArray) -> NDArray:
    """The chance that the two rows of each pair share a cluster, of shape (..., n_pairs)."""
    return (memberships.take(pairs[:, 0], axis=-1) * memberships.take(pairs[:, 1], axis=-1)).sum(axis=-2)


def agreement(same: NDArray, is_must: NDArray, slip: float = SLIP) -> NDArray:
    """The log of the chance of each answer, if its rows share a cluster with chance `same`."""
    return np.log(slip + (1 - 2 * slip) * np.where(is_must, same, 1 - same))


def propagate(log_p: NDArray, links: Links, n_rounds: int = 2) -> NDArray:
    """Memberships of the constrained rows once each has told its partners what it believes.

    This is belief propagation (Pearl, Probabilistic Reasoning in Intelligent Systems).
    """
    if not len(links.rows):
        return log_p
    speaker, listener = links.ends.T.ravel(), links.ends[:, ::-1].T.ravel()
    by_listener = listener.argsort()
    firsts = listener[by_listener].searchsorted(np.arange(len(links.rows)))
    belief, messages = log_p, np.zeros((*log_p.shape[:-1], len(speaker)), log_p.dtype)
    for _ in range(n_rounds):
        # A row does not repeat to a partner what that partner told it.
        own = normalise(belief.take(speaker, axis=-1) - np.roll(messages, len(links.ends), axis=-1))
        messages = agreement(own, np.tile(links.is_must, 2))
        belief = log_p + np.add.reduceat(messages.take(by_listener, axis=-1), firsts, axis=-1)
    return normalise(belief)


def settle(memberships: NDArray, links: Links) -> NDArray:
    """Final memberships of the constrained rows, of shape (n_clusters, len(links.rows)).

    Two rows that must differ can each be torn between the same clusters, and both pick the same one. So
    each row of a broken pair chooses again, given its partners' choices.
    """
    log_p = np.log(memberships + 1e-3)
    settled = propagate(log_p, links, n_rounds=6)
    labels = settled.argmax(axis=0)
    for (a, b), is_must in zip(links.ends, links.is_must):
        for row in a, b:
            if (labels[a] == labels[b]) != is_must:
                touching, side = np.nonzero(links.ends == row)
                same = labels[links.ends[touching, 1 - side]] == np.arange(len(log_p))[:, None]
                told = agreement(same, links.is_must[touching]).sum(axis=1)
                settled[:, [row]] = normalise((log_p[:, row] + told)[:, None])
                labels[row] = settled[:, row].argmax()
    return settled


def over_chance(same: NDArray, chance: NDArray, is_must: NDArray) -> NDArray:
    """`same`, raised for pairs that hold more must-links than random pairs would.

    With ten clusters, one random pair in ten is a must-link. If half of the answers are, someone picked
    them so, and they are no sign of a few large clusters. We correct half way, on the scale of log odds.
    """
    must_odds = min((int(is_must.sum()) + 1) / (int((~is_must).sum()) + 1), 1)
    lift = np.sqrt(np.maximum(must_odds * (1 - chance) / chance, 1))
    return same * lift / (same * lift + 1 - same)
