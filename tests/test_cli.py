"""`facloc-kw extract` and `fit`, from arguments to files, messages and exit status."""

import argparse
import csv
import datetime
import errno
import inspect
import io
import json
import os
import signal
import subprocess
import sys
import tempfile
import zipfile
from functools import partial
from pathlib import Path

import openpyxl
import pytest
from wcwidth import wcswidth

from facloc_kw import Corpus, Extractor, documents
from facloc_kw.cli import main, messages, streaming
from facloc_kw.cli.inputs import add_input_options
from facloc_kw.cli.options import add_extractor_options

TEXTS = [
    "水素燃料電池の耐久試験を行った。水素燃料電池は寒冷地でも動く。",
    "",
    "The annual report covers soil erosion. Soil erosion fills half of the annual report.",
    "市立図書館は電子書籍の貸出を始めた。",
]
RUSSIAN = "Это предложение написано по-русски."
COMMAND = [sys.executable, "-m", "facloc_kw"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and links")


def save_jsonl(name, rows):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return name


def read_csv(name):
    with open(name, encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.fixture(autouse=True)
def in_folder_with_input(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_jsonl("in.jsonl", [{"id": f"00{n}", "text": text, "keywords": ["gold"]} for n, text in enumerate(TEXTS)])


def keywords(captured):
    return [[keyword["text"] for keyword in json.loads(line)["keywords"]] for line in captured.out.splitlines()]


def same_as(results, captured):
    expected = json.loads(json.dumps([result.to_dicts() for result in results]))
    return [json.loads(line)["keywords"] for line in captured.out.splitlines()] == expected


def test_jsonl_equals_the_api(run):
    captured = run("extract in.jsonl -k 3 --format jsonl")
    assert same_as(Extractor(k=3).fit_extract(TEXTS), captured) and "--no-corpus" in captured.err
    assert [json.loads(line)["id"] for line in captured.out.splitlines()] == ["000", "001", "002", "003"]
    captured = run("extract in.jsonl -k auto --max-k 2 --no-corpus --format jsonl -q")
    assert same_as(Extractor(k="auto", max_k=2).extract_many(TEXTS), captured)
    assert captured.err == "facloc-kw: warning: in.jsonl: no text in 1 of 4 rows (line 2)\n"


def test_every_extractor_option_has_a_flag():
    parser = argparse.ArgumentParser()
    add_extractor_options(parser)
    add_input_options(parser)
    assert set(inspect.signature(Extractor).parameters) <= set(vars(parser.parse_args([])))


def test_phrase_lists_from_flags_and_files(run):
    Path("stop.txt").write_bytes("Annual Report\r\n\r\n水素燃料電池\r\n".encode("cp932"))
    found = keywords(run("extract in.jsonl --format jsonl -k 2 --exclude-file stop.txt --include 寒冷地"))
    assert "寒冷地" in found[0] and "水素燃料電池" not in found[0] and "annual report" not in found[2]


def test_files_may_follow_options(run):
    Path("more.txt").write_text(TEXTS[3], "utf-8")
    lines = run("extract in.jsonl -k 2 more.txt --sample --format jsonl").out.splitlines()
    assert [json.loads(line)["id"] for line in lines[3:]] == ["003", "more.txt", "sample"]


def test_standard_input(run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TEXTS[0].encode("cp932"))))
    assert same_as([Extractor().extract(TEXTS[0])], run("extract - --format jsonl"))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("\n".join(TEXTS).encode())))
    assert same_as(Extractor().fit_extract(TEXTS), run("extract --input-format lines --format jsonl"))


def test_fit_saves_what_extract_would_count(run):
    run("fit in.jsonl -o saved.corpus")
    assert (
        run("extract in.jsonl --corpus saved.corpus --format jsonl").out == run("extract in.jsonl --format jsonl").out
    )
    run("fit --sample --corpus saved.corpus -o more.corpus")
    assert Corpus.load("more.corpus").documents == Corpus.load("saved.corpus").documents + 1


def test_table_aligns_japanese_and_hides_control_characters(run):
    save_jsonl("in.jsonl", [{"id": "一番", "text": TEXTS[0]}, {"id": "\x1b[2J", "text": TEXTS[2]}])
    table = run("extract in.jsonl -k 1").out
    last = [row[0] for row in keywords(run("extract in.jsonl -k 1 --format jsonl"))]
    starts = {
        wcswidth(line) - wcswidth(cell)
        for line, cell in zip(table.splitlines(), ["keywords", "-" * 8, *last], strict=True)
    }
    assert len(starts) == 1 and "\x1b" not in table


