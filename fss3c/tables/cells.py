"""What a cell means: a gap, a number, a date or a word, as people write them."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

GAPS = ["", "?", "NA", "na", "N/A", "n/a", "N/a", "NaN", "nan", "NAN", "NULL", "null", "#N/A", "<NA>"]
# Among words "none" or "-" may be a category, so these are gaps only among numbers and dates.
_NO_VALUE = re.compile(r"[-–—.]+|none|missing|unknown|n\.[ad]\.?|nat|#[a-z/0]+[!?]", re.IGNORECASE)

LEADING_ZERO = re.compile(r"0\d+")
_NUMBER = re.compile(
    r"(?P<before>[-+(]? ?[$€£¥₹]? ?[-+(]?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ’]*\d)?\.?)(?P<exponent>[eE][-+]?\d+)?"
    r"(?P<after>[-)]?(?: ?[%$€£¥₹]| [^\W\d]{1,3})?\)?)"
)
_DIGITS = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}([,' ’]\d{2,3})*[,' ’]\d{3})(\.\d*)?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}([.' ’]\d{3})+)(,\d+)?"),
}
_TIME = r"(?:[ T,]+\d{1,2}:\d\d.*)?"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY_AND_MONTH = re.compile(rf"^(\d\d?)([./-])(\d\d?)\2(\d{{4}}|\d\d)(?={_TIME}$)")
_PLAIN_DATE = re.compile(
    rf"(?:\d{{4}}([./-])\d\d?\1\d\d?|"
    rf"(?:\d\d?[ -]{_MONTH}|{_MONTH} \d\d?)[, -]+\d{{2,4}}|\d{{4}}-[01]\d){_TIME}",
    re.IGNORECASE,
)


def is_gap(text: str) -> bool:
    """Whether a cell among numbers or dates holds no value."""
    return text in GAPS or bool(_NO_VALUE.fullmatch(text))


def is_date(text: str) -> bool:
    return bool(_PLAIN_DATE.fullmatch(text) or _DAY_AND_MONTH.match(text))


def is_word(text: str) -> bool:
    """Whether a cell is neither a number nor a gap."""
    return not (readings(text) or is_gap(text))


def readings(text: str) -> dict[str, tuple[float, str]]:
    """A cell's number and unit under each decimal mark that makes sense of it.

    Examples
    --------
    >>> readings("(1.234,5 €)")
    {',': (-1234.5, '€')}
    >>> readings("1,234")
    {'.': (1234.0, ''), ',': (1.234, '')}
    """
    text = unicodedata.normalize("NFKC", text).replace("−", "-")
    if not (match := _NUMBER.fullmatch(text)):
        return {".": (float(text), ""), ",": (float(text), "")} if _is_infinity(text) else {}
    affix = match["before"] + match["after"]
    unit = re.sub(r"[-+() ]", "", affix)
    factor = (-1 if "-" in affix or "(" in affix else 1) / (100 if unit == "%" else 1)
    return {
        mark: (factor * float(_plain(match["digits"], mark) + (match["exponent"] or "")), unit)
        for mark, digits in _DIGITS.items()
        if digits.fullmatch(match["digits"])
    }


def typed(column: pd.Series, decimal: str = ".", dayfirst: bool | None = None) -> pd.Series:
    """The column as numbers or dates if every cell is one or a gap, and otherwise as trimmed text."""
    if starts_with_words(column) and _is_trimmed(column):
        return column.infer_objects()
    codes, distinct = pd.factorize(np.asarray(column))
    cells = [cell.strip() if isinstance(cell, str) else cell for cell in distinct.tolist()]
    values = _numbers(cells, decimal)
    if values is None:
        values = _dates(cells, dayfirst)
    if values is None:
        gaps = set(GAPS)
        values = pd.Series([None if cell in gaps else str(cell) for cell in cells])
    return pd.Series(values.array.take(codes, allow_fill=True), column.index, name=column.name)


def starts_with_words(column: pd.Series) -> bool:
    """A quick proof that a column holds neither numbers nor dates."""
    cells = (cell.strip() for cell in np.asarray(column)[:20] if isinstance(cell, str))
    return any(is_word(cell) and not is_date(cell) for cell in cells)


def canonical(cell: Any) -> str:
    """One spelling for cells that mean the same: "Red " and "red.", or "12.0" and 12. A gap is ""."""
    if pd.isna(cell):
        return ""
    text = " ".join(unicodedata.normalize("NFKC", str(cell)).casefold().split())
    if not text.isdigit():  # as a float, a long ID would lose its last digits
        with suppress(ValueError):
            return f"{float(text) + 0.0:.12g}"
    return text.removesuffix(" 00:00:00").removesuffix(".") or text


def _is_trimmed(column: pd.Series) -> bool:
    cells = np.asarray(column)
    # Categories repeat, so their distinct values will do. Among names, finding those would cost more.
    cells = pd.unique(cells) if len(set(cells[:100])) < 50 else cells
    texts = cells[pd.notna(cells)].tolist()
    try:
        return list(map(str.strip, texts)) == texts
    except TypeError:  # in a long file, pandas may have read a part of the column as numbers
        return False


def _numbers(cells: list[Any], decimal: str) -> pd.Series | None:
    """None if a cell is a word or a code such as 007, or if the cells' marks or units disagree."""
    options = []
    for cell in cells:
        if isinstance(cell, str) and not is_gap(cell):
            options.append(readings(cell))
            if not options[-1] or LEADING_ZERO.fullmatch(cell):
                return None
        elif isinstance(cell, str | int | float) and not isinstance(cell, bool):
            options.append(dict.fromkeys(".,", (np.nan if isinstance(cell, str) else cell, "")))
        else:
            return None
    for mark in (decimal, *_DIGITS):
        if all(mark in option for option in options):
            numbers = pd.Series([option[mark][0] for option in options], dtype=float)
            units = {option[mark][1] for option in options if option[mark][0] == option[mark][0]}
            # A bare 25 beside 25% could mean either; beside $25 it cannot.
            if len(units if "%" in units else units - {""}) > 1 or _lose_digits(cells):
                return None
            return numbers.astype(int) if (numbers.abs() < 2**53).all() and _all_whole(cells) else numbers
    return None


