"""The union stepper's pictures."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fss3c.plots.drawing import WIDTH, Drawing
from fss3c.plots.matrix import BLANK, FITS, LIT, MAX_ROWS, WASHED, Matrix
from fss3c.plots.palette import DROPPED, INK, MUTED
from fss3c.s3c import S3C

ROOM = 590  # for the names and the matrix; supports, joins and unions take the rest


def draw_join(
    model: S3C, current: int, support: NDArray, unions: list[NDArray], candidates: Sequence[int] | None = None
) -> Drawing:
    """The current constraint's columns, everyone's support for it, and the unions so far.

    With `candidates`, the supports and the join are hidden, and those constraints are marked instead.
    """
    consistent, joins = model.consistency_.consistent, model.unions_.joins
    priority = support + joins[current]
    priority[[current, *(candidates or [])]] = np.inf
    shown = np.sort(np.argsort(-priority, kind="stable")[:MAX_ROWS])
    matrix, drawing = _canvas(model, shown)
    matrix.wash_line(drawing, int(np.searchsorted(shown, current)))
    fits, mine = consistent[shown], consistent[current]
    matrix.draw(
        drawing, np.select([fits & mine, fits, np.broadcast_to(mine, fits.shape)], [LIT, FITS, WASHED]), mine
    )
    meanings = {
        LIT: f"fits, and so does T{current}",
        FITS: "fits",
        WASHED: f"only T{current} fits",
        BLANK: "neither",
    }
    matrix.draw_key(drawing, matrix.bottom + 18, meanings)

    left = matrix.right + 12
    drawing.text(left, matrix.top - 12, f"support for T{current}", 11, bold=True)
    for y, other in zip(matrix.y(np.arange(len(shown))), shown):
        if candidates is not None:
            if other in candidates:
                drawing.text(left, y, f"T{other}?", matrix.font, bold=True)
        elif other != current:
            chosen, thickness = joins[current, other], 0.6 * matrix.row_height
            drawing.rect(left, y - thickness / 2, 64 * support[other], thickness, INK if chosen else DROPPED)
            drawing.text(left + 64 * support[other] + 4, y, f"{support[other]:.2f}", matrix.font, bold=chosen)
    _draw_joins(drawing, matrix, left + 118, n_joined=current + (candidates is None))
    _draw_unions(drawing, matrix, left + 172, unions)
    return drawing


def draw_start(model: S3C) -> Drawing:
    """The consistency matrix, before any constraint has joined another."""
    return _draw_plain(model, np.arange(min(len(model.constraints_), MAX_ROWS)))[1]


def draw_unions(model: S3C, unions: list[NDArray], lit: NDArray | None = None) -> Drawing:
    """The matrix with its lines sorted by union, so that each is a block. `lit` constraints are washed."""
    each = max(MAX_ROWS // len(unions), 2) if len(model.constraints_) > MAX_ROWS else MAX_ROWS
    blocks = [members[:each] for members in unions[: MAX_ROWS // 2]]
    matrix, drawing = _draw_plain(model, np.concatenate(blocks), lit)
    ends = np.cumsum([0, *map(len, blocks)])
    for number, (start, stop) in enumerate(zip(ends, ends[1:])):
        top, bottom = matrix.y(start - 0.5), matrix.y(stop - 0.5)
        drawing.line([0, matrix.right + 12], [top, top], MUTED)
        drawing.line(
            matrix.right + np.array([8, 16, 16, 8]),
            [top + 3, top + 3, bottom - 3, bottom - 3],
            stroke_width=2,
        )
        name = f"union {number}: {len(unions[number])} constraints"
        drawing.text(matrix.right + 24, (top + bottom) / 2, name, bold=True)
    return drawing


def _canvas(model: S3C, shown: NDArray) -> tuple[Matrix, Drawing]:
    matrix = Matrix(model, shown, ROOM)
    drawing = Drawing(matrix.bottom + 32)
    if len(shown) < len(model.constraints_):
        note = f"{len(shown)} of {len(model.constraints_):,} constraints shown"
        drawing.text(WIDTH - 4, matrix.bottom + 18, note, 11, "end", MUTED)
    return matrix, drawing


def _draw_plain(model: S3C, shown: NDArray, lit: NDArray | None = None) -> tuple[Matrix, Drawing]:
    matrix, drawing = _canvas(model, shown)
    for line in np.flatnonzero(np.isin(shown, [] if lit is None else lit)):
        matrix.wash_line(drawing, int(line))
    matrix.draw(drawing, LIT * model.consistency_.consistent[shown])
    matrix.draw_key(
        drawing, matrix.bottom + 18, {LIT: "the constraint fits the column", BLANK: "it does not"}
    )
    return matrix, drawing


def _draw_joins(drawing: Drawing, matrix: Matrix, left: float, n_joined: int) -> None:
    drawing.text(left, matrix.top - 12, "joins", 11, bold=True)
    for line, constraint in enumerate(matrix.constraints):
        if constraint < n_joined:
            joined = np.flatnonzero(matrix.model.unions_.joins[constraint])
            text = "none" if not len(joined) else f"T{joined[0]}" + ("…" if len(joined) > 1 else "")
            drawing.text(left, float(matrix.y(line)), text, matrix.font)


def _draw_unions(drawing: Drawing, matrix: Matrix, left: float, unions: list[NDArray]) -> None:
    """Each union is a string with a bead at each of its constraints."""
    drawing.text(left, matrix.top - 12, "unions", 11, bold=True)
    strings = [
        lines for members in unions if len(lines := np.flatnonzero(np.isin(matrix.constraints, members)))
    ]
    spacing = min(22, (WIDTH - left - 10) / max(len(strings), 1))
    for number, lines in enumerate(strings):
        x, ys = left + 8 + spacing * number, matrix.y(lines)
        drawing.line([x, x], ys[[0, -1]], MUTED, stroke_width=1.5)
        drawing.marks(x, ys, INK, size=min(5.5, 0.45 * spacing, 0.35 * matrix.row_height))
