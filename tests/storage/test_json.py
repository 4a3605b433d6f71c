import contextlib
import copy
import enum
import json
import os
import pickle
import random
import re
from pathlib import Path

import pytest
import sympy

from imprecise import (
    CredalSet,
    ImpreciseError,
    InputError,
    Jeffrey,
    MarkovChain,
    Model,
    P,
    ParametricModel,
    Space,
    load,
    models,
    save,
)
from imprecise.arithmetic import precision_of
from imprecise.chains import trajectory_of
from imprecise.core import Condition
from imprecise.credal import Conditioned
from imprecise.formulas import implies
from imprecise.learning import jeffrey_image
from imprecise.storage import json_format, records
from tests import shapes
from tests.oracles import subsets
from tests.storage.examples import (
    EXAMPLES,
    LABELS,
    NEW_IN_VERSION_2,
    NEW_IN_VERSION_3,
    NEW_IN_VERSION_4,
    STATED,
    SYMBOLIC_IN_VERSION_3,
)

VERSION_1 = Path(__file__).with_name("version1")
VERSION_2 = Path(__file__).with_name("version2")
VERSION_3 = Path(__file__).with_name("version3")
VERSION_4 = Path(__file__).with_name("version4")


def assert_same(found, expected):
    assert type(found) is type(expected)
    assert isinstance(expected, Space) or repr(found) == repr(expected)  # a frozenset label prints in any order
    assert found == expected and hash(found) == hash(expected)
    if isinstance(expected, Model) and len(expected.space) == 3 and expected is not EXAMPLES["mass_function"]:
        assert all(
            found.bounds([3, 1, 2], given=B) == expected.bounds([3, 1, 2], given=B) for B in subsets(expected.space, 1)
        )


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_kind_comes_back_whole(tmp_path, name):
    save(EXAMPLES[name], tmp_path / "model.json")
    for found in (
        load(tmp_path / "model.json"),
        pickle.loads(pickle.dumps(EXAMPLES[name])),
        copy.deepcopy(EXAMPLES[name]),
    ):
        assert_same(found, EXAMPLES[name])


@pytest.mark.parametrize("name", EXAMPLES)
def test_version_1_files_open_also_after_a_windows_editor(tmp_path, name):
    text = (VERSION_1 / f"{name}.json").read_text(encoding="utf-8")
    (tmp_path / "edited.JSON").write_text(text, encoding="utf-8-sig", newline="\r\n")
    for path in (VERSION_1 / f"{name}.json", tmp_path / "edited.JSON"):
        assert_same(load(path), EXAMPLES[name])


@pytest.mark.parametrize("name", NEW_IN_VERSION_2)
def test_version_2_files_open(name):
    found = load(VERSION_2 / f"{name}.json")
    assert_same(found, NEW_IN_VERSION_2[name])
    assert precision_of(found).error == precision_of(NEW_IN_VERSION_2[name]).error


@pytest.mark.parametrize("name", NEW_IN_VERSION_3)
def test_version_3_files_open_and_keep_their_formulas(tmp_path, name):
    expected = NEW_IN_VERSION_3[name]
    save(expected, tmp_path / "model.json")
    for found in (
        load(VERSION_3 / f"{name}.json"),
        load(tmp_path / "model.json"),
        pickle.loads(pickle.dumps(expected)),
    ):
        assert type(found) is type(expected) and repr(found) == repr(expected)
        assert json_format.write(found) == json_format.write(expected)
        space = found if isinstance(found, Space) else found.space
        if isinstance(found, Model):
            first, last = (space[each] == space[each].values[0] for each in (space.names[0], space.names[-1]))
            assert found.bounds(first, given=last) == expected.bounds(first, given=last)


@pytest.mark.parametrize("name", SYMBOLIC_IN_VERSION_3)
def test_models_with_symbols_and_their_formulas_come_back_whole(tmp_path, name):
    expected = SYMBOLIC_IN_VERSION_3[name]
    save(expected, tmp_path / "item.json")
    for found in (load(VERSION_3 / f"{name}.json"), load(tmp_path / "item.json"), pickle.loads(pickle.dumps(expected))):
        assert type(found) is type(expected) and found == expected and found.to_latex()
        one, other = (item[0] if name == "band" else item for item in (found, expected))
        assert (
            one.symbols == other.symbols and implies([one.domain], other.domain) and implies([other.domain], one.domain)
        )


@pytest.mark.parametrize("name", NEW_IN_VERSION_4)
def test_version_4_files_open(tmp_path, name):
    expected = NEW_IN_VERSION_4[name]
    save(expected, tmp_path / "item.json")
    for found in (load(VERSION_4 / f"{name}.json"), load(tmp_path / "item.json"), pickle.loads(pickle.dumps(expected))):
        assert type(found) is type(expected) and repr(found) == repr(expected)
        assert json_format.write(found) == json_format.write(expected)
        assert found == expected


@pytest.mark.parametrize("name", [*NEW_IN_VERSION_3, *SYMBOLIC_IN_VERSION_3, *NEW_IN_VERSION_4])
def test_no_damage_to_a_formula_raises_a_foreign_error(name):
    folder = VERSION_4 if name in NEW_IN_VERSION_4 else VERSION_3
    text, rng = (folder / f"{name}.json").read_text(encoding="utf-8"), random.Random(name)
    tokens = list(re.finditer(r'"[^"]*"|\d+|true|false', text))
    for _ in range(60):
        spot = rng.choice(tokens)
        damaged = text[: spot.start()] + rng.choice([rng.choice(tokens)[0], "null", "[]", "0"]) + text[spot.end() :]
        with contextlib.suppress(ImpreciseError):
            assert repr(json_format.read(damaged))


