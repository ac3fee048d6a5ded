import numpy as np
import pytest

from fss3c import PROCLUS, Constraints
from fss3c.baselines.proclus import choose_columns, nearest_medoid
from fss3c.datasets import make_projected
from fss3c.metrics import cluster_scores


def test_columns_go_where_they_are_unusually_tight_but_each_cluster_gets_two():
    distances = np.array([[1, 1, 1, 1, 9, 9, 9, 9, 9, 9, 9, 9], [5, 5, 5, 5, 5, 5, 5, 5, 5, 4.9, 4.8, 9.0]])
    assert [np.flatnonzero(own).tolist() for own in choose_columns(distances, 3)] == [[0, 1, 2, 3], [9, 10]]


def test_distance_is_a_mean_so_that_more_columns_are_no_handicap():
    medoids, uses = np.array([[1.0, 1, 1, 9], [9, 9, 9, 2]]), np.array([[1, 1, 1, 0], [0, 0, 0, 1]], bool)
    assert nearest_medoid(np.zeros((1, 4)), medoids, uses).tolist() == [0]


@pytest.mark.parametrize(("n_rows", "seed"), [(600, 0), (600, 1), (600, 2), (6000, 3)])
def test_planted_clusters_and_their_columns_are_found(n_rows, seed):
    X, y = make_projected(n_rows, random_state=seed)
    model = PROCLUS(4, n_relevant=6, random_state=0).fit(X.assign(constant=1))
    assert cluster_scores(y, model.labels_)["ari"] > 0.98
    assert [own.tolist() for own in model.cluster_columns_] == [
        X.attrs["subspaces"][y[m]] for m in model.medoids_
    ]
    assert (model.predict(X.assign(constant=2)) == model.labels_).all()


def test_constraints_play_no_part():
    X, y = make_projected(60, 8, 2, 2, random_state=0)
    guided = PROCLUS(random_state=0).fit_predict(
        X, constraints=Constraints.from_labels(y, 20, random_state=0)
    )
    assert (guided == PROCLUS(random_state=0).fit_predict(X)).all()


@pytest.mark.parametrize("n_relevant", [1, 4])
def test_n_relevant_must_fit_the_table(n_relevant):
    with pytest.raises(ValueError, match="n_relevant"):
        PROCLUS(n_relevant=n_relevant).fit(np.eye(3))
