"""A document gives what a person sees on opening it: all of the writer's words, and nothing hidden."""

import io
from email.message import EmailMessage

import docx
import pptx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from facloc_kw.files.documents.mail import read_mail
from facloc_kw.files.documents.markdown import markdown_article
from facloc_kw.files.documents.office import read_slides, read_word
from facloc_kw.files.documents.subtitles import subtitle_article
from facloc_kw.files.documents.web_pages import html_article


def saved(document):
    document.save(file := io.BytesIO())
    return file


def mail(body, subject="Re: Battery", kind="text/plain; charset=utf-8"):
    body = body.encode() if isinstance(body, str) else body
    return read_mail(io.BytesIO(f"Subject: {subject}\nContent-Type: {kind}\n\n".encode() + body))


RULE = "━" * 12
OUTLOOK = "-----Original Message-----\nFrom: B\nSent: Monday\nTo: A\nSubject: Battery\n\n"


@pytest.mark.parametrize(
    "body",
    [
        f"ご注文ありがとうございます。\n\n{RULE}\n注文番号 2024-0401-0001\n加湿空気清浄機 1台\n{RULE}",
        f"承りました。\n\n{RULE}\n加湿器\n交換用フィルター\n電源コード\nTEL 03-1234-5678\n{RULE}",
        "Your parts.\n\n----------\n2 x drain pump\ndoor gasket $12\nshop@example.com\n----------",
        "Please ship it to:\n\nAcme Corp\nTel: 555-123-4567",
        "It failed.\n\nThanks,\nthe drain pump also rattles",
        "Thanks!\nThe pump works now.",
        "The manual is here\n\nhttps://example.com/pump",
        "Rain so far:\n>5 mm of rain fell on the roof",
        "It failed.\n\nThis email is about the confidential merger plan.",
        "資料です。\n\n冷凍設備の点検手順\nhttps://example.com/a\n冷媒漏えいの記録\nhttps://example.com/b",
    ],
    ids=range(10),
)
def test_mail_keeps_the_message(body):
    assert mail(body).text == body


@pytest.mark.parametrize(
    "signature",
    [
        "Best regards,\nJohn Smith\nSenior Account Manager\nAcme Widget Corporation\nTel: 555-123-4567\n\n"
        "This email and any attachments are confidential and intended solely for the addressee.",
        "Thanks,\n\nJo",
        "Kind regards\n\nMaria García\n\nHead of Purchasing | Example Ltd.\n\nM: +44 7700 900123",
        "Jane Roe\nExample Inc.\njane@example.com\n\nCONFIDENTIALITY NOTICE: If you are not the\n"
        "intended recipient of this message, delete it.",
        "株式会社サンプル 営業部\n佐藤 花子\n〒100-0001 東京都千代田区1-1\nTEL：03-1234-5678\n\n"
        "本メールには機密情報が含まれます。",
        "◆◇◆◇◆◇◆◇◆◇◆◇\nサンプル商事 山田\nMail: y@example.com\n◆◇◆◇◆◇◆◇◆◇◆◇",
        "Cheers,\nJo\n\nOn Monday, B <b@example.com> wrote:\n> Which model?",
    ],
    ids=range(7),
)
def test_mail_drops_the_signature(signature):
    assert mail(f"The pack swells.\n\n{signature}").text == "The pack swells."


@pytest.mark.parametrize(
    "body, kind",
    [
        (f"{OUTLOOK}> Which model?\n\nThe cordless one.", "plain"),
        (f"{OUTLOOK}The cordless one.", "plain"),
        ("-- \nJo\n\n> Which model?\n\nThe cordless one.", "plain"),
        ('<div class="gmail_quote"><blockquote class="gmail_quote">Which?</blockquote>The cordless one.</div>', "html"),
    ],
    ids=range(4),
)
def test_a_reply_below_the_quotation(body, kind):
    assert mail(body, kind=f"text/{kind}").text == "The cordless one."


def test_every_shown_part_of_a_mail_is_read_once():
    message, rich = EmailMessage(), EmailMessage()
    message["Subject"] = "Photo"
    message.set_content("See HTML.")
    rich.set_content("<p>Here is a picture.", subtype="html")
    rich.add_attachment(b"png", "image", "png", filename="a.png", disposition="inline")
    rich.add_attachment("<p>The drain pump rattles.", subtype="html", disposition="inline")
    rich.add_attachment(b"%PDF", "application", "pdf", filename="bill.pdf", disposition="inline")
    message.make_alternative()
    message.attach(rich)
    article = read_mail(io.BytesIO(message.as_bytes()))
    assert article.text == "Here is a picture.\n\nThe drain pump rattles."
    assert article.warnings == ["passed over 1 attachment: bill.pdf"]


