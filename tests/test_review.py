"""Steering options where they meet each other, and two-letter words whose case matters."""

import pytest

from facloc_kw import Extractor, extract

PRESETS = ["default", "tags", "opinions", "paper"]


@pytest.mark.parametrize("listed", ["pay as you go", "Pay As You Go", "pay-as-you-go"])
@pytest.mark.parametrize("written", ["Pay As You Go", "Pay as You Go", "pay as you go"])
def test_case_inside_a_listed_phrase_does_not_matter(listed, written):
    text = f"We switched to {written} in the spring."
    assert written in [candidate.text for candidate in extract(text, glossary=[listed]).candidates]
    assert extract(text, vocabulary=[listed]).phrases == [listed]
    assert written in extract(text, 1, include=[listed]).phrases
    assert "PAYG" in [candidate.text for candidate in extract(text, synonyms={"PAYG": [listed]}).candidates]


@pytest.mark.parametrize("preset", PRESETS)
def test_a_small_tag_finds_its_capitalised_word(preset):
    assert set(extract("QtとGoで画面を作る。", preset=preset, vocabulary=["qt", "go"]).phrases) == {"qt", "go"}


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize(
    ("text", "term"),
    [("Go is a language, and we go home.", "Go"), ("Qtとqtを比べる。", "qt"), ("Windows has many windows.", "windows")],
)
def test_a_term_is_returned_once(preset, text, term):
    assert [one.phrases for one in Extractor(preset=preset, vocabulary=[term]).extract_many([text] * 2)] == [[term]] * 2


def test_lists_keep_a_symbol_apart_from_an_acronym():
    text = "Mg is a metal. MG is a car."
    assert set(extract(text, vocabulary=["Mg", "MG"]).phrases) == {"Mg", "MG"}
    assert not extract("MG is a car.", vocabulary=["Mg"]) and not extract("Mg is a metal.", vocabulary=["MG"])
    assert extract(text, 1, include=["Mg"], exclude=["MG"]).phrases == ["Mg"]
    named = extract(text, synonyms={"magnesium": ["Mg"], "Morris": ["MG"]}, include=["magnesium", "Morris"], k=2)
    assert {keyword.text: keyword.spans for keyword in named} == {"magnesium": [(0, 2)], "Morris": [(15, 17)]}


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize(
    ("text", "synonyms", "listed"),
    [
        ("サーバとプリンタ。", {"計算機": ["サーバー"]}, "サーバ"),
        ("The cars and the trucks.", {"automobile": ["car"]}, "cars"),
        ("機械学習モデルとプリンタ。", {"ML": ["機械学習"]}, "機械学習モデル"),
        ("The ML models and the trucks.", {"machine learning": ["ML"]}, "ML model"),
    ],
)
def test_a_listed_phrase_may_hold_a_synonym(preset, text, synonyms, listed):
    options = {"preset": preset, "synonyms": synonyms}
    (term,) = extract(text, vocabulary=["㈱ other", listed], **options)
    assert term.text == listed
    assert extract(text, 1, include=[listed], **options)[0].spans == term.spans
    assert term.spans not in [keyword.spans for keyword in extract(text, exclude=[listed], **options)]


def test_gold_may_use_a_synonym():
    extractor = Extractor(synonyms={"朝ごはん": ["朝食"]})
    gold = {"text": "朝食はおいしい。部屋は狭い。", "keywords": ["朝食"]}
    before = extractor.extract(gold["text"]).to_frame().set_index("text").score
    after = extractor.train([gold]).extract(gold["text"]).to_frame().set_index("text").score
    assert after["朝ごはん"] > before["朝ごはん"]


def test_a_list_that_is_assigned_is_read_like_one_that_is_passed():
    extractor = Extractor()
    extractor.exclude, extractor.vocabulary = "機械学習", [" 犬", "", "機械学習"]
    assert extractor.extract("機械学習と犬").phrases == ["犬"]
    with pytest.raises(ValueError, match="vocabulary is empty"):
        extractor.vocabulary = []
