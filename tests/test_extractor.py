"""What `extract` and `Extractor` promise. The texts are model-written."""

import multiprocessing
import os
import pickle
import subprocess
import sys
import unicodedata
import warnings
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from facloc_kw import Extractor, extract
from facloc_kw.candidates import noun_runs
from facloc_kw.examples import ABSTRACT, TITLE, TRANSLATION
from facloc_kw.languages import detect, words
from facloc_kw.maintenance.training_sets import training_records
from facloc_kw.selection import functions

PRESETS = pytest.mark.parametrize("preset", ["default", "paper"])
DOCUMENTS = training_records("everyday", "ja")[::12] + training_records("everyday", "en")[::12]


def phrases(text, k=500, **options):
    return [keyword.text for keyword in extract(text, k, **options)]


def slices(text, keyword):
    return [text[start:end] for start, end in keyword.spans]


@PRESETS
@pytest.mark.parametrize("text", ["", " \n\t", "。、！？…・", "Oh, but it is!", "12 345", "😀"])
def test_no_candidates_give_an_empty_result(preset, text):
    result = extract(text, preset=preset)
    assert list(result) == [] and result.optimal and result.notice is None


@PRESETS
def test_k_above_the_candidates_gives_those_there_are(preset):
    assert sorted(phrases("Glaciers feed rivers.", 50, preset=preset)) == ["Glaciers", "rivers"]
    assert sorted(phrases("猫と犬。", 10**30, preset=preset)) == ["犬", "猫"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"k": 0}, "1 or more, or 'auto'"),
        ({"k": 2.5}, "whole number"),
        ({"k": True}, "whole number"),
        ({"lam": 1.5}, "from 0 to 1"),
        ({"lam": float("nan")}, "from 0 to 1"),
        ({"output_gain": "bm25"}, "'tf_idf_pi' or a function"),
        ({"preset": "best"}, "'default', 'paper'"),
        ({"lang": "ru"}, "'auto', 'ja', 'zh'"),
        ({"k": "auto", "min_k": 4, "max_k": 2}, "above max_k"),
        ({"max_k": 2}, "k='auto'"),
        ({"include": ["GPU"], "exclude": ["ｇｐｕ"]}, "both include and exclude"),
        ({"corpus": "stats.npz"}, r"Corpus.load\(path\)"),
    ],
)
def test_bad_options_say_what_is_allowed(options, message):
    with pytest.raises(ValueError, match=message):
        Extractor(**options)


def test_bad_documents_are_refused():
    with pytest.raises(TypeError, match="not bytes"):
        extract(b"text")
    with pytest.raises(TypeError, match="put it in a list"):
        Extractor().extract_many("one text")
    with pytest.raises(ValueError, match="split it"):
        extract("a" * 20_000_001)


@PRESETS
@pytest.mark.parametrize(
    ("text", "term", "count"),
    [
        ("  新型の Smart Data Viewer を試した。  Smart Data Viewer は速い。 ", "Smart Data Viewer", 2),
        ("倉庫\0で空調設備を直した。空調設備は古い。", "空調設備", 2),
        ("\r\n𠮷田は😀と書いた。\r\n固体酸化物電池を作る。", "固体酸化物電池", 1),
        ("C++で書く。C++は速い。", "C++", 2),
        ("COVID-19が広がる。", "COVID-19", 1),
        ("k-means法を使う。", "k-means法", 1),
        ("画面は3.5インチだ。", "3.5インチ", 1),
        ("レオナルド・ダ・ヴィンチの絵。", "レオナルド・ダ・ヴィンチ", 1),
        ("The UK is testing 5G for CO2. With 5G, it can track more.", "5G", 2),
    ],
)
def test_terms_come_back_whole_with_their_spans(preset, text, term, count):
    (keyword,) = [keyword for keyword in extract(text, 50, preset=preset) if keyword.text == term]
    assert slices(text, keyword) == [term] * count


@PRESETS
@pytest.mark.parametrize(
    "variants",
    [
        ["プリンター", "プリンタ", "ﾌﾟﾘﾝﾀｰ", unicodedata.normalize("NFD", "プリンタ")],
        ["ＧＰＵ", "GPU", "gpu"],
    ],
)
def test_japanese_variants_are_one_keyword(preset, variants):
    text = "と".join(variants) + "がある。"
    (keyword,) = extract(text, preset=preset)
    assert keyword.text == variants[0] and slices(text, keyword) == variants


