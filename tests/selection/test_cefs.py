import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from fss3c import CEFS
from fss3c.datasets import make_redundant, make_views
from fss3c.selection.cefs import co_association, rrelieff


def differences(target):
    return abs(target[:, None] - target) / np.ptp(target)


def test_rrelieff_agrees_with_weka():
    """Weka 3.6.14, ReliefFAttributeEval."""
    X = np.random.default_rng(1).random((60, 4))[:, :3]
    weights = rrelieff(X, differences(2 * X[:, 0] + X[:, 1]), 10)
    assert weights == pytest.approx([0.07818, 0.00710, -0.03006], abs=1e-5)
    X = np.random.default_rng(7).random((80, 5))
    weights = rrelieff(X, differences(X[:, 0] * X[:, 1] + X[:, 2] ** 2), 7)
    assert weights == pytest.approx([0.013205, -0.000105, 0.074437, -0.026074, -0.017543], abs=1e-6)


@given(arrays(float, (8, 3), elements=st.integers(0, 4), fill=st.nothing()), st.integers(1, 7))
def test_rrelieff_against_the_papers_sums(X, n_neighbors):
    X[:2] = [[0], [4]]
    target = differences(np.sqrt(np.arange(8.0)))
    n_c, n_f, n_cf = 0, 0, 0
    for row in range(8):
        others = sorted(set(range(8)) - {row}, key=lambda other: (abs(X[row] - X[other]).sum(), other))
        for other in others[:n_neighbors]:
            n_c += target[row, other] / n_neighbors
            n_f += abs(X[row] - X[other]) / 4 / n_neighbors
            n_cf += target[row, other] * abs(X[row] - X[other]) / 4 / n_neighbors
    assert rrelieff(X, target, n_neighbors) == pytest.approx(n_cf / n_c - (n_f - n_cf) / (8 - n_c))


def test_rrelieff_when_no_neighbours_are_apart_or_none_together():
    X = np.array([[0, 0], [0, 1], [1, 0], [1, 1.0]]) * [1, 5]
    assert rrelieff(X, np.zeros((4, 4)), 3) == pytest.approx([-2 / 3, -2 / 3])
    assert rrelieff(X, np.ones((4, 4)), 3) == pytest.approx([2 / 3, 2 / 3])


def test_co_association_ignores_the_names_of_clusters():
    together = co_association(np.array([[0, 5, 1], [0, 5, 0], [1, 2, 0]]))
    assert together[np.triu_indices(3, 1)] == pytest.approx([2 / 3, 0, 1 / 3])


@pytest.mark.parametrize("n_noise, separation", [(4, 3), (12, 3), (12, 8), (60, 3)])
@pytest.mark.parametrize("seed", range(3))
def test_planted_columns_rank_first(seed, n_noise, separation):
    X, _ = make_redundant(n_noise=n_noise, separation=separation, random_state=seed)
    assert sorted(CEFS(3, random_state=seed).fit(X).ranking_[:8]) == list(range(8))


@pytest.mark.parametrize("n_clusters", [2, 3, 6])
def test_planted_columns_rank_first_for_any_number_of_clusters(n_clusters):
    X, _ = make_views(n_views=1, n_clusters=n_clusters, n_relevant=4, n_noise=10, random_state=0)
    assert sorted(CEFS(n_clusters, random_state=0).fit(X).ranking_[:4]) == [0, 1, 2, 3]


def test_ten_neighbours_put_noise_first_when_clusters_are_far_apart():
    X, _ = make_redundant(n_noise=4, separation=6, random_state=0)
    assert X.columns[CEFS(3, n_neighbors=10, random_state=0).fit(X).ranking_[0]].startswith("noise")


def test_memory_is_linear_in_the_rows():
    X = make_redundant(100_000, random_state=0)[0].to_numpy()
    tracemalloc.start()
    selector = CEFS(3, n_runs=10, random_state=0).fit(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * X.nbytes
    assert sorted(selector.ranking_[:8]) == list(range(8))
