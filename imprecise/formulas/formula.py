"""Formulas: exact functions of symbols, on a domain."""

from __future__ import annotations

from collections.abc import Callable
from numbers import Number
from typing import Any, NoReturn, cast

from imprecise.arithmetic import Expression, NumberLike, Rational, exact, symbolic
from imprecise.core import Interval
from imprecise.display import Inline, Notation, Sentence, markup
from imprecise.errors import InputError
from imprecise.formulas.claim import Claim
from imprecise.formulas.domain import Domain, Values, values_from
from imprecise.formulas.layout import Piece, Presentation
from imprecise.formulas.reading import SIGNS, Reader, symbols_in
from imprecise.formulas.shapes import Cases, Shape, added, comparison, extreme_of, multiplied, raised
from imprecise.geometry.parametric import ALWAYS, ANY_SIGN, Point, Region
from imprecise.inputs import read_pairs
from imprecise.support import Cached, lazy

UNCHECKED_CASES = 6  # in the result of arithmetic; with more, those that cannot occur are dropped at once


class Formula(Cached, Inline):
    """A bound as a function of a model's symbols. It is exact on the whole `domain`, its boundary included.

    It is made of `pieces`, each a ratio of polynomials on a region. A comparison with a formula, a number or a sympy
    expression is a `Claim` about all the values in the domain. Arithmetic, with `+`, `-`, `*`, `/`, whole powers and
    `abs`, gives a formula on the values at which both sides are defined.

    See Also
    --------
    ParametricModel : Its lower and upper previsions are formulas.
    Band : A lower and an upper formula together.
    plot : Draws a formula in one or two symbols.

    Examples
    --------
    >>> import sympy
    >>> x, y = sympy.symbols("x y")
    >>> A, B = propositions("A B")
    >>> both = ParametricModel(A.space, [P(A) == x, P(B) == y]).lower(A & B)
    >>> both, both.subs({x: 0.9, y: 0.8}), both.symbols, bool(both <= x * y)
    (Max(0, x + y - 1), 7/10, (x, y), True)
    >>> sorted(both.pieces, key=str)
    [Piece(value=0, region=x + y <= 1), Piece(value=x + y - 1, region=x + y >= 1)]
    >>> both.max(1/2), both.min(0)
    (Max(1/2, x + y - 1), 0)
    >>> both.domain
    (x >= 0) & (y >= 0) & (x <= 1) & (y <= 1)
    >>> (1 - both).to_sympy(), both.to_latex()
    (Min(1, -x - y + 2), '\\\\max\\\\left(0, x + y - 1\\\\right)')
    """

    __array_ufunc__ = None  # numpy scalars then leave the arithmetic to this class
    __hash__ = None  # type: ignore[assignment]
    _op_priority = 100.0  # and so do sympy's

    def __init__(self, shape: Shape, domain: Domain, is_short: bool = False) -> None:
        if not isinstance(shape, Shape):
            raise InputError("A formula comes from a ParametricModel, as in M.lower(A).")
        self._shape, self._domain, self._is_short = shape, domain, is_short

    @lazy
    def _presentation(self) -> Presentation:
        return Presentation(self._shape, self._domain, self._is_short)

    @property
    def symbols(self) -> tuple[Expression, ...]:
        """The symbols of the domain, in the order of their names."""
        return tuple(self._domain.symbols.values())

    @property
    def domain(self) -> Expression:
        """The condition on the symbols under which it is defined."""
        return self._domain.as_condition

    @property
    def pieces(self) -> tuple[Piece, ...]:
        """The fewest rational pieces, each a `value` with its `region` in the domain; in order, for one symbol."""
        return self._presentation.pieces

    def to_sympy(self) -> Expression:
        """A sympy expression that equals it on the domain: one piece, a `Max`, a `Min` or a `Piecewise`."""
        return self._presentation.expression

    def _notation(self) -> Notation:
        return markup.number(self.to_sympy())

    def _latex(self, printer: object) -> str:
        """The LaTeX that `sympy.latex` prints."""
        return self.to_latex()

    def subs(self, values: Values | Expression | None = None, value: object = None, /, **by_name: object) -> Rational:
        """The value of the formula, given one for each symbol.

        Parameters
        ----------
        values : dict, list of pairs or sympy symbol, optional
            A number for each symbol, which is given as such or by its name. Or one symbol, as in `subs(x, 0.5)`.
        value : number, optional
            The number for that one symbol.
        **by_name
            Numbers by the names of their symbols, as in `subs(x=0.5, y="1/3")`.

        Returns
        -------
        Rational
            At an irrational root of a polynomial, such as a breakpoint, it is an exact sympy number instead.

        Raises
        ------
        InputError
            If a symbol is unknown or has no value, or the values are outside the domain.

        Examples
        --------
        >>> import sympy
        >>> x, y = sympy.symbols("x y")
        >>> A, B = propositions("A B")
        >>> both = ParametricModel(A.space, [P(A) == x, P(B) == y]).lower(A & B)
        >>> both.subs({x: 0.9, y: 0.8}), both.subs(x="1/3", y="1/2")
        (7/10, 0)
        """
        return self._at(self._domain.read_point(values_from(values, value, by_name))[0])

    def _at(self, point: Point) -> Rational:
        return cast(Rational, self._domain.evaluated(self._shape.at(point), point))

    def _no_number(self) -> NoReturn:
        raise InputError("A formula is no number or truth value; substitute values with subs, or compare it.")

    __bool__ = _no_number

    # Arithmetic.

    def _beside(self, other: object) -> tuple[Shape, Domain, Region] | None:
        """The other side, the domain of both, and where in it that side is defined; None if it is of no such kind."""
        if isinstance(other, Formula):
            return other._shape, self._domain.shared_with(other._domain), ALWAYS
        if not (isinstance(other, Number | str) or symbolic.is_expression(other)):
            return None
        reader = Reader(symbols_in([other], self.symbols))
        assumed, shape = reader.defined, reader.shape(other)
        is_wider = len(reader.symbols) > len(self.symbols)
        domain = Domain(reader.symbols, self._domain.region & assumed) if is_wider else self._domain
        return shape, domain, ALWAYS if reader.defined == assumed else reader.defined

    def _combined(self, other: object, operation: Callable[[Shape, Shape], tuple[Shape, Region]]) -> Formula:
        beside = self._beside(other)
        if beside is None:
            return NotImplemented
        theirs, domain, defined = beside
        shape, also = operation(self._shape, theirs)
        domain = domain.meeting(Domain(domain.symbols, defined & also))
        if domain is not self._domain and domain.example() is None:
            raise InputError("The result is defined for no values: it divides by zero.")
        if isinstance(shape, Cases) and len(shape.cases) > UNCHECKED_CASES:
            search = domain.search()
            shape = Cases(case for case in shape.cases if not search.is_empty(domain.region & case[1]))
        return Formula(shape, domain)

    def __neg__(self) -> Formula:
        return Formula(-self._shape, self._domain, self._is_short)

    def __pos__(self) -> Formula:
        return self

    def __abs__(self) -> Formula:
        return Formula(extreme_of(self._shape, -self._shape, 1), self._domain)

    def _extreme(self, other: object, sign: int) -> Formula:
        combined = self._combined(other, lambda own, theirs: (extreme_of(own, theirs, sign), ALWAYS))
        if combined is NotImplemented:
            raise InputError(f"{other!r:.60} is no formula, number or sympy expression.")
        return combined

    def max(self, other: Formula | NumberLike) -> Formula:
        """The greater of the two at each value. Python's own `max` would pick one of them for all values.

        Parameters
        ----------
        other : Formula, number or sympy expression
            It may hold further symbols.

        Returns
        -------
        Formula
            It is defined where both are.

        Raises
        ------
        InputError
            If there are no such values.

        Examples
        --------
        >>> import sympy
        >>> x = sympy.Symbol("x")
        >>> f = ParametricModel(Space(["a", "b"]), P("a") >= x, assuming=x >= 0).lower("a")
        >>> f.max(1 - f)
        Max(x, 1 - x)
        """
        return self._extreme(other, 1)

    def min(self, other: Formula | NumberLike) -> Formula:
        """The lesser of the two at each value. Python's own `min` would pick one of them for all values.

        Parameters
        ----------
        other : Formula, number or sympy expression
            It may hold further symbols.

        Returns
        -------
        Formula
            It is defined where both are.

        Raises
        ------
        InputError
            If there are no such values.

        Examples
        --------
        >>> import sympy
        >>> x = sympy.Symbol("x")
        >>> f = ParametricModel(Space(["a", "b"]), P("a") >= x, assuming=x >= 0).lower("a")
        >>> f.min(1/2)
        Min(1/2, x)
        """
        return self._extreme(other, -1)

    def __add__(self, other: Formula | NumberLike) -> Formula:
        return self._combined(other, lambda own, theirs: (added(own, theirs), ALWAYS))

    def __sub__(self, other: Formula | NumberLike) -> Formula:
        return self._combined(other, lambda own, theirs: (added(own, -theirs), ALWAYS))

    def __rsub__(self, other: NumberLike) -> Formula:
        return (-self).__add__(other)

    def __mul__(self, other: Formula | NumberLike) -> Formula:
        return self._combined(other, lambda own, theirs: (multiplied(own, theirs), ALWAYS))

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, other: Formula | NumberLike) -> Formula:
        return self._combined(other, _divided)

    def __rtruediv__(self, other: NumberLike) -> Formula:
        return self._combined(other, lambda own, theirs: _divided(theirs, own))

    def __pow__(self, exponent: NumberLike) -> Formula:
        power = exact(exponent)
        if power.denominator != 1:
            raise InputError(f"The power {power} of a formula need not be rational; use a whole exponent.")
        return self._combined(1, lambda own, _: raised(own, power.numerator))

    # Claims.

    def _claim(self, relation: str, other: object) -> Claim:
        beside = self._beside(other)
        if beside is None:
            return NotImplemented
        theirs, domain, defined = beside

        def detail(point: Point) -> Sentence:
            if not defined.holds(point):
                return Sentence(", where ", other, " is not defined")
            own, others = (domain.evaluated(shape.at(point), point) for shape in (self._shape, theirs))
            return Sentence(", where the formula is ", own, " and the other side is ", others)

        holds, fails = (
            defined & comparison(self._shape, signs, theirs) for signs in (SIGNS[relation], ANY_SIGN ^ SIGNS[relation])
        )
        # A counterexample at which both sides are numbers tells more.
        return Claim(domain, holds, fails | ~defined, detail, None if defined == ALWAYS else fails)

    def __eq__(self, other: object) -> Claim:  # type: ignore[override]
        return self._claim("==", other)

    def __ne__(self, other: object) -> bool:
        """Whether two formulas differ somewhere. For the claim that they differ everywhere, write `~(f == g)`."""
        return not self == other

    def __lt__(self, other: Formula | NumberLike) -> Claim:
        return self._claim("<", other)

    def __le__(self, other: Formula | NumberLike) -> Claim:
        return self._claim("<=", other)

    def __gt__(self, other: Formula | NumberLike) -> Claim:
        return self._claim(">", other)

    def __ge__(self, other: Formula | NumberLike) -> Claim:
        return self._claim(">=", other)


