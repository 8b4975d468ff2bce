"""An overview as a picture for a slide, and as a workbook."""

import csv
import io
import random
from itertools import combinations
from xml.etree import ElementTree

import matplotlib.pyplot as plt
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from facloc_kw import overview
from facloc_kw.cli import main
from facloc_kw.collection.plots import PLOTS, write_picture
from facloc_kw.collection.survey import sample_survey
from facloc_kw.collection.topics import Statement
from facloc_kw.display.captions import captions, fitted, width_of, wrapped
from facloc_kw.display.network import HEIGHT, WIDTH, network_of
from facloc_kw.files.outputs.overviews import write_overview
from facloc_kw.languages import LANGUAGES

SURVEY = sample_survey()
DATED = [
    {"id": f"{month}-{n}", "宿泊日": f"2024-{month:02}-01", "text": f"{row['text']}{news}があった。"}
    for month, news in enumerate(["工事"] * 4 + ["足湯"] * 4, 1)
    for n, row in enumerate(SURVEY[month::4])
]


@pytest.fixture(scope="module")
def monthly():
    return overview(DATED, by="宿泊日", period="month")


@pytest.fixture(scope="module")
def questions():
    rows = [row | {"望むこと": ["駐車場を増やしてほしい。", "駐車場が狭い。"][n % 2]} for n, row in enumerate(SURVEY)]
    return overview(rows, text=["text", "望むこと"], by="評価", preset="opinions")


def words_in(summary, kind=None):
    write_picture(summary, out := io.BytesIO(), "svg", kind)
    return [node.text for node in ElementTree.fromstring(out.getvalue()).iter("{http://www.w3.org/2000/svg}text")]


def assert_legible(figure):
    "No text leaves the picture, runs into another, or is too small for a slide."
    shown = [text for ax in figure.axes for text in (ax.title, *ax.texts, *ax.get_yticklabels()) if text.get_text()]
    figure.draw_without_rendering()
    boxes = {text: text.get_window_extent().padded(-1.5) for text in shown}
    plt.close(figure)
    assert all(figure.bbox.contains(*corner) for box in boxes.values() for corner in box.corners())
    assert not [(one, other) for one, other in combinations(shown, 2) if boxes[one].overlaps(boxes[other])]
    assert min(text.get_size() for text in shown) >= 6


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", PLOTS)
def test_every_kind_is_legible(monthly, kind):
    assert_legible(monthly.plot(kind=kind).figure)


@pytest.mark.parametrize("kind", ["keywords", "groups", "map"])
def test_each_question_has_a_panel(questions, kind):
    figure = questions.plot(kind=kind).figure
    assert [ax.get_title().partition(":")[0] for ax in figure.axes] == ["text", "望むこと"]
    assert_legible(figure)


def test_long_names_and_many_groups_are_legible_and_the_note_says_what_is_left_out():
    texts = ["The international railway station is far.", "Parking is expensive.", "BREAKFAST BUFFET was warm."]
    rows = [{"text": texts[n % 3], "g": f"{n % 40} Department of Works and Pensions"} for n in range(200)]
    ax = overview(rows, by="g").plot()
    assert any("largest of 40 groups" in text.get_text() for text in ax.texts)
    assert_legible(ax.figure)


def test_one_answer_in_a_tiny_group_is_not_the_darkest_cell():
    rows = [{"text": f"The {'lift' if n % 5 else 'pool'} {n}.", "g": "large" if n else "tiny"} for n in range(31)]
    ax = overview(rows, by="g").plot()
    large_lift, large_pool, tiny_lift, tiny_pool = (sum(cell.get_facecolor()) for cell in ax.patches)
    plt.close(ax.figure)
    assert large_lift < large_pool < tiny_pool == tiny_lift


def test_the_options_choose_the_picture(monthly):
    assert "増えた語・減った語" in words_in(monthly) and "工事" in words_in(monthly)
    assert "評価別のキーワード" in words_in(overview(SURVEY, by="評価"))
    assert "What the collection is about" in words_in(overview(["The lift is slow."]))
    assert "No keywords" in words_in(overview([]), "map")


def test_a_thing_has_its_statements_and_a_request_is_marked(questions):
    assert {"駐車場", "72 (100%)", "狭い (36)", "要望: 増やしてほしい (36)"} <= {*words_in(questions, "keywords")}


def test_a_statement_that_is_too_long_gives_way_and_is_never_cut():
    summary = overview(["駐車場が狭い。"], preset="opinions")
    summary.keywords[0].statements[:0] = [
        Statement(text, text, 9, False) for text in ("広" * 50 + n + "ない" for n in "12345")
    ]
    assert [word for word in words_in(summary) if "広" in word or "狭" in word] == ["狭い (1)"]


