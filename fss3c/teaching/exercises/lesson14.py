"""Checks for lesson 14, your own data."""

from collections.abc import Callable
from copy import deepcopy
from math import isclose
from typing import Any

import numpy as np
from sklearn.base import clone

from fss3c.datasets.penguins import penguins_file
from fss3c.ensemble import SubspaceEnsemble
from fss3c.tables.encoder import TableEncoder
from fss3c.tables.reading import read_table
from fss3c.teaching.checks import Hint, require


def exercise_1(answer: float) -> None:
    require(not isclose(answer, 0.8), "That counts all 25 pairs alike. Take the share of each kind first.")
    require(not isclose(answer, 1.15), "That is the sum of the two shares. The score is their mean.")
    require(isclose(answer, 0.575, abs_tol=0.006), "The two shares are 19 of 20 and 1 of 5.")


def exercise_2(encoder: Any) -> None:
    require(isinstance(encoder, TableEncoder), "Give the encoder itself: TableEncoder(ignore=[...]).")
    table = read_table(penguins_file())
    used = set(clone(encoder).set_params(verbose=False).fit(table).columns_)
    wanted = {"Sex", *table.filter(regex="Culmen|Flipper|Mass|Delta")}
    require(used <= wanted, f"It still uses {', '.join(sorted(used - wanted))}.")
    require(used == wanted, f"It should keep {', '.join(sorted(wanted - used))}.")


def exercise_3(assign_new: Callable[..., Any]) -> None:
    table = read_table(penguins_file())
    encoder = TableEncoder(verbose=False).fit(table)
    model = SubspaceEnsemble(3, random_state=0).fit(encoder.transform(table))
    new_rows, their_encoder, their_model = table.iloc[::9], deepcopy(encoder), deepcopy(model)
    try:
        found = assign_new(their_encoder, their_model, new_rows)
    except (ValueError, TypeError):
        raise Hint("The model needs numbers, in its old columns: use encoder.transform.") from None
    require(
        their_encoder.transform(table).equals(encoder.transform(table)),
        "Fitting the encoder again changes it. Use transform.",
    )
    require(
        len(their_model.labels_) == len(table), "Fitting the model again makes new clusters. Use predict."
    )
    require(
        np.array_equal(found, model.predict(encoder.transform(new_rows))),
        "Return one cluster for each new row, from model.predict.",
    )
