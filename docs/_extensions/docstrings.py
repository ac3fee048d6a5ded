"""The package's docstrings are written for `help()`: a bar in one is a size, not reStructuredText."""

import re
from typing import Any

from sphinx.application import Sphinx


def escape_bars(_app: Sphinx, _what: str, _name: str, _object: Any, _options: Any, lines: list[str]) -> None:
    for number, line in enumerate(lines):
        if not line.lstrip().startswith((">>>", "...")):
            lines[number] = re.sub(r"(`[^`]*`)|\|", lambda found: found[1] or r"\|", line)


def setup(app: Sphinx) -> None:
    app.connect("autodoc-process-docstring", escape_bars)
