"""What a codec is: the writer and the reader of one kind of JSON record."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, Generic, TypeVar, cast

from imprecise.arithmetic import Precision, known_to
from imprecise.chains import MarkovChain
from imprecise.core import Model, PolytopeModel, Space
from imprecise.decisions import Tree
from imprecise.evidence import MassFunction
from imprecise.formulas import Band, Formula
from imprecise.inputs import read_each
from imprecise.learning import JeffreyImage, RadicalPmf
from imprecise.spaces import Event, Gamble
from imprecise.spaces.logic import Variable
from imprecise.spaces.statements import Statement
from imprecise.storage.labels import Json, listed
from imprecise.storage.values import read_event, read_gamble, read_pairs, read_statement

T = TypeVar("T")

Savable = Space | Event | Gamble | Variable | Model | JeffreyImage | RadicalPmf | Formula | Band | MarkovChain | Tree


@dataclass(frozen=True)
class Context:
    """What a record is read with: its space, the precision of its numbers, and the models that it was derived from."""

    space: Space
    precision: Precision
    sources: Sequence[PolytopeModel]

    def event(self, labels: Json) -> Event:
        return read_event(self.space, labels)

    def pairs(self, pairs: Json) -> list[tuple[Event, str]]:
        """Events with their numbers, which are still text."""
        return cast(list[tuple[Event, str]], read_pairs(self.space, pairs))

    def vector(self, values: Json) -> Gamble:
        return known_to(read_gamble(self.space, values), self.precision)

    def vectors(self, items: Json) -> list[Gamble]:
        return read_each("Vector", self.vector, listed(items))

    def statements(self, records: Json) -> list[Statement]:
        return read_each("Statement", partial(read_statement, self.space), listed(records))

    def masses(self, pairs: Json) -> MassFunction:
        return known_to(MassFunction(self.space, self.pairs(pairs)), self.precision)


class Codec(ABC, Generic[T]):
    """One `kind` of record, with its `fields`. It `saves` objects of one type, or credal sets with one description."""

    kind: ClassVar[str]
    fields: ClassVar[tuple[str, ...]] = ()
    saves: ClassVar[type | None]  # None for a kind that only earlier versions wrote
    has_precision: ClassVar[bool] = True  # unless its statements or its sources have their own
    has_space: ClassVar[bool] = True

    @abstractmethod
    def write(self, item: T) -> Sequence[Json]:
        """The values of its fields."""

    @abstractmethod
    def read(self, context: Context, values: Sequence[Json]) -> Savable:
        """The object, from the values of its fields."""
