"""A site's own tags: learning them, steering them, saving them and writing them out. The posts are model-written."""

import json
import pickle
import re
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from facloc_kw import Extractor, KeywordVectorizer, Model, overview
from facloc_kw.cli import main
from facloc_kw.storage import save_arrays

FIXTURES = Path(__file__).parent / "fixtures"
LOAVES = [
    {"title": f"A {grain} loaf", "text": f"The {grain} dough rests in a {vessel}. The loaf goes into the oven."}
    | {"keywords": ["Home Baking", grain]}
    for grain, vessel in product(["rye", "oat", "spelt", "millet"], ["bowl", "basket", "tin"])
]
FISH = [
    {"title": f"A {fish} at {time}", "text": f"The {fish} took the bait at {time}. The rod bent over the river."}
    | {"keywords": ["angling", fish]}
    for fish, time in product(["trout", "pike", "eel", "perch"], ["dawn", "noon", "dusk"])
]
NEW = [
    {"title": f"The {thing}", "text": f"We repaired the {thing} on Sunday.", "keywords": [thing]}
    for thing in ["bicycle", "fence", "radio", "boiler", "kettle", "piano"]
]
JAPANESE = [
    {"title": f"{place}の宿", "text": f"{place}の旅館に泊まり、温泉に入った。", "keywords": ["旅行", place]}
    for place in ["箱根", "別府", "草津", "熱海", "有馬", "登別"]
]
POSTS = LOAVES + FISH + NEW + JAPANESE
DRAFT = "The barley dough needs a hot oven. The loaf keeps for a week."


@pytest.fixture(scope="module")
def tagger():
    return Extractor(3, preset="tags").train(POSTS)


def test_an_absent_tag_has_no_spans_and_names_its_evidence(tagger):
    result = tagger.extract(DRAFT)
    first = result[0]
    assert (first.text, first.spans, first.title_spans) == ("Home Baking", [], []) and result.optimal
    assert {"loaf", "oven"} <= set(first.represents) and "home baking" in result
    assert "does not occur" in result.explain("home-baking") and "“loaf”" in result.explain("Home Baking")
    assert pickle.loads(pickle.dumps(result)) == result


def test_a_tag_that_is_spelled_has_spans_the_sites_spelling_and_the_same_key(tagger):
    spelled = tagger.extract(text := f"I like home-baking. {DRAFT}")
    (keyword,) = (one for one in spelled if one.text == "Home Baking")
    assert [text[start:end] for start, end in keyword.spans] == ["home-baking"]
    assert keyword.key == tagger.extract(DRAFT)[0].key


def test_a_new_subject_gets_a_new_tag_and_each_language_its_own(tagger):
    assert tagger.extract("We tuned the telescope, and the telescope works.", "The telescope")[0].text == "telescope"
    assert {"旅行", "城崎"} <= set(tagger.extract("城崎の旅館で温泉に入った。", "城崎の宿").phrases)


@pytest.mark.parametrize(
    "options",
    [
        {"exclude": ["home-baking"]},
        {"exclude": [re.compile("Bak")]},
        {"max_words": 1},
        {"max_chars": 8},
        {"vocabulary": ["angling", "oven"]},
        {"min_score": 1},
    ],
)
@pytest.mark.parametrize("text", [DRAFT, f"I like home baking. {DRAFT}"])
def test_steering_bars_a_known_tag(tagger, options, text):
    assert "Home Baking" in tagger.extract(text).phrases
    assert "Home Baking" not in tagger.replace(**options).extract(text)


def test_steering_renames_merges_and_favours_known_tags(tagger):
    assert tagger.replace(vocabulary=["home-baking", "angling"]).extract(DRAFT)[0].text == "home-baking"
    merged = tagger.replace(k=9, synonyms={"hobby": ["Home Baking", "angling"]}).extract(f"{DRAFT} {FISH[0]['text']}")
    assert merged.phrases.count("hobby") == 1 and not {"Home Baking", "angling"} & set(merged.phrases)
    assert "oven" not in tagger.replace(exclude=["oven"]).extract(DRAFT)[0].represents
    assert tagger.replace(k=1, include=["week", "angling"]).extract(DRAFT).phrases == ["week"]
    mixed = f"{FISH[0]['text']} The loaf goes into the oven."
    results = tagger.extract(mixed), tagger.replace(seeds=["home"]).extract(mixed)
    plain, seeded = ({one.text: one.gain for one in result.candidates} for result in results)
    assert seeded["Home Baking"] > plain["Home Baking"] and seeded["angling"] == plain["angling"]


def test_auto_gives_only_the_likely_tags(tagger):
    (result,) = tagger.replace(k="auto").extract_many(LOAVES[:1])
    assert set(result.phrases) == {"Home Baking", "rye"}


def test_results_are_optimal_probabilities_whatever_the_batch(tagger):
    rng, sentences = np.random.default_rng(0), [post["text"] for post in LOAVES + FISH + NEW]
    texts = ["", "!", "It is.", JAPANESE[0]["text"], *(" ".join(rng.choice(sentences, 3)) for _ in range(12))]
    together, literal = tagger.extract_many(texts), tagger.replace(solver="mip").extract_many(texts)
    assert together == [tagger.extract(text) for text in texts] == tagger.replace().fit_extract(texts)
    assert [one.objective for one in together] == pytest.approx([one.objective for one in literal])
    assert all(0 <= keyword.score <= 1 for result in together for keyword in result)
    assert all(len(set(result.phrases)) == len(result) for result in together) and not any(together[:3])


