"""The solver's process: it stops when told, leaves the objects usable, and never outlives its parent."""

import _thread
import multiprocessing
import os
import select
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import pytest
import sympy
from jupyter_client.manager import start_new_kernel

import imprecise
from imprecise import ImpreciseError, P, ParametricModel, Space, TooLargeError, limits
from imprecise.formulas import solver_process
from imprecise.formulas.solver_process import solve

ENVIRONMENT = os.environ | {"PYTHONPATH": str(Path(imprecise.__file__).parents[1])}
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs fork, or POSIX signals")
# The least solution of this equation in whole numbers has 16 digits, so z3 does not end.
CUBES = "(declare-const a Int) (declare-const b Int) (declare-const c Int)"
CUBES += "(assert (= (+ (* a a a) (* b b b) (* c c c)) 33))"
x = sympy.Symbol("x")


def halved(number):
    return solve(f"(declare-const x Real) (assert (= (* 2 x) {number}))")["x"]


def next_process():
    halved(1)
    return solver_process._idle[-1]


def test_irrational_and_very_long_values_come_back_exactly():
    root = solve("(declare-const x Real) (assert (= (* x x) 2)) (assert (> x 0))")["x"]
    assert (root.coefficients, root.place) == ([-2, 0, 1], 1) and root.between[0] ** 2 < 2 < root.between[1] ** 2
    assert halved("1" + "0" * 5000) == 10**5000 // 2
    assert solve("(declare-const x Real) (assert (< (* x x) 0))") is None


def test_an_interrupt_ends_the_process_and_the_next_question_is_answered(monkeypatch):
    process = next_process()
    monkeypatch.setattr("imprecise.formulas.solver_process.FIRST_ATTEMPT_SECONDS", 60)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.1, _thread.interrupt_main).start()  # which, as on Windows, wakes no wait
        solve(CUBES, is_general=True)
    assert not process.is_alive and halved(3) == Fraction(3, 2)


@posix_only
def test_the_limit_stops_a_solver_that_is_deaf(monkeypatch):
    lower, process = ParametricModel(Space(["a", "b"]), [P("a") == x]).lower("a"), next_process()
    process._popen.send_signal(signal.SIGSTOP)
    with monkeypatch.context() as patch, pytest.raises(TooLargeError, match="nothing is proved"):
        patch.setattr(limits, "proof_seconds", 0.01)
        _ = lower >= x**2
    assert not process.is_alive and lower >= x**2


def test_a_solver_that_died_is_replaced_and_an_error_is_no_answer():
    next_process()._popen.kill()
    assert halved(4) == 2
    with pytest.raises(ImpreciseError, match="z3 failed"):
        solve("(assert (> undeclared 0))")


def test_threads_get_their_own_answers():
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(halved, range(0, 80, 2))) == list(range(40))


@posix_only
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_leaves_its_parents_solver_alone():
    process = next_process()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        answers = pool.map_async(halved, range(0, 40, 2))
        assert list(map(halved, range(40, 80, 2))) == list(range(20, 40))
        assert answers.get(60) == list(range(20))
    assert next_process() is process


@posix_only
def test_the_solver_ends_with_a_script_that_is_killed_in_mid_proof(tmp_path):
    """The script has no main guard. Its solver inherits one end of a pipe, which closes only when that process ends."""
    reading, writing = os.pipe()
    (tmp_path / "script.py").write_text(
        "import functools, os, signal, subprocess, threading\n"
        "from imprecise.formulas import solver_process; solve = solver_process.solve\n"
        f"subprocess.Popen = functools.partial(subprocess.Popen, pass_fds=[{writing}])\n"
        "print(solve('(assert false)'), flush=True)\n"
        "solver_process.FIRST_ATTEMPT_SECONDS = 60\n"
        "threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGKILL]).start()\n"
        f"solve({CUBES!r}, is_general=True)\n"
    )
    command = [sys.executable, tmp_path / "script.py"]
    run = subprocess.run(command, env=ENVIRONMENT, pass_fds=[writing], capture_output=True)
    os.close(writing)
    assert (run.stdout, run.returncode) == (b"None\n", -signal.SIGKILL)
    assert select.select([reading], [], [], 30)[0] == [reading]
    os.close(reading)


def test_a_jupyter_kernel_is_interrupted_and_goes_on():
    manager, client = start_new_kernel(env=ENVIRONMENT)

    def run(code, interrupts=False):
        def on_output(message):
            if interrupts and "started" in message["content"].get("text", ""):
                manager.interrupt_kernel()

        reply = client.execute_interactive(code, timeout=50, output_hook=on_output, stop_on_error=False)
        return reply["content"].get("ename")

    try:
        start = "import sympy, threading; from imprecise import *; a, b, c = sympy.symbols('a b c', integer=True)\n"
        assert run(start + "f = ParametricModel(Space([0, 1]), [P({0}) >= 1 / (1 + a**2)]).lower({0})") is None
        endless = "threading.Timer(0.3, print, ['started'], {'flush': True}).start()\n"
        endless += "~(f == 1 / (1 + a**2) + a**3 + b**3 + c**3 - 33)"
        assert run(endless, interrupts=True) == "KeyboardInterrupt"
        assert run("assert f <= 1 and not f < 1") is None
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
