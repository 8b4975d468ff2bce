"""Files that are easy to misread are read right, or the user is told."""

import json
import warnings
import zipfile
from pathlib import Path

import openpyxl
import pytest

import facloc_kw
from facloc_kw import Extractor, overview, read_documents
from facloc_kw.files import decoding


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(name, content=None, **options):
    "The documents of a file, and its warnings as one string."
    if content is not None:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        documents = read_documents(name, **options)
    return documents, "\n".join(str(warning.message) for warning in caught)


def texts(name, content=None, **options):
    documents, said = read(name, content, **options)
    return [document["text"] for document in documents], said


@pytest.mark.parametrize(
    "header, lookalike",
    [
        ("Type,Resolved,Comment", "Feedback,No,slow"),
        ("Type,,Comment", "Feedback,No,slow"),
        ("Type,2024,Comment", "Review,No,slow"),
        ("Kind,Field,Message", "Text,Title,slow"),
        ("区分,対象,ご意見", "本文,タイトル,slow"),
        ("区分,対象,Q3 ご意見（任意）", "要望,番号,slow"),
    ],
)
@pytest.mark.parametrize("at", range(3))
def test_a_row_of_data_is_never_the_header(header, lookalike, at):
    rows = ["Bug,Yes,crash", "Bug,Yes,wrong"]
    rows.insert(at, lookalike)
    assert texts("a.csv", "\n".join([header, *rows])) == ([row.split(",")[2] for row in rows], "")


def test_unknown_names_are_listed_though_a_row_looks_like_a_header():
    with pytest.raises(ValueError, match="The columns are 'Type', 'Resolved', 'Remarks'"):
        read("a.csv", "Type,Resolved,Remarks\nFeedback,No,Too slow\nBug,Yes,It crashes\n")


def test_rows_lead_back_to_the_sheet():
    documents, said = read("a.csv", 'Survey\ntitle,text\nA,"two\nlines"\n,\n\nD,last\ntitle,text\nF,joined\n,\n')
    assert [(d["id"], d["row"], d["title"]) for d in documents] == [(1, 3, "A"), (4, 6, "D"), (6, 8, "F")]
    assert "took row 2 for the header" in said and "2 empty rows (row 4, 5)" in said and "1 repeated header" in said


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.json", "a.jsonl", "a.txt", "a.md", "a.html"])
def test_an_empty_file_says_so(name):
    assert read(name, "")[1] in (f"{name}: the file is empty", f"{name}: the file has no text")


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_gold_set_numbers_its_rows_as_the_command_does():
    documents, _ = read("a.csv", "text,keywords\nIce melts.,ice\n,\nSnow falls.,snow\n")
    assert list(facloc_kw.gold_set("a.csv")["id"]) == [str(document["id"]) for document in documents] == ["1", "3"]


def test_stray_quotation_marks():
    content = 'id\ttext\n1\t"Fragile\n2\tIt died\n3\tOnly 24"\n4\t"two\nlines"\n'
    found, said = texts("a.tsv", content)
    assert found == ['"Fragile', "It died", 'Only 24"', "two\nlines"] and "line 2: a quotation mark" in said
    assert "line 2: a quotation mark" in texts("a.csv", content.replace("\t", ","))[1]
    assert texts("a.csv", 'id,text\n1,"Late\nSadly, wet"\n') == (["Late\nSadly, wet"], "")


def test_json_that_is_read_in_part():
    assert "lists inside it" in texts("a.json", '{"text": "April", "rows": [{"text": "ice"}]}')[1]
    assert (
        "'title' first comes in line 61" in texts("a.jsonl", '{"text": "a"}\n' * 60 + '{"text": "b", "title": "c"}')[1]
    )
    assert texts("a.jsonl", '{"id": 1, "text": ""}')[1] == "a.jsonl: no text in 1 of 1 row (line 1)"


def test_rows_of_units_and_totals_are_named():
    found, said = texts("a.csv", "id,text,amount\n, ,(yen)\n1,The pump leaks,3\n2,The fan rattles,4\nTotal,,7\n")
    assert found[1:3] == ["The pump leaks", "The fan rattles"] and said == "a.csv: no text in 2 of 4 rows (row 2, 5)"


def test_a_row_without_the_text_field_and_a_rival_column():
    found, said = texts("a.jsonl", '{"text": "ice"}\n{"txt": "snow"}\n{"text": null}\n')
    assert found == ["ice", "", ""]
    assert said == "a.jsonl, line 2: this row has no 'text', only 'txt'\na.jsonl: no text in 2 of 3 rows (line 2, 3)"
    assert "not from '理由'" in texts("a.csv", "回答,理由\nはい,配送が早く、梱包も丁寧だった。\n")[1]
    assert texts("a.csv", "回答,理由\nはい,配送が早く、梱包も丁寧だった。\n", text_column="回答") == (["はい"], "")


