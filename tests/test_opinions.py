"""The opinions preset. The reviews and the statements expected of them are model-written."""

import json
import pickle
import random
import re
import subprocess
import sys
from importlib.resources import files

import pandas as pd
import pytest

from facloc_kw import Corpus, Extractor, Model, evaluate, extract, overview
from facloc_kw.opinions.candidates import statements_in

GOLD = {
    lang: [json.loads(line) for line in (files("facloc_kw") / f"data/opinions.{lang}.jsonl").read_bytes().splitlines()]
    for lang in ("ja", "en")
}
REVIEWS = [record["text"] for records in GOLD.values() for record in records]


def opinions(text, k=3, **options):
    return extract(text, k, preset="opinions", **options)


def cases(table):
    return [
        (text, said.split(" / ")) for text, said in (line.strip().split(" → ") for line in table.strip().splitlines())
    ]


NEGATIONS = """
    部屋は広くありませんでした。 → 部屋が広くない
    静かじゃなかった → 静かではない
    清潔でない部屋 → 部屋が清潔ではない
    説明書には満足できませんでした。 → 説明書に満足できない
    お湯が出ず困った → お湯が出ない / 困る
    連絡もせずに遅れた → 連絡しない / 遅れる
    困ることはありませんでした → 困らない
    使いにくくはない → 使いにくくない
    返金してもらえませんでした → 返金してもらえない
    対応してくれない → 対応してくれない
    対応が良いとは言えません → 対応が良くない
    おいしいとは思わない → おいしくない
    よくなかったです → よくない
    きれいな部屋ではなかった → きれいな部屋ではない
    不便を感じなかった → 不便を感じない
    快適に過ごせなかった → 快適に過ごせない
    部屋は清潔でも快適でもなかった → 部屋が清潔ではない / 部屋が快適ではない
    期待していたほどではなかった → 期待するほどではない
    安いとは限らない → 安いとは限らない
    タオルが置いてなかった → タオルが置かれない
    充電できなくなりました → 充電できなくなる
    起動すらしない → 起動しない
    動かへん → 動かない
    おすすめしません → おすすめしない
    おいしくないわけではない。 → おいしくなくはない
    使えないことはない → 使えなくはない
    高いかもしれません → 高い
    高いのではないでしょうか → 高い
    寒くてたまらない → 寒い
    値段が高いだけでなく味も悪い → 値段が高い / 味が悪い
    待たなければならない → 待たないといけない
    もったいない → もったいない
    部屋が清潔とは感じられなかった → 部屋が清潔ではない
    おいしく感じられない → おいしくない
    悪いとも良いとも言えない → 良くない
    防水性は問題ありません → 防水性が問題ない
    こんなに狭いとは思わなかった → 狭いとは思わなかった
"""
NO_FACTS = """
    部屋をもっと広くしてほしい → 部屋を広くしてほしい
    改善していただきたいです → 改善してほしい
    値上げしないでください → 値上げしないでほしい
    部屋がきれいだったらよかったのに → 部屋がきれいだといい
    駐車場があれば嬉しいです → 駐車場があるといい
    早急な対応を望みます → 早急な対応を望む
    前のバージョンに戻して。 → バージョンに戻してほしい
    もう行きたくない → 行きたくない
    味が悪いという話は聞かないが、高い → 味 / 高い
    予約制にしてはどうでしょうか → 予約制にしてほしい
    広いと思ったら狭かった → 狭い
    美味しいと聞いていたが普通だった → 普通
    壊れないか心配です → 壊れないか / 心配
"""
PAIRS = """
    更衣室が狭くて、床も汚い。 → 更衣室が狭い / 床が汚い
    高いし、遅いし、まずい。 → 高い / 遅い / まずい
    部屋も風呂も狭い → 部屋が狭い / 風呂が狭い
    写真と色が違う → 写真 / 色が違う
    料理が遅いので帰った → 料理が遅い / 帰る
    天気が悪くて残念 → 天気が悪い / 残念
    妻が選んだホテルは狭かった → 妻が選ぶ / ホテルが狭い
    部屋は、窓を開けると寒い → 部屋が寒い / 窓を開ける
    今回は高かった → 高い
    私は好きです → 好き
    売上も減っています → 売上が減る
    来客数は大幅に減少した → 来客数が減少する
    若い客が多い → 若い客が多い
    愛想の悪い人 → 愛想が悪い / 人
    コスパ最高 → コスパが最高
    アプリ落ちまくる → アプリが落ちる
    使い勝手が悪い → 使い勝手が悪い
    音が気になります → 音が気になる
    「和牛ステーキ」が美味しかった → 和牛ステーキが美味しい
    ｺｽﾊﾟが良い → ｺｽﾊﾟが良い
"""
ENGLISH = """
    The room wasn’t very clean. → room is not clean
    The rooms were neither clean nor quiet. → rooms are not clean / rooms are not quiet
    None of the rooms were clean. → rooms are not clean
    The room was far from clean. → room is not clean
    The food was not only cheap but also tasty. → food is cheap / food is tasty
    The view was not great but the bed was soft. → view is not great / bed is soft
    The bed in the room was hard. → bed is hard / room
    The room that we booked was dirty. → room is dirty
    I didn't find the staff helpful. → staff is not helpful
    The staff couldn't be nicer. → staff could not be nicer
    I wish the cable were longer. → cable should be longer
    The pizza did not taste fresh. → pizza does not taste fresh
    There were no clean towels. → no clean towels
    Dirty carpet. → carpet is dirty
    Not bad at all. → not bad
    Was the room clean? → room
    It never made me feel silly. → never made
    The audio guide is easy to use. → audio guide is easy to use
    My son says the seats are hard. → son / seats are hard
    The printer keeps jamming. → printer keeps jamming
"""


