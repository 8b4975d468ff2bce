"""A statement never says what its writer did not. All the sentences here are model-written."""

import json
import random
import re
from importlib.resources import files
from itertools import product

import numpy as np
import pytest

from facloc_kw import Extractor
from facloc_kw.languages import LANGUAGES, words
from facloc_kw.opinions.candidates import opinions_in
from facloc_kw.opinions.matching import Cascade
from facloc_kw.opinions.patterns import Symbols


def statements_of(texts, lang):
    found, said = opinions_in(texts, LANGUAGES[lang])
    spelled = said(np.arange(len(found.key)))
    return [spelled[start:end] for start, end in zip(found.bounds, found.bounds[1:], strict=False)]


KNOWN = [  # A text, what must be among its keywords, and what must not.
    ("静かな部屋とは言えません。", "", "部屋が静か/静か"),
    ("美味しい朝食とは言い難い。", "", "朝食が美味しい/美味しい"),
    ("生地が破れると思ったけれど破れなかった。", "", "生地が破れる"),
    ("駅が遠いと聞いていたが、近かった。", "", "駅がいる/駅が遠い"),
    ("Neither the lift nor the shower was clean.", "", "shower is clean/clean"),
    ("The staff was not at all helpful.", "", "helpful/staff is helpful"),
    ("There isn't a single good dish on the menu.", "", "dish is good"),
    ("The staff couldn't have been more helpful.", "", "staff could not be helpful"),
    ("The remote barely works.", "", "remote never works/never works"),
    ("Do not buy this toaster.", "", "does not buy"),
    ("分かりやすい案内板がほしいです。", "", "案内板が分かりやすい"),
    ("廊下がもう少し明るいと歩きやすいと思います。", "", "廊下が明るい/明るい/歩きやすい"),
    ("客が多く長時間待ちました。", "客が多い", "客が長い/時間が待つ"),
    ("新しい道の駅ができて助かります。", "", "駅ができる/道が新しい"),
    ("足湯があれば、 嬉しいです。", "足湯があるといい", "足湯があれば/嬉しい"),
    ("蛇の看板に少しビビった。", "", "ビビっ"),
    ("The router was easy to set up.", "router is easy to set up", "router is easy to set"),
    ("The watch will not receive messages.", "", "watch does not receive"),
    ("I can't get multiple accounts working.", "", "accounts working is not multiple"),
    ("The red light blinks all the time.", "red light blinks", "red light"),
]


@pytest.mark.parametrize(("text", "must", "never"), KNOWN)
def test_sentences_that_were_misread(text, must, never):
    phrases = set(Extractor(4, preset="opinions").extract(text).phrases)
    assert phrases and set(filter(None, must.split("/"))) <= phrases and phrases.isdisjoint(never.split("/"))


CLAUSES = {
    "ja": [
        "部屋が広い", "朝食はおいしい", "静かな部屋だ", "部屋が広くて、朝食もおいしい", "値段が安いし、駅も近い",
        "客が増える", "店員が親切で料理もうまい", "部屋も風呂も広い",
    ],
    "en": [
        "the room is clean", "the staff are friendly and helpful", "the bed is soft and the view is great",
        "the light blinks", "the food is good, the price is fair", "the router is easy to set up",
    ],
}  # fmt: skip
FRAMES = {
    "ja": [
        "{}と聞いていた。", "{}とは限らない。", "{}と思ったら大間違い。", "{}なんて嘘だ。",
        "{}という話は信じられない。",
        "{}と書いてあったが違った。", "「{}。」と宣伝している。", "{}といいのに。", "{}かどうかは知らない。",
        "{}らしい。", "{}のではと心配でした。", "{}ことが大切です。",
        "{}と思っていました。", "{}って本当？", "{}？", "もし{}としても行かない。", "{}と期待したのが間違いだった。",
        "{}というわけではない。", "{}かもしれない。", "{}とはとても思えなかった。", "{}だろうか。", "{}とのことです。",
    ],
    "en": [
        "They said {}.", "I doubt {}.", "It is not true that {}.", "If {}, I will return.", "I will return if {}.",
        "I wish {}.", "Nobody thinks {}.", 'The advert says "Come. {}. Book now."', "Is it true that {}?", "Maybe {}.",
        "I would not say {}.", "Do not believe that {}.", "Make sure {}.", "{}, or so they claim.", "I hope {}.",
        "Unless {}, stay away.", "It is a lie that {}.", "We were told {}.", "I can't see how {}.", "Suppose {}.",
    ],
}  # fmt: skip


@pytest.mark.parametrize("lang", ["ja", "en"])
def test_a_clause_that_is_not_asserted_gives_none_of_its_statements(lang):
    asserted = dict(zip(CLAUSES[lang], statements_of(CLAUSES[lang], lang), strict=True))
    pairs = list(product(FRAMES[lang], CLAUSES[lang]))
    texts = [frame.format(clause) for frame, clause in pairs]
    for text, (_, clause), said in zip(texts, pairs, statements_of(texts, lang), strict=True):
        assert said and asserted[clause] and not set(said) & set(asserted[clause]), text


