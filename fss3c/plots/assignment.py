"""The assignment stepper's picture."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fss3c.constraints import Constraints
from fss3c.plots.clusters import MAX_NAMED_ROWS
from fss3c.plots.drawing import Drawing, Panel, limits, place_names, shorten
from fss3c.plots.palette import CURRENT, INK, MUTED, PAPER, UNASSIGNED, cluster_look
from fss3c.s3c.centers import cluster_means

MAX_POINTS = 1500


class SeedMap:
    """A flat map of one subspace: `points` of shape (n_rows, 2), of which `seeds` are constrained."""

    def __init__(
        self, points: NDArray, axis_names: list[str], seeds: NDArray, names: pd.Index | None
    ) -> None:
        self.points, self.axis_names, self.seeds = points, axis_names, seeds
        self.names = names if len(points) <= MAX_NAMED_ROWS else None
        self.others = np.setdiff1d(
            np.linspace(0, len(points) - 1, min(len(points), MAX_POINTS)).astype(int), seeds
        )
        self.size = 6 if len(points) <= MAX_NAMED_ROWS else 3

    def links(self, union: Constraints) -> Drawing:
        """The union's constraints."""
        panel = self._panel({UNASSIGNED: "other row", INK: "seed"})
        for pair, is_must in zip(union.pairs, union.is_must):
            panel.drawing.link(panel.x(self.points[pair, 0]), panel.y(self.points[pair, 1]), is_must, 1.5)
        return self._with_seeds(panel)

    def groups(self, groups: NDArray, lit: NDArray | None = None) -> Drawing:
        """Each group as spokes from its mean. The `lit` seeds have just merged."""
        panel = self._panel({UNASSIGNED: "other row", INK: "seed"}, "Spokes join a group's rows to its mean.")
        xs, ys = panel.x(self.points[self.seeds, 0]), panel.y(self.points[self.seeds, 1])
        hubs = cluster_means(np.column_stack([xs, ys]), groups)[groups]
        spokes = np.array([f"M{x:.1f} {y:.1f}L{hub[0]:.1f} {hub[1]:.1f}" for x, y, hub in zip(xs, ys, hubs)])
        if lit is not None:
            panel.drawing.path(
                "".join(spokes[lit]), CURRENT, stroke_width=3.5 * self.size, stroke_linecap="round"
            )
        panel.drawing.path("".join(spokes), MUTED)
        return self._with_seeds(panel)

    def clusters(self, labels: NDArray, centers: NDArray, everyone: bool) -> Drawing:
        """The centres, with the seeds or all rows in the look of their clusters."""
        panel = self._panel({}, "Large numbered marks are centres. Seeds have a ring.")
        others = labels[self.others] if everyone else np.full(len(self.others), -1)
        panel.clusters(self.points[self.others], others, self.size, opacity=0.8)
        panel.clusters(self.points[self.seeds], labels[self.seeds], self.size)
        xs, ys = self.points[self.seeds].T
        panel.drawing.marks(
            panel.x(xs), panel.y(ys), "none", size=1.5 * self.size + 1, stroke=INK, stroke_width=0.8
        )
        for cluster, (x, y) in enumerate(zip(panel.x(centers[:, 0]), panel.y(centers[:, 1]))):
            colour, marker = cluster_look(cluster)
            panel.drawing.marks(x, y, PAPER, marker, 13, stroke=colour, stroke_width=3)
            panel.drawing.text(x, y + 4 * (marker == "^"), cluster, 11, "middle", bold=True)
        return self._with_names(panel)

    def _panel(self, key: dict[str, str], note: str = "") -> Panel:
        drawing, shown = Drawing(410), self.points[np.union1d(self.others, self.seeds)]
        panel = Panel(drawing, 60, 28, 700, 335, limits(shown[:, 0], 0.08), limits(shown[:, 1], 0.08))
        panel.x_axis(self.axis_names[0])
        panel.y_axis(self.axis_names[1])
        for number, (colour, meaning) in enumerate(key.items()):
            drawing.marks(66 + 100 * number, 10, colour, size=4)
            drawing.text(76 + 100 * number, 10, meaning, 11, fill=MUTED)
        drawing.text(60 + 130 * len(key), 10, note, 11, fill=MUTED)
        return panel

    def _with_seeds(self, panel: Panel) -> Drawing:
        panel.clusters(self.points[self.others], np.full(len(self.others), -1), self.size, opacity=0.6)
        panel.drawing.marks(
            panel.x(self.points[self.seeds, 0]), panel.y(self.points[self.seeds, 1]), INK, size=self.size
        )
        return self._with_names(panel)

    def _with_names(self, panel: Panel) -> Drawing:
        if self.names is not None:
            names = [shorten(name, 16) for name in self.names]
            widths = 6.2 * np.array([len(name) for name in names])
            for name, (x, y) in zip(
                names, place_names(panel.x(self.points[:, 0]), panel.y(self.points[:, 1]), widths, 17)
            ):
                panel.drawing.text(x, y, name, 11, "middle")
        return panel.drawing
