"""Reading and preparing a CSV file, against pandas.read_csv."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from timing import compare, peak_memory

from fss3c import TableEncoder, read_table


def measure(path, n_rows):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.standard_normal((n_rows, 48)).round(6)).add_prefix("v")
    table = table.assign(
        town=rng.choice(["north", "south", "east"], n_rows), note=table.index.map("n{}".format)
    )
    table.to_csv(path, index=False)

    def prepare():
        return TableEncoder(verbose=False).fit_transform(read_table(path))

    job = f"Read and encode {n_rows:,} x 50 (peak {peak_memory(prepare) / 1e6:.0f} MB)"
    compare(job, prepare, "pandas.read_csv", lambda: pd.read_csv(path), repeats=2)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        for n_rows in 20_000, 200_000:
            measure(Path(folder) / "table.csv", n_rows)