@pytest.mark.parametrize(
    "text, encoding",
    [
        ("1,ﾚｲｿﾞｳｺ ｼｭｳﾘ\n2,ﾊﾞｯﾃﾘｰ ｺｳｶﾝ\n3,ﾌﾟﾘﾝﾀｰ ﾄﾅｰ\n4,ｴｱｺﾝ ﾌｨﾙﾀｰ", "cp932"),
        ("1,The driver’s van – a “café” on wheels", "cp1252"),
        ("1,東京\n2,The heat pump failed in the night", "cp932"),
        ("1,plain\n" * 20 + "2,café\n3,冷凍設備", "utf-8"),
    ],
    ids=["half-width", "western", "few kanji", "ASCII opening"],
)
def test_encodings(text, encoding, monkeypatch):
    monkeypatch.setattr(decoding, "HEAD_BYTES", 100)
    assert texts("a.csv", f"id,text\n{text}".encode(encoding)) == ([line[2:] for line in text.split("\n")], "")


def test_a_stray_byte_costs_one_row():
    found, said = texts("a.csv", "id,text\n1,The driver’s van\n".encode() + b"2,caf\xe9 menu\n")
    assert found == ["The driver’s van", ""] and "line 3: some bytes are not valid" in said


@pytest.mark.parametrize(
    "text, encoding",
    [
        ("배터리가 너무 빨리 닳아요.", "cp949"),
        ("电池不耐用，快递太慢了。", "gbk"),
        ("電池不耐用，快遞太慢了。", "big5"),
        ("朱镕基说电池不耐用，快递太慢了，退款20€。", "gb18030"),
        ("Il a dit «\xa0l’œuvre est un été\xa0» et «\xa0œuf à côté…\xa0»", "cp1252"),
        ("„Über die Größe“ sagte er nichts – schön!", "cp1252"),
        ("¿¿¿Qué pasó??? La habitación es pequeña. ATENÇÃO: informações", "cp1252"),
        ("The pump failed in the night and nobody came to look. " * 9 + "配送が遅い", "euc_jp"),
    ],
)
def test_encodings_of_other_countries(text, encoding):
    assert texts("a.txt", text.encode(encoding)) == texts("a.txt", encoding=encoding) == ([text], "")
    assert texts("a.csv", f"id,text\r\n1,{text}\r\n".encode(encoding)) == ([text], "")


def test_jis_with_circled_digits():
    with pytest.raises(ValueError, match="iso-2022-jp"):
        read("a.txt", b"\x1b$B-!\x1b(B" + "冷凍設備を点検した。".encode("iso2022_jp"))
    assert texts("a.txt", encoding="iso-2022-jp") == (["①冷凍設備を点検した。"], "")


@pytest.mark.parametrize(
    "before",
    [
        *(
            f"Wrap it in a <{tag}> element."
            for tag in ["template", "script", "select", "textarea", "nav", "title", "code"]
        ),
        *(f"<{tag}>" for tag in ["template", "script", "style", "pre", "aside", "plaintext"]),
        "Use a <template> here.\n\n```vue\n<template></template>\n```",
        "<!-- never closed",
        "<main>part</main>",
        "".join("  " * level + "- item\n" for level in range(60)),
        ">" * 60 + " quoted",
        "---\nA rule, not front matter.\n---",
    ],
    ids=lambda before: before[:24],
)
def test_markdown_loses_nothing_that_follows(before):
    [text], said = texts("a.md", f"{before}\n\nThe *fuel cell* works.\n")
    assert text.endswith("The fuel cell works.") and not said


def test_markdown_keeps_links_but_not_its_table_of_contents():
    post = "- [One](#a)\n- [Two](#b)\n\nRead:\n\n- [Heat pumps](a.html)\n- [Fuel cells](b.html)"
    assert texts("a.md", post) == (["Read:\n\nHeat pumps\n\nFuel cells"], "")


def test_markdown_that_cannot_be_read_whole_says_so():
    assert "never closed" in texts("a.md", "Ice.\n\n```\ncode\n\nSnow.")[1] and not texts("a.md", "Ice\n```\nx\n```")[1]
    with pytest.raises(ValueError, match="nested past the limit"):
        read("a.md", ">" * 300 + " deep")


