"""The HTML report, in a real browser."""

import re
import shutil

import pytest
from facloc_kw.report import write_report
from facloc_kw.results import Keyword, Result

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def found(text, *phrases, title="", **fields):
    def spans(phrase, source):
        return [match.span() for match in re.finditer(re.escape(phrase), source)]

    keywords = [Keyword(phrase, 0.5, spans(phrase, text), spans(phrase, title), []) for phrase in phrases]
    return Result(keywords, text, title, **fields)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("no chromium on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report, and checks afterwards that the page logged nothing and asked for nothing else."""
    path, page, problems, requests = tmp_path / "report.html", browser.new_page(), [], []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: problems.append(message.text))
    page.on("request", lambda request: requests.append(request.url))

    def open_report(rows):
        with path.open("w", encoding="utf-8") as out:
            write_report(iter(rows), out)
        page.goto(path.as_uri())
        return page

    yield open_report
    page.close()
    assert problems == []
    assert requests == [path.as_uri()]


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def chart(page):
    return dict(zip(texts(page, "#chart .name"), texts(page, "#chart .count"), strict=True))


def test_variants_count_together_and_a_click_filters(show):
    page = show(
        [
            ("007", found("プリンターの紙詰まり", "プリンター", "紙詰まり")),
            ("b", found("ﾌﾟﾘﾝﾀとプリンタのインク", "プリンタ", "ﾌﾟﾘﾝﾀ", "インク")),
            ("c", found("プリンターのインク", "プリンター", "インク")),
            ("d", found("請求書", "請求書")),
        ]
    )
    assert chart(page) == {"プリンター": "3", "インク": "2", "紙詰まり": "1", "請求書": "1"}
    page.click("#chart >> text=プリンター")
    assert texts(page, ".id") == ["007", "b", "c"]
    assert page.text_content("#matches") == "3 of 4 documents"
    page.click("article .chip >> text=インク")
    assert texts(page, ".id") == ["b", "c"]
    assert chart(page) == {"プリンター": "2", "インク": "2"}
    page.click("#filters >> text=インク")
    assert len(texts(page, ".id")) == 3
    page.click("#clear")
    page.fill("#search", "Ｄ 請求")
    assert texts(page, ".id") == ["d"]


def test_marks_follow_code_points_and_overlap(show):
    text = "😀𠮷 heat pump noise\r\n😀 heat pump"
    page = show([("1", found(text, "heat pump", "pump noise", title="𠮷 pump noise"))])
    assert texts(page, ".text") == [text]
    assert texts(page, ".text mark") == ["heat ", "pump", " noise", "heat pump"]
    assert texts(page, "h3 mark") == ["pump noise"]


def test_markup_stays_text(show):
    markup = "</script><!--<script><b onclick=\"x\">&amp; '$data' $script \u2028"
    page = show([(markup, found(markup + "\ud800\0", markup, title=markup, notice=markup, language=markup))])
    page.click("#chart button")
    for selector in [".id", "h3", ".notice", "article .chip"]:
        assert texts(page, selector) == [markup]
    assert texts(page, ".text") == [markup + "\ufffd\ufffd"]
    assert page.locator("b").count() == 0


def test_a_long_text_unfolds_to_its_end(show):
    text = "a" + "😀" * 2000 + "end"
    page = show([("1", found(text, "end"))])
    assert re.fullmatch("a😀+…", page.text_content(".text"))
    page.click("text=Show more of the text")
    assert texts(page, ".text") == [text]


def test_no_documents(show):
    assert show([]).text_content("#matches") == "0 documents"


def test_ten_thousand_documents_keep_the_page_small(show):
    rows = [(str(n), found(f"all of group {n % 100}.", "all", f"group {n % 100}")) for n in range(10_000)]
    page = show([*rows, ("empty", found(""))])
    assert page.text_content("#summary") == "10,001 documents · 101 distinct keywords · 1 document without keywords"
    assert chart(page)["all"] == "10,000"
    assert page.locator("*").count() < 1000
    page.click("#more-chart")
    page.click("#chart >> text='group 42'")
    while page.is_visible("#more-documents"):
        page.click("#more-documents")
    assert texts(page, ".id") == [str(n) for n in range(42, 10_000, 100)]
