"""Which columns are no features: IDs, classes, free text, and those that could not be read."""

from typing import Any

import numpy as np
import pandas as pd

from fss3c.tables.cells import is_date, is_gap, readings
from fss3c.tables.names import find_columns, names_a_class, names_an_id, words

MANY = 20  # more values than categories usually have


def find_id_column(table: pd.DataFrame, given: Any = None) -> Any:
    """The column that names the rows, or None. It has a different value in every row."""
    if given is not None:
        return find_columns([given], table)[0]
    named = sorted(filter(names_an_id, table.columns), key=lambda name: "id" not in words(name))
    text = [name for name, dtype in table.dtypes.items() if dtype.kind == "O"][:1]
    for name in named + text:
        column = table[name]
        all_differ = _is_discrete(column) and column.is_unique and column.notna().all()
        if all_differ and (name in named or not misfit(column)):
            return name
    return None


def reason_to_leave_out(column: pd.Series, position: int) -> str:
    """Why the column should be no feature unless the user insists, or "" if it should be one."""
    is_text = column.dtype.kind == "O"
    if names_a_class(column.name) and (_is_discrete(column) or words(column.name) in (["target"], ["label"])):
        return "it looks like the answer"
    if names_an_id(column.name) and _is_discrete(column):
        return "it looks like an ID"
    if column.dtype.kind in "iuf":
        values = column.to_numpy(float, na_value=np.nan)
        known = values[np.isfinite(values)]
        if not len(known) or known.min() == known.max():
            return "it never varies" if len(known) else "it is empty"
        return (
            "it looks like a row number or an ID" if _numbers_the_rows(values, column.name, position) else ""
        )
    n_values, n_known = column.nunique(), column.count()
    if n_values == 0 or n_values == 1 and (n_known == len(column) or not is_text):
        return "it never varies" if n_known else "it is empty"
    if not is_text or misfit(column):
        return ""
    if n_values > 1 and n_known < len(column) / 2:
        return "it is mostly empty"
    return "it holds names, codes or free text" if is_varied_text(column) else ""


def is_varied_text(column: pd.Series) -> bool:
    """Whether most cells have a value of their own."""
    return column.nunique() > min(max(MANY, column.count() / 2), max(column.count() - 1, 2))


def misfit(column: pd.Series) -> str:
    """What kept a text column of numbers or dates from being read as such, or "" if it is really text."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return ""
    sample = [text for text in map(str, column.iloc[:: 1 + len(column) // 200].dropna()) if not is_gap(text)]
    for kind, fits in (("dates", is_date), ("numbers", readings)):
        if sum(bool(fits(text)) for text in sample) <= len(sample) / 2:
            continue
        counts = column.value_counts(sort=False).rename(index=str)
        odd = [text for text in counts.index if not (is_gap(text) or fits(text))]
        start = f"The column {column.name} holds {kind}, but"
        if odd and (len(counts) > MANY or counts[odd].sum() <= max(1, len(column) / 20)):  # else: 1, 2, "3+"
            row = np.flatnonzero(column.astype(str) == odd[0])[0]
            return (
                f"{start} row {row} (from 0) has {odd[0]!r}. Mend or empty that cell, or ignore the column."
            )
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


def _is_discrete(column: pd.Series) -> bool:
    """Text or whole numbers, as IDs and classes are and measurements seldom are."""
    if column.dtype.kind != "f":
        return column.dtype.kind != "M"
    values = column.dropna()
    return bool((values.round() == values).all())


def _numbers_the_rows(values: np.ndarray, name: Any, position: int) -> bool:
    """Whole numbers, all different, that leave no number out, or come first and are sorted or unnamed."""
    if (
        len(values) < 10
        or (np.round(values[:10]) != values[:10]).any()
        or len(set(values[:50])) < len(values[:50])
    ):
        return False
    if not np.isfinite(values).all() or (np.round(values) != values).any() or not pd.Index(values).is_unique:
        return False
    leads = position == 0 and (name == "x0" or bool((np.diff(values) > 0).all()))
    return leads or np.ptp(values) == len(values) - 1
