"""Text that is in a file but not in view stays out of a report, and text that only looks odd stays in."""

import io
import json
import shutil
import warnings
from email.message import EmailMessage
from pathlib import Path

import docx
import openpyxl
import pptx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from facloc_kw import read_documents
from facloc_kw.cli import main
from facloc_kw.files import kinds
from facloc_kw.files.documents.pdf import read_pdf
from facloc_kw.report.notices import translated, vetted

FIXTURES = Path(__file__).parent / "fixtures" / "office"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(path, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        documents = read_documents(path, **options)
    return [document["text"] for document in documents], [str(warning.message) for warning in caught]


def report(*arguments):
    main(["extract", *arguments, "-q", "-o", "out.html"])
    page = Path("out.html").read_text("utf-8")
    return page, json.loads(page.split('type="application/json">')[1].split("</script>")[0])["warnings"]


def concealed_xlsx():
    book = openpyxl.Workbook()
    for row in ["id", "text"], [1, "The pump rattles."], [2, "SECRET complaint"], [3, "The valve leaks."]:
        book.active.append(row)
    book.active["B3"].number_format, book.active["B4"].number_format = ";;;", "0;;;@"
    book.save("a.xlsx")
    return "a.xlsx"


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_a_cell_that_its_format_hides(kind):
    name = concealed_xlsx() if kind == "xlsx" else shutil.copy(FIXTURES / f"concealed.{kind}", f"a.{kind}")
    texts, said = read(name)
    assert texts == ["The pump rattles.", "", "The valve leaks."]
    assert "left out 1 cell hidden by a number format" in said[0] and vetted(said[0]) == said[0]
    assert read(name, include_hidden=True)[0][1] == "SECRET complaint"


def test_notes_and_parked_shapes_stay_out_of_a_report(capsys):
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "Heat pumps"
    slide.shapes.add_textbox(-50, 0, 100, 100).text = "defrost cycle"
    slide.shapes.add_textbox(-200, 0, 100, 100).text = "parked draft"
    slide.shapes.add_table(1, 1, 0, deck.slide_height + 1, 9, 9).table.cell(0, 0).text = "parked table"
    slide.notes_slide.notes_text_frame.text = "Avoid the layoffs."
    deck.save("a.pptx")
    assert read("a.pptx", include_hidden=True) == (["defrost cycle\n\nAvoid the layoffs."], [])
    page, said = report("a.pptx")
    assert "layoffs" not in page and "left out the speaker's notes of 1 slide" in said[0]
    assert "発表者ノート" in translated(said[0], "ja")
    main(["extract", "a.pptx"])
    assert "layoffs" in capsys.readouterr().out


def test_a_warning_that_the_catalogue_lacks_names_only_its_file(monkeypatch, capsys):
    def failing(source, layout):
        raise ValueError("could not convert 'SECRET' to a date")

    monkeypatch.setitem(kinds.PROSE, "docx", failing)
    Path("a.txt").write_text("The pump rattles.")
    Path("b.docx").touch()
    page, said = report("a.txt", "b.docx")
    assert "SECRET" not in page and "SECRET" in capsys.readouterr().err
    assert said == ["b.docx: there was a problem, whose description went only to standard error"]


@pytest.mark.parametrize(
    "warning",
    [
        "SECRET",
        "SECRET: SECRET",
        "a.csv: the file is empty, says SECRET",
        "a.csv: SECRET: the file is empty",
        "a.csv: the column 'n' holds no words: name the text with --text-column, such as 'SECRET'",
        "a.xlsx: the file is damaged (KeyError: 'SECRET')",
    ],
)
@pytest.mark.parametrize("language", ["en", "ja"])
def test_no_part_of_a_warning_gets_out_unvetted(warning, language):
    assert "SECRET" not in translated(vetted(warning, ["a.csv"]), language)


def test_a_warning_about_several_files_is_known():
    for name in "a.csv", "b.csv":
        Path(name).write_text("id,text\n1,\n2,The pump rattles.\n")
    assert report("a.csv", "b.csv")[1] == ["a.csv and 1 other: no text in 2 of 4 rows (column 'text')"]


def drawn(*texts, box=None):
    "The text of a page of (x, y, text, style), in points from the bottom left, and a black (x, y, width, height, z)."
    figure, saved = Figure((600 / 72, 800 / 72)), io.BytesIO()
    for x, y, text, style in texts:
        figure.text(x / 600, y / 800, text, **{"size": 10, "family": "monospace"} | style)
    if box:
        x, y, width, height, z = box
        figure.add_artist(Rectangle((x / 600, y / 800), width / 600, height / 800, color="black", zorder=z))
    figure.savefig(saved, format="pdf")
    return read_pdf(saved).text


@pytest.mark.parametrize("z", [0, 9], ids=["marked in black", "drawn over"])
def test_a_name_that_is_blacked_out(z):
    assert drawn((60, 400, "We asked Hopkins about it.", {}), box=(113, 397, 45, 13, z)) == "We asked … about it."


@pytest.mark.parametrize("colour", ["white", "red", "blue"])
def test_text_on_a_black_band_is_read(colour):
    assert drawn((60, 400, "It leaks - a lot.", {"color": colour}), box=(0, 380, 600, 50, 0)) == "It leaks - a lot."


def test_heavy_letters_are_not_black_boxes():
    heavy = {"size": 60, "weight": "bold", "family": "sans-serif"}
    assert drawn((60, 400, "Illinois Mill II", heavy), box=(0, 0, 600, 50, 0)) == "Illinois Mill II"


def test_pages_that_a_browser_printed():
    [across], [down] = (read(FIXTURES / f"printed_{way}.pdf")[0] for way in ("across", "down"))
    assert across == "SALT MARSH\n\nThe chambers show that CO2 fell in the marsh.\n\nGrades A B C D"
    assert down == "道路交通法の改正により、自転車の酒気帯び運転にも罰則が設けられた。警察署は取締りを強める。"


def test_a_list_of_places_to_call_is_no_signature():
    body = "下記のとおり説明会を開きます。\n\n東京会場 03-1234-5678\n大阪会場 06-1234-5678\n防災訓練"
    for signature in "", "\n\n山田 太郎\nTEL 03-1111-2222", "\n\n山田 太郎\n090-1111-2222":
        mail = EmailMessage()
        mail["Subject"] = "説明会"
        mail.set_content(body + signature)
        Path("a.eml").write_bytes(bytes(mail))
        assert read("a.eml")[0] == [body]


def word_run(text, settings=""):
    return f'<w:r><w:rPr>{settings}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def word_text(xml, page=""):
    document = docx.Document()
    for parent, source in (document.element.body, xml), (document.element, page):
        parent[:0] = parse_xml(f"<w:body {nsdecls('w')}>{source}</w:body>")
    document.save("a.docx")
    return read("a.docx")[0][0]


WHITE, NAVY = '<w:color w:val="FFFFFF"/>', '<w:shd w:val="clear" w:fill="000080"/>'


@pytest.mark.parametrize(
    "settings",
    [
        WHITE,
        '<w:color w:val="ffffff" w:themeColor="background1"/><w:shd w:val="clear" w:fill="auto"/>',
        '<w:highlight w:val="black"/>',
        '<w:color w:val="000080"/>' + NAVY,
        '<w:sz w:val="2"/>',
    ],
)
def test_word_text_that_cannot_be_read_leaves_a_gap(settings):
    secret = word_run("SEC", settings) + word_run("RET", settings)
    xml = f"<w:p>{word_run('東京')}{secret}{word_run('病院に行く。')}</w:p><w:p>{secret}</w:p>"
    assert word_text(xml) == "東京 … 病院に行く。"


def word_cell(table_settings, cell_settings):
    cell = f"<w:tc><w:tcPr>{cell_settings}</w:tcPr><w:p>{word_run('Pumps', WHITE)}</w:p></w:tc>"
    return f"<w:tbl><w:tblPr>{table_settings}</w:tblPr><w:tr>{cell}</w:tr></w:tbl>"


@pytest.mark.parametrize(
    "xml, page",
    [
        (f"<w:p>{word_run('Pumps', WHITE + NAVY)}</w:p>", ""),
        (f"<w:p><w:pPr>{NAVY}</w:pPr>{word_run('Pumps', WHITE)}</w:p>", ""),
        ("<w:p>" + word_run("Pumps", WHITE + '<w:highlight w:val="black"/>') + "</w:p>", ""),
        ("<w:p>" + word_run("Pumps", '<w:shd w:val="clear" w:fill="000000"/>') + "</w:p>", ""),
        (word_cell("", NAVY), ""),
        (word_cell('<w:tblStyle w:val="LightList-Accent1"/>', ""), ""),
        (f"<w:p><w:r><w:pict><w:txbxContent><w:p>{word_run('Pumps', WHITE)}</w:p></w:txbxContent></w:pict></w:r></w:p>", ""),  # noqa: E501
        (f"<w:p><w:r><w:pict/></w:r></w:p><w:p>{word_run('Pumps', WHITE)}</w:p>", ""),
        (f"<w:p>{word_run('Pumps', WHITE)}</w:p>", '<w:background w:color="000080"/>'),
    ],
    ids=["run", "paragraph", "marker", "automatic ink", "cell", "table style", "text box", "picture", "page"],
)  # fmt: skip
def test_word_text_on_a_colour_is_read(xml, page):
    assert word_text(xml, page) == "Pumps"


def mail_text(html):
    (message := EmailMessage()).set_content(f"<p>The pump leaks.</p>{html}", subtype="html")
    Path("a.eml").write_bytes(message.as_bytes())
    return read("a.eml")[0][0]


@pytest.mark.parametrize(
    "style",
    ["font-size:0", "FONT-SIZE: 1px !important", "font-size:0.0em", "opacity:0", "max-height:0px;overflow:hidden",
     "color:#FFF", "color: rgb(255, 255, 255); background: white", "color:transparent"],
)  # fmt: skip
def test_mail_that_is_styled_out_of_sight(style):
    assert mail_text(f'<div style="{style}">SECRET <b>offer</b></div>') == "The pump leaks."


@pytest.mark.parametrize(
    "html",
    [
        '<div style="font-size:0"><div style="font-size:14px">Valves</div></div>',
        '<div style="font-size:0"><div class="column">Valves</div></div>',
        '<style>p { font-size: 14px }</style><div style="font-size:0"><p>Valves</p></div>',
        '<p style="font-size:0.9em; opacity:0.5; max-height:0">Valves</p>',
        '<table><tr><td bgcolor="#000080"><p style="color:#fff">Valves</p></td></tr></table>',
        '<style>.band { background: navy }</style><p class="band" style="color:white">Valves</p>',
        '<p style="color:#fff"><span style="background:navy">Valves</span></p>',
        '<p style="color:#fff"><span style="color:#000">Valves</span></p>',
        '<p style="color:transparent; background:navy; background-clip:text">Valves</p>',
    ],
)
def test_mail_that_only_looks_hidden_is_read(html):
    assert mail_text(html) == "The pump leaks.\n\nValves"


@pytest.mark.parametrize("style, seen", [("opacity:0", True), ("color:#fff", True), ("font-size:0", False)])
def test_a_web_page_may_still_reveal_what_a_mail_cannot(style, seen):
    Path("a.html").write_text(f'<p>The pump leaks.</p><p style="{style}">Valves rust.</p>', "utf-8")
    assert ("Valves" in read("a.html")[0][0]) == seen
