"""One object of each kind that a file can hold. Those in the folders version1/ and on were saved from these."""

from datetime import date, datetime
from decimal import Decimal
from fractions import Fraction

import sympy

from imprecise import (
    AcceptableGambles,
    Chance,
    ConditionalBelief,
    ConditionalProbability,
    CredalNetwork,
    CredalSet,
    Decision,
    FullConditionalProbability,
    Jeffrey,
    Likelihood,
    LowerPrevision,
    LowerProbability,
    MarkovChain,
    MassFunction,
    Node,
    P,
    ParametricModel,
    Space,
    combine,
    exact,
    geometric_pool,
    independent_natural_extension,
    linear_pool,
    marginal_extension,
    models,
    pool,
    propositions,
    strong_product,
    update,
    variables,
)
from imprecise.arithmetic import DOUBLE
from imprecise.credal import Intersected, Widened

X = Space(["été", 2, ("a", 1)])
A, B, C = ({outcome} for outcome in X)
LABELS = ["1", 1, None, 2.5, -float("inf"), (), ("x", (False,)), frozenset({1, "b"}), Fraction(1, 3), exact("2/3")]
LABELS += [Decimal("0.10"), date(2020, 2, 29), datetime(2020, 2, 29, 12), b"\xff", "begin linearity 1 1 " * 9]

STATED = CredalSet.from_statements(X, [P(A).between(0.1, 0.9), P(B) >= 2 * P(C), P([1, "1/3", -2]) <= 5])
MASSES = MassFunction(X, [(A, 0.5), (B | C, 0.3), (X, 0.2)])
PARTIAL = ConditionalProbability(X, [(A | B, [0.5, 0.5, 0])])
CENTRE = [0.5, 0.3, 0.2]

EXAMPLES = {
    "space": Space(LABELS),
    "event": X.event(A | C),
    "gamble": X.gamble([1, "-1/3", 10**30]),
    "pmf": X.pmf([1 / 3, 2 / 3, 0]),
    "credal_set": STATED,
    "hull": CredalSet.from_points(X, [[1, 0, 0], CENTRE]),
    "core": CredalSet.of(MASSES),
    "acceptable_gambles": AcceptableGambles(X, [[1, -5, 0.5]]),
    "lower_prevision": LowerPrevision(X, [P(C) == 1, P(A, given=A | B) >= 0.5]),
    "lower_probability": LowerProbability(X, [(A, 0.5), (A | B, 0.25)]),
    "mass_function": combine(MASSES, MASSES, rule="conjunctive"),
    "full_conditional_probability": FullConditionalProbability(X, [[0, 0, 1], [0.25, 0.75, 0]]),
    "conditional_probability": PARTIAL,
    "conditional_belief": ConditionalBelief(X, [X.pmf([1, 0, 0]), MASSES]),
    "envelope": PARTIAL.extend(lambda x: {x}, X),
    "jeffrey_image": update(STATED, Jeffrey([(A, 0), (B | C, 1)])),
    "radical_pmf": geometric_pool(X.pmf(CENTRE), X.pmf([1 / 3] * 3), weights=[1 / 3, 2 / 3]),
    **{
        name: getattr(models, name)(X, CENTRE, 0.1)
        for name in ("linear_vacuous", "pari_mutuel", "total_variation", "constant_odds_ratio")
    },
    **{
        name: getattr(models, name)(X, [0.1, 0.2, 0.3], [0.5, 0.6, 1])
        for name in ("probability_intervals", "density_ratio")
    },
    "pbox": models.pbox(X, [0.1, 0.2, 1], [0.5, 0.6, 1]),
    "possibility": models.possibility(X, [0.2, 1, 0.5]),
    "idm": models.idm(X, [3, 0, 1], 2),
    "npi": models.npi([1, 2, 3], cuts=[2.5]),
}

BALL, COIN = EXAMPLES["total_variation"], models.probability_intervals(Space(["H", "T"]), [0.4, 0.3], [0.7, 0.6])
COMPUTED = [0.2718281828459045, 0.3141592653589793, 0.4140125517951162]
NEARLY = [0.2718281828459046, 0.3141592653589792, 0.4140125517951162]