@pytest.mark.parametrize(
    "pair", ["pump pumps", "study studies", "box boxes", "cache caches", "analysis analyses", "GPU GPUs"]
)
def test_english_singular_and_plural_are_one_keyword(pair):
    text = "It is in the {}. It is in the {}.".format(*pair.split())
    (keyword,) = extract(text)
    assert slices(text, keyword) == pair.split()


def test_no_fragments_dates_numbers_addresses_or_boilerplate():
    text = "本研究では、令和6年3月5日に120人の高齢者を調べた。https://example.com/page か info@example.jp へ。"
    assert phrases(text) == ["高齢者"]
    assert phrases("On Monday, March 3, 2025, we met 12 of the engineers at www.example.com/team.") == ["engineers"]
    assert not {"Smart", "Data Viewer", "レオナルド"} & set(
        phrases("Smart Data Viewerとレオナルド・ダ・ヴィンチの話。")
    )


@pytest.mark.parametrize(
    ("text", "long", "short"),
    [
        ("大規模言語モデル（LLM）を調べた。LLMは誤る。", "大規模言語モデル", "LLM"),
        ("LLM（大規模言語モデル）を調べた。LLMは誤る。", "大規模言語モデル", "LLM"),
        ("国際連合（以下、国連）が報告した。国連は警告した。", "国際連合", "国連"),
        ("We train support vector machines (SVMs). An SVM is fast.", "support vector machines", "SVMs"),
    ],
)
def test_an_abbreviation_is_not_returned_beside_its_long_form(text, long, short):
    assert len({long, short} & set(phrases(text))) == 1
    assert {long, short} <= set(phrases(text, include=[long, short]))


def test_wrapped_lines_give_the_same_keywords():
    import textwrap

    plain = phrases(TRANSLATION, 8)
    for width in 45, 60, 72:
        for line_end in "\n", "\r\n":
            assert phrases(line_end.join(textwrap.wrap(TRANSLATION, width)), 8) == plain
    assert sorted(phrases("Shopping\napples\nbread")) == ["Shopping", "apples", "bread"]


def test_sentences_end_at_stops_and_line_breaks_but_not_in_numbers():
    (found,) = words(["猫は3.5だ．犬！鳥？魚\n\n「馬。」牛"])
    assert [word.sentence for word in found if word.text in "猫犬鳥魚馬牛"] == [1, 2, 3, 4, 5, 6]
    assert noun_runs(["そのことを非線形制御で解く"]) == [["非線形制御"]]


def test_title_occurrences_are_kept_apart():
    keyword = next(keyword for keyword in extract(ABSTRACT, title=TITLE) if keyword.text == "水素燃料電池")
    assert [TITLE[start:end] for start, end in keyword.title_spans] == ["水素燃料電池"]
    assert slices(ABSTRACT, keyword) == ["水素燃料電池"] * 2


@pytest.mark.parametrize(
    "text",
    [
        "De kamer was erg schoon en het ontbijt heerlijk.",
        "Pokój był czysty, a śniadanie smaczne.",
        "Привет, мир",
        "ห้องพักสะอาดมาก",
    ],
)
def test_other_languages_get_a_message_and_no_keywords(text):
    with pytest.warns(UserWarning, match="1 of 2 documents, first at index 1.*no supported language"):
        good, bad = Extractor().fit_extract([ABSTRACT, text])
    assert good and not bad and bad.language is None and "no supported language" in bad.notice


@pytest.mark.parametrize("language", ["ja", "en"])
def test_everyday_texts_are_all_recognised(language):
    assert {detect(record["text"]) for record in training_records("everyday", language)} == {language}


@PRESETS
def test_a_very_long_line_is_read_to_its_end(preset):
    text = "駅の売店で保冷容器の補充を行い" * 20_000
    keyword = next(keyword for keyword in extract(text, preset=preset) if keyword.text == "保冷容器")
    assert slices(text, keyword) == ["保冷容器"] * 20_000


