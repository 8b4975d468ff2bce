"""The HTML report, in a real browser."""

import re
import shutil

import pypdfium2
import pytest

from facloc_kw import Extractor, extract
from facloc_kw.collection.survey import sample_survey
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

    def open_report(rows, *extractor, **options):
        with path.open("w", encoding="utf-8") as out:
            write_report(iter(rows), out, *extractor, **options)
        page.goto(path.as_uri())
        return page

    page.set_default_timeout(15_000)
    yield open_report
    page.close()
    assert problems == []
    assert {request.partition("#")[0] for request in requests} == {path.as_uri()}


@pytest.fixture
def survey(show):
    answers = sample_survey()
    rows = [(row["id"], result, row) for row, result in zip(answers, Extractor().fit_extract(answers), strict=True)]
    return show(rows, by="宿泊日", period="month", keep=["評価"], source="inn.csv")


def numbered(count, text="The printer {} jams."):
    return [(f"n{n}", found(text.format(n), "printer")) for n in range(1, count + 1)]


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def chart(page, selector="#chart"):
    return dict(zip(texts(page, f"{selector} .name"), texts(page, f"{selector} .count"), strict=True))


def focused(page):
    return page.evaluate("document.activeElement.closest('article')?.querySelector('.id').textContent")


def printed(page):
    return "".join(sheet.get_textpage().get_text_range() for sheet in pypdfium2.PdfDocument(page.pdf()))


def test_it_opens_on_the_overview_in_the_language_of_the_text(survey):
    assert survey.get_attribute("html", "lang") == "ja" and survey.title() == "inn.csv – キーワードレポート"
    assert survey.evaluate("scrollY") == 0 and survey.locator("#grid").bounding_box()["y"] < 400
    assert texts(survey, "#grid thead .name") == ["2024-01", "2024-04", "2024-08"]
    assert texts(survey, "article:first-child .cells :is(dt, dd)") == ["宿泊日", "2024-01-06", "評価", "満足"]
    assert not re.search("undefined|NaN|null", survey.inner_text("body")) and survey.is_hidden("#warnings")


def test_both_languages_have_every_word(survey):
    assert survey.evaluate("Object.keys(WORDS.ja)") == survey.evaluate("Object.keys(WORDS.en)")


def test_a_keyword_gives_its_documents_and_says_why(survey):
    for name, count in list(chart(survey, "#topics").items())[:5]:
        survey.click(f"#topics >> text='{name}'")
        assert survey.locator("article:has(mark.chosen)").count() == survey.locator("article").count() == int(count)
    survey.click("#topics >> text='露天風呂'")
    assert "貸切露天風呂" in survey.inner_text("#reason") and len(texts(survey, "#reason li")) == 3
    assert 0 <= survey.locator("#matches").bounding_box()["y"] < 100


def test_a_cell_of_the_picture_gives_its_documents_by_keyboard_too(survey):
    wanted = [row["id"] for row in sample_survey() if "スキー場" in row["text"]]
    survey.click("#grid [aria-label^='スキー場, 2024-01']")
    assert texts(survey, ".id") == wanted and "「2024-01」の特徴語" in survey.inner_text("#reason")
    survey.focus("#grid [aria-label^='スキー場, 2024-01']")
    survey.keyboard.press("ArrowRight")
    survey.keyboard.press("Enter")
    assert texts(survey, ".id") == [] and survey.input_value("#group") == "2024-04"
    survey.click("#filters .chip >> nth=0")
    assert len(texts(survey, ".id")) == 24


def test_a_keyboard_reaches_the_score_and_what_a_keyword_stands_for(show):
    page = show([("1", Result([Keyword("heat pump", 0.25, [(2, 11)], [], ["pump"])], "A heat pump."))])
    page.focus("article .chip")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.wait_for_selector(".why td")
    assert texts(page, ".why td") == ["heat pump", "0.25", "1", "pump"]


