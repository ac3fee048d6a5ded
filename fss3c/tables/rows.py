"""Which lines are rows of the table: not the empty ones, nor the notes and totals at its foot."""

import csv
import re
from itertools import islice

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fss3c.tables.layout import Layout, lines_of, split

_FOOTNOTE = re.compile(r"(source|notes?|exported|generated)\b.*[: ]|[*#†]+ |```", re.IGNORECASE)
_TOTAL = re.compile(r"(grand )?(totals?|sum|summe|gesamt|average|mean):?", re.IGNORECASE)


def find_rows(text: bytes, layout: Layout, lines: pd.DataFrame) -> tuple[NDArray, list[str]]:
    """The positions of the real rows among the parsed `lines`, and the footnotes under them."""
    first = lines.iloc[:, 0]
    no_values = np.flatnonzero(first.isna())
    no_values = no_values[lines.iloc[no_values].isna().all(axis=1)]
    rows = np.delete(np.arange(len(lines)), _written_empty(text, layout, no_values, len(lines)))
    footnotes: list[str] = []
    while len(rows) > 1 and lines.shape[1] > 1 and lines.iloc[rows[-1], 1:].isna().all():
        cell = str(first.iloc[rows[-1]]).strip()
        is_sentence_apart = rows[-1] > rows[-2] + 1 and len(cell.split()) > 3
        if not (_FOOTNOTE.match(cell) or is_sentence_apart) or _FOOTNOTE.match(str(first.iloc[rows[0]])):
            break
        rows, footnotes = rows[:-1], [cell, *footnotes]
    if _may_be_ragged(text, layout, lines, rows):
        _check_widths(text, layout, rows, len(lines))
    return rows, footnotes


def count_totals(table: pd.DataFrame) -> tuple[int, list[str]]:
    """How many of the last rows only add up the others, and what to tell the user.

    A row's name is not enough to drop it, as Total is also a company: its numbers must prove it.
    """
    names = [_total_name(row) for row in table.tail(3).to_numpy(object)[::-1]]
    n_named = [*names, ""].index("")
    n_totals = max(n_named, 1)
    numbers = table.select_dtypes("number").iloc[:, :8]
    above, below = numbers.iloc[:-n_totals], numbers.iloc[-n_totals:]
    enough = len(above) > (1 if n_named else 5)
    if enough and all(_adds_up(row, above, n_named > 0) for _, row in below.iterrows()):
        which = "row, which adds" if n_totals == 1 else f"{n_totals} rows, which add"
        return n_totals, [f"Skipped the last {which} up the others."]
    kept = f"Kept the row {names[0]!r}, as it does not add up the others. Delete it if it is no real row."
    return 0, [kept] if n_named else []


def _total_name(row: NDArray) -> str:
    return next((cell for cell in row if isinstance(cell, str) and _TOTAL.fullmatch(cell)), "")


@np.errstate(invalid="ignore", over="ignore")
def _adds_up(last: pd.Series, above: pd.DataFrame, is_named: bool) -> bool:
    """Whether most numbers in `last` are their columns' sums or, in a row so named, their means."""
    last = last[last.notna() & (last != 0)]
    above = above[last.index]
    is_sum = np.isclose(last, above.sum(), rtol=1e-3)
    if is_named:
        return (is_sum | np.isclose(last, above.mean(), rtol=1e-3, atol=0.005)).sum() > len(last) / 2
    # In centred or sparse columns a real row may equal a sum, but it is not also larger than all others.
    return is_sum.sum() > max(len(last) / 2, 1) and (is_sum & (last > above.max())).sum() > 1


def _written_empty(text: bytes, layout: Layout, no_values: NDArray, n_lines: int) -> NDArray:
    """Those of the lines without a value that have no text either: NA,NA is a row, though it is all gaps."""
    if not len(no_values):
        return no_values
    lines = text.splitlines()[layout.start :]
    if len(lines) != n_lines:  # a cell spans lines
        lines = ["".join(row).encode() for row in split(lines_of(text), layout.sep)[layout.start :]]
    return no_values[[not lines[row].strip(b' \t"' + layout.sep.encode()) for row in no_values]]


def _may_be_ragged(text: bytes, layout: Layout, lines: pd.DataFrame, rows: NDArray) -> bool:
    """Whether `_check_widths`, which takes longer than parsing, could find a fault."""

    def a_cell_spans_lines(text: bytes) -> bool:
        return b'"' in text and text.count(b"\n", 0, -1) >= layout.start + len(lines)

    # pandas refuses a long line unless it is the first, and a short one leaves a gap in the last column.
    first = split(islice(lines_of(text), layout.start, layout.start + 1), layout.sep)[0]
    if len(first) == lines.shape[1] and not lines.iloc[rows, -1].hasnans:
        return a_cell_spans_lines(text)
    marks = text.translate(None, bytes(set(range(256)) - set(b'"\r\n' + layout.sep.encode())))
    separators = b"".join(marks.replace(b'""', b"").split(b'"')[::2]).splitlines()[layout.start :]
    widths = np.fromiter(map(len, separators), int) + 1
    return a_cell_spans_lines(marks) or len(widths) != len(lines) or (widths[rows] != lines.shape[1]).any()


def _check_widths(text: bytes, layout: Layout, rows: NDArray, n_lines: int) -> None:
    """pandas pads a short row in silence, which would put its cells under the wrong names."""
    named = max((at + 1 for at, name in enumerate(layout.names) if name), default=len(layout.names))
    # A quote left open swallows the lines after it: be strict if a cell spans lines.
    strict = text.count(b"\n") > layout.start + n_lines
    lines = (line.rstrip() for line in lines_of(text)) if layout.sep == " " else lines_of(text)
    reader = csv.reader(lines, delimiter=layout.sep, skipinitialspace=True, strict=strict)
    real = set((rows + layout.start).tolist())
    try:
        for at, cells in enumerate(reader):
            if at in real and (len(cells) < named or len(cells) > len(layout.names)):
                count = "1 cell" if len(cells) == 1 else f"{len(cells)} cells"
                raise ValueError(
                    f"line {reader.line_num} has {count}, but the table has {named} columns. "
                    "Mend that line, or set the options sep and header."
                )
    except csv.Error:
        raise ValueError(f"a quotation mark before line {reader.line_num + 1} is not closed.") from None
