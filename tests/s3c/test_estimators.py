import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.feature_selection import VarianceThreshold
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from fss3c import FSS3C, S3C, Constraints, DispersionSelector
from fss3c.datasets import load_dishes, load_ionosphere, load_spambase, make_views
from fss3c.metrics import cluster_scores

RADAR, CLASSES = load_ionosphere()
PAIRS = Constraints.from_labels(CLASSES, 45, random_state=0)
both = pytest.mark.parametrize("Method", [S3C, FSS3C])


@parametrize_with_checks([S3C(), S3C(support="mutual"), FSS3C()])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("Method", "load", "least"),
    [
        (S3C, load_ionosphere, 0.70),
        (S3C, load_spambase, 0.68),
        (FSS3C, load_ionosphere, 0.67),
        (FSS3C, load_spambase, 0.70),
    ],
)
def test_mean_f1_from_45_true_pairs(Method, load, least):
    X, y = load()
    draws = [Constraints.from_labels(y, 45, random_state=draw) for draw in range(10)]
    labels = [
        Method(2, random_state=draw).fit_predict(X, constraints=pairs) for draw, pairs in enumerate(draws)
    ]
    assert np.mean([cluster_scores(y, each)["f1"] for each in labels]) >= least


@pytest.mark.parametrize("n_views", [2, 3])
def test_mutual_support_recovers_planted_views(n_views):
    scores = []
    for draw in range(10):
        rng = np.random.default_rng(draw)
        X, views = make_views(n_views=n_views, random_state=rng)
        pairs = sum(
            (Constraints.from_labels(views[name], 16, random_state=rng) for name in views), Constraints()
        )
        subspaces = S3C(2, support="mutual").fit(X, constraints=pairs).subspaces_
        scores += [max(adjusted_rand_score(views[name], each.labels) for each in subspaces) for name in views]
    assert np.mean(scores) >= 0.95


@settings(max_examples=300)
@given(
    st.integers(0, 10**6),
    st.integers(2, 5),
    st.integers(2, 4),
    st.integers(1, 20),
    st.sampled_from(["one_way", "mutual"]),
)
def test_order_and_units_do_not_change_the_clusters(seed, n_values, n_clusters, n_pairs, support):
    rng = np.random.default_rng(seed)
    X = rng.integers(n_values, size=(rng.integers(12, 40), rng.integers(3, 8))).astype(float)
    pairs = Constraints.from_labels(np.arange(len(X)) % n_clusters, n_pairs, random_state=rng)
    rows, columns = rng.permutation(len(X)), rng.permutation(X.shape[1])
    moved = np.argsort(rows)[pairs.pairs]
    other = (X[rows] * 10 ** rng.uniform(-6, 6, X.shape[1]))[:, columns] + rng.uniform(-1, 1, X.shape[1])

    model = S3C(n_clusters, support=support)
    before = model.fit(X, constraints=pairs).subspaces_
    after = model.fit(other, constraints=Constraints(moved[pairs.is_must], moved[~pairs.is_must])).subspaces_
    assert [each.columns.tolist() for each in before] == [sorted(columns[each.columns]) for each in after]
    for first, second in zip(before, after):
        assert set(first.labels) == set(range(n_clusters))
        assert adjusted_rand_score(first.labels[rows], second.labels) == 1


@pytest.mark.parametrize("load", [load_ionosphere, load_spambase])
@pytest.mark.parametrize(("n_must", "n_cannot"), [(20, 0), (0, 20), (1, 0), (0, 1)])
def test_one_sided_constraints_give_clusters_of_sensible_sizes(load, n_must, n_cannot):
    X, y = load()
    for draw in range(10):
        drawn = Constraints.from_labels(y, 40, random_state=draw)
        labels = S3C(2).fit_predict(
            X, constraints=Constraints(drawn.must_link[:n_must], drawn.cannot_link[:n_cannot])
        )
        assert np.bincount(labels).min() >= 0.03 * len(X)


@both
@pytest.mark.parametrize(
    "table",
    [
        RADAR.assign(zero=0, constant=0.1, copy=RADAR["V5"]),
        pd.concat([RADAR, RADAR]),
        (RADAR * 3).astype(int),
        RADAR > 0,
        RADAR.astype("float32"),
        RADAR.astype(object),
        RADAR.astype("Float64"),
        RADAR.to_numpy().astype(object),
        RADAR * 1e150,
        RADAR * 1e-150,
    ],
)
def test_odd_tables_give_a_result_and_are_left_unchanged(Method, table):
    before = table.copy()
    assert set(Method(2, random_state=0).fit_predict(table, constraints=PAIRS)) == {0, 1}
    np.testing.assert_array_equal(table, before)


@both
@pytest.mark.parametrize(
    ("table", "message"),
    [
        (RADAR.assign(V3=np.nan, V9=np.inf), "NaN or infinity in V3, V9"),
        (RADAR.assign(V3=pd.array([None] * 351, dtype="Int64")), "NaN or infinity in V3"),
        (RADAR.assign(name="x", day=pd.Timestamp("2020-01-01")), "text or dates in name, day"),
        (np.array([[1, "a"], [2, "b"]]), "text or dates in x1"),
        (RADAR.iloc[:0], "empty"),
        (np.empty((0, 3)), "0 sample"),
        (np.ones((9, 3)), "more than the 1 distinct rows"),
    ],
)
def test_bad_tables_are_refused_with_the_cause(Method, table, message):
    with pytest.raises(ValueError, match=message):
        Method(2).fit(table)


