"""Finding the table in a file, from its first lines: the separator, the header and the decimal mark."""

import csv
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from io import BytesIO, TextIOWrapper
from itertools import islice, zip_longest
from typing import Any

import numpy as np

from fss3c.tables.cells import LEADING_ZERO, is_gap, readings
from fss3c.tables.names import names_a_class, names_an_id

Rows = list[list[str]]
SEPARATORS = "\t;|,"  # the comma is last: it loses a tie, since it may be a decimal mark


@dataclass(frozen=True)
class Layout:
    """Where the table is. `header` and `start` count the file's rows from 0, empty ones too."""

    sep: str
    decimal: str
    header: int | None
    start: int
    names: list[str]  # one for each column; "" where the file gives none
    as_text: list[int]  # columns that may hold codes such as 007
    skipped: list[str]


def find_layout(text: bytes, sep: str | None, decimal: str | None, header: Any) -> Layout:
    """The layout of UTF-8 `text`. Whatever the user gave is taken as it is."""
    sep = sep or find_separator(text)
    rows = split(_first_lines(text, 0 if header in ("infer", None) else header), sep)
    if not any(map(any, rows)):
        raise ValueError("it is empty.")
    if header == "infer":
        header, start = _find_header(rows)
    elif header is None or header is False:
        header, start = None, 0
    else:
        header = 0 if header is True else header
        start = header + 1
    body = [row for row in rows[start:] if any(row)]
    if not body:
        raise ValueError("it has no rows under its header.")
    width = _usual_width(body)
    names = [""] * width if header is None else rows[header]
    if len(names) == width - 1 and _has_row_names(body):
        names = ["", *names]
    as_text = [
        position
        for position, (name, column) in enumerate(zip(names, zip_longest(*body, fillvalue="")))
        if names_an_id(name) or any(map(LEADING_ZERO.fullmatch, column))
    ]
    skipped = [
        " ".join(filter(None, row)) for at, row in enumerate(rows[:start]) if any(row) and at != header
    ]
    return Layout(sep, decimal or _find_decimal(body, sep), header, start, names, as_text, skipped)


def find_separator(text: bytes) -> str:
    """The separator that cuts most of the first lines into the same number of cells."""
    lines = [line for line in _first_lines(text) if line.strip()]

    def agreement(sep: str) -> float:
        try:
            widths = [len(row) for row in split(lines, sep) if any(row)]
        except csv.Error:  # under the wrong separator, a wide row is one over-long cell
            return 0
        return max(Counter(width for width in widths if width > 1).values(), default=0) / max(len(widths), 1)

    best = max(SEPARATORS, key=agreement)
    return best if agreement(best) > 0.3 or agreement(" ") < 0.9 else " "


def lines_of(text: bytes) -> TextIOWrapper:
    return TextIOWrapper(BytesIO(text), encoding="utf-8", newline="")


def split(lines: Iterable[str], sep: str) -> Rows:
    return [[cell.strip() for cell in row] for row in csv.reader(lines, delimiter=sep, skipinitialspace=True)]


def _first_lines(text: bytes, at_least: int = 0) -> list[str]:
    lines = lines_of(text)
    return list(islice(lines, at_least + 12)) + lines.readlines(30_000)


def _find_header(rows: Rows) -> tuple[int | None, int]:
    """The header is the row with most words above columns of numbers. Returns it and the first data row."""
    rows = [row[:100] + row[100:][-5:] for row in rows]  # enough to tell, however wide the table is
    filled = [sum(map(bool, row)) for row in rows]
    wide = [
        at
        for at, count in enumerate(filled)
        if count > np.percentile([each for each in filled if each], 75) / 2
    ]
    columns = list(zip_longest(*(rows[at] for at in wide[len(wide) // 2 :]), fillvalue=""))
    numeric = [at for at, cells in enumerate(columns) if _count_numbers(cells) > len(_words(cells))]

    def over_numbers(at: int) -> list[str]:
        return [rows[at][column] for column in numeric if column < len(rows[at])]

    def is_data(at: int) -> bool:
        return _count_numbers(over_numbers(at)) > 0 and not _words(over_numbers(at))

    width = _usual_width([rows[at] for at in wide])
    full = [at for at in wide if len(rows[at]) >= width and filled[at] >= np.median(filled[wide[-1] // 2 :])]
    above = range(next(filter(is_data, full), wide[-1] + 1))
    header = max(
        above, key=lambda at: (len(set(_words(over_numbers(at)))), len(set(rows[at]) - {""})), default=None
    )
    if header is not None and _words(over_numbers(header)) and (header in wide or len(rows[header]) == width):
        under = over_numbers(header + 1) if header + 1 in above else []
        has_units = bool(_words(under)) and not _count_numbers(under)
        return header, header + 1 + has_units

    first = next(at for at in wide if len(rows[at]) >= width - 1)
    others = [rows[at] for at in wide if at > first]
    unique = [
        cell for at, cell in enumerate(rows[first]) if all(row[at : at + 1] != [cell] for row in others)
    ]
    if numeric:  # the names may be numbers themselves, such as years
        is_header = any(cell.isalpha() and (names_an_id(cell) or names_a_class(cell)) for cell in unique) or (
            _counts_up(over_numbers(first)) and not any(_counts_up(over_numbers(at)) for at in wide[1:])
        )
    else:
        is_header = len(unique) > len(rows[first]) / 2
    # Only the lines above a header are surely no data: without one, a row may just have many gaps.
    start = next(at for at, row in enumerate(rows) if len(row) >= width and filled[at] > 1 or at == first)
    return (first, first + 1) if is_header else (None, start)


def _find_decimal(rows: Rows, sep: str) -> str:
    cells = [cell for row in rows for cell in row[:200] if "." in cell or "," in cell]
    marks = {cell: list(readings(cell)) for cell in cells[:3000]}
    if votes := Counter(each[0] for each in marks.values() if len(each) == 1):
        return votes.most_common(1)[0][0]
    usual = "," if sep == ";" else "."
    for cell in marks:
        if marks[cell] and usual not in cell:
            point, comma = (f"{number:g}" for number, _ in readings(cell).values())
            raise ValueError(
                f"{cell!r} could be {point} or {comma}. Set the option decimal to '.' or to ',' to say which."
            )
    return usual


def _usual_width(rows: Rows) -> int:
    return Counter(map(len, rows)).most_common(1)[0][0]


def _has_row_names(rows: Rows) -> bool:
    """R writes no name above the row names, so its header is one cell short."""
    firsts = [row[0] for row in rows]
    return len(set(firsts)) == len(rows) and any(row[-1] for row in rows) and "." not in "".join(firsts)


def _words(cells: Iterable[str]) -> list[str]:
    return [cell for cell in cells if not is_gap(cell) and not readings(cell)]


def _count_numbers(cells: Iterable[str]) -> int:
    return sum(bool(readings(cell)) for cell in cells)


def _counts_up(cells: list[str]) -> bool:
    """Whether the cells run evenly upwards, as 0, 1, 2 or 2023, 2024 do."""
    numbers = [int(cell) for cell in cells if cell.isdecimal()]
    steps = set(np.diff(numbers))
    enough = len(numbers) > 2 or min(numbers, default=0) > 1900
    return len(numbers) == len(cells) and enough and len(steps) == 1 and bool(min(steps) > 0)
