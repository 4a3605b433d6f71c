"""Walking and evaluating derivations of any depth, without Python's recursion."""

import itertools
from collections.abc import Callable, Generator, Iterable
from typing import Any, TypeVar, cast

from imprecise.support.progress import track

Node = TypeVar("Node")
T = TypeVar("T")

# A computation that yields each computation that it depends on, and is sent back the result.
Task = Generator["Task[Any]", Any, T]


def run(task: Task[T], label: str) -> T:
    """The result of a task. The tasks that wait for others stand on a list, and not on the call stack."""
    waiting: list[Task[object]] = [task]
    result: object = None
    for _ in track(itertools.count(), label):
        try:
            waiting.append(waiting[-1].send(result))
            result = None
        except StopIteration as finished:
            waiting.pop()
            result = finished.value
            if not waiting:
                break
    return cast(T, result)


def post_order(root: Node, sources: Callable[[Node], Iterable[Node]]) -> list[Node]:
    """Each object that the root depends on, once, after all that it depends on itself. The root comes last."""
    order, seen = [], {id(root)}
    path = [(root, iter(sources(root)))]
    while path:
        node, remaining = path[-1]
        source = next((each for each in remaining if id(each) not in seen), None)
        if source is None:
            order.append(node)
            path.pop()
        else:
            seen.add(id(source))
            path.append((source, iter(sources(source))))
    return order


def numbered(root: Node, sources: Callable[[Node], Iterable[Node]]) -> list[tuple[Node, list[int]]]:
    """The post-order, with the positions in it of each object's sources."""
    order = post_order(root, sources)
    positions = {id(node): position for position, node in enumerate(order)}
    return [(node, [positions[id(source)] for source in sources(node)]) for node in order]
