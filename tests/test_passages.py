"""Keywords stand for every topic of a text, in one exact program."""

import pickle
import random

import pytest

from facloc_kw import Extractor, extract
from facloc_kw.examples import ABSTRACT, JAPANESE_MINUTES, MINUTES, other_abstracts

ITEMS = {
    MINUTES: ["flood defences", "school meals", "night bus", "library"],
    JAPANESE_MINUTES: ["浸水対策", "学校給食", "深夜バス", "図書館"],
}


def items_named(result, items):
    return {max(range(len(items)), key=lambda at: items[at].count(phrase)) for phrase in result.phrases}


@pytest.mark.parametrize("text", ITEMS, ids=["en", "ja"])
@pytest.mark.parametrize("gap", ["\n", "\n\n", " "])
@pytest.mark.parametrize("preset", ["default", "tags"])
def test_each_item_of_the_minutes_gets_a_keyword(text, gap, preset):
    items = text.splitlines()
    result = extract(gap.join(items), 4, preset=preset)
    assert len(items_named(result, items)) == 4 and result.optimal
    assert [result.text[start:end].strip() for start, end, *_ in result.passages] == items


@pytest.mark.parametrize("text", ITEMS, ids=["en", "ja"])
def test_lambda_zero_is_plain_ranking_and_misses_items(text):
    result = extract(text, 4, lam=0)
    ranked = sorted(result.candidates, key=lambda candidate: -candidate.gain)
    assert result.phrases == [candidate.text for candidate in ranked[:4]]
    assert len(items_named(result, text.splitlines())) < 4


def test_a_keyword_says_which_part_it_stands_for():
    result = extract(MINUTES, 4, title="Minutes")
    for copy in result, pickle.loads(pickle.dumps(result)):
        (bus,) = (keyword for keyword in copy if keyword.text == "night bus")
        assert [MINUTES[start:end].strip() for start, end in bus.passages] == [MINUTES.splitlines()[2]]
        assert "It stands for passage 3 of 4 (“The night bus carried" in copy.explain("night bus")
    assert "its passages" in result.plot().get_title()


def test_a_text_with_one_topic_has_no_passages():
    result = extract(ABSTRACT)
    assert result.passages == [] == result[0].passages and "passage" not in result.explain(result[0].text)


def test_steering_reaches_the_passages():
    assert "night bus" not in extract(MINUTES, 4, exclude=["night bus"])
    assert all(len(one.keyword.split()) == 1 for one in extract(MINUTES, 4, max_words=1).passages)
    assert extract(MINUTES, 4, vocabulary=["caterer"]).phrases == ["caterer"]
    assert extract(MINUTES, 4, vocabulary=["absent"]).phrases == []
    assert len(items_named(extract(MINUTES, "auto"), MINUTES.splitlines())) == 4


def mixtures(count, most):
    rng = random.Random(0)
    return [rng.choice(["\n", ""]).join(rng.sample(other_abstracts(), rng.randint(1, most))) for _ in range(count)]


def test_passages_tile_the_text_and_hold_their_keyword_in_any_batch():
    records = [{"text": text, "title": "報告" * (at % 2)} for at, text in enumerate(["", *mixtures(20, 8), "猫"])]
    extractor = Extractor(5)
    results = extractor.extract_many(records)
    assert sum(bool(result.passages) for result in results) > 10
    for record, result in zip(records, results, strict=True):
        alone = extractor.extract(**record)
        assert (alone.phrases, alone.passages) == (result.phrases, result.passages) and result.optimal
        if result.passages:
            assert "".join(result.text[start:end] for start, end, *_ in result.passages) == result.text
        for keyword in result:
            assert all(any(start <= at < end for at, _ in keyword.spans) for start, end in keyword.passages)


@pytest.mark.parametrize("k", [2, "auto"])
def test_the_literal_program_agrees(k):
    text = "".join(JAPANESE_MINUTES.splitlines()[1:])
    fast, literal = (extract(text, k, solver=solver) for solver in ("auto", "mip"))
    assert fast.passages and fast.objective == pytest.approx(literal.objective)
    assert [one.keyword for one in fast.passages] == [one.keyword for one in literal.passages]


@pytest.mark.parametrize("gap", ["\n\n", ""])
@pytest.mark.parametrize(
    ("preface", "item", "topics"),
    [
        (
            "機器の小型化と低価格化の進展を背景に、本書は市の施策を述べる。",
            "{0}の現状を述べる。市は{0}に予算を充てた。住民は{0}への関心が高い。今後も{0}を続ける。",
            ["防災", "子育て", "介護", "観光", "農業"],
        ),
        (
            "Against a background of rapid miniaturisation, this report sets out the policies of the city. ",
            "We describe the state of {0}. The city has a budget for {0}. Residents care about {0}. We value {0}. ",
            ["housing", "transport", "tourism", "farming", "childcare"],
        ),
    ],
    ids=["ja", "en"],
)
def test_topics_in_the_same_words_beat_the_preface(preface, item, topics, gap):
    assert set(extract(gap.join([preface, *map(item.format, topics)]), 5).phrases) == set(topics)


def test_many_keywords_reach_the_chapters_of_a_rule_book():
    subjects = "採用 試用期間 休憩 休暇 育児休業 賃金 賞与 定年 退職金 健康診断 教育訓練 表彰 懲戒 公益通報".split()  # noqa: SIM905
    chapter = (
        "第{0}章 {1}\n会社は、労働者の{1}について、この規則の定めにより取り扱う。\n"
        "労働者は、所属長の承認を得て、所定の手続を行う。{1}の細目は、法令による。\n"
    )
    book = "".join(chapter.format(*pair) for pair in enumerate(subjects, 1))
    chosen, ranked = (len(set(subjects) & set(extract(book, 20, lam=lam).phrases)) for lam in (0.5, 0))
    assert chosen >= 12 > ranked