@PRESETS
def test_results_do_not_depend_on_the_batch(preset):
    extractor = Extractor(preset=preset)
    together = extractor.fit_extract([*DOCUMENTS, "", None])
    assert together[:-2] == [extractor.extract(record["text"], record["title"]) for record in DOCUMENTS]
    assert together[:-2] == Extractor(preset=preset).fit(DOCUMENTS[::-1]).extract_many(DOCUMENTS)
    assert all(result.optimal and result.bound == result.objective for result in together)
    assert all(a.score >= b.score for result in together for a, b in zip(result, result[1:], strict=False))


@PRESETS
def test_the_document_in_hand_counts_once(preset):
    texts = [record["text"] for record in DOCUMENTS]
    results = [Extractor(preset=preset).fit(texts + [ABSTRACT] * copies).extract(ABSTRACT) for copies in (0, 1, 3)]
    assert results[0] == results[1] == results[2]
    assert Extractor(preset=preset).fit([ABSTRACT]).extract(ABSTRACT) == extract(ABSTRACT, preset=preset)
    assert results[0] != extract(ABSTRACT, preset=preset)


@PRESETS
@pytest.mark.parametrize(
    "options", [{"k": 3}, {"k": 5, "lam": 1}, {"k": "auto"}, {"k": "auto", "max_k": 2, "include": ["酸素"]}]
)
def test_both_solvers_reach_the_same_objective(preset, options):
    fast, literal = (extract(ABSTRACT, preset=preset, solver=solver, **options) for solver in ("auto", "mip"))
    assert fast.objective == pytest.approx(literal.objective, abs=1e-9)


def test_auto_k_follows_length_and_keeps_its_bounds():
    for language in "ja", "en":
        records = sorted(training_records("everyday", language), key=lambda record: len(record["text"]))
        short, long = (
            np.mean([len(r) for r in Extractor("auto").extract_many(part)]) for part in (records[:30], records[-30:])
        )
        assert 1 <= short < long
    assert len(extract(ABSTRACT, "auto", min_k=12)) == 12 and len(extract(ABSTRACT, "auto", max_k=1)) == 1


def test_a_users_gain_functions_decide():
    def by_length(evidence):
        return [1 / len(phrase) for phrase in evidence.phrases]

    def all_by_the_last(evidence):
        matrix = np.zeros((len(evidence), len(evidence)))
        matrix[-1] = 1  # Not largest on the diagonal, so the MIP must solve it.
        return matrix

    text = "倉庫の冷凍設備と港と点検記録"
    assert phrases(text, 1, preset="paper", output_gain=by_length, lam=0) == ["港"]
    (keyword,) = extract(text, 1, preset="paper", representation_gain=all_by_the_last, lam=1)
    assert keyword.text == "点検記録" and keyword.represents == ["倉庫", "冷凍設備", "港"]
    with pytest.raises(ValueError, match=r"output_gain must return finite numbers of shape \(4,\)"):
        extract(text, preset="paper", output_gain=lambda evidence: [1])


def test_pruning_is_reported(monkeypatch):
    monkeypatch.setattr(functions, "MOST_IN_A_MATRIX", 10)
    result = extract(ABSTRACT, 3, preset="paper")
    assert result.pruned == len(result.candidates) - 10 and "proof does not cover" in result.notice
    assert len(result) == 3 and not extract(ABSTRACT, 3).pruned


def test_a_used_extractor_works_in_a_spawned_process_and_in_threads():
    extractor = Extractor(glossary=["起動時間"]).fit(DOCUMENTS)
    expected = extractor.extract(ABSTRACT)
    assert pickle.loads(pickle.dumps(expected)) == expected
    with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(extractor.extract, ABSTRACT).result() == expected
    texts = [record["text"] for record in DOCUMENTS] * 5
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda text: extractor.replace().extract(text), texts)) == extractor.extract_many(texts)


def test_ties_break_alike_in_every_process_and_beside_a_broken_unidic(tmp_path):
    folder = tmp_path / "with spaces (and brackets)"
    (folder / "unidic").mkdir(parents=True)
    (folder / "unidic" / "__init__.py").write_text("DICDIR = 'nowhere'\n")
    (folder / "unidic_lite").symlink_to(os.path.dirname(__import__("unidic_lite").__file__))
    texts = ["Iron, tin, lead, gold, chromium.", "銅、錫、鉛、金、銀がある。"]
    code = f"from facloc_kw import extract; print(ascii([extract(text, 3) for text in {ascii(texts)}]))"
    for seed in "12":
        env = os.environ | {"PYTHONHASHSEED": seed, "PYTHONPATH": os.pathsep.join([str(folder), *sys.path])}
        printed = subprocess.run(
            [sys.executable, "-c", code], env=env, capture_output=True, text=True, check=True
        ).stdout
        assert printed.strip() == ascii([extract(text, 3) for text in texts])