UNFORESEEN = {
    "ja": ["ろくに", "めったに", "決して", "一見", "たぶん", "さぞ", "いかにも", "半分", "ズガボン", "たまに"],
    "en": ["hardly", "almost", "allegedly", "rarely", "half", "less", "never", "zorply", "once", "seemingly", "only"],
}


@pytest.mark.parametrize("lang", ["ja", "en"])
def test_a_word_that_no_pattern_names_is_never_dropped(lang):
    texts, added = [], []
    for clause, tokens in zip(CLAUSES[lang], words(CLAUSES[lang], lang), strict=True):
        for token, word in product(tokens, UNFORESEEN[lang]):
            texts.append(clause[: token.start] + word + LANGUAGES[lang].gap + clause[token.start :])
            added.append(word)
    for text, word, said in zip(texts, added, statements_of(texts, lang), strict=True):
        assert any(word in one for one in said), (text, said)


PIECES = {
    "ja": [
        ["部屋は", "朝食が", "この店も", ""],
        [
            "広く",
            "おいしく",
            "静かで",
            "使え",
            "混んでい",
            "満足でき",
            "高くは",
            "便利では",
            "狭く",
            "少なく",
            "悪く",
            "多く",
            "多く集まら",
            "よく",
        ],
        ["", "なく", "なくは", "なくも", "ないことは", "ないわけでは", "ないとは言え"],
        ["ない", "なかった", "ないです", "ないと思います", "ないのですが", "なかったですね", "ない 駅も近い"],
    ],
    "en": [
        ["The room ", "No room ", "It ", "None of it "],
        ["is ", "isn't ", "was not ", "was never ", "doesn't look ", "can't be "],
        ["", "not ", "very ", "at all ", "never "],
        ["clean", "clean at all", "clean or quiet", "clean, not quiet", "easy to use", "clean Please fix the tap"],
    ],
}
NEGATION = {"ja": re.compile("な[いくか]"), "en": re.compile(r"\b(?:not|no|none|never)\b|n't", re.IGNORECASE)}


@pytest.mark.parametrize("lang", ["ja", "en"])
def test_negations_are_neither_lost_nor_made(lang):
    texts = list(map("".join, product(*PIECES[lang])))
    for text, said in zip(texts, statements_of(texts, lang), strict=True):
        assert len(NEGATION[lang].findall(" ".join(said))) == len(NEGATION[lang].findall(text)), (text, said)


@pytest.mark.parametrize("lang", ["ja", "en"])
def test_a_keyword_adds_no_content_and_reads_as_itself(lang):
    lines = (files("facloc_kw") / f"data/opinions.{lang}.jsonl").read_bytes().splitlines()
    texts = [json.loads(line)["text"] for line in lines]
    content = re.compile("[一-鿿ァ-ヶ]" if lang == "ja" else r"\w{5,}")
    for text, said in zip(texts, statements_of(texts, lang), strict=True):
        assert set(content.findall(" ".join(said).lower())) <= set(content.findall(text.lower())), text
    results = Extractor(9, preset="opinions", lang=lang).extract_many(texts)
    found = [keyword.text.lower() in result for result in results for keyword in result]
    assert all(found)


def random_pattern(rng, depth):
    "One pattern, in our notation and in that of `re`."
    if not depth:
        return rng.choice([("a", "a"), ("b", "b"), ("a|c", "[ac]"), ("!b", "[^b]"), (".", ".")])
    (ours, theirs), (more, their_more) = random_pattern(rng, depth - 1), random_pattern(rng, depth - 1)
    sign, look = rng.choice(["?", "??", "*", "*?"]), rng.choice("=!")
    return rng.choice(
        [
            (f"{ours} {more}", theirs + their_more),
            (f"({ours} / {more})", f"(?:{theirs}|{their_more})"),
            (f"({ours}){sign} {more}", f"(?:{theirs}){sign}{their_more}"),
            (f"(?{look} {ours}) {more}", f"(?{look}{theirs}){their_more}"),
            (f"{ours} (~a {more} / $)", f"{theirs}(?:(?<=a){their_more}|$)"),
        ]
    )


def test_the_machine_matches_as_re_does():
    rng = random.Random(0)
    for _ in range(300):
        (ours, theirs), symbols = random_pattern(rng, 3), Symbols([], {}, {})
        cascade, text = Cascade(symbols, [f"[head {ours}] ;"], {}, {}), "".join(rng.choices("abc", k=14))
        numbers = np.array([symbols.numbers.get(letter, 0) for letter in text], np.int32)
        rows = cascade(numbers, np.zeros(len(text), np.int64), np.array([0, len(text)]))
        spans = list(zip(rows["head_first"].tolist(), (rows["head_last"] + 1).tolist(), strict=True))
        assert spans == [match.span() for match in re.finditer(theirs, text)], (ours, text)


@pytest.mark.parametrize(
    ("text", "kept"),
    [("ゴミを捨てるな！", "捨てるな"), ("料金は高くてもいいので部屋を広くしてほしい", "高くてもいいので部屋を広く")],
)
def test_a_prohibition_or_a_concession_keeps_what_limits_it(text, kept):
    (phrase,) = Extractor(4, preset="opinions").extract(text).phrases
    assert kept in phrase