@pytest.mark.parametrize(
    "options",
    [
        {"n_clusters": 0},
        {"alpha": 2},
        {"alpha": np.nan},
        {"n_neighbors": 352},
        {"n_neighbors": "all"},
        {"support": "x"},
        {"n_features": 99},
    ],
)
def test_bad_options_are_named(options):
    with pytest.raises((ValueError, TypeError), match=next(iter(options))):
        FSS3C(**options).fit(RADAR)


def test_pairs_must_be_constraints_and_not_too_many():
    with pytest.raises(TypeError, match="must be a Constraints"):
        S3C(2).fit(RADAR, constraints=[(0, 1)])
    with pytest.raises(ValueError, match="at most 10,000"):
        S3C(2).fit(RADAR, constraints=Constraints.from_labels(CLASSES, 10_001))


@both
def test_more_columns_than_rows(Method):
    y = np.arange(72) % 2
    X = np.random.default_rng(0).standard_normal((72, 7000))
    X[:, :50] += 6 * y[:, None]
    pairs = Constraints.from_labels(y, 30, random_state=0)
    assert adjusted_rand_score(y, Method(2, random_state=0).fit_predict(X, constraints=pairs)) == 1


@both
def test_as_many_clusters_as_distinct_rows(Method):
    X = np.repeat([[0, 0], [0, 1], [1, 0], [1, 1]], 5, axis=0)
    assert set(Method(4, random_state=0).fit_predict(X, constraints=Constraints([(0, 5), (5, 10)]))) == {
        0,
        1,
        2,
        3,
    }


@both
def test_predict_agrees_on_unconstrained_rows_and_refuses_other_columns(Method):
    model = pickle.loads(pickle.dumps(clone(Method(2, random_state=0)).fit(RADAR, constraints=PAIRS)))
    free = np.setdiff1d(np.arange(len(RADAR)), PAIRS.pairs)
    np.testing.assert_array_equal(model.predict(RADAR.iloc[free]), model.labels_[free])
    for other in (RADAR.iloc[:, ::-1], RADAR.iloc[:, 1:], RADAR.assign(name="x")):
        with pytest.raises(ValueError, match="feature names"):
            model.predict(other)


def test_numbered_columns_in_another_order_are_refused_too():
    table = pd.DataFrame(RADAR.to_numpy())
    with pytest.raises(ValueError, match="other columns than in fit"):
        S3C(2).fit(table, constraints=PAIRS).predict(table.iloc[:, ::-1])


def test_pairs_go_through_a_pipeline():
    pipeline = make_pipeline(StandardScaler(), S3C(2)).fit(RADAR, s3c__constraints=PAIRS)
    np.testing.assert_array_equal(pipeline[-1].labels_, S3C(2).fit_predict(RADAR, constraints=PAIRS))


def test_the_selector_never_sees_y():
    class Watchful(DispersionSelector):
        def fit(self, X, y=None):
            assert y is None
            return super().fit(X)

    labels = [
        FSS3C(2, Watchful(), random_state=0).fit(RADAR, y).labels_ for y in (CLASSES, CLASSES.sample(frac=1))
    ]
    np.testing.assert_array_equal(*labels)


def test_columns_are_positions_in_the_table_that_was_passed():
    model = FSS3C(2, n_features=10).fit(RADAR, constraints=PAIRS)
    alone = S3C(2).fit(RADAR.iloc[:, model.columns_], constraints=PAIRS)
    np.testing.assert_array_equal(model.subspaces_[0].columns, model.columns_[alone.subspaces_[0].columns])
    np.testing.assert_array_equal(model.labels_, alone.labels_)


def test_cross_validation_takes_the_best_count_and_the_larger_in_a_tie():
    model = FSS3C(2, random_state=0).fit(RADAR, constraints=PAIRS)
    assert len(model.columns_) == model.cv_scores_[::-1].idxmax()
    X, views = make_views(n_views=1, n_relevant=20, n_noise=0, random_state=0)
    model = FSS3C(2, random_state=0).fit(
        X, constraints=Constraints.from_labels(views["a"], 40, random_state=0)
    )
    assert (model.cv_scores_ == 1).all() and len(model.columns_) == 20


def test_few_pairs_keep_all_columns_and_a_selector_without_a_count_decides_alone():
    assert len(FSS3C(2).fit(RADAR, constraints=PAIRS.subset(range(9))).columns_) == 33
    model = FSS3C(2, VarianceThreshold(0.3)).fit(RADAR, constraints=PAIRS)
    np.testing.assert_array_equal(model.columns_, np.flatnonzero(RADAR.var(ddof=0) > 0.3))


def test_without_pairs_they_come_from_kmeans_on_the_selected_columns():
    model = FSS3C(2, random_state=0).fit(RADAR)
    assert model.constraints_ == Constraints.from_kmeans(RADAR.iloc[:, model.columns_], 2, 45, random_state=0)


def test_the_summary_names_the_columns_as_text():
    dishes, _, pairs = load_dishes()
    shown = S3C(2).fit(dishes.rename(columns={"salt": "<b>x</b>"}), constraints=pairs)._repr_mimebundle_()
    assert "sugar, &lt;b&gt;x&lt;/b&gt;, spice" in shown["text/html"]
    assert "12 rows in 2 clusters" in shown["text/plain"] and shown["text/plain"].endswith("4 of 8")
    assert S3C(3)._repr_mimebundle_()["text/plain"] == "S3C(n_clusters=3)"
