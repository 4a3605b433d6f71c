"""Statements with symbols, as one model for all their values."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NoReturn, cast

from imprecise.arithmetic import EXACT, Expression, Precision, Rational, exact, symbolic
from imprecise.assessments import LowerPrevision, SymbolicModel
from imprecise.core import Condition, ConditioningRule, Model, PolytopeModel, Space, read_polytope_model, read_space
from imprecise.credal import statements_table
from imprecise.display import Block, Reported, Sentence, markup
from imprecise.errors import InputError, SureLossError
from imprecise.formulas.assumptions import Assumptions, as_conditions, listed
from imprecise.formulas.claim import Claim
from imprecise.formulas.domain import Domain, Values, values_from
from imprecise.formulas.formula import Band, Formula
from imprecise.formulas.reading import Reader, symbols_in
from imprecise.formulas.routes import ByCovering, ByProjection
from imprecise.geometry.parametric import ALWAYS, NEVER, Point, Region, all_of, any_of
from imprecise.inputs import named
from imprecise.spaces import (
    ByOutcome,
    EventLike,
    Gamble,
    GambleLike,
    Label,
    PmfLike,
    extent,
    has_symbols,
    read_condition,
    read_map,
    same_space,
)
from imprecise.spaces.logic import Coordinates, VariableLike, read_variables
from imprecise.spaces.statements import P, Statement, bets_of, expressions_in, price_of, read_statements, substituted
from imprecise.support import explains_keywords, lazy, track


def _without_condition(bet: Statement) -> Statement:
    """A bet with no condition that allows the same pmfs: P(f | B) >= c becomes P(B(f - c)) >= 0."""
    if bet.given is None:
        return bet
    gamble, price = price_of(bet)
    return read_statements(gamble.space, P((gamble - price) * bet.given) >= 0, allow_symbols=True)[0]


def _changing(question: str, name: str) -> InputError:
    return InputError(f"{question} depends on the values of the symbols; give those first: model.subs({{...}}).{name}.")


class ParametricModel(SymbolicModel, Reported):
    """A lower prevision whose bounds, gambles and factors are rational functions of sympy symbols.

    It stands for one `LowerPrevision` at each value of the symbols. Its `lower` and `upper` are formulas, which hold
    for all values in its `domain`: those that are assumed, and at which it avoids partial loss. `&` joins the
    statements of two models. `==` is the `Claim` that two models have the same credal set, at all the values that both
    assume. As with formulas, such a model has no hash.

    Parameters
    ----------
    space : Space
        The possible outcomes.
    statements : Statement or list of Statement
        Such as `P(A) >= x` or `P(B, given=A) == 1 - y`.
    assuming : sympy condition or list of them, optional
        Such as `x + y <= 1`; write `sympy.Eq(x, y)` for an equation. They narrow the domain, and so do the symbols' own
        assumptions of a sign, or of being whole. With one symbol, a sympy set such as `Interval(0, 1)` will do too.

    Raises
    ------
    InputError
        If an expression is no ratio of polynomials, as with `sqrt(x)`, two different symbols have one name, or a
        symbol has other assumptions than those.

    See Also
    --------
    Formula, Band : What its queries give.
    Claim : What comparing those gives.
    LowerPrevision : The same with numbers.

    Examples
    --------
    >>> import sympy
    >>> x, y = sympy.symbols("x y")
    >>> A, B = propositions("A B")
    >>> M = ParametricModel(A.space, [P(A) == x, P(B, given=A) == y])
    >>> M.bounds(B), M.symbols, M.subs({x: 0.9, y: 0.8}).bounds(B)
    ([x*y, x*y - x + 1], (x, y), [18/25, 41/50])
    >>> M.lower(B) == x * y
    Yes: it is proved for all values in the domain.
    >>> M.domain, bool(M.is_coherent()), bool(M.assuming(x <= y, x >= 0, y <= 1).avoids_partial_loss())
    ((x >= 0) & (y >= 0) & (x <= 1) & (y <= 1), True, True)
    >>> M.lower_many([A, ~A]), M.upper_many([A & B]), M.upper(B, given=~A)
    ([x, 1 - x], [x*y], 1)
    """

    space: Space

    def __init__(self, space: Space, statements: Statement | Iterable[Statement], assuming: Assumptions = ()) -> None:
        self.space = read_space(space)
        self.statements = read_statements(space, statements, allow_symbols=True)
        assumed = listed(assuming)
        expressions = [expressions_in(statement) for statement in self.statements]
        reader = Reader(symbols_in([*self._other_expressions(), *assumed, *(x for own in expressions for x in own)]))
        self._assumptions = as_conditions(assumed, list(reader.symbols.values()))
        for number, own in enumerate(expressions, 1):
            for expression in own:
                named(f"Statement {number}", reader.rational, expression)
        regions = [named("assuming", reader.region, each) for each in self._assumptions]
        self._assumed = Domain(reader.symbols, all_of([reader.defined, *regions]))

    def _other_expressions(self) -> list[Expression]:
        """Any whose symbols belong to the model, though they may cancel in its statements."""
        return []

    def _restated(self, space: Space, statements: Sequence[Statement]) -> ParametricModel:
        return ParametricModel(space, statements, self._assumptions)

    def assuming(self, *conditions: Assumptions) -> ParametricModel:
        """The model for just the values that also meet some conditions.

        Parameters
        ----------
        *conditions : sympy condition or list of them
            Such as `y > 0`, `(x < 0.2) | (x > 0.8)` or `sympy.Eq(x, y)`; or a `domain`, or the `region` of a claim or
            of a piece.

        Returns
        -------
        ParametricModel

        Raises
        ------
        InputError
            If one is no condition on symbols. Python reads `x == y` as False at once, so that is refused.

        Examples
        --------
        >>> import sympy
        >>> x, y = sympy.symbols("x y")
        >>> A, B = propositions("A B")
        >>> M = ParametricModel(A.space, [P(A) == x, P(B) == y])
        >>> M.upper(A & B), M.assuming(x <= y).upper(A & B)
        (Min(x, y), x)
        """
        further = [condition for each in conditions for condition in listed(each)]
        return ParametricModel(self.space, self.statements, [*self._assumptions, *further])

    def _comparable(self, other: object) -> ParametricModel:
        """The other side of an operator, as a model with symbols."""
        if not isinstance(other, ParametricModel):
            stated = LowerPrevision.of(read_polytope_model(other, "The other side"))
            other = ParametricModel(stated.space, stated.statements)
        same_space(self.space, other)
        return other

    def __and__(self, other: Model | Statement | Iterable[Statement]) -> ParametricModel:
        if isinstance(other, Statement | list | tuple):
            other = ParametricModel(self.space, other)
        second = self._comparable(other)
        return ParametricModel(self.space, self.statements + second.statements, self._assumptions + second._assumptions)

    __rand__ = __and__

    @property
    def symbols(self) -> tuple[Expression, ...]:
        """The model's symbols, in the order of their names."""
        return tuple(self._assumed.symbols.values())

    # The domain.

    @lazy
    def _covering(self) -> ByCovering:
        return ByCovering(self.space, self.statements, self._assumed)

    @lazy
    def _projection(self) -> ByProjection | None:
        suits = ByProjection.suits(self.statements, self._assumed)
        return ByProjection(self.space, self.statements, self._assumed) if suits else None

    @lazy
    def _domain(self) -> Domain:
        domain = (self._projection or self._covering).domain
        if not (self._projection and self._projection.is_plainly_consistent) and domain.example() is None:
            self._refuse_empty_domain()
        return domain

    def _refuse_empty_domain(self) -> NoReturn:
        point = self._assumed.example()
        if point is None:
            conditions = ", ".join(map(str, self._assumptions))
            raise InputError(
                f"The domain is empty: no values meet the symbols' own assumptions and [{conditions:.300}]."
            )
        loss = self._at(point).avoids_partial_loss().witness if point.is_rational else None
        example = (
            f" Here is why at {self._assumed.shown(point).text}. {loss}" if loss and self.symbols else f" {loss or ''}"
        )
        raise SureLossError(f"The domain is empty: the statements incur a loss for all values.{example}", loss)

    @property
    def domain(self) -> Expression:
        """The sympy condition under which it avoids partial loss, within what is assumed."""
        return self._domain.as_condition

    def avoids_partial_loss(self) -> Claim:
        """The claim that it does so for all values that are assumed."""
        return Claim(self._assumed, self._consistent, ~self._consistent)

    def avoids_sure_loss(self) -> Claim:
        """The claim that its credal set is not empty, for all values that are assumed.

        Examples
        --------
        >>> import sympy
        >>> x = sympy.Symbol("x")
        >>> ParametricModel(Space(["a", "b"]), P("a") >= x).avoids_sure_loss().region
        Interval(-oo, 1)
        """
        return self._unconditional.avoids_partial_loss()

    def is_coherent(self) -> Claim:
        """The claim that, on the whole domain, every stated bound equals its natural extension."""
        claim = Claim(self._domain, ALWAYS, NEVER)
        for statement in track(self.statements, "Coherence"):
            for bet in bets_of(statement) if statement.lower != statement.upper else ():  # an equation is always tight
                side, price = (self.upper, bet.upper) if bet.lower is None else (self.lower, bet.lower)
                claim &= side(bet.gamble, given=bet.given) == price
        return claim

    # Inclusion and equality.

    @lazy
    def _unconditional(self) -> ParametricModel:
        """The model's credal sets, by statements with no condition. Its domain is where those sets are not empty."""
        if all(statement.given is None for statement in self.statements):
            return self
        bets = [bet for statement in self.statements for bet in bets_of(statement)]
        return self._restated(self.space, list(map(_without_condition, bets)))

    @property
    def _consistent(self) -> Region:
        """Where it avoids partial loss, which may be nowhere."""
        return (self._projection or self._covering).domain.region

    @property
    def _stated_bets(self) -> set[Statement]:
        return {bet for statement in self.statements for bet in bets_of(statement)}

    def _breaches(self, other: ParametricModel, domain: Domain) -> list[tuple[Statement, Region]]:
        """Each bound of another model, with where in a domain some pmf of this model breaks it."""
        own = self._unconditional
        if domain.example(own._consistent) is None:
            return []
        shared = self._stated_bets
        breaches = []
        for bet in track([bet for each in other.statements for bet in bets_of(each) if bet not in shared], "Inclusion"):
            gamble, price = price_of(_without_condition(bet))
            breaches.append((bet, own._consistent & (own.lower(gamble) >= price)._failure))
        return breaches

    def _inclusions(self, other: ParametricModel, sides: Sequence[str]) -> Claim:
        """The claim that each of the `sides` lies within the opposite one. This model is "left", the other "right"."""
        domain = self._assumed.shared_with(other._assumed)
        # Values at which both models incur a loss are of no interest, unless there are no others.
        either = Domain(domain.symbols, domain.region & (self._consistent | other._consistent))
        domain = domain if either.example() is None else either
        pairs = {"left": (self, other), "right": (other, self)}
        breaches = [(side, *breach) for side in sides for breach in pairs[side][0]._breaches(pairs[side][1], domain)]

        def detail(point: Point) -> Sentence:
            side, bet = next((side, bet) for side, bet, region in breaches if region.holds(point))
            return Sentence(f", where only the {side} side has a pmf that breaks ", bet)

        fails = any_of(region for _, _, region in breaches)
        return Claim(domain, ~fails, fails, detail)

    def __le__(self, other: Model) -> Claim:
        return self._inclusions(self._comparable(other), ["left"])

    def __ge__(self, other: Model) -> Claim:
        return self._inclusions(self._comparable(other), ["right"])

    def __contains__(self, pmf: PmfLike) -> bool:
        """Whether a pmf belongs to the credal set for all values in the domain; `pmf <= model` says for which."""
        return bool(self.assuming(self.domain) >= self.space.pmf(pmf))

    def __eq__(self, other: object) -> Claim:  # type: ignore[override]
        if not isinstance(other, ParametricModel | PolytopeModel) or other.space != self.space:
            return NotImplemented
        second = self._comparable(other)
        if self._stated_bets and self._stated_bets == second._stated_bets:
            return Claim(self._assumed.shared_with(second._assumed), ALWAYS, NEVER)
        return self._inclusions(second, ["left", "right"])

    def __ne__(self, other: object) -> bool:
        """Whether the credal sets differ somewhere."""
        return not self == other

    __hash__ = None  # type: ignore[assignment]  # a model equals each of its narrowings, which may differ from each other

    # Numbers.

    def _numbers(self, point: Point) -> dict[Expression, Expression]:
        return {symbol: symbolic.number(point.values[name]) for name, symbol in self._assumed.symbols.items()}

    def _at(self, point: Point, precision: Precision = EXACT) -> LowerPrevision:
        values = self._numbers(point)
        return LowerPrevision(self.space, [substituted(each, values, precision) for each in self.statements])

    def subs(self, values: Values | Expression | None = None, value: object = None, /, **by_name: object) -> Any:
        """The numeric model, given a value for each symbol.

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
        Model
            A `LowerPrevision`; or for a named model with symbols, what its function gives for numbers.

        Raises
        ------
        InputError
            If a symbol is unknown or has no value, or the values are irrational or outside the domain. If the
            statements incur a loss there, that is the error's `witness`.

        Examples
        --------
        >>> import sympy
        >>> x, y = sympy.symbols("x y")
        >>> A, B = propositions("A B")
        >>> M = ParametricModel(A.space, [P(A) == x, P(B, given=A) == y])
        >>> M.subs(x=0.9, y=0.8).bounds(B)
        [18/25, 41/50]
        >>> len(M.subs(x=1, y=1).vertices), len(M.subs(x=1, y=1).facets)
        (1, 0)
        """
        point, precision = self._assumed.read_point(values_from(values, value, by_name))
        if not point.is_rational:
            raise InputError("A numeric model needs rational values; a formula's own subs takes irrational ones.")
        model = self._at(point, precision)
        if not (verdict := model.avoids_partial_loss()):
            shown = self._assumed.shown(point).text
            raise InputError(
                f"{shown} is outside the domain, since the statements then incur a loss. {verdict.witness}",
                verdict.witness,
            )
        return self._numeric(model, self._numbers(point), precision)

    def fixing(self, values: Values | None = None, /, **by_name: object) -> ParametricModel:
        """The model with numbers for some of its symbols. The others stay, as a picture of a formula needs.

        Parameters
        ----------
        values : dict, optional
            A number for each of these symbols, or for their names.
        **by_name
            The same, as keywords.

        Returns
        -------
        ParametricModel

        Raises
        ------
        InputError
            If a name is none of its symbols, or the numbers break what is assumed.

        Examples
        --------
        >>> import sympy
        >>> x, y = sympy.symbols("x y")
        >>> A, B = propositions("A B")
        >>> ParametricModel(A.space, [P(A) == x, P(B, given=A) == y]).fixing(y=0.5).lower(B)
        x/2
        """
        given, assumed = self._assumed.by_name(values_from(values, None, by_name)), self._assumed
        numbers = {assumed.symbols[name]: symbolic.number(exact(value)) for name, value in given.items()}
        left = assumed.as_condition.subs(numbers)
        if not left.free_symbols and not left:
            raise InputError(f"{given} is outside the domain, which assumes {assumed.as_condition!s:.300}.")
        for symbol, number in numbers.items():
            if symbol.is_integer and not number.is_integer:
                raise InputError(f"{symbol} = {number} is outside the domain, since {symbol} is a whole number.")
        statements = [substituted(statement, numbers, EXACT) for statement in self.statements]
        return ParametricModel(self.space, statements, [left] if left.free_symbols else [])

    def _numeric(
        self, statements: LowerPrevision, values: Mapping[Expression, Expression], precision: Precision
    ) -> Model:
        return statements

    @property
    def vertices(self) -> NoReturn:
        """Refused, since the vertices change with the values of the symbols; `subs` gives a model that has them."""
        raise _changing("Which points are vertices", "vertices")

    @property
    def facets(self) -> NoReturn:
        """Refused, since the facets change with the values of the symbols; `subs` gives a model that has them."""
        raise _changing("Which bounds are facets", "facets")

    # Models that are derived from it.

    @explains_keywords
    def condition(self, event: EventLike, *, rule: ConditioningRule | None = None) -> ParametricModel:
        """The model given an event, for all values in the domain.

        Parameters
        ----------
        event : event-like
            A set of outcomes, one label that is no number, or an expression in variables.
        rule : {"natural", "regular"}, optional
            They differ where the event has lower probability zero. The default is "natural".

        Returns
        -------
        ParametricModel
            Its formulas are those of `given=event`.

        Examples
        --------
        >>> import sympy
        >>> d = sympy.Symbol("d")
        >>> M = models.linear_vacuous(Space(["a", "b", "c"]), [1/3] * 3, d).assuming(d < 1)
        >>> M.condition({"a", "b"}).lower("a").subs(d=1/2)
        1/5
        """
        from imprecise.formulas.derived import ParametricConditional

        return ParametricConditional(self, self._read_condition(read_condition(self.space, event), rule))

    def map(self, function: ByOutcome[Label], space: Space) -> ParametricModel:
        """The model of a function of the outcome, with values in `space`.

        Parameters
        ----------
        function : function, dict or list
            The new outcome for each old one.
        space : Space
            The new outcomes.

        Returns
        -------
        ParametricModel

        Examples
        --------
        >>> import sympy
        >>> x = sympy.Symbol("x")
        >>> M = ParametricModel(Space([1, 2, 3]), P({1}) >= x, assuming=x >= 0)
        >>> M.map(lambda k: "odd" if k % 2 else "even", Space(["even", "odd"])).bounds("odd")
        [x, 1]
        """
        from imprecise.formulas.derived import ParametricImage

        return ParametricImage(self, read_map(self.space, function, read_space(space)), space)

    def marginal(self, *variables: VariableLike) -> ParametricModel:
        """The model of some variables, or of expressions in them.

        Parameters
        ----------
        *variables : Variable, Proposition or str
            Variables of the space, their names, or expressions such as `x + y`.

        Returns
        -------
        ParametricModel

        Examples
        --------
        >>> import sympy
        >>> x = sympy.Symbol("x")
        >>> A, B = propositions("A B")
        >>> ParametricModel(A.space, P(A & B) == x).marginal(B).bounds(B)
        [x, 1]
        """
        from imprecise.formulas.derived import ParametricMarginal

        return ParametricMarginal(self, Coordinates.of(read_variables(variables, self.space)))

    # Formulas.

    def _lower_expectation(self, gamble: Gamble, condition: Condition) -> Rational:
        if condition.event is not None and condition.event.is_sure:
            condition = condition._replace(event=None)
        if self._projection and condition.event is None and not has_symbols(gamble):
            formula = self._projection.lower(gamble)
            _ = self._domain  # which must not be empty
            return cast(Rational, formula)
        payoffs = gamble.values()
        reader = Reader(symbols_in(payoffs, self.symbols))
        known = {payoff: reader.rational(payoff) for payoff in set(payoffs)}
        domain = self._domain.meeting(Domain(reader.symbols, reader.defined)) if has_symbols(gamble) else self._domain
        if domain is not self._domain and domain.example() is None:
            raise InputError(f"{gamble} is defined for no values in the domain.")
        return cast(Rational, self._covering.lower(domain, [known[payoff] for payoff in payoffs], condition))

    @explains_keywords
    def lower(self, x: GambleLike, *, given: EventLike | None = None, rule: ConditioningRule | None = None) -> Formula:  # type: ignore[override]
        """The lower prevision of a gamble, or the lower probability of an event, for all values in the domain.

        At each value, it is the natural extension of the statements with those numbers put in.

        Parameters
        ----------
        x : gamble or event
            A list or dict of payoffs, which may be rational functions of symbols; or a set of outcomes, a label, or a
            formula in variables.
        given : event, optional
            What to condition on.
        rule : {"natural", "regular"}, optional
            As in `Model.lower`, also at values that give the condition probability zero.

        Returns
        -------
        Formula

        Raises
        ------
        SureLossError
            If the statements incur a loss for all values.
        TooLargeError
            Past `limits.pieces` or `limits.proof_seconds`.

        Examples
        --------
        >>> import sympy
        >>> x, y = sympy.symbols("x y")
        >>> A, B = propositions("A B")
        >>> M = ParametricModel(A.space, [P(A) == x, P(B, given=A) == y])
        >>> M.lower(B), M.lower(B, given=A)
        (x*y, y)
        """
        return cast(Formula, super().lower(x, given=given, rule=rule))

    @explains_keywords
    def upper(self, x: GambleLike, *, given: EventLike | None = None, rule: ConditioningRule | None = None) -> Formula:  # type: ignore[override]
        """The upper prevision or probability, for all values in the domain.

        It is minus the lower prevision of minus the gamble.

        Parameters
        ----------
        x : gamble or event
            A list or dict of payoffs, which may be rational functions of symbols; or a set of outcomes, a label, or a
            formula in variables.
        given : event, optional
            What to condition on.
        rule : {"natural", "regular"}, optional
            As in `Model.lower`, also at values that give the condition probability zero.

        Returns
        -------
        Formula

        Raises
        ------
        SureLossError
            If the statements incur a loss for all values.
        TooLargeError
            Past `limits.pieces` or `limits.proof_seconds`.

        Examples
        --------
        >>> import sympy
        >>> x, y = sympy.symbols("x y")
        >>> A, B = propositions("A B")
        >>> M = ParametricModel(A.space, [P(A) == x, P(B, given=A) == y])
        >>> M.upper(B)
        x*y - x + 1
        """
        return cast(Formula, super().upper(x, given=given, rule=rule))

    @explains_keywords
    def bounds(self, x: GambleLike, *, given: EventLike | None = None, rule: ConditioningRule | None = None) -> Band:
        """The formulas of `lower` and `upper` together.

        Parameters
        ----------
        x : gamble or event
            A list or dict of payoffs, which may be rational functions of symbols; or a set of outcomes, a label, or a
            formula in variables.
        given : event, optional
            What to condition on.
        rule : {"natural", "regular"}, optional
            As in `Model.lower`, also at values that give the condition probability zero.

        Returns
        -------
        Band
            It unpacks to the two formulas.

        Raises
        ------
        SureLossError
            If the statements incur a loss for all values.
        TooLargeError
            Past `limits.pieces` or `limits.proof_seconds`.

        Examples
        --------
        >>> import sympy
        >>> x, y = sympy.symbols("x y")
        >>> A, B = propositions("A B")
        >>> M = ParametricModel(A.space, [P(A) == x, P(B, given=A) == y])
        >>> M.bounds(B), M.bounds(B).width
        ([x*y, x*y - x + 1], 1 - x)
        """
        return Band(super().bounds(x, given=given, rule=rule))

    def _report(self) -> list[Block]:
        symbols = markup.listing(list(map(markup.number, self.symbols)), "()")
        blocks: list[Block] = [Sentence(f"Parametric model on {extent(self.space)}, in the symbols ", symbols)]
        if self._assumptions:
            conditions = list(map(markup.expression, self._assumptions))
            blocks.append(Sentence("assuming ", markup.listing(conditions, "()")))
        return [*blocks, statements_table(self.statements)] if self.statements else blocks


def assumptions_of(model: ParametricModel) -> tuple[Expression, ...]:
    return model._assumptions
