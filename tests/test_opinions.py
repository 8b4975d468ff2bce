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
from facloc_kw.cli import main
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


JAPANESE = """
    部屋は広くありませんでした。 → 部屋が広くない
    静かじゃなかった → 静かではない
    説明書には満足できませんでした。 → 説明書に満足できない
    お湯が出ず困った → お湯が出ない
    使いにくくはない → 使いにくくない
    返金してもらえませんでした → 返金してもらえなかった
    対応が良いとは言えません → 対応が良くない
    よくなかったです → よくない
    充電できなくなりました → 充電できなくなった
    動かへん → 動かない
    美味しくなくはない。 → 美味しくなくはない
    使えなくはないです → 使えなくはない
    高いかもしれません → 高いかもしれない
    部屋は広いですか？ → 部屋は広いですか？
    部屋は清潔でも快適でもなかった → 部屋は清潔でも快適でもなかった
    きれいな部屋ではありません → きれいな部屋ではない
    防水性は問題ありません → 防水性が問題ない
    広いと思ったら狭かった → 広いと思ったら狭かった
    部屋が広いと思ったのですが。 → 部屋が広いと思ったのですが
    部屋をもっと広くしてほしい → 部屋を広くしてほしい
    改善していただきたいです → 改善してほしい
    値上げしないでください → 値上げしないでほしい
    駐車場があれば嬉しいです → 駐車場があるといい
    待ち時間を減らせ。 → 待ち時間を減らせ
    駐車場が少ないので増やしてほしい。 → 駐車場が少ないので増やしてほしい
    バスが来ないので、タクシーを増やしてほしい。 → バスが来ない / タクシーを増やしてほしい
    更衣室が狭くて、床も汚い。 → 更衣室が狭い / 床が汚い
    高いし、遅いし、まずい。 → 高い / 遅い / まずい
    新作のケーキは期待はずれでした。 → 新作のケーキが期待はずれ
    部屋も風呂も狭い → 部屋が狭い / 風呂が狭い
    部屋は狭くて暗い → 部屋が狭い / 部屋が暗い
    値段は安くて美味しい → 値段が安い / 美味しい
    店員が少なく待たされました。 → 店員が少ない / 待たされた
    天気が悪くて残念 → 天気が悪い
    部屋は狭いですが、満足です。 → 部屋が狭い / 満足
    隣の部屋はとてもうるさかった → 隣の部屋がうるさい
    妻が選んだホテルは狭かった → 妻が選んだホテルは狭かった
    以前は部屋が綺麗で、料理も美味しかった。 → 以前は部屋が綺麗で、料理も美味しかった
    料金は安かったが、今は値段が高い。 → 料金は安かった / 今は値段が高い
    売上も減っています → 売上が減っている
    来客数は大幅に減少した → 来客数が減少した
    朝食は食べませんでした。 → 朝食は食べなかった
    コスパ最高 → コスパが最高
    ｺｽﾊﾟが良い → ｺｽﾊﾟが良い
    安い宿 → 安い宿
    音が出ないので夜でも使えます。 → 音が出ないので夜でも使える
    値段の割には音が良く、形も良い。 → 値段の割には音が良く、形も良い
    味は少し良かった。 → 味は少し良かった
    傷があってもいいと思います。 → 傷があってもいい
    こんな商品が欲しかったです。 → こんな商品が欲しかった
    もう少し安い店があれば助かります。 → 安い店があるといい
    ちょっとした売店があると助かります。 → ちょっとした売店があるといい
    寺へはついでに行ったのですが、素晴らしかったです。 → 寺へはついでに行ったのですが、素晴らしかった
"""
ENGLISH = """
    The room wasn’t very clean. → room is not clean
    The food wasn't bad at all. → food is not bad
    The view was not great but the bed was soft. → view is not great / bed is soft
    The rooms were clean but small. → rooms are clean / rooms are small
    The room was not clean and tidy. → room was not clean and tidy
    None of the rooms were clean. → none of the rooms were clean
    A few rooms are clean. → a few rooms are clean
    The bed in the room was hard. → bed in the room was hard
    The staff couldn't be nicer. → staff couldn't be nicer
    There were no clean towels. → no clean towels
    Dirty carpet, stained towels and a noisy fridge. → dirty carpet / stained towels / noisy fridge
    Was the room clean? → was the room clean?
    The lid was hard to take off. → lid is hard to take off
    The door squeaks constantly. → door squeaks
    The battery doesn't work all the time. → battery doesn't work all the time
    The printer keeps jamming. → printer keeps jamming
    The app was great. Now it is slow. → app was great / now it is slow
    The bed was soft, the pillows were not. → bed was soft, the pillows were not
    New York is too expensive. → New York is too expensive
    Nope, the battery is dead. → battery is dead
    I can't log in. → I can't log in
    I was overcharged twice. → I was overcharged twice
    After the update the app crashes. → after the update the app crashes
    The map is wrong, please fix it. → map is wrong, please fix it
    Parking, breakfast and the pool → parking / breakfast / pool
"""
TABLE = [(lang, *case) for lang, table in (("ja", JAPANESE), ("en", ENGLISH)) for case in cases(table)]


