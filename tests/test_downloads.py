"""Downloads against a server on loopback: whole, cached, truncated, corrupt and unreachable."""

import hashlib
import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from facloc_kw.benchmarks import downloads
from facloc_kw.benchmarks.downloads import Source, fetch, is_at_hand


def zipped(text):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(zipfile.ZipInfo("paper.tex"), text)  # With no date, so that every worker has the same bytes.
    return data.getvalue()


WHOLE = zipped("abstract " * 100)
CHECKSUM = hashlib.sha256(WHOLE).hexdigest()
# The status, the declared length and the body of each reply.
REPLIES = {
    "/whole": (200, len(WHOLE), WHOLE),
    "/truncated": (200, len(WHOLE), WHOLE[:300]),
    "/truncated-silently": (200, None, WHOLE[:300]),
    "/corrupt": (200, len(WHOLE), WHOLE.replace(b"abstract", b"abstruct", 1)),
    "/login-page": (200, None, b"<html>Please sign in</html>"),
    "/missing": (404, 0, b""),
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        status, length, body = REPLIES[self.path]
        self.send_response(status)
        if length is not None:
            self.send_header("Content-Length", str(length))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.delenv("FACLOC_KW_DATA", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(downloads.pooch, "os_cache", lambda _: tmp_path / "cache")
    return tmp_path / "cache"


@pytest.fixture
def server(cache):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("checksum", [CHECKSUM, None])
def test_a_file_is_downloaded_once(server, checksum):
    source = Source("set/papers.zip", f"{server.url}/whole", checksum)
    assert not is_at_hand(source)
    assert fetch(source).read_bytes() == fetch(source).read_bytes() == WHOLE
    assert is_at_hand(source) and server.requests == ["/whole"]


@pytest.mark.parametrize("checksum", [CHECKSUM, None])
@pytest.mark.parametrize("path", sorted(REPLIES.keys() - {"/whole"}))
def test_a_bad_reply_leaves_no_file(server, cache, path, checksum):
    with pytest.raises(OSError, match=f"could not download {server.url}{path}"):
        fetch(Source("papers.zip", server.url + path, checksum))
    assert not [file for file in cache.rglob("*") if file.is_file()]


def test_offline_error_says_what_to_fetch_and_where_to_put_it(server, cache):
    server.shutdown()
    server.server_close()
    with pytest.raises(OSError) as error:
        fetch(Source("papers.zip", f"{server.url}/whole", CHECKSUM))
    assert all(part in str(error.value) for part in (server.url, str(cache / "papers.zip"), "FACLOC_KW_DATA"))


def test_a_damaged_cache_is_replaced(server):
    source = Source("papers.zip", f"{server.url}/whole", CHECKSUM)
    fetch(source).write_bytes(b"damaged")
    assert fetch(source).read_bytes() == WHOLE


def test_the_data_folder_comes_first_and_is_never_written(server, tmp_path, monkeypatch):
    folder = tmp_path / "data"
    folder.mkdir()
    (folder / "here.zip").write_bytes(WHOLE)
    (folder / "bad.zip").write_bytes(WHOLE[:300])
    monkeypatch.setenv("FACLOC_KW_DATA", str(folder))
    assert fetch(Source("here.zip", f"{server.url}/whole", CHECKSUM)) == folder / "here.zip"
    for checksum in CHECKSUM, None:
        with pytest.raises(ValueError, match="bad.zip is damaged"):
            fetch(Source("bad.zip", f"{server.url}/whole", checksum))
    assert server.requests == []
    assert fetch(Source("elsewhere.zip", f"{server.url}/whole", CHECKSUM)).parent != folder
    assert sorted(path.name for path in folder.iterdir()) == ["bad.zip", "here.zip"]
