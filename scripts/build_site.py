"""Build the reading site from the committed notebooks: `uv run --extra site python scripts/build_site.py`."""

import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "docs/_build"
HOME = """<!doctype html>
<title>fss3c</title><meta http-equiv="refresh" content="0; url=docs/index.html">
<a href="docs/index.html">The course</a>
"""


def fetch_mathjax() -> None:
    if (BUILD / "node_modules/mathjax").is_dir():
        return
    if npm := shutil.which("npm"):
        options = ["--no-save", "--no-audit", "--no-fund", "--ignore-scripts"]
        subprocess.run([npm, "install", "--prefix", BUILD, *options, "mathjax@3.2.2"], check=True)
    else:
        print("There is no npm, so readers' browsers will fetch MathJax from its public server.")


def build(site: Path) -> int:
    """Build afresh, so that no page outlives its source. Any warning gives a status other than 0."""
    from sphinx.cmd.build import build_main

    with TemporaryDirectory() as temporary:
        html, trees = Path(temporary, "html"), Path(temporary, "trees")
        options = ["-q", "-W", "--keep-going", "-c", ROOT / "docs", "-d", trees]
        status = build_main([str(argument) for argument in [*options, ROOT, html]])
        if html.is_dir():
            (html / "index.html").write_text(HOME)
            (html / ".nojekyll").touch()  # or GitHub Pages leaves out the folders that start with _
            shutil.rmtree(site, ignore_errors=True)
            shutil.copytree(html, site)
    return status


if __name__ == "__main__":
    if not all(map(find_spec, ["myst_nb", "sphinx_book_theme"])):
        sys.exit('The site needs Sphinx. Install it with: pip install ".[site]" (or uv sync --extra site).')
    BUILD.mkdir(exist_ok=True)
    fetch_mathjax()
    if build(BUILD / "html"):
        sys.exit("The site has the faults listed above.")
    print(f"Open {BUILD / 'html/index.html'}")
