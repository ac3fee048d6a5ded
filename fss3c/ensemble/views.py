"""Views of a table: different ways to say which rows are alike.

Each function learns from a view of a sample of rows and returns a further view, which turns any rows into
features of shape (n_rows, n_features). Features are float32, which halves the time of every step.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

N_BINS, MOST_CATEGORIES = 5, 10
N_NEIGHBOURS, WALK = 10, 10


@dataclass(frozen=True, eq=False)
class View:
    """A `step` that turns the features of a `parent` view into new ones. The table itself has no parent."""

    sample: NDArray  # the features of the sample
    parent: "View | None" = None
    step: Callable[[NDArray], NDArray] = np.asarray

    def then(self, step: Callable[..., NDArray], *learned: object) -> "View":
        return View(step(*learned, self.sample), self, partial(step, *learned))

    def features(self, Z: NDArray, done: dict["View", NDArray]) -> NDArray:
        """The features of the rows Z. Views that share `done` take a step that they share only once."""
        if self not in done:
            done[self] = self.step(self.parent.features(Z, done) if self.parent else Z)
        return done[self]


def values(table: View) -> View:
    """Each column in standard deviations."""
    return _rescaled(table, table.sample.std(axis=0))


def ranges(table: View) -> View:
    """Each column as a share of its range, so that a rare 1 in a column of 0s is no outlier."""
    return _rescaled(table, np.ptp(table.sample, axis=0))


def ranks(table: View) -> View:
    """Each column's standardised ranks, which tame long tails."""
    levels = [np.unique(column, return_counts=True) for column in table.sample.T]
    view = table.then(_rank, [(level, count.cumsum() - count / 2) for level, count in levels])
    return _rescaled(view, view.sample.std(axis=0))


def directions(view: View) -> View:
    """Rows brought to one length, so that a long and a short email on one topic look alike."""
    return _rescaled(view.then(_unit_length), np.ones(1, "f"))


def bins(table: View) -> View:
    """A 0/1 feature for each value of a column that has few, and for each fifth of any other column."""
    cuts = []
    for position, column in enumerate(np.sort(table.sample.T)):
        tops = np.unique(column)
        if len(tops) > MOST_CATEGORIES:
            tops = np.unique(column[np.arange(1, N_BINS + 1) * len(column) // N_BINS - 1])
        edges = [-np.inf, *((tops[:-1] + column[column.searchsorted(tops[:-1], "right")]) / 2), np.inf]
        cuts += [(position, low, high) for low, high in zip(edges, edges[1:])]
    positions, lows, highs = np.array(cuts).T
    return table.then(_bin, positions.astype(int), lows.astype("f"), highs.astype("f"))


def components(view: View, most: int, random_state: int) -> View:
    """The view's leading principal components."""
    Z = view.sample.astype(float)
    if Z.shape[1] <= 300:  # the exact way is the quicker one
        variance, axes = (part[..., ::-1] for part in np.linalg.eigh(Z.T @ Z))
    else:
        _, spread, axes = randomized_svd(Z, most, n_iter=2, random_state=random_state)
        variance, axes = spread**2, axes.T
    kept = variance[:most] >= 1e-4 * variance[0]
    return view.then(_project, axes[:, :most][:, kept].astype("f"))


def whitened(view: View, ridge: float) -> View:
    """Components brought to one variance. Those with less variance than `ridge` stay small."""
    return view.then(_scale, 0, 1 / np.sqrt(view.sample.var(axis=0) + ridge))


def graph(view: View, n_features: int, rng: np.random.Generator) -> View:
    """A spectral embedding: rows are close if short walks from neighbour to neighbour join them."""
    Z = view.sample
    n_near = min(N_NEIGHBOURS + 1, len(Z))
    near = np.argpartition(_remoteness(Z, Z), n_near - 1, axis=1)[:, :n_near]
    links = sparse.csr_array((np.ones(near.size, "f"), near.ravel(), np.arange(len(Z) + 1) * n_near))
    links.resize(len(Z), len(Z))
    links += links.T
    step = sparse.diags_array(1 / links.sum(axis=1)) @ links
    # Walking smooths noise until only the graph's slowest patterns are left (subspace iteration).
    patterns = rng.standard_normal((len(Z), n_features), dtype="f")
    for walked in range(1, 25):
        patterns = step @ patterns
        if walked % 8 == 0:
            patterns = np.linalg.qr(patterns - patterns.mean(axis=0))[0]
    overlap = patterns.T @ (step @ patterns)
    persistence, turn = np.linalg.eigh((overlap + overlap.T) / 2)
    places = patterns @ turn * np.maximum(persistence, 0) ** WALK
    places /= np.linalg.norm(places, axis=1, keepdims=True) + 1e-12
    return _rescaled(View(places, view, partial(_nearest, Z, places)), np.ones(1, "f"))


def _rescaled(view: View, unit: NDArray) -> View:
    """Centred, in multiples of `unit`, and then enlarged so that the mean variance is 1."""
    factor = 1 / np.where(unit > 0, unit, np.inf)
    factor /= np.sqrt((view.sample * factor).var(axis=0).mean()) + 1e-12
    return view.then(_scale, view.sample.mean(axis=0), factor)


def _scale(centre: NDArray, factor: NDArray, Z: NDArray) -> NDArray:
    return (Z - centre) * factor


def _unit_length(Z: NDArray) -> NDArray:
    return Z / (np.linalg.norm(Z, axis=1, keepdims=True) + 1e-3)


def _rank(levels: list[tuple[NDArray, NDArray]], Z: NDArray) -> NDArray:
    return np.array([np.interp(column, *known) for column, known in zip(Z.T, levels)], "f").T


def _bin(positions: NDArray, lows: NDArray, highs: NDArray, Z: NDArray) -> NDArray:
    Z = Z[:, positions]
    return ((lows < Z) & (highs >= Z)).astype("f")


def _project(axes: NDArray, Z: NDArray) -> NDArray:
    return Z @ axes


def _nearest(sample: NDArray, places: NDArray, Z: NDArray) -> NDArray:
    return places[_remoteness(Z, sample).argmin(axis=1)]


def _remoteness(Z: NDArray, sample: NDArray) -> NDArray:
    """Squared distances, less a constant for each row of Z."""
    distances = Z @ (-2 * sample.T)
    distances += (sample**2).sum(axis=1)
    return distances
