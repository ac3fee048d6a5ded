"""pandas parses a large UTF-8 file in pieces on several threads, and any other text in one."""

import pandas as pd
import pytest

from fss3c import read_table


@pytest.mark.parametrize(("title", "newline"), [("", "\n"), ("Survey\n", "\r\n"), ('"Two\nlines"\n\n', "\n")])
def test_a_large_file_reads_the_same_in_pieces(tmp_path, title, newline):
    rows = [
        f"{row:07};{row / 8};{'?' if row % 999 == 0 else row};{'x' * 40}{row % 3}" for row in range(150_000)
    ]
    rows[70_000] += "\n"
    rows[-2] = '0149998;1.5;2;"a;\nb"'
    text = f"{title}code;a;b;kind\n" + "\n".join(rows) + "\n"
    for encoding in ("utf-8", "utf-8-sig"):
        (tmp_path / f"{encoding}.csv").write_text(text, encoding, newline=newline)
    table = read_table(tmp_path / "utf-8.csv")
    pd.testing.assert_frame_equal(table, read_table(tmp_path / "utf-8-sig.csv"))
    assert (len(table), table["code"].iloc[-1], table["b"].isna().sum()) == (150_000, "0149999", 151)
