"""Which phrases real text offers as keywords. These hold for any weights. The texts are model-written."""

import json
import random
import subprocess
import sys
import textwrap
import unicodedata
from pathlib import Path

import numpy as np
import pytest

from facloc_kw import extract
from facloc_kw.candidates import find_occurrences, group, noun_runs
from facloc_kw.candidates.glossary import phrase_keys, search
from facloc_kw.candidates.relations import abbreviations
from facloc_kw.characters import fold
from facloc_kw.documents import Document
from facloc_kw.examples import ABSTRACT, TRANSLATION
from facloc_kw.hashing import look_up, sorted_table, string_keys
from facloc_kw.languages import LANGUAGES, detect, fold_documents
from facloc_kw.languages import tokens as t
from facloc_kw.languages.rules import Grammar, Pass
from facloc_kw.maintenance.training_sets import training_records

CASES = [
    json.loads(line) for line in (Path(__file__).parent / "fixtures/keyword_cases.jsonl").read_bytes().splitlines()
]
# Pieces of a longer term are candidates, which only the gains keep from being chosen.
PIECES = {"電気", "破壊検査"}


def plain(phrase):
    return unicodedata.normalize("NFKC", phrase).casefold()


def offered(text):
    return {plain(candidate.text) for candidate in extract(text).candidates}


def as_read(text):
    return "".join(map(chr, fold_documents([Document(text)]).chars)).strip("\n> ")


def identity(phrase):
    return phrase_keys([phrase], LANGUAGES[detect(phrase)])[0, 0]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_known_kinds_of_bad_keyword(case):
    found = offered(case["text"])
    assert set(map(plain, case["must"])) <= found and not (set(map(plain, case["never"])) - PIECES) & found


@pytest.mark.parametrize(
    ("text", "must", "never"),
    [
        ("市⺠の健康⻑寿を⽀える⾷⽣活。", "市民,健康長寿,食生活", "市,寿"),
        ("会議では新しい人事評価制\n度を説明し、その後に質\n疑応答をします。", "人事評価制度,質疑応答", "人事評価制"),
        ("連絡はカスタマーサポー\nトセンターまでお願いします。", "カスタマーサポートセンター", "トセンター"),
        ("コーヒー\nジュース\nサンドイッチは売り切れた。", "コーヒー,ジュース", "コーヒージュース"),
        ("■議題\n・予算案の承認\n・新製品の発売日程\n次回は来週です。", "承認,発売日程", "発売日程次回"),
        ("The inter-\nnational sta-\ntion has a well-\nknown crew.", "international station,well-known crew", "tion"),
        ("ぺットボトルとへルメットとコ一ヒー。", "ペットボトル,ヘルメット,コーヒー", "ットボトル,ルメット"),
        ("アメリカへルートを変え、食べログで調べデータを得た。", "アメリカ,ルート,データ", "ヘルート,ベデータ"),
        ("ふわとろオムライスが人気だ。ふわとろオムライスは卵を使う。", "ふわとろオムライス", "オムライス"),
        ("ちいかわの映画を見た。ちいかわが好きだ。", "ちいかわ", "かわ"),
        ("おいしいパンを焼く。おいしいパンを売る。すぐ対応する。すぐ対応した。", "パン,対応", "おいしいパン,すぐ対応"),
        ("「海辺で眠る猫」が受賞した。「海辺で眠る猫」と『君の名は。』を読む。", "海辺で眠る猫,君の名は", "猫,名"),
        ("「駅まで歩く人」と彼は言った。", "駅", "駅まで歩く人"),
        ("株式会社あおぞら物流は倉庫を建てた。", "あおぞら物流", "株式会社,会社"),
        ("お母さんと娘さんとお医者さんと店員さん。", "お母さん,娘さん,お医者さん,店員", "お母,娘,店員さん"),
        ("椅子が気に入った。役に立つ本を手に入れた。目を通す。", "椅子,本", "気,役,手,目"),
        ("申し訳ないが、しょうがない。非常に高い値段だ。", "値段", "申し訳,しょう,非常"),
        ("担当の方に聞いた。他の件は後で。", "担当", "方,他,件"),
        ("駅から遠くコンビニもない。毎回レジが混む。", "コンビニ,レジ", "遠くコンビニ,毎回レジ"),
        ("駐車場無料です。スタッフ親切。部屋清潔でした。", "駐車場,スタッフ,部屋", "駐車場無料,スタッフ親切,部屋清潔"),
        ("テーマは交通安全です。教師なし学習とネーターの定理。", "交通安全,教師なし学習,ネーターの定理", "なし"),
        ("容量500mlで定価1,200円、高さ20センチ。", "容量,定価,高さ", "容量500ml,定価1,20センチ"),
        ("100円ショップと3次元計測と2型糖尿病。", "100円ショップ,3次元計測,2型糖尿病", "100円"),
        ("花火大会ｗｗ (T_T) (笑) m(_ _)m (´艸｀)", "花火大会", "花火大会ww,t_t,笑,艸"),
        ("@tanaka_01 新刊が出た via @news_jp QT @abc: 書店へ", "新刊,書店", "tanaka_01,via,qt,abc"),
        ("第三条第二項及び同条第一項各号に掲げる事業者。", "事業者", "第三条,第三条第二項,同条,各号"),
        ("書生（しょせい）が<ruby>薔薇<rt>ばら</rt></ruby>園に行く。", "書生,薔薇園", "しょせい,ばら,ruby"),
        ("見積書をご確認ください。ご査収のほどお願いします。FAX：03-1111-2222", "見積書", "確認,ご確認,査収,fax"),
        ("まん延防止等重点措置で来客数とも減った。", "まん延防止等重点措置,来客数", "来客数とも"),
        ('<div class="x"><b>配送</b>遅延<br>梱包&#12289;返品</div>', "配送遅延,梱包,返品", "div,class,遅延梱包"),
        ("The fuel cell works. Solar panels generate power.", "fuel cell,solar panels", "fuel cell works,works"),
        ("The cooling fan runs. The new law limits plastic bags.", "cooling fan,plastic bags", "fan runs,law limits"),
        ("High shipping costs. No major design changes.", "shipping costs,design changes", "high"),
        ("容量200MBの男子400mリレーの動画。", "容量,男子400mリレー", "200mb,容量200mb"),
        ("The committee approved budget cuts.", "committee,budget cuts", "committee approved budget cuts"),
        ("Customer service ignored emails. The app freezes constantly.", "customer service,app", "app freezes"),
        ("Will potato flakes work? Please reset my password.", "potato flakes,password", "reset"),
        ("Warren G. Harding saw Manchester United.", "warren g. harding,manchester united", "saw"),
    ],
)
def test_other_inputs_of_those_kinds(text, must, never):
    found = offered(text)
    assert set(must.split(",")) <= found and not set(never.split(",")) & found


