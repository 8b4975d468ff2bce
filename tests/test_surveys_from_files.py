"""The command takes a survey as it comes, and what it writes to be passed on holds only what was asked for."""

import csv
import json
import zipfile
from pathlib import Path

import openpyxl
import pytest
from openpyxl.worksheet.table import Table

from facloc_kw.cli import streaming
from facloc_kw.documents import in_batches

LIKED = ["The lab sessions were practical.", "Good lab sessions.", "No comment", "The guest lecture was fun."]
CHANGE = ["The reading list is too long.", "", "A shorter reading list.", "The final exam was rushed."]
HEADER = ["id", "DATE", "Plan", "Travel", "email", "liked", "change"]
ABOUT = [
    ["2024-01-05", "Basic", "Bus, Train"],
    ["2024-02-05", "5.0", "Bus"],
    ["2024-04-05", "Plus", "Train"],
    ["2024-05-05", "Basic", "Bicycle"],
]
ROWS = [[f"r{n}", *ABOUT[n], f"person{n}@example.com", LIKED[n], CHANGE[n]] for n in range(4)]
BOTH = "--text-column liked --text-column change"
ADDED = ["keywords (liked)", "keywords (change)"]


def save_csv(name, rows):
    Path(name).parent.mkdir(exist_ok=True)
    with open(name, "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


@pytest.fixture(autouse=True)
def in_folder_with_survey(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_csv("a.csv", [HEADER, *ROWS])


def objects(captured):
    return [json.loads(line) for line in captured.out.splitlines()]


@pytest.mark.parametrize("options", ["", "--no-corpus"])
def test_each_question_gets_the_keywords_of_a_run_of_its_own(run, options, monkeypatch):
    alone = {q: objects(run(f"extract a.csv --text-column {q} --format jsonl {options}")) for q in HEADER[-2:]}
    monkeypatch.setattr(streaming, "in_batches", lambda documents: in_batches(documents, 1))
    both = objects(run(f"extract a.csv {BOTH} --format jsonl {options}"))
    assert [row["keywords"] for row in both] == [{q: alone[q][n]["keywords"] for q in alone} for n in range(4)]
    assert [bool(row["keywords"]["liked"]) for row in both] == [True, True, False, True]


def test_every_output_has_a_keyword_column_for_each_question(run):
    header, *rows = csv.reader(run(f"extract a.csv {BOTH} --format csv").out.splitlines())
    assert header == HEADER + ADDED and [row[:-2] for row in rows] == ROWS
    assert "lab sessions" in rows[0][-2] and "reading list" in rows[0][-1]
    assert all(name in run(f"extract a.csv {BOTH}").out for name in ADDED)
    book = workbook([HEADER, *ROWS])
    book.active.add_table(Table(displayName="answers", ref="A1:G5"))
    book.save("a.xlsx")
    for source in "a.csv", "a.xlsx":
        run(f"extract {source} {BOTH} -o out.xlsx")
        sheet = openpyxl.load_workbook("out.xlsx").active
        assert [[cell or "" for cell in row] for row in sheet.values] == [header, *rows]
    assert sheet.tables["answers"].ref == "A1:I5"
    run(f"extract a.csv {BOTH} -o out.html")
    assert all(text in Path("out.html").read_text("utf-8") for text in LIKED + CHANGE)


def test_each_question_has_an_overview(run):
    found = {item.get("question"): item for item in objects(run(f"overview a.csv {BOTH} --format jsonl"))}
    liked, change = ({keyword["text"] for keyword in found[name]["keywords"]} for name in HEADER[-2:])
    assert "lab sessions" in liked - change and "reading list" in change - liked and found["liked"]["blank"] == 1


@pytest.mark.parametrize(
    "where, expected",
    [
        ("plan=basic", [0, 3]),
        ("Plan=5", [1]),
        ("Plan=Basic --where Plan=Plus", [0, 2, 3]),
        ("Plan!=Basic", [1, 2]),
        ("Plan=Basic --where date=2024-Q2", [3]),
        ("date=2024-02", [1]),
        ("Travel=Bus --separator ,", [0, 1]),
    ],
)
def test_where(run, where, expected):
    options = f"a.csv --text-column liked --format jsonl --where {where}"
    assert [row["id"] for row in objects(run(f"extract {options}"))] == [f"r{n}" for n in expected]
    assert objects(run(f"overview {options}"))[0]["documents"] == len(expected)


@pytest.mark.parametrize(
    "options, sizes",
    [
        ("--by date --period quarter", {"2024-Q1": 2, "2024-Q2": 2}),
        ("--by Travel --separator ,", {"Bicycle": 1, "Bus": 2, "Train": 2}),
        ("--by Plan --by date --period year", {"5 × 2024": 1, "Basic × 2024": 2, "Plus × 2024": 1}),
    ],
)
def test_groups(run, options, sizes):
    _, *groups = objects(run(f"overview a.csv --text-column liked --format jsonl {options}"))
    assert {group["group"]: group["documents"] for group in groups} == sizes


def test_a_surveys_own_names_for_its_columns(run):
    header = [["Respondent ID", "Travel?", "", "Why?"], ["", "Bus", "Train", "Open-Ended Response"]]
    save_csv("m.csv", [*header, [1, "Bus", "", LIKED[0]], [2, "Bus", "Train", LIKED[1]]])
    _, *groups = objects(run("overview m.csv --by travel? --format jsonl"))
    assert {group["group"]: group["documents"] for group in groups} == {"Bus": 2, "Train": 1}


@pytest.mark.parametrize("command", ["extract", "overview"])
def test_a_report_holds_only_the_columns_asked_for(run, command):
    run(f"{command} a.csv --text-column liked -o a.html")
    assert not any(word in Path("a.html").read_text("utf-8") for word in ("example.com", "Bicycle", "final exam"))
    run(f"{command} a.csv --text-column liked --keep-column travel -o a.html")
    page = Path("a.html").read_text("utf-8")
    assert "Bicycle" in page and "example.com" not in page


def test_a_broken_row_and_a_hidden_sheet_give_nothing_away(run):
    rows = "text,email,id,town\nGood labs.,a@example.com,1,Otaru\nLate, cold,b@example.com,2,Sapporo\n"
    Path("b.csv").write_text(rows + rows.splitlines()[1])
    book = workbook([["text"], [LIKED[0]]])
    book.create_sheet("Layoffs").sheet_state = "hidden"
    book.save("b.xlsx")
    assert "Layoffs" in run("overview b.csv b.xlsx --by town -o a.html", status=1).err
    assert not any(word in Path("a.html").read_text("utf-8") for word in ("example.com", "Layoffs"))


def test_only_the_rows_with_an_answer(run):
    save_csv("b.csv", [["id", "comment"], [1, ""], [2, LIKED[0]]])
    assert [row["id"] for row in objects(run("extract b.csv --where comment!= --format jsonl"))] == ["2"]


def test_kept_columns_beside_the_keywords(run):
    line = "extract a.csv --text-column liked --keep-column Plan"
    assert objects(run(f"{line} --format jsonl"))[2]["columns"] == {"Plan": "Plus"} and "Plus" in run(line).out


@pytest.mark.parametrize(
    "output", ["overview -o o.html", "extract -o o.html", "overview -o o.json", "overview -o o.xlsx"]
)
def test_hidden_rows_are_not_passed_on(run, output):
    book = workbook([["text", "salary"], [LIKED[0], 1], ["The secret merger failed.", 2], [LIKED[1], 3]])
    book.active.row_dimensions[3].hidden = book.active.column_dimensions["B"].hidden = True
    book.save("a.xlsx")

    def written():
        if not zipfile.is_zipfile(path := output.split()[-1]):
            return Path(path).read_bytes()
        with zipfile.ZipFile(path) as archive:
            return b"".join(map(archive.read, archive.namelist()))

    assert "left out 1 hidden row and 1 hidden column" in run(f"{output} a.xlsx -q").err
    assert b"secret merger" not in written() and b"salary" not in written()
    run(f"{output} a.xlsx --include-hidden")
    assert b"secret merger" in written()
    assert len(objects(run("extract a.xlsx --format jsonl"))) == 3


def test_a_folder_of_monthly_files_gets_one_notice(run):
    for month in range(1, 13):
        save_csv(f"year/{month:02}.csv", [["id", "comment"], [1, LIKED[0]], [2, ""]])
    (notice,) = run("overview year").err.splitlines()
    assert "11 others: no text in 12 of 24 rows (column 'comment')" in notice


def test_a_question_that_was_added_later(run):
    save_csv("b.csv", [HEADER[:-1], ROWS[0][:-1]])
    captured = run(f"extract b.csv a.csv {BOTH} --format jsonl")
    assert [bool(row["keywords"]["change"]) for row in objects(captured)] == [False, True, False, True, True]
    assert "b.csv: no column is called 'change'" in captured.err


def test_json_spans_are_offsets_into_a_cell_with_entities(run):
    save_csv("e.csv", [["text"], [cell := "Hmm&hellip; the reading list is long."]])
    ((start, end),) = objects(run("extract e.csv -k 1 --format jsonl"))[0]["keywords"][0]["spans"]
    assert cell[start:end] == "reading list"


def test_parts_of_a_split_file(run):
    Path("a.txt").write_text("1.1 Pumps\nCheck the shaft seal.\f1.2 Fans\nClean the fan blades.")
    parts = objects(run("extract a.txt --split section --format jsonl"))
    assert [(p["id"], p["file"], p["heading"], p["page"]) for p in parts][1] == ("a.txt#2", "a.txt", "1.2 Fans", 2)
    assert run("extract a.txt --split page").out.split()[:4] == ["id", "page", "heading", "keywords"]


@pytest.mark.parametrize(
    "line, status, cause",
    [
        ("overview f.csv --by feedback", 1, "'feedback' groups the rows"),
        ("overview f.csv --by feedback --text-column Feedback", 1, "both the text and"),
        ("overview f.csv --text-column empty -o o.html", 1, "no text in the 2 documents"),
        ("extract f.csv --text-column empty -o o.csv", 1, "no text in the 2 documents"),
        ("extract a.csv --text-column liked --text-column chang", 1, "no column is called 'chang'"),
        ("extract a.csv --text-column liked --keep-column mail -o o.html", 1, "no column 'mail'"),
        ("extract a.csv --text-column liked --where town=Otaru", 1, "no column 'town'"),
        ("overview a.csv --text-column liked --where Plan=Gold -o o.csv", 1, "such as 'Basic'"),
        ("overview f.csv --text-column what --where day=2024-03", 1, "year first"),
        ("overview a.csv --where Plan", 2, "COLUMN=VALUE"),
        ("overview a.csv --requests --preset tags", 1, "opinions"),
        ("overview a.csv --plot map", 1, ".png"),
        ("extract a.csv -o o.png", 1, "overview"),
    ],
)
def test_a_run_that_cannot_give_what_was_asked_fails_and_writes_nothing(run, line, status, cause):
    save_csv("f.csv", [["what", "feedback", "empty", "day"], *([LIKED[n], n, "", f"3/{4 + n}/2024"] for n in (0, 1))])
    assert cause in run(line, status=status).err and not list(Path().glob("o.*"))


def test_a_picture(run):
    run("overview a.csv --text-column change -o o.svg")
    assert "<svg" in Path("o.svg").read_text("utf-8")
