"""Every notebook runs, each chapter takes the reader's own text, and pages keep to the conventions."""

import ast
import multiprocessing
import os
import re
import sys
import sysconfig
from copy import deepcopy
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from facloc_kw.examples import TRANSLATION, other_abstracts

NBS = Path(__file__).parents[1] / "nbs"
NOTEBOOKS = sorted(path for path in NBS.rglob("*.ipynb") if ".ipynb_checkpoints" not in path.parts)
CHAPTERS = [path for path in NOTEBOOKS if path.parent.name == "tutorial"]
USER_PAGES = [path for path in NOTEBOOKS if "source" not in path.relative_to(NBS).parts]
READERS_LINE = re.compile(r"^(texts?) = .*$", re.MULTILINE)
READERS_TEXTS = {
    "japanese": {"text": "\n".join(other_abstracts()[:6]), "texts": other_abstracts()},
    "english": {"text": "The night train crosses the Alps.", "texts": TRANSLATION.split(". ")},
}

# One short sentence shows none of the chapters' effects, and they must say so.
NO_EFFECT = {
    "01_problem": "does not show the effect",
    "04_corpus": "every count is 1",
    "05_gains": "idf changes nothing",
    "06_towns": "has no Ash and Birch",
    "07_mip": "does not show the next fault",
    "08_solver": "has no Ford",
    "09_lambda": "does not show the effect",
    "10_experiments": "Nothing matches",
    "12_topics": "has no passages",
}


def name(path):
    return path.relative_to(NBS).with_suffix("").as_posix()


def read(path):
    return nbformat.read(path, as_version=4)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


@pytest.fixture(autouse=True)
def command_on_path(monkeypatch):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)


@pytest.fixture(scope="module")
def new_process():
    "Forking a process that has loaded the libraries saves each notebook from loading them."
    if sys.platform != "linux":
        return multiprocessing.get_context("spawn").Process
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["notebook_runner"])
    with pytest.MonkeyPatch.context() as patch:  # The server takes no sys.path from us.
        patch.setenv("PYTHONPATH", str(Path(__file__).parent), prepend=os.pathsep)
        (first := context.Process()).start()
    first.join()
    return context.Process


@pytest.mark.parametrize("path", [path for path in NOTEBOOKS if path not in CHAPTERS], ids=name)
def test_notebook_runs(path, new_process, tmp_path):
    import notebook_runner

    process = new_process(target=notebook_runner.run, args=(path, dict(os.environ), tmp_path / "log"))
    process.start()
    process.join()
    assert process.exitcode == 0, (tmp_path / "log").read_text(encoding="utf-8", errors="replace")


@pytest.mark.parametrize("reader", ["sample", *READERS_TEXTS])
@pytest.mark.parametrize("path", CHAPTERS, ids=name)
def test_chapter_runs_cleanly_in_jupyter_with_each_cell_twice(path, reader):
    notebook = read(path)
    [own] = [cell for cell in code_cells(notebook) if "# Put any" in cell.source and READERS_LINE.search(cell.source)]
    if reader in READERS_TEXTS:
        own.source = READERS_LINE.sub(lambda line: f"{line[1]} = {READERS_TEXTS[reader][line[1]]!r}", own.source)
    notebook.cells = [copy for cell in code_cells(notebook) for copy in (cell, deepcopy(cell))]
    client = NotebookClient(notebook, timeout=300, resources={"metadata": {"path": path.parent}})
    client.comm_open_handlers.clear()  # Its imitation of a widget's front end can stall the kernel, and hides errors.
    outputs = [output for cell in client.execute().cells for output in cell.outputs]
    assert not [output for output in outputs if output.output_type == "error"]
    noise = [output.text for output in outputs if output.get("name") == "stderr"]
    assert not [text for text in noise if not text.startswith("facloc-kw: compiling")]
    if path.stem in NO_EFFECT and reader != "japanese":
        printed = "".join(output.get("text", "") for output in outputs)
        assert (NO_EFFECT[path.stem] in printed) == (reader == "english")


@pytest.mark.parametrize("path", NOTEBOOKS, ids=name)
def test_the_first_cell_holds_only_a_title_and_a_question(path):
    "The site drops whatever else stands there."
    assert re.fullmatch(r"# .+\n+> .+\s*(- lang: \w+)?", read(path).cells[0].source)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=name)
def test_a_folded_cell_opens_with_its_label(path):
    for cell in code_cells(read(path)):
        if cell.metadata.get("jupyter", {}).get("source_hidden"):
            assert re.match(r"(#\| fig-alt: .*\n)?# \w", cell.source), cell.source


@pytest.mark.parametrize("path", NOTEBOOKS, ids=name)
def test_no_exported_cell_has_fifty_lines(path):
    exported = [cell for cell in code_cells(read(path)) if cell.source.startswith("#| export")]
    assert max((len(cell.source.splitlines()) for cell in exported), default=0) < 50


@pytest.mark.parametrize("path", NOTEBOOKS, ids=name)
def test_no_cell_has_a_hundred_lines(path):
    assert max((len(cell.source.splitlines()) for cell in code_cells(read(path))), default=0) < 100


def names_in(cells):
    "The names that some cells bind, and those that they use."
    python = "\n".join(re.sub(r"(?m)^(\s*)(\w+ = )?[!%](.*\\\n)*.*", r"\1\2...", cell.source) for cell in cells)
    bound, used = set(), set()
    for node in ast.walk(ast.parse(python)):
        if isinstance(node, ast.Name):
            (used if isinstance(node.ctx, ast.Load) else bound).add(node.id)
        elif isinstance(node, ast.alias):
            bound.add((node.asname or node.name).partition(".")[0])
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            bound.add(node.name)
        elif isinstance(node, ast.arg):
            bound.add(node.arg)
    return bound, used


@pytest.mark.parametrize("path", USER_PAGES, ids=name)
def test_shown_code_needs_no_hidden_name(path):
    cells = code_cells(read(path))
    hidden = [cell for cell in cells if re.search(r"(?m)^#\| *(hide|(echo|include): *false)\s*$", cell.source)]
    bound, used = names_in(cell for cell in cells if cell not in hidden)
    assert not (used - bound) & names_in(hidden)[0]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=name)
def test_the_file_is_valid_and_small(path):
    "After `nbdev-test --save` it is neither, until `python .ci/tidy.py` has run."
    nbformat.validate(read(path))
    assert path.stat().st_size < 400_000
