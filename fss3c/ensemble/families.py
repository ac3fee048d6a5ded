"""Families of members: each is one idea of what a cluster is, on one view of the table.

In every family, a row's log-likelihood in a cluster is linear in the row's features. So learning needs
only each cluster's totals of those features, and all of a family's members learn in one matrix product.
The last feature is always 1: its total is the cluster's size, and its coefficient is the intercept.

Each shape below maps totals to coefficients, both of shape (..., n_clusters, n_features).
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from math import isqrt, prod

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from fss3c.ensemble import views
from fss3c.ensemble.views import View

FLOOR = 0.02  # added to variances, so that a cluster cannot collapse onto one repeated value
N_COMPONENTS = 20  # with many more, a tilted member can hide the answers in the rows that are in no pair


@dataclass(frozen=True)
class Family:
    name: str
    shape: Callable[[NDArray], NDArray]
    view: View
    start: View  # where k-means finds the first clusters


def make_families(table: View, n_clusters: int, rng: np.random.Generator) -> list[Family]:
    """Every family, roughly in order of what it costs to label a row."""
    values, ranges, ranks = views.values(table), views.ranges(table), views.ranks(table)
    directions = views.directions(ranks)
    turned = {
        view: views.components(view, N_COMPONENTS, int(rng.integers(2**31)))
        for view in (values, ranges, ranks, directions)
    }
    white = views.whitened(turned[values], 0.01)
    graph = views.graph(turned[ranges], 2 * n_clusters + 6, rng)

    def evened(view: View, ridge: float = 0.1) -> View:
        return views.whitened(turned[view], ridge).then(_with_one)

    return [
        Family("round, on ranges", spherical, ranges.then(_with_length), ranges),
        Family("subspace, on values", subspace, values.then(_with_squares), values),
        Family("shared tilt, on values", shared, evened(values), values),
        Family("shared tilt, on ranges", shared, evened(ranges), ranges),
        Family("shared tilt, on whitened", shared, white.then(_with_one), values),
        Family("own tilt, on values", tilted, turned[values].then(_with_products), values),
        Family("own tilt, on ranges", tilted, turned[ranges].then(_with_products), ranges),
        Family("own tilt, on whitened", tilted, white.then(_with_products), white),
        Family("counts, on bins", counts, views.bins(table).then(_with_one), ranks),
        Family("subspace, on ranks", subspace, ranks.then(_with_squares), ranks),
        Family("shared tilt, on ranks", shared, evened(ranks), ranks),
        Family("own tilt, on ranks", tilted, turned[ranks].then(_with_products), ranks),
        Family("round, on directions", spherical, directions.then(_with_length), directions),
        Family("shared tilt, on directions", shared, evened(directions, 0.5), directions),
        Family("round, on the graph", spherical, graph.then(_with_length), graph),
    ]


def spherical(totals: NDArray) -> NDArray:
    """Round clusters of one radius, as in k-means."""
    size = totals[..., -1:] + 1
    mean = totals[..., :-2] / size
    length = (mean**2).sum(axis=-1, keepdims=True)
    scatter = (totals[..., -2:-1] - size * length).sum(axis=-2, keepdims=True)
    variance = scatter / size.sum(axis=-2, keepdims=True) / mean.shape[-1] + 1e-3
    return np.concatenate([mean, np.zeros_like(length), -length / 2], axis=-1) / variance


def subspace(totals: NDArray) -> NDArray:
    """Each cluster keeps the columns in which it differs from the whole table by more than chance."""
    size = totals[..., -1:] + 1e-3
    mean, square = np.split(totals[..., :-1] / size, 2, axis=-1)
    variance = (size * np.maximum(square - mean**2, 0) + 2) / (size + 2) + FLOOR
    kept = expit(size * divergence(mean, variance) - np.log(size + 1) - 1)
    mean, variance = kept * mean, kept * variance + 1 - kept
    intercept = (mean**2 / variance + np.log(variance)).sum(axis=-1, keepdims=True)
    return np.concatenate([mean / variance, -0.5 / variance, -intercept / 2], axis=-1)


def shared(totals: NDArray) -> NDArray:
    """Clusters that share one tilted shape, as in discriminant analysis. The view must be whitened.

    The covariance within clusters is then the identity less that of the means, so inverting it takes only
    an n_clusters x n_clusters system (Woodbury's identity).
    """
    size = totals[..., -1:] + 1
    mean, share = totals[..., :-1] / size, size / size.sum(axis=-2, keepdims=True)
    identity = np.eye(mean.shape[-2], dtype=mean.dtype)
    slope = np.linalg.inv((1 + FLOOR) * identity - mean @ mean.mT * share.mT) @ mean
    return np.concatenate([slope, -(slope * mean).sum(axis=-1, keepdims=True) / 2], axis=-1)


def tilted(totals: NDArray) -> NDArray:
    """Each cluster has its own covariance, drawn towards the pooled one when it has few rows."""
    d = isqrt(2 * totals.shape[-1]) - 1
    first, second, position = _triangle(d + 1)
    moments = totals[..., position].astype(float)
    size = moments[..., d:, d:] + 1e-3
    mean = moments[..., :d, d:] / size
    scatter = moments[..., :d, :d] - size * mean * mean.mT
    pooled = scatter.sum(axis=-3, keepdims=True) / size.sum(axis=-3, keepdims=True)
    covariance = (scatter + d / 4 * pooled) / (size + d / 4) + FLOOR * np.eye(d)
    form = moments  # the quadratic form, written over the moments
    form[..., :d, :d] = precision = np.linalg.inv(covariance)
    form[..., :d, d:] = -precision @ mean
    form[..., d, d] = np.linalg.slogdet(covariance)[1] - (form[..., :d, d:] * mean).sum(axis=(-2, -1))
    return (form[..., first, second] * np.where(first == second, -0.5, -1)).astype(totals.dtype)


def counts(totals: NDArray) -> NDArray:
    """Naive Bayes: a cluster is how often its rows fall in each bin."""
    overall = (totals.sum(axis=-2, keepdims=True) + 0.1) / (
        totals[..., -1:].sum(axis=-2, keepdims=True) + 0.1
    )
    return np.log((totals + 4 * overall) / (totals[..., -1:] + 4))


def divergence(mean: NDArray, variance: NDArray) -> NDArray:
    """How far a normal distribution is from the standard one (Kullback-Leibler)."""
    return (mean**2 + variance - 1 - np.log(variance)) / 2


def times(stack: NDArray, matrix: NDArray) -> NDArray:
    """`stack @ matrix` as one large product, which is quicker than many small ones."""
    return (stack.reshape(prod(stack.shape[:-1]), -1) @ matrix).reshape(*stack.shape[:-1], matrix.shape[1])


def _with_one(*features: NDArray) -> NDArray:
    return np.column_stack([*features, np.ones(len(features[0]), "f")])


def _with_length(Z: NDArray) -> NDArray:
    return _with_one(Z, np.einsum("ij,ij->i", Z, Z))


def _with_squares(Z: NDArray) -> NDArray:
    return _with_one(Z, Z**2)


def _with_products(Z: NDArray) -> NDArray:
    columns = np.ascontiguousarray(_with_one(Z).T)
    return np.concatenate([column * columns[position:] for position, column in enumerate(columns)]).T


@cache
def _triangle(size: int) -> tuple[NDArray, NDArray, NDArray]:
    """The upper triangle of a symmetric matrix, and the place in that list of each of the matrix's cells."""
    first, second = np.triu_indices(size)
    position = np.empty((size, size), int)
    position[first, second] = position[second, first] = np.arange(len(first))
    return first, second, position
