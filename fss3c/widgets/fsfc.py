"""FSFC's tree of columns, with a cut that moves."""

import ipywidgets as widgets
from sklearn.utils.validation import check_is_fitted

from fss3c.plots.fsfc import MOST_TIPS, draw_cut
from fss3c.selection.fsfc import FSFC
from fss3c.widgets.stepper import Stepper
from fss3c.widgets.story import Frame, Story


def fsfc_explorer(selector: FSFC) -> Stepper:
    """Move the cut through a fitted `FSFC`'s tree, and see which column stands for each group."""
    check_is_fitted(selector)
    tree, names = selector.tree_, selector.column_names_
    n = len(tree.leaves)

    def frame(n_features: int) -> Frame:
        if n_features == n:
            caption = f"Nothing is merged, so all {n} columns that vary are kept."
        else:
            last = 2 * n - n_features - 1
            one, other = names[tree.medoid[tree.parent == last]]
            caption = (
                f"The cut keeps {n_features} of {n} columns, one for each group. The last merge below it "
                f"joined the groups of {one} and {other} at MICI {tree.height[last]:.3f}, and "
                f"{names[tree.medoid[last]]} now stands for both."
            )
        return Frame(draw_cut(tree, names, n_features), caption)

    start = int(selector.get_support().sum())
    cut = widgets.IntSlider(start, min=1, max=min(n, MOST_TIPS), description="n_features")
    return Stepper("FSFC", lambda n_features: Story(1, lambda _: frame(n_features)), {"n_features": cut})
