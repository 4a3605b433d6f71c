"""Every public name has a docstring in numpy's style, with examples that run and references that are listed."""

import doctest
import importlib
import inspect
import pkgutil
import re
from pathlib import Path

import pytest
from matplotlib import pyplot

import imprecise

MODULES = [importlib.import_module(found.name) for found in pkgutil.walk_packages(imprecise.__path__, "imprecise.")]
BIBLIOGRAPHY = (Path(__file__).parents[1] / "docs/bibliography.md").read_text(encoding="utf-8")
NAMES = {
    name: getattr(module, name)
    for module in (imprecise, imprecise.models, imprecise.montecarlo, imprecise.plotting, imprecise.textbook)
    for name in module.__all__
    if not inspect.ismodule(getattr(module, name)) and name != "RESULTS"
}
# Other calls make these, so their constructors are no part of the manual.
RESULTS = (
    "Approximation Band BiasStudy Certificate Claim CredalSet Enclosure Estimate Event Formula Gamble "
    "HittingCertificate Interval JeffreyImage Loss Model Pmf PolytopeModel Proposition RadicalPmf Statement Strategy "
    "Trajectory Variable Verdict Verification"
)


def members(kind):
    owners = [base for base in getattr(kind, "__mro__", ()) if base.__module__.startswith("imprecise")]
    return {
        f"{base.__module__}.{base.__name__}.{key}": (kind, key)
        for base in owners
        for key, member in vars(base).items()
        if key[0] != "_"
        and hasattr(member, "__get__")
        and key not in getattr(base, "__slots__", ())
        and inspect.getattr_static(kind, key) is member
    }


MEMBERS = {place: pair for kind in NAMES.values() for place, pair in members(kind).items()}
PUBLIC = {f"{getattr(item, '__module__', '')}.{name}": item for name, item in NAMES.items()}
PUBLIC |= {place: getattr(*pair) for place, pair in MEMBERS.items()}


def sections(item):
    _, *parts = re.split(r"(?m)^([A-Z][A-Za-z ]+)\n-{4,}\n", inspect.getdoc(item) or "")
    return dict(zip(parts[::2], parts[1::2], strict=True))


def arguments(item):
    is_made_by_users = (
        inspect.isclass(item) and item.__name__ not in RESULTS.split() and not issubclass(item, Exception)
    )
    if not (inspect.isfunction(item) or inspect.ismethod(item) or is_made_by_users):
        return []
    return [name for name in inspect.signature(item).parameters if name != "self"]


@pytest.mark.parametrize("module", [m for m in MODULES if ">>>" in inspect.getsource(m)], ids=lambda m: m.__name__)
def test_docstrings_run(module, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {name: getattr(imprecise, name) for name in dir(imprecise)}
    results = doctest.testmod(module, extraglobs=names, optionflags=doctest.ELLIPSIS)
    pyplot.close("all")
    assert results.failed == 0 and results.attempted == inspect.getsource(module).count(">>> ")


@pytest.mark.parametrize("place", PUBLIC)
def test_a_docstring_says_what_goes_in_and_what_comes_out(place):
    item = PUBLIC[place]
    found = sections(item)
    described = set(re.findall(r"\w+", " ".join(re.findall(r"(?m)^(\S[^:\n]*)", found.get("Parameters", "")))))
    assert inspect.getdoc(item) and described == set(arguments(item))
    if inspect.isroutine(item) and arguments(item) and inspect.signature(item).return_annotation not in (None, "None"):
        assert "Returns" in found
    if place in MEMBERS and not arguments(item):  # its class's example may serve
        kind, key = MEMBERS[place]
        assert any(f".{key}" in (x.__doc__ or "") for base in kind.__mro__ for x in (base, *vars(base).values()))
    else:
        assert ">>>" in found.get("Examples", "")
    assert ">>>" not in inspect.getdoc(item) or "Examples" in found
    citations = re.findall(r"(?m)^(\S[^(\n]*\(\d{4}\))", found.get("References", ""))
    assert bool(citations) == ("References" in found) and all(f"- {each}." in BIBLIOGRAPHY for each in citations)
    if place not in MEMBERS:
        assert "References" in found or "See Also" in found


def test_signatures_fit_a_tooltip():
    lengths = {place: len(str(inspect.signature(item))) for place, item in PUBLIC.items() if arguments(item)}
    assert {place: length for place, length in lengths.items() if length >= 400} == {}


@pytest.mark.parametrize("module", ["models", "montecarlo", "plotting", "textbook"])
def test_tab_lists_public_names_only(module):
    package = getattr(imprecise, module)
    assert sorted(dir(package)) == sorted(package.__all__)
