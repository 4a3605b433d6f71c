"""FLINT has one working precision for all threads, and no result may hang on it."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from decimal import Context

import flint
import pytest

from imprecise import CredalSet, P, Space
from imprecise.geometry.entropy import logarithms


@pytest.fixture
def disturbed(monkeypatch):
    """As if a thread outside the package lowered the precision twice, each time just after it was set."""
    balls, lowered = logarithms.balls, [20, 20]

    @contextmanager
    def coarse(bits):
        with balls(lowered.pop() if lowered else bits) as ball:
            yield ball

    monkeypatch.setattr(logarithms, "balls", coarse)


def test_a_logarithm_rests_on_the_radius(disturbed):
    context = Context(prec=100)
    assert abs(logarithms.scaled_logarithm(3, 200) - context.multiply(context.ln(3), 2**200)) < 1


def test_an_entropy_rests_on_the_radius(disturbed):
    greatest = CredalSet.from_statements(Space(range(3)), P({0}) >= 2 * P({1})).entropy().upper
    assert 1.531010373386 < greatest.lower <= greatest.upper < 1.531010373388


def test_threads_keep_their_own_precision_and_restore_the_users():
    before, entered = flint.ctx.prec, threading.Event()

    def other():
        with logarithms.balls(20):
            entered.set()
            return flint.ctx.prec

    with ThreadPoolExecutor(1) as pool:
        with logarithms.balls(300):
            theirs = pool.submit(other)
            assert not entered.wait(0.05) and flint.ctx.prec == 300
        assert theirs.result() == 20
    assert flint.ctx.prec == before
