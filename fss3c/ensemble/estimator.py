"""The estimator."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import linear_sum_assignment
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_is_fitted

from fss3c.constraints import Constraints, check_constraints
from fss3c.kmeans import kmeans_labels
from fss3c.validation import Seed, as_generator, check_n_clusters, check_table, varies

SLIP = 0.02


class SubspaceEnsemble(ClusterMixin, BaseEstimator):
    """Gaussian mixtures from several starts, weighted by how well they foretell the constraints."""

    def __init__(self, n_clusters: int = 2, random_state: Seed = None) -> None:
        self.n_clusters = n_clusters
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: Any = None, *, constraints: Constraints | None = None) -> Self:
        """Cluster the rows of X. `y` is ignored."""
        X = check_table(self, X)
        check_n_clusters(X, self.n_clusters)
        self._centre, self._spread = X.mean(axis=0), np.where(varies(X), X.std(axis=0), np.inf)
        self._Z = (X - self._centre) / self._spread
        rng = as_generator(self.random_state)
        starts = [kmeans_labels(self._Z, self.n_clusters, rng, n_init=1) for _ in range(6)]
        self._starts = np.eye(self.n_clusters)[starts]
        self.labels_ = starts[0]
        return self.update(constraints)

    def update(self, constraints: Constraints | None) -> Self:
        """Refresh the fit for a new full set of pairs. Clusters keep their numbers."""
        check_is_fitted(self)
        self.constraints_ = pairs = check_constraints(constraints, len(self._Z))
        Z, R, (a, b) = self._Z, self._starts, pairs.pairs.T
        for _ in range(5):
            size = R.sum(axis=1)[..., None] + 1
            self._mean = R.mT @ Z / size
            self._var = (R.mT @ Z**2 + 1) / size - self._mean**2 + 0.05
            P = self._members(Z)
            R = P + 1e-6
            for row, other in (a, b), (b, a):
                told = np.where(pairs.is_must[:, None], P[:, other], 1 - P[:, other])
                np.multiply.at(R, (slice(None), row), SLIP + told)
            R /= R.sum(axis=2, keepdims=True)
        same = (P[:, a] * P[:, b]).sum(axis=2)
        self.weights_ = softmax(np.log(SLIP + np.where(pairs.is_must, same, 1 - same)).sum(axis=1) / 3)
        for member in range(len(R)):
            shared = np.eye(self.n_clusters)[self.labels_].T @ R[member]
            order = linear_sum_assignment(shared, maximize=True)[1]
            R[member] = R[member][:, order]
            self._mean[member], self._var[member] = self._mean[member, order], self._var[member, order]
        self.probabilities_ = np.tensordot(self.weights_, R, 1)
        self.labels_ = self.probabilities_.argmax(axis=1)
        divergence = (self._mean**2 + self._var - 1 - np.log(self._var)) / 2
        self.relevance_ = np.tensordot(self.weights_, 1 - np.exp(-divergence), 1) * np.isfinite(self._spread)
        self.doubted_ = pairs.violations(self.labels_)
        return self

    def predict_proba(self, X: ArrayLike) -> NDArray:
        """The chance of each cluster for each row, of shape (n_rows, n_clusters)."""
        X = check_table(self, X, reset=False)
        return np.tensordot(self.weights_, self._members((X - self._centre) / self._spread), 1)

    def predict(self, X: ArrayLike) -> NDArray:
        """The likeliest cluster of each row."""
        return self.predict_proba(X).argmax(axis=1)

    def suggest(self, n_pairs: int = 1, skip: Iterable[tuple[int, int]] = ()) -> list[tuple[int, int]]:
        """The pairs most worth asking about: none known, implied or in `skip`. Fewer if no more are left."""
        check_is_fitted(self)
        rows, groups, ends = self.constraints_.groups()
        group = np.arange(len(self.labels_)) + len(rows)
        group[rows] = groups
        closed = {frozenset(pair) for pair in ends.tolist()}
        closed |= {frozenset(group[list(pair)].tolist()) for pair in skip}
        order = np.argsort(self.probabilities_.max(axis=1)).tolist()
        chosen: list[tuple[int, int]] = []
        for b in order[::-1]:
            for a in order:
                link = frozenset(group[[a, b]].tolist())
                if len(chosen) == n_pairs:
                    return chosen
                if len(link) == 2 and link not in closed:
                    closed.add(link)
                    chosen.append((min(a, b), max(a, b)))
        return chosen

    def _members(self, Z: NDArray) -> NDArray:
        mean, var = self._mean, self._var
        constant = (mean**2 / var + np.log(var)).sum(axis=2)[:, None]
        return softmax(-(Z**2 @ (1 / var).mT - 2 * Z @ (mean / var).mT + constant) / 2, axis=2)
