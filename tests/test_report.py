"""The HTML report, in a real browser."""

import csv
import io
import json
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pypdfium2
import pytest
from PIL import Image

from facloc_kw import Extractor, extract
from facloc_kw.cli import main
from facloc_kw.collection.survey import sample_survey
from facloc_kw.files.outputs.spreadsheets import separated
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
            write_report(rows if isinstance(rows, dict) else iter(rows), out, *extractor, **options)
        page.goto(path.as_uri())
        return page

    page.set_default_timeout(15_000)
    yield open_report
    page.close()
    assert problems == []
    assert {request.partition("#")[0] for request in requests if request[:5] != "data:"} == {path.as_uri()}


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


def sheets(page, **paper):
    return [sheet.get_textpage().get_text_range() for sheet in pypdfium2.PdfDocument(page.pdf(**paper))]


def printed(page):
    return "".join(sheets(page))


def saved(page, selector):
    with page.expect_download() as download:
        page.click(selector)
    return Path(download.value.path()).read_bytes()


def answers(*kinds):
    """Rows for each (how many, text, cells). No two texts are the same."""
    every = [(text, cells) for count, text, cells in kinds for _ in range(count)]
    return [(f"r{n}", found(f"{text} ({n})", language="en"), cells) for n, (text, cells) in enumerate(every)]


@pytest.fixture
def shops(show):
    """Parking is in 40% of the north's answers and 4% of the south's; the lift is in 4% of the north's."""
    north, south, east = ({"shop": name} for name in ("north", "south", "east"))
    kinds = [(20, "The parking is full.", north), (2, "The lift is slow.", north), (28, "The coffee is hot.", north)]
    kinds += [(2, "We found parking by the river.", south), (48, "The coffee is cold.", south)]
    return show(answers(*kinds, (10, "The garden is quiet.", east)), by="shop")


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


def test_search_reads_quotations_starts_of_words_and_accents(show):
    sources = {
        "a": "We like Open  Source tools.", "b": "The source is open.", "c": "円安が進む。",
        "d": "I don’t like printers.", "e": "Un séjour à l'HÔTEL, au cœur de la Straße.", "f": "주차장이 좁다",
        "g": "An open-source cafe\u0301.",
    }  # fmt: skip
    page = show([(f"doc-{id}", found(text)) for id, text in sources.items()])
    for queries, ids, marks in [
        (['"open source"', "“open source”", "'open source'", "«open source»", '"open sou'], "ag",
         ["Open  Source", "open-source"]),
        (['"source is" open'], "b", ["source is", "open"]),
        (["「円安」", "『円安』", "＂円安＂"], "c", ["円安"]),
        (["prin", "pr", '"printer"'], "d", ["printers"]),
        (["don't", "DON’T"], "d", ["don’t"]),
        (["hotel", "hôt"], "e", ["HÔTEL"]),
        (["coeur strasse"], "e", ["cœur", "Straße"]),
        (["café", "cafe"], "g", ["cafe\u0301"]),
        (["주차", "\u110c\u116e\u110e\u1161"], "f", ["주차"]),
        (['"prin"', "rinters", "주ㅊㅊ"], "", []),
    ]:  # fmt: skip
        for query in queries:
            page.fill("#search", query)
            assert (texts(page, ".id"), texts(page, "mark.found")) == ([f"doc-{id}" for id in ids], marks), query


def test_an_id_gives_its_own_document_and_offers_the_texts(show):
    rows = [
        ("7", found("The lift is slow.")),
        ("8", found("Room 7 is cold.")),
        ("9", found("")),
        ("row 12", found("Fine.")),
    ]
    page = show([*rows, ("10", found("Floors 9 and 12."))])
    for query, id in ("９", "9"), ("12", "row 12"), (" 7 ", "7"):
        page.fill("#search", query)
        assert texts(page, ".id") == [id]
    page.click("#in-texts")
    assert texts(page, ".id") == ["8"] and texts(page, "mark.found") == ["7"]


def test_a_blank_answer_is_listed_only_when_searched_for(show):
    page = show([(str(n), extract(text)) for n, text in enumerate(["駐車場が狭い。", "特になし", ""])])
    assert texts(page, ".id") == ["0"] and "2件" in page.text_content("#summary")
    page.fill("#search", "特に")
    assert texts(page, ".id") == ["1"]


