"""Checking a reader's answer to an exercise."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from importlib import import_module
from typing import Any


class Hint(Exception):
    """The answer is wrong, and the message says how."""


class _Unanswered(Exception):
    pass


@dataclass(frozen=True, repr=False)
class Verdict:
    """What `check` found. It is true only for a right answer."""

    correct: bool
    message: str

    def __bool__(self) -> bool:
        return self.correct

    def __repr__(self) -> str:
        return self.message


def check(exercise: str, answer: Any) -> Verdict:
    """Check the answer to an exercise such as "4.2". A wrong answer never raises, so "Run All" goes on.

    An answer that is `...`, or a function that returns `...` or nothing, counts as not yet given.
    """
    try:
        lesson, number = map(int, exercise.split("."))
        judge = getattr(import_module(f"fss3c.teaching.exercises.lesson{lesson:02}"), f"exercise_{number}")
    except (ValueError, ModuleNotFoundError, AttributeError):
        raise ValueError(
            f'There is no exercise {exercise!r}: give lesson and number as text, like "4.2".'
        ) from None
    try:
        judge(_answering(answer) if callable(answer) else _given(answer))
    except _Unanswered:
        return Verdict(False, f"Exercise {exercise} is not answered yet.")
    except Hint as hint:
        return Verdict(False, f"✗ Not yet. {hint}")
    except Exception as error:
        return Verdict(False, f"✗ Not yet. Trying your answer raised {type(error).__name__}: {error}")
    return Verdict(True, f"✓ Exercise {exercise} is right.")


def require(condition: Any, hint: str) -> None:
    """Raise `hint` unless the condition holds."""
    if not condition:
        raise Hint(hint)


def _given(answer: Any) -> Any:
    if answer is None or answer is ...:
        raise _Unanswered
    return answer


def _answering(function: Callable[..., Any]) -> Callable[..., Any]:
    return wraps(function)(lambda *args, **kwargs: _given(function(*args, **kwargs)))