def test_latin_words_are_cut_out_of_a_title_but_not_of_a_short_text():
    assert "aws" not in offered("AWS Lambdaを使う。")
    assert "AWS" in [candidate.text for candidate in extract("関数を書く。", title="AWS Lambda入門").candidates]


def cut(text, width):
    return [text[at : at + width] for at in range(0, len(text), width)]


def with_hanging_marks(text, width):
    lines = [""]
    for char in text:
        if len(lines[-1]) >= width and char not in "、。":
            lines.append("")
        lines[-1] += char
    return lines


@pytest.mark.parametrize("wrap", [cut, textwrap.wrap, with_hanging_marks])
@pytest.mark.parametrize(("before", "after"), [("", "\n"), ("> > ", "\r\n"), ("    ", "\n")])
def test_wrapped_japanese_reads_as_unwrapped(wrap, before, after):
    for width in range(20, 46):
        assert as_read("".join(before + line + after for line in wrap(ABSTRACT, width))) == as_read(ABSTRACT)


@pytest.mark.parametrize("before", ["", "> ", "  "])
def test_wrapped_english_reads_as_unwrapped(before):
    for width in range(35, 100, 4):
        assert as_read("\n".join(before + line for line in textwrap.wrap(TRANSLATION, width))) == as_read(TRANSLATION)


def test_wrapped_keywords_have_spans_in_the_callers_text():
    wrapped = "\r\n".join("> " + line for line in cut(ABSTRACT, 31))
    result = extract(wrapped, 100, lam=0)
    assert [(keyword.text, keyword.score) for keyword in result] == [
        (keyword.text, keyword.score) for keyword in extract(ABSTRACT, 100, lam=0)
    ]
    pieces = [(keyword.text, wrapped[start:end]) for keyword in result for start, end in keyword.spans]
    assert all(text == piece.replace("\r\n> ", "") for text, piece in pieces) and any("\n" in p for _, p in pieces)


