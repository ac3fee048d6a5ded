import os
from io import BytesIO
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from fss3c import Constraints, TableEncoder, read_table
from fss3c.cli import main
from fss3c.tables.writing import write_whole

CLEAN = "id,kg,day,colour\n007,1.5,2024-01-31,red\n008,-2.25,2024-02-01,blue\n009,,2024-03-05,red\n010,1200.5,2024-04-06,blue\n"  # noqa: E501
EXPECTED = {"id": ["007", "008", "009", "010"], "colour": ["red", "blue", "red", "blue"]}
FORMS = {
    "clean": CLEAN,
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "empty rows": CLEAN.replace("\n008", "\n\n,,,\n008") + "\n\n",
    "title": "Weights\nExported,2024\n\n" + CLEAN,
    "units": CLEAN.replace("\n007", "\n,kg,,\n007"),
    "spaces": CLEAN.replace(",", " , "),
    "question mark": CLEAN.replace(",,", ",?,"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "totals and footnote": CLEAN + "Total,1199.75,,\nSource: the scales\n",
    "accounts": CLEAN.replace("1200.5", '"$1,200.50"').replace("-2.25", "($2.25)"),
    "day first": CLEAN.replace("2024-01-31", "31/01/2024").replace("2024-02-01", "01/02/2024"),
    "utf-16": CLEAN.encode("utf-16"),
}


@pytest.fixture
def saved(tmp_path):
    def save(content, name="table.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_table(saved, form):
    table = read_table(saved(FORMS[form]))
    assert list(table) == ["id", "kg", "day", "colour"]
    assert table[["id", "colour"]].to_dict("list") == EXPECTED
    np.testing.assert_allclose(table["kg"], [1.5, -2.25, np.nan, 1200.5])
    assert table["day"].dt.month.tolist() == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        (CLEAN.replace("-2.25,", ""), "line 3 has 3 cells"),
        (CLEAN.replace("-2.25", "-2,25"), "line 3"),
        (CLEAN.replace("-2.25", "about 2"), "about 2"),
        ('a,b\n"1,234",1\n"2,345",2\n', "decimal"),
        ("day,kg\n01/02/2024,1\n03/04/2024,2\n", "dayfirst"),
    ],
)
def test_an_ambiguous_file_is_refused_with_its_cause(saved, text, cause):
    with pytest.raises(ValueError, match=cause):
        TableEncoder().fit(read_table(saved(text)))


def test_without_a_header_the_last_column_is_no_feature(saved):
    table = read_table(saved("".join(f"{row / 7:.2f},{row % 5 / 4},{row % 2}\n" for row in range(30))))
    assert len(table) == 30
    assert TableEncoder().fit(table).columns_ == ["x0", "x1"]


def test_format_version_1_and_typed_forms(saved):
    table, pairs = read_table(saved(CLEAN)), Constraints([(0, 1)], [(0, 2)])
    assert Constraints.from_csv(Path(__file__).with_name("constraints_v1.csv")) == pairs
    assert (
        Constraints.from_csv(saved("Pairs\nA_ID;B_ID;Kind\n007; 008;ML\n007;009;cannot_link", "p"), table)
        == pairs
    )
    with pytest.raises(ValueError, match="counted from 0"):
        Constraints.from_csv(saved("a,b,kind\n1,4,ML", "p"), table)


def test_saved_answers_refuse_a_resorted_table(saved, tmp_path):
    table, pairs, path = read_table(saved(CLEAN)), Constraints([(0, 1)]), tmp_path / "pairs.csv"
    pairs.to_csv(path, table)
    assert Constraints.from_csv(path, table) == pairs
    with pytest.raises(ValueError, match="re-sorted"):
        Constraints.from_csv(path, table[::-1])


def test_an_interrupted_write_leaves_the_old_file(saved, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    path = saved("old")
    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_whole(path, b"new")
    assert [each.read_text() for each in path.parent.iterdir()] == ["old"]


def test_the_command_keeps_cells_and_inputs(saved, tmp_path, capsysbinary):
    text = "id,kg,cluster\n007,1.50,=1+1\n008,NA,a\n009,9.0,a\n010,9.5,b\n"
    command = ["cluster", str(saved(text)), "--clusters", "2"]
    assert main(command) == 0
    out = capsysbinary.readouterr().out
    assert [line.rpartition(",")[0] for line in out.decode().splitlines()] == text.splitlines()
    assert pd.read_csv(BytesIO(out)).columns[-1] == "cluster_2"
    assert main([*command, "--output", command[1]]) == 1
    assert Path(command[1]).read_text() == text
    assert main([*command, "--output", str(tmp_path / "out.xlsx")]) == 0
    first = openpyxl.load_workbook(tmp_path / "out.xlsx").active[2]
    assert [(cell.value, cell.data_type) for cell in first[:3]] == [("007", "s"), (1.5, "n"), ("=1+1", "s")]
    assert read_table(tmp_path / "out.xlsx")["id"].tolist() == EXPECTED["id"]
