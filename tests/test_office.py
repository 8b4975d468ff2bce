"""PDF, Word, PowerPoint, mail and subtitles give their text and their title, and nothing else."""

import io
import textwrap
import zipfile
from email.message import EmailMessage
from pathlib import Path

import docx
import pptx
import pypdfium2
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Pt

from facloc_kw import extract, read_documents
from facloc_kw.files import packages
from facloc_kw.files.documents import pdf_pages

FIXTURES = Path(__file__).parent / "fixtures" / "office"
pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(name, content=None, **options):
    if content is not None:
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    [document] = read_documents(name, **options)
    return document["title"], document["text"]


@pytest.mark.parametrize("name", ["ja_columns", "ja_vertical", "en_columns", "ja_tiers", "ja_tiers_by_row"])
def test_text_word_and_pdf_agree(name):
    "Model-written texts, set over several pages by LibreOffice, and in three tiers by ReportLab."
    title, _, text = (FIXTURES / f"{name[:2]}.txt").read_text("utf-8").strip().partition("\n\n")
    document = docx.Document()
    document.add_heading(title, 0)
    for paragraph in text.split("\n\n"):
        document.add_paragraph(paragraph)
    document.save("a.docx")
    assert read("a.docx") == read(FIXTURES / f"{name}.pdf") == (title, text)
    assert extract(read_documents(FIXTURES / f"{name}.pdf")[0]) == extract({"text": text, "title": title})


def drawn(*pages, **metadata):
    "A PDF in which each page is a list of (x, y, size, text), measured in points from the top left."
    from matplotlib.backends.backend_pdf import PdfPages
    from matplotlib.figure import Figure

    saved = io.BytesIO()
    with PdfPages(saved, metadata=metadata) as file:
        for page in pages:
            figure = Figure((600 / 72, 800 / 72))
            for x, y, size, text in page:
                figure.text(x / 600, 1 - y / 800, text, size=size, family="monospace")
            if not page:
                figure.figimage([[0, 1], [1, 0]])
            file.savefig(figure)
    return saved.getvalue()


def column(text, x, y):
    return [(x, y + 13 * n, 10, line) for n, line in enumerate(textwrap.wrap(text, 36))]


def test_pdf_heads_that_change_with_the_chapter_and_cells():
    def page(number, chapter):
        cells = [(60, 300, 10, "Compressor"), (200, 300, 10, "refrigerant"), (200, 313, 10, "pressure")]
        head = [(60, 40, 10, f"Chapter on {chapter}"), (500, 40, 10, f"{number} / 3")]
        return [*head, *column(f"The {chapter} needs a yearly check by a trained engineer.", 60, 100), *cells]

    title, text = read("a.pdf", drawn(page(1, "pump"), page(2, "valve"), page(3, "fan"), Title="Plant manual"))
    assert title == "" and "Chapter" not in text and "/ 3" not in text
    assert text.split("\n\n")[:3] == [
        "The pump needs a yearly check by a trained engineer.",
        "Compressor",
        "refrigerant pressure",
    ]


def test_pdf_keeps_first_lines_that_only_repeat_and_short_lines():
    lines = column("Every heat pump needs a defrost cycle when the winter is cold and damp.", 60, 50)
    lists = [(60, 300, 10, "heat pump"), (60, 313, 10, "fuel cell")]
    expected = ["Every heat pump needs a defrost cycle when the winter is cold and damp.", "heat pump", "fuel cell"]
    assert read("a.pdf", drawn(lines + lists, lines + lists, Title="Microsoft Word - a.doc")) == (
        "",
        "\n\n".join(expected * 2),
    )


def test_scanned_pages_are_named():
    with pytest.warns(UserWarning, match=r"passed over 1 page \(2\) scanned"):
        assert read("a.pdf", drawn([(60, 200, 10, "Ice melts.")], [])) == ("", "Ice melts.")
    with pytest.raises(ValueError, match="a.pdf: it has only 1 page .* scanned.*OCR"):
        read("a.pdf", drawn([]))


