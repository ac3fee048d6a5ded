"""Which pairs of rows to ask about next."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from fss3c.ensemble.evidence import Links, together
from fss3c.ensemble.population import Population

N_CANDIDATES, N_PROBES = 200, 600
TYPICAL = 0.2  # the share of a cluster's rows, the surest first, that may stand for it


def candidates(vote: NDArray, links: Links, skip: NDArray, n_pairs: int, rng: np.random.Generator) -> NDArray:
    """Open questions that set a random row beside a typical row of some cluster.

    The answer then tells where the first row belongs. There are few of them on purpose: the best of many
    would always be an oddity, and members would be scored on oddities alone.
    """
    labels, n_rows = vote.argmax(axis=0), vote.shape[1]
    surest = [
        np.argsort(-vote[c], kind="stable")[: 1 + int(TYPICAL * (labels == c).sum())] for c in set(labels)
    ]
    size = N_CANDIDATES * n_pairs
    drawn = np.column_stack([rng.integers(n_rows, size=size), rng.choice(np.concatenate(surest), size)])
    asked = links.rows[links.ends]
    # With two clusters, a cannot-link ties its rows as firmly as a must-link: one row gives the other away.
    a, b = (asked if len(vote) == 2 else asked[links.is_must]).T
    group = connected_components(coo_array((np.ones(len(a)), (a, b)), shape=(n_rows, n_rows)), False)[1]
    pairs = still_open(drawn, group, asked, skip)
    if len(pairs) < n_pairs:  # a small table, or one that is nearly settled: list every question
        speakers = np.unique(group, return_index=True)[1]
        every = speakers[np.column_stack(np.triu_indices(len(speakers), 1))]
        pairs = still_open(np.vstack([drawn, every]), group, asked, skip)
    return rng.permutation(pairs)[: min(size, 10 * N_CANDIDATES + n_pairs)]


def still_open(pairs: NDArray, group: NDArray, asked: NDArray, skip: NDArray) -> NDArray:
    """The pairs outside `skip` that join two groups of tied rows, once each, unless `asked` has done so."""

    def number(ends: NDArray) -> NDArray:
        return np.sort(ends, axis=1) @ [len(group), 1]

    pairs = pairs[(group[pairs[:, 0]] != group[pairs[:, 1]]) & ~np.isin(number(pairs), number(skip))]
    questions, first = np.unique(number(group[pairs]), return_index=True)
    return pairs[first[~np.isin(questions, number(group[asked]))]]


def most_telling(population: Population, pairs: NDArray, n_pairs: int, rng: np.random.Generator) -> NDArray:
    """The `n_pairs` whose answers should remove the most disagreement among the members about all pairs.

    Each pick counts as answered before the next, so that a batch does not ask the same thing twice. This
    is variance reduction (Cohn, Ghahramani and Jordan, Active Learning with Statistical Models).
    """
    weights = population.weights.ravel()
    probes = rng.integers(population.memberships.shape[-1], size=(N_PROBES, 2))
    same = together(population.memberships, np.vstack([pairs, probes])).reshape(len(weights), -1)
    dissent = np.sqrt(weights)[:, None] * (same - weights @ same)
    noise = weights @ (same * (1 - same)) + 0.05  # the doubt that choosing among members cannot remove
    chosen: list[int] = []
    for _ in range(min(n_pairs, len(pairs))):
        asked, probed = dissent[:, : len(pairs)], dissent[:, len(pairs) :]
        variance = (asked**2).sum(axis=0) + noise[: len(pairs)]
        gain = (probed @ probed.T @ asked * asked).sum(axis=0) / variance
        gain[chosen] = -np.inf
        chosen.append(best := int(gain.argmax()))
        explained = np.outer(asked[:, best], asked[:, best] @ dissent)
        dissent -= explained / (variance[best] + np.sqrt(variance[best] * noise[best]))
    return pairs[chosen]
