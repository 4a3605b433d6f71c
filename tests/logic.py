"""Random formulas, each as a function that serves both named variables and the plain values of an outcome."""

import itertools
import operator
from fractions import Fraction

from imprecise import P, Space, variables


def negation(event):
    return not event if isinstance(event, bool) else ~event


def union(first, second):
    return first | second if isinstance(first, bool) else first.union(second)


def implication(first, second):
    return second or not first if isinstance(first, bool) else first.implies(second)


def random_number(rng, domains, depth=2):
    if not depth or rng.random() < 0.25:
        place = rng.randrange(len(domains))
        return lambda values: values[place]
    first, factor = random_number(rng, domains, depth - 1), Fraction(rng.randint(-4, 4), rng.randint(1, 3))
    second, event = random_number(rng, domains, depth - 1), random_event(rng, domains, depth - 1)
    return rng.choice(
        [
            lambda values: first(values) + second(values),
            lambda values: first(values) - factor * second(values),
            lambda values: first(values) * second(values),
            lambda values: event(values) * first(values) - factor,
            lambda values: abs(factor - first(values)) + event(values),
        ]
    )


def random_event(rng, domains, depth=2):
    if not depth or rng.random() < 0.2:
        place = rng.randrange(len(domains))
        value, compare = rng.choice(domains[place]), rng.choice([operator.eq, operator.eq, operator.ne, operator.le])
        return lambda values: compare(values[place], value)
    first, second = (random_event(rng, domains, depth - 1) for _ in range(2))
    left, right = (random_number(rng, domains, depth - 1) for _ in range(2))
    join = rng.choice([operator.and_, operator.and_, operator.xor, union, implication])
    return rng.choice(
        [
            lambda values: join(first(values), second(values)),
            lambda values: negation(join(first(values), negation(second(values)))),
            lambda values: left(values) >= right(values),
        ]
    )


class Twins:
    """The same random space twice: with named variables, and as a plain list of tuples."""

    def __init__(self, rng, domains=None, constrained=True):
        self.rng = rng
        self.domains = domains or [list(range(rng.choice([2, 2, 3]))) for _ in range(rng.randint(2, 4))]
        possible = random_event(rng, self.domains) if constrained and rng.random() < 0.4 else None
        outcomes = [w for w in itertools.product(*self.domains) if not possible or possible(w)]
        if not outcomes:
            possible, outcomes = None, list(itertools.product(*self.domains))
        declared = {f"v{place}": domain for place, domain in enumerate(self.domains)}
        self.variables = variables(**declared, such_that=possible and (lambda *values: possible(values)))
        self.named, self.flat = self.variables[0].space, Space(outcomes)

    def event(self, possible=False):
        while True:
            formula = random_event(self.rng, self.domains)
            if not possible or any(map(formula, self.flat)):
                return formula(self.variables), self.flat.event(formula)

    def gamble(self):
        formula = random_number(self.rng, self.domains)
        return formula(self.variables), self.flat.gamble(formula)

    def subject(self):
        return self.event() if self.rng.random() < 0.6 else self.gamble()

    def condition(self, share=0.5):
        return self.event(possible=True) if self.rng.random() < share else (None, None)

    def statements(self, count, conditional=0.5):
        """Pairs of statements. Many say that a probability is 0 or 1, so that there are layers."""
        pairs = []
        for _ in range(count):
            subjects, conditions = self.subject(), self.condition(conditional)
            values = sorted(self.flat.gamble(subjects[1]))
            bound = values[0] + (values[-1] - values[0]) * Fraction(self.rng.choice([0, 1, 2, 3, 4, 6]), 6)
            compare = self.rng.choice([operator.ge, operator.ge, operator.le, operator.le, operator.eq])
            pairs.append([compare(P(x, given=B), bound) for x, B in zip(subjects, conditions, strict=True)])
        return [named for named, _ in pairs], [flat for _, flat in pairs]