def test_bad_files_name_their_cause_and_spare_the_rest():
    Path("in").mkdir()
    files = {
        "a.pdf": ((FIXTURES / "encrypted.pdf").read_bytes(), "encrypted"),
        "b.pdf": (drawn([(60, 200, 10, "Ice")])[:300], "damaged"),
        "c.docx": (packages.OLD_CONTAINER + bytes(600), "password"),
        "d.pptx": (b"PK\x03\x04 cut short", "damaged"),
        "e.docx": (b"", "empty"),
        "f.eml": (b"no headers here", "not a mail"),
        "g.srt": (b"no times here", "not subtitles"),
    }
    for name, (content, _) in (files | {"h.txt": (b"Ice melts.", "")}).items():
        Path("in", name).write_bytes(content)
    with pytest.warns(UserWarning) as caught:
        assert read("in") == ("", "Ice melts.")
    for warning, (name, (_, cause)) in zip(caught, files.items(), strict=True):
        assert name in str(warning.message) and cause in str(warning.message) and warning.filename == __file__


def test_slides_that_are_named_as_a_word_file():
    pptx.Presentation().save("slides.docx")
    with pytest.raises(ValueError, match="not a docx file"):
        read("slides.docx")


def test_limits(monkeypatch):
    many = pypdfium2.PdfDocument.new()
    for _ in range(pdf_pages.MAX_PAGES + 1):
        many.new_page(10, 10).close()
    many.save("a.pdf")
    with pytest.raises(ValueError, match="5,001 pages, and the limit"):
        read("a.pdf")
    monkeypatch.setattr(packages, "MAX_UNPACKED_BYTES", 1000)
    docx.Document().save("a.docx")
    pptx.Presentation().save("a.pptx")
    for name in "a.docx", "a.pptx":
        with pytest.raises(ValueError, match="unpacks to more than the limit"):
            read(name)


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


@pytest.mark.parametrize(
    "xml, expected",
    [
        (f"<w:p>{run('冷凍')}<w:ins>{run('設備')}</w:ins><w:moveFrom>{run('昔')}</w:moveFrom></w:p>", "冷凍設備"),
        (f"<w:p><w:r><w:ruby><w:rt>{run('ひょうが')}</w:rt><w:rubyBase>{run('氷河')}</w:rubyBase></w:ruby></w:r></w:p>", "氷河"),  # noqa: E501
        (f"<w:sdt><w:sdtContent><w:p><w:hyperlink>{run('form')}</w:hyperlink></w:p></w:sdtContent></w:sdt>", "form"),
        (f"<w:p>{run('out')}<w:r><w:pict><w:txbxContent><w:p>{run('box')}</w:p></w:txbxContent></w:pict></w:r>{run('side')}</w:p>", "outside\n\nbox"),  # noqa: E501
        (f"<w:p><w:r><w:rPr><w:vanish/></w:rPr><w:t>x</w:t></w:r><w:r><w:instrText>PAGE</w:instrText></w:r>{run('y')}</w:p>", "y"),  # noqa: E501
    ],
    ids=["tracked", "ruby", "form", "text box", "hidden"],
)  # fmt: skip
def test_word_text_that_is_not_in_plain_runs(xml, expected):
    document = docx.Document()
    document.element.body.insert(0, parse_xml(f"<w:body {nsdecls('w')}>{xml}</w:body>")[0])
    document.save("a.docx")
    assert read("a.docx") == ("", expected)


def test_word_titles_and_merged_cells():
    document = docx.Document()
    document.add_paragraph().add_run("点検報告").font.size = Pt(16)
    cells = document.add_table(1, 2).rows[0].cells
    cells[0].merge(cells[1]).text = "冷凍設備"
    document.save("a.docx")
    assert read("a.docx") == ("点検報告", "冷凍設備")
    document.core_properties.title = "四月の点検"
    document.save("a.docx")
    assert read("a.docx") == ("点検報告", "冷凍設備")
    document.core_properties.title = "冷凍設備"
    document.save("a.docx")
    assert read("a.docx") == ("冷凍設備", "点検報告")


