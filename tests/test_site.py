"""The site's link check finds each kind of fault, and passes sound links."""

import runpy
from pathlib import Path

import pytest

faults = runpy.run_path(str(Path(__file__).parents[1] / ".ci" / "check_links.py"))["faults"]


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
