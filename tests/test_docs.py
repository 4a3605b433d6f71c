"""Every example in the docs and the docstrings runs. As a script, this rewrites the docs' generated parts."""

import contextlib
import doctest
import importlib
import inspect
import pkgutil
import re
from pathlib import Path

import pytest
from matplotlib import pyplot

import imprecise
from imprecise import textbook
from imprecise.display.report import text_of
from imprecise.textbook.results import expected_text

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
MODULES = [importlib.import_module(found.name) for found in pkgutil.walk_packages(imprecise.__path__, "imprecise.")]
PUBLIC = {
    f"{module.__name__}.{name}".removeprefix("imprecise."): getattr(module, name)
    for module in (imprecise, imprecise.models, imprecise.montecarlo, imprecise.plotting, textbook)
    for name in module.__all__
    if not inspect.ismodule(getattr(module, name)) and name != "RESULTS"
}


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "images").mkdir()
    yield
    pyplot.close("all")


def run_page(page):
    names, runner = {}, doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
    for language, code in re.findall(r"(?ms)^```(python|pycon)\n(.*?)^```", page.read_text(encoding="utf-8")):
        if language == "python":
            exec(code, names)
        else:
            test = doctest.DocTestParser().get_doctest(code, names, page.name, str(page), 0)
            runner.run(test, clear_globs=False)
            names = test.globs
        pyplot.close("all")
    return runner.failures


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_runs_and_its_links_lead_somewhere(page):
    assert run_page(page) == 0
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("module", [m for m in MODULES if ">>>" in inspect.getsource(m)], ids=lambda m: m.__name__)
def test_docstrings_run(module):
    names = {name: getattr(imprecise, name) for name in dir(imprecise)}
    results = doctest.testmod(module, extraglobs=names, optionflags=doctest.ELLIPSIS)
    assert results.failed == 0 and results.attempted == inspect.getsource(module).count(">>> ")


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_has_an_example_and_a_place_in_the_reference(name):
    item, reference = PUBLIC[name], (ROOT / "docs/api.md").read_text(encoding="utf-8")
    assert ">>>" in inspect.getdoc(item) and f"`{name.split('.')[-1]}" in reference
    owners = [kind for kind in getattr(item, "__mro__", ()) if kind.__module__.startswith("imprecise")]
    examples = " ".join(member.__doc__ or "" for kind in owners for member in (kind, *vars(kind).values()))
    members = {key for kind in owners for key, x in vars(kind).items() if key[0] != "_" and hasattr(x, "__get__")}
    members -= set(getattr(item, "__slots__", ()))
    assert [key for key in members if not inspect.getdoc(getattr(item, key)) or f".{key}" not in examples] == []


def results_tables():
    lines = []
    for source in dict.fromkeys(result.source for result in textbook.RESULTS):
        lines += [f"### {source}", "", "| Claim | Value | It is |", "|---|---|---|"]
        for result in (result for result in textbook.RESULTS if result.source == source):
            cells = (
                re.sub(r"([|*_<])", r"\\\1", text)
                for text in (result.claim, text_of(expected_text(result)), result.status)
            )
            lines.append(f"| {' | '.join(cells)} |")
        lines.append("")
    lines.append("## Misprints found")
    for module in (module for module in textbook.PUBLICATIONS if module.MISPRINTS):
        lines += ["", f"{module.SOURCE}:", "", *(f"- {line}" for line in module.MISPRINTS)]
    return "\n".join(lines) + "\n"


def test_the_page_of_results_and_the_gallery_are_complete():
    assert (ROOT / "docs/results.md").read_text(encoding="utf-8").endswith(results_tables())
    assert all(
        f"figures/{name}.png" in (ROOT / "docs/gallery.md").read_text(encoding="utf-8") for name in textbook.FIGURES
    )


if __name__ == "__main__":
    results = ROOT / "docs/results.md"
    results.write_text(results.read_text(encoding="utf-8").split("### ")[0] + results_tables(), encoding="utf-8")
    with contextlib.chdir(ROOT / "docs"):
        run_page(ROOT / "docs/gallery.md")