@pytest.mark.parametrize(
    "subject",
    ["=?unknown-8bit?q?caf=C3=A9?=", "=?utf-8*en?q?caf=C3=A9?=", "=?x-odd?b?Y2Fmw6k=?=", "café"]
    + ["=?utf-8?q?caf=C3?=\n =?utf-8?q?=A9?=", "Re: =?latin1?q?caf=E9?="],
)
def test_odd_subjects(subject):
    assert mail("Open.", subject)[:2] == ("Open.", "café")


@pytest.mark.parametrize(
    "label, body, text",
    [
        ("iso-8859-1", b"The invoice doesn\x92t match", "The invoice doesn’t match"),
        ("ISO-2022-JP", b"\x1b$B|bBf-!\x1b(B", "髙台①"),
        ("euc-jp", b"\xfc\xe2\xc2\xe6\xad\xa1", "髙台①"),
        ("gb2312", "朱镕基".encode("gbk"), "朱镕基"),
        ("ks_c_5601-1987", "똠방".encode("cp949"), "똠방"),
        ("no-such-set", "点検".encode(), "点検"),
        ("utf-8; format=flowed", b"We had \nrain:\n > 5 mm\n> Was it \n> dry?", "We had rain:\n> 5 mm"),
    ],
)
def test_mail_follows_its_labels(label, body, text):
    assert mail(body, kind=f"text/plain; charset={label}").text == text


def test_a_bad_byte_in_a_mail_is_counted():
    article = mail(b"The pump \xff leaks")
    assert article.text.endswith("leaks") and article.warnings == ["passed over 1 unreadable character"]


def test_word_styles_hide_and_direct_settings_show():
    document = docx.Document()
    hidden = document.styles.add_style("Guidance", WD_STYLE_TYPE.PARAGRAPH)
    hidden.font.hidden = document.styles.add_style("Aside", WD_STYLE_TYPE.CHARACTER).font.hidden = True
    document.styles.add_style("Hint", WD_STYLE_TYPE.PARAGRAPH).base_style = hidden
    document.add_paragraph("secret ", "Hint").add_run("The pump").font.hidden = False
    document.add_paragraph("It leaks.").add_run("secret", "Aside")
    box = "<w:txbxContent><w:p><w:r><w:t>secret</w:t></w:r></w:p></w:txbxContent>"
    for xml in [
        '<w:r><w:rPr><w:vanish w:val="off"/></w:rPr><w:t>Mend it.</w:t></w:r>',
        "<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent><w:r><w:t>Click</w:t></w:r></w:sdtContent></w:sdt>",
        f'<w:r><w:drawing><wp:anchor><wp:docPr hidden="1"/>{box}</wp:anchor></w:drawing></w:r>',
        f'<w:r><w:pict><shape style="width:9pt;visibility:hidden">{box}</shape></w:pict></w:r>',
    ]:
        document.add_paragraph()._p.append(parse_xml(f"<w:p {nsdecls('w', 'wp')}>{xml}</w:p>")[0])
    assert read_word(saved(document)).text == "The pump\n\nIt leaks.\n\nMend it."


def test_slides_give_their_charts_and_no_hidden_shape_or_stale_title():
    deck, data = pptx.Presentation(), CategoryChartData()
    deck.core_properties.title = "Acme merger"
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    box = shapes.add_textbox(0, 0, 9, 9)
    box.text = "secret"
    box.element.find("*/{*}cNvPr").set("hidden", "1")
    data.categories = ["Pumps", "Fans"]
    data.add_series("Faults", [3, 4])
    data.add_series("Repairs", [1, 2])
    shapes.add_chart(XL_CHART_TYPE.PIE_EXPLODED, 0, 0, 9, 9, data)
    assert read_slides(saved(deck))[:2] == ("Faults\n\nPumps\n\nFans", "")


