"""Sets of acceptable gambles."""

from typing import Any

from imprecise.assessments.lower_prevision import Assessed, LowerPrevision
from imprecise.basics.model import read_unconditional
from imprecise.basics.reading import as_gamble, read_condition, read_each, read_subject, read_table
from imprecise.basics.space import Space, read_space
from imprecise.basics.statement import P
from imprecise.credal.credal_set import CredalSet
from imprecise.display import markup
from imprecise.display.report import Block, Sentence, Table


class AcceptableGambles(Assessed):
    """Gambles that an agent accepts. `f in D` asks whether their natural extension holds `f`.

    That is the closed cone of their non-negative combinations plus non-negative gambles.

    >>> wiske = AcceptableGambles(Space(["be", "jp"]), [[1, -5]])
    >>> [2, -9] in wiske, [1, -6] in wiske, wiske.bounds("be")
    (True, False, [5/6, 1])
    >>> AcceptableGambles.of(wiske).gambles, wiske.restrict("be").space
    (((1, -5),), Space(['be']))
    """

    def __init__(self, space: Space, gambles: Any) -> None:
        self.space = read_space(space)
        rows = read_table(gambles, "gambles")
        self.gambles = tuple(read_each("Gamble", lambda row: as_gamble(read_subject(space, row, True)), rows))
        self.statements = tuple((P(gamble) >= 0)._on(space) for gamble in self.gambles)

    @classmethod
    def of(cls, model: Any) -> "AcceptableGambles":
        """The marginal gambles of any model: those of its statements, or of its credal set's facets."""
        stated = LowerPrevision.of(read_unconditional(model, "A closed cone of gambles"))
        return cls(model.space, [bet._payoff for bet in stated._assessment.bets])

    def __contains__(self, gamble: Any) -> bool:
        optimum = self._polytope.minimum(as_gamble(read_subject(self.space, gamble, True))._row)
        return optimum is None or optimum.value >= 0  # a cone with a sure loss holds everything

    def restrict(self, event: Any) -> "AcceptableGambles":
        """The acceptable gambles that are zero outside an event, as a model on that event.

        This is regular extension, and incurs sure loss if the event has upper probability zero.
        """
        event = read_condition(self.space, event)
        part, first = Space(event), next(iter(event))
        if -event.indicator in self:
            return AcceptableGambles(part, [[-1] * len(part)])
        inside = CredalSet.of(self).condition(event, "regular").map(lambda x: x if x in event else first, part)
        return AcceptableGambles(part, [f for f in AcceptableGambles.of(inside).gambles if not f >= 0])

    def _report(self) -> list[Block]:
        title = f"{markup.count(len(self.gambles), 'acceptable gamble')} on {markup.count(len(self.space), 'outcome')}"
        table = Table([markup.label(x) for x in self.space], len(self.gambles), lambda i: self.gambles[i].values())
        return [Sentence(title), *([table] if self.gambles else [])]
