"""From many members' clusters to one set of clusters."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from fss3c.ensemble.evidence import normalise
from fss3c.ensemble.families import times
from fss3c.ensemble.population import Population
from fss3c.ensemble.views import View

LEAST_WEIGHT = 0.01  # of the heaviest member's; lighter members do not vote


@dataclass(frozen=True)
class Voters:
    """The members of one family that vote, with their clusters in the shared order."""

    view: View
    coefficients: NDArray  # (n_members, n_clusters, n_features)
    weights: NDArray  # (n_members,)

    def ballots(self, features: NDArray) -> NDArray:
        """Their memberships, weighted and summed, of shape (n_clusters, n_rows)."""
        return np.tensordot(self.weights, normalise(times(self.coefficients, features.T)), 1)


def elect(population: Population, previous: NDArray | None) -> tuple[list[Voters], list[NDArray]]:
    """The voters of each family, and their ballots on the population's rows.

    Each member numbers its clusters in its own way. They are matched to the heaviest member's, then to the
    vote; and the vote's are matched to the `previous` vote's, so that clusters keep their numbers.
    """
    weights = population.weights.astype("f")
    family, member = np.nonzero(weights >= LEAST_WEIGHT * weights.max())
    weights, memberships = weights[family, member], population.memberships[family, member]
    vote, each = memberships[weights.argmax()], np.arange(len(weights))[:, None]
    for _ in range(2):
        orders = np.array([_match(shared.T) for shared in times(memberships, vote.T)])
        vote = np.tensordot(weights, memberships[each, orders], 1)
    if previous is not None:
        orders = orders[:, _match(previous @ vote[:, : previous.shape[1]].T)]
    committee, ballots = [], []
    for f in np.unique(family):
        own = family == f
        softened = population.coefficients[f] / population.softenings[f, :, None, None]
        voters = Voters(population.families[f].view, softened[member[own, None], orders[own]], weights[own])
        committee.append(voters)
        ballots.append(voters.ballots(population.features[f]))
    return committee, ballots


def needed(ballots: list[NDArray]) -> list[int]:
    """The families to keep when rows are many: drop the costliest while 99% of the labels stay the same."""
    labels, kept = np.sum(ballots, axis=0).argmax(axis=0), list(range(len(ballots)))
    for family in kept[::-1]:
        rest = [other for other in kept if other != family]
        if (
            rest
            and (np.sum([ballots[other] for other in rest], axis=0).argmax(axis=0) == labels).mean() >= 0.99
        ):
            kept = rest
    return kept


def count(ballots: list[NDArray]) -> NDArray:
    """The chance of each cluster for each row, of shape (n_clusters, n_rows)."""
    vote = np.sum(ballots, axis=0, dtype=float)
    return vote / vote.sum(axis=0)


def fill_empty(vote: NDArray) -> NDArray:
    """The vote, in which a cluster that won no row takes the one that likes it best and can be spared."""
    vote = vote.copy()
    for cluster in np.setdiff1d(np.arange(len(vote)), vote.argmax(axis=0)):
        labels = vote.argmax(axis=0)
        row = np.where(np.bincount(labels)[labels] > 1, vote[cluster], -1).argmax()
        vote[[cluster, labels[row]], row] = vote[[labels[row], cluster], row] + (1e-9, -1e-9)
    return vote.clip(0, 1)


def _match(shared: NDArray) -> NDArray:
    return linear_sum_assignment(shared, maximize=True)[1]
