"""The assignment stepper: from constrained rows to centres to clusters."""

from copy import copy
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fss3c.plots.assignment import SeedMap
from fss3c.plots.clusters import flatten
from fss3c.s3c import S3C
from fss3c.s3c.assignment import merged
from fss3c.validation import name_some
from fss3c.widgets.settings import count, name_row, union_knob
from fss3c.widgets.stepper import Stepper
from fss3c.widgets.story import Frame, Story


def assignment_stepper(model: S3C, X: Any, union: int | None = None) -> Stepper:
    """Step through how a fitted `S3C` or `FSS3C` clustered the rows of `X`, the table it was fitted on."""
    Z, fitted = model.scaled(X) * model.weights_, copy(model)  # a later cell may refit the model
    if len(Z) != len(model.labels_):
        raise ValueError(f"X has {len(Z):,} rows, but the model was fitted on {len(model.labels_):,}.")
    knobs = {"union": union_knob(fitted, union)}
    return Stepper("Assigning the rows", lambda union: assignment_story(fitted, Z, union), knobs)


def assignment_story(model: S3C, Z: NDArray, union: int) -> Story:
    """The constraints; their groups; one frame per merge; the centres; the clusters."""
    subspace = model.subspaces_[union]
    seeds, groups, merges = subspace.assignment.seeds, subspace.assignment.groups, subspace.assignment.merges
    names, n_groups, n_clusters = (
        model.column_names_[subspace.columns],
        groups.max() + 1,
        len(subspace.centers),
    )
    points, axis_names = flatten(Z[:, subspace.dimensions.kept], names)
    # The map is linear in the columns, so a centre lies at the mean of the rows that it is the mean of.
    rows = np.arange(len(Z)) if subspace.assignment.by_kmeans else seeds
    centers = np.array(
        [points[rows][subspace.labels[rows] == cluster].mean(axis=0) for cluster in range(n_clusters)]
    )
    seed_map = SeedMap(points, axis_names, seeds, model.row_names_)

    def merge_frame(number: int) -> Frame:
        merge, before = merges[number], merged(groups, merges[:number])
        first, second = (before == before[groups == group][0] for group in (merge.kept, merge.absorbed))
        a, b = (
            name_some([name_row(row, model.row_names_) for row in seeds[side]], 3) for side in (first, second)
        )
        why = (
            f"Every merge left crosses a cannot-link, and this one crosses the fewest ({merge.crossed})"
            if merge.crossed
            else "It is the cheapest merge that crosses no cannot-link"
        )
        return Frame(
            seed_map.groups(merged(groups, merges[: number + 1]), lit=first | second),
            f"{{{a}}} merges with {{{b}}}, which adds {merge.cost:.2f} to the squared distances from the "
            f"means. {why}. That leaves {count(n_groups - number - 1, 'group')}.",
        )

    def frame(step: int) -> Frame:
        if step == 0:
            return Frame(
                seed_map.links(subspace.constraints),
                f"The subspace of union {union} is {name_some(names, 5)}. The union's "
                f"{count(len(subspace.members), 'constraint')} name {len(seeds):,} of the {len(Z):,} rows. "
                "Those are the seeds from which the clusters grow.",
            )
        if step == 1:
            return Frame(
                seed_map.groups(groups),
                "Must-linked seeds start in one group, and every other seed starts alone: "
                f"{count(n_groups, 'group')}, where we want {count(n_clusters, 'cluster')}.",
            )
        if step < len(merges) + 2:
            return merge_frame(step - 2)
        if step == len(merges) + 2:
            how = "The mean of each group is a centre."
            if subspace.assignment.by_kmeans:
                lack = "That is too few" if n_groups < n_clusters else "No cannot-link holds them apart"
                how = f"{lack}, so k-means places the centres, with the seeds held in their groups."
            return Frame(
                seed_map.clusters(subspace.labels, centers, False),
                f"We have {count(min(n_groups, n_clusters), 'group')}. {how}",
            )
        return Frame(
            seed_map.clusters(subspace.labels, centers, True),
            f"The other {count(len(Z) - len(seeds), 'row')} go to their nearest centre, measured in all the "
            "subspace's columns, and the seeds stay put. Cluster sizes: "
            f"{name_some(np.bincount(subspace.labels))}.",
        )

    return Story(len(merges) + 4, frame)
