"""The slim dictionary changes nothing but the time, and is never in the way."""

import random
import sys

import numpy as np
import pytest

from facloc_kw.characters import fold
from facloc_kw.examples import ABSTRACT, other_abstracts
from facloc_kw.languages.japanese import dictionary
from facloc_kw.languages.japanese.dictionary import full_tagger, quick_tagger
from facloc_kw.languages.japanese.words import tag_japanese


def test_both_dictionaries_give_the_same_words():
    assert quick_tagger() is not full_tagger()
    rng, prose = random.Random(0), "".join(other_abstracts())
    alphabets = [prose, prose + "x1 ※𠮷😀ヴァー〇αж", "".join(map(chr, range(ord("ぁ"), ord("ヶ"))))]
    jumbles = ["".join(rng.choices(alphabet, k=200)) for alphabet in alphabets for _ in range(100)]
    for text in other_abstracts() + jumbles:
        assert quick_tagger().parse(text) == full_tagger().parse(text)


def test_no_character_shifts_the_words_after_it():
    codes = [*range(0x10000), *range(0x10000, sys.maxunicode, 97)]
    text = fold(["", "".join(f"{chr(code)} 。猫が。" for code in codes if chr(code) != "猫")])
    tagged = tag_japanese(text)
    cats = np.flatnonzero((text.chars[:-1] == ord("猫")) & (text.chars[1:] == ord("が")))
    assert len(cats) == len(codes) - 1 and np.isin(cats, tagged.start[tagged.end - tagged.start == 1]).all()


@pytest.mark.parametrize("name", ["matrix.bin", "sys.dic", "checksums.json"])
def test_a_damaged_file_is_written_again(tmp_path, monkeypatch, name):
    (tmp_path := tmp_path / "山田 太郎's").mkdir()
    monkeypatch.setattr(dictionary, "cache_folder", lambda: tmp_path)
    quick_tagger.__wrapped__()
    (path,) = tmp_path.rglob(name)
    whole = path.read_bytes()
    front = whole[: len(whole) // 4]
    for damaged in front, front + bytes(len(front)) + whole[2 * len(front) :]:
        path.write_bytes(damaged)
        (left_by_a_killed_build := path.with_name(".0123456789ab.partial.bin")).write_bytes(front)
        assert quick_tagger.__wrapped__().parse(ABSTRACT) == full_tagger().parse(ABSTRACT)
        assert path.read_bytes() == whole and not left_by_a_killed_build.exists()


def test_the_full_dictionary_serves_where_nothing_can_be_written(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    for folder in None, tmp_path / "file":
        monkeypatch.setattr(dictionary, "cache_folder", lambda folder=folder: folder)
        assert quick_tagger.__wrapped__() is full_tagger()


def test_a_short_job_writes_no_dictionary(monkeypatch):
    monkeypatch.setattr(dictionary, "_characters_so_far", 0)
    quick_tagger.cache_clear()
    tag_japanese(fold(["", ABSTRACT]))
    assert not quick_tagger.cache_info().currsize
