"""Exclusions, inclusions, seeds, glossaries and length limits. The texts are model-written."""

import json
import pickle
import re
from pathlib import Path

import pytest

from facloc_kw import Extractor, extract
from facloc_kw.cli import main
from facloc_kw.examples import ABSTRACT

PRESETS = pytest.mark.parametrize("preset", ["default", "paper"])


def phrases(text, k=5, **options):
    return [keyword.text for keyword in extract(text, k, **options)]


@PRESETS
def test_an_excluded_phrase_is_absent_in_any_case_and_number(preset):
    text = "The quarterly reviews are about coastal flooding. Coastal flooding is in every quarterly review."
    result = extract(text, 50, preset=preset, exclude=["Quarterly Review"])
    mentioned = " ".join(phrase for keyword in result for phrase in [keyword.text, *keyword.represents])
    assert "coastal flooding" in mentioned and "review" not in mentioned


def test_excluding_a_word_leaves_the_phrases_that_hold_it():
    found = phrases(ABSTRACT, 50, exclude=["水素"])
    assert "水素燃料電池" in found and "水素" not in found


@PRESETS
@pytest.mark.parametrize("phrase", ["酸素", "燃料電池", "生成水の凍結", "つくる"])
def test_an_included_phrase_is_returned_when_present(preset, phrase):
    found = phrases(ABSTRACT, 2, preset=preset, include=[phrase, "太陽光"])
    assert phrase in found and len(found) == 2 and "太陽光" not in found


def test_more_included_phrases_than_k_are_all_returned():
    wanted = ["酸素", "燃料電池", "水素燃料電池"]
    assert sorted(phrases(ABSTRACT, 2, include=wanted)) == sorted(wanted)


@PRESETS
def test_a_seed_lifts_the_phrases_that_hold_it(preset):
    plain, seeded = (phrases(ABSTRACT, 50, preset=preset, seeds=seeds) for seeds in ([], ["バス"]))
    assert seeded.index("路線バス") < plain.index("路線バス")


@PRESETS
@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("昨日、星の降る丘を読んだ。星の降る丘は名作だ。", "星の降る丘"),
        ("きのうもふまるがきた。もふまるはかわいい。", "もふまる"),
        ("It is the state of the art. We like the state of the art.", "state of the art"),
    ],
)
def test_a_glossary_term_is_kept_whole(preset, text, term):
    assert term not in phrases(text, 50, preset=preset)
    result = extract(text, 50, preset=preset, glossary=[term])
    (keyword,) = [keyword for keyword in result if keyword.text in term]
    assert [text[start:end] for start, end in keyword.spans] == [term, term]


def test_a_glossary_term_is_not_found_across_words():
    assert "京都" not in phrases("東京都に住む。", 50, glossary=["京都"], include=["京都"])


def test_length_limits():
    assert max(map(len, phrases(ABSTRACT, 50, max_chars=4))) == 4
    assert max(len(phrase.split()) for phrase in phrases("A hydrogen fuel cell is clean.", 50, max_words=2)) == 2


@pytest.mark.parametrize("option", ["include", "glossary"])
def test_a_listed_acronym_does_not_match_a_grammar_word(option):
    assert phrases("It is lost. Give it to us.", **{option: ["IT", "US"]}) == []
    assert phrases("Give it to IT.", **{option: ["IT", "US"]}) == ["IT"]


EVERY_PRESET = pytest.mark.parametrize("preset", ["default", "paper", "tags", "opinions"])
VALUE = "この店はコスパが良い。コストパフォーマンスの高さが売りだ。駐車場は狭い。"


@PRESETS
def test_synonyms_are_one_keyword_under_the_main_name(preset):
    synonyms = {"コストパフォーマンス": ["コスパ"]}
    result = extract(VALUE, 50, preset=preset, synonyms=synonyms)
    (keyword,) = [keyword for keyword in result if keyword.text.startswith("コス")]
    assert keyword.text == "コストパフォーマンス"
    assert [VALUE[start:end] for start, end in keyword.spans] == ["コスパ", "コストパフォーマンス"]
    alone = extract("コスパが良い。", preset=preset, synonyms=synonyms)
    assert alone.phrases == [keyword.text] and alone[0].key == keyword.key