@pytest.mark.parametrize(("text", "said"), cases(NEGATIONS) + cases(NO_FACTS) + cases(PAIRS))
def test_japanese_statements(text, said):
    assert statements_in(text, "ja") == said


@pytest.mark.parametrize(("text", "said"), cases(ENGLISH))
def test_english_statements(text, said):
    assert statements_in(text, "en") == said


@pytest.mark.parametrize(("text", "said"), cases(NEGATIONS) + cases(NO_FACTS))
def test_the_chosen_keywords_are_whole_statements(text, said):
    chosen = opinions(text, 10).phrases
    assert chosen and set(chosen) <= set(said)


@pytest.mark.parametrize(
    "stem", ["書く", "泳ぐ", "直す", "勝つ", "選ぶ", "混む", "減る", "合う", "壊れる", "感じる", "行く"]
)
def test_every_conjugation_returns_to_its_dictionary_form(stem):
    row = {
        "く": "かき",
        "ぐ": "がぎ",
        "す": "さし",
        "つ": "たち",
        "ぶ": "ばび",
        "む": "まみ",
        "る": "らり",
        "う": "わい",
    }[stem[-1]]
    negative, polite = (stem[:-1] + kana * (stem not in ("壊れる", "感じる")) for kana in row)
    assert statements_in(f"客が{polite}ました。", "ja") == [f"客が{stem}"]
    assert statements_in(f"客が{polite}ませんでした。客が{negative}ず。", "ja") == [f"客が{negative}ない"]


def test_the_shared_cases():
    assert set(opinions("更衣室が狭くて、床も汚い。").phrases) == {"更衣室が狭い", "床が汚い"}
    assert set(opinions("高いし、遅いし、まずい。").phrases) == {"高い", "遅い", "まずい"}
    assert opinions("説明書には満足できませんでした。").phrases == ["説明書に満足できない"]
    assert "ケーキが期待はずれ" in opinions("新作のケーキは期待はずれでした。").phrases


