"""Beyond the papers: many cheap models of what a cluster is, and the constraints vote on them."""

from fss3c.ensemble.estimator import SubspaceEnsemble

__all__ = ["SubspaceEnsemble"]
