"""The diagram of a decision tree, which grows from left to right. Lengths are in points."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Literal, NamedTuple

from imprecise.display.diagram import shortened
from imprecise.display.drawing import BLUE, FONT, LETTER, ORANGE, Caption, Drawing, Point, Rectangle, Stroke

ROW = 24  # from one leaf to the next
SLANT = 22  # the width in which the branches of a node part
NODE_RADIUS = 5
LONGEST_CAPTION, LONGEST_PAYOFF = 36, 60

Kind = Literal["decision", "chance", "leaf"]


class Branch(NamedTuple):
    """A node, with the branch that leads to it."""

    depth: int
    caption: str
    kind: Kind
    payoff: str
    is_marked: bool


class TreeDiagram(Drawing):
    """The drawing of a tree whose branches come in preorder. A decision is a square, and a chance node is a disc."""

    def __init__(self, branches: Sequence[Branch]) -> None:
        super().__init__()
        self._branches = branches
        self._parents: list[int] = []
        latest: dict[int, int] = {}  # by depth
        for position, branch in enumerate(branches):
            self._parents.append(latest.get(branch.depth - 1, 0))
            latest[branch.depth] = position
        places = self._places()
        for branch, parent, place in zip(branches, self._parents, places, strict=True):
            if branch.depth:
                self._add_branch(branch, places[parent], place)
            self._add_node(branch, *place)
        self.strokes.sort(key=lambda stroke: stroke.width)  # marked branches lie on top
        self.width = max(caption.x + 1.1 * LETTER * len(caption.text) for caption in self.captions) + NODE_RADIUS
        self.height = max(y for _, y in places) + FONT

    def _add_branch(self, branch: Branch, start: Point, end: Point) -> None:
        bend_x, y = start[0] + SLANT, end[1]
        points = [start, (bend_x, y), end]
        self.strokes.append(Stroke(points, ORANGE, 2.2) if branch.is_marked else Stroke(points))
        text = shortened(branch.caption, LONGEST_CAPTION)
        self.captions.append(Caption(bend_x + 2, y - 0.7 * FONT, text, branch.is_marked))

    def _add_node(self, branch: Branch, x: float, y: float) -> None:
        if branch.kind == "leaf":
            payoff = shortened(branch.payoff, LONGEST_PAYOFF)
            self.captions.append(Caption(x + NODE_RADIUS, y, payoff, branch.is_marked))
        else:
            side, radius = 2 * NODE_RADIUS, NODE_RADIUS if branch.kind == "chance" else 0
            self.rectangles.append(Rectangle(x - NODE_RADIUS, y - NODE_RADIUS, side, side, BLUE, radius=radius))

    def _places(self) -> list[Point]:
        """Each depth has a column as wide as its captions. Each leaf has a row, and a node lies amid its branches."""
        widths = [0.0] * (1 + max(branch.depth for branch in self._branches))
        rows: list[list[float]] = []  # of each node's children; for a leaf, its own
        leaves = 0
        for branch in self._branches:
            length = len(shortened(branch.caption, LONGEST_CAPTION))
            widths[branch.depth] = max(widths[branch.depth], SLANT + 1.05 * LETTER * length + 3 * NODE_RADIUS)
            leaves += branch.kind == "leaf"
            rows.append([ROW * (leaves - 0.25)] if branch.kind == "leaf" else [])
        for position in range(len(rows) - 1, 0, -1):
            rows[self._parents[position]].append((rows[position][0] + rows[position][-1]) / 2)
        lefts = list(accumulate(widths[1:], initial=2.0 * NODE_RADIUS))
        return [(lefts[each.depth], (ys[0] + ys[-1]) / 2) for each, ys in zip(self._branches, rows, strict=True)]

    def outline(self) -> str:
        """The tree as indented text."""
        lines = []
        for branch, parent in zip(self._branches[1:], self._parents[1:], strict=True):
            condition = "if " * (self._branches[parent].kind == "chance")
            lines.append(f"{'  ' * (branch.depth - 1)}{condition}{branch.caption}: {branch.payoff}".rstrip())
        return "\n".join(lines)
