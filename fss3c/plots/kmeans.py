"""One step of k-means: the rows and centres, beside the inertia so far."""

import numpy as np
from numpy.typing import NDArray

from fss3c.plots.drawing import Drawing, Panel, limits, shorten
from fss3c.plots.palette import CURRENT, INK, PAPER, cluster_look

MAX_SPOKES = 500


def draw_kmeans(
    points: NDArray, names: NDArray, labels: NDArray, trails: NDArray, inertias: NDArray, step: int
) -> Drawing:
    """`trails`, of shape (n_steps, n_clusters, 2), and `inertias` cover the whole run."""
    drawing = Drawing(370)
    # Both axes have one scale, so that the nearest centre also looks nearest.
    width, height, middle = 440, 295, (points.min(axis=0) + points.max(axis=0)) / 2
    reach = 0.55 * (max(np.ptp(points, axis=0) / (width, height)) or 1) * np.array([width, height])
    rows = Panel(drawing, 60, 28, width, height, *zip(middle - reach, middle + reach))
    rows.title("Rows, and centres (large) with the paths they took")
    rows.x_axis(shorten(names[0], 40))
    rows.y_axis(shorten(names[1], 40))
    for cluster, center in enumerate(trails[step]):
        if len(points) <= MAX_SPOKES and len(own := points[labels == cluster]):
            xs, ys = np.insert(own, range(len(own)), center, axis=0).T
            drawing.line(rows.x(xs), rows.y(ys), cluster_look(cluster)[0], opacity=0.18)
    rows.clusters(points, labels)
    for cluster, (xs, ys) in enumerate(trails[: step + 1].transpose(1, 2, 0)):
        drawing.line(rows.x(xs), rows.y(ys), INK, stroke_width=1.5)
        drawing.marks(rows.x(xs), rows.y(ys), INK, size=2)
        for size, fill in [(11, INK), (9.5, PAPER), (7.5, cluster_look(cluster)[0])]:
            drawing.marks(rows.x(xs[-1]), rows.y(ys[-1]), fill, cluster_look(cluster)[1], size)

    shown = np.arange(1, step + 1)
    curve = Panel(drawing, 600, 28, 240, height, (1, len(inertias) + 0.5), (0, limits(inertias[1:])[1]))
    curve.title("Inertia")
    curve.x_axis("step", integer=True)
    curve.y_axis("sum of squared distances")
    if step:
        drawing.marks(curve.x(step + 1), curve.y(inertias[step]), CURRENT, size=10)
        drawing.line(curve.x(shown + 1), curve.y(inertias[shown]))
        drawing.marks(curve.x(shown + 1), curve.y(inertias[shown]), INK)
    return drawing
