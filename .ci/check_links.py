"""Fails if a built site has a broken internal link or anchor, or loads anything from another host."""

import sys
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from selectolax.lexbor import LexborHTMLParser


def faults(site: Path) -> Iterator[str]:
    pages = {path: LexborHTMLParser(path.read_text(encoding="utf-8")) for path in sorted(site.rglob("*.html"))}
    anchors = {path: {"", *(node.id for node in page.css("[id]"))} for path, page in pages.items()}
    if site / "index.html" not in pages:
        yield "there is no index.html"
    for path, page in pages.items():
        for node in page.css("[href], [src]"):
            address = node.attributes.get("href") or node.attributes.get("src") or ""
            url, where = urlsplit(address), f"{path.relative_to(site)}: {address}"
            if url.netloc and node.tag != "a":
                yield f"{where} is loaded from another host"
            if url.scheme or url.netloc:
                continue
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            target = target / "index.html" if target.is_dir() else target
            if not target.is_relative_to(site) or not target.is_file():
                yield f"{where} does not exist"
            elif target in anchors and unquote(url.fragment) not in anchors[target]:
                yield f"{where} has no such anchor"


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]).resolve())) or None)
