"""From a mixed table to features."""

import logging
from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils import check_array
from sklearn.utils.validation import check_is_fitted

from fss3c.tables.cells import canonical, typed
from fss3c.tables.names import find_columns, names_a_class
from fss3c.tables.roles import find_id_column, is_varied_text, misfit, reason_to_leave_out
from fss3c.validation import column_names, name_some

MAX_CATEGORIES = 20
RARE = 0.01  # once standardised, the column of a rarer category would make its rows outliers


class TableEncoder(TransformerMixin, BaseEstimator):
    """Turn a table of numbers, categories, dates and gaps into finite numbers, one row for each row.

    IDs, names, free text, constant columns and columns named like classes are left out. Categories become
    0/1 columns, dates become years with a fraction, and gaps are filled. Nothing is scaled.

    Parameters
    ----------
    ignore : column names to leave out
    use : column names to make features of, even if they look like IDs or classes
    id_column : the column that names the rows; found if it is not given
    verbose : whether `fit` says on standard error what it did with the columns

    Attributes
    ----------
    notes_ : dict, from each column that was not used just as it is, to what was done with it
    columns_ : list of the columns that became features
    id_column_ : the column that names the rows, or None

    Examples
    --------
    >>> table = pd.DataFrame({"id": ["a", "b", "c"], "kg": [1, None, 5], "ripe": ["no", "yes", "no"]})
    >>> encoder = TableEncoder(verbose=False)
    >>> encoder.fit_transform(table)
        kg  ripe=yes
    a  1.0       0.0
    b  3.0       1.0
    c  5.0       0.0
    >>> print(encoder.report())
    id: names the rows, and is no feature.
    kg: 1 gap filled with the median.
    ripe: 2 categories, as one 0/1 column.
    """

    def __init__(self, ignore: Any = (), use: Any = (), id_column: Any = None, verbose: bool = True) -> None:
        self.ignore = ignore
        self.use = use
        self.id_column = id_column
        self.verbose = verbose

    def fit(self, X: Any, y: Any = None) -> "TableEncoder":
        """Decide what to do with each column of X, a DataFrame or an array. `y` is ignored."""
        table = _as_table(X)
        self.n_features_in_ = table.shape[1]
        if isinstance(X, pd.DataFrame):
            self.feature_names_in_ = column_names(table, table.shape[1])
        ignore, use = set(find_columns(self.ignore, table)), set(find_columns(self.use, table))
        if both := ignore & use:
            raise ValueError(f"{name_some(both)} cannot be both used and ignored.")
        table = _typed(table, table.columns)
        self.id_column_ = find_id_column(table, self.id_column)
        self.notes_: dict[Any, str] = {}
        self.fills_: dict[Any, Any] = {}
        self.categories_: dict[Any, OneHotEncoder] = {}
        self._names: dict[Any, list[str]] = {}
        for position, (name, column) in enumerate(table.items()):
            if name in ignore:
                self.notes_[name] = "left out, as you asked"
            elif name not in use and name == self.id_column_:
                self.notes_[name] = "names the rows, and is no feature"
            elif name not in use and (reason := reason_to_leave_out(column, position)):
                self.notes_[name] = f"left out, as {reason}"
            elif note := self._fit_column(column, name in use):
                self.notes_[name] = note
        self.columns_ = list(self._names)
        if not self.columns_:
            raise ValueError(f"No column is left to cluster on (n_samples={len(table)}). {self.report()}")
        if self.verbose and self.notes_:
            logging.getLogger("fss3c").warning(self.report())
        return self

    def transform(self, X: Any) -> pd.DataFrame:
        """The features, of shape (n_rows, n_features), indexed by the IDs if X has them.

        X needs only the columns that became features, in any order. An unseen category is 0 in every column.
        """
        check_is_fitted(self)
        table = _as_table(X)
        if not isinstance(X, pd.DataFrame):
            if table.shape[1] != self.n_features_in_:
                raise ValueError(
                    f"X has {table.shape[1]} features, but TableEncoder is expecting "
                    f"{self.n_features_in_} features as input."
                )
            table.columns = getattr(self, "feature_names_in_", table.columns)
        if missing := [name for name in self.columns_ if name not in table]:
            raise ValueError(f"The table lacks {name_some(missing)}, which the encoder was fitted on.")
        index = table.index
        if self.id_column_ in table and table[self.id_column_].dtype.kind == "O":
            index = pd.Index(table[self.id_column_].to_numpy())
        table = _typed(table, [name for name in self.columns_ if name not in self.categories_])
        names = self.get_feature_names_out()
        features, at = np.empty((len(names), len(table))), 0
        for name, column in table[self.columns_].items():
            block = features[at : at + len(self._names[name])]
            block[:] = self._encode(column)
            at += len(block)
        return pd.DataFrame(features.T, index, names, copy=False)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray:
        check_is_fitted(self)
        return np.array([name for names in self._names.values() for name in names], dtype=object)

    def report(self) -> str:
        """What was done, a line for each column. Columns that were treated alike share a line."""
        alike = defaultdict(list)
        for name, note in self.notes_.items():
            alike[note].append(str(name))
        return "\n".join(f"{', '.join(names)}: {note}." for note, names in alike.items())

    def _fit_column(self, column: pd.Series, insist: bool) -> str:
        """Learn how to encode a column. Returns the note on it."""
        if column.dtype.kind == "O":
            if problem := misfit(column):
                raise ValueError(problem)
            if not (insist and is_varied_text(column) and pd.to_numeric(column, "coerce").notna().any()):
                return self._fit_categories(column, insist)
        if column.dtype.kind == "b":
            return self._fit_categories(column, insist)
        values = _as_floats(column)
        known = values[np.isfinite(values)]
        self.fills_[column.name] = np.median(known) if len(known) else 0.0
        is_dates = column.dtype.kind == "M"
        self._names[column.name] = [f"{column.name} (year)" if is_dates else str(column.name)]
        notes = ["dates, as years with a fraction"] if is_dates else []
        if insist and names_a_class(column.name):
            notes.append("used, as you asked")
        elif len(known) > 20 and not is_dates and _has_few_whole_values(known):
            notes.append("a few whole numbers, used as they are (leave out any that holds the answer)")
        if gaps := len(values) - len(known):
            notes.append(
                f"{_gaps(gaps)}{' (or infinite)' * np.isinf(values).any().item()} filled with the median"
            )
        return "; ".join(notes)

    def _fit_categories(self, column: pd.Series, insist: bool) -> str:
        spelt = column.astype(object).value_counts(sort=False).rename(index=str)
        groups = spelt.sort_values(ascending=False, kind="stable").reset_index().set_axis(["as", "n"], axis=1)
        counts = groups.groupby(groups["as"].map(canonical)).agg({"as": "first", "n": "sum"})
        gaps = len(column) - counts["n"].sum()
        ticked = len(counts) == 1  # a column such as "x" or nothing: here a gap is the other answer
        common = counts[counts["n"] >= (1 if insist or len(counts) <= 2 else RARE * len(column))]
        kept = common.nlargest(MAX_CATEGORIES, "n").sort_index().iloc[int(len(counts) == 2) :]
        if kept.empty:
            return f"left out, as none of its {len(counts)} values is common"
        self.fills_[column.name] = "" if ticked else counts["n"].idxmax()
        self.categories_[column.name] = OneHotEncoder(handle_unknown="ignore", sparse_output=False).fit(
            kept.index.to_numpy(object)[:, None]
        )
        self._names[column.name] = [f"{column.name}={value}" for value in kept["as"]]
        columns = "one 0/1 column" if len(kept) == 1 else "0/1 columns"
        notes = [f"{len(counts) + (ticked and gaps > 0)} categories, as {columns}"]
        if len(counts) > max(len(kept), 2):
            notes[0] += f" for the {len(kept)} commonest"
        if merged := [value for value in groups["as"] if value != counts.at[canonical(value), "as"]]:
            notes.append(f"{merged[0]!r} counts as {counts.at[canonical(merged[0]), 'as']!r}")
        if gaps and not ticked:
            notes.append(f"{_gaps(gaps)} filled with the commonest")
        return "; ".join(notes)

    def _encode(self, column: pd.Series) -> NDArray:
        """A column's features, of shape (n_features, n_rows) or (n_rows,)."""
        fill = self.fills_[column.name]
        if column.name in self.categories_:
            codes, values = pd.factorize(column)
            spellings = [canonical(value) or fill for value in values] + [fill]  # a gap's code is -1
            return self.categories_[column.name].transform(np.array(spellings, object)[:, None]).T[:, codes]
        if column.dtype.kind == "O":
            numbers = pd.to_numeric(column, errors="coerce")
            for word in column[numbers.isna() & column.notna()][:1]:
                raise ValueError(
                    misfit(column) or f"The column {column.name} should hold numbers, not {word!r}."
                )
            column = numbers
        values = _as_floats(column)
        return np.where(np.isfinite(values), values, fill)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


