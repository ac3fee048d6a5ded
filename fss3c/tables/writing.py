"""Saving files so that an interrupted write loses nothing."""

import os
import re
import secrets
import shutil
from io import BytesIO
from pathlib import Path
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike

from fss3c.progress import progress
from fss3c.tables.names import unused_name
from fss3c.tables.reading import TableFile

MAX_SHEET_ROWS, MAX_SHEET_COLUMNS = 1_048_576, 16_384  # Excel's limits
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})([.,]\d+)?([eE][-+]?\d+)?")


def write_whole(path: str | Path, content: bytes) -> None:
    """Write beside `path`, then rename: the file is at all times the old one or the new one."""
    path = Path(path).expanduser()
    if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
        path.write_bytes(content)
        return
    path = path.resolve()
    partial = path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial")
    try:
        with partial.open("xb") as file:
            if path.exists():
                shutil.copymode(path, partial)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(partial, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        partial.unlink(missing_ok=True)


def result_file(file: TableFile, added: dict[str, ArrayLike], suffix: str = "") -> bytes:
    """The table's cells as they came, with the `added` columns, in the format of a file name's `suffix`.

    Text is UTF-8, and keeps the separator that it came with unless the suffix asks for another.
    """
    cells = file.cells()
    taken = {name.casefold() for name in cells.columns}
    for name, values in added.items():
        free = unused_name(name, taken)
        taken.add(free)
        cells = pd.concat([cells, pd.Series(values, name=free)], axis=1)
    if suffix.lower() == ".xlsx":
        return _workbook(cells, file)
    sep = file.layout.sep
    sep = {".tsv": "\t", ".csv": sep if sep in ",;" else ","}.get(suffix.lower(), sep)
    text = BytesIO()
    step = 1 + 500_000 // cells.shape[1]
    for start in progress(range(0, len(cells), step), "Writing"):
        cells.iloc[start : start + step].to_csv(
            text, sep=sep, index=False, header=start == 0, lineterminator="\n"
        )
    return text.getvalue()


def _workbook(cells: pd.DataFrame, file: TableFile) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    if len(cells) >= MAX_SHEET_ROWS or cells.shape[1] > MAX_SHEET_COLUMNS:
        raise ValueError(
            f"A sheet cannot hold {len(cells)} rows of {cells.shape[1]} columns. Write a CSV file."
        )
    if file.source.sheet is None:  # in a sheet, numbers should be numbers
        for position, (_, numbers) in enumerate(file.table.items()):
            if numbers.dtype.kind in "if":
                written = cells.iloc[:, position]
                plain = written.str.strip().str.fullmatch(_PLAIN_NUMBER)
                cells.isetitem(position, written.mask(plain, numbers))
    book = Workbook(write_only=True)
    sheet = book.create_sheet("clusters")

    def as_cell(value: Any) -> Any:
        if not isinstance(value, str):
            return None if pd.isna(value) else value
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("\N{REPLACEMENT CHARACTER}", value))
        cell.data_type = "s"  # or else =1+1 would be a formula
        return cell if value else None

    sheet.append(list(map(as_cell, cells.columns)))
    for row in progress(cells.itertuples(index=False, name=None), "Writing", len(cells)):
        sheet.append(list(map(as_cell, row)))
    content = BytesIO()
    book.save(content)
    return content.getvalue()
