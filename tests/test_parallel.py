"""No worker inherits a held lock, and none is lost without a word."""

import multiprocessing
import os
import re
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from operator import call
from pathlib import Path
from types import SimpleNamespace

import pytest

import facloc_kw
from facloc_kw import extract, parallel
from facloc_kw.examples import ABSTRACT
from facloc_kw.languages.mecab import TAGGER_LOCK
from facloc_kw.parallel import in_order, workers

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


def test_no_worker_inherits_a_lock_that_another_thread_holds(monkeypatch):
    monkeypatch.setattr(facloc_kw, "a_lock", threading.Lock(), raising=False)  # As any library might have.

    def is_locked(_):
        import facloc_kw

        return hasattr(facloc_kw, "a_lock") and facloc_kw.a_lock.locked()

    with ThreadPoolExecutor(1) as other_thread:
        other_thread.submit(facloc_kw.a_lock.acquire).result()
        assert list(in_order(is_locked, range(3), jobs=2)) == [True, False, False]  # The first is done here.


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
def test_the_caller_may_fork_while_a_thread_is_tagging():
    expected = extract(ABSTRACT).phrases
    TAGGER_LOCK.acquire()
    (tagging := threading.Timer(0.2, TAGGER_LOCK.release)).start()
    child = multiprocessing.get_context("fork").Process(target=lambda: sys.exit(extract(ABSTRACT).phrases != expected))
    child.start()
    tagging.join()
    child.join(60)
    child.kill()
    assert child.exitcode == 0


def test_every_lock_of_the_package_is_safe_in_a_fork():
    unsafe = re.compile(r"\bR?Lock\(|from functools import .*cached_property|functools\.cached_property")
    modules = (path for path in Path(facloc_kw.__file__).parent.rglob("*.py") if path.name != "parallel.py")
    found = [path.name for path in modules if unsafe.search(path.read_text(encoding="utf-8"))]
    assert not found, "use fork_safe_lock and cached_property from facloc_kw.parallel"


@pytest.mark.parametrize("platform", [sys.platform, "as on macOS"])
def test_a_worker_keeps_its_state_as_it_grows_and_its_death_is_an_error(platform, monkeypatch):
    kept = []

    def grow(size):
        kept.append(b"x" * size)
        time.sleep(1.1 if size > 1 else 0)  # loky's executor looks at memory once a second.
        return len(kept) if size else os._exit(1)

    monkeypatch.setattr(parallel, "sys", SimpleNamespace(platform=platform))
    with pytest.raises(OSError, match="worker process was killed"), workers(grow, 2) as share:
        assert list(share(call, [1, 1, 350_000_000, 1, 1, 1])) == [1, 1, 2, 2, 3, 3]
        list(share(call, [1, 0, 1, 1]))