def _as_table(X: Any) -> pd.DataFrame:
    if not isinstance(X, pd.DataFrame):
        values = check_array(X, dtype=None, ensure_all_finite=False)
        return pd.DataFrame(values, columns=column_names(values, values.shape[1]))
    if X.empty:
        raise ValueError(f"The table is empty: it has {X.shape[0]} rows and {X.shape[1]} columns.")
    if not X.columns.is_unique:
        raise ValueError(f"Two columns are named {X.columns[X.columns.duplicated()][0]}. Rename one.")
    return X


def _typed(table: pd.DataFrame, names: Any) -> pd.DataFrame:
    """The table, with the numbers and dates that the named columns hold as text turned into values."""
    table, dtypes = table.copy(deep=False), table.dtypes.to_dict()
    for name in names:
        if dtypes[name].kind == "O" and not isinstance(dtypes[name], pd.CategoricalDtype):
            table[name] = typed(table[name])
    return table


def _as_floats(column: pd.Series) -> NDArray:
    if column.dtype.kind == "M":
        column = 1970 + (pd.to_datetime(column, utc=True) - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(
            days=365.2425
        )
    elif column.dtype.kind == "m":
        column = column.dt.total_seconds()
    return column.to_numpy(float, na_value=np.nan)


def _has_few_whole_values(values: NDArray) -> bool:
    return bool(values[0] % 1 == 0 and len(set(values[:200])) <= 10 and len(pd.unique(values)) <= 10)


def _gaps(count: int) -> str:
    return "1 gap" if count == 1 else f"{count} gaps"
