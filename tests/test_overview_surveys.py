"""Surveys as they come: several questions, crossed and multi-select groups, repeats, dates, trends and things."""

import csv
import datetime
import io
import json
import random
import subprocess
import sys
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from facloc_kw import Extractor, overview
from facloc_kw.collection.non_answers import is_non_answer
from facloc_kw.collection.periods import periods_of
from facloc_kw.collection.survey import sample_survey
from facloc_kw.collection.trends import trend_scores, trends_of
from facloc_kw.files.outputs.overviews import write_overview

SURVEY = sample_survey()
NOUNS = "駐車場 朝食 温泉 売店 布団 景色 階段 浴衣 廊下 庭園 料金 掃除 案内 夕食 看板 送迎 空調 照明 食器 玄関".split()  # noqa: SIM905
repeats_expected = pytest.mark.filterwarnings("ignore:.*repeat others")


def counts(topics):
    return {topic.text: topic.documents for topic in topics}


def written(summary, name):
    write_overview(summary, name, out := io.BytesIO())
    return out.getvalue().decode("utf-8-sig")


def long_answer(rng):
    return "{}と{}は良かったのですが、{}については少し気になりました。".format(*rng.sample(NOUNS, 3))


def short_answer(rng):
    return "{}と{}".format(*rng.sample(NOUNS, 2))


def test_each_question_has_the_overview_that_it_would_have_alone():
    frame = pd.DataFrame(SURVEY).rename(columns={"text": "Q1"})
    frame["Q2"] = ["枕が硬い。", "枕を選びたい。", None, 3, "特になし", "自販機が遠い。"] * 12
    summary = overview(frame, k=5, text=["Q1", "q2"], by="評価")
    assert list(summary.questions) == ["Q1", "q2"] and summary.documents == 144 and "枕" in summary.phrases
    for name, own in summary.questions.items():
        alone = overview(frame, k=5, text=name, by="評価")
        assert alone.questions == {} and counts(own.keywords) == counts(alone.keywords) and own.blank == alone.blank
        assert own.groups == alone.groups
    rows = list(csv.DictReader(io.StringIO(written(summary, "csv"))))
    assert [row["keyword"] for row in rows if row["question"] == "q2"] == ["枕", "自販機"]
    assert [row["question"] for row in json.loads(written(summary, "json"))] == ["Q1"] * 3 + ["q2"] * 3
    assert "== q2 ==" in written(summary, "table") and "q2: " in summary._repr_html_()
    with pytest.raises(ValueError, match="no column 'Q3'.*'Q1'"):
        overview(frame, text="Q3")


def test_crossed_groups_with_a_period_in_either_place():
    for by, label in (["評価", "宿泊日"], ("不満", "2024-Q3")), (["宿泊日", "評価"], ("2024-Q3", "不満")):
        summary = overview(SURVEY, by=by, period="quarter")
        expected = sum(row["評価"] == "不満" and row["宿泊日"] > "2024-07" for row in SURVEY)
        assert len(summary.groups) == 6 and summary.groups[label].documents == expected
        assert summary.periods == ["2024-Q1", "2024-Q2", "2024-Q3"]


@pytest.mark.parametrize(
    "cell, separator", [(list, None), (np.array, None), (json.dumps, None), ("\n".join, None), (", ".join, ",")]
)
def test_multi_select_groups(cell, separator):
    said = {"Bus": "The bus shelter leaks.", "Train": "The ticket gate jams.", "Bicycle": "The rack is rusty."}
    ticks = [["Bus"], ["Train"], ["Bicycle"], ["Bus", "Train"], ["Bicycle", "Bus"]] * 12
    rows = [{"text": said[own[0]], "travel": cell(own)} for own in ticks]
    summary = overview(rows, by="travel", separator=separator)
    sizes = {label: group.documents for label, group in summary.groups.items()}
    assert sizes == {"Bicycle": 24, "Bus": 36, "Train": 24}
    assert summary.documents == 60 and summary.groups["Bus"].phrases == ["bus shelter"]
    assert summary.count("rack", "Bus") == 12 and summary.rate_outside("rack", "Bus") == 12 / 24


