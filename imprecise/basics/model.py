"""The queries that every model answers, written once over the model's polytope."""

from fractions import Fraction
from typing import TYPE_CHECKING, Any

from imprecise import symbolic
from imprecise.basics.certificates import Certificate, EnvelopeCertificate, Side, attained
from imprecise.basics.event import Event
from imprecise.basics.gamble import Gamble
from imprecise.basics.keywords import explains_keywords
from imprecise.basics.reading import as_gamble, read_choice, read_condition, read_gambles, read_subject
from imprecise.basics.verdict import Interval
from imprecise.errors import InputError, SureLossError
from imprecise.geometry.cores import Capped
from imprecise.geometry.derived import Image
from imprecise.geometry.lazy import Cached, Memo, lazy
from imprecise.geometry.neighbourhood import Neighbourhood
from imprecise.geometry.polytope import Polytope
from imprecise.geometry.rows import Matrix, masked, matrix
from imprecise.geometry.transfer import Transfer
from imprecise.geometry.variance import lower_variance, upper_variance
from imprecise.precision import EXACT, Precision
from imprecise.rational import Rational

if TYPE_CHECKING:
    from imprecise.basics.pmf import Pmf
    from imprecise.basics.space import Space

RULES = ("natural", "regular")


class Model(Cached):
    """What every uncertainty model answers.

    Given an event B, natural extension is vacuous on B if its lower probability is zero. Regular
    extension drops the pmfs that give B probability zero, and is natural extension if all do.
    The default `rule` is "natural", except for `AcceptableGambles`.

    >>> M = CredalSet.from_points(Space(["be", "jp", "p"]), [[1, 0, 0], [0, 1, 0], [1/3, 1/3, 1/3]])
    >>> M.upper("p"), M.lower([1, 2, 3]), M.bounds("p", given={"jp", "p"}, rule="regular")
    (1/3, 1, [0, 1/2])
    >>> M.lower_many([[1, 2, 3], [3, 2, 1]]), M.upper_many(["be", "p"]), M.variance("p"), M.explain([3, 2, 1]).check()
    ([1, 2], [1, 1/3], [0, 2/9], True)
    """

    space: "Space"
    _precision: Precision = EXACT

    @property
    def _polytope(self) -> Polytope:
        """The model's unconditional pmfs."""
        raise NotImplementedError

    def _loss(self, subject: str = "The model") -> SureLossError:
        """The error for a model that turned out to be inconsistent."""
        raise NotImplementedError

    def _linear_statements(self) -> Any:
        """Unconditional statements with the same pmfs, where the model was given by statements."""
        return None

    def _conditional_statements(self) -> Any:
        """Statements that say all that the model says, where it has a short list of them."""
        return None

    def _event_table(self) -> tuple[Matrix, int]:
        """The lower probability of every event, by its mask, over one denominator."""
        return self._members().lower_table()

    def _members(self, subject: str = "The model") -> Polytope:
        """The polytope of a consistent model."""
        if self._polytope.is_empty:
            raise self._loss(subject)
        return self._polytope

    def _widened(self, error: Fraction) -> Polytope:
        """The polytope, with room for its own rounding and for that relative error in what it is compared with."""
        error += self._precision.error
        return self._polytope.widened(error) or Neighbourhood(self._polytope, error)

    def _rounding(self, gamble: Gamble, prevision: Fraction) -> Fraction:
        """How far rounding in the model and in the gamble may have moved a prevision."""
        if not (self._precision.is_computed or gamble._precision.is_computed):
            return Fraction(0)
        # An error in the masses acts on the gamble's deviation from the prevision, whatever their common size.
        deviation = (gamble - prevision)._size_at(Fraction(0))
        return self._precision.error * deviation + gamble._precision.error * gamble._size_at(prevision)

    def _is_possible(self, event: Event, rule: str) -> bool:
        """Whether the rule conditions the model's own pmfs: all give the event some probability, or any does."""
        inside = event._flags
        extreme = self._unconditioned().minimum(inside if rule == "natural" else [-x for x in inside])
        if extreme is None:
            raise self._loss()
        return bool(extreme.value)

    def _given_null(self, event: Event) -> Polytope:
        """The natural extension given an event that can have probability zero."""
        return Capped.face(event._flags)

    def _conditioned(self, event: Event, rule: str) -> Polytope:
        if self._is_possible(event, rule):
            return Image(self._polytope, Transfer.scaling(event._flags))
        return self._given_null(event)

    def _member_behind(self, conditional: "Pmf", given: Event) -> "Pmf":
        """One of the model's pmfs that has this conditional, which some has."""
        inside, size = given._flags, len(self.space)
        # Inside the event, no outcome's conditional probability may exceed the one wanted.
        rows = [
            [mass * flag - conditional._scale * (i == j) for i, flag in enumerate(inside)]
            for j, mass in enumerate(conditional._row)
            if inside[j]
        ]
        optimum = self._polytope.restricted_minimum(matrix(rows, size), [0] * size, inside)
        assert optimum is not None
        return self.space._pmf(optimum.point, self._precision)

    def _unconditioned(self) -> Polytope:
        """The polytope for a query. It may be empty, which the query finds out at no extra cost."""
        return self._polytope

    @property
    def _is_conditional(self) -> bool:
        """Whether it may say more than its unconditional pmfs do, inside events of probability zero."""
        return False

    def __contains__(self, item: Any) -> bool:
        raise InputError(f"To ask whether a {type(self).__name__} allows a pmf, write p in CredalSet.of(model).")

    @lazy
    def _conditionals(self) -> Memo:
        return Memo()

    def _default_rule(self, given: Event) -> str:
        return "natural"

    def _read_condition(self, given: Any, rule: str | None) -> tuple[Event | None, str]:
        if rule is not None:
            read_choice(rule, RULES, "rule")
        if given is None:
            return None, rule or "natural"
        event = read_condition(self.space, given)
        return event, rule or self._default_rule(event)

    def _given(self, given: Any, rule: str | None = None) -> Polytope:
        event, known_rule = self._read_condition(given, rule)
        if event is None:
            return self._unconditioned()
        return self._conditionals.recall((event._mask, known_rule), lambda: self._conditioned(event, known_rule))

    def _bound(self, gamble: Gamble, polytope: Polytope, sign: int) -> Any:
        if gamble._has_symbols:
            self._members()
            return symbolic.envelope(gamble._row, polytope.vertices.tolist(), lowest=sign > 0)
        optimum = polytope.minimum(gamble._row if sign > 0 else [-x for x in gamble._row])
        if optimum is None:
            raise self._loss()
        return Rational(sign * optimum.value.numerator, optimum.value.denominator * gamble._scale)

    @explains_keywords
    def lower(self, x: Any, *, given: Any = None, rule: str | None = None) -> Any:
        """The lower prevision of a gamble, or the lower probability of an event.

        A gamble that holds sympy symbols gets a sympy `Min` over the vertices.
        """
        return self._bound(as_gamble(read_subject(self.space, x)), self._given(given, rule), 1)

    @explains_keywords
    def upper(self, x: Any, *, given: Any = None, rule: str | None = None) -> Any:
        """The upper prevision or probability: minus the lower prevision of minus the gamble."""
        return self._bound(as_gamble(read_subject(self.space, x)), self._given(given, rule), -1)

    @explains_keywords
    def bounds(self, x: Any, *, given: Any = None, rule: str | None = None) -> Interval:
        """The interval from `lower` to `upper`."""
        gamble, polytope = as_gamble(read_subject(self.space, x)), self._given(given, rule)
        return Interval(self._bound(gamble, polytope, sign) for sign in (1, -1))

    def _bounds(self, gambles: list[Gamble], polytope: Polytope, sign: int) -> list[Any]:
        if any(gamble._has_symbols for gamble in gambles):
            return [self._bound(gamble, polytope, sign) for gamble in gambles]
        values = polytope.minima(sign * matrix([gamble._row for gamble in gambles], len(self.space)))
        if values is None:
            raise self._loss()
        return [Rational(sign * v.numerator, v.denominator * g._scale) for v, g in zip(values, gambles, strict=True)]

    @explains_keywords
    def lower_many(self, gambles: Any, *, given: Any = None, rule: str | None = None) -> list[Any]:
        """`lower` for each gamble of a list, or each row of a 2-D array or DataFrame."""
        return self._bounds(read_gambles(self.space, gambles), self._given(given, rule), 1)

    @explains_keywords
    def upper_many(self, gambles: Any, *, given: Any = None, rule: str | None = None) -> list[Any]:
        """`upper` for each gamble of a list, or each row of a 2-D array or DataFrame."""
        return self._bounds(read_gambles(self.space, gambles), self._given(given, rule), -1)

    @explains_keywords
    def variance(self, x: Any, *, given: Any = None, rule: str | None = None) -> Interval:
        """The exact range of a gamble's variance. The greatest variance need not be at a vertex."""
        gamble = as_gamble(read_subject(self.space, x))._numeric()
        self._members()
        polytope = self._given(given, rule)
        return Interval(
            Rational(side(polytope, gamble._row) / gamble._scale**2) for side in (lower_variance, upper_variance)
        )

    @explains_keywords
    def explain(self, x: Any, *, given: Any = None, rule: str | None = None, side: Side = "lower") -> Certificate:
        """The certificate of `lower`, or with `side="upper"` that of `upper`."""
        gamble = as_gamble(read_subject(self.space, x))._numeric()
        self._members()
        if read_choice(side, ("lower", "upper"), "side") == "upper":
            return self._certificate(-gamble, *self._read_condition(given, rule))._conjugate()
        return self._certificate(gamble, *self._read_condition(given, rule))

    def _certificate(self, gamble: Gamble, given: Event | None, rule: str) -> Certificate:
        polytope = self._polytope
        inside = [1] * len(self.space) if given is None else given._flags
        rarest = polytope.minimum(inside)
        assert rarest is not None
        zero_layers = () if rarest.value else (self.space._pmf(rarest.point),)
        beyond_zero = None
        if given is not None and zero_layers and not self._is_possible(given, rule):
            beyond_zero = self._given(given, rule)
        optimum = (beyond_zero or polytope).minimum(masked(gamble._row, inside), inside)
        assert optimum is not None
        return EnvelopeCertificate(
            gamble,
            given,
            rule,
            *attained(gamble, inside, optimum),
            zero_layers,
            _is_beyond_zero=beyond_zero is not None,
            _polytope=polytope,
            _beyond_zero=beyond_zero,
        )


class NotConvex:
    """A set of pmfs that is no model, though it has convex approximations that are."""


def read_model(model: Any, what: str = "The model") -> Model:
    if isinstance(model, NotConvex):
        raise InputError(f"{what} is a Jeffrey image, which need not be convex; use its .inner or .outer.")
    if not isinstance(model, Model):
        raise InputError(f"{what} is a {type(model).__name__}; give a model, such as X.pmf(...) or a CredalSet.")
    return model


def read_unconditional(model: Any, target: str) -> Model:
    if read_model(model)._is_conditional:
        raise InputError(
            f"{target} would forget what this model says inside events of probability zero. "
            "To keep only its unconditional pmfs, pass CredalSet.of(model)."
        )
    return model