def test_slides_with_groups_tables_and_a_hidden_one():
    deck = pptx.Presentation()
    first, hidden = (deck.slides.add_slide(deck.slide_layouts[5]) for _ in range(2))
    first.shapes.title.text, hidden.shapes.title.text = "Heat pumps", "Draft"
    first.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = "defrost cycle"
    first.shapes.add_table(1, 1, 0, 0, 9, 9).table.cell(0, 0).text = "compressor"
    footer = first.shapes.add_textbox(0, 0, 9, 9)
    footer.text = "Confidential"
    holder = footer.element.find("*/{*}nvPr")
    holder.append(holder.makeelement(holder.tag.replace("nvPr", "ph"), type="ftr"))
    hidden.element.set("show", "0")
    deck.save("a.pptx")
    with pytest.warns(UserWarning, match=r"1 hidden slide \(2\)"):
        assert read("a.pptx") == ("Heat pumps", "defrost cycle\n\ncompressor")


def test_strict_word_file():
    document = docx.Document()
    document.add_paragraph("Ice melts.")
    document.save("usual.docx")
    with zipfile.ZipFile("usual.docx") as usual, zipfile.ZipFile("a.docx", "w") as strict:
        for name in usual.namelist():
            part = usual.read(name)
            for family in b"wordprocessingml", b"officeDocument":
                part = part.replace(b"schemas.openxmlformats.org/%s/2006" % family, b"purl.oclc.org/ooxml/" + family)
            strict.writestr(name, part)
    assert read("a.docx") == ("", "Ice melts.")


def mail(body, subject="Re: RE: [help:12] 電池", **content):
    message = EmailMessage()
    message["Subject"], message["From"] = subject, "sato@example.com"
    message.set_content(body, **content)
    return message


@pytest.mark.parametrize(
    "rest",
    [
        "",
        "2024年4月1日(月) 10:00 サポート <help@example.com>:\n\n> 再起動してください。\n>> 電源が入りません。",
        "On Mon, 1 Apr 2024 at 10:00, Support\n<help@example.com> wrote:\n> Try a reset.",
        "-----Original Message-----\nFrom: Support\nSent: Monday\n\nTry a reset.",
        "________________________________\n差出人: サポート\n送信日時: 2024年4月1日\n件名: 電池\n\n再起動してください。",  # noqa: E501
        "From: Support\nSent: Monday\nTo: Sato\n\nTry a reset.",
        "-- \n佐藤 花子\n株式会社サンプル",
        "━━━━━━━━━━━━\n株式会社サンプル 佐藤\nTEL 03-1234-5678\n━━━━━━━━━━━━",
        "iPhoneから送信",
    ],
)
def test_quoted_mail_and_signatures_are_left_out(rest):
    assert read("a.eml", mail(f"電池が切れました。\n\n{rest}").as_bytes()) == ("電池", "電池が切れました。")


def test_mail_keeps_answers_between_quotations_and_what_is_forwarded():
    assert read("a.eml", mail("> Which?\nThe pump.\n> When?\nToday.").as_bytes())[1] == "The pump.\n\nToday."
    forwarded = "See this.\n\n---------- Forwarded message ---------\nFrom: Jane\nSubject: Pump\n\nIt leaks."
    assert read("a.eml", mail(forwarded, "Fwd: Pump").as_bytes()) == ("Pump", "See this.\n\nIt leaks.")


@pytest.mark.parametrize(
    "body",
    [
        "議題です。\n\n----------------\n1. 冷凍設備の更新\n2. 倉庫の移転\n----------------",
        "Agenda follows.\n\n--\nItem one is the heat pump.\n--\nItem two is the fuel cell.",
        "Travel plan:\n\nFrom: Tokyo\nTo: Osaka\nDate: 3 May\n\nPlease book the train.",
        "請求書は次の方法で送ります。\n経理部から送信\n倉庫でも受け取れます。",
        "ご案内です。\n\n==========\n日時 4月1日\n議題 冷凍設備の更新\n連絡先 03-1111-2222\n==========",
        "フォームから届きました。\n\n----------\nメール: s@example.com\n【お問い合わせ内容】電池の膨張\n----------",
    ],
    ids=["ruled agenda", "dashes", "itinerary", "sent from a department", "notice", "form"],
)
@pytest.mark.parametrize(
    "signature", ["", "\n\n━━━━━━━━━━\n佐藤\nTEL 03-1234-5678\n━━━━━━━━━━", "\n\n--\nJo\njo@example.com"]
)
def test_mail_keeps_what_only_looks_like_a_signature_or_a_quotation(body, signature):
    assert read("a.eml", mail(body + signature, "Plans").as_bytes())[1] == body


