"""A clear error for a condition given by position, where a reader might see a second outcome."""

import functools
from collections.abc import Callable, Sequence
from typing import ParamSpec, TypeVar

from imprecise.errors import InputError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class PositionalError(InputError, TypeError):
    """Too many arguments came by position. It is a `TypeError` too, as Python's own complaint would be."""


def explains_keywords(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Mark a function whose last positional argument may be an event, and whose `given` or `rule` go by name."""
    code = function.__code__
    most = code.co_argcount
    keywords = code.co_varnames[most : most + code.co_kwonlyargcount]

    @functools.wraps(function)
    def checked(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        if len(arguments) > most:
            raise PositionalError(_advice(keywords, arguments[most - 1], arguments[most:]))
        return function(*arguments, **named)

    return checked


def _advice(keywords: Sequence[str], last: object, surplus: Sequence[object]) -> str:
    spelling = ", ".join(f"{name}={value!r:.60}" for name, value in zip(keywords, surplus, strict=False))
    advice = f"Pass {' and '.join(keywords)} by name, as in {spelling}." if keywords else "Give one event."
    labels = [last, *surplus]
    if all(isinstance(label, str | int | float | tuple) for label in labels):
        event = "{" + ", ".join(map(repr, labels)) + "}"
        return f"For the event of these outcomes, write {event}. {advice}"
    return advice