def test_commas_are_not_split_unasked():
    with pytest.warns(UserWarning, match="separator"):
        summary = overview([{"text": "犬", "g": label} for label in ("a", "b", "a, b")], by="g")
    assert list(summary.groups) == ["a", "a, b", "b"]


def test_a_groups_own_name_is_not_its_keyword():
    rows = [{"text": text, "g": "鯖江市"} for text in ("鯖江は静か。", "鯖江市に来た。", "眼鏡を買った。")]
    rows += [{"text": text, "g": "Trains"} for text in ("The train was late.", "A long platform.")]
    summary = overview(rows * 12, by="g")
    assert [group.phrases for group in summary.groups.values()] == [["long platform"], ["眼鏡"]]


def test_one_number_is_one_group_and_a_column_is_found_in_any_case():
    summary = overview([{"text": "犬", "STARS ": one} for one in ("5", "5.0", "５", 5.0, "5.00", "4.5")], by="stars")
    assert {label: group.documents for label, group in summary.groups.items()} == {"4.5": 1, "5": 5}


@pytest.mark.parametrize(
    "cells, months",
    [
        (["240401", "240510", "991231"], ["2024-04", "2024-05", "1999-12"]),
        (["202404", "201205"], ["2024-04", "2012-05"]),
        (["201204", "210315"], ["2020-12", "2021-03"]),
        (["2404", "3/4/2024"], [None, None]),
        (["3/4/2024 9:00", "25/4/2024"], ["2024-04", "2024-04"]),
        (["2024-04-01T08:00:00+09:00", "2024-03-31T23:00:00Z"], ["2024-04", "2024-04"]),
        (["2024-03-31 20:00-0500", "2024-04-01 01:00:00.5+00:00", "2024-04-01"], ["2024-03", "2024-03", "2024-04"]),
        (["2024/03/31 11:30:00 午後 GMT+9", "2024-03-31 15:30 UTC"], ["2024-03", "2024-04"]),
    ],
)
def test_dates(cells, months):
    read, _ = periods_of(Counter(cells), "month")
    assert [read.get(cell) for cell in cells] == months


def test_one_instant_is_in_one_month_as_a_datetime_too():
    instant = datetime.datetime.fromisoformat("2024-04-01T00:00:00+09:00")
    dates = instant, instant.astimezone(datetime.UTC), datetime.date(2024, 5, 1)
    summary = overview([{"text": "犬", "date": date} for date in dates], by="date", period="month")
    assert [group.documents for group in summary.groups.values()] == [2, 1]


@pytest.mark.parametrize(
    "text",
    ["No comment", "n/a", "N.A.", "Nothing to add", "Don't know", "None.", "no opinion", "Not applicable", "Not sure",
     "Nothing in particular, thanks", "特になし", "とくにないです。", "特に無し", "ありません",
     "わかりません", "なし！",
     "特に思いつきません", "今のところ特にございません", "同上", "Ｎ／Ａ", "没有", "없음", "RAS",
     "意見は特にありません"],
)  # fmt: skip
def test_non_answers(text):
    assert is_non_answer(text)


@pytest.mark.parametrize(
    "text",
    ["No parking", "No Wi-Fi", "Nothing worked", "None of the lifts work", "No comments section", "Price", "Yes", "No",
     "Don't know the password", "駐車場がない", "トイレなし", "何もない町", "特に駐車場", "場所がわからない", "カニ",
     "満足", "問題ない", "少ない", "危ない", "話", "はなし", ""],
)  # fmt: skip
def test_real_short_answers(text):
    assert not is_non_answer(text)


def test_non_answers_are_blank():
    summary = overview(["The checkout page is slow."] * 3 + ["No comment", "no opinion", "N/A"] * 5)
    assert summary.phrases == ["checkout page"] and summary.blank == 15 and summary.keywords[0].rate == 1


@repeats_expected
@pytest.mark.parametrize("answer", [long_answer, short_answer])
@pytest.mark.parametrize("seed", range(3))
def test_copies_of_a_file_give_no_more_differences_than_one(answer, seed):
    rng = random.Random(seed)
    rows = [{"text": answer(rng), "lot": rng.randrange(2)} for _ in range(200)] + [{"text": "望遠鏡", "lot": 0}] * 30
    once, five = overview(rows, by="lot"), overview(rows * 5, by="lot")
    assert all({*five.groups[label].phrases} <= {*once.groups[label].phrases} for label in once.groups)
    assert counts(five.groups[0].keywords)["望遠鏡"] == 150