def _divided(top: Shape, bottom: Shape) -> tuple[Shape, Region]:
    inverse, defined = raised(bottom, -1)
    return multiplied(top, inverse), defined


class Band(Interval):
    """The bounds of a model with symbols: an interval whose `lower`, `upper` and `width` are formulas.

    It unpacks to two formulas, and `plot` draws what lies between them. `value in band` asks whether the value lies
    between the ends on the whole domain.

    See Also
    --------
    ParametricModel.bounds : Makes it.
    Formula : Each of its ends.

    Examples
    --------
    >>> import sympy
    >>> n, N, s = sympy.symbols("n N s", positive=True)
    >>> bounds = models.idm(Space(["red", "other"]), [n, N - n], s).bounds("red")
    >>> bounds, bounds.width, bounds.subs(n=1, N=6, s=2)
    ([n/(N + s), (n + s)/(N + s)], s/(N + s), [1/8, 3/8])
    >>> bounds.lower, bounds.upper.symbols, bounds.to_sympy()
    (n/(N + s), (N, n, s), (n/(N + s), (n + s)/(N + s)))
    """

    @property
    def _formulas(self) -> tuple[Formula, Formula]:
        return cast(tuple[Formula, Formula], tuple(self))

    def subs(self, values: Values | Expression | None = None, value: object = None, /, **by_name: object) -> Interval:
        """The interval at these values, as `Formula.subs` gives each end.

        Parameters
        ----------
        values : dict, list of pairs or sympy symbol, optional
            A number for each symbol, which is given as such or by its name. Or one symbol, as in `subs(x, 0.5)`.
        value : number, optional
            The number for that one symbol.
        **by_name
            Numbers by the names of their symbols, as in `subs(x=0.5, y="1/3")`.

        Returns
        -------
        Interval

        Raises
        ------
        InputError
            If a symbol is unknown or has no value, or the values are outside the domain.

        Examples
        --------
        >>> import sympy
        >>> d = sympy.Symbol("d")
        >>> models.linear_vacuous(Space(["a", "b"]), [0.4, 0.6], d).bounds("a").subs(d, 0.5)
        [1/5, 7/10]
        """
        pairs = list(read_pairs(values_from(values, value, by_name)))
        return Interval(end.subs(pairs) for end in self._formulas)

    def to_sympy(self) -> Expression:
        """Both ends, in a sympy `Tuple`."""
        import sympy

        return sympy.Tuple(*(end.to_sympy() for end in self._formulas))

    def __contains__(self, value: Any) -> bool:
        """Whether a value lies between the ends on the whole domain."""
        lower, upper = self._formulas
        return bool(lower <= value) and bool(upper >= value)

    def _notation(self) -> Notation:
        return markup.listing([end._notation() for end in self._formulas], "[]")

    def __repr__(self) -> str:
        return self._notation().text

    def __format__(self, specification: str) -> str:
        return repr(self)
