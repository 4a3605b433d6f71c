"""The diagram of a network: a graph whose nodes are boxes, with a bar for each value. Lengths are in points."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from imprecise.display import markup
from imprecise.display.drawing import BLUE, LETTER, ORANGE, Arrowhead, Caption, Drawing, Point, Rectangle, Stroke

Place = tuple[float, int]  # a column, and a layer

LINE = 15
PADDING = 6
TRACK = 44  # the width of a bar from 0 to 1
GAPS = 14, 34  # between columns, and between layers
LONGEST_NAME = 24
LONGEST_EXACT = 6  # characters of a fraction; a longer one is rounded


class Bar(NamedTuple):
    """One value of a variable, with its lower and upper probability if they are known."""

    label: str
    bounds: Sequence[Fraction] | None

    @property
    def text(self) -> str:
        if self.bounds is None:
            return "?"
        lower, upper = self.bounds
        if max(lower.denominator, upper.denominator) < 10**LONGEST_EXACT:
            exact = [str(Fraction(end)) for end in self.bounds]
            if max(map(len, exact)) <= LONGEST_EXACT:
                return exact[0] if lower == upper else f"[{exact[0]}, {exact[1]}]"
        return f"≈ {_rounded(lower)}" if lower == upper else f"≈ [{_rounded(lower)}, {_rounded(upper)}]"


def _rounded(probability: Fraction) -> str:
    """A probability rounded to three digits, but never to certainty."""
    text = f"{float(probability):.3g}"
    return {"0": "<1e-300", "1": ">0.999"}.get(text, text) if 0 < probability < 1 else text


class Box(NamedTuple):
    """One node of the graph."""

    title: str
    place: Place
    bars: Sequence[Bar]
    omitted: int  # values that have no bar
    is_observed: bool


def shortened(name: str, most: int = LONGEST_NAME) -> str:
    return markup.shortened([name], most)[0]


class Diagram(Drawing):
    """The drawing of a graph. An arc is the positions of its parent and its child among the boxes, and its bends."""

    def __init__(self, boxes: Sequence[Box], arcs: Sequence[tuple[int, int, Sequence[Place]]]) -> None:
        super().__init__()
        bars = [bar for box in boxes for bar in box.bars]
        self._label_width = LETTER * max(len(shortened(bar.label)) for bar in bars) + PADDING
        row_width = self._label_width + TRACK + PADDING + 0.85 * LETTER * max(len(bar.text) for bar in bars)
        self._box_width = 2 * PADDING + max(row_width, *(1.1 * LETTER * len(shortened(box.title)) for box in boxes))
        self._tallest = max(map(_height, boxes))
        places = [*(box.place for box in boxes), *(bend for _, _, bends in arcs for bend in bends)]
        self._first_column = min(column for column, _ in places)
        self.width = max(self._top(place)[0] for place in places) + self._box_width / 2 + 1
        self.height = max(self._top(box.place)[1] + _height(box) for box in boxes) + 1
        for box in boxes:
            self._add_box(box)
        for parent, child, bends in arcs:
            self._add_arrow(boxes[parent], boxes[child], bends)

    def _top(self, place: Place) -> Point:
        """The middle of the top edge of a box there."""
        across, down = self._box_width + GAPS[0], self._tallest + GAPS[1]
        return (place[0] - self._first_column) * across + self._box_width / 2 + 1, place[1] * down + 1

    def _add_box(self, box: Box) -> None:
        (middle, top), colour = self._top(box.place), ORANGE if box.is_observed else BLUE
        left = middle - self._box_width / 2
        self.rectangles.append(Rectangle(left, top, self._box_width, _height(box), colour, 0.07, 4, is_framed=True))
        self.captions.append(
            Caption(middle, top + PADDING / 2 + LINE / 2, shortened(box.title), is_bold=True, is_centred=True)
        )
        track, y = left + PADDING + self._label_width, top + PADDING / 2 + LINE / 2
        for bar in box.bars:
            y += LINE
            self.captions.append(Caption(left + PADDING, y, shortened(bar.label)))
            self.captions.append(Caption(track + TRACK + PADDING, y, bar.text))
            self.rectangles.append(Rectangle(track, y - 4, TRACK, 8, "#808080", 0.15))
            for end, opacity in zip(bar.bounds or (), (1, 0.4), strict=False):  # solid up to the lower probability
                self.rectangles.append(Rectangle(track, y - 4, TRACK * float(end), 8, colour, opacity))
        if box.omitted:
            self.captions.append(Caption(left + PADDING, y + LINE, f"and {box.omitted:,} more"))

    def _add_arrow(self, parent: Box, child: Box, bends: Sequence[Place]) -> None:
        """An arrow slants only between the layers, where no box is."""
        (x, y), (end_x, end_y) = self._top(parent.place), self._top(child.place)
        points = [(x, y + _height(parent)), (x, y + self._tallest)]
        for x, y in map(self._top, bends):
            points += [(x, y), (x, y + self._tallest)]
        end_x += max(-1, min(1, (x - end_x) / self._box_width / 3)) * self._box_width * 0.45  # so that heads stay apart
        angle = math.atan2(end_y - points[-1][1], end_x - x)
        barbs = [(end_x - 8 * math.cos(angle + turn), end_y - 8 * math.sin(angle + turn)) for turn in (-0.4, 0.4)]
        self.strokes.append(Stroke([*points, (end_x, end_y)]))
        self.arrowheads.append(Arrowhead([(end_x, end_y), *barbs]))


def _height(box: Box) -> float:
    return LINE * (1 + len(box.bars) + bool(box.omitted)) + PADDING
