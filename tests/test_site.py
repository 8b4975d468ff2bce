"""The site's checks find each kind of fault, and its maps follow the package."""

import re
import runpy
import shutil
from pathlib import Path

import pytest
import yaml
from test_imports import ORDER

ROOT = Path(__file__).parents[1]
faults = runpy.run_path(str(ROOT / ".ci" / "check_links.py"))["faults"]


@pytest.mark.parametrize(
    ("html", "fault"),
    [
        ('<a href="../#%CE%BB"></a><a href="#"></a><a href="https://example.com/gone"></a>', None),
        ('<a href="gone.html"></a>', "does not exist"),
        ('<img src="gone.png">', "does not exist"),
        ('<a href="../index.html#gone"></a>', "has no such anchor"),
        ('<script src="https://example.com/library.js"></script>', "is loaded from another host"),
    ],
)
def test_link_check(tmp_path, html, fault):
    (tmp_path / "index.html").write_text('<h2 id="λ"></h2>', encoding="utf-8")
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder" / "page.html").write_text(html, encoding="utf-8")
    assert [found.split(" ", 2)[2] for found in faults(tmp_path.resolve())] == ([fault] if fault else [])


@pytest.mark.skipif(not shutil.which("chromium"), reason="no chromium on PATH")
def test_layout_check(tmp_path):
    checks = runpy.run_path(str(ROOT / ".ci" / "check_pages.py"))
    equation = f"<math><mi>{'x' * 200}</mi></math>"
    pages = {
        f'<div style="overflow-x: auto">{equation}</div>': [],
        f'<div style="overflow-x: hidden">{equation}</div>': ["clips"],
        '<details><div style="width: 800px">folded</div></details>': ["is"],
        '<pre style="overflow-x: auto"><div style="width: 800px">wide</div></pre>': ["gives"],
        '<pre style="overflow-x: auto" class="overflows"><div style="width: 800px">wide</div></pre>': [],
        '<img src="plot.png"><img src="map.png" alt="A map">': ["has"],
    }
    with checks["opened"](tmp_path) as (page, _):
        for html, expected in pages.items():
            page.set_content(f"<main>{html}</main>")
            assert [fault.split()[0] for fault in checks["layout_faults"](page)] == expected


def test_the_sidebar_lists_the_source_in_the_order_of_the_imports():
    *_, source = yaml.safe_load((ROOT / "_quarto.yml").read_text("utf-8"))["website"]["sidebar"]["contents"]
    listed = [
        entry.get("section") or entry["text"] if isinstance(entry, dict) else Path(entry).stem
        for entry in source["contents"]
    ]
    present = {path.stem for path in (ROOT / "nbs/source").glob("[a-z]*")}
    assert listed == [name for name in ["package", *(part.strip("_") for part in ORDER)] if name in present]
    assert set(listed) == present


def test_the_contributors_map_has_every_part_in_order():
    page = (ROOT / "nbs/reference/contributing.ipynb").read_text("utf-8")
    assert re.findall(r"\[`(\w+)/?`\]", page) == ORDER
