from zipfile import ZipFile

import nbformat
from browser import chromium_page, open_notebook, run_all, running_lab


def test_upload_answer_undo_restart_and_download(tmp_path):
    upload = tmp_path / "shops.csv"
    upload.write_text("id,a,b\n" + "".join(f"s{row},{row % 3 + row / 90},{row % 7}\n" for row in range(60)))
    cell = nbformat.v4.new_code_cell("from fss3c.widgets import Workbench\nWorkbench()")
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=[cell], metadata=kernel), tmp_path / "bench.ipynb")
    with chromium_page() as page, running_lab(tmp_path) as address:
        open_notebook(page, address("bench.ipynb"))
        run_all(page)
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Upload a table").click()
        chooser.value.set_files(upload)
        page.get_by_text("shops.csv: 60 rows").wait_for()
        for count in range(1, 11):
            page.get_by_role("button", name="Same" if count % 2 else "Different", exact=True).click()
            page.get_by_text(f"{count} answer{'s' * (count > 1)} saved").wait_for()
        page.get_by_role("button", name="Undo", exact=True).click()
        page.get_by_text("9 answers saved. Took back").wait_for()
        page.screenshot(path=tmp_path / "bench.png")
        page.evaluate("() => window.jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        run_all(page)
        page.get_by_text("9 answers saved. Do rows").wait_for()
        with page.expect_download() as download:
            page.get_by_role("button", name="Download answers and result").click()
        archive = ZipFile(download.value.path())
        assert [archive.read(name).count(b"\n") for name in ("answers.csv", "clustered.csv")] == [10, 61]