@pytest.mark.parametrize(
    "html, text",
    [
        ("<header><p>The boiler is recalled.</p><a href=/>Home of the firm</a></header><main>Call us.</main>", None),
        ("<div class=header><span>Acme</span><p>Recalled.</div><p>Call us today.", "Recalled.\n\nCall us today."),
        ("<main>The boiler is recalled.</main><section>Call us.</section><div id=cookie-banner>We use cookies.", None),
        ("<style>.x,#y{display:none}@media print{p{display:none}}</style><p>Call us.<p class=x>a<p id=y>b", "Call us."),
        ("<p>Call us.<p style='VISIBILITY: hidden'>a", "Call us."),
    ],
    ids=range(5),
)
def test_pages(html, text):
    article = html_article(html)
    assert article.text == (text or "The boiler is recalled.\n\nCall us.") and not article.warnings


def test_a_short_heading_in_the_header_is_the_title_or_is_named():
    page = "<header><h1>Boiler recall</h1></header><main>Call us.</main>"
    assert html_article(page)[:2] == ("Call us.", "Boiler recall")
    assert "Boiler recall" in html_article(f"<title>News</title>{page}").warnings[0]


@pytest.mark.parametrize(
    "source, text",
    [
        ("A\n{{< highlight go >}}\nfunc main() {}\n{{< /highlight >}}\nB", "A\n\nB"),
        ("A\n{% highlight c %}\nint x;\n{% endhighlight %}{% comment %}todo{% endcomment %}\nB", "A\n\nB"),
        (
            '{{< figure\n  src="a.png"\n  caption="Air flow" >}}{{% note %}}Keep it cold{{% /note %}}',
            "Air flow\n\nKeep it cold",
        ),
        ("> [!warning]- Oven heat\n> A [[Sourdough|starter]] dies. ^a1b2", "Oven heat\n\nA starter dies."),
        ("> [!NOTE]\n> See [[Notes/Rye flour#Timing]].![[a b.png|300]]", "See Rye flour, Timing."),
        ("A %% one\n\ntwo %% ==big== B[^1]\n\n[^1]: Note\n\n- [x] Done", "A big B\n\nNote\n\nDone"),
        ("```\n%%time\n```\nUp 5%% or 6%% here\n```\n%%bash\n```", "Up 5%% or 6%% here"),
        ('!!! tip "Frost"\n    Clear the coil.\n\nEnd', "Frost\n\nClear the coil.\n\nEnd"),
        ("## Ice {#ice}\nIt melts.\n{: .note}\n\nif a == b or c == d", "Ice\n\nIt melts.\n\nif a == b or c == d"),
    ],
    ids=range(9),
)
def test_markdown_gives_what_is_published(source, text):
    assert markdown_article(source).text == text


@pytest.mark.parametrize(
    "setting, tags",
    [("linux rsync", ["linux", "rsync"]), ("heat pump, ice", ["heat pump", "ice"]), ("[heat pump]", ["heat pump"])],
)
def test_tags_as_jekyll_reads_them(setting, tags):
    assert markdown_article(f"---\ntags: {setting}\n---\nText").fields == {"keywords": tags}


@pytest.mark.parametrize(
    "cues, text",
    [
        (["a b", "a b\nc d", "a b\nc d\ne f", "c d\ne f\ng", "e f\ng\nh"], "a b c d e f g h"),
        (["the heat", "the heat pump", "the heat pump\nices", "the heat pump\nices over"], "the heat pump ices over"),
        (["Alex Sample: the lease", "Robin (Sales): rent rises", "Alex Sample: Yes"], "the lease\n\nrent rises\n\nYes"),
        (["<v Alex>the lease", "<v Alex>ends", "<v Robin>Yes", "<v Alex>Yes"], "the lease ends\n\nYes\n\nYes"),
        (["田中 太郎：倉庫の契約", "佐藤: 家賃が上がる", "（鈴木）了解"], "倉庫の契約\n\n家賃が上がる\n\n了解"),
        (["- The lease\n- Rent rises", ">> NARRATOR: Later", "on"], "The lease\n\nRent rises\n\nLater on"),
        (
            ["Warning: hot oil", "at 10:30 we add", "one thing: salt"],
            "Warning: hot oil at 10:30 we add one thing: salt",
        ),
    ],
    ids=range(7),
)
def test_subtitles_give_what_is_said_once(cues, text):
    timed = "".join(f"00:{n:02}.000 --> 00:{n + 1:02}.000\n{cue}\n\n" for n, cue in enumerate(cues))
    assert subtitle_article(f"WEBVTT\n\n{timed}").text == text
