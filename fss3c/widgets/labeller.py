"""Answering "same or different?" about pairs of rows, with every answer saved at once."""

from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import pandas as pd

from fss3c.constraints import Constraints
from fss3c.ensemble import SubspaceEnsemble
from fss3c.explanation import explain
from fss3c.plots.drawing import shorten
from fss3c.plots.explanation import draw_map
from fss3c.plots.palette import CURRENT, INK
from fss3c.tables.cells import canonical
from fss3c.tables.encoder import TableEncoder
from fss3c.tables.pair_files import (
    CANNOT_LINK,
    DIGESTS,
    MUST_LINK,
    POSITIONS,
    UNSURE,
    Answer,
    read_answers,
    read_lines,
    write_pairs,
)
from fss3c.widgets.controls import alert, button, row, saved_view

MOST_SHOWN = 60
CHOICES = {"Same": MUST_LINK, "Different": CANNOT_LINK, "Not sure": UNSURE}


class Labeller(widgets.VBox):
    """Two rows side by side, to be called the same or different. The clusters follow each answer.

    Parameters
    ----------
    table : DataFrame, as `read_table` gives it
    n_clusters : int
    path : the constraints file. Work resumes from it, and it is not made until the first answer.
    encoder : TableEncoder, to choose the columns

    Attributes
    ----------
    answers : list of (row, row, kind)
    constraints : Constraints
    model : SubspaceEnsemble
    explanation : Explanation
    """

    def __init__(
        self,
        table: pd.DataFrame,
        n_clusters: int = 2,
        path: str | Path = "answers.csv",
        encoder: TableEncoder | None = None,
    ) -> None:
        self.table, self.path = table, Path(path).absolute()
        self.encoder = encoder or TableEncoder()
        self.features = self.encoder.fit_transform(table)
        self.answers = self._saved()
        self.model = SubspaceEnsemble(n_clusters, random_state=0).fit(
            self.features, constraints=self.constraints
        )
        self._spread = (
            table.select_dtypes("number").astype(float).replace([float("inf"), -float("inf")], 0).std()
        )
        self.caption, self.error = "", ""

        self.same, self.different, self.not_sure = (
            button(text, self._guarded, self.answer, kind) for text, kind in CHOICES.items()
        )
        self.undo = button("Undo", self._guarded, self._undo)
        self.rows = [
            widgets.BoundedIntText(max=len(table) - 1, description=f"Row {letter}", layout={"width": "170px"})
            for letter in "AB"
        ]
        self.status, self.pair, self.picture = widgets.HTML(), widgets.HTML(), widgets.HTML()
        self.pair.layout.width = "420px"
        panes = row([self.pair, self.picture])
        panes.layout.align_items = "flex-start"
        controls = row([self.same, self.different, self.not_sure, self.undo, *self.rows])
        super().__init__([controls, self.status, panes])
        self.add_class("fss3c-labeller")
        self._ask(self._next_pair(), "")
        for box in self.rows:
            box.observe(self._show_chosen, "value")

    @property
    def constraints(self) -> Constraints:
        return Constraints(
            *([(a, b) for a, b, said in self.answers if said == kind] for kind in (MUST_LINK, CANNOT_LINK))
        )

    @property
    def asked(self) -> tuple[int, int]:
        """The two rows on show."""
        return self.rows[0].value, self.rows[1].value

    def answer(self, kind: str) -> None:
        """Save "must-link", "cannot-link" or "unsure" for the rows on show, and ask about the next pair."""
        a, b = self.asked
        if a == b or kind not in CHOICES.values():
            raise ValueError(f"Choose two different rows, and one of {', '.join(CHOICES.values())}.")
        # Read again first: another widget may have saved to the same file.
        self._save([*self._saved(), (a, b, kind)])
        self._ask(self._next_pair(), f"Rows {a} and {b}: {kind}.")

    def _undo(self) -> None:
        if saved := self._saved():
            a, b, kind = saved[-1]
            self._save(saved[:-1])
            self._ask((a, b), f"Took back {kind} for rows {a} and {b}.")

    def _saved(self) -> list[Answer]:
        if not self.path.exists():
            return []
        answers = read_answers(self.path, self.table)
        if others := set(read_lines(self.path)[0]) - {*POSITIONS, "kind", *DIGESTS, ""}:
            raise ValueError(
                f"Saving to {self.path.name} would lose its columns {', '.join(sorted(others))}. "
                "Copy its pairs to a new file with Constraints.from_csv(old, table).to_csv(new, table)."
            )
        return answers

    def _save(self, answers: list[Answer]) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        write_pairs(self.path, answers, self.table)
        self.answers = answers
        self.model.update(self.constraints)

    def _next_pair(self) -> tuple[int, int] | None:
        unsure = [(a, b) for a, b, kind in self.answers if kind == UNSURE]
        return next(iter(self.model.suggest(1, skip=unsure)), None)

    def _ask(self, pair: tuple[int, int] | None, news: str) -> None:
        self.explanation = explain(self.model, self.features)
        self._moving = True
        self.rows[0].value, self.rows[1].value = pair or self.asked
        self._moving = False
        count = f"{len(self.answers)} answer{'s' * (len(self.answers) != 1)} saved."
        question = "Do rows A and B belong in the same cluster?" if pair else "No pair is left open."
        self.caption, self.error = " ".join(filter(None, [count, news, question])), ""
        clashes = [
            f"These answers contradict each other: rows {chain[0]} and {chain[-1]} are different, but "
            f"{' = '.join(map(str, chain))} are the same. Undo takes back the last answer."
            for chain in self.constraints.conflicts()[-3:]
        ]
        self.status.value = f'<p role="status" style="margin:0">{escape(self.caption)}</p>' + "".join(
            map(alert, clashes)
        )
        self._show_pair()

    def _show_chosen(self, _change: Any) -> None:
        if not self._moving:
            self._guarded(self._show_pair)

    def _show_pair(self) -> None:
        self.pair.value = self._side_by_side()
        self.picture.value = draw_map(self.explanation, self.asked, 520).svg()

    def _side_by_side(self) -> str:
        """Numbers are marked if a standard deviation apart, and other cells if they differ at all."""
        lines = []
        for name, a, b in zip(self.table.columns, *self.table.iloc[list(self.asked)].to_numpy(object)):
            differs = not (pd.isna(a) or pd.isna(b)) and (
                abs(a - b) > self._spread[name] if name in self._spread else canonical(a) != canonical(b)
            )
            lines.append((name, a, b, differs))
        if len(lines) > MOST_SHOWN:
            lines = sorted(lines, key=lambda line: not line[3])[:MOST_SHOWN]
        marked = f' style="background:{CURRENT};color:{INK}"'
        body = "".join(
            f"<tr{marked if differs else ''}><td>{'≠' if differs else ''}</td>"
            f"{''.join(map(_cell, cells))}</tr>"
            for *cells, differs in lines
        )
        hidden = self.table.shape[1] - len(lines)
        return (
            '<div class="tex2jax_ignore mathjax_ignore" '
            'style="max-height:420px;overflow:auto;line-height:1.5">'
            '<table style="width:100%;text-align:left;border-collapse:collapse">'
            f"<tr><th></th><th>column</th><th>A</th><th>B</th></tr>{body}</table>"
            f"{f'and {hidden:,} more columns' if hidden else ''}</div>"
        )

    def _guarded(self, action: Callable[..., None], *arguments: Any) -> None:
        """Run a callback with the buttons off, so that a double click cannot answer a pair unseen."""
        buttons = self.same, self.different, self.not_sure, self.undo
        try:
            for each in buttons:
                each.disabled = True
            action(*arguments)
        except Exception as error:  # JupyterLab would hide it
            self.error = str(error) or type(error).__name__
            self.status.value = alert(self.error)
        finally:
            for each in buttons:
                each.disabled = False

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        still = saved_view(draw_map(self.explanation, self.asked).png(), repr(self))
        return super()._repr_mimebundle_(**kwargs) | still

    def __repr__(self) -> str:
        return f"Labeller({len(self.table)} rows). Run the cell to answer its questions."


def _cell(value: Any) -> str:
    text = "" if pd.isna(value) else f"{value:.10g}" if isinstance(value, float) else str(value)
    text = text.removesuffix(" 00:00:00")
    return f'<td style="padding:0 4px" title="{escape(text[:500])}">{escape(shorten(text, 20))}</td>'
