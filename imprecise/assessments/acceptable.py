"""Sets of acceptable gambles."""

from __future__ import annotations

from collections.abc import Iterable

from imprecise.arithmetic import precision_of
from imprecise.assessments.lower_prevision import Assessed, LowerPrevision
from imprecise.core import (
    ConditioningRule,
    PolytopeModel,
    Space,
    Verdict,
    describe_pmf,
    pmf_from_point,
    polytope_of,
    read_space,
    read_unconditional,
)
from imprecise.credal import CredalSet
from imprecise.display import Block, Sentence, Table, markup
from imprecise.errors import SureLossError
from imprecise.geometry.enumeration import always_zero, conversion
from imprecise.inputs import read_each, read_table
from imprecise.spaces import Event, EventLike, GambleLike, extent, names_of, read_condition, read_gamble
from imprecise.spaces.logic import has_expressions
from imprecise.spaces.statements import accepted, payoff_of
from imprecise.support import explains_keywords


class AcceptableGambles(Assessed):
    """Gambles that an agent accepts. `f in D` asks whether their natural extension holds `f`.

    That is the closed cone of their non-negative combinations plus non-negative gambles. The lower prevision of f is
    the supremum price c at which f - c is acceptable. A conditional lower prevision is the supremum price at which the
    called-off bet is acceptable, which is the regular rule.

    Parameters
    ----------
    space : Space
        The outcomes.
    gambles : list, 2-D array or DataFrame
        A list of gambles, each a list of payoffs or a dict by outcome, or a table with a row for each. The model keeps
        them as `gambles`.

    Raises
    ------
    InputError
        If a gamble does not fit the space, or holds symbols.

    See Also
    --------
    LowerPrevision : For prices in place of gambles.

    References
    ----------
    Quaeghebeur (2022), sections 3.2 and 3.3.1.

    Examples
    --------
    >>> wiske = AcceptableGambles(Space(["be", "jp"]), [[1, -5]])
    >>> [2, -9] in wiske, [1, -6] in wiske, wiske.bounds("be")
    (True, False, [5/6, 1])
    >>> bool(wiske.is_coherent()), bool(wiske.avoids_partial_loss())
    (True, True)
    """

    def __init__(self, space: Space, gambles: Iterable[GambleLike]) -> None:
        self.space = read_space(space)
        rows = read_table(gambles, "gambles")
        self.gambles = tuple(read_each("Gamble", lambda row: read_gamble(space, row, assessed=True), rows))
        self.statements = tuple(accepted(gamble) for gamble in self.gambles)

    @classmethod
    def of(cls, model: PolytopeModel) -> AcceptableGambles:
        """The marginal gambles of any model: those of its statements, or of its credal set's facets.

        The marginal gamble of `P(f) >= c` is f - c, and that of `P(f) <= c` is c - f.

        Parameters
        ----------
        model : PolytopeModel
            A credal set, a pmf or any other model with a polytope of pmfs.

        Returns
        -------
        AcceptableGambles

        Raises
        ------
        InputError
            If the model may speak inside events of probability zero, as conditional statements do. Pass
            `CredalSet.of(model)` to forget that.

        References
        ----------
        Quaeghebeur (2022), section 3.3.3.

        Examples
        --------
        >>> AcceptableGambles.of(LowerPrevision(Space(["be", "jp"]), [P("be") >= 5/6])).gambles
        ((1/6, -5/6),)
        """
        stated = LowerPrevision.of(read_unconditional(model, "A closed cone of gambles"))
        return cls(model.space, [payoff_of(bet) for bet in stated._stated.bets])

    def __contains__(self, item: GambleLike) -> bool:
        gamble = read_gamble(self.space, item, assessed=True)
        if self._solver.loss() or self.lower(gamble) >= 0:  # a cone with a sure loss holds everything
            return True
        # Rounding, in the gamble and in the accepted ones, may be all that keeps it out.
        error = precision_of(self, gamble).error
        return bool(error) and self.lower(gamble + abs(gamble) * 2 * error) >= 0

    def _default_rule(self, given: Event) -> ConditioningRule:
        if not self._solver.is_possible(given, "regular"):
            loss = self._stated.loss_throughout(given)
            raise SureLossError(
                f"Given {given}, every price is acceptable, since its upper probability is zero. "
                f'For the vacuous answer, pass rule="natural". {loss}',
                loss,
            )
        return "regular"

    def is_coherent(self) -> Verdict:
        """Whether their natural extension is coherent, which is to say that they avoid sure loss.

        A gamble that is accepted need not be marginal, so nothing more is asked. The witness is a pmf under which
        none of them loses on average, or else the `Loss`.
        """
        verdict = self.avoids_sure_loss()
        if not verdict:
            return Verdict(False, verdict.witness, "it is incoherent, since it incurs sure loss.")
        pmf = verdict.witness
        return Verdict(True, pmf, "it is coherent, since the pmf ", describe_pmf(pmf), " agrees with every assessment.")

    def avoids_partial_loss(self) -> Verdict:
        """Whether no combination of the gambles loses somewhere and wins nowhere.

        The witness is a pmf that is positive everywhere and agrees with all of them, or else the `Loss`.
        """
        if not (verdict := self.avoids_sure_loss()):
            return verdict
        outcomes = conversion.orthant(len(self.space))
        null, member = always_zero(self._polytope.minimum, outcomes)
        if null.any() and self._precision.is_computed:
            null, member = always_zero(polytope_of(self._twin.loose).minimum, outcomes)
        if null.any():
            return Verdict(False, self._stated.loss_throughout(self.space.event(null)), "it incurs partial loss.")
        assert member is not None
        pmf = pmf_from_point(self.space, member, self._precision)
        return Verdict(
            True, pmf, "it avoids partial loss, since the positive pmf ", pmf, " agrees with every assessment."
        )

    @explains_keywords
    def restrict(self, event: EventLike) -> AcceptableGambles:
        """The acceptable gambles that are zero outside an event, as a model on that event.

        This is regular extension, and incurs sure loss if the event has upper probability zero.

        Parameters
        ----------
        event : event-like
            A set of outcomes, one label that is no number, a predicate on outcomes, or an expression in variables.

        Returns
        -------
        AcceptableGambles
            Its space holds only the outcomes of the event.

        Raises
        ------
        InputError
            If the event is empty.

        References
        ----------
        Quaeghebeur (2022), section 3.5.

        Examples
        --------
        >>> D = AcceptableGambles(Space(["be", "jp", "p"]), [[1, -5, 0]]).restrict({"be", "jp"})
        >>> D.space, D.bounds("be")
        (Space(['be', 'jp']), [5/6, 1])
        """
        given = read_condition(self.space, event)
        part = Space(given)
        if -given.indicator in self:
            return AcceptableGambles(part, [[-1] * len(part)])
        conditional = CredalSet.of(self).condition(given, rule="regular")
        # The other outcomes now have probability zero, so it does not matter where they are sent.
        on_part = conditional.map(lambda x: x if x in given else part.outcomes[0], part)
        return AcceptableGambles(part, [f for f in AcceptableGambles.of(on_part).gambles if not f >= 0])

    def _report(self) -> list[Block]:
        title = f"{markup.count(len(self.gambles), 'acceptable gamble')} on {extent(self.space)}"
        if self.gambles and has_expressions(self.gambles):
            return [Sentence(title), Table(["gamble"], len(self.gambles), lambda i: [self.gambles[i]])]
        if not self.gambles:
            return [Sentence(title)]
        return [Sentence(title), Table(names_of(self.space), len(self.gambles), lambda i: self.gambles[i].values())]
