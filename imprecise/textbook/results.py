"""Claims with their expected values, and the check of one against the other."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from imprecise import Event, InputError, Verdict, exact
from imprecise.arithmetic import symbolic
from imprecise.display import Block, Reported, Sentence, Table, markup, text_of
from imprecise.spaces import read_choice
from imprecise.support import track

Status = Literal["printed", "derived", "ours"]


@dataclass(frozen=True)
class Result:
    """A claim: `compute()` should give `expected`, exactly unless a `tolerance` makes it a statistical check.

    `status` says whether the expected value is printed in the `source`, derived from what is printed,
    or belongs to an instance of our own.

    >>> claim = textbook.Result("a fair coin", lambda: Space(["H", "T"]).pmf([0.5, 0.5]).lower("H"), "1/2")
    >>> bool(textbook.verify([claim]))
    True
    """

    claim: str
    compute: Callable[[], Any]
    expected: Any
    source: str = ""
    status: Status = "ours"
    tolerance: float | None = None

    def __post_init__(self) -> None:
        read_choice(self.status, ("printed", "derived", "ours"), "status")
        if not callable(self.compute):
            raise InputError(f"The claim {self.claim!r} needs a function to compute it; write lambda: ...")


class Outcome(NamedTuple):
    result: Result
    computed: Any
    agrees: bool


class Verification(Reported):
    """The table that `verify` gives: true if every claim holds, with the others in `mismatches`.

    >>> textbook.verify([textbook.Result("a third", lambda: exact("1/3"), 0.33)])
    claim    expected  computed  value is  check
    a third  33/100    1/3       ours      MISMATCH
    0 of 1 results reproduced.
    """

    def __init__(self, outcomes: Sequence[Outcome]) -> None:
        self._outcomes = outcomes
        self.mismatches = [outcome.result for outcome in outcomes if not outcome.agrees]

    def __bool__(self) -> bool:
        return not self.mismatches

    def _report(self) -> list[Block]:
        blocks: list[Block] = []
        for source in dict.fromkeys(outcome.result.source for outcome in self._outcomes):
            rows = [_row(outcome) for outcome in self._outcomes if outcome.result.source == source]
            blocks += [Sentence("\n" * bool(blocks), source)] * bool(source)
            blocks.append(Table.of(["claim", "expected", "computed", "value is", "check"], rows, len(rows)))
        total = len(self._outcomes)
        return [*blocks, Sentence(f"{total - len(self.mismatches)} of {total} results reproduced.")]


def verify(results: Iterable[Result]) -> Verification:
    """Recompute each result and compare it with its expected value. An error counts as a mismatch.

    >>> bool(textbook.verify(textbook.quaeghebeur.RESULTS))
    True
    """
    outcomes = []
    for result in track(list(results), "Verifying"):
        try:
            computed = result.compute()
            agrees = _agree(_plain(computed), _plain(result.expected), result.tolerance)
        except Exception as error:  # the rest of the table is still wanted
            computed, agrees = f"{type(error).__name__}: {str(error).splitlines()[:1]}", False
        outcomes.append(Outcome(result, computed, agrees))
    return Verification(outcomes)


def _plain(value: Any) -> Any:
    """Numbers as fractions, verdicts as booleans, sequences as tuples."""
    if isinstance(value, bool | Verdict):
        return bool(value)
    if symbolic.is_expression(value) and not value.is_Rational:
        return value
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str | set | frozenset | Event):
        return tuple(map(_plain, value))
    try:
        return exact(value)
    except InputError:
        return value


def _agree(computed: Any, expected: Any, tolerance: float | None) -> bool:
    if isinstance(computed, tuple) and isinstance(expected, tuple):
        return len(computed) == len(expected) and all(
            _agree(*pair, tolerance) for pair in zip(computed, expected, strict=True)
        )
    if isinstance(computed, bool) != isinstance(expected, bool):
        return False
    if any(map(symbolic.is_expression, (computed, expected))) and not isinstance(expected, str):
        return bool((symbolic.number(computed) - symbolic.number(expected)).simplify() == 0)
    if tolerance is not None and isinstance(computed, Fraction):
        return math.isclose(computed, expected, rel_tol=0, abs_tol=tolerance)
    return bool(computed == expected)


def _show(value: Any, rounded: bool) -> Any:
    if isinstance(value, tuple):
        return markup.listing(
            [markup.name(x) if isinstance(x, str) else x for x in (_show(v, rounded) for v in value)], "()"
        )
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Fraction) or symbolic.is_expression(value):
        return f"{float(value):.6g}" if rounded else markup.number(value)
    return str(value)


def expected_text(result: Result) -> Any:
    shown = _show(_plain(result.expected), result.tolerance is not None)
    return shown if result.tolerance is None else f"{text_of(shown)} ± {result.tolerance:g}"


def _row(outcome: Outcome) -> list[Any]:
    result, rounded = outcome.result, outcome.result.tolerance is not None
    check = ("ok, statistical" if rounded else "ok") if outcome.agrees else "MISMATCH"
    return [result.claim, expected_text(result), _show(_plain(outcome.computed), rounded), result.status, check]