NEW_IN_VERSION_2 = {
    "computed_pmf": X.pmf(COMPUTED),
    "computed_statements": LowerPrevision(X, [P(A) >= COMPUTED[0], P(B) <= "1/3"]),
    "members": CredalSet.of(MASSES),
    "chain": linear_pool(update(pool(STATED, BALL), Likelihood([1, 2, 3])), MASSES, weights=[0.25, 0.75]),
    "condition": BALL.condition(A | B, rule="regular"),
    "intersection": BALL & CredalSet.of(MASSES),
    "widened": CredalSet(
        Intersected(
            [CredalSet.from_points(X, [COMPUTED]), CredalSet(Widened(CredalSet.from_points(X, [NEARLY]), DOUBLE.error))]
        )
    ),
    "marginal_extension": marginal_extension(COIN, [BALL, STATED]),
    "independent_natural_extension": independent_natural_extension(COIN, BALL),
    "strong_product": strong_product(COIN, BALL),
}

size, price, colour = variables(
    size=[1, 2], price=[0.5, Fraction(4, 3)], colour=["red", ("é", 1)], such_that=lambda size, price, _: size > price
)
COST = size * price - colour.map({"red": 0.1, ("é", 1): 0}, name="discount")
GOODS = LowerPrevision(size.space, [P(COST, given=~colour.isin(["red"]) | (size != 2)).between(1, 2)])
TOSSES = propositions([f"H{n}" for n in range(25)])
LOGIC = LowerPrevision(TOSSES[0].space, [P(TOSSES[0], given=TOSSES[24]) >= 0.8, P(sum(TOSSES) >= 20) <= 0.5])
s, t = sympy.Symbol("s", positive=True), sympy.Symbol("t")
SYMBOLIC = ParametricModel(X, [P(A) >= s * P(B), P([t, 1, 0], given=A | B).between(0, 1 / (1 + s))], (t < 1) | (s < 1))

SYMBOLIC_IN_VERSION_3 = {
    "parametric_model": SYMBOLIC,
    "parametric_variables": ParametricModel(size.space, [P(t * size - colour.map({"red": s, ("é", 1): 0})) >= 0]),
    "parametric_named_model": models.pari_mutuel(X, [t, 0.5 - t, 0.5], s),
    "formula": SYMBOLIC.upper(B),
    "band": ParametricModel(X, [P(A | B) == s, P(B | C) == t]).bounds(B),
}

NETWORK = CredalNetwork(
    [
        Node("size", GOODS.marginal(size)),
        Node(7, {x: models.linear_vacuous(Space([1, 2]), [0.25, 0.75], f"1/{x + 2}") for x in size.values}, "size"),
        Node("same", lambda a, b: a == b, ["size", 7], [False, True]),
    ]
)
NEW_IN_VERSION_3 = {
    "variables": size.space,
    "variable": abs(-COST) ** 2 % 3,
    "formula_event": (TOSSES[0] ^ TOSSES[1]).implies(TOSSES[2].iff(~TOSSES[3])),
    "formula_gambles": AcceptableGambles(size.space, [COST / 2 - 1]),
    "named_masses": MassFunction(size.space, {size == 2: 0.5, colour == "red": 0.5}),
    "named_statements": GOODS,
    "logic": LOGIC,
    "named_pmf": Space.product(size.space, COIN.space, names="a b c d").pmf([1 / 12] * 12),
    "marginal": GOODS.marginal(size + price, colour),
    "logic_marginal": LOGIC.marginal(TOSSES[0], TOSSES[24]),
    "named_product": strong_product(COIN, GOODS.marginal(size), names="coin size"),
    "exchangeable": models.exchangeable(TOSSES) & [P(TOSSES[0], given=TOSSES[1]) == 0.5],
    "network": NETWORK,
    "network_marginal": NETWORK.marginal("same"),
}

CHAIN = MarkovChain(X, [BALL, STATED, ["10-20%", "0-50%", (0.4, 0.9)]])
LATER = Decision({"stop": "1/3", 2: [1, 2.5, -1], ("go", 1): {"été": 0.1}, "bet": X.gamble(COMPUTED)})
NEW_IN_VERSION_4 = {
    "markov_chain": CHAIN,
    "sparse_chain": MarkovChain(Space(range(34)), lambda x: {x - 1: "1/3", 0: "2/3"} if x > 32 else x),
    "chain_state": CHAIN.filtered([None, COMPUTED, A | B], start=MASSES),
    "decision_tree": Chance([("été", LATER), ({2}, 0.5), (X.event(C), LATER)]),
    "formula_tree": Chance([(size == 2, COST), (size == 1, Decision({"a": 1, "b": colour == "red"}))]),
}