def test_the_filtered_rows_download_safe_for_excel(show):
    awkward = ["=1+1", " @SUM(A1)", "+81 3", "-5", "－A1", "\tx", 'say "hi",\nthen go', "駐車場"]
    rows = [(text, found(f"{text} wanted", "wanted"), {"=note": text, "secret": "x"}) for text in awkward]
    page = show([*rows, ("other", found("Another."), {})], keep=["=note"])
    page.fill("#search", "wanted")
    expected = [["id", "text", "=note", "keywords"], *([t, f"{t} wanted", t.strip(), "wanted"] for t in awkward)]
    ours, commands = saved(page, "#csv"), separated(expected, ",")
    assert ours.startswith(b"\xef\xbb\xbf") and b'"\'=1+1"' in ours
    assert [*csv.reader(io.StringIO(ours[3:].decode()))] == [*csv.reader(io.StringIO(commands.decode()))]


@pytest.fixture
def months(show):
    """Roadworks end after four months, while a bus and a station are always there."""
    texts = [f"The {'roadworks' if month < 5 else 'garden'} annoyed us." for month in range(1, 9)]
    kinds = [
        (8, one, {"day": f"2024-{n:02}-01"})
        for n, text in enumerate(texts, 1)
        for one in (text, "A bus to the station.")
    ]
    return show(answers(*kinds), by="day", period="month")


def test_each_picture_downloads_whole_and_light_from_a_dark_phone(months):
    months.set_viewport_size({"width": 360, "height": 700})
    months.emulate_media(color_scheme="dark")
    for section in "keywords", "picture", "trends", "comparison", "map":
        svg = ElementTree.fromstring(saved(months, f"#{section} .svg"))
        words = [node.text for node in svg.iter("{http://www.w3.org/2000/svg}text")]
        assert months.text_content(f"#{section} h2") in words and "roadworks" in words, section
    image = Image.open(io.BytesIO(saved(months, "#picture .png"))).convert("RGB")
    assert image.width == 1920 and image.getpixel((2, 2)) == (255, 255, 255) and len(set(image.tobytes())) > 100


def test_markup_stays_text_in_a_downloaded_picture(show):
    label = "</text><script>&\x01"
    page = show(answers((3, "A cat.", {"g": label}), (3, "A dog.", {"g": "b"})), by="g")
    svg = ElementTree.fromstring(saved(page, "#comparison .svg"))
    assert {node.tag.rpartition("}")[2] for node in svg.iter()} == {"svg", "rect", "text"}
    assert label[:-1] in svg.itertext()


def test_all_cells_are_shaded_on_one_scale(shops):
    def share(cell):
        return float(
            shops.locator(f"#grid [aria-label^='{cell}']").evaluate("n => n.style.getPropertyValue('--share')")[:-1]
        )

    assert share("lift, north") == share("parking, south") == pytest.approx(share("parking, north") / 10)


def test_two_groups_stand_side_by_side(shops):
    def row(name):
        return texts(shops, f"#pair tr:has(th :text-is('{name}')) .figures")

    assert row("parking") == ["40% (20)", "4.0% (2)"] and row("garden") == []
    shops.select_option("#right", "east")
    shops.reload()
    assert row("parking") == ["40% (20)", "0% (0)"] and row("garden") == ["0% (0)", "100% (10)"]
    shops.click("#pair [aria-label^='garden, east']")
    assert len(texts(shops, ".id")) == 10 and shops.input_value("#right") == "east"


def test_a_chosen_group_gives_its_own_rate_and_typical_documents(shops):
    shops.click("#topics >> text='parking'")
    assert "Mentioned in 22 documents (20%)" in shops.inner_text("#reason")
    shops.select_option("#group", "south")
    assert "In south, mentioned in 2 of 50 documents (4.0%)" in shops.inner_text("#reason")
    assert ["river" in text for text in texts(shops, "#reason li")] == [True, True]


@pytest.fixture
def wordy(show):
    """Sixteen groups, of which the first two have twenty keywords each."""
    nouns = """apple anchor basket bridge candle castle dolphin engine forest garden hammer island jacket kitten ladder
        magnet needle orchard pencil rabbit saddle tunnel umbrella violin window walnut yacht zebra button carpet desert
        falcon glacier helmet lantern meadow napkin pepper rocket statue""".split()  # noqa: SIM905
    kinds = [(8, f"We saw the {noun}.", {"g": f"team{at // 20:02}"}) for at, noun in enumerate(nouns)]
    others = [(20, "We saw the sky.", {"g": f"team{at:02}"}) for at in range(2, 16)]
    return show(answers(*kinds, *others), by="g"), nouns