@pytest.mark.parametrize(
    "front",
    [
        "---\ntitle: Ice\ntags: [no, 3.10, 氷河]\n---",
        "\ufeff---\r\nTitle: 'Ice'\r\ntopics:\r\n  - no\r\n  - 3.10\r\nkeywords: 氷河, no\r\n---",
        "---\ntitle: Ice\ntags:\n  - name: no\n  - name: 3.10\n  - name: 氷河\n...",
        '+++\ntitle = "Ice"\nkeywords = "no、3.10、氷河"\n+++',
        '+++\ntitle = "Ice"\n[taxonomies]\ntags = ["no", "3.10", "氷河"]\n+++',
    ],
    ids=range(5),
)
def test_front_matter_is_a_title_and_keywords(front):
    expected = {"id": "a.md", "title": "Ice", "text": "It melts.", "keywords": ["no", "3.10", "氷河"]}
    assert read("a.md", f"{front}\n\nIt melts.") == ([expected], "")


def test_front_matter_that_is_not_valid_is_still_no_prose():
    [post], said = read("a.md", "---\ntitle: Ice: a history\ntags: [ice, snow]\n---\nIt melts.")
    assert (post["title"], post["text"], post["keywords"]) == ("Ice: a history", "It melts.", ["ice", "snow"])
    assert "not valid" in said


@pytest.mark.parametrize(
    "html",
    [
        '<head><title/><script src="a.js"/></head><p>Salmon</p><p>Risotto</p>',
        "<main>Salmon</main><main>Risotto</main>",
        "<main>Salmon</main><article>Risotto</article>",
        "<main></main><p>Salmon<p>Risotto",
        '<p>Salmon<ul class="menu"><li>Risotto</ul>',
        '<article><div class="header">Salmon</div><aside>Risotto</aside></article>',
        "<pre>Salmon</pre>" + "<div>" * 3000 + "<pre>Risotto</pre>",
    ],
    ids=range(7),
)
def test_pages_keep_their_prose(html):
    assert texts("a.xhtml", html) == (["Salmon\n\nRisotto"], "")


def test_a_page_that_is_mostly_passed_over_says_so():
    assert "passed over" in texts("a.html", "<main>Lunch</main><aside hidden>" + "Grilled salmon with lemon. " * 9)[1]


def test_workbook_cells_and_sheets():
    book = openpyxl.Workbook()
    for row in [["text"], ["=A3"], ["#SPILL!"], ["#CALC!"], ["a_x005F_x0041_b"], [600001]]:
        book.active.append(row)
    book.active["A6"].number_format = r"[<=999]000;[<=9999]000\-00;000\-0000"
    book.create_sheet("Feb").append(["Remarks", "Who"])
    book.create_sheet("Old").sheet_state = "hidden"
    book.save("a.xlsx")
    found, said = texts("a.xlsx")
    assert found == ["", "", "", "a_x0041_b", "060-0001"]
    assert "row 2: 'text' holds a formula with no saved value" in said
    assert (
        "Feb: passed over, because it has no text column" in said and "Old: passed over, because it is hidden" in said
    )
    with zipfile.ZipFile("a.xlsx") as usual, zipfile.ZipFile("strict.xlsx", "w") as strict:
        for name in usual.namelist():
            part = usual.read(name)
            for family in b"spreadsheetml", b"officeDocument":
                part = part.replace(b"schemas.openxmlformats.org/%s/2006" % family, b"purl.oclc.org/ooxml/" + family)
            strict.writestr(name, part)
    assert texts("strict.xlsx")[0] == found


def test_a_formula_saved_as_zero_is_no_text():
    import xlsxwriter

    with xlsxwriter.Workbook("a.xlsx") as book:
        book.add_worksheet().write_column("A1", ["text", "=B2&C2"])
    found, said = texts("a.xlsx")
    assert found == [""] and "row 2: 'text' holds a formula with no saved value" in said


def test_records_go_into_the_extractor_and_the_overview():
    read("in/april/a.txt", "The heat pump failed.")
    read("in/may/b.jsonl", json.dumps({"body": "The fuel cell works.", "folder": "mine", "stars": 5}))
    documents, said = read(Path("in"))
    assert not said and documents[0]["folder"] == "april" and documents[1]["stars"] == 5
    assert (documents[1]["folder"], documents[1]["folder (2)"]) == ("mine", "may")
    assert Extractor().fit_extract(documents) == Extractor().fit_extract([d["text"] for d in documents])
    assert set(overview(documents, by="folder").groups) == {"april", "mine"}


def test_patterns_are_expanded_for_shells_that_do_not():
    for name in "b[1].txt", "a.txt", "~$a.txt":
        read(name, name)
    assert texts("*.txt")[0] == ["a.txt", "b[1].txt"] and texts("b[1].*")[0] == ["b[1].txt"]
    with pytest.raises(FileNotFoundError):
        read("*.csv")