def test_every_kind_of_record_has_a_file():
    files = [json.loads(path.read_bytes()) for path in VERSION_1.parent.glob("version*/*.json")]
    assert {record["kind"] for file in files for record in (file, *file.get("steps", []))} == set(records.BY_KIND)


def test_labels_and_statements_keep_their_form():
    assert list(map(type, load(VERSION_1 / "space.json"))) == list(map(type, LABELS))
    assert repr(load(VERSION_1 / "credal_set.json").statements) == repr(STATED.statements)


@pytest.mark.parametrize("name", shapes.DEGENERATE)
def test_degenerate_sets(tmp_path, name):
    M = shapes.from_rows(*shapes.DEGENERATE[name])
    for model in (M, CredalSet.from_points(M.space, M.vertices)):
        for suffix in ("json", "ine", "ext"):
            save(model, tmp_path / f"model.{suffix}")
            assert load(tmp_path / f"model.{suffix}") == M


def test_a_failed_save_leaves_the_old_file_whole(tmp_path, monkeypatch):
    path = tmp_path / "model.json"
    save(STATED, path)
    before = path.read_bytes()
    with pytest.raises(InputError, match="cannot hold"):
        save(CredalSet.vacuous(Space(enum.Enum("Colour", "red blue"))), path)

    def full_disk(_):
        raise OSError("No space left")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        save(EXAMPLES["pmf"], path)
    assert path.read_bytes() == before and list(tmp_path.iterdir()) == [path]


def test_saving_keeps_links_and_permissions(tmp_path):
    target, link = tmp_path / "private.json", tmp_path / "link.json"
    target.touch(0o600)
    link.symlink_to(target)
    save(STATED, link)
    assert link.is_symlink() and target.stat().st_mode & 0o777 == 0o600 and load(target) == STATED


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 5', "version 5.*upgrade"),
        ('"version": 1', '"version": "1"', "damaged"),
        ('"imprecise"', '"other"', "not a file"),
        ('"credal_set"', '"os.system"', "not known"),
        ('"lower"', '"lowr"', "Statement 1.*'lowr'"),
        ('"upper"', '"lower"', "repeats"),
        ('"1/10"', '"print(1)"', "not a finite rational"),
        ("]\n}", "", "damaged"),
        ('{"event": [2]}', '{"event": [3]}', "3 is not an outcome"),
    ],
)
def test_damage_gets_a_clear_error(tmp_path, old, new, message):
    text = (VERSION_1 / "credal_set.json").read_text(encoding="utf-8")
    (tmp_path / "model.json").write_text(text.replace(old, new, 1), encoding="utf-8")
    with pytest.raises(InputError, match=message):
        load(tmp_path / "model.json")


def mutations(value):
    yield from (None, [], {}, "x", -1)
    if isinstance(value, dict):
        yield from (value | {key: changed} for key in value for changed in mutations(value[key]))
    if isinstance(value, list) and value:
        yield value[1:]
        yield from ([changed, *value[1:]] for changed in mutations(value[0]))


@pytest.mark.parametrize("name", EXAMPLES)
def test_no_damage_raises_a_foreign_error(name):
    refused = 0
    for record in mutations(json.loads((VERSION_1 / f"{name}.json").read_bytes())):
        try:
            repr(json_format.read(json.dumps(record)))
        except ImpreciseError:
            refused += 1
    assert refused >= 20


def test_another_encoding_is_named(tmp_path):
    (tmp_path / "model.json").write_text((VERSION_1 / "pmf.json").read_text(encoding="utf-8"), encoding="cp1252")
    with pytest.raises(InputError, match="UTF-8"):
        load(tmp_path / "model.json")


def test_the_pmf_of_a_proof_on_a_large_space_is_saved_with_its_few_outcomes(tmp_path):
    model = NEW_IN_VERSION_3["logic"]
    pmf = model.explain(model.space["H3"]).pmf
    save(pmf, tmp_path / "pmf.json")
    assert load(tmp_path / "pmf.json") == pmf and load(tmp_path / "pmf.json").space.names == model.space.names


@pytest.mark.parametrize("idle", ['"rational": true', '"integer": false', '"algebraic": true', '"prime": false'])
def test_an_assumption_that_had_no_effect_is_dropped_from_a_file(idle, tmp_path):
    x, path = sympy.Symbol("x", positive=True), tmp_path / "model.json"
    two = Space(["a", "b"])
    model = ParametricModel(two, P("a") >= x)
    for item in (model, model.lower("a"), models.linear_vacuous(two, [0.5, 0.5], x)):
        save(item, path)
        text = path.read_text(encoding="utf-8")
        assert '"positive": true' in text
        path.write_text(text.replace('"positive": true', f'"positive": true, {idle}'), encoding="utf-8")
        assert load(path) == item


def test_a_file_opens_even_if_rounding_alone_made_its_evidence_possible(tmp_path):
    three = Space(["a", "b", "c"])
    row = models.probability_intervals(three, [0.7767230365237853, 0.22327696347621465, 0], [1, 1, 1])
    for item in (
        CredalSet(Conditioned(row, Condition(three.event("c"), "regular"))),
        jeffrey_image(Jeffrey([({"a", "b"}, 0.5), ("c", 0.5)]), row),
        trajectory_of(MarkovChain(three, [row, "a", "c"]), row, 1, [{"b", "c"}])[-1],
    ):
        save(item, tmp_path / "model.json")
        assert repr(load(tmp_path / "model.json")) == repr(item)
