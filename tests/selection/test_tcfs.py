import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.stats import chi2_contingency

from fss3c import FSS3C, S3C, TCFS, Constraints
from fss3c.datasets import load_documents, load_ionosphere, load_spambase
from fss3c.metrics import cluster_scores
from fss3c.selection.tcfs import chir, reassign
from fss3c.selection.terms import as_terms


@pytest.fixture(scope="module")
def documents():
    return load_documents()


def test_the_corpus(documents):
    X, y = documents
    assert X.shape == (365, 1522)
    assert y.value_counts().to_dict() == {"signal": 146, "linalg": 90, "ndimage": 73, "optimize": 56}
    assert X.index.equals(y.index) and ((X > 0).sum() >= 1).all()
    assert y[X["eigenvalues"].idxmax()] == "linalg"


def test_chir_worked_value():
    assert chir(np.array([[30], [15], [0]]), np.array([50, 30, 20])) == pytest.approx([5.155451])


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=1, max_size=5).filter(np.any))
def test_chir_against_scipy(clusters):
    table = np.array(clusters)  # each cluster's documents with and without the term
    scores, ratios = [], []
    for own in table:
        expected = own.sum() * table[:, 0].sum() / table.sum()
        if own[0] > expected:
            scores.append(chi2_contingency([own, table.sum(axis=0) - own], correction=False).statistic)
            ratios.append(own[0] / expected)
    wanted = np.average(scores, weights=ratios) if scores else 0
    assert chir(table[:, :1], table.sum(axis=1)) == pytest.approx([wanted])


def test_reassign_goes_by_direction_and_fills_an_empty_cluster():
    vectors = np.array([[1, 0], [90, 1], [0, 1], [0, 2], [50, 10.0]])
    assert reassign(vectors, np.array([0, 0, 1, 1, 1]), 2).tolist() == [0, 0, 1, 1, 0]
    assert reassign(vectors, np.array([0, 0, 1, 1, 0]), 3).tolist() == [0, 0, 1, 1, 2]


def test_rounds_run_until_nothing_moves(documents):
    rounds = TCFS(4, random_state=0).fit(documents[0]).rounds_
    assert len(rounds) > 1
    assert [(turn.before == turn.after).all() for turn in rounds] == [False] * (len(rounds) - 1) + [True]
    assert len(TCFS(4, max_rounds=1, random_state=0).fit(documents[0]).rounds_) == 1


def test_the_rounds_improve_on_kmeans(documents):
    X, y = documents
    models = [TCFS(4, random_state=seed).fit(X) for seed in range(5)]
    first = np.mean([cluster_scores(y, model.rounds_[0].before)["f1"] for model in models])
    assert np.mean([cluster_scores(y, model.labels_)["f1"] for model in models]) > max(first, 0.65)


@pytest.mark.parametrize("load", [load_documents, load_spambase, load_ionosphere])
@pytest.mark.parametrize("container", [sparse.csr_matrix, sparse.csc_array])
def test_sparse_and_dense_agree(load, container):
    X = load()[0].to_numpy()[:400]
    stored = container(X)
    dense, thin = TCFS(4, random_state=0).fit(X), TCFS(4, random_state=0).fit(stored)
    assert (dense.labels_ == thin.labels_).all() and (dense.ranking_ == thin.ranking_).all()
    assert sparse.issparse(thin.transform(stored)) and (stored.toarray() == X).all()


def test_order_of_terms_changes_nothing(documents):
    X = documents[0].T.drop_duplicates().T
    first, second = (TCFS(4, random_state=0).fit(table) for table in (X, X.iloc[:, ::-1]))
    assert set(first.get_feature_names_out()) == set(second.get_feature_names_out())


@pytest.mark.parametrize(
    "column, present",
    [
        ([0, 1, 1, 2, 9], [0, 1, 1, 1, 1]),
        ([-1, 1, 2, 3, 9], [0, 0, 0, 1, 1]),
        ([1, 2, 3, 4, 9], [0, 0, 0, 1, 1]),
        ([1, 2, 2, 2, 2], [0, 1, 1, 1, 1]),
        ([0, 0, 0, 0.1, 7], [0, 0, 0, 1, 1]),
    ],
)
def test_what_present_means(column, present):
    found = as_terms(np.array(column, dtype=float)[:, None]).present
    assert sparse.csr_array(found).toarray().ravel().tolist() == present


def test_a_sparse_matrix_stays_sparse():
    rng = np.random.default_rng(0)
    X = sparse.csr_array((np.ones(40_000), (np.arange(40_000) // 20, rng.integers(50_000, size=40_000))))
    tracemalloc.start()
    TCFS(max_rounds=2, random_state=0).fit(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.shape[0] * X.shape[1] / 4  # a dense table of booleans would take four times this


def test_weights_rise_from_the_factor_to_one(documents):
    model = TCFS(4, n_features=100, factor=0.2, random_state=0).fit(documents[0])
    kept = model.weights_[model.best_columns(100)]
    assert kept[0] == pytest.approx(1) and (np.diff(kept) <= 0).all() and kept[-1] > 0.2
    assert set(model.weights_[~model.get_support()]) == {0.2}


def test_fss3c_uses_the_weights(documents):
    X, y = documents
    pairs = Constraints.from_labels(y, n_pairs=45, random_state=0)
    weighted = FSS3C(4, TCFS(), n_features=100, random_state=0).fit(sparse.csr_array(X), constraints=pairs)
    unweighted = S3C(4, random_state=0).fit(X.iloc[:, weighted.columns_], constraints=pairs)
    assert cluster_scores(unweighted.labels_, weighted.labels_)["ari"] < 1
    level = FSS3C(4, TCFS(factor=1), n_features=100, random_state=0).fit(X, constraints=pairs)
    unweighted = S3C(4, random_state=0).fit(X.iloc[:, level.columns_], constraints=pairs)
    assert cluster_scores(unweighted.labels_, level.labels_)["ari"] == 1
