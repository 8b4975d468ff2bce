"""The cache of machine code is never stale, and never in the way."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from numba.core.errors import TypingError

from facloc_kw import hashing
from facloc_kw.characters import fold
from facloc_kw.compiled import kernel, start_job, step

PROGRAM = """
import limits as t
from facloc_kw.compiled import kernel, start_job

start_job()

@kernel
def most():
    return t.MOST
"""


def run(folder, **environment):
    command = [sys.executable, "-B", "-c", "import program; print(program.most())"]
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder / "cache")} | environment
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def test_a_changed_constant_and_a_damaged_cache_are_compiled_again(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    for most in 1, 2:
        (tmp_path / "limits.py").write_text(f"MOST = {most}")
        assert run(tmp_path).stdout == f"{most}\n"
    for suffix in "nbi", "nbc":
        assert (cached := list(tmp_path.rglob(f"*.{suffix}")))
        for path in cached:
            path.write_bytes(b"")
        assert run(tmp_path).stdout == "2\n"
        assert any(path.stat().st_size for path in cached), "the cache should be mended"


def test_a_disabled_compiler_is_refused_by_name(tmp_path):
    command = [sys.executable, "-m", "facloc_kw", "extract", "--sample"]
    refused = subprocess.run(command, env=os.environ | {"NUMBA_DISABLE_JIT": "1"}, capture_output=True, text=True)
    assert refused.returncode and "unset NUMBA_DISABLE_JIT" in refused.stderr and "Traceback" not in refused.stderr


def test_a_filled_cache_is_read_where_nothing_can_be_written(tmp_path):
    (tmp_path / "limits.py").write_text("MOST = 1")
    (tmp_path / "program.py").write_text(PROGRAM + "most()\nprint(len(most.stats.cache_hits))")
    assert run(tmp_path).stdout == "0\n1\n"
    # An administrator may write anywhere, so numba's own test of the folder is made to fail.
    (tmp_path / "limits.py").write_text("import tempfile\ntempfile.TemporaryFile = lambda dir: open(dir)\nMOST = 1")
    assert run(tmp_path).stdout == "1\n1\n"


def test_the_manuals_recipe_for_an_image_leaves_nothing_to_compile(tmp_path):
    root, cache = Path(__file__).parents[1], tmp_path / "cache"
    cells = json.loads((root / "nbs/howto/scale.ipynb").read_bytes())["cells"]
    (recipe,) = re.findall(r'RUN python -c "(.*)"', "".join(line for cell in cells for line in cell["source"]))

    def files_after(*arguments):
        environment = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
        subprocess.run([sys.executable, *arguments], env=environment, check=True, capture_output=True)
        return set(cache.rglob("*"))

    built = files_after("-c", recipe)
    texts = [str(root / f"facloc_kw/data/everyday.{language}.jsonl") for language in ("ja", "en")]
    assert files_after("-m", "facloc_kw", "extract", *texts) == built


def test_a_kernel_is_compiled_only_for_a_long_run_or_after_some_calls(tmp_path):
    (tmp_path / "program.py").write_text("""
import numpy as np
from facloc_kw.compiled import kernel, start_job

@kernel
def count(numbers):
    for at in range(len(numbers)):
        numbers[at] += 1

def most():
    seen = []
    for numbers, calls in (np.zeros(3, "i2"), 1), (np.zeros(10**6, "i4"), 1), (np.zeros(3, "i8"), 9):
        for _ in range(calls):
            start_job(10)
            count(numbers)
        assert (numbers == calls).all()
        seen.append(len(count.signatures))
    return seen
""")
    assert run(tmp_path).stdout == "[0, 1, 2]\n"


def test_a_step_works_from_python_or_raises():
    (key,), text = hashing.string_keys(["printer"]), fold(["printer"])
    value, _ = hashing.word_hash(text.chars, text.kind, 0, end=7)
    assert hashing.key_of(np.uint64(value)) == key
    with pytest.raises(IndexError):
        hashing.word_hash(text.chars, text.kind, 0, 10**9)
    with pytest.raises(TypeError):
        hashing.key_of("printer")


class Spans(NamedTuple):
    start: np.ndarray
    end: np.ndarray


class Marked(NamedTuple):
    spans: Spans
    weight: int


@step
def last_end(spans):
    return spans.end[-1]


def test_a_kernel_gets_the_fields_that_it_names_unpacks_or_leaves_to_a_step():
    @kernel
    def named(marked: Marked) -> int:
        return marked.weight * last_end(marked.spans)

    @kernel
    def unpacked(spans: Spans) -> int:
        first, second = spans
        return second[0] - first[0]

    start_job()
    spans = Spans(np.array([1, 5]), np.array([4, 9]))
    assert (named(Marked(spans, 2)), unpacked(spans)) == (18, 3)


def test_a_field_that_was_left_behind_is_an_error_and_no_wrong_number():
    @kernel
    def numbered(spans: Spans) -> int:
        return spans[1][0]

    start_job()
    with pytest.raises(TypingError):
        numbered(Spans(np.array([1]), np.array([4])))
