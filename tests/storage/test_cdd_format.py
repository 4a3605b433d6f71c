import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from imprecise import CredalSet, InputError, P, Space, load, models, save
from tests import shapes
from tests.storage.examples import LABELS, STATED

X = Space(range(3))
QUARTER = CredalSet.from_statements(X, [P({0}) >= 0.25, P({1}) == P({2})])
HEXAGON = CredalSet.from_statements(X, [P({x}).between(0.2, 0.5) for x in X])
# What lrs 7.1 and cddlib 0.94m wrote for HEXAGON, but for the two empty sets. Each name gives the option used.
OUTPUTS = Path(__file__).parent / "outputs"
WRITTEN_BY_HAND = """﻿* a comment that mentions begin and linearity
quarter
H-representation
linearity 2  1 2
begin
 4 4 real
 1 -1 -1 -1
 0 0 1 -1
 -0.25 1 0 0
 0 0 1
   0
end
minimize 0 1 1 1
"""


def read(tmp_path, text, name="model.ine", **options):
    (tmp_path / name).write_text(text, encoding="utf-8", newline="\r\n")
    return load(tmp_path / name, **options)


def test_a_file_from_windows_with_comments_and_implied_constraints(tmp_path):
    assert read(tmp_path, WRITTEN_BY_HAND) == QUARTER
    assert read(tmp_path, WRITTEN_BY_HAND, space=STATED.space).lower("été") == 0.25
    assert read(tmp_path, "nonnegative\nlinearity 1 1\nbegin\n1 4 integer\n-1 1 1 1\nend") == CredalSet.vacuous(X)
    assert read(tmp_path, "begin\n2 4 integer\n-1 1 0 0\n0 -1 0 0\nend").is_empty


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("begin\n3 3 integer\n0 1 0\n0 0 1\n1 -1 -1\nend", "total less than 1"),
        ("begin\n3 3 integer\n0 1 0\n0 0 1\n-1 1 1\nend", "total more than 1"),
        ("linearity 1 1\nbegin\n2 3 integer\n-1 1 1\n0 1 0\nend", "negative at 1"),
        ("V-representation\nbegin\n2 3 integer\n1 1 0\n0 1 -1\nend", "Row 2 is a ray"),
        ("V-representation\nbegin\n1 3 integer\n1 1 1\nend", "Point 1.*total 2"),
        ("begin\n2 3 integer\n0 1 0\nend", "2 rows of 3"),
        ("begin\n1 3 rational\n0 1/0 0\nend", "Row 1.*zero"),
        ("linearity 1 7\nbegin\n1 3 integer\n0 1 0\nend", "linearity"),
        ("begin\n1 3 integer\n0 1 0", "cut short"),
        ("1 3 integer\n0 1 0", "no table"),
        ("begin\n1 3 integer\n1 1 0\nend\nbegin\n1 3 integer\n1 0 1\nend", "more than one table"),
        ("begin\n1 3 integer\n1 1 0\nbegin\n1 3 integer\n1 0 1\nend", "no 'end' before"),
        ("V-representation\nbegin\n1 3 real\n1 3.333333333E-01 6.666666667E-01\nend", "floating point"),
    ],
)
def test_what_is_no_credal_set_is_refused_with_the_reason(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def convert(program, path):
    if program == "lrs":
        return subprocess.run([program, path], capture_output=True, text=True, check=True).stdout
    with path.open() as source:
        return subprocess.run([program, "--rep"], stdin=source, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("program", ["cddexec_gmp", "lrs"])
@given(data=st.data(), size=st.integers(2, 5))
def test_the_real_programs_convert_our_files_and_we_read_theirs(tmp_path, program, data, size):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    awkward = models.linear_vacuous(Space(LABELS), [1 / 15] * 15, "1e-30")
    M = data.draw(shapes.credal_sets(size) | st.just(awkward))
    for ours, theirs in (("ine", "ext"), ("ext", "ine")):
        save(M, tmp_path / f"ours.{ours}")
        assert load(tmp_path / f"ours.{ours}") == M
        assert read(tmp_path, convert(program, tmp_path / f"ours.{ours}"), f"theirs.{theirs}", space=M.space) == M


def test_hull_before_the_table_means_points_unless_it_is_part_of_a_title(tmp_path):
    points = read(tmp_path, "hull\nbegin\n2 4 rational\n1 1 0 0\n1 0 1/2 1/2\nend")
    assert points == CredalSet.from_points(X, [[1, 0, 0], [0, 0.5, 0.5]])
    assert read(tmp_path, WRITTEN_BY_HAND.replace("linearity 2", "a convex hull\nlinearity 2") + "hull") == QUARTER


def test_the_options_in_a_file_for_input_do_not_change_its_set(tmp_path):
    assert read(tmp_path, WRITTEN_BY_HAND + "maxdepth 1\n*mindepth 1\n*maxoutput 1\n*countonly\n") == QUARTER


WHOLE = [
    "cdd-redcheck.ine",
    "cdd-repall.ext",
    "lrs-incidence.ext",
    "lrs-incidence.ine",
    "lrs-maxdepth-unmet.ext",
    "lrs-maxoutput-unmet.ext",
    "lrs-redund.ine",
]
REFUSED = {
    "cdd-adjacency.ine": "adjacency",
    "cdd-floats.ext": "cddexec_gmp",
    "lrs-allbases-maxoutput.ine": "'maxoutput'",
    "lrs-bound.ext": "'bound'",
    "lrs-countonly.ext": "'countonly'",
    "lrs-extract.ext": "'extract'",
    "lrs-lponly.ext": "'lponly'",
    "lrs-maxcobases.ext": "'maxcobases'",
    "lrs-maxdepth.ext": "'maxdepth'",
    "lrs-maximize.ext": "'maximize'",
    "lrs-maxoutput.ext": "'maxoutput'",
    "lrs-maxoutput.ine": "'maxoutput'",
    "lrs-mindepth.ext": "'mindepth'",
    "lrs-restart.ext": "'restart'",
    "lrs-truncate.ext": "'truncate'",
    "lrs-voronoi.ext": "'voronoi'",
}


@pytest.mark.parametrize("name", WHOLE)
def test_a_whole_answer_is_read_among_the_remarks(name):
    assert load(OUTPUTS / name) == HEXAGON


@pytest.mark.parametrize("name", REFUSED)
def test_a_partial_or_another_answer_is_refused_with_its_cause(name):
    with pytest.raises(InputError, match=REFUSED[name]):
        load(OUTPUTS / name)


def test_no_feasible_solution_is_the_empty_set():
    empty = CredalSet.from_points(X, [])
    assert load(OUTPUTS / "lrs-infeasible.ext") == empty
    assert load(OUTPUTS / "lrs-clashing.ext", space=X) == empty
    with pytest.raises(InputError, match="pass space="):
        load(OUTPUTS / "lrs-clashing.ext")


@pytest.mark.parametrize("name", [*WHOLE, "lrs-maximize.ext", "lrs-truncate.ext", "lrs-maxdepth.ext"])
def test_a_run_killed_at_any_character_never_gives_another_set(tmp_path, name):
    text = (OUTPUTS / name).read_text(encoding="utf-8")
    for length in range(len(text)):
        try:
            model = read(tmp_path, text[:length], name)
        except InputError:
            continue
        assert "\nend" in text[:length] and model == HEXAGON


def test_rows_lost_from_the_middle_are_noticed(tmp_path):
    text = (OUTPUTS / "lrs-incidence.ext").read_text(encoding="utf-8")
    with pytest.raises(InputError, match="counted 6 vertices, but the table has 5"):
        read(tmp_path, text.replace(" 1  1/2  1/5  3/10", ""), "model.ext")


def test_lrs_may_begin_again_but_must_then_finish(tmp_path):
    text = (OUTPUTS / "lrs-incidence.ext").read_text(encoding="utf-8")
    abandoned = text[: text.index("V#3")]
    assert read(tmp_path, abandoned + text, "model.ext") == HEXAGON
    with pytest.raises(InputError, match="cut short"):
        read(tmp_path, text + abandoned, "model.ext")


HARMLESS = ["incidence", "printcobasis", "printslack", "allbases", "redund 0 0", "volume", "geometric", "estimates 1"]
LIMITING = ["maxdepth {k}", "mindepth {k}", "maxoutput {k}", "maxcobases {k}", "truncate", "countonly", "maximize {f}"]


@pytest.mark.skipif(not shutil.which("lrs"), reason="lrs is not installed")
@pytest.mark.parametrize("option", HARMLESS + LIMITING)
def test_no_option_of_the_real_lrs_gives_another_set(tmp_path, option):
    Y = Space(range(4))
    intervals = CredalSet.from_statements(Y, [P({y}).between(0.125, 0.375) for y in Y])
    limits = range(1, 10) if "{k}" in option else [None]
    for ours, theirs in (("ours.ine", "theirs.ext"), ("ours.ext", "theirs.ine")):
        for limit in limits:
            save(intervals, tmp_path / ours)
            with (tmp_path / ours).open("a") as file:
                file.write(option.format(k=limit, f="0 1 0 0 0") + "\n")
            try:
                assert read(tmp_path, convert("lrs", tmp_path / ours), theirs) == intervals
            except InputError as error:
                assert option in LIMITING and "cut short" in str(error)
