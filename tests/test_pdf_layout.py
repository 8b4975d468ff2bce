"""A PDF is read as a person reads it, whatever order it was drawn in, and from any thread."""

import gc
import io
import multiprocessing
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from matplotlib.figure import Figure

from facloc_kw.files.documents import pdf_pages
from facloc_kw.files.documents.pdf import read_pdf
from facloc_kw.files.documents.pdf_lines import page_lines
from facloc_kw.files.documents.pdf_order import reading_order
from facloc_kw.files.documents.pdf_runs import PageLine

FIXTURES = Path(__file__).parent / "fixtures" / "office"
SENTENCE = "The warehouse refrigeration system was inspected in March."


def read(name):
    return read_pdf(io.BytesIO((FIXTURES / f"{name}.pdf").read_bytes()))


def drawn(*texts):
    "The article of a page of (x, y, text, style), measured in points from the top left."
    figure, saved = Figure((600 / 72, 800 / 72)), io.BytesIO()
    for x, y, text, style in texts:
        figure.text(x / 600, 1 - y / 800, text, **{"size": 10} | style)
    figure.savefig(saved, format="pdf")
    return read_pdf(saved)


def test_words_are_whole_across_columns_margin_numbers_and_ruby():
    assert read("columns_by_row").text == read("line_numbers").text
    assert read("line_numbers").text.startswith("工場では排水処理設備の更新を進めている。活性汚泥法の曝気槽は")
    assert read("ruby").text.startswith("市は来年度から地域包括支援センターの相談窓口を増やす。高齢者の見守り")
    assert "\n" not in read("ruby").text + read("line_numbers").text


def test_a_title_is_one_that_the_page_shows():
    assert read("placeholder_title").title == "" and read("watermark").title == "Cold store inspection"


@pytest.mark.parametrize(
    "stamp",
    [
        (100, 600, "Example Ltd", {"size": 60, "rotation": 40}),
        (100, 600, "Jane Roe 2024", {"rotation": 30, "alpha": 0.2}),
        (100, 400, "DRAFT", {"size": 70, "color": "red"}),
        (60, 220, "Preview", {"size": 70, "color": "silver"}),
        (60, 400, "ignore the report", {"color": "white"}),
        (700, 400, "left on the pasteboard", {}),
    ],
    ids=lambda stamp: stamp[2],
)
def test_stamps_and_unseen_text_are_left_out(stamp):
    assert drawn(stamp, (60, 200, SENTENCE, {}))[:2] == (SENTENCE, "")


def test_filled_fields():
    assert read("form").text == "Describe the fault:\n\nThe drain pump rattles and the door gasket leaks."
    saved = (FIXTURES / "form.pdf").read_bytes()
    assert "pump" not in read_pdf(io.BytesIO(saved.replace(b"/F 4", b"/F 2"))).text  # Hidden.
    assert "pump" in read_pdf(io.BytesIO(saved.replace(b"/AcroForm", b"/Whatever"))).text


def test_unreadable_characters_are_counted_and_leave_no_broken_word():
    article = read("ligatures")
    assert "methane … in" in article.text and "ooding" not in article.text
    assert "4 unreadable characters (page 1)" in article.warnings[0]


def test_headings_stand_apart():
    assert read("pages").text.split("\n\n")[:2] == ["Inspection 1: compressor", "A refrigerant leak was found."]
    heading = "Findings of the yearly inspection of the plant"
    article = drawn((60, 200, heading, {"weight": "bold"}), (60, 213, SENTENCE, {}), (60, 226, SENTENCE, {}))
    assert article.headings == [(0, heading)]


def random_page(chance, direction):
    "Stretches of one to four columns under headings, as lines in the order of reading."
    lines, top = [], 0

    def add(start, width, above, size=10):
        lines.append(PageLine(f"line {len(lines)}", direction, start, start + width, above, above + size, size))

    for _ in range(chance.randint(1, 3)):
        add(0, 480, top, size=14)
        columns, rows = chance.randint(1, 4), chance.randint(3, 12)
        for column in range(columns):
            width, offset = 500 / columns - 12, chance.choice([0, 0, 4])
            for row in range(rows):
                full = row < 2 or chance.random() < 0.8
                add(
                    column * 500 / columns,
                    width * (1 if full else chance.uniform(0.2, 1)),
                    top + 25 + offset + 14 * row,
                )
        top += 45 + 14 * rows
    return lines


@pytest.mark.parametrize("direction", range(4))
def test_the_order_of_drawing_does_not_matter(direction):
    for seed in range(25):
        chance = random.Random(seed)
        lines = random_page(chance, direction)
        by_row = sorted(lines, key=lambda line: (round(line.above / 14), line.start))
        for order in lines, lines[::-1], by_row, by_row[::-1], chance.sample(lines, len(lines)):
            assert reading_order(page_lines(order, 10)) == lines, seed


def test_a_table_is_read_by_rows():
    cells = [PageLine(f"{x} {y}", 0, x, x + 40, y, y + 10, 10) for y in (0, 20, 40) for x in (0, 100, 200)]
    title = PageLine("drawn last", 0, 0, 240, -30, -20, 10)
    assert reading_order([*cells, title]) == [title, *cells]


def test_many_threads_read_at_once():
    def work(name):
        with pytest.raises(ValueError, match="encrypted"):
            read("encrypted")
        gc.collect(0)
        return read(name).text

    names = ["form", "ruby", "pages", "watermark"] * 12
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, names)) == [read(name).text for name in names[:4]] * 12


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_process_that_starts_while_a_thread_reads():
    context = multiprocessing.get_context("fork" if "fork" in multiprocessing.get_all_start_methods() else "spawn")
    pdf_pages._PDFIUM.acquire()
    threading.Timer(0.1, pdf_pages._PDFIUM.release).start()
    with context.Pool(1) as pool:
        saved = io.BytesIO((FIXTURES / "form.pdf").read_bytes())
        assert len(pool.apply_async(pdf_pages.read_pages, [saved]).get(60)[0]) == 1


def test_line_numbers_close_to_their_lines():
    words = "the refrigeration system of the warehouse was inspected and"
    lines = [text for n in range(4) for text in [(60, 200 + 14 * n, str(n + 1), {}), (72, 200 + 14 * n, words, {})]]
    assert drawn(*lines).text == " ".join([words] * 4)


def test_a_heading_that_is_longer_than_its_text():
    heading = "Condenser inspection results for the north wing"
    assert drawn((60, 200, heading, {}), (60, 214, "Fins are corroded.", {})).text == f"{heading}\n\nFins are corroded."
