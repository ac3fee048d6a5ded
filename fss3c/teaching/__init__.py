"""Exercise checks for the lessons, and handing out and grading the assignments."""

from fss3c.teaching.checks import check

__all__ = ["check"]
