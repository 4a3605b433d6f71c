"""The JSON format, as docs/files.md describes it. A file holds what a model was built from, never a cache."""

import json

from imprecise.errors import ConflictError, InputError, SureLossError, TooLargeError
from imprecise.storage.codec import Savable
from imprecise.storage.formulas import pop_space, write_space
from imprecise.storage.labels import Json, Record
from imprecise.storage.records import NO_SPACE, read_record, space_of, write_record

VERSION = 4


def write(item: Savable) -> str:
    space = space_of(item)
    head: Record = {"format": "imprecise", "version": VERSION, **({} if space is NO_SPACE else write_space(space))}
    entries = [_entry(name, value) for name, value in (head | write_record(item)).items()]
    return "{\n" + ",\n".join(entries) + "\n}\n"


def _entry(name: str, value: Json) -> str:
    """One statement, point or step on each line keeps a file readable, and its diffs small."""
    if name != "outcomes" and isinstance(value, list) and value and isinstance(value[0], list | dict):
        lines = ",\n".join(f"  {json.dumps(element, ensure_ascii=False)}" for element in value)
        return f' "{name}": [\n{lines}\n ]'
    return f' "{name}": {json.dumps(value, ensure_ascii=False)}'


def _no_repeats(pairs: list[tuple[str, Json]]) -> Record:
    record = dict(pairs)
    if len(record) < len(pairs):
        raise InputError(f"An object repeats one of its fields, {', '.join(record)}; keep one.")
    return record


def read(text: str) -> Savable:
    try:
        record = json.loads(text, object_pairs_hook=_no_repeats)
        if not isinstance(record, dict) or record.pop("format", None) != "imprecise":
            raise InputError("It is not a file that imprecise.save wrote.")
        version = record.pop("version", None)
        if type(version) is not int or version < 1:
            raise InputError(f"It is damaged: its version is {version!r}.")
        if version > VERSION:
            raise InputError(
                f"It has format version {version}, and this release reads up to {VERSION}; upgrade imprecise."
            )
        # Each version only added kinds and fields, so the same codecs read them all.
        return read_record(pop_space(record, NO_SPACE), record)
    except (InputError, SureLossError, TooLargeError):
        raise
    except (
        ArithmeticError,
        AttributeError,
        ConflictError,
        LookupError,
        RecursionError,
        TypeError,
        ValueError,
    ) as error:
        raise InputError(f"It is damaged: {error}.") from error
