"""What all selectors share."""

from abc import abstractmethod
from numbers import Integral

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import check_scalar
from sklearn.utils.validation import check_is_fitted


class Selector(SelectorMixin, BaseEstimator):
    """A scikit-learn selector that can explain itself.

    A subclass's `fit` calls `check_table` and `_check_n_features`, and sets `scores_`. It also says which
    columns it would keep for any count (`best_columns`) and why (`_reason`).
    """

    n_features: int | None
    scores_: NDArray
    column_names_: NDArray

    @abstractmethod
    def best_columns(self, n_features: int | None) -> NDArray[np.intp]:
        """Positions of the columns to keep, at most `n_features`; None leaves the count to the selector.

        `FSS3C` tries several counts on one fit through this.
        """

    @abstractmethod
    def _reason(self, column: int, kept: bool) -> str:
        """Why the column was kept or dropped, with its numbers."""

    def explain(self) -> pd.DataFrame:
        """One line per column: whether it was `kept`, its `score` and the `reason`."""
        kept = self.get_support()
        reasons = [self._reason(column, is_kept) for column, is_kept in enumerate(kept)]
        index = pd.Index(self.column_names_, name="column")
        return pd.DataFrame({"kept": kept, "score": self.scores_, "reason": reasons}, index=index)

    def _check_n_features(self) -> None:
        if self.n_features is not None:
            check_scalar(self.n_features, "n_features", Integral, min_val=1, max_val=self.n_features_in_)

    def _get_support_mask(self) -> NDArray[np.bool_]:
        check_is_fitted(self)
        return np.isin(np.arange(self.n_features_in_), self.best_columns(self.n_features))


def rank_reason(measure: str, scores: NDArray, ranking: NDArray, column: int) -> str:
    """The reason of a selector that keeps the top of a ranking, which leaves out constant columns."""
    rank = np.flatnonzero(ranking == column)
    return (
        f"{measure} {scores[column]:.4g} ranks {rank[0] + 1} of {len(ranking)}" if len(rank) else "constant"
    )
