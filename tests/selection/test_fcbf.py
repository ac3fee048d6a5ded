from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import entropy

from fss3c import FCBF
from fss3c.datasets import load_spambase, make_redundant
from fss3c.selection.fcbf import symmetrical_uncertainty, to_bins

# Quinlan's weather table, by first letters.
WEATHER = pd.DataFrame(
    {
        "outlook": map(ord, "ssorrrossrsoor"),
        "temperature": map(ord, "hhhmcccmcmmmhm"),
        "humidity": map(ord, "hhhhnnnhnnnhnh"),
        "windy": map(ord, "ftfffttfffttft"),
    }
)
PLAY = list("nnyyynynyyyyyn")


def naive_su(a, b):
    h_a, h_b, h_both = (entropy(list(Counter(values).values())) for values in (a, b, zip(a, b)))
    return 2 * (h_a + h_b - h_both) / (h_a + h_b) if h_a + h_b else 0


def test_weather_table():
    selector = FCBF().fit(WEATHER, PLAY)
    assert selector.scores_ == pytest.approx([0.196013, 0.023407, 0.156508, 0.049989], abs=1e-6)
    assert WEATHER.columns[selector.best_columns(None)].tolist() == ["outlook", "humidity", "windy"]
    assert selector.explain().loc["temperature", "reason"] == "redundant with outlook: SU 0.15 >= 0.02"


def test_delta_and_n_features_show_in_the_reasons():
    assert FCBF(delta=0.1).fit(WEATHER, PLAY).explain().loc["windy", "reason"] == "irrelevant: SU 0.05 <= 0.1"
    assert "not among the best 2" in FCBF(n_features=2).fit(WEATHER, PLAY).explain().loc["windy", "reason"]
    padded = FCBF(n_features=4).fit(WEATHER, PLAY).explain()
    assert padded.loc["temperature", "reason"].startswith("added to make up 4, though redundant")


def test_su_agrees_with_weka():
    """Weka 3.6.14, SymmetricalUncertAttributeEval."""
    rng = np.random.default_rng(7)
    y = rng.integers(3, size=90)
    X = np.column_stack(
        [np.where(rng.random(90) < p, y, rng.integers(5, size=90)) for p in (0.8, 0.5, 0.2, 0)]
    )
    assert FCBF().fit(X, y).scores_ == pytest.approx([0.5165, 0.2837, 0.0495, 0.0319], abs=5e-5)


@pytest.mark.parametrize(
    "seed, kept", [(0, [11, 7, 10, 5, 3, 8]), (1, [9, 8, 4, 7, 11, 3, 2]), (2, [11, 5, 10, 9, 8, 2, 7, 3])]
)
def test_selection_agrees_with_the_fcbf_package(seed, kept):
    """The columns that fcbf 0.1.2 keeps, in its order."""
    rng = np.random.default_rng(seed)
    y = rng.integers(3, size=120)
    X = np.column_stack(
        [np.where(rng.random(120) < p, y, rng.integers(4, size=120)) for p in rng.random(12) * 0.6]
    )
    X = np.hstack([X, np.where(rng.random((120, 12)) < 0.7, X, rng.integers(4, size=(120, 12)))])
    assert FCBF().fit(X, y).best_columns(None).tolist() == kept


@given(arrays(int, (12, 6), elements=st.integers(0, 3), fill=st.nothing()))
def test_against_the_naive_filter(X):
    X[:2, 0], y = (0, 1), np.arange(12) % 3
    relevance = [naive_su(column, y) for column in X.T]
    assert symmetrical_uncertainty(X.T, y) == pytest.approx(relevance, abs=1e-9)
    selector, kept = FCBF().fit(X, y), []
    assert (np.diff(selector.scores_[selector.ranking_]) <= 0).all()
    for q in selector.ranking_:
        if relevance[q] > 1e-9 and all(naive_su(X[:, p], X[:, q]) < relevance[q] - 1e-9 for p in kept):
            kept.append(q)
    assert selector.best_columns(None).tolist() == kept


def test_bins():
    assert np.bincount(to_bins(np.arange(100.0))).tolist() == [20] * 5
    assert to_bins(np.array([7] * 50 + [-1, 0, 8, 9]))[-5:].tolist() == [2, 0, 1, 3, 4]
    assert all(to_bins(column).max() > 0 for column in load_spambase()[0].to_numpy().T)


@given(st.lists(st.integers(1, 30), min_size=2, max_size=12))
def test_a_heavy_value_has_its_own_bin_and_no_varying_column_has_one_bin(counts):
    column = np.repeat(np.arange(len(counts)), counts)
    bins = to_bins(column)
    assert bins.max() > 0
    for value in np.flatnonzero(5 * np.array(counts) >= len(column)):
        assert set(column[bins == bins[column == value][0]]) == {value}


@pytest.mark.parametrize("seed", range(5))
def test_planted_columns_rank_first_and_one_of_each_set_is_kept(seed):
    X, y = make_redundant(n_informative=3, n_copies=2, random_state=seed)
    selector = FCBF().fit(X, y)
    assert sorted(selector.ranking_[:9]) == list(range(9))
    assert [selector.get_support()[copies].sum() for copies in X.attrs["copies"]] == [1, 1, 1]


def test_outlying_rows_do_not_become_the_stand_in_classes():
    X, y = load_spambase()
    assert np.corrcoef(FCBF(random_state=0).fit(X).scores_, FCBF().fit(X, y).scores_)[0, 1] > 0.6


@pytest.mark.parametrize(
    "y, message",
    [
        (["a"] * 14, "only one class"),
        (np.linspace(0, 1, 14), "continuous"),
        ([None, *PLAY[1:]], "no class for 1 rows"),
        (PLAY[1:], "14 rows but y has 13"),
    ],
)
def test_bad_classes(y, message):
    with pytest.raises(ValueError, match=message):
        FCBF().fit(WEATHER, y)