def test_a_printout_has_every_group_with_all_its_keywords_and_repeats_headings(wordy):
    page, nouns = wordy
    page.fill("#search", "r1")
    pages = sheets(page, width="210mm", height="120mm")
    listed = "".join(pages).partition("What sets each group apart")[2].partition("Two groups")[0]
    assert all(word in listed for word in [*nouns, *(f"team{at:02}" for at in range(16))])
    of_table = pages[: next(at for at, text in enumerate(pages) if "What sets each" in text)]
    of_table = of_table[next(at for at, text in enumerate(pages) if "Keywords by g" in text) :]
    assert len(of_table) > 2 and all(len(set(re.findall(r"team\d\d", text))) >= 8 for text in of_table)
    assert page.locator("#grid table").count() == 1 and page.is_visible("text=12 more >> nth=0")


def test_a_double_click_on_more_keywords_only_unfolds_them(wordy):
    page, _ = wordy
    page.dblclick("text=12 more >> nth=0")
    assert page.locator("#groups dd >> nth=0").locator(".chip").count() == 20 and "#" not in page.url


def test_back_forward_and_reload_keep_the_place_in_a_long_list(show):
    page = show(numbered(300))
    for _ in range(3):
        page.click("#more-documents")
    card = page.locator("article:has(.id:text-is('n100'))")
    card.evaluate("node => node.scrollIntoView({block: 'center'})")
    place = card.bounding_box()["y"]
    card.locator(".chip").click()
    page.click("#last")
    page.wait_for_function("() => history.state?.range[1] === 300")
    page.go_back()
    assert card.bounding_box()["y"] == pytest.approx(place, abs=1) and page.locator("article").count() == 120
    page.reload()
    assert card.bounding_box()["y"] == pytest.approx(place, abs=1)
    page.go_forward()
    assert texts(page, ".id")[-1] == "n300"


def test_the_reasons_fit_a_phone_in_english(show):
    word = "internationalisation"
    page = show([("1", Result([Keyword(word, 0.00012, [(0, 20)], [], [f"{word} framework"] * 3)], word))])
    page.set_viewport_size({"width": 320, "height": 700})
    page.click(".why summary")
    page.wait_for_selector(".why td")
    assert page.evaluate("[document.documentElement, ...document.querySelectorAll('.why *')].every(n => n.scrollWidth <= n.clientWidth || !n.clientWidth)")  # noqa: E501 # fmt: skip


def test_things_have_their_statements_and_requests_are_marked(show):
    said = ["駐車場が狭い。"] * 3 + ["駐車場を増やしてほしい。"] * 2 + ["朝食がおいしい。"]
    extractor = Extractor(5, preset="opinions")
    page = show([(n, extractor.extract(text)) for n, text in enumerate(said)], extractor)
    assert texts(page, "#topics li:first-child .chip") == ["狭い 3", "要望 増やしてほしい 2"]
    assert chart(page, "#asked") == {"駐車場を増やしてほしい": "2"}
    page.click("#topics .request")
    assert texts(page, ".id") == ["3", "4"]
    page.click("#reason >> text=狭い")
    assert texts(page, ".id") == ["0", "1", "2"]


def test_each_question_has_its_own_overview_and_documents(show):
    page = show({"Liked": answers((3, "The garden.", {})), "Disliked": answers((2, "The parking.", {}))})
    assert chart(page, "#topics") == {"garden": "3"}
    page.click("#questions >> text=Disliked")
    page.click("#topics button")
    page.reload()
    assert chart(page, "#topics") == {"parking": "2"} and page.locator("article").count() == 2
    assert saved(page, "#csv").startswith('\ufeff"id","Disliked"'.encode())
    page.go_back(), page.go_back()
    assert chart(page, "#topics") == {"garden": "3"}


def test_a_document_is_in_each_of_its_crossed_and_multi_select_groups(show):
    kinds = (2, "A fare.", {"by": ["bus", "car"], "age": 20}), (1, "A fare.", {"by": ["car"], "age": 20})
    page = show(answers(*kinds), by=["by", "age"])
    for group, count in ("bus × 20", 2), ("car × 20", 3):
        page.select_option("#group", group)
        assert page.locator("article").count() == count


def test_trends_and_the_map_lead_to_documents(months):
    months.click("#changes .falling:has-text('roadworks'):has-text('50% → 0% from 2024-05')")
    assert months.text_content("#matches") == "32 of 128 documents"
    assert texts(months, "#network line") == ["station – bus: 64 documents"]
    months.press("#network [aria-label='bus']", "Enter")
    assert months.text_content("#matches") == "64 of 128 documents"