@pytest.mark.parametrize(("lang", "text", "said"), TABLE)
def test_statements(lang, text, said):
    assert statements_in(text, lang) == said
    assert set() < set(opinions(text, 10, lang=lang).phrases) <= set(said)


@pytest.mark.parametrize(
    "forms",
    [
        "書く 書き 書か 書いた", "泳ぐ 泳ぎ 泳が 泳いだ", "直す 直し 直さ 直した", "勝つ 勝ち 勝た 勝った",
        "選ぶ 選び 選ば 選んだ", "混む 混み 混ま 混んだ", "減る 減り 減ら 減った", "合う 合い 合わ 合った",
        "壊れる 壊れ 壊れ 壊れた", "感じる 感じ 感じ 感じた", "行く 行き 行か 行った", "来る 来 来 来た",
    ],
)  # fmt: skip
def test_every_conjugation_returns_to_its_plain_forms(forms):
    plain, polite, negative, past = forms.split()
    assert statements_in(f"客が{polite}ます。客が{polite}ました。", "ja") == [f"客が{plain}"]
    assert statements_in(f"客が{polite}ました。", "ja") == [f"客が{past}"]
    assert statements_in(f"客が{polite}ませんでした。客が{negative}ず。", "ja") == [f"客が{negative}ない"]


REQUESTS = """
    ゴミ箱の設置をお願いします。 → ゴミ箱
    案内板がもう少し大きいと助かります。 → 案内板
    料金を下げるべきだ。 → 料金
    駐車場の数を増やしてください。 → 駐車場
    Please add a dark mode. → mode
    The pool could be cleaner. → pool
    I wish the cable were longer. → cable
    Hire more nurses. → nurses
"""


@pytest.mark.parametrize(("text", "topic"), cases(REQUESTS))
def test_a_request_is_marked_and_has_the_default_presets_noun_as_its_topic(text, topic):
    (keyword,) = opinions(text)
    assert (keyword.request, [keyword.topic]) == (True, topic)
    said, default = opinions(text)._considered.spell, extract(text, include=topic)
    assert said.topic_keys[0] in [one.key for one in default]


@pytest.mark.parametrize(
    "text", ["店員の方が親切でした。", "先に調べればよかった。", "You need a password.", "Wait times are long."]
)
def test_what_only_looks_like_a_request_is_none(text):
    assert [keyword.request for keyword in opinions(text)] == [False]


def test_topics_and_requests_are_kept_and_written(tmp_path, capsys):
    text, expected = "駐車場を増やしてほしい。高い。", {("駐車場", True), (None, False)}
    for result in opinions(text), pickle.loads(pickle.dumps(opinions(text))):
        assert {(keyword.topic, keyword.request) for keyword in result} == expected
        assert set(result.to_frame()["request"]) == {True, False}
    (plain,) = extract(text, 1)
    assert (plain.topic, plain.request) == (None, False) and "topic" not in plain.to_dict()

    (path := tmp_path / "in.txt").write_text(text, "utf-8")
    for form in "jsonl", "table":
        main(["extract", str(path), "--preset", "opinions", "--format", form, "-o", str(tmp_path / form), "--quiet"])
    written = json.loads((tmp_path / "jsonl").read_bytes())["keywords"]
    assert {(keyword["topic"], keyword["request"]) for keyword in written} == expected
    assert re.search("topic +request.*駐車場 +yes", (tmp_path / "table").read_text("utf-8"), re.DOTALL)


def test_a_language_with_no_grammar_is_refused():
    with pytest.raises(ValueError, match="reads only Japanese and English, not French"):
        Extractor(preset="opinions", lang="fr")
    texts = ["部屋が狭い。", "La chambre est très petite et le lit est dur.", "The bed is hard."]
    with pytest.warns(UserWarning, match="not French"):
        results = Extractor(preset="opinions").fit_extract(texts)
    assert [result.phrases for result in results] == [["部屋が狭い"], [], ["bed is hard"]]
    assert [bool(result.notice) for result in results] == [False, True, False]