def test_headings_and_items_stay_apart_from_wrapped_paragraphs():
    blocks = ["燃料電池の概要", ABSTRACT, "今後の課題", "・低温での起動試験", "・蓄熱材の選定", ABSTRACT]
    wrapped = "\n".join(line for block in blocks for line in cut(block, 36))
    assert as_read(wrapped).replace("。\n", "。") == as_read("\n".join(blocks)).replace("。\n", "。")


def test_a_documents_neighbours_do_not_change_how_it_is_read():
    texts = [
        "\n".join(cut(ABSTRACT, 30)),
        "在庫管理\n配送計画",
        "a <b",
        "c=d> e",
        "\n".join(textwrap.wrap(TRANSLATION)),
        "\n",
    ]
    together = fold_documents(list(map(Document, texts))).chars
    assert np.array_equal(together, np.concatenate([fold_documents([Document(text)]).chars for text in texts]))


@pytest.mark.parametrize(
    "spellings",
    [
        "子ども,子供,こども",
        "お弁当,弁当",
        "りんご,リンゴ,林檎",
        "ラベルレス,ラべルレス",
        "データ・ベース,データベース",
        "ユーザーインターフェース,ユーザ・インタフェース",
        "ウィルス対策,ウイルス対策",
        "問い合わせ,問合せ,お問い合わせ",
        "mouse pad,mouse-pads,MOUSE-PADS",
        "TailwindCSS,Tailwind CSS",
        "Claude Code,ClaudeCode",
        "hypothesis,hypotheses",
        "use case,use cases",
        "bus,buses",
        "tomato,tomatoes",
        "database,databases",
        "policy,policies",
    ],
)
def test_spellings_of_one_keyword_share_an_identity(spellings):
    assert len(set(map(identity, spellings.split(",")))) == 1


@pytest.mark.parametrize("pair", ["Windows,window", "Mg,MG", "ビール,ビル", "パース,パス", "お金,金", "橋,箸"])
def test_different_words_do_not(pair):
    assert len(set(map(identity, pair.split(",")))) == 2


@pytest.mark.parametrize(("language", "sample"), [("ja", ABSTRACT + "子供のお弁当とサーバー。"), ("en", TRANSLATION)])
def test_a_search_finds_every_candidate_under_its_identity(language, sample):
    text, (phrases,) = fold(["", sample]), noun_runs([sample], language, sub_phrases=True)
    tokens = LANGUAGES[language].tokens(text)
    found = group(text, tokens, find_occurrences(tokens, sub_phrases=True))
    assert (phrase_keys(phrases, LANGUAGES[language]) == found.identity[:, None]).any(axis=1).all()
    matches = search(text, tokens, (*phrases, "長" * 5000), LANGUAGES[language])
    assert set(zip(found.first, found.last, strict=True)) <= set(zip(matches.first, matches.last, strict=True))


def test_an_abbreviation_defined_twice_is_listed_once():
    text = fold(["", "国際連合（国連）と国際連合（国連）"])
    tokens = LANGUAGES["ja"].tokens(text)
    assert len(abbreviations(text, tokens, group(text, tokens, find_occurrences(tokens, True))).long) == 1


def test_an_endless_run_has_at_most_two_phrases_a_word():
    tokens = LANGUAGES["ja"].tokens(fold(["", "燃料電池倉庫設備" * 500]))
    assert len(tokens.tag) <= len(find_occurrences(tokens, sub_phrases=True).first) <= 2 * len(tokens.tag)


@pytest.mark.parametrize(
    ("language", "texts"),
    [
        ("fr", "Produit arrivé cassé|Livraison rapide|Inférence grammaticale guidée par clustering"),
        ("de", "Lieferung kam viel zu spät|Schlechte Qualität"),
        ("pt", "Entrega muito demorada|Não funciona"),
        ("es", "Muy buena calidad|Personal amable"),
        ("it", "Prodotto difettoso|Colazione ottima"),
        ("zh", "电池不耐用|物流太慢了|品質很差|東西不錯|北京大学研究生院招生|服務態度良好|早餐豐富|房間有異味"),
        ("ko", "안녕하세요|Docker compose로 nginx reverse proxy 설정"),
        (None, "De kamer was erg schoon|Rummet var rent och fräscht|Phòng rất sạch sẽ|Номер чистый"),
        ("ja", "駐車場不足|北陸新幹線|交通不便|温泉最高|永平寺|分子生物学|外交政策|再訪希望|安全第一|人手不足"),
        ("ja", "電池交換不可|東京都庁|了解|形而上学|Gauss-Seidel 法|Bun は速い|「file not found」というエラーが出ます"),
        ("en", "Late delivery|Kubernetes ingress misconfigured|OK|Café menu|Jean Dupont called|REFUND PLEASE"),
        ("en", "My order never arrived. お世話になります。|こんにちは。The login page is broken."),
    ],
)
def test_short_texts_get_the_right_language(language, texts):
    assert {text: detect(text) for text in texts.split("|")} == dict.fromkeys(texts.split("|"), language)