@pytest.mark.parametrize("subject", ["[team:123] FW: Pump", "[External] Fwd: Pump", "【社外】転送: Pump"])
def test_a_tag_in_the_subject_does_not_hide_a_forwarded_mail(subject):
    body = "See this.\n\n-----Original Message-----\nFrom: Jane\nSent: Monday\n\nIt leaks."
    assert read("a.eml", mail(body, subject).as_bytes())[1] == "See this.\n\nIt leaks."


def test_a_year_before_a_quotation_is_no_attribution():
    assert "予算案" in read("a.eml", mail("2024年度の予算案は次の通り:\n> 設備費\n以上").as_bytes())[1]


def test_a_contact_form_is_no_quotation():
    form = "フォームから届きました。\n\n差出人：佐藤\n件名：電池\n日時：4月1日\n\n電池が切れました。"
    assert read("a.eml", mail(form, "お問い合わせ").as_bytes())[1].endswith("電池が切れました。")


def test_html_mail_with_an_attachment():
    message = mail(
        '<div>It leaks.</div><div class="gmail_quote"><blockquote>Is it fine?</blockquote></div>', subtype="html"
    )
    message.add_attachment(b"%PDF", "application", "pdf", filename="invoice.pdf")
    with pytest.warns(UserWarning, match="1 attachment: invoice.pdf"):
        assert read("a.eml", message.as_bytes()) == ("電池", "It leaks.")


def test_mail_with_the_characters_that_windows_adds():
    jis = b"\x1b$B-!\x1b(B" + "点検".encode("iso2022_jp")
    head = b"Subject: =?ISO-2022-JP?B?GyRCLSFFQDghGyhC?=\nContent-Type: text/plain; charset=%s\n\n"
    assert read("a.eml", head % b"ISO-2022-JP" + jis) == ("①点検", "①点検")
    assert read("a.eml", head % b"Shift_JIS" + "髙橋①".encode("cp932"))[1] == "髙橋①"


@pytest.mark.parametrize(
    "name, content, expected",
    [
        ("a.srt", "1\r\n00:00:01,000 --> 00:00:02,000\r\n{\\an8}<i>The heat</i>\r\n2\r\n00:00:02,000 --> 00:00:03,000\r\n- pump &amp; fan [music]\r\n", "The heat pump & fan"),  # noqa: E501
        ("a.vtt", "WEBVTT\nKind: captions\n\nNOTE draft\n\nintro\n00:01.000 --> 00:02.000 line:0\n<v Jane>Ice<00:01.500><c> melts</c>\n\n00:02.000 --> 00:03.000\nIce melts\nin spring\n\n00:09.000 --> 00:10.000\nRivers rise", "Ice melts in spring\n\nRivers rise"),  # noqa: E501
        ("a.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\n今日の料理は味噌汁\n\n00:02.000 --> 00:03.000\n材料は豆腐です", "今日の料理は味噌汁、材料は豆腐です"),  # noqa: E501
    ],
    ids=range(3),
)  # fmt: skip
def test_subtitles(name, content, expected):
    assert read(name, content) == ("", expected)


def test_old_and_open_workbooks():
    for name in "answers.xls", "answers.ods":
        documents = read_documents(FIXTURES / name)
        assert [(d["id"], d["text"], d["評価"]) for d in documents] == [
            (7, "箱が潰れていた。", 2),
            (8, "電池が切れた。", 4.5),
        ]


@pytest.mark.parametrize("name", ["a.doc", "a.odt"])
def test_formats_that_are_not_read_say_how_to_convert_them(name):
    Path(name).write_bytes(b"old")
    for path in name, ".":
        with pytest.raises(ValueError, match="soffice --convert-to docx"):
            read(path)