def test_links_reload_and_back_keep_the_view(survey):
    def view():
        return survey.input_value("#search"), survey.input_value("#group"), texts(survey, ".id")

    views = [view()]
    survey.click("#topics >> text='駐車場'")
    views.append(view())
    survey.select_option("#group", "2024-01")
    views.append(view())
    survey.locator("#search").press_sequentially("wi-fi")
    assert view() == ("wi-fi", "2024-01", ["18"])
    link = survey.url
    survey.reload()
    assert view() == ("wi-fi", "2024-01", ["18"])
    for earlier in reversed(views):
        survey.go_back()
        assert view() == earlier
    survey.goto(link)
    assert view() == ("wi-fi", "2024-01", ["18"])
    survey.goto(link.partition("#")[0] + "#mention=%E0&group=none&keyword=__proto__&q=(")
    assert view()[2] == []


@pytest.mark.parametrize("bar", ["#chart li:nth-child(4) button", "#topics li:nth-child(4) button", "article .chip"])
def test_a_double_click_adds_one_filter(survey, bar):
    survey.locator("#explorer").evaluate("node => node.scrollIntoView()")
    name = survey.locator(bar).first.evaluate("node => node.firstChild.textContent")
    survey.dblclick(bar)
    (only,) = texts(survey, "#filters .chip")
    assert name in only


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
    assert page.text_content("#matches") == "4件中 3件"
    page.click("article .chip >> text=インク")
    assert texts(page, ".id") == ["b", "c"]
    assert chart(page) == {"プリンター": "2", "インク": "2"}
    page.click("#filters >> text=インク")
    assert len(texts(page, ".id")) == 3
    page.click("#clear")
    assert len(texts(page, ".id")) == 4


def test_search_matches_words_and_marks_them(show):
    sources = {
        "a1": "😀生成ＡＩの活用", "ai2": "He said the train aims high.", "b": "ｺﾝﾋﾟｭｰﾀ管理",
        "c": "コンピューターとスキー", "d": "Two printers, C++ and スキル, in 2010.",
    }  # fmt: skip
    page = show([(id, found(text)) for id, text in sources.items()])
    for query, ids, marks in [
        ("AI", ["a1"], ["ＡＩ"]),
        ("コンピューター", ["b", "c"], ["ｺﾝﾋﾟｭｰﾀ", "コンピューター"]),
        ("コンピューター管理", ["b"], ["ｺﾝﾋﾟｭｰﾀ管理"]),
        ("スキー", ["c"], ["スキー"]),
        ("printer　c++", ["d"], ["printers", "C++"]),
        ("print*", ["d"], ["printers"]),
        ("10", [], []),
        ("2", [], []),
        ("AI2", ["ai2"], ["ai2"]),
        ("id:c", ["c"], ["c"]),
        ("[\\", [], []),
    ]:
        page.fill("#search", query)
        assert (texts(page, ".id"), texts(page, "mark.found")) == (ids, marks), query


def test_a_match_deep_in_a_long_text_is_revealed(show):
    page = show([("1", found("Hay and more hay. " * 500 + "A needle. " + "Hay. " * 500))])
    assert "needle" not in page.text_content(".text")
    page.fill("#search", "needle")
    assert texts(page, "mark.found") == ["needle"] and len(page.text_content(".text")) < 1000


def test_the_list_says_where_it_is_and_tab_follows_it(show):
    page = show(numbered(1214))
    assert page.text_content("#shown") == "Showing 30 of 1,214"
    page.press("#more-documents", "Enter")
    page.keyboard.press("Tab")
    assert focused(page) == "n31" and page.text_content("#shown") == "Showing 60 of 1,214"
    page.click("#last")
    assert focused(page) == "n1214" and page.is_hidden("#more-documents")
    page.click("#earlier")
    assert page.text_content("#shown") == "Showing 1,155–1,214 of 1,214"
    assert texts(page, ".id") == [f"n{n}" for n in range(1155, 1215)]
    page.click("#first")
    assert texts(page, ".id")[0] == "n1"


