"""The program that runs z3 for `solver_process`. It is started as a script, and imports nothing from the package.

Each line of its input is a request in JSON, and each line of its output a reply. Its first line, unasked, says whether
z3 has loaded. A request such as

    {"script": "(declare-const x Real) (assert (= (* 2 x) 1))", "is_general": false, "attempt": 0, "seconds": 0.3}

gets the reply {"result": "sat", "values": {"x": "1/2"}}. The other results are "unsat", "unknown" and "error".
Numbers are text, since Python converts no very long integers.
"""

import json
import math
import os
import queue
import sys
import threading
from typing import Any

DIGITS = 30  # to which an irrational value is enclosed


def _solver(attempt: int, is_general: bool) -> Any:
    """z3's time depends much on luck, so each attempt goes another way."""
    import z3

    if is_general or attempt % 3 == 1:
        return z3.SimpleSolver()
    return z3.With(z3.Tactic("qfnra-nlsat"), seed=attempt, shuffle_vars=attempt > 0).solver()


def _written(value: Any) -> object:
    """A fraction as text. An irrational number is a root of a polynomial, and the only one between two fractions."""
    import z3

    if not z3.is_algebraic_value(value):
        return value.as_string()
    ends = z3.Z3_get_algebraic_number_lower, z3.Z3_get_algebraic_number_upper
    return {
        "coefficients": [coefficient.as_string() for coefficient in value.poly()],
        "place": value.index() - 1,
        "between": [z3.RatNumRef(end(value.ctx_ref(), value.as_ast(), DIGITS)).as_string() for end in ends],
    }


def _answer(script: str, is_general: bool, attempt: int, seconds: float) -> dict[str, object]:
    import z3

    solver = _solver(attempt, is_general)
    solver.set(timeout=math.ceil(1000 * seconds), ctrl_c=False)
    solver.from_string(script)
    result = solver.check()
    if result != z3.sat:
        return {"result": str(result)}
    model = solver.model()
    numbers = [each for each in model if not each.arity() and z3.is_arith(model[each])]
    return {"result": "sat", "values": {each.name(): _written(model[each]) for each in numbers}}


def _listen(requests: "queue.SimpleQueue[bytes]") -> None:
    """The input closes when the parent ends, however it ends. This process then ends too, even in mid-proof."""
    for line in sys.stdin.buffer:
        requests.put(line)
    os._exit(0)


def _reply(message: dict[str, object]) -> None:
    print(json.dumps(message), flush=True)


def _serve() -> None:
    import z3  # noqa: F401  (on Windows, loading a library can hang while another thread reads the input)

    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=[requests], daemon=True).start()
    _reply({"result": "ready"})
    while True:
        _reply(_answer(**json.loads(requests.get())))


if __name__ == "__main__":
    sys.path[:] = sys.argv[1:]  # the parent's, so that z3 is found where the parent would find it
    try:
        _serve()
    except Exception as error:
        _reply({"result": "error", "reason": f"{type(error).__name__}: {error}"})
        os._exit(1)
