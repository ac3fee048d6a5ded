import pytest
from hypothesis import given
from hypothesis import strategies as st

from fss3c.metrics import cluster_scores


def test_worked_scores():
    scores = cluster_scores(list("aaaabb"), [1, 1, 1, 0, 0, 0])
    assert scores == pytest.approx(
        {"precision": 5 / 6, "recall": 7 / 8, "f1": (6 / 7 + 4 / 5) / 2, "ari": 12 / 37}
    )


def test_a_class_without_a_cluster_scores_zero():
    assert cluster_scores([0, 0, 0, 1], [5] * 4) == pytest.approx(
        {"precision": 3 / 8, "recall": 0.5, "f1": 3 / 7, "ari": 0}
    )


def test_rows_of_unknown_class_are_left_out():
    assert cluster_scores(["a", None, "b"], [0, 2, 1])["f1"] == 1


def test_lengths_must_agree():
    with pytest.raises(ValueError, match="2 rows but labels has 3"):
        cluster_scores([0, 1], [0, 1, 1])


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 3)), min_size=1, max_size=12))
def test_the_order_of_rows_does_not_matter(rows):
    assert cluster_scores(*zip(*rows))["f1"] == pytest.approx(cluster_scores(*zip(*rows[::-1]))["f1"])