def test_a_list_may_use_any_of_the_synonyms():
    options = {"synonyms": {"laptop": ["notebook computer"]}}
    text = "The notebook computers are in the office. The laptop is on the desk."
    assert "laptop" not in phrases(text, 50, exclude=["Notebook Computer"], **options)
    assert phrases(text, 1, include=["notebook computer"], **options) == ["laptop"]
    assert phrases(text, vocabulary=["Notebook Computer"], **options) == ["Notebook Computer"]


@EVERY_PRESET
def test_a_vocabulary_limits_and_spells_the_keywords(preset):
    text = "dockerでPHPの開発環境を作る。tailwindcssも入れて、プリンタの設定を直した。"
    vocabulary = ["Docker", "php", "Tailwind CSS", "プリンター", "Rust", "開発"]
    assert sorted(phrases(text, 9, preset=preset, vocabulary=vocabulary)) == sorted({*vocabulary} - {"Rust"})
    assert len(phrases(text, 2, preset=preset, vocabulary=vocabulary)) == 2
    assert phrases("猫がいる。", preset=preset, vocabulary=vocabulary) == []


def test_a_large_vocabulary_finds_its_few_terms():
    vocabulary = [f"term{number}x" for number in range(20_000)] + ["燃料電池"]
    assert phrases(ABSTRACT, vocabulary=vocabulary) == ["燃料電池"]


@EVERY_PRESET
def test_min_score_drops_weak_keywords_but_not_included_ones(preset):
    scores = [keyword.score for keyword in extract(ABSTRACT, 8, preset=preset)]
    floor = scores[1]
    kept = extract(ABSTRACT, 8, preset=preset, min_score=floor)
    assert 1 < len(kept) < 8 and all(keyword.score >= floor for keyword in kept) and kept.optimal
    assert phrases(ABSTRACT, preset=preset, min_score=1, include=["酸素"]) == ["酸素"]


@PRESETS
def test_a_pattern_excludes_every_phrase_that_it_is_found_in(preset):
    found = phrases(ABSTRACT, 50, preset=preset, exclude=[re.compile("水|^起動時間$"), "酸素"])
    assert "蓄熱材" in found and not [phrase for phrase in found if re.search("水|起動|時間|酸素", phrase)]


def test_a_string_in_exclude_is_no_pattern():
    assert phrases("C++とCを使う。Rustも使う。", exclude=["R.st"], vocabulary=["Rust"]) == ["Rust"]


def test_a_phrase_is_in_a_result_in_any_spelling():
    result = extract("プリンターの起動時間が長い。", 2, include=["プリンター", "起動時間"])
    assert sorted(result.phrases) == ["プリンター", "起動時間"] and result[0] in result
    assert "起動時間" in result and "ﾌﾟﾘﾝﾀ" in result and "起動" not in result and "" not in result
    assert "狭い部屋" in pickle.loads(pickle.dumps(extract("部屋は狭かった。", preset="opinions")))


def test_a_list_set_later_takes_effect():
    extractor = Extractor(50)
    extractor.exclude = ["蓄熱材"]
    assert "蓄熱材" not in extractor.extract(ABSTRACT)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"vocabulary": []}, "vocabulary is empty"),
        ({"vocabulary": Path("tags.txt")}, "list of strings"),
        ({"synonyms": ["a", "b"]}, "dictionary"),
        ({"synonyms": {"a": ["c"], "b": ["C"]}}, "both 'a' and 'b'"),
        ({"min_score": 5}, "from 0 to 1"),
        ({"include": [re.compile("a")]}, "list of strings"),
        ({"jobs": 0}, "1 or more"),
    ],
)
def test_bad_steering_names_its_cause(options, message):
    with pytest.raises(ValueError, match=message):
        Extractor(**options)


def test_the_command_steers_likewise(tmp_path, capsys):
    (text := tmp_path / "review.txt").write_text(VALUE, encoding="utf-8")
    (names := tmp_path / "names.txt").write_text("お得感,コスパ、コストパフォーマンス\r\n", encoding="cp932")
    flags = ["--synonyms-file", str(names), "--exclude-regex", "^駐車|[店売高]", "--min-score", "0.01"]
    assert main(["extract", str(text), "--format", "jsonl", *flags]) == 0
    assert [keyword["text"] for keyword in json.loads(capsys.readouterr().out)["keywords"]] == ["お得感"]