def test_a_clause_too_long_for_a_keyword_leaves_its_topic():
    assert opinions("駐車場は" + "とても広くて新しい感じの" * 14 + "場所ではない。").phrases == ["駐車場"]
    assert opinions("The pool was not " + "so very big or " * 14 + "warm.").phrases == ["pool"]


NO_POINT = [
    "それなら可能です。", "そんな気がしました。", "けれど結局そうです。", "母の誕生日に購入しました。",
    "雨が降ったら。", "あれは高かった。", "その店が混んでいた。", "と書いてありました。",
    "They block it.", "Bought it on Monday.", "So as to reduce costs.", "We stayed for three nights in June.",
    "He was rude.", "I guess so.", "When the bus arrives.", "I don't know.",
]  # fmt: skip


@pytest.mark.parametrize("text", NO_POINT)
def test_a_clause_that_makes_no_point_alone_is_no_keyword(text):
    assert opinions(text, lang="en" if text.isascii() else "ja").phrases == []


def test_a_long_request_is_not_reduced_to_a_noun():
    request = "遅い時間まで子供を預かってくれる" * 4 + "保育園を作ってほしい"
    assert opinions(request + "です。").phrases == [request]
    grounds = "とても広くて新しい感じの" * 7 + "駅なので、"
    assert "案内板を置いてほしい" in opinions(grounds + "案内板を置いてください。").phrases


@pytest.mark.parametrize(
    ("texts", "said"),
    [
        ("売店があれば嬉しいです 売店などあると便利 売店もあったら良かった 売店があればと思います", "売店があるといい"),
        ("もう少し売店があれば 売店がもっとあってもいい もっと売店があるといいかなと思う", "売店がもっとあるといい"),
        ("もっと売店を増やして 売店をもう少し増やしていただけると助かります", "売店を増やしてほしい"),
        ("売店が増えてほしい 売店がもっと増えてくれると嬉しい", "売店が増えるといい"),
    ],
)
def test_the_ways_to_ask_for_a_thing_are_one_request(texts, said):
    found = [keyword for text in texts.split() for keyword in opinions(text)]
    assert [(one.text, one.key, one.request) for one in found] == [(said, found[0].key, True)] * len(texts.split())


def test_forms_pool_and_keep_their_own_spans():
    text = "狭い部屋。部屋は狭かった。お部屋も狭くて。"
    (keyword,) = result = opinions(text)
    assert keyword.text == "部屋が狭い"
    assert [text[start:end] for start, end in keyword.spans] == ["狭い部屋", "部屋は狭かった", "お部屋も狭く"]
    for copy in result, pickle.loads(pickle.dumps(result)):
        assert "部屋が狭い" in copy and "狭かった部屋" in copy and "部屋が狭くない" not in copy and "部屋" not in copy
        assert "is keyword 1" in copy.explain("部屋はせまいです")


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


def test_training_teaches_a_preference_that_a_saved_model_keeps(tmp_path):
    gold = [
        {"text": f"{room}が狭い。窓を開けた。", "keywords": ["窓を開けました"]}
        for room in ["部屋", "風呂", "廊下", "机"] * 50
    ]
    plain, trained = Extractor(1, preset="opinions"), Extractor(1, preset="opinions").train(gold)
    trained.model.save(tmp_path / "model.npz")
    loaded = Extractor(1, preset="opinions", model=Model.load(tmp_path / "model.npz"))
    before, after = ({one.text: one.gain for one in e.extract(gold[0]["text"]).candidates} for e in (plain, loaded))
    assert after["窓を開けた"] > before["窓を開けた"] and after["部屋が狭い"] < before["部屋が狭い"]


def test_evaluate_and_overview():
    systems = {name: Extractor(preset=name) for name in ("opinions", "default")}
    scores = evaluate(systems, GOLD["ja"], k=3).table["F"].to_numpy()
    assert scores[0] > 0.6 > scores[1]
    summary = overview(
        ["部屋が狭い。", "狭い部屋でした。", "部屋も狭くて。", "部屋は狭くない。", "朝食がうまい。"], preset="opinions"
    )
    assert (summary.keywords[0].text, summary.keywords[0].statements[0].documents) == ("部屋", 3)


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
    code = "import sys, facloc_kw; facloc_kw.extract('部屋が狭い'); print(*sys.modules)"
    printed = subprocess.run([sys.executable, "-c", code], check=True, capture_output=True, text=True).stdout
    assert "facloc_kw.extractor" in printed and not re.search(r"opinions\.(japanese|english|matching)", printed)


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
