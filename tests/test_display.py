"""A result in Jupyter: the highlighted card, the table, the picture and the explanations."""

import html
import io
import re

import matplotlib.pyplot as plt
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from facloc_kw.display.highlight import SHOWN_CHARACTERS, highlight, pieces
from facloc_kw.extractor import extract
from facloc_kw.results import Candidate, Keyword, Result


def unmarked(page):
    return html.unescape(re.sub("<[^>]*>", "", page))


@pytest.fixture
def result():
    text = "The mouse pad, the pad, mice, ink, $5_$ and a cable."

    considered = [
        Candidate("mouse", 0.3, "mouse", 0.3, True),
        Candidate("mouse pad", 0.7, "mouse pad", 0.7, True),
        Candidate("pad", 0.4, "mouse pad", 0.2, True),
        Candidate("ink", 0.1, None, 0, True),
        Candidate("$5_$", 0.0, None, 0, False),
    ]
    keywords = [Keyword("mouse pad", 0.7, [(4, 13)], [], ["pad"]), Keyword("mouse", 0.3, [(4, 9), (24, 28)], [], [])]
    return Result(keywords, text, _considered=considered)


SPAN = st.tuples(st.integers(0, 20), st.integers(1, 8)).map(lambda pair: (pair[0], sum(pair)))


@settings(derandomize=True, deadline=None)
@given(st.text("ab <>&\"'\n😀𠮷\u0301", max_size=20), st.lists(st.lists(SPAN, max_size=4), max_size=4))
def test_each_character_is_kept_and_knows_its_keywords(text, spans):
    covered = [set(ranks) for piece, ranks in pieces(text, spans) for _ in piece]
    assert covered == [
        {rank for rank, own in enumerate(spans) for start, end in own if start <= at < end} for at in range(len(text))
    ]
    assert unmarked(highlight(text, [('"><i>', own) for own in spans])) == text


def test_a_nested_keyword_shows_inside_the_longer_one(result):
    assert list(pieces(result.text, [keyword.spans for keyword in result]))[1:3] == [("mouse", [1, 0]), (" pad", [0])]


def test_the_card_escapes_every_field_and_encodes():
    tag = "<i>\ud800"
    page = Result([Keyword(tag, 1, [(0, 4)], [(0, 4)], [])], tag, tag, language=tag, notice=tag)._repr_html_()
    assert b"<i>" not in page.encode()
    assert unmarked(page).count("<i>\ufffd") == 4


def test_the_card_says_how_much_it_leaves_out():
    page = Result([], "x" * (SHOWN_CHARACTERS + 1500))._repr_html_()
    assert "1,500 more characters" in page and len(page) < SHOWN_CHARACTERS + 1000


def test_the_frame_has_its_columns_even_when_empty(result):
    assert result.to_frame().to_dict("records") == result.to_dicts()
    assert list(Result([], "").to_frame()) == ["text", "score", "spans", "title_spans", "represents"]


@pytest.mark.parametrize(
    "phrase, says",
    [
        ("ＭＯＵＳＥ　ＰＡＤ", "“mouse pad” is keyword 1 of 2. It occurs once. Its output gain, 0.7, ranks 1 of 4"),
        ("MOUSE-PADS", "It represents “pad”, for a representation gain of 0.2."),
        ("mice", "“mouse” is keyword 2 of 2. It occurs twice. Its output gain, 0.3, ranks 3 of 4"),
        ("pads", "The keyword “mouse pad” stands for it"),
        ("pad", "chosen as a set"),
        ("ink", "No keyword stands for it. Its output gain, 0.1, ranks 4 of 4 candidates. The lowest"),
        ("$5_$", "could not be chosen"),
        ("cable", "occurs, but is not among the candidates."),
        ("ink jet", "does not occur in the document. Candidates that overlap it: “ink”."),
    ],
)
def test_explanations(result, phrase, says):
    assert says in result.explain(phrase)


def test_an_unproven_choice_is_not_called_the_best(result):
    result.optimal, result.bound = False, 0.25
    assert "at most 0.25 higher" in result.explain("mouse")


def test_an_empty_phrase_is_refused(result):
    with pytest.raises(ValueError, match="empty"):
        result.explain(" ")


@pytest.mark.filterwarnings("error")
def test_the_picture_draws_labels_as_text_and_leaves_fonts_alone(result):
    result.keywords.append(Keyword("構文解析", 0.1, [], [], []))
    fonts = list(plt.rcParams["font.family"])
    for shown, labels in [
        (result, ["mouse pad", "pad", "mouse", "構文解析", "no keyword", "ink", "$5_$"]),
        (Result([], ""), ["no keyword"]),
    ]:
        ax = shown.plot()
        ax.figure.savefig(io.BytesIO())
        plt.close(ax.figure)
        assert [label.get_text() for label in ax.texts] == labels
    assert plt.rcParams["font.family"] == fonts


def key(phrase):
    return Keyword(phrase, 0, [], [], []).key


@pytest.mark.parametrize(
    "one, other",
    [("boxes", "box"), ("caches", "cache"), ("classes", "class"), ("movies", "movie"), ("PCs", "PC"), ("menus", "MENU")]
    + [("heat\npump", "HEAT PUMPS"), ("サーバー管理", "サーバ管理"), ("データ・ベース", "データベース")]
    + [("問い合わせ", "問合せ"), ("child", "children")],
)
def test_variants_share_a_key(one, other):
    assert key(one) == key(other)


@pytest.mark.parametrize(
    "one, other", [("HTTPS", "HTTP"), ("C#", "C"), ("スキー", "スキ"), ("1-2型", "12型"), ("Mg", "MG")]
)
def test_different_words_keep_their_keys(one, other):
    assert key(one) != key(other)


def test_repeats_beside_punctuation_are_marked():
    text = "Ice hockey-Nordic ice hockey scores (ice hockey)."
    result = extract(text, k=1, include=["ice hockey"])
    page = highlight(text, [(keyword.text, keyword.spans) for keyword in result])
    assert unmarked(page) == text and page.endswith("ice hockey</mark>).") and page in result._repr_html_()


@pytest.mark.parametrize("preset", ["default", "paper"])
@pytest.mark.parametrize(
    "text", ["Heat\npumps warm the old town\nhall.", "ＧＰＵの性能とﾌﾟﾘﾝﾀｰの価格。GPU市場は伸びる。"]
)
def test_every_candidate_of_a_real_result_is_explained_and_drawn_once(text, preset):
    result = extract(text, k=2, preset=preset)
    chosen = [keyword.text for keyword in result]
    for candidate in result.candidates:
        verdict = "is keyword" if candidate.text in chosen else "was not chosen"
        assert result.explain(candidate.text).startswith(f"“{candidate.text}” {verdict}")
    ax = result.plot(most=99)
    plt.close(ax.figure)
    labels = [label.get_text() for label in ax.texts if label.get_text() != "no keyword"]
    assert sorted(labels) == sorted(candidate.text for candidate in result.candidates)
