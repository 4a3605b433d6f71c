import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from imprecise import CredalSet, InputError, P, Space, load, models, save
from tests import shapes
from tests.storage.examples import LABELS, STATED

X = Space(range(3))
QUARTER = CredalSet.from_statements(X, [P({0}) >= 0.25, P({1}) == P({2})])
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
        ("begin\n1 3 integer\n0 1 0", "no table"),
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
