from io import BytesIO
from zipfile import ZipFile

from fss3c.widgets import Workbench


def test_answers_survive_a_new_workbench_and_are_downloaded(tmp_path):
    bench = Workbench(folder=tmp_path / "work")
    assert not bench.error and not bench.folder.exists()
    for number in range(10):
        (bench.labeller.same if number % 2 else bench.labeller.different).click()
    bench.labeller.undo.click()
    again = Workbench(folder=tmp_path / "work")
    assert len(again.labeller.answers) == 9
    again.explain.click()
    assert "least certain" in again.findings.value
    archive = ZipFile(BytesIO(again.archive()))
    assert [archive.read(name).count(b"\n") for name in ("answers.csv", "clustered.csv")] == [10, 345]


def test_a_contradiction_is_pointed_out(tmp_path):
    labeller = Workbench(folder=tmp_path).labeller
    for a, b, kind in (0, 1, "must-link"), (1, 2, "must-link"), (0, 2, "cannot-link"):
        labeller.rows[0].value, labeller.rows[1].value = a, b
        labeller.answer(kind)
    assert "0 = 1 = 2" in labeller.status.value
