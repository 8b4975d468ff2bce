"""What a collection, or a long text, changes: boilerplate, openings, shared tags and jobs. Texts are model-written."""

import json
import pickle
import subprocess
import sys

import numpy as np
import polars as pl
import pytest

from facloc_kw import Corpus, Extractor, Model, extract, gold_set
from facloc_kw.cli import main
from facloc_kw.documents import in_batches
from facloc_kw.maintenance.training_sets import training_records

RECORDS = [record for language in ("ja", "en") for record in training_records("everyday", language)[::4]]
MATTERS = ["駐輪場", "給食費", "防災無線", "図書館", "水道料金", "空き家対策", "学童保育", "観光案内所"]
POSTS = [
    {"title": "Gitの設定", "text": "Gitを入れた。Gitのブランチを整理する。", "keywords": ["Git"]},
    {"title": "Gitのフック", "text": "Gitでコミットする前に検査する。", "keywords": ["Git"]},
    {"title": "gitの履歴", "text": "gitで履歴を見る。gitは速い。", "keywords": ["Git"]},
    {"title": "Tailwind CSSの導入", "text": "Tailwind CSSで画面を作る。", "keywords": ["Tailwind CSS"]},
    {"title": "Tailwind CSSの色", "text": "Tailwind CSSで色を決める。", "keywords": ["Tailwind CSS"]},
    {"title": "TailwindCSSの余白", "text": "TailwindCSSで余白を直す。", "keywords": ["Tailwind CSS"]},
]


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(in_batches, "__defaults__", (3000,))


def test_the_name_in_every_set_of_minutes_gives_way():
    minutes = [
        {"title": f"第{number}回みなと市政懇談会", "text": f"みなと市政懇談会を開いた。{matter}について話し合った。"}
        for number, matter in enumerate(MATTERS, 1)
    ]
    assert any("懇談会" in phrase for phrase in extract(**minutes[0], k=2).phrases)
    for result, matter in zip(Extractor(2).fit_extract(minutes), MATTERS, strict=True):
        assert result[0].text == matter and not any("懇談会" in phrase for phrase in result.phrases)


def test_what_runs_through_a_long_text_beats_what_opens_it():
    long = "\n".join(record["text"] for record in training_records("everyday", "ja")[:30] * 4)
    preface = "量子暗号通信と超伝導素子、およびゲノム編集技術に関する特別講演会のお知らせです。\n"
    assert len(long) > 6000
    assert all(keyword.spans[-1][0] >= len(preface) for keyword in extract(preface + long, 10))


def test_a_short_text_gets_fewer_keywords_rather_than_junk():
    assert extract("The thing is that the boiler is a bit of a problem.").phrases == ["boiler"]


def test_each_tag_is_spelled_one_way_however_the_corpus_was_made(tmp_path):
    tagger = Extractor(1, preset="tags")
    assert [result.phrases for result in tagger.fit_extract(POSTS)] == [post["keywords"] for post in POSTS]
    pieces = [Extractor(preset="tags").fit([post]).corpus for post in reversed(POSTS)]
    assert Corpus.merge(pieces) == tagger.corpus
    tagger.corpus.save(tmp_path / "blog")
    later = Extractor(1, preset="tags", corpus=Corpus.load(tmp_path / "blog")).extract("GITを更新した。", "GITの更新")
    assert later.phrases == ["Git"] and later[0].spans == [(0, 3)] and later.candidates[0].text == "Git"


@pytest.mark.parametrize("preset", ["default", "paper", "opinions"])
def test_only_a_corpus_of_tags_holds_text(preset):
    assert not len(Extractor(preset=preset).fit(POSTS).corpus.spellings.characters)


def test_a_folder_of_posts_trains_a_model_and_gives_the_vocabulary(tmp_path, capsys):
    (folder := tmp_path / "posts").mkdir()
    for number, post in enumerate(POSTS):
        page = f"---\ntitle: {post['title']}\ntags: {json.dumps(post['keywords'])}\n---\n{post['text']}\n"
        (folder / f"{number}.md").write_text(page, encoding="utf-8")
    Extractor(preset="tags").train(gold_set(folder)).model.save(model := tmp_path / "model")
    with pytest.raises(ValueError, match="needs preset='tags'"):
        Extractor(model=Model.load(model))
    (new := tmp_path / "new.txt").write_text("tailwindcssの設定をgitで管理する。", encoding="utf-8")
    flags = ["--preset", "tags", "--model", str(model), "--vocabulary-file", str(folder), "--format", "jsonl"]
    assert main(["extract", str(new), *flags]) == 0
    assert {keyword["text"] for keyword in json.loads(capsys.readouterr().out)["keywords"]} == {"Git", "Tailwind CSS"}


@pytest.mark.usefixtures("small_batches")
@pytest.mark.parametrize("preset", ["default", "paper", "tags", "opinions"])
def test_jobs_change_nothing(preset):
    one, two = (Extractor(preset=preset, jobs=jobs) for jobs in (1, 2))
    results = one.fit_extract(RECORDS)
    assert two.fit_extract(iter(RECORDS)) == results == two.extract_many(RECORDS)
    assert two.corpus == one.corpus == Extractor(preset=preset, jobs=2).fit(RECORDS).corpus


@pytest.mark.parametrize("platform", ["linux", "elsewhere"])
def test_jobs_work_from_a_script_with_no_guard(platform, tmp_path):
    (script := tmp_path / "script.py").write_text(
        "from types import SimpleNamespace\n"
        "from facloc_kw import Extractor, parallel\n"
        f"parallel.sys = SimpleNamespace(platform=parallel.sys.platform if {platform == 'linux'} else 'other')\n"
        "texts = ['The heat pump is in the cellar. ' * 1000] * 9\n"
        "print(len(Extractor(jobs=2, output_gain=lambda e: [1] * len(e)).fit_extract(texts)))\n"
    )
    run = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=300)
    assert run.stdout == "9\n", run.stderr


@pytest.mark.usefixtures("small_batches")
def test_an_error_in_a_worker_reaches_the_caller():
    extractor = Extractor(
        jobs=2, output_gain=lambda evidence: np.full(len(evidence), 1 / (len(evidence) - 1 or np.nan))
    )
    with pytest.raises(ValueError, match="finite numbers"):
        extractor.fit_extract([*RECORDS, "猫"])


def test_a_pickled_result_holds_no_other_document():
    ours, _ = Extractor().extract_many(["The heat pump is in the cellar.", "The password is swordfish."])
    for thing in ours, ours[0]:
        assert b"swordfish" not in pickle.dumps(thing) and pickle.loads(pickle.dumps(thing)) == thing
    copy = pickle.loads(pickle.dumps(ours))
    assert copy.candidates == ours.candidates and copy[0].key == ours[0].key


def test_polars_frames_and_series_are_collections():
    frame = pl.DataFrame(
        [{"title": post["title"], "text": post["text"]} for post in POSTS] + [{"title": None, "text": None}]
    )
    assert Extractor().fit_extract(frame)[:-1] == Extractor().fit_extract(POSTS)
    assert Extractor().extract_many(frame["text"])[0] == extract(POSTS[0]["text"])
