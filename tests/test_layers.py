"""The layers of the package, as docs/architecture.md states them."""

import ast
import graphlib
import subprocess
import sys
from pathlib import Path

import imprecise

ROOT = Path(imprecise.__file__).parent
LAYERS = [
    {"errors", "floats", "formatting", "numerals", "precision", "rational", "symbolic", "vectors"},
    {"geometry"},
    {"display"},
    {"basics"},
    {"credal"},
    {"assessments"},
    {"evidence", "models", "decision", "montecarlo"},
    {"plotting", "storage"},
    {"__init__"},
    {"textbook", "__main__"},
]
DEPTH = {name: depth for depth, names in enumerate(LAYERS) for name in names}
SOLE_IMPORTERS = {
    **dict.fromkeys(["cdd", "highspy", "flint"], "geometry"),
    **{"sympy": "symbolic", "scipy": "montecarlo", "matplotlib": "plotting"},
}


def module_name(path):
    return ".".join(path.relative_to(ROOT.parent).with_suffix("").parts).removesuffix(".__init__")


TREES = {module_name(path): ast.parse(path.read_text(encoding="utf-8")) for path in ROOT.rglob("*.py")}


def layer(module):
    return [*module.split("."), "__init__"][1]


def imported(nodes):
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in TREES else node.module for name in names)


def own(nodes):
    return {name for name in imported(nodes) if name in TREES}


def test_imports_go_up_only_and_form_no_cycle():
    graph = {module: own(tree.body) for module, tree in TREES.items()}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(TREES)
    for module, names in graph.items():
        assert all(DEPTH[layer(name)] <= DEPTH[layer(module)] for name in names), module


def test_own_imports_stand_at_the_top():
    for module, tree in TREES.items():
        definitions = [node for node in tree.body if isinstance(node, ast.FunctionDef | ast.ClassDef)]
        assert not own(node for definition in definitions for node in ast.walk(definition)), module


def test_each_library_has_one_importer():
    for module, tree in TREES.items():
        for name in imported(ast.walk(tree)):
            assert SOLE_IMPORTERS.get(name.split(".")[0], layer(module)) == layer(module), (module, name)


def test_importing_loads_no_slow_library():
    code = "import sys, imprecise; print(sorted({'sympy', 'scipy', 'matplotlib', 'pandas'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "[]\n"
