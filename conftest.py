"""Settings for the unit tests and for the notebooks, which nbval runs as tests."""

import os

from hypothesis import settings

# Progress bars hold timings, which would differ from the stored outputs.
os.environ["TQDM_DISABLE"] = "1"
# On a busy machine, threads that wait for each other make small fits hundreds of times slower.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
