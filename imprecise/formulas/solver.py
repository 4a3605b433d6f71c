"""Finding a point in a region, or proving that there is none, with z3.

For polynomial conditions it runs nlsat: Jovanović and de Moura (2012), Solving non-linear arithmetic. That procedure is
complete, but may take long. An answer of "unknown" is never taken for either result.
"""

import itertools
import math
import random
import threading
import time
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from typing import Any

from imprecise.arithmetic import formatting
from imprecise.errors import TooLargeError
from imprecise.geometry.parametric import (
    NEGATIVE,
    NEVER,
    POSITIVE,
    ZERO,
    All,
    Point,
    Polynomial,
    Region,
    Sign,
    Some,
    all_of,
)
from imprecise.support import limits, thresholds, track

_RELATIONS = {NEGATIVE: "<", NEGATIVE | ZERO: "<=", ZERO: "=", ZERO | POSITIVE: ">=", POSITIVE: ">"}
_RELATIONS[NEGATIVE | POSITIVE] = "distinct"

_threads = threading.local()  # a z3 context serves one thread

# Values that make a counterexample easy to read, and values that are unlikely to lie on any boundary.
SIMPLE = [Fraction(x) for x in ("1/2", "1/4", "3/4", "1/2", "1/3", "2/3", "1/10", "9/10", "1/5", "2", "3")]
SCATTERED = [Fraction(k, 97) for k in range(1, 97)] + [Fraction(k, 7) for k in (-9, -3, 10, 17, 38, 75)]


class AlgebraicPoint(Point):
    """A point with an irrational coordinate. `roots` has its polynomial, and its place among the real roots."""

    is_rational = False

    def __init__(self, search: "Search", model: Any, values: Mapping[str, Any]) -> None:
        import z3

        self._search, self._model = search, model
        irrational = {name: value for name, value in values.items() if z3.is_algebraic_value(value)}
        self.roots = {name: ([c.as_long() for c in x.poly()], x.index() - 1) for name, x in irrational.items()}
        super().__init__(
            {name: (x.approx(30) if name in irrational else x).as_fraction() for name, x in values.items()}
        )

    def _find_sign(self, polynomial: Polynomial) -> int:
        import z3

        text = self._search.script([Sign(polynomial, POSITIVE), Sign(polynomial, NEGATIVE)])
        tests = z3.parse_smt2_string(text, ctx=self._model.ctx)
        is_positive, is_negative = (z3.is_true(self._model.eval(test, model_completion=True)) for test in tests)
        return int(is_positive) - int(is_negative)


class Search:
    """Questions about some symbols. It tries the points that it knows before it asks z3."""

    def __init__(self, names: Sequence[str], candidates: Sequence[Fraction] = SCATTERED) -> None:
        self.names = {name: f"x{place}" for place, name in enumerate(names)}  # users' names never reach z3
        draw = random.Random(0).choice
        self._known = [Point({name: draw(candidates) for name in names}) for _ in range(thresholds.GUESSED_VALUES)]
        self._texts: dict[Polynomial, str] = {}

    def _polynomial(self, polynomial: Polynomial) -> str:
        if polynomial not in self._texts:
            terms = []
            for coefficient, monomial in polynomial.terms:
                number = formatting.text(Fraction(abs(coefficient)))
                symbols = "".join(f" {self.names[name]}" * exponent for name, exponent in monomial)
                terms.append(f"(* {number if coefficient > 0 else f'(- {number})'} 1{symbols})")
            self._texts[polynomial] = f"(+ 0 0 {' '.join(terms)})"
        return self._texts[polynomial]

    def _region(self, region: Region) -> str:
        if isinstance(region, Sign):
            return f"({_RELATIONS[region.signs]} {self._polynomial(region.polynomial)} 0)"
        assert isinstance(region, All | Some)
        return f"({'and true' if isinstance(region, All) else 'or false'} {' '.join(map(self._region, region.parts))})"

    def script(self, regions: Sequence[Region], integers: Collection[str] = ()) -> str:
        """The regions in the language SMT-LIB."""
        lines = [f"(declare-const {own} Real)" for own in self.names.values()]
        lines += [f"(assert (is_int {self.names[name]}))" for name in integers]
        return "\n".join([*lines, *(f"(assert {self._region(region)})" for region in regions)])

    def find(self, region: Region, integers: Collection[str] = ()) -> Point | None:
        """A point of the region at which some symbols are whole numbers; None if it is proved that there is none."""
        for point in self._known:
            is_whole = all(point.is_rational and point.values[name].denominator == 1 for name in integers)
            if is_whole and region.holds(point):
                return point
        if integers and self.find(region) is None:  # over the reals the question is decidable
            return None
        found = None if region == NEVER else self._ask(region, integers)
        if found is not None:
            self._known.append(found)
        return found

    def find_inside(self, region: Region, flat: Collection[Polynomial] = ()) -> Point | None:
        """A point of the region that is on none of its boundaries, but for the `flat` ones."""
        walls = (Sign(factor, NEGATIVE | POSITIVE) for factor in region.factors() if factor not in flat)
        return self.find(all_of([region, *walls]))

    def is_empty(self, region: Region) -> bool:
        return self.find(region) is None

    def _ask(self, region: Region, integers: Collection[str]) -> Point | None:
        import z3

        if not hasattr(_threads, "context"):
            _threads.context = z3.Context()
        script, start = self.script([region], integers), time.monotonic()
        is_linear = all(atom.polynomial.degree <= 1 for atom in region.atoms())
        for attempt in track(itertools.count(), "Proving"):
            # Its time depends much on luck, so it starts again in other ways, with ever more time.
            seconds = min(
                thresholds.FIRST_ATTEMPT_SECONDS * 1.5**attempt, start + limits.proof_seconds - time.monotonic()
            )
            if seconds <= 0:
                break
            solver = _solver(_threads.context, attempt, is_linear or bool(integers))
            solver.set(timeout=math.ceil(1000 * seconds), ctrl_c=threading.current_thread() is threading.main_thread())
            solver.from_string(script)
            asked, answer = time.monotonic(), solver.check()
            if answer != z3.unknown:
                return self._point(solver.model()) if answer == z3.sat else None
            is_cancelled = any(word in solver.reason_unknown() for word in ("interrupted", "canceled"))
            if is_cancelled and time.monotonic() - asked < 0.98 * seconds:  # z3 has caught the Ctrl-C itself
                raise KeyboardInterrupt
            if attempt >= thresholds.MOST_ATTEMPTS:
                break
        raise TooLargeError(
            f"A question about the symbols was not decided within {limits.proof_seconds:g} seconds, so nothing is "
            "proved either way. Use fewer symbols or narrower assumptions, or raise imprecise.limits.proof_seconds."
        )

    def _point(self, model: Any) -> Point:
        import z3

        values = {name: model.eval(z3.Real(own, model.ctx), model_completion=True) for name, own in self.names.items()}
        if all(map(z3.is_rational_value, values.values())):
            return Point({name: value.as_fraction() for name, value in values.items()})
        return AlgebraicPoint(self, model, values)


def _solver(context: Any, attempt: int, is_general: bool) -> Any:
    import z3

    if is_general or attempt % 3 == 1:
        return z3.SimpleSolver(ctx=context)
    nlsat = z3.With(z3.Tactic("qfnra-nlsat", context), seed=attempt, shuffle_vars=attempt > 0)
    return nlsat.solver()