def test_forms_pool_and_keep_their_own_spans():
    text = "狭い部屋。部屋は狭かった。お部屋も狭くて。"
    (keyword,) = result = opinions(text)
    assert keyword.text == "部屋が狭い" and keyword.represents == ["狭い"]
    assert [text[start:end] for start, end in keyword.spans] == ["狭い部屋", "部屋は狭かった", "お部屋も狭くて"]
    for copy in result, pickle.loads(pickle.dumps(result)):
        assert "部屋が狭い" in copy and "狭かった部屋" in copy and "部屋が狭くない" not in copy and "部屋" not in copy
        assert "is keyword 1" in copy.explain("部屋はせまいです") and "stands for it" in copy.explain("狭い")


@pytest.mark.parametrize("texts", ["不満はない 不満はありません 不満なし", "味が良い 味はよかった 味もいいです"])
def test_spellings_share_a_key(texts):
    assert len({opinions(text)[0].key for text in texts.split()}) == 1


def test_nouns_alone_and_filler():
    assert set(opinions("駐車場、売店、プール").phrases) == {"駐車場", "売店", "プール"}
    assert opinions("そう思います。あります。しました。").phrases == opinions("").phrases == []


def test_a_title_and_a_wrapped_line():
    (keyword,) = opinions("風呂が汚かった。", title="汚い風呂")
    assert (keyword.title_spans, keyword.spans) == ([(0, 4)], [(0, 7)])
    assert opinions("The room was\nnot clean and we left.").phrases == ["room is not clean"]


TEXT = "部屋は狭かったです。朝食はおいしかった。接客には満足できません。コスパは悪い。"


def test_lists_match_any_form():
    assert "部屋が狭い" not in opinions(TEXT, 5, exclude=["狭い部屋"]).phrases
    assert not any("朝食" in phrase for phrase in opinions(TEXT, 5, exclude=[re.compile("朝食")]).phrases)
    for phrase, keyword in ("部屋が狭い", "部屋が狭い"), ("朝食はおいしかった", "朝食がおいしい"), ("接客", "接客"):
        assert opinions(TEXT, 1, include=[phrase]).phrases == [keyword]
    assert opinions(TEXT, 1, seeds=["朝食"]).phrases == ["朝食がおいしい"]
    assert set(opinions(TEXT, vocabulary=["狭い", "おいしい朝食", "駐車場"]).phrases) == {"狭い", "おいしい朝食"}


def test_a_list_never_loses_a_negation():
    assert opinions(TEXT, vocabulary=["満足"]).phrases == []
    assert opinions("朝食はおいしくない。朝食の時間。", vocabulary=["朝食がおいしい"]).phrases == []
    assert "満足" not in opinions(TEXT, include=["満足"]).phrases
    assert opinions("The room was not clean.", vocabulary=["clean"]).phrases == []


def test_glossary_synonyms_and_limits():
    assert opinions("ゆめの湯はぬるかった。", glossary=["ゆめの湯"]).phrases == ["ゆめの湯がぬるい"]
    (keyword,) = opinions(
        "コスパは悪い。コストパフォーマンスが悪かった。", synonyms={"コストパフォーマンス": ["コスパ"]}
    )
    assert keyword.text.endswith("が悪い") and len(keyword.spans) == 2
    assert opinions("更衣室はとても狭かったです。", max_chars=6).phrases == ["更衣室が狭い"]
    assert opinions("更衣室はとても狭かったです。", max_chars=5).phrases == ["狭い"]
    assert all(keyword.score >= 0.5 for keyword in opinions(TEXT + "窓を開けた。", 9, min_score=0.5))
    assert 1 <= len(opinions(TEXT, "auto")) <= 4
    assert opinions(TEXT, solver="mip").objective == pytest.approx(opinions(TEXT).objective)


