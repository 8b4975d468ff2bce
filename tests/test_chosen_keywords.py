"""Model-written texts of kinds that invite a bad keyword, each with what must and must not be chosen."""

import json
from pathlib import Path

import pytest

from facloc_kw import extract

CASES = [*map(json.loads, (Path(__file__).parent / "fixtures/chosen_keywords.jsonl").read_bytes().splitlines())]


@pytest.mark.parametrize("case", CASES, ids=[case["kind"] for case in CASES])
def test_the_right_phrases_are_chosen(case):
    chosen = set(extract(case["text"], case["k"]).phrases)
    assert chosen >= set(case["must"]) and not chosen & set(case["never"])
