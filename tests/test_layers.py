"""The layers of the package, as docs/architecture.md states them."""

import ast
import graphlib
import importlib
import pkgutil
import re
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

import pytest

import imprecise

ROOT = Path(imprecise.__file__).parent
LAYERS = [
    {"errors", "support"},
    {"arithmetic"},
    {"geometry"},
    {"display", "inputs"},
    {"spaces"},
    {"core"},
    {"credal", "assessments"},
    {"formulas"},
    {"models", "learning", "evidence", "conditioning"},
    {"chains", "decisions", "montecarlo", "networks"},
    {"plotting", "storage"},
    {"__init__"},
    {"textbook", "__main__"},
]
DEPTH = {name: depth for depth, names in enumerate(LAYERS) for name in names}
SOLE_IMPORTERS = {
    **{library: {"geometry"} for library in ("cdd", "highspy", "flint")},
    **{"tqdm": {"support"}, "scipy": {"geometry", "chains", "montecarlo", "networks"}, "matplotlib": {"plotting"}},
    **{"sympy": {"arithmetic", "formulas"}, "z3": {"formulas"}, "networkx": {"chains", "networks"}},
}


def module_name(path):
    return ".".join(path.relative_to(ROOT.parent).with_suffix("").parts).removesuffix(".__init__")


TREES = {module_name(path): ast.parse(path.read_text(encoding="utf-8")) for path in ROOT.rglob("*.py")}
PACKAGES = {module_name(path) for path in ROOT.rglob("__init__.py")}


def layer(module):
    return [*module.split("."), "__init__"][1]


def package(module):
    return module if module in PACKAGES else module.rpartition(".")[0]


def imports(module, at_the_top=False):
    """Wherever they stand: at the top, or else also in a function or under TYPE_CHECKING."""
    for node in TREES[module].body if at_the_top else ast.walk(TREES[module]):
        if isinstance(node, ast.Import):
            yield from ((alias.name, None) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ((node.module, alias.name) for alias in node.names)


def own_imports(module):
    pairs = imports(module, at_the_top=True)
    return {f"{source}.{name}" if f"{source}.{name}" in TREES else source for source, name in pairs} & TREES.keys()


def is_within(inner, outer):
    return f"{inner}.".startswith(f"{outer}.")


def test_imports_go_up_only_and_form_no_cycle():
    modules, packages = {module: own_imports(module) for module in TREES}, defaultdict(set)
    for module, targets in modules.items():
        assert all(DEPTH[layer(target)] <= DEPTH[layer(module)] for target in targets), module
        packages[package(module)] |= {each for each in map(package, targets) if not is_within(package(module), each)}
    for graph in (modules, packages):
        graphlib.TopologicalSorter(graph).prepare()


@pytest.mark.parametrize("module", sorted(TREES))
def test_another_package_is_used_through_its_declared_interface(module):
    for source, name in imports(module):
        if name == "stats":  # scipy's, which the textbook's families need, from its sole importer
            continue
        if source in TREES and not is_within(package(module), package(source)):
            assert source in PACKAGES and name in importlib.import_module(source).__all__, (source, name)


def underscore_names(tree):
    """Those that a module defines."""
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            yield node.name
        elif isinstance(node, ast.Attribute | ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.attr if isinstance(node, ast.Attribute) else node.id


def test_no_package_reaches_for_the_underscore_names_of_another():
    """A subclass may use what it inherits, through `self`, `cls` or `super()`."""
    defined = defaultdict(lambda: {"_replace", "_fields", "_ppf", "_exit"})  # documented by namedtuple, scipy, os
    for module, tree in TREES.items():
        defined[layer(module)].update(underscore_names(tree))
    reaches = [
        (module, ast.unparse(node))
        for module, tree in TREES.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute) and node.attr.startswith("_") and not node.attr.endswith("_")
        if ast.unparse(node.value) not in ("self", "cls", "super()") and node.attr not in defined[layer(module)]
    ]
    assert reaches == []


def test_few_annotations_are_any():
    annotations = [
        annotation
        for tree in TREES.values()
        for node in ast.walk(tree)
        if (annotation := getattr(node, "annotation", None) or getattr(node, "returns", None))
    ]
    assert sum(ast.unparse(annotation) == "Any" for annotation in annotations) < len(annotations) / 20


def test_each_library_has_one_importer():
    for module in TREES:
        for source, _ in imports(module):
            assert layer(module) in SOLE_IMPORTERS.get(source.split(".")[0], DEPTH), (module, source)


def test_z3_runs_only_in_the_solvers_process():
    importers = {module for module in TREES for source, _ in imports(module) if source == "z3"}
    assert importers == {"imprecise.formulas.z3_server"} and not any(importers & own_imports(each) for each in TREES)


def test_importing_loads_no_slow_library():
    code = (
        "import sys, imprecise.models; print(sorted({'z3', 'sympy', 'scipy', 'matplotlib', 'pandas'} & {*sys.modules}))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "[]\n"


ARCHITECTURE = (ROOT.parent / "docs/architecture.md").read_text(encoding="utf-8")


def test_the_architecture_names_only_what_can_be_imported():
    names = set(re.findall(r"`(\w+(?:\.\w+)+)`", ARCHITECTURE))
    assert len(names) > 30 and all(pkgutil.resolve_name(f"imprecise.{name}") for name in names)


def test_each_module_of_the_engine_opens_with_an_example():
    table = ARCHITECTURE.partition("| Job | Method | Module |")[2].partition("\n\n")[0]
    modules = re.findall(r"`([\w.]+)`", table)
    assert len(modules) > 20
    assert [name for name in modules if ">>>" not in ast.get_docstring(TREES[f"imprecise.{name}"])] == []


def test_each_class_has_a_name_of_its_own():
    names = Counter(node.name for tree in TREES.values() for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_the_tests_folders_mirror_the_package():
    tests = ROOT.parent / "tests"
    assert [path for path in tests.rglob("test_*.py") if not (ROOT / path.parent.relative_to(tests)).is_dir()] == []
