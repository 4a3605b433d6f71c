"""The progress bar, on a clock that only the tests move."""

import io
import itertools
import multiprocessing
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
import tqdm

from imprecise import CredalSet, P, Space
from imprecise.support import progress, track

LONG = progress.QUIET_SECONDS + 1


class Screen:
    """The bars that were opened, and what they drew."""

    def __init__(self):
        self.now = 0.0
        self.opened, self.showing, self.lines = [], [], []
        self.most_at_once = 0

    def wait(self, seconds):
        self.now += seconds


@pytest.fixture
def screen(monkeypatch, capsys):
    screen = Screen()

    class Bar(tqdm.tqdm):
        def __init__(self, **options):
            screen.opened.append(options["desc"])
            screen.showing.append(options["desc"])
            screen.most_at_once = max(screen.most_at_once, len(screen.showing))
            super().__init__(**options)

        def display(self, msg=None, pos=None):
            if msg is None:
                screen.lines.append(str(self))
            return super().display(msg, pos)

        def close(self):
            if not self.disable:
                screen.showing.remove(self.desc)
            super().close()

    monkeypatch.setattr(tqdm, "tqdm", Bar)
    monkeypatch.setattr(type(sys.stderr), "isatty", lambda _: True)
    monkeypatch.setattr(progress, "monotonic", lambda: screen.now)
    monkeypatch.setattr(progress, "_display", progress._Display())
    monkeypatch.setattr(progress, "_unfinished", {})
    yield screen
    assert screen.most_at_once <= 1
    assert not screen.showing and not progress._unfinished


def work(screen, label, steps, seconds_each):
    for _ in track(range(steps), label):
        screen.wait(seconds_each)


def test_short_work_shows_nothing_however_often_it_is_done(screen, capsys):
    for _ in range(10):
        work(screen, "Short", 4, 0.25)
    assert not screen.opened and not capsys.readouterr().err


def test_long_work_yields_every_step_and_counts_them(screen):
    seen = []
    for letter in track("abcde", "Letters"):
        seen.append(letter)
        screen.wait(1)
    assert seen == list("abcde") and screen.opened == ["Letters"]
    assert "3/5" in screen.lines[0] and "4/5" in screen.lines[-1]


def test_a_long_inner_loop_shows_within_the_outer_bar(screen):
    for _ in track(range(2), "Outer"):
        work(screen, "Inner", 5, 1)
    assert screen.opened == ["Outer"]
    assert any("0/2" in line and "Inner 3/5" in line for line in screen.lines)


def test_many_short_inner_loops_show_the_outer_bar_during_its_first_step(screen):
    for _ in track([0], "Outer"):
        for _ in range(30):
            for _ in track(itertools.count(), "Inner"):
                screen.wait(0.25)
                break
        assert screen.showing == ["Outer"]
    assert screen.opened == ["Outer"] and not any("Inner" in line for line in screen.lines)


@pytest.mark.parametrize(("total", "shown"), [(None, "Rounds: step 4 ["), (9, "4/9")])
def test_steps_without_a_length(screen, total, shown):
    for step in track(itertools.count(), "Rounds", total):
        screen.wait(1)
        if step == 4:
            break
    assert shown in screen.lines[-1] and ("%" in screen.lines[-1]) == bool(total)


def test_fast_steps_do_not_each_redraw(screen):
    work(screen, "Fast", 4096, 1 / 1024)
    assert 0 < len(screen.lines) < 30


@pytest.mark.parametrize("error", [ValueError, KeyboardInterrupt])
def test_an_error_erases_the_bar(screen, error):
    with pytest.raises(error):
        for step in track(range(5), "Outer"):
            for _ in track(range(5), "Inner"):
                screen.wait(1)
                if step:
                    raise error
    assert screen.opened == ["Outer"] and not screen.showing


@pytest.mark.parametrize("seconds", [0, LONG], ids=["before its bar", "with its bar"])
def test_an_iterator_that_a_traceback_keeps_is_not_taken_for_running_work(screen, seconds):
    def interrupted():
        steps = track(range(5), "Abandoned")
        for step in steps:
            screen.wait(seconds)
            if step:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as kept:
        interrupted()
    screen.wait(LONG)
    screen.lines.clear()
    work(screen, "Short", 2, 0.5)
    assert not screen.lines
    for step in track(range(3), "Later"):
        screen.wait(LONG)
        if step:
            kept = None  # finishing the abandoned loop must not erase another's bar
            assert screen.showing == ["Later"]
    assert kept is None


def test_threads_share_one_bar_and_hand_it_on(screen):
    turn = threading.Barrier(2, action=lambda: screen.wait(0.25), timeout=60)

    def in_step(label, together):
        for step in track(range(24), label):
            if step < together:
                turn.wait()
            elif label == "Second":
                first.result()
                screen.wait(1)

    with ThreadPoolExecutor(2) as pool:
        first = pool.submit(in_step, "First", 20)
        pool.submit(in_step, "Second", 20).result()
    assert screen.opened[-1] == "Second" and screen.opened.count("First") <= 1


def test_a_thread_leaves_the_bar_to_one_that_is_drawing(screen):
    elsewhere = track(range(9), "Elsewhere")
    with ThreadPoolExecutor(1) as pool:
        for _ in track(range(9), "Here"):
            screen.wait(0.5)
            pool.submit(lambda: next(elsewhere)).result()
            screen.wait(0.5)
    elsewhere.close()
    assert screen.opened == ["Here"]


def closed():
    stream = io.StringIO()
    stream.close()
    return stream


@pytest.mark.parametrize("stderr", [io.StringIO(), None, closed(), SimpleNamespace(write=print)])
def test_only_a_terminal_gets_a_bar(screen, monkeypatch, stderr):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", stderr)
        work(screen, "Piped", 5, 1)
    work(screen, "Seen", 5, 1)
    assert screen.opened == ["Seen"]


def test_a_worker_process_draws_nothing(screen, monkeypatch):
    monkeypatch.setattr(multiprocessing, "parent_process", multiprocessing.current_process)
    work(screen, "Worker", 5, 1)
    assert not screen.opened


def test_an_enumeration_with_its_nested_loops_shows_one_bar(screen, monkeypatch, capsys):
    monkeypatch.setattr(progress, "monotonic", lambda: screen.wait(0.125) or screen.now)
    X = Space(range(10))
    assert len(CredalSet.from_statements(X, [P({x}) <= 0.25 for x in X]).vertices) == 210
    assert screen.opened.count("Enumerating") == 1 and "Enumerating" in capsys.readouterr().err