def test_users_text_stays_text_in_an_svg():
    label = "<b>$x_$&"
    assert label in words_in(
        overview([row | {"g": row["評価"].replace("満足", label + "\x01")} for row in SURVEY], by="g")
    )


def test_a_character_that_no_font_has_gives_one_warning():
    summary = overview([row | {"g": row["評価"] + "\U0010fff0\U0010fff1"} for row in SURVEY], 2, by="g")
    with pytest.warns(UserWarning, match="no installed font") as heard:
        write_picture(summary, io.BytesIO(), "png")
    assert len(heard) == 1


def test_the_command_and_python_save_the_same_slide(monthly, tmp_path):
    with (tmp_path / "inn.csv").open("w", encoding="utf-8", newline="") as out:
        csv.writer(out).writerows([DATED[0], *(row.values() for row in DATED)])
    options = ["--by", "宿泊日", "--period", "month", "--plot", "map", "-q", "-o", str(tmp_path / "a.svg")]
    assert main(["overview", str(tmp_path / "inn.csv"), *options]) == 0
    monthly.save_plot(tmp_path / "b.svg", "map"), monthly.save_plot(tmp_path / "b.PNG")
    assert (tmp_path / "a.svg").read_bytes() == (tmp_path / "b.svg").read_bytes()
    assert Image.open(tmp_path / "b.PNG").size == (1920, 1080)


@pytest.mark.parametrize(
    "name, kind, says",
    [
        ("a.jpg", None, ".png or .svg"),
        ("a.png", "pie", "'map'"),
        ("a.png", "groups", "by"),
        ("a.svg", "trends", "period"),
    ],
)
def test_a_picture_that_cannot_be_drawn_says_why_and_writes_nothing(tmp_path, name, kind, says):
    with pytest.raises(ValueError, match=says):
        overview(["The lift is slow."]).save_plot(tmp_path / name, kind)
    assert not [*tmp_path.iterdir()]


@pytest.mark.parametrize("count", [0, 1, 2, 5, 6, 11, 12, 17, 18, 24, 40])
def test_no_two_labels_of_a_map_overlap(count):
    chance = random.Random(count)
    keywords = [(f"{n}" + "語" * chance.randint(1, 20), chance.randint(1, 99), ["句" * 9] * 4) for n in range(count)]
    links = [
        (one[0], other[0], 2, chance.random()) for one, other in combinations(keywords, 2) if chance.random() < 0.1
    ]
    boxes = []
    for node in network_of(keywords, links).nodes:
        labels = [*node.name, *node.phrases]
        half, bottom = max(node.radius, *(label.width / 2 for label in labels)), labels[-1].y + labels[-1].size / 2
        boxes.append((node.x - half, node.y - node.radius, node.x + half, max(bottom, node.y + node.radius)))
    assert all(left >= 0 and top >= 0 and right <= WIDTH and bottom <= HEIGHT for left, top, right, bottom in boxes)
    assert not [a for a, b in combinations(boxes, 2) if a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]]


@settings(derandomize=True, deadline=None)
@given(st.text("aW 語\n\x01…", max_size=40), st.floats(2, 20))
def test_a_label_keeps_to_its_width(text, width):
    assert all(width_of(line) <= width + 1e-5 for line in [fitted(text, width), *wrapped(text, width, 3)])


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_language_has_every_caption(language):
    assert captions(language).keys() == captions("en").keys() and all(captions(language).values())
    assert (captions(language) == captions("en")) == (language == "en")


def workbook(summary):
    write_overview(summary, "xlsx", out := io.BytesIO())
    return openpyxl.load_workbook(out)


def test_the_workbook_has_japanese_headers_and_percentages(monthly, questions):
    book, asked = workbook(monthly), workbook(questions)
    assert book.sheetnames == ["keywords", "summary", "groups", "rates", "trends", "links"]
    assert not [
        cell.value for sheet in (*book, *asked) for cell in sheet[1] if cell.value.isascii() and cell.value.islower()
    ]
    assert [cell.value for cell in book["keywords"][1]][:4] == ["順位", "キーワード", "件数", "割合"]
    assert book["keywords"]["D2"].value == pytest.approx(monthly.keywords[0].rate, abs=1e-6)
    rates = book["keywords"]["D2"], book["rates"]["B2"], book["summary"]["D2"], book["trends"]["H2"]
    assert {cell.number_format for cell in rates} == {"0.0%"} and book["keywords"]["C2"].number_format == "General"
    assert ("望むこと", "駐車場", "駐車場を増やしてほしい", "要望", 36, 0.5) in [
        row[:6] for row in asked["statements"].values
    ]


def test_the_workbook_of_english_text_has_english_headers():
    assert next(workbook(overview(["The lift is slow."]))["keywords"].values)[:3] == ("rank", "keyword", "documents")
