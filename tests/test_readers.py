"""Files as people save them give the same documents as clean ones, and bad ones a clear cause."""

import csv
import datetime
import io
import json
import random
import zipfile
from pathlib import Path
from types import SimpleNamespace

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from facloc_kw.files import kinds, packages
from facloc_kw.files.documents.markdown import markdown_article
from facloc_kw.files.documents.web_pages import html_article
from facloc_kw.files.kinds import list_files
from facloc_kw.files.readers import read_records, read_rows
from facloc_kw.files.tables import keyed
from facloc_kw.files.tables.columns import Layout

HEADER = ["id", "件名", "本文"]
ROWS = [
    ["007", "配送", "配送が遅く、箱が潰れていた。"],
    ["008", "電池", '電池が"すぐ"切れる, 困る;\n充電器も熱い。'],
    ["009", "", ""],
]
EXPECTED = [(id, title, text) for id, title, text in ROWS]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, content, encoding="utf-8"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content.encode(encoding) if isinstance(content, str) else content)
    return name


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def read(*paths, faults=None, warnings=None, **layout):
    warn, fault = ([] if warnings is None else warnings).append, pytest.fail if faults is None else faults.append
    listener = SimpleNamespace(note=len, warn=warn, fault=fault)
    records = read_records(list_files(paths, warn), Layout(**layout), listener)
    return [(record.id, record.document.title, record.document.text) for record in records]


def texts(*paths, **options):
    return [text for _, _, text in read(*paths, **options)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "euc_jp", "utf-16", "iso2022_jp"])
@pytest.mark.parametrize("separator, end", [(",", "\r\n"), (";", "\n"), ("\t", "\r\n"), ("|", "\n")])
def test_encodings_separators_and_line_ends(encoding, separator, end):
    assert read(save("a.csv", as_csv([HEADER, *ROWS], delimiter=separator, lineterminator=end), encoding)) == EXPECTED


@pytest.mark.parametrize(
    "text, encoding",
    [
        ("故障", "cp932"),
        ("髙橋①㈱～ ﾌﾟﾘﾝﾀ", "cp932"),
        ("配送が遅いです。", "euc_jp"),
        ("It’s a café.", "cp1252"),
        ("港の倉庫\0で冷凍設備を点検した。", "utf-8"),
    ],
)
def test_short_texts(text, encoding):
    assert texts(save("a.txt", text, encoding)) == [text]


def test_text_of_an_unknown_encoding_is_refused_until_it_is_named():
    save("a.txt", "プリンターがこわれた。", "cp932")  # Too few kinds of character for chardet to trust.
    with pytest.raises(ValueError, match="--encoding cp932"):
        read("a.txt")
    assert texts("a.txt", encoding="cp932") == ["プリンターがこわれた。"]


@pytest.mark.parametrize(
    "above",
    [
        [["顧客アンケート"], []],
        [["概要"]],
        [["概要", "", ""], ["", "", ""]],
        [["概要", "4月の調査"], ["件名", "顧客の声"]],
        [["作成日", "2024/4/1", "営業部"]],
        [["基本情報", "", "回答"]],
        [["部署", "営業部", "社外秘"]],
    ],
)
def test_rows_above_the_header(above):
    rows = [*above, HEADER, ROWS[0], [], ["", "", ""], *ROWS[1:], []]
    workbook(answers=[[None, *row] for row in rows]).save("a.xlsx")
    assert read(save("a.csv", as_csv(rows))) == read("a.xlsx") == EXPECTED


@pytest.mark.parametrize(
    "content, layout, expected",
    [
        ("id,text\n1,#N/A\n", {}, [""]),
        ("調査結果\n本文\n箱が潰れた\n", {}, ["箱が潰れた"]),
        ('text\none\n""\n\ntwo\n', {}, ["one", "", "two"]),
        ("text\rone; two; three\rfour; five; six\r", {}, ["one; two; three", "four; five; six"]),
        ("sep=;\nid;Text\n1;a, b, c\n", {}, ["a, b, c"]),
        ('id, text\n1, "a, b"\n', {}, ["a, b"]),
        (",ABSTRACT\n0,ice\n1,snow\n", {}, ["ice", "snow"]),
        ("番号,ご指摘\n1,本文\n2,図\n", {}, ["本文", "図"]),
        ("タイムスタンプ,回答者,Q3 ご意見（任意）\n2024/4/1,佐藤,高い\n", {}, ["高い"]),
        ("題\n部署,営業\n区分,ご指摘\n図,薄い\n", {"header_row": 3, "text_column": "ご指摘"}, ["薄い"]),
        ("題\nA,Ｂ\n図,薄い\n", {"text_column": "b"}, ["薄い"]),
        ("箱が潰れた\n電池が切れた\n", {"header_row": 0}, ["箱が潰れた", "電池が切れた"]),
        ('id\ttext\n1\t"Ice" melts\n2\t12" pipe\n', {}, ['"Ice" melts', '12" pipe']),
    ],
)
def test_hard_headers(content, layout, expected):
    assert texts(save("a.csv", content), **layout) == expected


