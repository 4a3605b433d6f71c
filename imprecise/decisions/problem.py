"""A decision problem: options under a model, and by how much one option is better than another."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, cast

import numpy as np

from imprecise.arithmetic import Rational, precision_of, read_row
from imprecise.core import UNCONDITIONAL, Condition, JointSpace, Model, PolytopeModel, is_unlisted
from imprecise.credal import ConditionalMarginal, CredalSet
from imprecise.errors import InputError
from imprecise.geometry.linear import Indices, Matrix, Row, integers, magnitude, matrix, product, times, with_headroom
from imprecise.inputs import named, read_table, row_labels
from imprecise.spaces import Gamble, GambleLike, Outcomes, gamble_from_row, read_gamble, row_of, scale_of
from imprecise.spaces.logic import Coordinates, moved, names_in, size_of_values
from imprecise.support import Cached, lazy, thresholds, track

Options = Mapping[Any, GambleLike] | Iterable[GambleLike]


class _Option(NamedTuple):
    """The name of an option, which is formatted only if an error needs it."""

    key: Hashable

    def __str__(self) -> str:
        return f"Option {self.key!r}"


def read_options(space: Outcomes, options: Options) -> dict[Hashable, Gamble]:
    """Gambles by their key in a dict, their label in a DataFrame, or their index in a list."""
    if isinstance(options, Mapping):
        keys, rows = list(options), list(options.values())
    else:
        rows = read_table(options, "options", ordered=True)
        keys = row_labels(options, len(rows))
    if not keys:
        raise InputError("There are no options to choose from.")
    if len(set(keys)) < len(keys):
        raise InputError("Two options have the same name; rename one.")
    gambles = {}
    for key, row in zip(track(keys, "Options"), rows, strict=True):
        gambles[key] = named(_Option(key), read_gamble, space, row, True)
    return gambles


class DecisionProblem(Cached):
    """Options under a model. An option is known by its position in `gambles`."""

    def __init__(self, model: Model, condition: Condition, gambles: Sequence[Gamble]) -> None:
        self.model, self.condition, self.gambles = model, condition, gambles
        self.model_error = precision_of(model).error
        self.payoff_error = precision_of(*gambles).error  # that of the coarsest option

    def on_its_variables(self) -> "DecisionProblem":
        """On a space that is not listed, the same problem under the conditional marginal of the options' variables."""
        model = self.model
        if not isinstance(model, PolytopeModel) or not is_unlisted(model):
            return self
        names = names_in(model.space, self.gambles)
        if not names or size_of_values(cast(JointSpace, model.space), names) > thresholds.LISTED_OUTCOMES:
            return self
        coordinates = Coordinates.named(cast(JointSpace, model.space), names)
        marginal = CredalSet(ConditionalMarginal(model, coordinates, self.condition))
        return DecisionProblem(marginal, UNCONDITIONAL, [moved(gamble, marginal.space) for gamble in self.gambles])

    def __len__(self) -> int:
        return len(self.gambles)

    @lazy
    def lower(self) -> list[Rational]:
        """The lower prevision of each option."""
        return self.model.lower_many(self.gambles, given=self.condition.event, rule=self.condition.rule)

    @lazy
    def upper(self) -> list[Rational]:
        """The upper prevision of each option."""
        return self.model.upper_many(self.gambles, given=self.condition.event, rule=self.condition.rule)

    @lazy
    def payoffs(self) -> "Payoffs":
        return Payoffs(self.gambles, self.model_error)

    def lower_advantage(self, rival: int, option: int) -> Rational:
        """The lower prevision of the rival's advantage. The rival dominates the option if it is positive."""
        rows, denominators = self.payoffs.advantages(np.array([rival]), option)
        advantage = gamble_from_row(self.model.space, rows[0].tolist(), int(denominators[0]))
        return self.model.lower(advantage, given=self.condition.event, rule=self.condition.rule)


class Payoffs:
    """The options as integer rows, of shape (options, outcomes).

    Each row keeps its own denominator, since a common one grows with the number of options.
    """

    def __init__(self, gambles: Sequence[Gamble], model_error: Fraction) -> None:
        rows = matrix([row_of(gamble) for gamble in gambles], len(gambles[0]))
        scales = integers([scale_of(gamble) for gamble in gambles])
        errors, self._error_scale = read_row([model_error, *(precision_of(gamble).error for gamble in gambles)])
        self.size_bound = int((abs(rows).max(axis=1) // scales).max()) + 1  # on the absolute value of any payoff
        self.has_rounding = any(errors)
        self._has_one_scale = bool((scales == scales[0]).all())
        # No number in `advantages` exceeds this.
        bound = 8 * max(magnitude(rows), magnitude(scales)) * magnitude(scales) * self._error_scale
        self._rows, self._scales = with_headroom(rows, bound), with_headroom(scales, bound)
        self._model_error, self._errors = errors[0], with_headroom(integers(errors[1:]), bound)

    def advantages(self, rivals: Indices, option: int | Indices) -> tuple[Matrix, Matrix]:
        """What each rival g pays more than the option f beyond rounding, as rows and their denominators.

        That is g - f - e |g - f| - e_g |g| - e_f |f|, for the relative errors of the model and of the two options.
        The model's error acts on the difference alone, since one pmf weighs both. By the triangle inequality,
        dominance stays transitive. Given as many options as rivals, it takes them in pairs.
        """
        theirs, own, denominators = self._rows[rivals], self._rows[option], self._scales[rivals]
        if not self._has_one_scale:
            common = np.lcm(denominators, self._scales[np.atleast_1d(option)])
            theirs = theirs * (common // denominators)[:, None]
            own = own * (common // self._scales[option])[:, None]
            denominators = common
        difference = theirs - own
        if not self.has_rounding:
            return difference, denominators
        rounding = self._model_error * abs(difference)
        for payoffs, errors in ((theirs, self._errors[rivals]), (own, self._errors[np.atleast_1d(option)])):
            is_fractional = payoffs % denominators[:, None] != 0  # a whole number is exact
            rounding += errors[:, None] * abs(payoffs) * is_fractional
        return self._error_scale * difference - rounding, self._error_scale * denominators

    def shortfalls(self, options: Indices) -> Matrix:
        """Rows of shape (options, outcomes + 1) for t - (f + s) / 2s, where s exceeds the size of every payoff.

        The last column is t. The shift and the scale put the expectation of each option f between 0 and 1.
        """
        offsets = times(self._scales[options], integers([self.size_bound]), terms=4)[:, None]
        return integers(np.hstack([-self._rows[options] - offsets, 2 * offsets]))

    def ranks_under(self, point: Row) -> Indices:
        """The rank of each option's expectation under a pmf, from 0 for the least. Equal ones share a rank."""
        return self._ranks(product(self._rows, integers(point)))

    def ranks_in(self, outcome: int) -> Indices:
        """The rank of each option's payoff in one outcome, from 0 for the least. Equal payoffs share a rank."""
        return self._ranks(self._rows[:, outcome])

    def _ranks(self, expectations: Matrix) -> Indices:
        if not self._has_one_scale:
            # Distinct fractions with denominators up to s differ by 1/s^2 at least, so these floors keep their order.
            expectations = times(expectations, integers([magnitude(self._scales) ** 2])) // self._scales
        return ranks_of(expectations)


def ranks_of(values: Matrix) -> Indices:
    return np.unique(values, return_inverse=True)[1].astype(np.int32)