def test_spreadsheets_keep_every_column_and_the_gold(run):
    save_jsonl("more.jsonl", [{"text": TEXTS[3], "late": 1}])
    run("extract in.jsonl more.jsonl --no-corpus -o out.csv")
    run("extract in.jsonl more.jsonl --no-corpus -o out.xlsx")
    rows = read_csv("out.csv")
    assert Path("out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert rows[0] == ["source", "id", "text", "keywords", "late", "extracted_keywords"]
    assert rows[2] == ["in.jsonl", "001", "", '["gold"]', "", ""] and "水素燃料電池" in rows[1][-1]
    assert [[str(cell or "") for cell in row] for row in openpyxl.load_workbook("out.xlsx").active.values] == rows


def test_no_text_runs_as_a_formula(run):
    cells = ["=1+1", "+A1", "-A1", "@SUM(A1)", "\t=A1", " =A1", "＝1+1", "#N/A", "-5", "-", "+1.5e3"]
    save_jsonl("in.jsonl", [{"text": "Glaciers feed rivers.", "=A2": cell} for cell in cells])
    run("extract in.jsonl -o out.csv")
    assert [row[1] for row in read_csv("out.csv")] == ["'" + cell for cell in ["=A2", *cells[:7]]] + cells[7:]
    run("extract in.jsonl -o out.xlsx")
    column = openpyxl.load_workbook("out.xlsx").active["B"]
    assert [(cell.value, cell.data_type) for cell in column] == [(cell, "s") for cell in ["=A2", *cells]]


def test_workbook_keeps_types(run):
    rows = [("ID", "日付", "点", "本文"), ("007", datetime.datetime(2024, 4, 1), 4.5, TEXTS[0])]
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save("in.xlsx")
    run("extract in.xlsx -o out.xlsx")
    assert [row[:-1] for row in openpyxl.load_workbook("out.xlsx").active.values] == rows


@pytest.mark.parametrize("extension", ["jsonl", "json", "csv", "tsv", "xlsx", "html", "txt"])
def test_every_format_takes_awkward_text_and_no_rows(run, extension):
    save_jsonl(
        "in.jsonl",
        [{"id": 2**70, "text": "港の倉庫\0で\ud800冷凍設備を点検した😀\u2028"}, {"id": "\udc00", "text": None}],
    )
    run(f"extract in.jsonl -o out.{extension}")
    saved = Path(f"out.{extension}")
    written = (
        str(list(openpyxl.load_workbook(saved).active.values)) if extension == "xlsx" else saved.read_text("utf-8")
    )
    assert "冷凍設備" in written and str(2**70) in written
    assert "no documents" in run(f"extract {save_jsonl('none.jsonl', [])} -o out.{extension}", status=1).err


def test_broken_and_foreign_rows_keep_their_place(run):
    Path("in.csv").write_text(f"id,text\n1,{TEXTS[0]}\n2,{RUSSIAN}\n3,a,b\n4,{TEXTS[3]}\n", "utf-8")
    errors = run("extract in.csv -o out.csv", status=1).err
    assert "warning: in.csv, line 3:" in errors and "error: in.csv, line 4:" in errors
    rows = read_csv("out.csv")[1:]
    assert [bool(row[-1]) for row in rows] == [True, False, False, True] and rows[2] == ["3", "a", "b", ""]


def test_nothing_in_a_supported_language_is_a_failure(run):
    Path("in.txt").write_text(RUSSIAN, "utf-8")
    assert "no supported language" in run("extract in.txt", status=1).err


@pytest.mark.parametrize(
    "line, status, cause",
    [
        ("extract missing.txt", 1, "missing.txt: No such file"),
        ("extract in.jsonl -k 0", 2, "from 1 up, or auto"),
        ("extract in.jsonl --jobs 0", 2, "from 1 up"),
        ("extract in.jsonl --lam 2", 1, "0"),
        ("extract in.jsonl --encoding nonsense", 2, "cp932"),
        ("extract in.jsonl --preset paper --output-gain bm25", 1, "tf_idf_pi"),
        ("extract in.jsonl --representation-gain nowhere:gain", 1, "PYTHONPATH"),
        ("extract in.jsonl --corpus in.jsonl", 1, "in.jsonl"),
        ("extract in.jsonl --model in.jsonl", 1, "in.jsonl"),
        ("extract in.jsonl -o out.pdf", 1, "--format"),
        ("extract in.jsonl -o nowhere/out.csv", 1, "no folder nowhere"),
        ("extract in.jsonl -o ./in.jsonl", 1, "is an input"),
        ("extract . -o in.jsonl", 1, "is an input"),
        ("extract --sample --exclude-file in.jsonl -o in.jsonl", 1, "is an input"),
        ("fit in.jsonl -o in.jsonl", 1, "is an input"),
    ],
)
def test_failures_are_one_line_and_change_nothing(run, line, status, cause):
    before = Path("in.jsonl").read_bytes()
    errors = run(line, status=status).err
    assert cause in errors and len(errors.splitlines()) == 1
    assert os.listdir() == ["in.jsonl"] and Path("in.jsonl").read_bytes() == before


def test_a_failure_while_writing_leaves_the_old_file(run):
    save_jsonl("in.jsonl", [{"text": "Glaciers feed rivers. " * 2000}])
    Path("out.xlsx").write_text("old")
    assert "in.jsonl, line 1: an Excel cell holds" in run("extract in.jsonl -o out.xlsx", status=1).err
    assert Path("out.xlsx").read_text() == "old" and len(os.listdir()) == 2


@posix
def test_links_and_permissions(run):
    os.symlink("in.jsonl", "link.jsonl")
    assert "is an input" in run("extract in.jsonl -o link.jsonl", status=1).err
    Path("out.csv").touch(0o600)
    run("extract in.jsonl -o out.csv")
    assert Path("out.csv").stat().st_mode & 0o777 == 0o600


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(streaming, "in_batches", partial(documents.in_batches, characters=100))
    monkeypatch.setattr(streaming, "MEMORY_CHARACTERS", 2000)
    save_jsonl("in.jsonl", [{"text": text, "n": n} for n, text in enumerate(TEXTS * 15)])


@pytest.mark.parametrize("options", ["--format jsonl", "--format csv", "--format json --no-corpus"])
def test_jobs_give_identical_output(run, small_batches, options):
    assert run(f"extract in.jsonl {options} --jobs 2").out == run(f"extract in.jsonl {options}").out


def test_spooled_documents_are_tagged_once_and_leave_nothing(run, small_batches, monkeypatch):
    expected = Extractor().fit_extract(TEXTS * 15)
    sizes, tag = [], Extractor.tag
    monkeypatch.setattr(Extractor, "tag", lambda self, batch: sizes.append(len(batch)) or tag(self, batch))
    monkeypatch.setattr(tempfile, "tempdir", os.getcwd())
    monkeypatch.setattr(messages, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(messages, "LOG_SECONDS", 0)
    captured = run("extract in.jsonl --format jsonl")
    assert same_as(expected, captured) and "extracting: 60 of 60 documents" in captured.err
    assert sum(sizes) == 60 and os.listdir() == ["in.jsonl"]


@posix
@pytest.mark.parametrize("stop, status", [(None, 141), (signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_closed_pipe_and_signals_end_quietly(stop, status):
    save_jsonl("in.jsonl", [{"text": TEXTS[0]}] * 20_000)
    line = [*COMMAND, "extract", "in.jsonl", "--no-corpus", "--format", "jsonl", "-q", "--jobs", "2"]
    interruptible = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=interruptible) as process:
        for _ in range(5000):  # By then the workers have started.
            process.stdout.readline()
        if stop:
            process.send_signal(stop)
            process.stdout.read()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", status)


@pytest.mark.parametrize("line, unneeded", [("--help", "numba chardet"), ("extract --sample", "openpyxl")])
def test_slow_libraries_load_only_when_needed(line, unneeded):
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], *line.split()]
    run = subprocess.run(command, capture_output=True, check=True)
    loaded = {line.split("|")[-1].strip() for line in run.stderr.decode().splitlines()}
    assert "facloc_kw.cli" in loaded
    assert loaded.isdisjoint(f"pandas pyarrow datasets sklearn seaborn nltk ortools {unneeded}".split())


def test_version_and_help(run, monkeypatch):
    monkeypatch.setattr("importlib.metadata.version", lambda name: "1.2.3")
    assert run("--version").out == "facloc-kw 1.2.3\n"
    assert all("examples:" in run(f"{command} --help").out for command in ["", "extract", "fit"])


def test_what_is_passed_over_is_said_under_quiet_and_in_the_report(run):
    Path("in.csv").write_text(f"Survey\ntitle,text\nA,{TEXTS[0]}\n,\nB,{TEXTS[3]}\n", "utf-8")
    captured = run("extract in.csv -q")
    assert "took row 2 for the header" in captured.err and "row 5" in captured.out.splitlines()[-1]
    assert [json.loads(line)["row"] for line in run("extract in.csv --format jsonl").out.splitlines()] == [3, 5]
    run("extract in.csv -q -o out.html")
    assert "空の1行を読み飛ばしました" in Path("out.html").read_text("utf-8")


def test_json_output_has_no_infinity(run):
    Path("in.jsonl").write_text('{"id": 1e999, "text": "Ice"}\n{"id": [NaN, -Infinity], "text": "Snow"}')
    items = json.loads(run("extract in.jsonl --format json").out, parse_constant=pytest.fail)
    assert [item["id"] for item in items] == ["inf", [None, "-inf"]]


def test_the_users_workbook_comes_back(run):
    book = openpyxl.Workbook()
    sheet = book.active
    for row in [["April"], ["share", "text", "length"], [0.125, TEXTS[0], "=LEN(B3)"], [], [0.5, TEXTS[2]]]:
        sheet.append(row)
    sheet["A3"].number_format, sheet["B3"].hyperlink = "0.0%", "https://example.com/"
    sheet["D3"].number_format = sheet["F3"].number_format = "0.0"
    sheet.add_table(openpyxl.worksheet.table.Table(displayName="answers", ref="A2:C5"))
    book.create_sheet("cover").append(["2024", "Sales"])
    book.save("in.xlsx")
    expected = ["; ".join(found) for found in keywords(run("extract in.xlsx --format jsonl"))]
    run("extract in.xlsx -o out.xlsx")
    sheet = openpyxl.load_workbook("out.xlsx").active
    assert [cell.value for cell in sheet["D"]] == [None, "keywords", expected[0], None, expected[1]]
    assert (sheet["A3"].number_format, sheet["C3"].value) == ("0.0%", "=LEN(B3)")
    assert sheet["B3"].hyperlink.target == "https://example.com/"
    assert (sheet.tables["answers"].ref, sheet.tables["answers"].column_names[-1]) == ("A2:D5", "keywords")
    with zipfile.ZipFile("in.xlsx") as before, zipfile.ZipFile("out.xlsx") as after:
        changed = {name for name in before.namelist() if before.read(name) != after.read(name)}
    assert changed == {"xl/worksheets/sheet1.xml", "xl/tables/table1.xml"}
    assert "kept only from a single xlsx" in run("extract in.xlsx in.jsonl -q -o both.xlsx").err


def test_macros_that_cannot_be_kept_are_mentioned(run):
    import xlsxwriter

    Path("vbaProject.bin").write_bytes(b"macros")
    with xlsxwriter.Workbook("in.xlsm") as book:
        book.add_worksheet().write_column("A1", ["text", TEXTS[0]])
        book.add_vba_project("vbaProject.bin")
    assert "macros are not copied" in run("extract in.xlsm -q -o out.xlsx").err
    with zipfile.ZipFile("out.xlsx") as saved:
        assert b"macroEnabled" not in saved.read("[Content_Types].xml")
        assert b"vba" not in saved.read("xl/_rels/workbook.xml.rels")


def test_cells_that_excel_would_change(run):
    import pandas as pd

    pd.DataFrame({"text": ["a_x0041_b"], "born": [datetime.date(1868, 1, 3)]}).to_parquet("in.parquet")
    run("extract in.parquet -o out.xlsx")
    assert list(openpyxl.load_workbook("out.xlsx").active.values)[1][:2] == ("a_x0041_b", "1868-01-03")
    save_jsonl("in.jsonl", [{"text": "Ice", "note": "😀" * 16_384}])
    assert "an Excel cell holds" in run("extract in.jsonl -o out.xlsx", status=1).err


class WindowsPipe(io.FileIO):
    "It claims that it can seek, and once its reader has gone it raises EINVAL."

    is_closed = False

    def seekable(self):
        return True

    def tell(self):
        return 0

    def write(self, data):
        if self.is_closed:
            raise OSError(errno.EINVAL, "Invalid argument")
        return super().write(data)


def test_pipes_on_windows(monkeypatch):
    reader, writer = os.pipe()
    with open(reader, "rb") as received, WindowsPipe(writer, "w") as pipe:
        monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(pipe))
        assert main(["extract", "in.jsonl", "--format", "csv"]) == 0 and received.read(3) == b"id,"
        pipe.is_closed = True
        assert main(["extract", "in.jsonl", "--format", "csv"]) == 141


@pytest.mark.parametrize("command", ["extract", "overview"])
def test_a_report_does_not_show_the_columns_that_the_workbook_hides(command):
    book = openpyxl.Workbook()
    for row in [["text", "name", "phone", "town"], [TEXTS[0], "Jane Roe", "555-0100", "Otaru"]]:
        book.active.append(row)
    book.active.column_dimensions.group("B", "C", hidden=True)
    book.save("a.xlsx")
    assert main([command, "a.xlsx", "--keep-column", "town", "-o", "a.html"]) == 0
    page = Path("a.html").read_text("utf-8")
    assert "Otaru" in page and "Jane Roe" not in page and "555-0100" not in page
    assert main(["overview", "a.xlsx", "--by", "name", "-o", "by.html"]) == 0
    assert "Jane Roe" in Path("by.html").read_text("utf-8")
