"""Reading what is to be drawn: the models, their names in the legend, and events with their names."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from imprecise.core import Model, PolytopeModel, members_of, read_model
from imprecise.credal import read_opinions
from imprecise.display import markup
from imprecise.errors import InputError
from imprecise.inputs import read_list
from imprecise.learning import JeffreyImage, RadicalPmf
from imprecise.spaces import Event, EventLike, Label, Outcomes, read_event
from imprecise.spaces.statements import describe

Drawable = Model | JeffreyImage | RadicalPmf
# The key type of a Mapping is invariant, so only Any admits dicts with keys of every kind.
Drawables = Drawable | Iterable[Drawable] | Mapping[Any, Drawable]
Events = Iterable[EventLike] | Mapping[Any, EventLike]
Names = str | Iterable[Label]  # None among them leaves a model out of the legend

T = TypeVar("T", bound=Drawable)


def read_drawable(item: object, what: str) -> Drawable:
    return item if isinstance(item, JeffreyImage | RadicalPmf) else read_model(item, what)


def read_models(
    models: Sequence[object], labels: Names | None, read: Callable[[object, str], T]
) -> tuple[list[T], list[str | None]]:
    """Consistent models on one space, and their names in the legend; several always get names."""
    by_name = read_opinions(models, read, "Model")
    for name, model in by_name.items():
        if isinstance(model, PolytopeModel):
            members_of(model, name)  # which raises if it incurs a loss
    return list(by_name.values()), legend_names(models, labels, list(by_name))


def legend_names(models: Sequence[object], labels: Names | None, defaults: Sequence[str]) -> list[str | None]:
    given: list[Label]
    if isinstance(labels, str):
        given = [labels]
    elif labels is not None:
        given = read_list(labels, "labels", ordered=True)
    elif len(models) == 1 and isinstance(models[0], Mapping):
        given = list(models[0])
    elif len(defaults) == 1:
        given = [None]
    else:
        given = list(defaults)
    if len(given) != len(defaults):
        raise InputError(f"Got {len(given)} labels for {markup.count(len(defaults), 'model')}; give one for each.")
    return [None if label is None else markup.label(label) for label in given]


def read_named_events(space: Outcomes, events: Events) -> list[tuple[str, Event]]:
    """Each event with its key in a dict, or else with its own description."""
    if isinstance(events, Mapping):
        return [(markup.label(name), read_event(space, event)) for name, event in events.items()]
    listed = [read_event(space, event) for event in read_list(events, "events")]
    return [(describe(event).text, event) for event in listed]
