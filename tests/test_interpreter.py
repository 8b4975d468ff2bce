"""A kernel gives the same bits in Python as in machine code, so a first run gives the same keywords as any other."""

import json
import random
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path
from textwrap import fill, indent
from types import FunctionType

import numpy as np
import pytest
from numba.core.registry import CPUDispatcher

import facloc_kw
from facloc_kw import Extractor, compiled, overview
from facloc_kw.examples import ABSTRACT, TRANSLATION
from facloc_kw.interpreter import interpret
from facloc_kw.selection.presets import PRESETS

ODD = "燃料電池(FC)の\n起動時間 ﾌﾟﾘﾝﾀｰ 𠮷😀 「猫が来た」 200MB U.S. Mg it's <b>x</b> a@b.jp (HP). ないです。"


def samples():
    "Some bundled texts of each language, and seeded jumbles of them."
    rng, texts = random.Random(0), [ABSTRACT, TRANSLATION, ODD, fill(ABSTRACT, 30), indent(fill(TRANSLATION, 50), "> ")]
    for path in sorted((Path(facloc_kw.__file__).parent / "data").glob("*.jsonl")):
        records = map(json.loads, rng.sample(lines := path.read_bytes().splitlines(), min(3, len(lines))))
        texts += [record["text"][:300] for record in records if "text" in record]
    return texts + [
        "".join(rng.choice([text, ODD])[(at := rng.randrange(60)) : at + 9] for _ in range(9)) for text in texts
    ]


def arrays_in(value):
    if isinstance(value, tuple):
        return [array for member in value for array in arrays_in(member)]
    return [value] if isinstance(value, np.ndarray) and value.flags.writeable else []


def bits(arrays):
    return [[array[name].tobytes() for name in array.dtype.names or [...]] for array in arrays]


@pytest.fixture
def compared(monkeypatch):
    "Makes each call of a kernel run both ways, and counts the calls by which ways they ran."
    counts = Counter()

    class BothWays(CPUDispatcher):
        def __call__(self, *arguments):
            arrays, in_python = arrays_in(arguments), None
            before = [array.copy() for array in arrays]
            with suppress(Exception):
                in_python = interpret(self.py_func, arguments, 100_000), bits(arrays)
            for array, copy in zip(arrays, before, strict=True):
                array[...] = copy
            answer = super().__call__(*arguments)
            same = in_python in (None, (answer, bits(arrays)))
            assert same, f"{self.py_func.__module__}.{self.__name__} differs in Python: see the interpreter's notebook"
            counts[self.__name__, in_python is not None] += 1
            return answer

    monkeypatch.setattr(compiled._pace, "large_job", True)
    modules = [module for name, module in sys.modules.items() if name.startswith("facloc_kw.")]
    values = [value for module in modules for value in vars(module).values()]
    entries = [vars(value).get("entry") for value in values if isinstance(value, FunctionType)]
    for kernel in {value for value in values + entries if type(value) is CPUDispatcher}:
        if "fastmath" not in kernel.targetoptions:
            monkeypatch.setattr(kernel, "__class__", BothWays)
    return counts


@pytest.mark.parametrize("preset", PRESETS)
def test_each_kernel_gives_the_same_bits_in_python(preset, compared):
    texts = samples()
    steering = {"glossary": ["燃料電池"], "exclude": ["water"], "seeds": ["時間"], "synonyms": {"FC": ["fuel cell"]}}
    extractor = Extractor(3, preset=preset, **steering).fit(texts[:6])
    for text in texts:
        extractor.extract(text, title=text[20:35]).to_dicts()
    overview(texts[:6], preset=preset)
    kernels = {name for name, _ in compared}
    assert len([name for name in kernels if compared[name, True]]) > 0.9 * len(kernels) > 10
