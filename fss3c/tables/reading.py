"""Reading CSV, TSV and xlsx files as people save them."""

import csv
import logging
import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any

import pandas as pd
from numpy.typing import NDArray

from fss3c.tables.cells import GAPS, typed
from fss3c.tables.layout import Layout, find_layout, lines_of
from fss3c.tables.names import unused_name
from fss3c.tables.roles import find_unnamed_classes
from fss3c.tables.rows import count_totals, find_rows
from fss3c.tables.source import Source, read_source


@dataclass(frozen=True)
class TableFile:
    """A table, with what was noticed on reading it. `rows` and `columns` say where it is in `source`."""

    table: pd.DataFrame
    notes: list[str]
    source: Source
    layout: Layout
    rows: NDArray
    columns: NDArray

    def written_names(self) -> list[str]:
        if self.layout.header is None:
            return list(self.table.columns)
        return [self.layout.names[column] for column in self.columns]

    def written_rows(self) -> Iterator[list[Any]]:
        """Each row's cells as they were written: 007 stays 007 and NA stays NA."""
        lines: Iterable[list[Any]]
        text, sep = self.source.text, self.layout.sep
        if self.source.sheet is None:
            # Spaces after a separator are kept, unless they would hide the start of a quotation.
            skip = sep == " " or bool(re.search(re.escape(sep.encode()) + b' +"', text))
            lines = csv.reader(lines_of(text), delimiter=sep, skipinitialspace=skip)
        else:
            lines = self.source.sheet.to_numpy().tolist()
        real, columns = set((self.rows + self.layout.start).tolist()), self.columns.tolist()
        for at, cells in enumerate(lines):
            if at in real:
                cells += [""] * (len(self.layout.names) - len(cells))
                yield [cells[column] for column in columns]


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
        A workbook's sheet, by name or by position. The default is the first that holds a table.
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
    if isinstance(header, bool):
        header = 0 if header else None
    try:
        source = read_source(path, encoding, sheet)
        if source.sheet is not None:
            sep = ","
        return _read(source, find_layout(source.text, sep, decimal, header), dayfirst)
    except (ValueError, csv.Error) as error:
        cause = str(error).removeprefix("Error tokenizing data. C error: ").strip()
        raise ValueError(f"Cannot read {Path(path).name}: {cause}") from None


def _parse(source: Source, layout: Layout) -> pd.DataFrame:
    """One row for each row of the file from `layout.start` on, empty ones too."""
    with warnings.catch_warnings():
        # `typed` deals with mixed columns, and `find_rows` with rows that are too long.
        warnings.simplefilter("ignore", (pd.errors.DtypeWarning, pd.errors.ParserWarning))
        return pd.read_csv(
            source.file or BytesIO(source.text),
            compression=None,
            sep=layout.sep,
            skiprows=layout.start,
            names=range(len(layout.names)),
            index_col=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            decimal=layout.decimal,
            dtype=dict.fromkeys(layout.as_text, object) or None,
            na_values=GAPS,
            keep_default_na=False,
        )


def _read(source: Source, layout: Layout, dayfirst: bool | None) -> TableFile:
    lines = _parse(source, layout)
    if lines.shape[1] > len(lines):
        lines = lines.copy()  # joins the columns into one array, which makes every later step quicker
    rows, footnotes = find_rows(source.text, layout, lines)
    if not len(rows):
        raise ValueError("it has no rows under its header.")

    def table_of(rows: NDArray) -> pd.DataFrame:
        table = lines.copy(deep=False) if len(rows) == len(lines) else lines.iloc[rows].reset_index(drop=True)
        for position, dtype in enumerate(table.dtypes):
            if dtype.kind == "O":
                table[position] = typed(table[position], layout.decimal, dayfirst)
        return table

    table = table_of(rows)
    n_totals, notes = count_totals(table)
    if n_totals:  # the word Total may have kept a column from being read as numbers or dates
        rows = rows[:-n_totals]
        table = table_of(rows)
    notes += [f"Skipped below the rows: {line[:60]!r}." for line in footnotes]
    unnamed = table[[position for position, name in enumerate(layout.names) if not name]]
    table = table.drop(columns=unnamed.columns[unnamed.isna().all()])
    names, remarks = _name_columns(table, layout)
    notes = source.notes + layout.notes + notes + remarks
    return TableFile(table.set_axis(names, axis=1), notes, source, layout, rows, table.columns.to_numpy())


def _name_columns(table: pd.DataFrame, layout: Layout) -> tuple[list[str], list[str]]:
    """A different name for each column, and remarks on the names that are ours."""
    names = [" ".join(layout.names[position].split()) or f"x{position}" for position in table.columns]
    remarks = []
    if layout.header is None and (position := find_unnamed_classes(table)) is not None:
        remarks.append(
            f"The column {names[position]} looks like classes, so it is named class. "
            "To cluster on it all the same, set the option use to class."
        )
        names[position] = "class"
    seen, taken = set(), set(names)
    for position, name in enumerate(names):
        if name in seen:
            names[position] = unused_name(name, taken)
            taken.add(names[position])
            remarks.append(f"Two columns are named {name}: the later one is now {names[position]}.")
        seen.add(name)
    return names, remarks
