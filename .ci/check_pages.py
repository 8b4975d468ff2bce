"""Fails if a page of a built site is too wide for a phone or not in the sidebar, or if a search misses its page."""

import shutil
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import Page, sync_playwright
from playwright.sync_api import TimeoutError as NothingAppeared

PHONE = 390
_ENCODINGS = "howto/spreadsheet reference/cli getting_started_ja"
# Each query, and the pages that answer it. One of them must come first.
QUERIES = {
    "exclude a phrase": "howto/steering",
    "excluding phrases": "howto/steering",
    "stopwords": "howto/steering",
    "stop words": "howto/steering",
    "Shift-JIS": _ENCODINGS,
    "Shift JIS": _ENCODINGS,
    "read Shift-JIS": _ENCODINGS,
    "garbled text in Excel": _ENCODINGS,
    "read PDF": "howto/documents",
    "how do I read Word files": "howto/documents",
    "Extractor": "reference/api",
    "Extractor options": "reference/api",
    "KeywordVectorizer": "reference/api",
    "read_documents": "reference/api",
    "min_score": "reference/api",
    "add a language": "howto/new_language",
    "Korean": "howto/languages",
    "train on my own labels": "howto/training",
    "use several cores": "howto/scale",
    "install on Windows": "index",
    "blog tags": "howto/tags",
    "survey slide": "howto/slide",
    "exit status": "reference/cli",
    "Lagrangian relaxation": "tutorial/solver",
    "synony": "howto/steering",
    "glosary terms": "howto/steering",
    "除外": "getting_started_ja howto/steering",
    "語句を除外したい": "getting_started_ja howto/steering",
    "文字化け": _ENCODINGS,
    "ＣＳＶ　文字化け": _ENCODINGS,
    "PDFを読み込む": "getting_started_ja",
    "Windows インストール": "getting_started_ja",
    "アンケート 要望 スライド": "howto/slide_ja",
    "エクセル 列 指定": "getting_started_ja",
    "共起ネットワーク": "howto/slide_ja",
}
# Cut anywhere, these sentences would say something else.
SNIPPETS = {
    "PDF 読めません": "画像だけの PDF は読めません（OCR は行いません）。",
    "感情分析": "意見が好意的か否定的かの判定（感情分析）は行いません。",
    "hidden sheet named": "A hidden sheet is read only if --sheet names it.",
}
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
_OUT_OF_REACH = """() => {
  const scrolls = box => ["auto", "scroll"].includes(getComputedStyle(box).overflowX);
  const clipped = equation => {
    const right = Math.max(...[equation, ...equation.querySelectorAll("*")].map(e => e.getBoundingClientRect().right));
    let box = equation.parentElement;
    while (box.tagName != "MAIN" && !scrolls(box)) box = box.parentElement;
    const {left} = box.getBoundingClientRect();
    return right > left + (scrolls(box) ? box.scrollWidth : box.clientWidth) + 2;
  };
  return [...document.querySelectorAll("main math")].filter(clipped).map(equation => equation.textContent);
}"""

_SCROLLS_UNANNOUNCED = """async () => {
  await new Promise(drawn => requestAnimationFrame(() => requestAnimationFrame(drawn)));
  return [...document.querySelectorAll("main :is(.scrolls, .cell-output-display, pre):not(.overflows)")]
    .filter(box => box.scrollWidth > box.clientWidth + 2 && /auto|scroll/.test(getComputedStyle(box).overflowX))
    .map(box => box.textContent.trim());
}"""


class _Silent(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def opened(site: Path) -> Iterator[tuple[Page, str]]:
    "A browser's page, and the address at which the site is served. The search does not work from files."
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Silent, directory=site)) as server, sync_playwright() as driver:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=_QUIET)
        yield browser.new_page(viewport={"width": PHONE, "height": 800}), f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def layout_faults(page: Page) -> Iterator[str]:
    "What a reader on a phone could not see of the open page, with every fold open."
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    if (width := page.evaluate("document.documentElement.scrollWidth")) > PHONE:
        yield f"is {width} px wide"
    for equation in page.evaluate(_OUT_OF_REACH):
        yield f"clips the equation {equation[:40]}"
    for text in page.evaluate(_SCROLLS_UNANNOUNCED):
        yield f"gives no hint that this scrolls: {text[:40]!r}"
    for source in page.locator("main img:not([alt]), main img[alt='']").evaluate_all("all => all.map(i => i.src)"):
        if "/source/" not in source:
            yield f"has no alt text for {source.rpartition('/')[2]}"


def results_of(page: Page, query: str) -> list[tuple[str, str]]:
    "The page and the snippet of each result that the open page's search box lists, the best first."
    box, found = page.locator("#quarto-search input"), page.locator(".aa-Item a")
    box.fill("")
    found.first.wait_for(state="detached")
    box.fill(query)
    try:
        found.first.wait_for(timeout=10_000)
    except NothingAppeared:
        return []
    listed = found.evaluate_all(
        "links => links.map(a => [a.pathname, a.querySelector('.search-result-text').innerText])"
    )
    return [(path.strip("/").removesuffix(".html"), snippet) for path, snippet in listed]


def search_faults(page: Page, address: str) -> Iterator[str]:
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto(f"{address}/index.html")
    for query, answers in QUERIES.items():
        pages = [path for path, _ in results_of(page, query)]
        if not pages or pages[0] not in answers.split():
            yield f"a search for {query} finds {pages[:3] or 'nothing'}, and should start with one of: {answers}"
        if any(path.startswith("source/") for path in pages):
            yield f"a search for {query} finds source pages"
    for query, sentence in SNIPPETS.items():
        if not any(sentence in snippet for _, snippet in results_of(page, query)):
            yield f"a search for {query} does not show the whole of: {sentence}"
        if page.locator(".search-result-text").evaluate_all("all => all.some(p => p.scrollHeight > p.clientHeight)"):
            yield f"a search for {query} hides the end of a snippet"


def faults(site: Path) -> Iterator[str]:
    with opened(site) as (page, address):
        page.goto(f"{address}/index.html")
        listed = page.locator("#quarto-sidebar .sidebar-menu-container a[href]").evaluate_all("a => a.map(a => a.href)")
        for path in sorted(path.relative_to(site).as_posix() for path in site.rglob("*.html")):
            page.goto(url := f"{address}/{path}")
            if (
                times := sum(link.removesuffix("index.html") == url.removesuffix("index.html") for link in listed)
            ) != 1:
                yield f"{path} is in the sidebar {times} times"
            yield from (f"{path} {fault}" for fault in layout_faults(page))
        yield from search_faults(page, address)


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]).resolve())) or None)