def test_a_printout_holds_every_document_whole(show):
    page = show([*numbered(70), ("long", found("Some words. " * 200 + "Finale."))])
    paper = printed(page)
    assert all(f"printer {n} jams" in paper for n in range(1, 71)) and "Finale." in paper and "only" not in paper
    assert len(texts(page, ".id")) == 30 and [printed(page) for _ in range(3)] == [paper] * 3


def test_a_printout_that_cannot_hold_all_says_so(show):
    page = show(numbered(2100))
    page.emulate_media(media="print")
    page.wait_for_selector("text=This printout holds only documents 1–2,000 of 2,100.")
    assert page.locator("article").count() == 2000


def test_marks_follow_code_points_and_overlap(show):
    text = "😀𠮷 heat pump noise\r\n😀 heat pump"
    page = show([("1", found(text, "heat pump", "pump noise", title="𠮷 pump noise"))])
    assert texts(page, ".text") == [text]
    assert texts(page, ".text mark") == ["heat ", "pump", " noise", "heat pump"]
    assert texts(page, "h3 mark") == ["pump noise"]


def test_an_occurrence_that_ends_inside_a_word_is_marked(show):
    result = extract("人工膝関節置換術を受けた患者を調べる。", k=1, title="人工膝関節置換術後の痛み")
    result.keywords[:] = [Keyword("人工膝関節置換術", 0.5, [(0, 8)], [], [])]
    assert texts(show([("1", result)]), "h3 mark") == ["人工膝関節置換術"]
    assert result._repr_html_().count(">人工膝関節置換術</mark>") == 3


def test_markup_stays_text(show):
    markup = "</script><!--<script><b onclick=\"x\">&amp; '$data' $script \u2028."
    result = found(markup + "\ud800\0", markup, title=markup, notice=markup, language=markup)
    rows = [(markup, result, {markup: markup + "!"}), ("2", found("A cat."), {markup: None})]
    page = show(rows, by=markup, source=markup, warnings=[markup])
    page.click("#chart button")
    for selector in [".id", "article h3", ".notice", "article .chip", ".cells dt", "#warnings li"]:
        assert texts(page, selector) == [markup]
    assert texts(page, ".text") == [markup + "\ufffd\ufffd"] and markup in page.text_content("#source")
    assert texts(page, "#plain-groups button") == [markup + "!", "(blank)"]
    page.click("#plain-groups >> text=(blank)")
    assert texts(page, ".id") == ["2"] and page.locator("b").count() == 0


def test_a_long_text_unfolds_to_its_end_and_folds_again(show):
    text = "a" + "😀" * 2000 + "end"
    page = show([("1", found(text, "end"))])
    page.click("text=Show the whole text")
    assert texts(page, ".text") == [text]
    page.click("text=Fold the text")
    assert re.fullmatch("a😀+…", page.text_content(".text"))


def test_a_phone_needs_no_sideways_scrolling(survey):
    survey.set_viewport_size({"width": 360, "height": 700})
    survey.click("#topics button")
    assert survey.evaluate("document.documentElement.scrollWidth") <= 360


def test_no_documents(show):
    assert show([]).text_content("#matches") == "0 documents"


def test_ten_thousand_documents_keep_the_page_small(show):
    rows = [(str(n), found(f"all of group {n % 100}.", "all", f"group {n % 100}")) for n in range(10_000)]
    page = show([*rows, ("empty", found(""))])
    assert page.text_content("#summary") == "10,001 documents · 1 blank or unread"
    assert chart(page)["all"] == "10,000"
    assert page.locator("*").count() < 1000
    page.click("#more-chart")
    page.click("#chart >> text='group 42'")
    while page.is_visible("#more-documents"):
        page.click("#more-documents")
    assert texts(page, ".id") == [str(n) for n in range(42, 10_000, 100)]
