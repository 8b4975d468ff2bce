"""Fails if a page of a built site is too wide for a phone or not in the sidebar, or if a usual search finds nothing."""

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
QUERIES = ["Shift-JIS", "stopwords", "除外", "文字化け"]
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


def search_faults(page: Page, address: str) -> Iterator[str]:
    page.set_viewport_size({"width": 1280, "height": 800})
    for query in QUERIES:
        page.goto(f"{address}/index.html")
        page.locator("#quarto-search input").fill(query)
        found = page.locator(".aa-Item a")
        try:
            found.first.wait_for(timeout=10_000)
        except NothingAppeared:
            yield f"a search for {query} finds nothing"
        if any("source/" in link.get_attribute("href") for link in found.all()):
            yield f"a search for {query} finds source pages"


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
