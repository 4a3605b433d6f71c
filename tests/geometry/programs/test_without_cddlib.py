"""cddlib is optional: it takes the small jobs where it is installed, and the answers are the same where it is not."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from imprecise.geometry.enumeration import conversion
from imprecise.geometry.linear import algebra, matrix
from imprecise.geometry.programs import Program, cddlib

ROOT = Path(__file__).parents[3]
ROWS = matrix([[2, -1, -1], [-1, 3, -1]], 3)


def small_jobs():
    vertices = conversion.vertices(ROWS)
    facets = conversion.facets(vertices, algebra.echelon(vertices))
    least = Program(ROWS).minimise([3, 1, 0], [1, 1, 1]).value
    return sorted(vertices.tolist()), sorted(facets.tolist()), least


@pytest.mark.skipif("not cddlib.INSTALLED")
def test_cddlib_takes_the_small_jobs_only_where_it_is_installed(monkeypatch):
    calls = []
    for name in ("rays", "minimise"):
        original = getattr(cddlib, name)
        monkeypatch.setattr(cddlib, name, lambda *args, f=original, **kw: calls.append(f.__name__) or f(*args, **kw))
    with_cddlib = small_jobs()
    monkeypatch.setattr(cddlib, "INSTALLED", False)
    assert small_jobs() == with_cddlib
    assert calls == ["rays", "rays", "minimise"]


@pytest.mark.parametrize(
    "files",
    [
        {"cdd.py": "raise ModuleNotFoundError('cdd')"},
        {"cdd.py": ""},
        {"cdd/__init__.py": ""},
        {"cdd/__init__.py": "", "cdd/gmp.py": "raise ImportError('libcddgmp.so.0')"},
    ],
    ids=["no cdd", "pycddlib 2", "floats only", "shared library removed"],
)
def test_a_cdd_without_exact_arithmetic_counts_as_absent(tmp_path, files):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    code = f"""
import sys
sys.path[:0] = {[str(tmp_path), str(ROOT)]}
from imprecise import CredalSet, P, Space
from imprecise.geometry.programs import cddlib
M = CredalSet.from_statements(Space(["a", "b", "c"]), [P("a") >= 2 * P("b")])
print(cddlib.INSTALLED, M.upper("b"), len(M.vertices))
"""
    finished = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (finished.stdout, finished.stderr) == ("False 1/3 3\n", "")


@pytest.mark.parametrize(
    ("platform", "machine", "python", "has_wheel"),
    [
        ("win32", "AMD64", "3.11", True),
        ("win32", "AMD64", "3.13", True),
        ("win32", "AMD64", "3.14", False),
        ("win32", "ARM64", "3.13", False),
        ("linux", "x86_64", "3.12", False),
        ("darwin", "arm64", "3.12", False),
    ],
)
def test_pip_requires_pycddlib_only_where_it_has_a_wheel(platform, machine, python, has_wheel):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    (requirement,) = [Requirement(line) for line in project["dependencies"] if line.startswith("pycddlib")]
    system = {"sys_platform": platform, "platform_machine": machine, "python_version": python}
    assert requirement.marker.evaluate(system) == has_wheel
