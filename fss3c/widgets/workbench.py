"""From a file to explained clusters with no code: upload, pick columns, answer, explain, download."""

import json
from base64 import b64encode
from collections.abc import Callable
from hashlib import sha256
from html import escape
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import ipywidgets as widgets
from IPython.display import Javascript, display

from fss3c.datasets.penguins import penguins_file
from fss3c.n_clusters import score_n_clusters
from fss3c.tables.encoder import TableEncoder
from fss3c.tables.pair_files import read_answers, write_pairs
from fss3c.tables.reading import open_table
from fss3c.tables.roles import misfit
from fss3c.tables.writing import result_file, write_whole
from fss3c.widgets.controls import alert, button, row
from fss3c.widgets.labeller import Labeller

MOST_BOXES = 100
_SAVE = """{{
const link = document.createElement("a");
link.href = URL.createObjectURL(new Blob([Uint8Array.from(atob("{}"), c => c.charCodeAt(0))]));
link.download = "clusters.zip";
link.click();
}}"""


class Workbench(widgets.VBox):
    """Upload a table, tick its columns, answer questions, read the explanation and download the result.

    Each file gets a folder of its own under `folder`, named by its content, for a copy of it, its answers
    and its settings. So answers never meet another table, and a new workbench resumes the last one used.

    Parameters
    ----------
    path : the file to open. The default is the last one used, or else the penguins.
    folder : where the work is kept. It is not made until there is something to keep.
    **options : for `read_table`
    """

    def __init__(
        self, path: str | Path | None = None, folder: str | Path = "my-clusters", **options: Any
    ) -> None:
        self.folder, self._options, self.error = Path(folder).absolute(), options, ""
        self.upload = widgets.FileUpload(description="Upload a table", layout={"width": "auto"})
        self.upload_answers = widgets.FileUpload(description="Upload answers", layout={"width": "auto"})
        self.n_clusters = widgets.BoundedIntText(
            3, min=2, max=50, description="Clusters", layout={"width": "150px"}
        )
        self.compare = button("How many clusters?", self._guarded, self._compare)
        self.explain = button("Explain the clusters", self._guarded, self._explain)
        self.download = button("Download answers and result", self._guarded, self._download)
        self.about, self.message, self.notes, self.findings = (widgets.HTML() for _ in range(4))
        self.picker, self._bench, self._saver = row([]), widgets.VBox(), widgets.Output()
        self._columns = widgets.Accordion([widgets.VBox([self.picker, self.notes])], titles=["Columns"])
        top = row([self.upload, self.upload_answers, self.n_clusters])
        actions = row([self.explain, self.compare, self.download])
        super().__init__(
            [top, self.about, self.message, self._columns, self._bench, actions, self.findings, self._saver]
        )
        self.add_class("fss3c-workbench")

        copies = [copy for each in self.folder.glob("*/table") for copy in each.glob("[!.]*")]
        last = max(copies, key=lambda copy: copy.parent.parent.stat().st_mtime_ns, default=penguins_file())
        self._opening = False
        self._guarded(self._open, Path(path or last).expanduser())
        self.upload.observe(lambda change: self._receive(change, self._open_upload), "value")
        self.upload_answers.observe(lambda change: self._receive(change, self._add_answers), "value")
        self.n_clusters.observe(self._changed, "value")

    def archive(self) -> bytes:
        """A zip file of the answers, the table with its clusters, and the explanation."""
        labeller, content = self._ready(), BytesIO()
        suffix = ".csv" if self.file.source.sheet is None else ".xlsx"
        with ZipFile(content, "w", ZIP_DEFLATED) as archive:
            archive.writestr(
                f"clustered{suffix}", result_file(self.file, {"cluster": labeller.model.labels_}, suffix)
            )
            archive.writestr("explanation.txt", f"{labeller.encoder.report()}\n\n{labeller.explanation!r}\n")
            if labeller.path.exists():
                archive.write(labeller.path, "answers.csv")
        return content.getvalue()

    def _open(self, path: Path) -> None:
        self.file = open_table(path, **self._options)
        table, self._name, self._content = self.file.table, path.name, path.read_bytes()
        self.home = (
            self.folder / sha256(self._content + str(self._options.get("sheet")).encode()).hexdigest()[:12]
        )
        self._bench.children, self.picker.children = [], []
        said = [f"{path.name}: {len(table):,} rows, {table.shape[1]:,} columns.", *self.file.notes]
        if any(each != self.home and (each / "table" / path.name).exists() for each in self.folder.glob("*")):
            said.append(
                "An earlier file of this name was different. Its answers are kept, but not used here."
            )
        self.about.value = _paragraphs(said)
        settings = self.home / "settings.json"
        if settings.exists():
            saved = json.loads(settings.read_bytes())
        else:
            unread = [name for name, column in table.items() if column.dtype.kind == "O" and misfit(column)]
            self.about.value += _paragraphs([misfit(table[name]) + " It is unticked." for name in unread])
            saved = {"n_clusters": 3, "columns": TableEncoder(unread, verbose=False).fit(table).columns_}
        self._used = set(saved["columns"])
        self._opening = True
        self.n_clusters.value = min(saved["n_clusters"], len(table))
        self._opening = False
        shown = (
            table.columns
            if table.shape[1] <= MOST_BOXES
            else [*table.columns[: MOST_BOXES - 5], *table.columns[-5:]]
        )
        self.boxes = {
            name: widgets.Checkbox(name in self._used, description=name, indent=False) for name in shown
        }
        for box in self.boxes.values():
            box.layout.width = "200px"
            box.observe(self._changed, "value")
        self.picker.children = list(self.boxes.values())
        self._start()
        if path != penguins_file():
            self._keep()

    def _start(self) -> None:
        self._bench.children = []
        table = self.file.table
        self._used = self._used - set(self.boxes) | {name for name, box in self.boxes.items() if box.value}
        used = [name for name in table if name in self._used]
        encoder = TableEncoder([name for name in table if name not in self._used], used, verbose=False)
        self.labeller = Labeller(table, self.n_clusters.value, self.home / "answers.csv", encoder)
        left_out = ", ".join(encoder.ignore)
        self.about.value = self.about.value.partition("<!---->")[0] + "<!---->"
        self.about.value += _paragraphs([f"Not used: {left_out}."] if left_out else [])
        self.notes.value = _paragraphs(
            [line for line in encoder.report().splitlines() if "left out" not in line]
        )
        self._columns.titles = [f"Columns: {len(used):,} of {table.shape[1]:,} are used"]
        self._bench.children = [self.labeller]
        self.labeller.status.observe(lambda _: self._guarded(self._keep), "value")

    def _keep(self) -> None:
        copy = self.home / "table" / self._name
        copy.parent.mkdir(parents=True, exist_ok=True)
        if not copy.exists():
            write_whole(copy, self._content)
        settings = {"n_clusters": self.n_clusters.value, "columns": sorted(self._used)}
        write_whole(self.home / "settings.json", json.dumps(settings).encode())

    def _changed(self, _change: Any) -> None:
        if not self._opening:
            self._guarded(self._restart)

    def _restart(self) -> None:
        self._start()
        self._keep()

    def _receive(self, change: Any, action: Callable[[Path], None]) -> None:
        for uploaded in change["new"]:
            with TemporaryDirectory() as scratch:
                path = Path(scratch) / Path(uploaded["name"]).name
                path.write_bytes(uploaded["content"])
                self._guarded(action, path)
            change["owner"].value = ()

    def _open_upload(self, path: Path) -> None:
        self._open(path)
        self._columns.selected_index = 0

    def _add_answers(self, path: Path) -> None:
        table, saved = self.file.table, self._ready().path
        answers = (read_answers(saved, table) if saved.exists() else []) + read_answers(path, table)
        self._keep()
        write_pairs(saved, dict.fromkeys(answers), table)
        self._start()

    def _explain(self) -> None:
        self.findings.value = _styled(self._ready().explanation._repr_html_())

    def _compare(self) -> None:
        labeller = self._ready()
        candidates = range(2, min(max(7, self.n_clusters.value + 3), len(labeller.table) + 1))[-7:]
        scores = score_n_clusters(labeller.model, labeller.features, labeller.constraints, candidates)
        verdict = f"{scores['score'].idxmax()} clusters keep most held-out answers. Close scores are a tie."
        self.findings.value = _paragraphs([verdict]) + _styled(
            scores.round(2).reset_index().to_html(index=False, border=0)
        )

    def _download(self) -> None:
        script = Javascript(_SAVE.format(b64encode(self.archive()).decode()))
        self._saver.clear_output()
        with self._saver:
            display(script)

    def _ready(self) -> Labeller:
        if not self._bench.children:
            raise ValueError("There are no clusters yet. Upload a table and tick at least one column.")
        return self.labeller

    def _guarded(self, action: Callable[..., Any], *arguments: Any) -> None:
        """JupyterLab hides an exception in a callback, so show it in the widget."""
        self.error, self.findings.value = "", ""
        self.message.value = "Working ..."
        try:
            action(*arguments)
        except Exception as error:
            self.error = str(error) or type(error).__name__
        self.message.value = alert(self.error) if self.error else ""

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        still = {"image/png": self.labeller._repr_mimebundle_()["image/png"]} if self._bench.children else {}
        return super()._repr_mimebundle_(**kwargs) | still

    def __repr__(self) -> str:
        return "Workbench. Run the cell to upload a table and answer questions about it."


def _paragraphs(lines: list[str]) -> str:
    style = 'class="tex2jax_ignore mathjax_ignore" style="line-height:1.45;margin:2px 0"'
    return "".join(f"<p {style}>{escape(line)}</p>" for line in lines)


def _styled(tables: str) -> str:
    return f'<div class="jp-RenderedHTMLCommon">{tables}</div>'
