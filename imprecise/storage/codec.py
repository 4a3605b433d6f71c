"""What a codec is: the writer and the reader of one kind of JSON record."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TypeVar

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
from imprecise.storage.labels import Json, Record, listed
from imprecise.storage.values import read_event, read_gamble, read_statement

T = TypeVar("T")
Reader = TypeVar("Reader", bound=Callable[..., Any])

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
        return [(self.event(labels), number) for labels, number in map(listed, listed(pairs))]

    def vector(self, values: Json) -> Gamble:
        return known_to(read_gamble(self.space, values), self.precision)

    def vectors(self, items: Json) -> list[Gamble]:
        return read_each("Vector", self.vector, listed(items))

    def statements(self, records: Json) -> list[Statement]:
        return read_each("Statement", partial(read_statement, self.space), listed(records))

    def masses(self, pairs: Json) -> MassFunction:
        return known_to(MassFunction(self.space, self.pairs(pairs)), self.precision)


class Codec(NamedTuple):
    """The writer and the reader of one `kind` of record, which has these `fields`."""

    kind: str
    fields: list[str]
    write: Callable[[Any], Record]
    read: Callable[..., Savable]
    has_precision: bool  # unless its statements or its sources have their own
    has_space: bool


BY_KIND: dict[str, Codec] = {}
BY_TYPE: dict[type | None, Codec] = {}


def codec(
    kind: str,
    saves: type[T] | None,
    write: Callable[[T], Record] = lambda item: {},
    *,
    has_precision: bool = True,
    has_space: bool = True,
) -> Callable[[Reader], Reader]:
    """Register a function as the reader of one kind of record. It takes a `Context`, and then the record's fields.

    The names of its parameters are those of the fields in files, so they never change. `write` gives the fields of an
    object of the type that the codec `saves`, which for a credal set is the type of its description.
    """

    def register(read: Reader) -> Reader:
        _, *fields = inspect.signature(read).parameters
        BY_KIND[kind] = BY_TYPE[saves] = Codec(kind, fields, write, read, has_precision, has_space)
        return read

    return register