def test_many_trends_are_folded_but_all_print(show):
    old, new = (
        "An anchor, a basket, a candle, a dolphin and an engine.",
        "A forest, a hammer, a jacket, a kitten or a magnet.",
    )
    kinds = [(8, old if month < 5 else new, {"day": f"2024-{month:02}-01"}) for month in range(1, 9)]
    page = show(answers(*kinds), by="day", period="month")
    assert page.locator("#changes button:visible").count() == 8 and printed(page).count("from 2024-05") == 10
    page.click("#more-trends")
    assert page.locator("#changes button:visible").count() == 10


def test_each_text_says_its_language_and_both_chinese_scripts_are_found(show):
    sources = [
        "这个房间很干净。",
        "這個房間很乾淨。",
        "주차장이 좁았습니다.",
        "La chambre était très propre.",
        "部屋が広い。",
    ]
    page = show([(n, extract(text)) for n, text in enumerate(sources)])
    assert page.locator(".text").evaluate_all("nodes => nodes.map(n => n.lang)") == ["zh", "zh-Hant", "ko", "fr", "ja"]
    assert page.get_attribute("#topics >> text='주차장'", "lang") == "ko" and page.get_attribute("html", "lang") == "en"
    for query in "房间", "房間":
        page.fill("#search", query)
        assert texts(page, "mark.found") == ["房间", "房間"]


def test_a_part_shows_its_heading_and_page(show):
    page = show(
        [("a.pdf#2", found("朝食の規定。", language="ja"), {"heading": "第2章", "page": 7})], keep=["heading", "page"]
    )
    assert texts(page, ".cells :is(dt, dd)") == ["見出し", "第2章", "ページ", "7"]


def test_a_tag_without_a_span_is_shown_and_filters(show):
    tagged = Result([Keyword("Python", 0.8, [], [], ["pip"])], "Install it with pip.")
    page = show([("1", tagged), ("2", found("A cat.", "cat"))])
    page.click("article .unspelled")
    assert texts(page, ".id") == ["1"] and texts(page, "article mark") == []


@pytest.fixture
def troubled(tmp_path):
    """A folder of files that cause many kinds of warning. Whatever must stay out of a report says SECRET."""
    folder = tmp_path / "SECRET client" / "in"
    folder.mkdir(parents=True)
    book = openpyxl.Workbook()
    for row in ["調査"], ["本文", "SECRET会員番号"], ["朝食がよい。", "SECRET1"], [], ["SECRETの行。", 2], [None, 3]:
        book.active.append(row)
    book.active.row_dimensions[5].hidden = True
    book.create_sheet("SECRET給与").sheet_state = "hidden"
    book["SECRET給与"].append(["本文"]), book["SECRET給与"].append(["SECRETの給与。"])
    book.save(folder / "a.xlsx")
    mail = (
        "Subject: 朝食\nContent-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/plain; charset=utf-8\n\n"
    )
    files = {
        "b.jsonl": '{"text": "駐車場が狭い。"}\n{SECRET\n{"text": [1]}\n',
        "c.csv": "SECRET1,SECRET2\n1,2\n",
        "d.txt": "",
        "e.md": "部屋が広い。\n\n```\nx",
        "f.pdf": "no",
        "g.docx": "no",
        "h.eml": mail + "朝食がよい。\n--b\nContent-Disposition: attachment; filename=SECRET.zip\n\nx\n--b--\n",
        "i.html": "<p>温泉がよい。</p><p hidden>SECRET</p><!-- SECRET -->",
        "SECRET.bin": "x",
    }
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    return folder


@pytest.mark.parametrize("command, language", [("overview", "ja"), ("extract", "en")])
def test_a_report_leaks_nothing_and_warns_in_its_own_language(troubled, tmp_path, command, language):
    if language == "en":
        (troubled / "j.jsonl").write_text('{"text": "The parking is full."}\n' * 9)
    main([command, str(troubled), "-q", "-o", str(tmp_path / "out.html")])
    page = (tmp_path / "out.html").read_text("utf-8")
    assert f'<html lang="{language}">' in page and "SECRET" not in page and tmp_path.name not in page
    data = json.loads(page.split('type="application/json">')[1].split("</script>")[0])
    messages = [*data["warnings"], *(entry["notice"] for entry in data["documents"] if "notice" in entry)]
    english = [message for message in messages if re.search("[a-z]{2} [a-z]{2}", message)]
    assert len(data["warnings"]) >= 10 and english == (messages if language == "en" else [])