@pytest.mark.parametrize("preset", ["default", "opinions"])
def test_any_preset_learns_tags_with_a_vocabulary(preset):
    vocabulary = ["home baking", "angling", "sailing"]
    trained = Extractor(1, preset=preset, vocabulary=vocabulary).train(LOAVES + FISH)
    (keyword,) = trained.extract(DRAFT)
    assert keyword.text == "home baking" and keyword.topic is None and not keyword.request


def test_key_phrases_are_learned_without_keeping_any_as_text():
    assert Extractor().train(LOAVES).model.tags is None


@pytest.mark.parametrize("posts", [POSTS[:1], POSTS[:1] * 3, [{"text": "", "keywords": ["empty"]}, *POSTS[:2]]])
def test_very_few_posts_can_be_learned_from(posts):
    assert Extractor(3, preset="tags").train(posts).extract(DRAFT)


def test_posts_without_words_are_refused():
    with pytest.raises(ValueError, match="nothing to learn"):
        Extractor(preset="tags").train([{"text": "", "keywords": ["empty"]}])


def test_many_blocks_learn_what_one_does(monkeypatch):
    monkeypatch.setattr("facloc_kw.training.tags.BLOCK", 11)
    assert Extractor(3, preset="tags").train(POSTS).extract(DRAFT)[0].text == "Home Baking"


def test_a_saved_model_gives_the_same_results_and_holds_no_text_but_the_tags(tagger, tmp_path):
    tagger.model.save(tmp_path / "model")
    assert tagger.replace(model=Model.load(tmp_path / "model")).extract_many(POSTS) == tagger.extract_many(POSTS)
    with np.load(tmp_path / "model") as saved:
        arrays = dict(saved)
    header = arrays.pop("header").item()
    assert json.loads(header)["version"] == 3 and "Home Baking" in header and "dough" not in header
    assert all(array.dtype.kind in "if" for array in arrays.values())
    arrays["known.target"][0] = 10_000
    save_arrays(tmp_path / "model", json.loads(header), arrays)
    with pytest.raises(ValueError, match="damaged"):
        Model.load(tmp_path / "model")


def test_a_version_2_model_opens_means_the_same_and_can_learn_tags():
    old = Extractor(3, preset="tags", model=Model.load(FIXTURES / "version2.model"))
    result = old.extract("A heat pump warms the house. Two studies of heat pumps agree.", "Heat pumps")
    expected = json.loads((FIXTURES / "version2.model.json").read_text())
    gains = {candidate.text: candidate.gain for candidate in result.candidates}
    assert {"heat pump", "house"} <= gains.keys() and old.model.tags is None
    assert all(gains[text] == pytest.approx(expected[text], abs=1e-4) for text in gains.keys() & expected.keys())
    assert old.train(POSTS).extract(DRAFT)[0].text == "Home Baking"


def test_displays_the_vectorizer_and_the_overview_cope_with_no_span(tagger):
    result, texts = tagger.extract(DRAFT), [DRAFT, DRAFT + " It is good.", FISH[0]["text"]]
    assert "Home Baking" in result._repr_html_() and "Home Baking" in [text.get_text() for text in result.plot().texts]
    vectorizer = KeywordVectorizer(tagger).fit(texts)
    assert vectorizer.transform([DRAFT])[0, vectorizer.vocabulary_["Home Baking"]] == result[0].score
    topics = {one.text: one for one in overview(texts, preset="tags", model=tagger.model).keywords}
    assert topics["Home Baking"].documents == 2 and topics["Home Baking"].examples[0].text.startswith(DRAFT)


@pytest.fixture
def blog(tmp_path):
    (folder := tmp_path / "posts").mkdir()
    for number, post in enumerate(POSTS):
        front = f"---\ntitle: {post['title']}\ntags: [{', '.join(post['keywords'])}]\n---\n"
        (folder / f"{number}.md").write_text(front + post["text"], "utf-8")
    (folder / "barley.md").write_text(DRAFT)
    (folder / "carp.md").write_text("---\ntitle: A carp\ntags: []\n---\nThe carp took the bait in the river.")
    return folder


def test_the_command_proposes_scores_and_changes_no_post(blog, tmp_path, capsys):
    before = {path: path.read_bytes() for path in blog.iterdir()}
    assert main(["tag", str(blog), "--format", "jsonl", "--save-model", str(tmp_path / "model")]) == 0
    out, err = capsys.readouterr()
    proposed = {Path(row["id"]).name: row["keywords"] for row in map(json.loads, out.splitlines())}
    assert proposed.keys() == {"barley.md", "carp.md"} and proposed["barley.md"][0]["text"] == "Home Baking"
    trained, untrained = map(float, re.search(r"36 posts held back.*F is (\S+);.* gets (\S+)", err).groups())
    assert trained > untrained and before == {path: path.read_bytes() for path in blog.iterdir()}
    assert "angling" in Model.load(tmp_path / "model").tags.names


@pytest.mark.parametrize("extension", ["txt", "json", "csv", "xlsx", "html"])
def test_every_output_takes_a_tag_with_no_span(blog, tmp_path, extension):
    assert main(["tag", str(blog), "-q", "-o", str(out := tmp_path / f"out.{extension}")]) == 0
    if extension == "xlsx":
        from openpyxl import load_workbook

        assert "Home Baking" in str(list(load_workbook(out).active.values))
    else:
        assert "Home Baking" in out.read_text("utf-8")


def test_the_command_refuses_to_write_over_a_post_or_to_learn_from_nothing(blog, capsys):
    assert main(["tag", str(blog), "--save-model", str(blog / "barley.md")]) == 1
    assert "would be replaced" in capsys.readouterr().err and (blog / "barley.md").read_text() == DRAFT
    assert main(["tag", str(blog / "barley.md")]) == 1 and "nothing to learn" in capsys.readouterr().err
