"""A sheet is read as a person sees it, in every kind of workbook, and a survey's export as its service wrote it."""

import csv
import datetime
import shutil
import warnings
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from facloc_kw import read_documents
from facloc_kw.cli import main
from facloc_kw.files.outputs.spreadsheets import write_workbook
from facloc_kw.files.tables.grids import Appearance, Block, as_it_appears

FIXTURES = Path(__file__).parent / "fixtures" / "office"
SHOWN = ["The lift is slow.", "The canteen is cold.", "The roof leaks."]
TEXTS = [*SHOWN[:2], "The merger is secret.", "The layoff is secret.", SHOWN[2]]
APRIL = datetime.date(2024, 4, 1)


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(path, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        documents = read_documents(path, **options)
    return documents, "\n".join(str(warning.message) for warning in caught if warning.category is UserWarning)


def texts(path, **options):
    return [document["text"] for document in read(path, **options)[0]]


def saved(name, rows, merged=(), edit=lambda sheet: None):
    if name.endswith(".csv"):
        with open(name, "w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file).writerows(rows)
        return name
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append([cell if cell != "" else None for cell in row])
    for block in merged:
        book.active.merge_cells(block)
    edit(book.active)
    book.save(name)
    return name


def with_part(name, part, edit):
    with zipfile.ZipFile(name) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(name, "w") as archive:
        for key, text in (parts | {part: edit(parts.get(part, b"").decode())}).items():
            archive.writestr(key, text)


def hidden_xlsx():
    def edit(sheet):
        sheet.row_dimensions.group(4, 4, hidden=True)
        sheet.row_dimensions[5].height = 0.25
        sheet.column_dimensions["C"].hidden = True
        sheet.column_dimensions["D"].width = 0.01
        for cell in sheet["E"][1:]:
            cell.number_format = '[$-411]ggge"年"'

    rows = zip(["Sales", "", "Legal", "", ""], TEXTS, strict=True)
    rows = [["team", "text", "email", "salary", "date"], *([*row, "jo@example.com", 7654321, 45383] for row in rows)]
    return saved("a.xlsx", rows, ["A2:A3", "A4:A6"], edit)


def hidden_ods():
    def cell(text, more=""):
        return f'<table:table-cell office:value-type="string" {more}><text:p>{text}</text:p></table:table-cell>'

    def row(first, text, more=""):
        date = '<table:table-cell office:value-type="date" office:date-value="2024-04-01"/>'
        rest = cell("jo@example.com", 'table:number-columns-repeated="2"')
        return f"<table:table-row {more}>{first}{cell(text)}{rest}{date}</table:table-row>"

    covered, span = "<table:covered-table-cell/>", 'table:number-rows-spanned="{}"'.format
    spaces = (
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text", "style")
    )
    content = f"""<office:document-content {" ".join(spaces)}><office:automatic-styles>
    <style:style style:name="thin"><style:table-column-properties style:column-width="0in"/></style:style>
    <style:style style:name="wide"><style:table-column-properties style:column-width="0.9in"/></style:style>
    </office:automatic-styles><office:body><office:spreadsheet><table:table table:name="Sheet">
    <table:table-column table:style-name="wide" table:number-columns-repeated="2"/>
    <table:table-column table:visibility="collapse"/><table:table-column table:style-name="thin"/>
    <table:table-header-rows><table:table-row>{"".join(map(cell, ["team", "text", "email", "salary", "date"]))}</table:table-row>
    </table:table-header-rows>{row(cell("Sales", span(2)), TEXTS[0])}{row(covered, TEXTS[1])}
    {row(cell("Legal", span(3)), TEXTS[2], 'table:visibility="filter"')}
    <table:table-row-group table:display="false">{row(covered, TEXTS[3])}</table:table-row-group>{row(covered, TEXTS[4])}
    <table:table-row table:visibility="collapse" table:number-rows-repeated="1048570"><table:table-cell/></table:table-row>
    </table:table></office:spreadsheet></office:body></office:document-content>"""  # noqa: E501
    with zipfile.ZipFile(FIXTURES / "answers.ods") as old, zipfile.ZipFile("a.ods", "w") as new:
        for name in "mimetype", "META-INF/manifest.xml":
            new.writestr(name, old.read(name))
        new.writestr("content.xml", "".join(line.strip() for line in content.splitlines()))
    return "a.ods"


@pytest.mark.parametrize("make", [hidden_xlsx, hidden_ods, lambda: shutil.copy(FIXTURES / "hidden.xls", "a.xls")])
def test_hidden_and_merged_cells_and_japanese_dates(make):
    documents, said = read(name := make())
    assert [(d["text"], d["team"], d["date"], d["row"]) for d in documents] == list(
        zip(SHOWN, ["Sales", "Sales", "Legal"], [APRIL] * 3, [2, 3, 6], strict=True)
    )
    assert "example.com" not in str(documents) and "salary" not in str(documents) + said
    assert "left out 2 hidden rows and 2 hidden columns" in said
    everything, _ = read(name, include_hidden=True)
    assert [d["text"] for d in everything] == TEXTS and everything[0]["email"] == "jo@example.com"
    assert texts(shutil.copy(name, "renamed.xlsx")) == texts(shutil.copy(name, "renamed.xls")) == SHOWN


def test_ods_codes_keep_their_zeros_and_readings_are_no_text():
    ruby = "<text:ruby><text:ruby-base>箱</text:ruby-base><text:ruby-text>ハコ</text:ruby-text></text:ruby>"
    shutil.copy(FIXTURES / "answers.ods", "a.ods")
    with_part("a.ods", "content.xml", lambda xml: xml.replace("箱", ruby).replace(">8</text:p>", ">008</text:p>"))
    first, second = read("a.ods")[0]
    assert (first["text"], second["id"], second["評価"]) == ("箱が潰れていた。", "008", 4.5)


def test_a_hidden_column_is_not_taken_for_the_id_title_or_text():
    def hide(sheet):
        sheet.column_dimensions.group("A", "C", hidden=True)

    rows = [["id", "title", "text", "comment"], ["M-77", "Jane Roe", "A private note.", SHOWN[0]]]
    assert read(saved("a.xlsx", rows, edit=hide))[0] == [{"id": 1, "title": "", "text": SHOWN[0], "row": 2}]
    saved("b.xlsx", [[*row[:3], last] for row, last in zip(rows, ["town", "Otaru"], strict=True)], edit=hide)
    with pytest.raises(ValueError, match="'text' is hidden"):
        read("b.xlsx")
    assert texts("b.xlsx", text_column="text") == ["A private note."]


@pytest.mark.parametrize("format_id", [27, 28, 30, 31, 34, 36, 55, 57, 58])
def test_built_in_japanese_dates(format_id):
    saved(
        "a.xlsx", [["date", "text"], [APRIL, "Ice"]], edit=lambda sheet: setattr(sheet["A2"], "number_format", "h:mm")
    )
    with_part("a.xlsx", "xl/styles.xml", lambda xml: xml.replace('numFmtId="20"', f'numFmtId="{format_id}"'))
    assert read("a.xlsx")[0][0]["date"] == APRIL


def test_a_merged_title_is_no_header_and_a_merged_answer_counts_once():
    rows = [["April survey"], ["team", "text"], ["Sales", SHOWN[0]], ["Legal", ""], ["Shop", SHOWN[1]]]
    assert texts(saved("a.xlsx", rows, ["A1:B1", "B3:B4"])) == [SHOWN[0], "", SHOWN[1]]


def test_merged_cells_just_below_the_header_are_no_part_of_it():
    rows = [["team", "text"], ["Head office"], ["Sales", SHOWN[0]]]
    assert texts(saved("a.xlsx", rows, ["A2:B2"])) == ["", SHOWN[0]]
    rows = [["", "text"], ["Sales", SHOWN[0]], ["", SHOWN[1]]]
    assert texts(saved("b.xlsx", rows, ["A2:A3"])) == SHOWN[:2]


def test_an_answer_that_is_named_like_a_column_is_no_header():
    rows = [["Respondent ID", "Travel?", "", "Why?"], ["", "Bus", "Train", "Open-Ended Response"]]
    rows += [["a", "Bus", "Train", "No comment"], *([id, "Bus", "Train", SHOWN[0]] for id in "bcdefg")]
    assert texts(saved("a.csv", rows)) == ["No comment", *[SHOWN[0]] * 6]


def test_a_header_of_two_rows_with_merged_cells():
    rows = [["No", "評価", "", "ご意見"], ["", "部屋", "食事", ""], [1, 5, 4, "部屋が広い"], [2, 3, 2, "朝食が冷たい"]]
    documents, said = read(saved("a.xlsx", rows, ["A1:A2", "B1:C1", "D1:D2"]))
    assert documents[1] == {"id": 2, "title": "", "text": "朝食が冷たい", "評価 - 部屋": 3, "評価 - 食事": 2}
    assert len(documents) == 2 and not said


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.lists(st.integers(1, 4), min_size=1, max_size=6))
def test_every_row_of_a_merged_block_has_its_value(sizes):
    tops = [1 + sum(sizes[:n]) for n in range(len(sizes))]
    rows = [[top if offset == 0 else "stale"] for top, size in zip(tops, sizes, strict=True) for offset in range(size)]
    blocks = [Block(top, 1, top + size - 1, 1) for top, size in zip(tops, sizes, strict=True)]
    seen = [line.merged.get(0, line.cells[0]) for line in as_it_appears(rows, Appearance(merged=blocks))]
    assert seen == [top for top, size in zip(tops, sizes, strict=True) for _ in range(size)]


def test_excels_escapes_are_undone_once():
    saved("a.xlsx", [["text"], [0], [1], [2]])
    strings = ["a_x005F_x000D_b", "a_x000D_\nb", "x005F_ alone"]
    items = "".join(f"<si><t>{text}</t><rPh><t>ヨミ</t></rPh></si>" for text in strings)
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/sharedStrings"
    link = f'<Relationship Id="s" Type="{kind}" Target="s.xml"/></Relationships>'
    with_part("a.xlsx", "xl/s.xml", lambda _: f"<sst>{items}</sst>")
    with_part("a.xlsx", "xl/_rels/workbook.xml.rels", lambda xml: xml.replace("</Relationships>", link).replace(f'{kind}" Target="sharedStrings.xml', 'none" Target="none'))  # noqa: E501  # fmt: skip
    with_part("a.xlsx", "xl/worksheets/sheet1.xml", lambda xml: xml.replace('t="n"', 't="s"'))
    expected = ["a_x000D_b", "a\r\nb", "x005F_ alone"]
    assert texts("a.xlsx") == expected
    with open("b.xlsx", "wb") as out:
        write_workbook({"a": [["text"], [expected[0]], ["bell\a _x005F_"]]}, out)
    assert texts("b.xlsx") == [expected[0], "bell\a _x005F_"]


def test_entities_are_characters():
    typed = ["残念&hellip;", "fish &amp; chips &#9733;&#x2605;", "R&D; and ?a=1&copy=2 &amp;lt;"]
    saved("a.csv", [["text"], *zip(typed)])
    assert texts("a.csv") == ["残念…", "fish & chips ★★", "R&D; and ?a=1&copy=2 &lt;"]


IMPORT_IDS = [f'{{"ImportId":"{id}"}}' for id in ("startDate", "_recordId", "QID1", "QID2_TEXT")]
QUALTRICS = [["StartDate", "ResponseId", "Q1", "Q2"], ["Start Date", "Response ID", "Plan?", "Why?"], IMPORT_IDS]
JAPANESE_QUALTRICS = [QUALTRICS[0], ["開始日", "回答 ID", "プラン", "Why?"]]
MONKEY = [["Respondent ID", "Collector ID", "Plan?", "Why?"], ["", "", "Response", "Open-Ended Response"]]
JAPANESE_MONKEY = [["回答者ID", "コレクターID", "プラン", "Why?"], ["", "", "回答", "自由回答"]]


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@pytest.mark.parametrize("header", [QUALTRICS, QUALTRICS[:2], JAPANESE_QUALTRICS, MONKEY, JAPANESE_MONKEY])
def test_the_extra_header_rows_of_a_survey_are_no_answers(name, header):
    saved(name, [*header, *(["2026-03-01", f"R_{n}", "Basic", text] for n, text in enumerate(SHOWN))])
    for options in {"text_column": "why?"}, {"text_column": header[0][3], "header_row": 1}:
        documents, said = read(name, **options)
        assert [(d["id"], d["text"]) for d in documents] == list(enumerate(SHOWN, 1)) and not said
    if header in (QUALTRICS, MONKEY):
        assert texts(name) == SHOWN


@pytest.mark.parametrize(
    "rows",
    [
        [["StartDate", "text"], ["unknown", SHOWN[0]]],
        [["ResponseId", "text"], ["R_abc", SHOWN[0]]],
        [["Respondent ID", "text"], ["", SHOWN[0]]],
        [["kind", "text"], ["Response", SHOWN[0]]],
    ],
)
def test_a_first_answer_that_only_looks_like_a_header_is_kept(rows):
    assert texts(saved("a.csv", [*rows, ["7", SHOWN[1]]])) == SHOWN[:2]


def test_a_column_of_numbers_is_not_the_text():
    saved("a.csv", [["verified_reviews", "feedback"], [SHOWN[0], 1], [SHOWN[1], 0]])
    assert texts("a.csv") == SHOWN[:2]
    with pytest.raises(ValueError, match="'feedback' holds no words.*'what happened'"):
        read(saved("b.csv", [["what happened", "feedback"], [SHOWN[1] * 2, 1]]))


@pytest.mark.parametrize("name, separator", [("a.tsv", "\t"), ("a.csv", ","), ("a.csv", ";")])
def test_a_last_column_that_groups_the_rows_does_not_hide_the_separator(name, separator, capsys):
    Path(name).write_text("stars|verbatim|feedback\n1|It rattles.|0\n5|It is quiet.|1\n".replace("|", separator))
    assert main(["overview", name, "--by", "feedback"]) == 1
    assert "'feedback' groups the rows, so it is not the text" in capsys.readouterr().err
