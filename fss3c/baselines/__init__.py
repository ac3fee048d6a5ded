"""Two halves of S3C's job: constraints without subspaces, and subspaces without constraints."""

from fss3c.baselines.cop_kmeans import COPKMeans
from fss3c.baselines.proclus import PROCLUS

__all__ = ["PROCLUS", "COPKMeans"]
