"""The manual's prose stays true on a reader's own text, and its plots and languages are declared to a screen reader."""

import re

import pytest
from test_notebooks import CHAPTERS, NBS, USER_PAGES, code_cells, name, read

from facloc_kw.examples import GLOSS, MINUTES

WRAPPED = """Honey bees were studied for ten years by Dr. Alice Moore and
Prof. Ken Ito at the county bee laboratory. The varroa mite is the
main cause of colony loss. Mr. Hale treats his hives with oxalic acid,
e.g. in winter. Mrs. Hale has MS. A wing beat takes 4 ms. The colony
survived."""


@pytest.mark.parametrize("path", CHAPTERS, ids=name)
def test_a_paragraph_that_quotes_the_samples_phrases_names_the_sample(path):
    prose = "\n\n".join(cell.source for cell in read(path).cells if cell.cell_type == "markdown")
    for paragraph in re.split(r"\n\n(?!\$\$)(?<!\$\$\n\n)", prose):
        quoted = {
            " ".join(phrase.lower().split()) for phrase in re.findall(r"(?<![*\w])\*([^*]+)\*(?![*\w])", paragraph)
        }
        if any(phrase in GLOSS.values() or " " in phrase and phrase in MINUTES for phrase in quoted):
            assert re.search(r"sample|small case", paragraph), paragraph


def test_the_first_chapter_shows_whole_sentences_of_wrapped_english():
    [cell] = [cell for cell in code_cells(read(CHAPTERS[0])) if "def sentences_of" in cell.source]
    exec(cell.source, names := {"text": WRAPPED, "is_sample": lambda _: False})
    openings = [sentence.split()[0] for sentence in names["sentences"]]
    assert openings == ["Honey", "The", "Mr.", "Mrs.", "A", "The"]
    assert " ".join(names["sentences"]) == " ".join(WRAPPED.split())


@pytest.mark.parametrize("path", USER_PAGES, ids=name)
def test_every_plot_has_alt_text(path):
    for cell in code_cells(read(path)):
        if any(kind.startswith("image/") for output in cell.outputs for kind in output.get("data", {})):
            assert re.match(r"(#\|.*\n)*#\| fig-alt: .{20}", cell.source), cell.source


@pytest.mark.parametrize("path", sorted(NBS.rglob("*_ja.ipynb")), ids=name)
def test_a_japanese_page_declares_its_language(path):
    assert read(path).cells[0].source.endswith("- lang: ja")
