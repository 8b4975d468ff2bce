"""Imports run one way. Those inside functions, and those made only for type checking, count too."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

import facloc_kw

SOURCES = {path.stem: path.read_text("utf-8") for path in Path(facloc_kw.__file__).parent.glob("[a-z]*.py")}
FOLDERS = {name: re.search(r"File to edit: \.\./nbs/(\w+)/", source)[1] for name, source in SOURCES.items()}


def imported_by(source):
    paths = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            paths += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            paths += [".".join(filter(None, [node.level and "facloc_kw", node.module, a.name])) for a in node.names]
        elif isinstance(node, ast.Attribute):
            paths.append(ast.unparse(node))
    names = {path.split(".")[1] for path in paths if path.startswith("facloc_kw.")}
    return {facloc_kw._HOMES.get(name, name) for name in names} & SOURCES.keys()


IMPORTS = {name: imported_by(source) for name, source in SOURCES.items()}


def test_every_form_of_import_is_seen():
    source = "from . import tokens\nfrom .mip import x\ndef f():\n import facloc_kw.hub\n facloc_kw.Corpus.load"
    assert imported_by(source) == {"tokens", "mip", "hub", "corpus"}


def test_imports_form_no_cycle():
    assert set(TopologicalSorter(IMPORTS).static_order()) == SOURCES.keys()


def test_extraction_imports_no_evaluation_module():
    # `cli` gathers every command.
    evaluation = {name for name, folder in FOLDERS.items() if folder == "evaluation"} | {"cli"}
    assert not {(name, other) for name in IMPORTS.keys() - evaluation for other in IMPORTS[name] & evaluation}
