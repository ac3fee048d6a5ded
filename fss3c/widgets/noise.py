"""The noise explorer: add columns of noise until k-means loses the clusters."""

from typing import Any

import ipywidgets as widgets
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.spatial.distance import pdist

from fss3c.kmeans import kmeans_labels
from fss3c.metrics import cluster_scores
from fss3c.plots.clusters import flatten
from fss3c.plots.noise import draw_noise
from fss3c.validation import as_numbers, column_names, standardise
from fss3c.widgets.settings import count
from fss3c.widgets.stepper import Stepper
from fss3c.widgets.story import Frame, Story

COUNTS = (0, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
MAX_ROWS = 400  # every pair of rows is measured at each turn of the knob


def noise_explorer(X: Any, y: ArrayLike, n_noise: int = 0) -> Stepper:
    """Run k-means on the standardised table with `n_noise` more columns of standard normal noise.

    The classes `y` only score the result. A table of more than 400 rows is sampled.
    """
    values, classes, rng = as_numbers(X), pd.factorize(pd.Series(y))[0], np.random.default_rng(0)
    if len(classes) != len(values):
        raise ValueError(f"X has {len(values)} rows but y has {len(classes)}.")
    rows = np.sort(rng.permutation(np.flatnonzero(classes >= 0))[:MAX_ROWS])
    classes = classes[rows]
    n_clusters, same = len(set(classes)), pdist(classes[:, None]) == 0
    if same.all() or not same.any():
        raise ValueError("y needs at least two classes, and one with at least two rows.")
    Z, counts = standardise(values[rows]), sorted({*COUNTS, n_noise})
    points, names = flatten(Z, column_names(X, Z.shape[1]))
    noise = rng.standard_normal((len(Z), counts[-1]))

    def tell(n_noise: int) -> Story:
        table = np.hstack([Z, noise[:, :n_noise]])
        labels, distances = kmeans_labels(table, n_clusters, random_state=0, n_init=10), pdist(table)
        caption = (
            f"With {count(n_noise, 'noise column')}, the mean distance between rows is "
            f"{distances[same].mean():.1f} within a class and {distances[~same].mean():.1f} across classes. "
            f"K-means scores ARI {cluster_scores(classes, labels)['ari']:z.2f}."
        )
        picture = draw_noise(points, names, labels, distances, same)
        return Story(1, lambda _: Frame(picture, caption))

    knob = widgets.SelectionSlider(
        options=counts, value=n_noise, description="noise columns", layout={"width": "480px"}
    )
    return Stepper("Clusters drowning in noise", tell, {"n_noise": knob})
