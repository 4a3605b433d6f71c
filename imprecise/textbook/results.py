"""Claims with their expected values, and the check of one against the other."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple, cast

from imprecise import Event, Formula, InputError, Verdict, exact
from imprecise.arithmetic import NumberLike, symbolic
from imprecise.display import Block, Notation, Reported, Sentence, Table, markup, text_of
from imprecise.formulas import implies
from imprecise.inputs import read_choice
from imprecise.support import track

Status = Literal["printed", "derived", "ours"]
STATUSES: tuple[Status, ...] = ("printed", "derived", "ours")


@dataclass(frozen=True)
class Result:
    """A claim: `compute()` should give `expected`, exactly or, for an estimate or a rounded figure, to a `tolerance`.

    Parameters
    ----------
    claim : str
        What is claimed, in a few words.
    compute : callable
        It takes no arguments, and works the value out.
    expected : object
        A number, a truth value, a sympy expression or condition, or a list or dict of values. A `Formula` is proved
        equal to the expected sympy expression on its whole domain, and a sympy condition equivalent to the expected
        one.
    source : str, optional
        The publication, which heads its part of the table.
    status : {"printed", "derived", "ours"}, default "ours"
        Whether the expected value is printed in the source, is derived from what is printed, or belongs to an instance
        of our own.
    tolerance : float, optional
        The greatest absolute difference that counts as agreement. By default there may be none.

    Raises
    ------
    InputError
        If `compute` is no function, or the status is unknown.

    See Also
    --------
    verify : Checks a list of these.

    Examples
    --------
    >>> claim = textbook.Result("a fair coin", lambda: Space(["H", "T"]).pmf([0.5, 0.5]).lower("H"), "1/2")
    >>> bool(textbook.verify([claim]))
    True
    """

    claim: str
    compute: Callable[[], object]
    expected: object
    source: str = ""
    status: Status = "ours"
    tolerance: float | None = None

    def __post_init__(self) -> None:
        read_choice(self.status, STATUSES, "status")
        if not callable(self.compute):
            raise InputError(f"The claim {self.claim!r} needs a function to compute it; write lambda: ...")


class Check(NamedTuple):
    """A claim, with what came of recomputing it."""

    result: Result
    computed: object
    agrees: bool


class Verification(Reported):
    """A table of claims with their expected and computed values. It is true if every claim holds.

    Attributes
    ----------
    mismatches : list of Result
        The claims that do not hold.

    See Also
    --------
    verify : Makes it.

    Examples
    --------
    >>> textbook.verify([textbook.Result("a third", lambda: exact("1/3"), 0.33)])
    claim    expected  computed  value is  check
    a third  33/100    1/3       ours      MISMATCH
    0 of 1 results reproduced.
    """

    def __init__(self, checks: Sequence[Check]) -> None:
        self._checks = checks
        self.mismatches = [check.result for check in checks if not check.agrees]

    def __bool__(self) -> bool:
        return not self.mismatches

    def _report(self) -> list[Block]:
        blocks: list[Block] = []
        for source in dict.fromkeys(check.result.source for check in self._checks):
            if source:
                blank_line = "\n" if blocks else ""
                blocks.append(Sentence(blank_line, source))
            rows = [_row(check) for check in self._checks if check.result.source == source]
            blocks.append(Table.of(["claim", "expected", "computed", "value is", "check"], rows, most_rows=len(rows)))
        total = len(self._checks)
        return [*blocks, Sentence(f"{total - len(self.mismatches)} of {total} results reproduced.")]


def verify(results: Iterable[Result]) -> Verification:
    """Recompute each result and compare it with its expected value. An error counts as a mismatch.

    Parameters
    ----------
    results : list of Result
        Your own, all of `textbook.RESULTS`, or those of one publication, such as `textbook.shafer.RESULTS`.

    Returns
    -------
    Verification
        It shows as a table, and is true if every claim holds.

    See Also
    --------
    Result : One claim.
    draw_figures : Draws the publications' figures.

    Examples
    --------
    >>> bool(textbook.verify(textbook.quaeghebeur.RESULTS))
    True
    """
    checks = []
    for result in track(list(results), "Verifying"):
        try:
            computed = result.compute()
            agrees = _agree(_plain(computed), _plain(result.expected), result.tolerance)
        except Exception as error:  # the rest of the table is still wanted
            computed, agrees = f"{type(error).__name__}: {str(error).splitlines()[:1]}", False
        checks.append(Check(result, computed, agrees))
    return Verification(checks)


def _plain(value: object) -> object:
    """Numbers as fractions, verdicts as booleans, sequences as tuples."""
    if isinstance(value, bool | Verdict):
        return bool(value)
    if isinstance(value, Formula) or symbolic.is_condition(value) or symbolic.is_set(value):
        return value
    if symbolic.has_free_symbols(value):
        return symbolic.without_floats(value, exact)
    if symbolic.is_expression(value) and not value.is_Rational:
        return value
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str | set | frozenset | Event):
        return tuple(map(_plain, value))
    try:
        return exact(cast(NumberLike, value))
    except InputError:
        return value


def _agree(computed: object, expected: object, tolerance: float | None) -> bool:
    """Whether two plain values are equal, or within the tolerance."""
    if isinstance(computed, tuple) and isinstance(expected, tuple):
        if len(computed) != len(expected):
            return False
        return all(_agree(one, other, tolerance) for one, other in zip(computed, expected, strict=True))
    if isinstance(computed, bool) != isinstance(expected, bool):
        return False  # though True == 1
    if isinstance(computed, Formula):
        return not isinstance(expected, str) and bool(computed == expected)
    if symbolic.is_condition(computed) and symbolic.is_condition(expected):
        return implies([computed], expected) and implies([expected], computed)
    is_symbolic = symbolic.is_expression(computed) or symbolic.is_expression(expected)
    if is_symbolic and not isinstance(expected, str):
        difference = symbolic.number(cast(symbolic.Exact, computed)) - symbolic.number(cast(symbolic.Exact, expected))
        return bool(difference.simplify() == 0)
    if tolerance is not None and isinstance(computed, Fraction):
        return math.isclose(computed, cast(Fraction, expected), rel_tol=0, abs_tol=tolerance)
    return bool(computed == expected)


def _show(value: object, rounded: bool) -> str | Notation:
    """A plain value, for a cell of the table."""
    if isinstance(value, tuple):
        items = [_show(item, rounded) for item in value]
        return markup.listing([markup.name(item) if isinstance(item, str) else item for item in items], "()")
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Formula):
        return markup.expression(value.to_sympy())
    if symbolic.is_condition(value) and len(value.args) > markup.MOST_ITEMS // 2:
        return f"{len(value.args)} conditions"
    if isinstance(value, Fraction) or symbolic.is_expression(value):
        return f"{float(value):.6g}" if rounded else markup.number(value)
    return str(value)


def expected_text(result: Result) -> str | Notation:
    if result.tolerance is None:
        return _show(_plain(result.expected), rounded=False)
    return f"{text_of(_show(_plain(result.expected), rounded=True))} ± {result.tolerance:g}"


def _row(check: Check) -> list[str | Notation]:
    result = check.result
    is_rough = result.tolerance is not None
    if not check.agrees:
        verdict = "MISMATCH"
    elif is_rough:
        verdict = "ok, within tolerance"
    else:
        verdict = "ok"
    computed = _show(_plain(check.computed), rounded=is_rough)
    return [result.claim, expected_text(result), computed, result.status, verdict]
