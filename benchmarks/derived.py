"""Sets built in a loop: how the time of one bound grows with the length of the chain."""

import random
from collections.abc import Callable
from functools import partial

from benchmarks.harness import measure, show, times
from imprecise import CredalSet, Likelihood, Space, linear_pool, marginal_extension, models, pool, update

X = Space(range(10))
START = models.probability_intervals(X, [0.08] * 10, [0.12] * 10)
ROWS = [models.linear_vacuous(X, [1 + (i * j) % 7 for j in X], 0.1, normalise=True) for i in X]

Step = Callable[[CredalSet, random.Random], CredalSet]


def _seen(model: CredalSet, rng: random.Random) -> CredalSet:
    return update(model, Likelihood([rng.randint(1, 9) for _ in X]))


def _moved(model: CredalSet, rng: random.Random) -> CredalSet:
    return marginal_extension(model, ROWS).map(lambda pair: pair[1], X)


def _ball(rng: random.Random) -> CredalSet:
    return models.total_variation(X, [rng.randint(90, 110) for _ in X], 0.1, normalise=True)


STEPS: dict[str, Step] = {
    "Update, then discount": lambda M, rng: linear_pool(_seen(M, rng), CredalSet.vacuous(X), weights=[0.9, 0.1]),
    "Update, then average with intervals": lambda M, rng: linear_pool(_seen(M, rng), START),
    "Update, then pool with intervals": lambda M, rng: pool(_seen(M, rng), START),
    "A Markov step": _moved,
    "A Markov step, then an update": lambda M, rng: _seen(_moved(M, rng), rng),
    "Intersect with a total-variation ball": lambda M, rng: M & _ball(rng),
}


def _bound_after(step: Step, rounds: int, seed: int) -> list[object]:
    model, rng = START, random.Random(seed)
    for _ in range(rounds):
        model = step(model, rng)
    return [model.lower([rng.randint(-9, 9) for _ in X])]


def table(seed: int) -> None:
    print("| One round, on 10 outcomes | 50 rounds | 100 rounds | Growth | Target |\n" + "|---" * 5 + "|")
    for name, step in STEPS.items():
        short, long = (measure(partial(_bound_after, step, rounds, seed), list, 300).seconds for rounds in (50, 100))
        target = "at most 8x" if long <= 8 * short else "at most 8x, missed"
        print(f"| {name} | {show(short)} | {show(long)} | {times(long / short)} | {target} |", flush=True)