@pytest.mark.parametrize(
    "content, layout, cause",
    [
        ("id,abstract,body\n1,a,b\n", {}, "'abstract' or 'body' could be the text.*'id', 'abstract', 'body'"),
        ("text,text\na,b\n", {}, "could be the text"),
        ("区分,ご指摘\n本文,文字が小さい\n図,薄い\n", {}, "The columns are '区分', 'ご指摘'"),
        ("箱が潰れた\n電池が切れた\n", {}, "--text-column"),
        ("id,keywords\n1,ice\n", {}, "--text-column"),
        ("id,text\n1,a\n", {"text_column": "note"}, "no column is called 'note'"),
        ("id,text\n1,a\n", {"id_column": "key"}, "no column is called 'key'"),
        ("title,件名,text\na,b,c\n", {}, "--title-column"),
    ],
)
def test_ambiguous_columns_are_listed(content, layout, cause):
    with pytest.raises(ValueError, match=cause):
        read(save("a.csv", content), **layout)


def test_broken_rows_keep_their_place_and_spare_the_rest():
    content = 'id,text\n1,"雨と\n雪"\n2,"open\n3,good\n4,a,b\n5\n6,"also good"\n'.encode() + b"7,\xff\n8,last\n"
    faults = []
    rows = read(save("a.csv", content), faults=faults, encoding="utf-8")
    assert [id for id, _, _ in rows] == list("12345678")
    assert [text for _, _, text in rows] == ["雨と\n雪", "", "good", "", "", "also good", "", "last"]
    assert [fault.split(":")[0] for fault in faults] == [f"a.csv, line {line}" for line in (4, 6, 7, 9)]


def test_one_bad_byte_does_not_change_the_encoding():
    faults = []
    content = as_csv([HEADER, *ROWS]).encode() + b"010,x,\xff\r\n"
    assert read(save("a.csv", content), faults=faults)[:3] == EXPECTED and len(faults) == 1


def test_broken_json_lines():
    lines = [
        '{"id": 1, "te',
        '{"id": 2, "text": "ice"}',
        "",
        "[1]",
        '{"id": 4, "text": ["a"]}',
        '{"id": 5, "text": {}}',
    ]
    faults = []
    assert texts(save("a.jsonl", "\n".join([*lines, '{"id": 6}', '{"text": 12}'])), faults=faults) == [
        "",
        "ice",
        "",
        "",
        "",
        "",
        "12",
    ]
    assert [fault.split(":")[0] for fault in faults] == [f"a.jsonl, line {line}" for line in (1, 4, 5, 6)]


def test_a_late_row_with_another_text_field_is_reported():
    faults = []
    read(save("a.jsonl", '{"text": "a"}\n' * 60 + '{"body": "b"}'), faults=faults)
    assert faults == ["a.jsonl, line 61: this row has 'body' where the others have 'text'"]


def test_records_in_every_shape():
    items = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
    by_column = {name: {str(n): item[name] for n, item in enumerate(items)} for name in HEADER}
    for data in [items, {"description": "April", "data": items}, by_column]:
        assert read(save("a.json", json.dumps(data, indent=1))) == EXPECTED
    lines = "\n".join(map(json.dumps, items))
    pq.write_table(pa.Table.from_pylist(items), "a.parquet")
    assert read(save("a.json", lines)) == read(save("a.jsonl", lines, "utf-16")) == read("a.parquet") == EXPECTED
    assert read(save("a.json", json.dumps(items[0]))) == EXPECTED[:1]
    assert read(save("a.json", '["ice", null]')) == [(1, "", "ice"), (2, "", "")]
    assert list(read_rows("a.parquet")) == items


def test_excel_cells_are_read_as_shown():
    book = workbook(answers=[["ID", "日付", "本文"], [7, datetime.datetime(2024, 4, 1), "箱_x000D_\n電池"]])
    book["answers"]["A2"].number_format = "000"
    book.save("a.xlsx")
    assert list(read_rows("a.xlsx")) == [{"ID": "007", "日付": datetime.date(2024, 4, 1), "本文": "箱\r\n電池"}]


