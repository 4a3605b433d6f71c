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


def flat_pickle(
    root: Node, sources: Callable[[Node], Iterable[Node]], maker: Callable[[Node], Callable[..., Node]]
) -> tuple[object, ...]:
    """What `__reduce__` returns for an object whose sources form a long chain, along which pickle would recurse.

    `maker` gives for each object a function, itself picklable, that builds the object from its sources.
    """
    return _rebuilt, ([(maker(node), positions) for node, positions in numbered(root, sources)],)


def _rebuilt(steps: Iterable[tuple[Callable[..., Node], list[int]]]) -> Node:
    built: list[Node] = []
    for make, positions in steps:
        built.append(make(*(built[position] for position in positions)))
    return built[-1]