@repeats_expected
@pytest.mark.parametrize("answer", [long_answer, short_answer])
def test_uneven_copies_seldom_make_a_difference(answer):
    rng, groups = random.Random(0), []
    for _ in range(15):
        rows = [{"text": answer(rng), "lot": rng.randrange(2)} for _ in range(100)]
        groups += overview([row for row in rows for _ in range(rng.choice([1, 1, 3, 8]))], by="lot").groups.values()
    assert sum(bool(group.keywords) for group in groups) <= 0.1 * len(groups)


@repeats_expected
def test_one_writer_who_repeats_is_no_difference():
    rng = random.Random(0)
    rows = [{"id": at, "text": long_answer(rng), "lot": at % 2} for at in range(200)]
    rows += [{"id": "same", "text": "望遠鏡", "lot": 0}] * 30
    pasted = "屋上にある天体観測ドームをもう一度使えるようにしてください。"
    rows += [{"id": -at, "text": pasted, "lot": 1} for at in range(30)]
    assert not any(group.keywords for group in overview(rows, by="lot").groups.values())


def test_the_trend_test_is_the_correlation_of_mentions_with_time():
    rng = np.random.default_rng(0)
    months, mentioned = rng.integers(0, 6, 3000), rng.random(3000) < 0.1
    (z,) = trend_scores(np.bincount(months[mentioned])[None], np.bincount(months))
    assert z == pytest.approx(np.corrcoef(months, mentioned)[0, 1] * 3000**0.5)


@pytest.mark.parametrize("sizes", [[300] * 12, [3000, 30], [1, 500, 900, 2000]])
def test_noise_seldom_has_a_trend(sizes):
    rng, rates = np.random.default_rng(0), 0.3 / np.arange(1, 500)[:, None]
    assert sum(trends_of(rng.binomial(sizes, rates), np.array(sizes)).z.any() for _ in range(200)) <= 10


