"""The project as a whole: its docs run, its imports go one way, Binder gets the locked versions."""

import ast
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import matplotlib
import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def snippets(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if snippets(page)], ids=lambda page: page.name)
def test_snippets_run(page, tmp_path, monkeypatch):
    matplotlib.use("agg")
    monkeypatch.chdir(tmp_path)
    names = {}
    for snippet in snippets(page):
        exec(snippet, names)
    assert len(names) > 1


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target


def layer(module):
    """A module may import only from its own layer and those below."""
    part = module.split(".")[1]
    basics = ("constraints", "validation", "sampling", "kmeans", "progress", "threads", "tables")
    return (
        0
        if part in basics
        else {"plots": 2, "widgets": 3, "teaching": 4, "cli": 5, "__main__": 5}.get(part, 1)
    )


def test_imports_run_one_way():
    for path in (ROOT / "fss3c").rglob("*.py"):
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("fss3c."):
                assert layer(node.module) <= layer(module), f"{module} imports {node.module}"


def test_every_public_name_loads_without_plotting_or_widgets():
    code = "import sys; from fss3c import *; from fss3c.datasets import *; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"matplotlib", "ipywidgets", "seaborn"} & set(loaded)


def test_binder_installs_the_locked_versions_of_all_that_the_package_needs():
    packages = tomllib.loads((ROOT / "uv.lock").read_text("utf-8"))["package"]
    pinned = re.findall(r"^([\w.-]+)==(\S+)", (ROOT / "binder/requirements.txt").read_text(), re.MULTILINE)
    assert set(pinned) <= {(package["name"], package["version"]) for package in packages}
    (ours,) = (package for package in packages if package["name"] == "fss3c")
    needed = ours["dependencies"] + ours["optional-dependencies"]["coursework"]
    assert {each["name"] for each in needed} <= set(dict(pinned))
    assert {package["source"].get("registry") for package in packages} == {"https://pypi.org/simple", None}
