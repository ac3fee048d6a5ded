"""The consistency matrix, with its constraints and columns named, as both main steppers draw it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from matplotlib.colors import to_rgba_array
from numpy.typing import ArrayLike, NDArray

from fss3c.plots.drawing import Drawing, shorten
from fss3c.plots.palette import CURRENT, FAINT, INK, MUTED, PAPER
from fss3c.s3c import S3C

MAX_ROWS = 50
BLANK, FITS, LIT, WASHED = range(4)  # what a cell can show
_SHADES = ("#F3F4F6", "#AEB4BC", INK, CURRENT)


@dataclass(frozen=True)
class Matrix:
    """Where the given constraints' rows and the model's columns lie in a drawing."""

    model: S3C
    constraints: NDArray
    room: float  # the right edge that the cells may reach

    @cached_property
    def n_columns(self) -> int:
        return len(self.model.columns_)

    @cached_property
    def name_width(self) -> float:
        return 36 if self.model.row_names_ is None else 84

    @cached_property
    def left(self) -> float:
        return 72 + 2 * self.name_width

    @cached_property
    def cell_width(self) -> float:
        return min(48, (self.room - self.left) / self.n_columns)

    @cached_property
    def right(self) -> float:
        return self.left + self.cell_width * self.n_columns

    @cached_property
    def top(self) -> float:
        return 62 if self.cell_width >= 40 else 30 + 5 * min(max(map(len, self._column_names)), 14)

    @cached_property
    def row_height(self) -> int:
        return int(np.clip(420 / len(self.constraints), 10, 28))

    @cached_property
    def bottom(self) -> float:
        return self.top + self.row_height * len(self.constraints)

    @cached_property
    def font(self) -> float:
        return min(12, self.row_height - 1)

    @cached_property
    def _column_names(self) -> NDArray:
        return self.model.column_names_[self.model.columns_]

    def x(self, column: ArrayLike) -> NDArray:
        """The middle of a column."""
        return self.left + self.cell_width * (np.asarray(column) + 0.5)

    def y(self, line: ArrayLike) -> NDArray:
        """The middle of a line, counted among those shown."""
        return self.top + self.row_height * (np.asarray(line) + 0.5)

    def wash_line(self, drawing: Drawing, line: int) -> None:
        drawing.rect(0, float(self.y(line)) - self.row_height / 2, drawing.width, self.row_height, CURRENT)

    def draw(self, drawing: Drawing, cells: NDArray, bold_columns: NDArray | None = None) -> None:
        """The cells, each BLANK, FITS, LIT or WASHED, with the names round them."""
        drawing.image(
            self.left, self.top, self.right - self.left, self.bottom - self.top, to_rgba_array(_SHADES)[cells]
        )
        xs = self.x(np.arange(1, self.n_columns if self.cell_width >= 4 else 1) - 0.5)
        ys = self.y(np.arange(1, len(cells)) - 0.5)
        grid = [f"M{x:.1f} {self.top}V{self.bottom}" for x in xs] + [
            f"M{self.left} {y}H{self.right:.1f}" for y in ys
        ]
        drawing.path("".join(grid), PAPER, stroke_width=2 if self.cell_width > 20 else 1)
        self._name_constraints(drawing)
        self._name_columns(
            drawing, np.zeros(self.n_columns, dtype=bool) if bold_columns is None else bold_columns
        )

    def _name_constraints(self, drawing: Drawing) -> None:
        pairs, names = self.model.constraints_, self.model.row_names_
        middle = 50 + self.name_width
        for y, constraint in zip(self.y(np.arange(len(self.constraints))), self.constraints):
            a, b = (row if names is None else shorten(names[row], 12) for row in pairs.pairs[constraint])
            drawing.text(4, y, f"T{constraint}", self.font, bold=True)
            drawing.text(middle - 16, y, a, self.font, "end")
            drawing.link([middle - 11, middle + 11], [y, y], pairs.is_must[constraint])
            drawing.text(middle + 16, y, b, self.font)
        for y, is_must in ((self.top - 28, True), (self.top - 13, False)):
            drawing.link([4, 26], [y, y], is_must)
            drawing.text(32, y, "must-link" if is_must else "cannot-link", 10, fill=MUTED)

    def _name_columns(self, drawing: Drawing, bold: NDArray) -> None:
        if self.cell_width < 6:
            drawing.text(self.left, self.top - 12, f"{self.n_columns:,} columns", 11, fill=MUTED)
            return
        for column, name in enumerate(self._column_names):
            x, fill = float(self.x(column)), INK if bold[column] or not bold.any() else MUTED
            if self.cell_width >= 40:
                drawing.text(x, self.top - 12, shorten(name, 8), 10.5, "middle", fill)
            else:
                drawing.text(
                    x, self.top - 5, shorten(name, 14), min(10, self.cell_width + 0.5), fill=fill, rotate=-90
                )

    def draw_key(self, drawing: Drawing, y: float, meanings: dict[int, str]) -> None:
        """What the shades mean, in one line."""
        x = 4.0
        for shade, meaning in meanings.items():
            drawing.rect(x, y - 6, 12, 12, _SHADES[shade], stroke=FAINT)
            drawing.text(x + 17, y, meaning, 11, fill=MUTED)
            x += 40 + 6.2 * len(meaning)


def draw_consistency(model: S3C) -> Drawing:
    """The consistency matrix of a fitted model: its first 50 constraints by all its columns."""
    matrix = Matrix(model, np.arange(min(len(model.constraints_), MAX_ROWS)), room=850)
    drawing = Drawing(matrix.bottom + 32, max(matrix.right + 10, 480))
    matrix.draw(drawing, LIT * model.consistency_.consistent[matrix.constraints])
    matrix.draw_key(
        drawing, matrix.bottom + 18, {LIT: "the constraint fits the column", BLANK: "it does not"}
    )
    return drawing
