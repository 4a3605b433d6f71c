"""Whether the masses of focal sets can be allocated to their outcomes, each of which has limited room.

That is a maximum flow from focal sets to outcomes, found by shortest augmenting paths (the Edmonds-Karp algorithm). If
the flow falls short, its minimum cut is an event with more belief than room. Each focal set is a list of outcomes and
has one mass. The search works on those lists, since networkx's general flows are several times slower here.

Masses 2 on {0} and 2 on {0, 1} fit the room (2, 2, 0), but not (2, 1, 1):

>>> overfull_event([[0], [0, 1]], [2, 2], [2, 2, 0]), overfull_event([[0], [0, 1]], [2, 2], [2, 1, 1])
(None, [0, 1])
"""

from collections import deque
from collections.abc import Iterable
from itertools import pairwise

from imprecise.geometry.linear import Row
from imprecise.support import track

Move = tuple[int, int]  # a focal set, and an outcome to which it sends mass


def overfull_event(focal_sets: list[list[int]], masses: Row, room: Row) -> list[int] | None:
    """Some outcomes with less room than the focal sets within them have mass; None if all the mass fits."""
    room = list(room)
    placed: list[dict[int, int]] = [{} for _ in room]  # at each outcome, the mass from each focal set
    # Small focal sets have least choice. If they go first, little has to be moved later.
    smallest_first = sorted(range(len(focal_sets)), key=lambda focal: len(focal_sets[focal]))
    for focal in track(smallest_first, "Membership"):
        unplaced = masses[focal]
        while unplaced:
            path, reached = _augmenting_path(focal, focal_sets, placed, room)
            if not path:
                return list(reached)
            _, end = path[0]
            # Each focal set on the way withdraws from the outcome that the one before it moves to.
            withdrawals = [(mover, outcome) for (mover, _), (_, outcome) in pairwise(path)]
            amount = min(unplaced, room[end])
            for mover, outcome in withdrawals:
                amount = min(amount, placed[outcome][mover])
            for mover, outcome in path:
                placed[outcome][mover] = placed[outcome].get(mover, 0) + amount
            for mover, outcome in withdrawals:
                placed[outcome][mover] -= amount
            room[end] -= amount
            unplaced -= amount
    return None


def _augmenting_path(
    start: int, focal_sets: list[list[int]], placed: list[dict[int, int]], room: list[int]
) -> tuple[list[Move], Iterable[int]]:
    """The fewest moves that make room for more of `start`, from the last to the first.

    Also the outcomes that the breadth-first search reached, which are all full if there are no such moves.
    """
    entered: dict[int, int] = {}  # outcome: the focal set that would move mass there
    vacated: dict[int, int | None] = {start: None}  # focal set: the outcome that it would leave
    queue = deque([start])
    while queue:
        focal = queue.popleft()
        fresh = [outcome for outcome in focal_sets[focal] if outcome not in entered]
        entered.update(dict.fromkeys(fresh, focal))
        end = next((outcome for outcome in fresh if room[outcome]), None)
        if end is not None:
            path = []
            while end is not None:
                path.append((entered[end], end))
                end = vacated[entered[end]]
            return path, entered
        for outcome in fresh:
            for other, amount in placed[outcome].items():
                if amount and other not in vacated:
                    vacated[other] = outcome
                    queue.append(other)
    return [], entered