def _dates(cells: list[Any], dayfirst: bool | None) -> pd.Series | None:
    """None if a cell is no date, or if nothing tells the day from the month."""
    if cells and is_date(str(cells[0])):
        with suppress(ValueError):  # the usual form, and far quicker
            return pd.to_datetime(pd.Series(cells), format="ISO8601", utc=True).dt.tz_localize(None)
    if not all(is_date(str(cell)) or is_gap(str(cell)) for cell in cells):
        return None
    texts = [None if is_gap(str(cell)) else str(cell) for cell in cells]
    found = [match for text in texts if text and (match := _DAY_AND_MONTH.match(text))]
    if found and dayfirst is None:
        dayfirst = _day_comes_first(found)
        if dayfirst is None:
            return None
    if any(int(match[3 if dayfirst else 1]) > 12 for match in found):
        return None
    month_first = r"\3/\1/\4" if dayfirst else r"\1/\3/\4"
    texts = [text and _DAY_AND_MONTH.sub(month_first, text) for text in texts]
    try:
        return pd.to_datetime(pd.Series(texts), format="mixed", utc=True).dt.tz_localize(None)
    except ValueError:
        return None


def _day_comes_first(dates: list[re.Match]) -> bool | None:
    if any(int(date[3]) > 12 for date in dates):
        return False
    # Nobody writes the month first with full stops.
    return any(int(date[1]) > 12 or date[2] == "." for date in dates) or None


def _plain(digits: str, mark: str) -> str:
    return re.sub(rf"[^\d{mark}]", "", digits).replace(",", ".")


def _is_infinity(text: str) -> bool:
    return text.lower().lstrip("+-") in ("inf", "infinity")


def _all_whole(cells: Iterable[Any]) -> bool:
    return all(str(cell).removeprefix("-").isdigit() for cell in cells)


def _lose_digits(cells: Iterable[Any]) -> bool:
    return any(isinstance(cell, str) and len(cell) > 15 and cell.isdigit() for cell in cells)
