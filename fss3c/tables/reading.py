"""Reading CSV, TSV and xlsx files as people save them."""

import csv
import logging
import re
import warnings
from collections import Counter
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np
import pandas as pd
from charset_normalizer import from_bytes
from numpy.typing import NDArray

from fss3c.tables.cells import GAPS, readings, typed
from fss3c.tables.layout import Layout, find_layout, lines_of
from fss3c.tables.names import names_a_class
from fss3c.validation import name_some

MAX_BYTES = 2_000_000_000
MAX_XLSX_BYTES = 400_000_000  # unpacked: about ten million cells
ENCODINGS = ["utf_8", "utf_16", "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp932", "cp949", "gb18030"]

_TOTAL = re.compile(r"(grand |sub)?(totals?|sum|summe|gesamt|average|mean)( \w+)?:?", re.IGNORECASE)
_FOOTNOTE = re.compile(r"[*#†`]|(source|notes?|exported|generated)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Source:
    """A file's content as UTF-8 `text`. For a workbook, `sheet` holds the same cells with their types."""

    text: bytes = field(repr=False)
    sheet: pd.DataFrame | None = field(repr=False)
    notes: list[str]


@dataclass(frozen=True)
class TableFile:
    """A table, with what was noticed on reading it. `rows` and `columns` say where it is in `source`."""

    table: pd.DataFrame
    notes: list[str]
    source: Source
    layout: Layout
    rows: NDArray
    columns: NDArray

    def cells(self) -> pd.DataFrame:
        """The table as it was written: 007 stays 007 and NA stays NA."""
        if self.source.sheet is None:
            cells = _parse(self.source.text, self.layout, dtype=object, na_filter=False)
        else:
            cells = self.source.sheet.iloc[self.layout.start :]
        written = [self.layout.names[column] for column in self.columns]
        names = self.table.columns if self.layout.header is None else written
        return cells.iloc[self.rows, self.columns].set_axis(names, axis=1).reset_index(drop=True)


def read_table(
    path: str | Path,
    *,
    sep: str | None = None,
    decimal: str | None = None,
    header: Any = "infer",
    encoding: str | None = None,
    sheet: str | int | None = None,
    dayfirst: bool | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV or xlsx file. Numbers and dates become numbers and dates; codes such as 007 stay text.

    Whatever is skipped, such as a title or a totals row, is said on standard error.

    Parameters
    ----------
    sep, decimal, encoding : str
        The separator, the decimal mark and the text encoding. Each is found if it is not given.
    header : int, None or "infer"
        The line that holds the column names, counted from 0, or None if there is none.
    sheet : str or int
        A workbook's sheet, by name or by position. The default is the first.
    dayfirst : bool
        Whether 01/02/2024 is in February. Needed only if no date in the column settles it.

    Examples
    --------
    >>> from fss3c.datasets.penguins import penguins_file
    >>> read_table(penguins_file()).shape
    (344, 17)
    """
    file = open_table(
        path, sep=sep, decimal=decimal, header=header, encoding=encoding, sheet=sheet, dayfirst=dayfirst
    )
    for note in file.notes:
        logging.getLogger("fss3c").warning(note)
    return file.table


def open_table(
    path: str | Path,
    *,
    sep: str | None = None,
    decimal: str | None = None,
    header: Any = "infer",
    encoding: str | None = None,
    sheet: str | int | None = None,
    dayfirst: bool | None = None,
) -> TableFile:
    """`read_table`, with the notes and the cells as they were written."""
    sep = "\t" if sep in (r"\t", "tab") else sep
    if sep is not None and len(sep) != 1:
        raise ValueError(f"sep must be one character, such as ';' or ' ', but is {sep!r}.")
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', but is {decimal!r}.")
    if header not in ("infer", None) and not (isinstance(header, int) and header >= 0):
        raise ValueError(f"header must be a line of the file, or None, but is {header!r}.")
    try:
        source = read_source(path, encoding, sheet)
        if source.sheet is not None:
            sep = ","
        return _read(source, find_layout(source.text, sep, decimal, header), dayfirst)
    except (ValueError, csv.Error) as error:
        cause = str(error).removeprefix("Error tokenizing data. C error: ").strip()
        raise ValueError(f"Cannot read {Path(path).name}: {cause}") from None


def read_source(path: str | Path, encoding: str | None = None, sheet: str | int | None = None) -> Source:
    """The text of a file. A workbook becomes CSV, so that one reader serves both."""
    path = Path(path).expanduser()
    _check_size(path.stat().st_size, MAX_BYTES)
    raw = path.read_bytes()
    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _read_workbook(raw, sheet)
    if sheet is not None:
        raise ValueError("only an xlsx file has sheets.")
    match = from_bytes(raw, cp_isolation=[encoding] if encoding else ENCODINGS).best()
    if match is None:
        raise ValueError(f"it is not {encoding or 'CSV, TSV or xlsx'} text. Save it as CSV UTF-8.")
    guessed = not encoding and not match.encoding.startswith("utf")
    notes = [f"Read as {match.encoding}. If letters look wrong, set the option encoding."] if guessed else []
    return Source(str(match).encode(), None, notes)


def _read_workbook(raw: bytes, sheet: str | int | None) -> Source:
    try:
        _check_size(sum(part.file_size for part in ZipFile(BytesIO(raw)).infolist()), MAX_XLSX_BYTES)
        book = pd.ExcelFile(BytesIO(raw), engine="openpyxl")
    except (BadZipFile, KeyError, OSError):
        raise ValueError("it is damaged, locked or no xlsx workbook. Save it again as xlsx or CSV.") from None
    with book:
        names = book.sheet_names
        if sheet not in (None, *names, *range(len(names))):
            raise ValueError(f"it has no sheet {sheet!r}, only {name_some(names)}.")
        cells = pd.read_excel(book, sheet or 0, header=None, dtype=object, na_filter=False)
    choice = f"Read the first of the sheets {name_some(names)}. The option sheet picks another."
    if cells.empty:
        raise ValueError(f"the sheet is empty. The option sheet picks one of {name_some(names)}.")
    notes = [choice] if sheet is None and len(names) > 1 else []
    return Source(cells.to_csv(header=False, index=False).encode(), cells, notes)


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise ValueError(
            f"it holds {size / 1e6:,.0f} MB, and the limit is {limit / 1e6:,.0f} MB. Cluster a sample of it."
        )


def _parse(text: bytes, layout: Layout, **options: Any) -> pd.DataFrame:
    """One row for each row of the file from `layout.start` on, empty ones too."""
    with warnings.catch_warnings():
        # `typed` deals with mixed columns, and `_find_rows` with rows that are too long.
        warnings.simplefilter("ignore", (pd.errors.DtypeWarning, pd.errors.ParserWarning))
        return pd.read_csv(
            BytesIO(text),
            sep=layout.sep,
            skiprows=layout.start,
            names=range(len(layout.names)),
            index_col=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            **options,
        )


def _read(source: Source, layout: Layout, dayfirst: bool | None) -> TableFile:
    as_text = dict.fromkeys(layout.as_text, object) or None
    table = _parse(
        source.text, layout, decimal=layout.decimal, dtype=as_text, na_values=GAPS, keep_default_na=False
    )
    notes = source.notes + [f"Skipped above the rows: {line[:60]!r}." for line in layout.skipped]
    rows, footers = _find_rows(source.text, layout, table)
    notes += [f"Skipped below the rows: {line[:60]!r}." for line in footers]
    if not len(rows):
        raise ValueError("it has no rows under its header.")
    if len(rows) < len(table):
        table = table.iloc[rows].reset_index(drop=True)
    for position, dtype in enumerate(table.dtypes):
        if dtype.kind == "O":
            table[position] = typed(table[position], layout.decimal, dayfirst)
    if _ends_in_sums(table):
        notes.append("Skipped the last row, which holds the sums of the others.")
        table, rows = table.iloc[:-1], rows[:-1]
    unnamed = [position for position, name in enumerate(layout.names) if not name]
    table = table.drop(columns=table[unnamed].columns[table[unnamed].isna().all()])
    names, remarks = _name_columns(table, layout)
    return TableFile(
        table.set_axis(names, axis=1), notes + remarks, source, layout, rows, table.columns.to_numpy()
    )


def _find_rows(text: bytes, layout: Layout, table: pd.DataFrame) -> tuple[NDArray, list[str]]:
    """The positions of the real rows, and the text of the totals and footnotes under them."""
    widths, used = _count_cells(text, layout, table)
    width = len(layout.names)
    rows = np.flatnonzero(used)
    footers: list[str] = []
    while len(rows) > 1:
        last = rows[-1]
        cells = [str(cell).strip() for cell in table.iloc[last].dropna()]
        set_apart = widths[last] < width or not used[last - 1]
        lone_text = len(cells) == 1 < width and not readings(cells[0])
        if not cells or not (
            _TOTAL.fullmatch(cells[0]) or lone_text and (set_apart or _FOOTNOTE.match(cells[0]))
        ):
            break
        if table.iloc[rows[:-1][-1000:], 0].eq(cells[0]).any():  # a value like any other, such as "average"
            break
        rows, footers = rows[:-1], [" ".join(cells), *footers]
    named = max((at + 1 for at, name in enumerate(layout.names) if name), default=width)
    for row in rows[(widths[rows] < named) | (used[rows] > width)][:1]:
        raise ValueError(
            f"line {layout.start + row + 1} has {widths[row]} cells, but the table has {named} columns. "
            "Mend that line, or set the options sep and header."
        )
    return rows, footers


def _count_cells(text: bytes, layout: Layout, table: pd.DataFrame) -> tuple[NDArray, NDArray]:
    """For each row, how many cells it has, and how many up to the last that is not empty.

    pandas pads a short row in silence, which would put its cells under the wrong names.
    """
    sep = layout.sep
    if b'"' in text or sep == " ":
        # A quote left open swallows the lines after it: be strict if a cell spans lines.
        spans_lines = text.count(b"\n") > layout.start + len(table)
        lines = (line.rstrip() for line in lines_of(text)) if sep == " " else lines_of(text)
        reader = csv.reader(lines, delimiter=sep, skipinitialspace=True, strict=spans_lines)
        try:
            counts = [(len(row), _used(row)) for row in reader]
        except csv.Error:
            raise ValueError(f"a quotation mark before line {reader.line_num + 1} is not closed.") from None
    else:
        byte, padding = sep.encode(), sep.encode() + b" \t"
        counts = [
            (line.count(byte) + 1, (kept := line.rstrip(padding)).count(byte) + bool(kept))
            for line in text.splitlines()
        ]
    widths, used = np.array(counts[layout.start :]).T
    return widths, used


def _used(row: list[str]) -> int:
    while row and not row[-1].strip():
        row.pop()
    return len(row)


def _ends_in_sums(table: pd.DataFrame) -> bool:
    numbers = table.select_dtypes("number").iloc[:, :20].replace([np.inf, -np.inf], np.nan)
    last = numbers.iloc[-1].to_numpy(float)
    telling = np.nan_to_num(last) != 0
    is_sum = np.isclose(last, numbers.iloc[:-1].sum(), rtol=1e-3) & (
        np.abs(last) > numbers.iloc[:-1].abs().max()
    )
    return len(table) > 5 and is_sum.sum() > max(telling.sum() / 2, 1)


def _name_columns(table: pd.DataFrame, layout: Layout) -> tuple[list[str], list[str]]:
    """A different name for each column, and remarks on the names that are ours."""
    names = [" ".join(layout.names[position].split()) or f"x{position}" for position in table.columns]
    remarks = []
    if layout.header is None:
        remarks.append(
            "Found no header, so the columns are named x0, x1, ... The option header overrules this."
        )
        first, last = table.iloc[:, 0], table.iloc[:, -1]
        if len(names) > 2 and _could_be_classes(last):
            names[-1] = "class"
        elif len(names) > 2 and _could_be_classes(first) and (first.dtype.kind == "O" or _is_grouped(first)):
            names[0] = "class"
        if any(map(names_a_class, names)):
            remarks.append(
                f"The {'last' if names[-1] == 'class' else 'first'} column is named class: it looks like one."
            )
    seen: Counter[str] = Counter()
    taken = set(names)
    for position, name in enumerate(names):
        seen[name] += 1
        if seen[name] > 1:
            names[position] = unused_name(name, taken)
            taken.add(names[position])
            remarks.append(f"Two columns are named {name}: the later one is now {names[position]}.")
    return names, remarks


def unused_name(name: str, taken: set[str]) -> str:
    """`name`, or else the first of name_2, name_3, ... that is not taken."""
    choices = (name if number == 1 else f"{name}_{number}" for number in range(1, len(taken) + 2))
    return next(choice for choice in choices if choice not in taken)


def _could_be_classes(column: pd.Series) -> bool:
    values = column.dropna().unique()
    whole = column.dtype.kind != "f" or (np.round(values) == values).all()
    return 1 < len(values) <= min(30, len(column) / 2) and bool(whole)


def _is_grouped(column: pd.Series) -> bool:
    return column.is_monotonic_increasing
