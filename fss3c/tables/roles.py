"""Which columns are no features: IDs, classes, free text, and those that could not be read."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fss3c.tables.cells import is_date, is_gap, readings
from fss3c.tables.names import find_columns, names_a_class, names_a_number, names_an_id, words

MANY = 20  # more values than categories usually have
MOST_CLASSES = 50


def find_id_column(table: pd.DataFrame, given: Any = None) -> Any:
    """The column that names the rows, or None. It has a different value in every row."""
    if given is not None:
        return find_columns([given], table)[0]
    named = [name for name in table if names_an_id(name) or names_a_number(name)]
    named.sort(key=lambda name: "id" not in words(name))
    text = [name for name, dtype in table.dtypes.items() if dtype.kind == "O"][:1]
    for name in named + text:
        column = table[name]
        if _all_differ(column) and _is_discrete(column) and (name in named or not misfit(column)):
            return name
    return None


def find_unnamed_classes(table: pd.DataFrame) -> int | None:
    """Where a table with no header keeps its classes: in the last column, or else in the first.

    A column with the same values as its neighbour is just one more answer of a survey, or one more pixel.
    """
    if table.shape[1] < 3:
        return None
    for position, inner in ((-1, -2), (0, 1)):
        column = table.iloc[:, position]
        values = set(column.dropna().unique())
        are_few = 1 < len(values) <= min(30, len(column) / 2) and _is_discrete(column)
        usual = position == -1 or column.dtype.kind == "O" or column.is_monotonic_increasing
        if are_few and usual and values != set(table.iloc[:, inner].dropna().unique()):
            return position
    return None


def reason_to_leave_out(column: pd.Series, columns: pd.Index) -> str:
    """Why one of the `columns` should be no feature unless the user insists, or "" if it should be one."""
    if _holds_classes(column, columns):
        return "it looks like the answer"
    if names_an_id(column.name) and _is_discrete(column):
        return "it looks like an ID"
    if names_a_number(column.name) and _is_discrete(column) and column.nunique() > min(MANY, len(column) / 2):
        return "it looks like an ID"
    if column.dtype.kind in "iuf" and _numbers_the_rows(column, column.name == columns[0]):
        return "it looks like a row number or an ID"
    if column.dtype.kind == "O" and is_varied_text(column) and not misfit(column):
        return "it holds names, codes or free text"
    return ""


def is_varied_text(column: pd.Series) -> bool:
    """Whether most cells have a value of their own."""
    sample = column.iloc[:: 1 + len(column) // 5000].dropna()
    return sample.nunique() > min(max(MANY, len(sample) / 2), max(len(sample) - 1, 2))


def are_whole(values: NDArray) -> bool:
    """Whether all the numbers are whole, gaps aside. Measurements show at once that they are not."""
    return not any((np.floor(part) < part).any() for part in (values[:10], values))


def misfit(column: pd.Series) -> str:
    """What kept a text column of numbers or dates from being read as such, or "" if it is really text."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return ""
    sample = [text for text in map(str, column.iloc[:: 1 + len(column) // 100].dropna()) if not is_gap(text)]
    for kind, fits in (("dates", is_date), ("numbers", readings)):
        if sum(bool(fits(text)) for text in sample) <= len(sample) / 2:
            continue
        counts = column.value_counts(sort=False).rename(index=str)
        odd = [text for text in counts.index if not (is_gap(text) or fits(text))]
        start = f"The column {column.name} holds {kind}, but"
        if odd and (len(counts) > MANY or counts[odd].sum() <= max(1, len(column) / 20)):  # else: 1, 2, "3+"
            row = np.flatnonzero(column.astype(str) == odd[0])[0]
            other_way = "ignore the column" if row else "set the option header if that row holds names"
            return f"{start} row {row} (from 0) has {odd[0]!r}. Mend or empty that cell, or {other_way}."
        if not odd and kind == "dates":
            return (
                f"{start} it is not clear which part of {sample[0]!r} is the day. "
                "Set the option dayfirst, write dates as 2024-01-31, or ignore the column."
            )
        styles = {_style(text): text for text in counts.index if fits(text)} if kind == "numbers" else {}
        unlike = [text for (marks, _), text in styles.items() if len(marks) == 1] + list(styles.values())
        if not odd and len(styles) > 1:
            first, second = list(dict.fromkeys(unlike))[:2]
            return f"{start} written in different ways, such as {first!r} and {second!r}. Make them agree."
    return ""


def _style(text: str) -> tuple[str, str]:
    """The decimal marks under which a cell is a number, and its unit."""
    found = readings(text)
    return "".join(found), next(iter(found.values()))[1]


def _holds_classes(column: pd.Series, columns: pd.Index) -> bool:
    if not names_a_class(column.name) or column.name in ("y", "Y") and ("x" in columns or "X" in columns):
        return False
    if column.dtype.kind == "O" or words(column.name) in (["class"], ["target"], ["label"]):
        return True
    return _is_discrete(column) and column.nunique() <= MOST_CLASSES


def _all_differ(column: pd.Series) -> bool:
    start = np.asarray(column)[:100].tolist()  # a repeat usually shows early
    return len(set(start)) == len(start) and column.is_unique and not column.hasnans


def _is_discrete(column: pd.Series) -> bool:
    """Text or whole numbers, as IDs and classes are and measurements seldom are."""
    if column.dtype.kind == "f":
        return are_whole(column.to_numpy(float, na_value=np.nan))
    return column.dtype.kind != "M"


def _numbers_the_rows(column: pd.Series, is_first: bool) -> bool:
    """Whole numbers, all different, that count the rows or stand unnamed in the first column."""
    if len(column) < 10 or not _is_discrete(column) or not _all_differ(column):
        return False
    is_sorted, leave_none_out = column.is_monotonic_increasing, column.max() - column.min() == len(column) - 1
    if column.name == "x0" and (is_sorted or len(column) >= 100):  # so many counts seldom all differ
        return True
    return bool(leave_none_out and (is_first or is_sorted))
