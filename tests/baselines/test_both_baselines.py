"""What COPKMeans and PROCLUS both promise."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

from fss3c import PROCLUS, Constraints, COPKMeans
from fss3c.datasets import load_ionosphere

each_baseline = pytest.mark.parametrize("Baseline", [COPKMeans, PROCLUS])


@parametrize_with_checks([COPKMeans(n_init=2), PROCLUS(n_init=2)])
def test_estimator_checks(estimator, check):
    check(estimator)


@each_baseline
@pytest.mark.parametrize("seed", range(3))
def test_units_change_nothing(Baseline, seed):
    X, y = load_ionosphere()
    pairs, rng = Constraints.from_labels(y, 45, random_state=seed), np.random.default_rng(seed)
    other = (X + rng.uniform(-9, 9, 34)) * 10 ** rng.uniform(-6, 6, 34)
    first, second = (
        Baseline(3, random_state=seed).fit_predict(each, constraints=pairs) for each in (X, other)
    )
    assert (first == second).all()


@each_baseline
@pytest.mark.parametrize(
    "X",
    [
        np.repeat(np.eye(5), [40, 1, 1, 1, 1], axis=0),
        np.arange(5.0)[:, None],
        np.random.default_rng(0).integers(0, 2, (12, 700)).astype(bool),
        pd.DataFrame(
            {"a": np.arange(-9, 9, dtype="float32"), "zero": 0, "copy": np.arange(-9, 9).astype(object)}
        ),
    ],
)
def test_awkward_tables_still_give_n_clusters(Baseline, X):
    assert set(Baseline(5, random_state=0).fit_predict(X)) == set(range(5))


@each_baseline
def test_a_pickled_model_predicts_and_shows_a_summary(Baseline):
    X = load_ionosphere()[0].rename(columns="<b>{}".format)
    model = pickle.loads(pickle.dumps(Baseline(random_state=0).fit(X)))
    assert (model.predict(X) == model.labels_).all()
    assert model.summary()["rows"].tolist() == np.bincount(model.labels_).tolist()
    shown = model._repr_mimebundle_()
    assert "351 rows in 2 clusters" in shown["text/plain"] and "<b>V" not in shown["text/html"]
    with pytest.raises(ValueError, match="feature names"):
        model.predict(X.iloc[:, ::-1])
