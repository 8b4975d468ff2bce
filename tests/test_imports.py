"""Imports run one way. Those inside functions, and those made only for type checking, count too."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import facloc_kw

# A module or subpackage imports only itself and those before it.
ORDER = """
    interpreter flattening
    compiled storage documents characters hashing parallel examples languages candidates opinions batches corpus
    gains programs brute_force mip solver learned selection training display results extractor collection report
    files vectorizer distributed benchmarks evaluation experiments findings cli __main__ maintenance illustrations
""".split()  # noqa: SIM905
ROOT = Path(facloc_kw.__file__).parent
PATHS = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in ROOT.rglob("*.py")
    if path.name != "_modidx.py" and path != ROOT / "__init__.py"
}


def module_of(dotted):
    parts = dotted.split(".")[1:]
    parts = facloc_kw._HOMES.get(parts[0], ".".join(parts)).split(".")
    return next((name for end in range(len(parts), 0, -1) if (name := ".".join(parts[:end])) in PATHS), None)


def imported_by(source, package):
    paths = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            paths += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            paths += [f"{resolve_name('.' * node.level + (node.module or ''), package)}.{a.name}" for a in node.names]
        elif isinstance(node, ast.Attribute):
            paths.append(ast.unparse(node))
    return {module_of(path) for path in paths if path.startswith("facloc_kw.")} - {None}


IMPORTS = {
    name: imported_by(path.read_text("utf-8"), ".".join(path.parent.relative_to(ROOT.parent).parts))
    for name, path in PATHS.items()
}


def test_every_form_of_import_is_seen():
    source = (
        "from . import tokens\nfrom ..mip import x\ndef f():\n import facloc_kw.solver.search\n facloc_kw.Corpus.load"
    )
    assert imported_by(source, "facloc_kw.languages") == {"languages.tokens", "solver.search", "mip", "corpus"}


def test_imports_form_no_cycle():
    assert set(TopologicalSorter(IMPORTS).static_order()) == PATHS.keys()


def test_each_part_imports_only_those_before_it():
    def rank(name):
        return ORDER.index(name.partition(".")[0])

    assert not [(name, other) for name in IMPORTS for other in IMPORTS[name] if rank(other) > rank(name)]


def test_the_top_level_stays_small():
    assert len([path for path in ROOT.glob("*.py") if path.name != "_modidx.py"]) <= 22
