"""Exclusions, inclusions, seeds, glossaries and length limits. The texts are model-written."""

import pytest
from facloc_kw.examples import ABSTRACT

from facloc_kw import extract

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