PIECES = [
    "猫",
    "燃料",
    "電池",
    "の",
    "を",
    "サーバー",
    "ｶﾞ",
    "か\u3099",
    "GPU",
    "pump",
    "pumps",
    "'s",
    " of ",
    "C++",
    "3.5",
    "ﬁ",
]
PIECES += [
    " ",
    "\n",
    "\r\n",
    "-",
    "・",
    "（",
    "）",
    "(",
    ")",
    "。",
    ".",
    "\0",
    "\ud800",
    "\u0301",
    "👨‍👩‍👧",
    "\ufeff",
    "𠮷",
    "㌔",
    "://",
    "@",
]
ANY_TEXT = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=30).map("".join)


def stem(phrase):
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", phrase).casefold()))
    return letters.replace("s", "").replace("ー", "").replace("e", "")


@settings(max_examples=600, derandomize=True, deadline=None, database=None)
@given(
    ANY_TEXT,
    ANY_TEXT,
    st.sampled_from(["default", "paper"]),
    st.sampled_from(["auto", "ja", "en"]),
    st.lists(ANY_TEXT, max_size=2),
)
def test_any_unicode_gives_spans_that_slice_to_their_keyword(text, title, preset, lang, listed):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        result = extract(
            text, 20, title, preset=preset, lang=lang, glossary=listed[:1], include=listed[1:], seeds=listed
        )
    assert len({keyword.text for keyword in result}) == len(result)
    for keyword in result:
        found = slices(text, keyword) + [title[start:end] for start, end in keyword.title_spans]
        assert keyword.text.strip() and {stem(piece) for piece in found} == {stem(keyword.text)}


@pytest.mark.parametrize("text", [ABSTRACT, TRANSLATION])
def test_blank_lines_and_a_blank_title_change_nothing(text):
    plain, padded = extract(text), extract(f"\ufeff\n\n{text}\r\n\r\n \n", title=" ")
    assert [(keyword.text, keyword.score) for keyword in padded] == [(keyword.text, keyword.score) for keyword in plain]


def test_a_short_text_is_not_padded_with_pieces_of_its_keywords():
    assert len(phrases("固体酸化物燃料電池が壊れた。", 5)) <= 2
    assert len(phrases("固体酸化物燃料電池が壊れた。", 5, lam=0)) == 5
    assert len(phrases(ABSTRACT, 12)) == 12


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("X線を照射した。", "X線"),
        ("iPhone 15 Proが故障した。", "iPhone 15 Pro"),
        ("Python 3.11 環境を作る。", "Python 3.11"),
        ("GPU 3台を買った。", "GPU"),
        ("It is rich in vitamin A.", "vitamin A"),
        ("He has type 2 diabetes.", "type 2 diabetes"),
    ],
)
def test_letters_and_numbers_stay_in_their_terms(text, term):
    assert term in phrases(text)


@pytest.mark.parametrize(
    "text", ["問合せと問い合わせ", "インタフェースとインターフェース", "It is the child or the children."]
)
def test_irregular_variants_are_one_keyword(text):
    (keyword,) = extract(text)
    assert len(keyword.spans) == 2


def test_different_numbers_are_different_keywords():
    assert sorted(phrases("It is the F1-2 or the F12.")) == ["F1-2", "F12"]


def test_greetings_telephone_numbers_and_weekdays_are_no_keywords():
    assert sorted(phrases("お世話になります。4月2日(火)に電話03-1234-5678へ。")) == ["電話"]


def test_the_grammar_decides_the_language_of_mixed_text():
    assert detect("The customer said ありがとう and asked for a refund of the battery.") == "en"
    assert detect("docker compose up --build --detach を実行してから確認する") == "ja"
    assert detect("在宅勤務終了時間変更申請") == "ja"
