"""The queries that every model answers, written once over the model's polytope."""

from typing import TYPE_CHECKING, Any

from imprecise import symbolic
from imprecise.basics.certificates import Certificate, EnvelopeCertificate, attained
from imprecise.basics.event import Event
from imprecise.basics.gamble import Gamble
from imprecise.basics.reading import as_gamble, read_choice, read_condition, read_gambles, read_subject
from imprecise.basics.verdict import Interval
from imprecise.errors import InputError, SureLossError
from imprecise.geometry.cores import Capped
from imprecise.geometry.derived import Image
from imprecise.geometry.lazy import Cached, Memo, lazy
from imprecise.geometry.polytope import Polytope
from imprecise.geometry.rows import Matrix, masked, matrix
from imprecise.geometry.transfer import Transfer
from imprecise.geometry.variance import lower_variance, upper_variance
from imprecise.rational import Rational

if TYPE_CHECKING:
    from imprecise.basics.space import Space

RULES = ("natural", "regular")


class Model(Cached):
    """What every uncertainty model answers.

    Given an event B, natural extension is vacuous on B if its lower probability is zero. Regular
    extension drops the pmfs that give B probability zero, and is natural extension if all do.

    >>> M = CredalSet.from_points(Space(["be", "jp", "p"]), [[1, 0, 0], [0, 1, 0], [1/3, 1/3, 1/3]])
    >>> M.upper("p"), M.lower([1, 2, 3]), M.bounds("p", given={"jp", "p"}, rule="regular")
    (1/3, 1, [0, 1/2])
    >>> M.lower_many([[1, 2, 3], [3, 2, 1]]), M.upper_many(["be", "p"]), M.variance("p"), M.explain([3, 2, 1]).check()
    ([1, 2], [1, 1/3], [0, 2/9], True)
    """

    space: "Space"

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

    def _conditioned(self, event: Event, rule: str) -> Polytope:
        inside = event._flags
        extreme = self._polytope.minimum(inside if rule == "natural" else [-x for x in inside])
        if extreme is None:
            raise self._loss()
        return Image(self._polytope, Transfer.scaling(inside)) if extreme.value else Capped.face(inside)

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

    def _given(self, given: Any, rule: str = "natural") -> Polytope:
        read_choice(rule, RULES, "rule")
        if given is None:
            return self._unconditioned()
        event = read_condition(self.space, given)
        return self._conditionals.recall((event._mask, rule), lambda: self._conditioned(event, rule))

    def _bound(self, gamble: Gamble, polytope: Polytope, sign: int) -> Any:
        if gamble._has_symbols:
            self._members()
            return symbolic.envelope(gamble._row, polytope.vertices.tolist(), lowest=sign > 0)
        optimum = polytope.minimum(gamble._row if sign > 0 else [-x for x in gamble._row])
        if optimum is None:
            raise self._loss()
        return Rational(sign * optimum.value.numerator, optimum.value.denominator * gamble._scale)

    def lower(self, x: Any, given: Any = None, rule: str = "natural") -> Any:
        """The lower prevision of a gamble, or the lower probability of an event.

        A gamble that holds sympy symbols gets a sympy `Min` over the vertices.
        """
        return self._bound(as_gamble(read_subject(self.space, x)), self._given(given, rule), 1)

    def upper(self, x: Any, given: Any = None, rule: str = "natural") -> Any:
        """The upper prevision or probability: minus the lower prevision of minus the gamble."""
        return self._bound(as_gamble(read_subject(self.space, x)), self._given(given, rule), -1)

    def bounds(self, x: Any, given: Any = None, rule: str = "natural") -> Interval:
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

    def lower_many(self, gambles: Any, given: Any = None, rule: str = "natural") -> list[Any]:
        """`lower` for each gamble of a list, or each row of a 2-D array or DataFrame."""
        return self._bounds(read_gambles(self.space, gambles), self._given(given, rule), 1)

    def upper_many(self, gambles: Any, given: Any = None, rule: str = "natural") -> list[Any]:
        """`upper` for each gamble of a list, or each row of a 2-D array or DataFrame."""
        return self._bounds(read_gambles(self.space, gambles), self._given(given, rule), -1)

    def variance(self, x: Any, given: Any = None, rule: str = "natural") -> Interval:
        """The exact range of a gamble's variance. The greatest variance need not be at a vertex."""
        gamble = as_gamble(read_subject(self.space, x))._numeric()
        self._members()
        polytope = self._given(given, rule)
        return Interval(
            Rational(side(polytope, gamble._row) / gamble._scale**2) for side in (lower_variance, upper_variance)
        )

    def explain(self, x: Any, given: Any = None, rule: str = "natural") -> Certificate:
        """The certificate of `lower`. For an upper bound, explain minus the gamble, or the complement."""
        gamble = as_gamble(read_subject(self.space, x))._numeric()
        self._members()
        event = None if given is None else read_condition(self.space, given)
        return self._certificate(gamble, event, read_choice(rule, RULES, "rule"))

    def _certificate(self, gamble: Gamble, given: Event | None, rule: str) -> Certificate:
        polytope, pmf = self._polytope, self.space._pmf
        inside = [1] * len(self.space) if given is None else given._flags
        cost = masked(gamble._row, inside)
        rarest = polytope.minimum(inside)
        assert rarest is not None
        zero_layers = () if rarest.value else (pmf(rarest.point),)
        optimum = None if zero_layers and rule == "natural" else polytope.minimum(cost, inside)
        optimum = optimum or Capped.face(inside).minimum(cost)
        assert optimum is not None
        return EnvelopeCertificate(
            gamble, given, rule, *attained(gamble, inside, optimum), zero_layers, _polytope=polytope
        )


def read_model(model: Any, what: str = "The model") -> Model:
    if hasattr(model, "outer"):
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