def test_jobs_and_a_saved_corpus_change_nothing(tmp_path):
    extractor = Extractor(3, preset="opinions")
    results = extractor.fit_extract(REVIEWS)
    assert all(results) and Extractor(3, preset="opinions", jobs=2).fit_extract(REVIEWS) == results
    extractor.corpus.save(tmp_path / "corpus.npz")
    assert Extractor(3, preset="opinions", corpus=Corpus.load(tmp_path / "corpus.npz")).extract_many(REVIEWS) == results


def test_training_teaches_a_taste_that_a_saved_model_keeps(tmp_path):
    gold = [
        {"text": f"{room}が狭い。窓を開けた。", "keywords": ["窓を開けました"]}
        for room in ["部屋", "風呂", "廊下", "机"] * 50
    ]
    plain, trained = Extractor(1, preset="opinions"), Extractor(1, preset="opinions").train(gold)
    trained.model.save(tmp_path / "model.npz")
    loaded = Extractor(1, preset="opinions", model=Model.load(tmp_path / "model.npz"))
    before, after = ({one.text: one.gain for one in e.extract(gold[0]["text"]).candidates} for e in (plain, loaded))
    assert after["窓を開ける"] > before["窓を開ける"] and after["部屋が狭い"] < before["部屋が狭い"]


def test_evaluate_and_overview():
    systems = {name: Extractor(preset=name) for name in ("opinions", "default")}
    scores = evaluate(systems, GOLD["ja"], k=3).table["F"].to_numpy()
    assert scores[0] > 0.6 > scores[1]
    summary = overview(
        ["部屋が狭い。", "狭い部屋でした。", "部屋も狭くて。", "部屋は狭くない。", "朝食がうまい。"], preset="opinions"
    )
    assert (summary.keywords[0].text, summary.keywords[0].documents) == ("部屋が狭い", 3)


def test_dask_gives_the_same_keywords(tmp_path):
    from facloc_kw.distributed import extract_parquet

    (tmp_path / "in").mkdir()
    pd.DataFrame({"text": REVIEWS[:20]}).to_parquet(tmp_path / "in/0.parquet")
    extract_parquet(tmp_path / "in", tmp_path / "out", extractor := Extractor(3, preset="opinions"))
    written = [[keyword["text"] for keyword in row] for row in pd.read_parquet(tmp_path / "out").keywords]
    assert written == [result.phrases for result in extractor.fit_extract(REVIEWS[:20])]


def test_the_command_writes_a_report(tmp_path):
    pd.DataFrame({"text": REVIEWS[:20]}).to_csv(tmp_path / "in.csv", index=False)
    command = "-m", "facloc_kw", "extract", "in.csv", "--preset", "opinions", "--format", "html", "-o", "out.html"
    subprocess.run([sys.executable, *command], cwd=tmp_path, check=True)
    assert "部屋が狭い" in (tmp_path / "out.html").read_text("utf-8")


def test_other_presets_load_none_of_the_grammar():
    code = "import sys, facloc_kw; facloc_kw.extract('部屋が狭い'); print([m for m in sys.modules if 'opinions.' in m])"
    printed = subprocess.run([sys.executable, "-c", code], check=True, capture_output=True, text=True).stdout
    assert printed.strip() == "['facloc_kw.opinions.statements']"


def test_scrambled_text_gives_sound_results_whatever_its_neighbours():
    rng, texts = random.Random(0), ["ない" * 3000, "big " * 3000, "の" * 500, "部屋" * 3000, "狭い", "が", "not"]
    for _ in range(400):
        cuts = ((text, rng.randrange(len(text))) for text in rng.sample(REVIEWS, rng.randint(1, 6)))
        texts.append("".join(text[at : at + rng.randint(1, 25)] for text, at in cuts))
    extractor = Extractor(5, preset="opinions")
    for text, result in zip(texts, extractor.extract_many(texts), strict=True):
        assert result.phrases == extractor.extract(text).phrases and len(set(result.phrases)) == len(result)
        for keyword in result:
            assert keyword.text.strip() and keyword.spans and all(0 <= a < b <= len(text) for a, b in keyword.spans)
