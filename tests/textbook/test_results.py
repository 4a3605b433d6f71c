import io
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import sympy

from imprecise import CredalSet, Space, exact, textbook
from imprecise.__main__ import main
from imprecise.support import __version__
from imprecise.textbook import Result, verify


def test_every_result_is_reproduced_and_cited(capsys):
    assert main(["verify"]) == 0
    assert f"{len(textbook.RESULTS)} of {len(textbook.RESULTS)} results" in capsys.readouterr().out
    assert all(result.source for result in textbook.RESULTS)


def test_a_mismatch_fails_the_command(monkeypatch, capsys):
    monkeypatch.setattr(textbook, "RESULTS", [replace(textbook.RESULTS[0], expected=False)])
    assert main(["verify"]) == 1 and "MISMATCH" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("encoding", "shown"), [("cp1252", r"A \u2227 é"), ("ascii", r"A \u2227 \xe9"), ("utf-8", "A ∧ é")]
)
def test_the_commands_write_to_a_pipe_of_any_encoding(monkeypatch, encoding, shown):
    pipe = io.TextIOWrapper(io.BytesIO(), encoding, write_through=True)
    monkeypatch.setattr(sys, "stdout", pipe)
    monkeypatch.setattr(textbook, "RESULTS", [Result("A ∧ é", lambda: 1, 1)])
    monkeypatch.setattr(textbook, "draw_figures", lambda folder: [])
    assert main(["verify"]) == main(["figures", "A ∧ é"]) == 0
    assert pipe.buffer.getvalue().decode(encoding).count(shown) == 2


@pytest.mark.skipif(sys.platform == "win32", reason="a closed pipe gives another error there")
def test_the_command_stops_quietly_when_its_reader_has_gone(monkeypatch):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "w", encoding="utf-8") as pipe:
        monkeypatch.setattr(sys, "stdout", pipe)
        monkeypatch.setattr(textbook, "RESULTS", textbook.RESULTS[:1])
        assert main(["verify"]) == 1


def test_the_command_runs_without_any_output_stream(monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(textbook, "RESULTS", textbook.RESULTS[:1])
    assert main(["verify"]) == 0


def test_the_command_prints_its_version(capsys):
    with pytest.raises(SystemExit) as stop:
        main(["--version"])
    assert stop.value.code == 0 and capsys.readouterr().out == f"imprecise {__version__}\n"


@pytest.mark.parametrize(("arguments", "folder"), [([], "figures"), (["elsewhere"], "elsewhere")])
def test_the_command_draws_into_the_folder_given_or_into_figures(monkeypatch, arguments, folder):
    folders = []
    monkeypatch.setattr(textbook, "draw_figures", lambda folder: folders.append(folder) or [])
    assert main(["figures", *arguments]) == 0 and folders == [folder]


X = Space(["a", "b"])


@pytest.mark.parametrize(
    ("computed", "right", "wrong"),
    [
        (exact("1/3"), 1 / 3, 0.3333),
        (X.pmf([0.5, 0.5]), ["1/2", "50%"], ["1/2"]),
        (CredalSet.vacuous(X).vertices, [[0, 1], [1, 0]], [[1, 0], [0, 1]]),
        (CredalSet.vacuous(X), CredalSet.from_points(X, [[0, 1], [1, 0]]), CredalSet.from_points(X, [])),
        (X.event("a"), {"a"}, {"b"}),
        (True, True, 1),
        (sympy.sqrt(8), 2 * sympy.sqrt(2), 2.8284271247),
        (sympy.sqrt(8), 2 * sympy.sqrt(2), "yes"),
    ],
)
def test_users_can_check_their_own_claims(computed, right, wrong):
    verification = verify([Result("right", lambda: computed, right), Result("wrong", lambda: computed, wrong)])
    assert [result.claim for result in verification.mismatches] == ["wrong"] and "MISMATCH" in repr(verification)


def test_an_error_is_a_mismatch():
    assert "ZeroDivisionError" in repr(verify([Result("broken", lambda: 1 / 0, 1)]))


def test_figures_have_the_same_bytes_on_each_run(tmp_path):
    subprocess.run([sys.executable, "-m", "imprecise", "figures", tmp_path / "first"], check=True)
    second = textbook.draw_figures(tmp_path / "second")
    in_the_manual = {path.name for path in Path(__file__).parents[2].glob("docs/figures/*")}
    assert {path.name for path in second if path.suffix == ".png"} == in_the_manual
    assert [path.name for path in second if path.read_bytes() != (tmp_path / "first" / path.name).read_bytes()] == []
