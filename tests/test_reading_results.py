"""Reading every result of a batch costs in proportion to the batch, and gives what each document gives alone."""

import gc
import pickle

import pytest

from facloc_kw import Extractor
from facloc_kw.candidates.spelling import AsWritten
from facloc_kw.compiled import without_collections

TEXTS = ["燃料電池の触媒を研究する。", "", "太陽電池と蓄電池を組み合わせる。", "風力発電の羽根を設計する。"]


def test_a_batch_is_spelled_once_for_all_its_candidates(monkeypatch):
    alone = [Extractor(1).extract(text).candidates for text in TEXTS]
    results, calls, spell = Extractor(1).extract_many(TEXTS), [], AsWritten.__call__
    monkeypatch.setattr(AsWritten, "__call__", lambda self, which: calls.append(which) or spell(self, which))
    together = [result.candidates for result in results]
    assert len(calls) == 1
    assert [[one.text for one in own] for own in together] == [[one.text for one in own] for own in alone]
    assert [result.candidates for result in pickle.loads(pickle.dumps(results))] == together


def test_garbage_collection_resumes_after_an_error():
    with pytest.raises(ValueError):
        without_collections(int)("no number")
    assert gc.isenabled()
