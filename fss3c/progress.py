"""The progress bar for anything that may take more than a few seconds."""

from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def progress(items: Iterable[Item], description: str, total: int | None = None) -> Iterable[Item]:
    """Iterate, with a bar on standard error once two seconds have passed. TQDM_DISABLE=1 turns it off."""
    return tqdm(items, desc=description, total=total, delay=2, leave=False)
