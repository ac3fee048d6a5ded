"""How columns of noise hide clusters."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray

from fss3c.plots.drawing import Drawing, Panel, limits, shorten
from fss3c.plots.palette import INK, link_colour
from fss3c.plots.style import axes_or_new, literal
from fss3c.validation import as_numbers


def draw_noise(
    points: NDArray, names: list[str], labels: NDArray, distances: NDArray, same: NDArray
) -> Drawing:
    """The clusters found, beside the `distances` of pairs of rows whose class is the `same`, or not."""
    drawing = Drawing(340)
    rows = Panel(drawing, 60, 28, 330, 265, limits(points[:, 0]), limits(points[:, 1]))
    rows.title("What k-means finds, seen without the noise")
    rows.x_axis(shorten(names[0], 40))
    rows.y_axis(shorten(names[1], 40))
    rows.clusters(points, labels, 3.5)

    edges = np.linspace(0, 1.05 * distances.max(), 81)
    shares = {
        kind: np.histogram(distances[same == kind], edges)[0] / (same == kind).sum() for kind in (True, False)
    }
    pairs = Panel(drawing, 490, 28, 350, 265, (0, edges[-1]), (0, 1.25 * max(map(max, shares.values()))))
    pairs.title("How far apart two rows are")
    pairs.x_axis("distance over all columns")
    pairs.y_axis("share of pairs")
    for line, (kind, share) in enumerate(shares.items()):
        xs, ys = pairs.x(edges.repeat(2)), pairs.y(np.pad(share.repeat(2), 1))
        drawing.line(xs, ys, "none", fill=link_colour(kind), opacity=0.15)
        drawing.link(xs, ys, kind, 1.5)
        drawing.link([505, 530], [40 + 18 * line] * 2, kind)
        drawing.text(537, 40 + 18 * line, "same class" if kind else "different classes", 11)
    return drawing


def plot_table(X: Any, classes: ArrayLike | None = None, title: str = "", ax: Axes | None = None) -> Axes:
    """The table as a picture, a pixel to a value. With `classes`, its rows are sorted by class."""
    ax, values = axes_or_new(ax), as_numbers(X)
    if classes is not None:
        values = values[np.argsort(classes, kind="stable")]
        names, sizes = np.unique(classes, return_counts=True)
        ax.set_yticks(sizes.cumsum() - sizes / 2, [f"class {literal(name)}" for name in names])
        ax.hlines(sizes.cumsum()[:-1] - 0.5, -0.5, values.shape[1] - 0.5, color=INK, linewidth=1)
    image = ax.imshow(values, aspect="auto", cmap="PuOr", vmin=-3, vmax=3, interpolation="nearest")
    ax.figure.colorbar(image, label="value", aspect=30)
    ax.set(xlabel="column", ylabel="row" if classes is None else "", title=title)
    return ax
