"""Sections and pages hold the whole text, each with its heading and its page."""

import io
import random
from pathlib import Path

import docx
import pptx
import pytest
from docx.oxml import OxmlElement

from facloc_kw import read_documents
from facloc_kw.files.articles import Article
from facloc_kw.files.documents.markdown import markdown_article
from facloc_kw.files.documents.office import read_slides, read_word
from facloc_kw.files.documents.pdf import read_pdf
from facloc_kw.files.documents.web_pages import html_article
from facloc_kw.files.splitting import SPLITS, split_article

FIXTURES = Path(__file__).parent / "fixtures" / "office"


def outline(article, split):
    parts = split_article(article, split)
    assert "".join("".join(part.text.split()) for part in parts) == "".join(article.text.split())
    assert parts[0].title == article.title or not article.title
    return [(part.fields["heading"], part.fields.get("page")) for part in parts]


def saved(document):
    document.save(file := io.BytesIO())
    return file


@pytest.mark.parametrize(
    "text, headings",
    [
        (
            "第１章　総則\n第1条 目的\n本文。\n第二章 はじめに\n第3章で述べる。\n附則\n本文。",
            ["第１章 総則", "第二章 はじめに", "附則"],
        ),
        ("規則\n第1条（目的）\n本文。\n1. 対象\n本文。\n第2条（賃金）\n本文。", ["", "第1条（目的）", "第2条（賃金）"]),
        ("CHAPTER I.\n\nIt rained.\n\nChapter Two: Snow\n\nChapter 3 shows more", ["CHAPTER I.", "Chapter Two: Snow"]),
        (
            "1. Aims\nText.\n1.1 Scope\n1. Mix\n2. Bake\n\n2 Results\nText.\n12 May 2024\nText.",
            ["1. Aims", "1.1 Scope", "2 Results"],
        ),
        (
            "1.1 Ice\nThe share of ice that melted in that year rose to\n3.5 Percent of all\n\n1.2 Snow\nText.",
            ["1.1 Ice", "1.2 Snow"],
        ),
        ("1.1 Ice .... 3\n1.2 Snow .... 4\n\n1.1 Ice\nText.\n1.2 Snow\nText.", ["", "1.1 Ice", "1.2 Snow"]),
        ("Ice\n===\nText.\n\nSnow\n----\nText.", ["Ice", "Snow"]),
        ("１．はじめに\n本文。\n1.5倍に増えた\n２．方法\n本文。", ["１．はじめに", "２．方法"]),
    ],
    ids=range(8),
)
def test_headings_in_plain_text(text, headings):
    assert [heading for heading, _ in outline(Article(text), "section")] == headings


def test_form_feeds_are_pages_and_blank_ones_keep_their_number():
    assert outline(Article("1.1 Ice\nText.\f\fMore.\f1.2 Snow\nText."), "page") == [
        ("1.1 Ice", 1),
        ("1.1 Ice", 3),
        ("1.2 Snow", 4),
    ]


def test_nothing_is_lost_from_any_text():
    pieces = ["第1章 氷", "1.2 Ice", "2. Snow", "===", "文。", "word", "\n", "\n\n", "\f", " ", "\u3000"]
    for seed in range(300):
        text = "".join(random.Random(seed).choices(pieces, k=seed % 30))
        for split in SPLITS:
            assert outline(Article(text, "Title" * (seed % 2)), split)


def test_a_file_with_nothing_to_split_at_says_so():
    for split, cause in ("section", "no headings"), ("page", "no page breaks"):
        [part] = split_article(Article("Ice melts."), split)
        assert cause in part.warnings[0]


def test_markdown_and_html():
    post = markdown_article("---\ntags: [a]\n---\n# Plant\nIntro\n## Pumps\n```\n# code\n```\nSeal\n### *Fans*\nBlade")
    page = html_article("<h1>Plant</h1>Intro<h2>Pumps</h2>Seal<nav><h2>Menu</h2></nav><h3><div>Fans</div></h3>Blade")
    assert outline(post, "section") == outline(page, "section") == [("Plant", None), ("Pumps", None), ("Fans", None)]
    assert [part.fields["keywords"] for part in split_article(post, "section")] == [["a"]] * 3


def test_word_sections_and_pages():
    document = docx.Document()
    document.add_heading("Pumps", 1)
    document.add_paragraph("Check the seal.")
    document.add_page_break()
    document.add_heading("Fans", 1).runs[0]._r.insert(0, OxmlElement("w:lastRenderedPageBreak"))
    for cell in document.add_table(1, 2).rows[0].cells:
        cell.paragraphs[0].add_run("Blade")._r.insert(0, OxmlElement("w:lastRenderedPageBreak"))
    document.add_section()
    document.add_heading("Valves", 2)
    article = read_word(saved(document))
    assert outline(article, "section") == [("Pumps", 1), ("Fans", 2), ("Valves", 4)]
    assert outline(article, "page") == [("Pumps", 1), ("Fans", 2), ("Fans", 3), ("Valves", 4)]


def test_word_headings_with_no_styles():
    document = docx.Document()
    for text, is_bold in ("Pumps", True), ("Check the seal.", False), ("第2章 送風機", False), ("羽根を洗う。", False):
        document.add_paragraph().add_run(text).bold = is_bold
    assert outline(read_word(saved(document)), "section") == [("Pumps", None), ("第2章 送風機", None)]


def test_slides_are_pages():
    deck = pptx.Presentation()
    for title, text in ("Plant", ""), ("Draft", "x"), ("Pumps", "Seal"), ("Fans", "Blade"):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, text
    deck.slides[1].element.set("show", "0")
    article = read_slides(saved(deck))
    assert outline(article, "page") == outline(article, "section") == [("Plant", 1), ("Pumps", 3), ("Fans", 4)]


@pytest.mark.parametrize("name, count", [("pages", 4), ("ja_vertical", 3)])
def test_pdf_pages(name, count):
    article = read_pdf(io.BytesIO((FIXTURES / f"{name}.pdf").read_bytes()))
    assert [page for _, page in outline(article, "page")] == list(range(1, count + 1))


def test_a_word_that_a_page_break_cuts_stays_whole():
    parts = split_article(Article("冷凍設備を点検する。", pages=[(0, 1), (3, 2)]), "page")
    assert [part.text for part in parts] == ["冷凍設備", "を点検する。"]


def test_parts_of_files_from_python():
    parts = read_documents(FIXTURES / "pages.pdf", split="page")
    assert [(part["page"], Path(part["file"]).name) for part in parts] == [(n, "pages.pdf") for n in (1, 2, 3, 4)]
    assert parts[1]["text"] == "Inspection 2: condenser\n\nThe fins are corroded."