def test_several_sheets():
    book = workbook(
        cover=[["調査"], ["2024"]], april=[["本文"], ["箱"]], may=[["本文"], ["電池"]], old=[["本文"], ["昔"]], empty=[]
    )
    book["old"].sheet_state = "hidden"
    book.save("a.xlsx")
    warnings = []
    assert read("a.xlsx", warnings=warnings) == [
        ("a.xlsx, sheet april:1", "", "箱"),
        ("a.xlsx, sheet may:1", "", "電池"),
    ]
    assert "sheet cover" in warnings[0]
    assert read("a.xlsx", sheet="old") == [(1, "", "昔")]
    with pytest.raises(ValueError, match="The sheets are 'cover', 'april'"):
        read("a.xlsx", sheet="june")


def test_folder_with_stray_files():
    for stray in [".DS_Store", "~$answers.xlsx", ".git/notes.txt", "__MACOSX/a.txt", "photo.jpg"]:
        save(f"docs/{stray}", b"\0\1\2")
    save("docs/b/二.TXT", "電池が切れた", "cp932")
    save("docs/a.md", "# Ice\n\nIt melts.")
    save("docs/a.xlsx", b"not a workbook")
    warnings, faults = [], []
    assert texts("docs", warnings=warnings, faults=faults) == ["It melts.", "電池が切れた"]
    assert "photo.jpg" in warnings[0] and len(faults) == 1 and "a.xlsx" in faults[0]


@pytest.mark.parametrize(
    "name", ["a.txt", "a.csv", "a.jsonl", "a.json", "a.html", "a.xlsx", "a.parquet", "a.pdf", "a.zip", "a"]
)
def test_binary_files_are_refused(name):
    with pytest.raises(ValueError, match=f"^{name}: .*(binary|not an xlsx|not a parquet|not a PDF)"):
        read(save(name, random.Random(0).randbytes(4000)))


def test_limits(monkeypatch):
    monkeypatch.setattr(kinds, "MAX_CHARACTERS", 10)
    monkeypatch.setattr(keyed, "MAX_LINE_CHARACTERS", 20)
    monkeypatch.setattr(packages, "MAX_UNPACKED_BYTES", 1000)
    workbook(answers=[HEADER, *ROWS]).save("a.xlsx")
    for name in [save("a.txt", "x" * 11), save("a.jsonl", "x" * 21), "a.xlsx"]:
        with pytest.raises(ValueError, match="more than the limit"):
            read(name)


def test_a_zip_that_is_no_workbook():
    with zipfile.ZipFile("a.xlsx", "w") as archive:
        archive.writestr("note.txt", "hello")
    with pytest.raises(ValueError, match="a.xlsx: the file is damaged"):
        read("a.xlsx")


@pytest.mark.parametrize(
    "html, expected",
    [
        (
            "<title>氷河</title><header><h1>サイト</h1></header><p><ruby>氷河<rt>ひょうが</rt></ruby>の後退",
            ("氷河の後退", "氷河"),
        ),
        ("<title>Site | Ice</title><main><h1>Ice</h1><p>It melts.</main><p>Subscribe", ("It melts.", "Ice")),
        ("<article><header><h1>Ice</h1></header>It melts.</article>", ("It melts.", "Ice")),
        ("<table><tr><td>電池<td>充電器</table>箱<br>配送", ("電池\n\n充電器\n\n箱\n\n配送", "")),
        ('<ul><li><a href="/">Home</a><li><a href="/a">About</a></ul><p>Ice &amp; snow', ("Ice & snow", "")),
        ('<div class="menu"><p>Our ramen has a rich broth.</div>', ("Our ramen has a rich broth.", "")),
        (
            '<div class="sidebar">Ads</div><form><p>Glaciers feed rivers.</form><!-- x --><p hidden>y',
            ("Glaciers feed rivers.", ""),
        ),
        ("<p>設定<code>x = 1</code>画面<script>var y</script>", ("設定 … 画面", "")),
        (
            "<p>港の倉庫では毎年春になると担当者が冷凍設\n備を点検する。",
            ("港の倉庫では毎年春になると担当者が冷凍設備を点検する。", ""),
        ),
        ("<div>" * 3000 + "deep", ("deep", "")),
        ("", ("", "")),
    ],
    ids=range(11),
)
def test_html(html, expected):
    assert html_article(html)[:2] == expected


def test_markdown():
    source = (
        '---\ntitle: "Ice"\ntags: [x]\n---\n## Melting\n\n![photo](a.png)\n\n|a|b|\n|-|-|\n|snow|rain|\n\n    code()\n'
    )
    assert markdown_article(source)[:2] == ("Melting\n\na\n\nb\n\nsnow\n\nrain", "Ice")
    assert markdown_article("Ice\n===\n会議資料\n議事録")[:2] == ("会議資料\n議事録", "Ice")
