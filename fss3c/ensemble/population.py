"""The members: how they start, learn, are scored and breed."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from fss3c.ensemble.evidence import (
    CARELESS,
    N_FOLDS,
    SLIP,
    Links,
    agreement,
    normalise,
    over_chance,
    propagate,
    together,
)
from fss3c.ensemble.families import Family, times

# What a row in no pair counts for, beside a constrained row: one value for each member of a family.
TRUST = np.array([1, 1, 0.2, 0.2, 0.04, 0.04], "f")
# Whether the member lets a large cluster draw rows in, or takes clusters to be equally likely.
HEEDS_SIZES = np.array([1, 0, 1, 0, 1, 0], "f")
EVENNESS = 4  # how strongly, in pairs, we expect clusters of similar sizes before any answer
SOFTENINGS = np.array([0.5, 1, 2, 4, 8, 16], "f")
TEMPERATURE = 3.0  # scores are noisy, so weights follow them only in part
KMEANS_STEPS = 6


@dataclass(frozen=True)
class Population:
    """All the members. The arrays start with the axes (n_families, n_members)."""

    families: list[Family]
    features: list[NDArray]  # for each family, of shape (n_rows, n_features)
    memberships: NDArray  # and then (n_clusters, n_rows)
    scores: NDArray  # the log of the chance that the member gave to the answers
    softenings: NDArray  # how overconfident the member is: its log-likelihoods are divided by this
    coefficients: list[NDArray] = field(default_factory=list)  # each (n_members, n_clusters, n_features)

    @property
    def weights(self) -> NDArray:
        return softmax(self.scores / TEMPERATURE)


def start(families: list[Family], n_clusters: int, rng: np.random.Generator) -> Population:
    """Members that know nothing of the pairs: a few steps of k-means from scattered centres."""
    nearest = np.array([_kmeans(family.start.sample, n_clusters, rng) for family in families])
    features, shape = [family.view.sample for family in families], nearest.shape[:2]
    return Population(
        families, features, 0.9 * nearest + 0.1 / n_clusters, np.zeros(shape), np.full(shape, 2, "f")
    )


def add_rows(population: Population, Z: NDArray) -> Population:
    """The population with further rows, about which the members have no opinion yet."""
    done: dict = {}
    features = [
        np.vstack([old, family.view.features(Z, done)])
        for family, old in zip(population.families, population.features)
    ]
    even = 1 / population.memberships.shape[2]
    memberships = np.pad(population.memberships, [(0, 0)] * 3 + [(0, len(Z))], constant_values=even)
    return replace(population, features=features, memberships=memberships)


def train(population: Population, links: Links, n_steps: int) -> Population:
    """Steps of expectation-maximisation in which constrained rows heed their partners; then new scores."""
    memberships, softenings = population.memberships, population.softenings[..., None, None]
    trust, log_p = _row_weights(links, memberships.shape[-1]), np.empty_like(memberships)
    for _ in range(n_steps):
        coefficients = []
        for family, F, own, out in zip(population.families, population.features, memberships, log_p):
            coefficients.append(_learn(family, times(own * trust, F), own))
            out[:] = times(coefficients[-1], F.T)
        memberships = normalise(log_p)
        memberships[..., links.rows] = propagate(log_p.take(links.rows, axis=-1) / softenings, links)
    return score(replace(population, memberships=memberships, coefficients=coefficients), links)


def score(population: Population, links: Links) -> Population:
    """How well each member foretells the answers when it learns without their rows, at its best softening."""
    memberships = population.memberships
    trust = _row_weights(links, memberships.shape[-1])
    in_fold = links.folds == np.arange(N_FOLDS)[:, None, None, None]
    unseen = np.empty_like(memberships, shape=(*memberships.shape[:-1], len(links.rows)))
    for family, F, own, out in zip(population.families, population.features, memberships, unseen):
        constrained = F[links.rows]
        totals = times(own * trust, F) - times(own.take(links.rows, axis=-1) * in_fold, constrained)
        out[:] = (times(_learn(family, totals, own), constrained.T) * in_fold).sum(axis=0)
    same = np.array([together(normalise(unseen / softening), links.ends) for softening in SOFTENINGS])
    chance = (memberships.mean(axis=-1) ** 2).sum(axis=-1)
    same = over_chance(same, chance[..., None], links.is_must)
    fits = np.max([agreement(same, links.is_must, slip).sum(axis=-1) for slip in (SLIP, CARELESS)], axis=0)
    # One big cluster would foretell every must-link. So those that no cannot-link balances earn a member
    # only what it gains over chance.
    unbalanced = max(2 * int(links.is_must.sum()) - len(links.is_must), 0)
    scores = fits.max(axis=0) - (unbalanced + EVENNESS) * np.log(chance)
    return replace(population, scores=scores, softenings=np.maximum(SOFTENINGS[fits.argmax(axis=0)], 1))


def breed(population: Population, rng: np.random.Generator) -> Population:
    """In each family, the worse member at each level of trust takes the clusters of a good member of any."""
    memberships, scores = population.memberships.copy(), population.scores
    luck = rng.gumbel(size=(len(scores), scores.size))  # the top few of score plus luck: a draw by weight
    parents = np.argsort(-scores.ravel() / TEMPERATURE - luck, axis=1).T
    for trust, parent in zip(np.unique(TRUST), parents):
        worst = np.where(trust == TRUST, scores, np.inf).argmin(axis=1)
        inherited = population.memberships[np.unravel_index(parent, scores.shape)]
        memberships[np.arange(len(scores)), worst] = inherited
    return replace(population, memberships=memberships)


def _learn(family: Family, totals: NDArray, memberships: NDArray) -> NDArray:
    """The family's coefficients, with each cluster's share of the rows as its prior."""
    coefficients = family.shape(totals)
    shares = memberships.sum(axis=-1) / memberships.shape[-1]
    coefficients[..., -1] += HEEDS_SIZES[:, None] * np.log(shares + 1e-3)
    return coefficients


def _row_weights(links: Links, n_rows: int) -> NDArray:
    """What each row counts for with each member of a family, of shape (n_members, 1, n_rows)."""
    weights = np.repeat(TRUST[:, None, None], n_rows, axis=2)
    weights[..., links.rows] = 1
    return weights


def _kmeans(Z: NDArray, n_clusters: int, rng: np.random.Generator) -> NDArray:
    """A run for each member of a family, all at once: scikit-learn's would cost more than the whole fit."""
    lengths, runs = np.einsum("ij,ij->i", Z, Z), np.arange(len(TRUST))
    centres: list[NDArray] = []
    gaps = np.full((len(runs), 1, len(Z)), 1e9, "f")
    for _ in range(n_clusters):
        # Greedy k-means++: of two rows far from the centres so far, the one that brings all rows closer.
        odds = gaps.cumsum(axis=-1)
        drawn = (odds < rng.random((len(runs), 2 if centres else 1, 1), "f") * odds[..., -1:]).sum(axis=-1)
        closer = np.clip(lengths + lengths[drawn][..., None] - 2 * times(Z[drawn], Z.T), 0, gaps)
        best = closer.sum(axis=-1).argmin(axis=1)
        centres.append(Z[drawn[runs, best]])
        gaps = closer[runs, best, None]
    means = np.stack(centres, axis=1)
    for _ in range(KMEANS_STEPS):
        closeness = times(means, Z.T) - (means**2).sum(axis=-1, keepdims=True) / 2
        nearest = (closeness == closeness.max(axis=1, keepdims=True)).astype("f")
        means = times(nearest, Z) / (nearest.sum(axis=-1, keepdims=True) + 1e-3)
    return nearest / nearest.sum(axis=1, keepdims=True)