def test_rules_agree_with_trying_them_one_by_one():
    rng, names = random.Random(0), ["NOUN", "VERBAL", "OF", "SUFFIX", "IS_NOUN", "IN_PHRASE", "IS_GRAMMAR"]
    tokens = t.hashed(text := fold(["", ABSTRACT]), LANGUAGES["ja"].tag(text))
    rules = [(rng.randint(0, 2), rng.choices(names, k=3), rng.choice(["VERB", "DATE", "KEEP"])) for _ in range(150)]
    lines = [
        " ".join(f"[{name}]" if at == focus else name for at, name in enumerate(window)) + f" -> {outcome}"
        for focus, window, outcome in rules
    ]

    def holds(name, at):
        tag, wanted = tokens.tag[at] if 0 <= at < len(tokens.tag) else t.STOP, getattr(t, name)
        return tag == wanted if isinstance(wanted, int) else wanted[tag]

    def expected(at):
        fitting = (o for focus, window, o in rules if all(holds(n, at - focus + i) for i, n in enumerate(window)))
        return getattr(t, next(fitting, "KEEP"), tokens.tag[at])

    (found,) = Grammar({}, [Pass("\n".join(lines))]).read(text, tokens)
    assert found.tolist() == list(map(expected, range(len(found)))) != tokens.tag.tolist()


@pytest.mark.parametrize("size", [1, 2, 50, 20_000])
def test_a_table_finds_its_keys_and_no_others(size):
    keys = np.unique(string_keys(list(map(str, range(2 * size)))))
    table = sorted_table(keys[::2].copy(), np.arange(size) + 1)
    assert np.array_equal(look_up(table, keys), np.stack([table.values, 0 * table.values], axis=1).ravel())


@pytest.mark.parametrize(
    ("text", "unused"),
    [
        ("docker compose up --build を実行してから確認する", "english.words.lexicon"),
        (TRANSLATION, "japanese.dictionary.full_tagger"),
    ],
)
def test_one_language_loads_nothing_of_the_other(text, unused):
    code = f"import facloc_kw as f; f.extract({ascii(text)}); assert not f.languages.{unused}.cache_info().currsize"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_listed_clause_does_not_match_its_subject():
    text, japanese = fold(["", "朝食は七時から。朝食がおいしい。"]), LANGUAGES["ja"]
    assert search(text, japanese.tokens(text), ("朝食がおいしい", "朝食がまずい"), japanese).start.tolist() == [9]


@pytest.mark.parametrize("language", LANGUAGES.values(), ids=LANGUAGES)
def test_tokens_do_not_depend_on_the_documents_beside_them(language):
    records = training_records("everyday", "en" if language.capitalises_sentences else "ja")[::4]
    documents = [Document(record["text"], record["title"]) for record in records]
    documents += [Document("see e.g."), Document("』の話と『猫", "this fan runs"), Document("。", "「犬」")]
    together = language.tokens(fold_documents(documents))
    alone = [language.tokens(fold_documents([document])) for document in documents]
    for column in "tag", "roles", "key", "sense", "sentence", "fingerprint":
        assert np.array_equal(getattr(together, column), np.concatenate([getattr(one, column) for one in alone]))


@pytest.mark.parametrize("phrase", ["heat pump", "water supply", "traffic jam", "price increase"])
def test_a_bare_verb_form_after_a_singular_noun_is_a_noun(phrase):
    assert phrase in extract(f"The {phrase}.")


@pytest.mark.parametrize(
    "spellings", ["たまご 卵 玉子", "コーヒー 珈琲 こーひー", "すし 寿司 鮨", "しょうゆ 醤油 醬油", "ふとん 布団 蒲団"]
)
def test_a_word_in_kana_and_in_two_kanji_spellings_is_one_keyword(spellings):
    (keyword,) = extract("{}を見た。{}を見た。{}を見た。".format(*spellings.split()), 3)
    assert len(keyword.spans) == 3