def test_rising_and_falling_keywords():
    rng, rows = random.Random(0), []
    for month in range(1, 13):
        texts = [long_answer(rng) for _ in range(60)]
        texts += [f"道路工事で{noun}が使えない。" for noun in rng.sample(NOUNS, 4 * (month <= 6))]
        texts += [f"新幹線から{noun}まで近い。" for noun in rng.sample(NOUNS, month // 2)]
        rows += [{"text": text, "date": f"2024-{month:02}-15"} for text in texts]
    summary = overview(rows, by="date", period="month")
    ((works,), (train,)) = summary.falling, summary.rising
    assert (works.text, train.text, works.trend.later, works.trend.since) == ("道路工事", "新幹線", 0, "2024-07")
    assert summary.timeline("道路工事")[0] == 4 / 64 and works.trend.earlier == 24 / (360 + 24 + 9)
    assert "Falling from 2024-01 to 2024-12" in written(summary, "table")
    assert "(falling),1,道路工事" in written(summary, "csv")
    assert json.loads(written(summary, "json"))[0]["rising"][0]["trend"]["p_value"] < 0.001
    dates = rng.sample([row["date"] for row in rows], len(rows))
    rows = [row | {"date": date} for row, date in zip(rows, dates, strict=True)]
    shuffled = overview(rows, by="date", period="month")
    assert shuffled.rising == shuffled.falling == []


REMARKS = [
    *["駐車場が狭い。", "駐車場は狭かったです。", "駐車場が少ない。", "駐車場を増やしてほしい。", "駐車場"],
    *["駐車場から歩いた。", "無料駐車場がほしい。"],
    *["そばが美味しい。", "蕎麦が美味しかった。", "お蕎麦は美味しいです。"],
    *["バスの本数が少ない。", "バスが遅い。", "バスを増やしてほしい。", "良かった。", "良かったです。"],
]


def test_things_come_first_with_what_is_said_of_them():
    summary = overview(REMARKS, k=3, preset="opinions")
    topics = {topic.text.replace("そば", "蕎麦"): topic for topic in summary.keywords}
    assert {name: topic.documents for name, topic in topics.items()} == {"駐車場": 7, "蕎麦": 3, "バス": 3}
    said = {one.said: (one.documents, one.request) for one in topics["駐車場"].statements}
    assert said["狭い"] == (2, False) and said["増やしてほしい"] == (1, True)
    assert said["無料駐車場がほしい"] == (1, True)
    assert topics["駐車場"].requests == 2
    assert [example.id for example in topics["駐車場"].statements[0].examples] == [0, 1]
    assert [one.documents for one in topics["蕎麦"].statements] == [3] and summary.remarks[0].documents == 2
    assert any("本数が少ない" in one.text for one in topics["バス"].statements)
    assert "狭い (2)" in written(summary, "table") and "増やしてほしい (1)" in summary.to_frame()["asked_for"][0]


def test_requests_alone():
    summary = overview(REMARKS, requests=True)
    assert counts(summary.keywords) == {"駐車場": 2, "バス": 1} and summary.only_requests and len(summary.requests) == 3
    assert all(one.request for topic in summary.keywords for one in topic.statements) and not summary.remarks
    assert overview(["景色が良い。", "国内総生産（GDP）が伸びた。"], requests=True).keywords == []
    with pytest.raises(ValueError, match="opinions preset"):
        overview(REMARKS, requests=True, preset="tags")


def test_steering_of_things_and_statements():
    def opinions(**options):
        return overview(REMARKS, preset="opinions", **options)

    assert "駐車場" not in opinions(exclude=["駐車場"]).phrases
    assert "狭い" not in [one.said for one in opinions(exclude=["駐車場が狭い"]).keywords[0].statements]
    assert counts(opinions(vocabulary=["駐車場が狭い"]).keywords) == {"駐車場が狭い": 2}
    assert counts(opinions(k=1, include=["駐車場が狭い"]).keywords) == {"駐車場が狭い": 2}
    assert counts(opinions(synonyms={"車の便": ["駐車場", "バス"]}).keywords)["車の便"] == 10


def test_links_join_keywords_that_occur_together():
    summary = overview(["温泉と浴衣"] * 5 + ["温泉", "布団と枕", "布団と枕", "温泉と枕", "売店", "売店"])
    found = [({link.one, link.other}, link.documents, link.jaccard) for link in summary.links]
    assert found == [({"温泉", "浴衣"}, 5, 5 / 7), ({"布団", "枕"}, 2, 2 / 3)]


def test_a_tag_that_a_post_does_not_spell_is_counted_and_has_examples():
    posts = [{"text": f"{noun}の掃除で洗剤を使った。", "keywords": ["家事"]} for noun in NOUNS]
    posts += [{"text": f"列車で{noun}の見学に出かけた。", "keywords": ["旅行"]} for noun in NOUNS]
    model = Extractor(2, preset="tags").train(posts).model
    summary = overview(posts, k=2, preset="tags", model=model)
    assert counts(summary.keywords) == {"家事": 20, "旅行": 20}
    assert all(example.text.endswith("た。") for topic in summary.keywords for example in topic.examples)


def test_pages():
    texts = ["The compressor hums.", "The compressor leaks.", "A valve.", "The compressor again."]
    parts = [{"text": text, "file": "a.pdf", "page": page} for page, text in enumerate(texts, 1)]
    summary = overview(parts, k=1)
    assert summary.keywords[0].pages == {"": [1, 2, 4]} and "p. 1–2, 4" in written(summary, "table")
    assert "a.pdf 1–2, 4; b.pdf 1" in written(overview([*parts, parts[0] | {"file": "b.pdf"}], k=1), "csv")


def test_a_smaller_language_keeps_a_keyword():
    english = ["The towels were thin and the pillow was hard.", "I had no towels.", "We liked the lobby and the view."]
    summary = overview([*(row["text"] for row in SURVEY), *english * 2], k=8)
    assert sum(phrase.isascii() and phrase != "Wi-Fi" for phrase in summary.phrases) == 1 and summary.blank == 0


def test_the_command_starts_without_scipy_sparse():
    code = "import sys, facloc_kw.cli, facloc_kw.extractor; sys.exit('scipy.sparse' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
