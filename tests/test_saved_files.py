"""Corpus statistics and models: merging, training, saving, and opening what earlier releases saved."""

import json
import pickle
from functools import reduce
from pathlib import Path

import numpy as np
import pytest

from facloc_kw import Corpus, Extractor, Model, evaluate
from facloc_kw.examples import ABSTRACT, TRANSLATION
from facloc_kw.learned.model import bundled_model
from facloc_kw.maintenance.training_sets import training_records
from facloc_kw.storage import save_arrays, whole_file
from facloc_kw.training.descent import gradients

FIXTURES = Path(__file__).parent / "fixtures"
# The version-1 fixtures were made from these model-written texts. Neither they nor the fixtures may ever change.
COUNTED = [
    {"title": "プリンターの点検", "text": "燃料電池の点検を行った。燃料電池は寒冷地で使う。"},
    {"title": "", "text": "寒冷地の倉庫でプリンタが壊れた。C++で直した。"},
    {"title": "Heat pumps", "text": "A heat pump warms the house. Two studies of heat pumps agree."},
]
RECORDS = training_records("everyday", "ja")[::8] + training_records("everyday", "en")[::8]


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_corpora_merge_in_any_order_and_grouping(preset):
    whole, rng = Extractor(preset=preset).fit(RECORDS).corpus, np.random.default_rng(0)
    for _ in range(5):
        parts = np.split(rng.permutation(len(RECORDS)), np.sort(rng.integers(len(RECORDS), size=5)))
        pieces = [Extractor(preset=preset).fit([RECORDS[at] for at in part]).corpus for part in parts]
        assert Corpus.merge(pieces) == reduce(lambda total, piece: piece + total, pieces) == whole
    assert whole.documents == len(RECORDS) and pickle.loads(pickle.dumps(whole)) == whole


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_a_version_1_corpus_opens_and_means_the_same(preset, tmp_path):
    stored = Corpus.load(FIXTURES / f"version1.{preset}.corpus")
    assert stored == Extractor(preset=preset).fit(COUNTED).corpus
    stored.save(tmp_path / "again")
    assert Corpus.load(tmp_path / "again") == stored


def test_a_version_1_model_opens_and_means_the_same():
    result = Extractor(3, model=Model.load(FIXTURES / "version1.model")).extract(COUNTED[2]["text"])
    expected = json.loads((FIXTURES / "version1.model.json").read_text())
    assert {keyword.text: keyword.score for keyword in result} == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(("kind", "name"), [(Corpus, "version1.default.corpus"), (Model, "version1.model")])
def test_a_damaged_file_is_named_as_such(kind, name, tmp_path):
    whole, path = (FIXTURES / name).read_bytes(), tmp_path / "broken"
    middle = len(whole) // 2
    flipped = whole[:middle] + bytes(byte ^ 0xFF for byte in whole[middle : middle + 300]) + whole[middle + 300 :]
    for content in b"", b"id,text\n", whole[:middle], flipped, pickle.dumps({"kind": "corpus"}):
        path.write_bytes(content)
        with pytest.raises(ValueError, match="broken is damaged"):
            kind.load(path)


def test_newer_unsorted_and_other_kinds_of_file_are_refused(tmp_path):
    save_arrays(tmp_path / "newer", {"kind": "corpus", "version": 3}, {})
    with pytest.raises(ValueError, match="newer facloc-kw"):
        Corpus.load(tmp_path / "newer")
    Corpus("any", np.array([16, 8]), np.ones((2, 4), np.uint32)).save(tmp_path / "unsorted")
    with pytest.raises(ValueError, match="damaged"):
        Corpus.load(tmp_path / "unsorted")
    with pytest.raises(ValueError, match="is a model file, not a corpus file"):
        Corpus.load(FIXTURES / "version1.model")


@pytest.mark.parametrize("options", [{"preset": "paper"}, {"glossary": ["燃料電池"]}])
def test_statistics_from_other_candidate_settings_are_refused(options):
    ours, theirs = Extractor().fit(COUNTED).corpus, Extractor(**options).fit(COUNTED).corpus
    with pytest.raises(ValueError, match="were made with .* but this extractor has"):
        Extractor(corpus=theirs)
    with pytest.raises(ValueError, match="cannot add"):
        ours + theirs


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (path := tmp_path / "kept").write_text("old")
    with pytest.raises(KeyboardInterrupt), whole_file(path) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


def test_training_learns_a_users_preferences_and_leaves_other_languages_alone(tmp_path):
    records = training_records("everyday", "ja")
    last_phrases = [[result.candidates[-1].text] for result in Extractor().extract_many(records)]
    gold = [record | {"keywords": keywords} for record, keywords in zip(records, last_phrases, strict=True)]
    trained = Extractor(1).train(gold[::2])
    before, after = evaluate({"before": Extractor(1), "after": trained}, gold[1::2]).table.F
    assert after > before + 0.1
    trained.model.save(tmp_path / "model")
    reopened = Extractor(1, model=Model.load(tmp_path / "model"))
    assert reopened.extract(ABSTRACT) == trained.extract(ABSTRACT)
    assert reopened.extract(TRANSLATION) == Extractor(1).extract(TRANSLATION)


def test_a_few_labels_do_not_wreck_the_weights():
    records = training_records("everyday", "en")
    systems = {"before": Extractor(), "after": Extractor().train(records[60:63])}
    before, after = evaluate(systems, records[::3]).table.F
    assert after > before - 0.03


@pytest.mark.parametrize(
    ("gold", "message"),
    [
        ([], "nothing to learn"),
        ([{"text": "猫がいる。", "keywords": ["犬"]}], "nothing to learn"),
        ([{"text": "猫がいる。", "keywords": "猫"}], "record 1 needs"),
        (["猫がいる。"], "record 1 needs"),
    ],
)
def test_unusable_gold_is_refused(gold, message):
    with pytest.raises(ValueError, match=message):
        Extractor().train(gold)


def rewritten(path, change):
    with np.load(path) as saved:
        arrays = dict(saved)
    header = json.loads(arrays.pop("header").item())
    change(header, arrays)
    save_arrays(path, header, arrays)
    return path


def test_a_model_is_read_by_the_names_of_its_features_and_tags(tmp_path):
    def reverse(header, arrays):
        header["tags"].reverse()
        for language, layout in header["features"].items():
            layout["numbers"].reverse()
            inputs, width = arrays[f"{language}.inputs"], len(layout["numbers"])
            by_tag = inputs[width:-1].reshape(len(layout["tags"]), len(header["tags"]), -1)[:, ::-1]
            arrays[f"{language}.inputs"] = np.vstack([inputs[:width][::-1], *by_tag, inputs[-1:]])

    bundled_model().save(tmp_path / "model")
    reordered = Extractor(model=Model.load(rewritten(tmp_path / "model", reverse))).extract(ABSTRACT)
    assert [keyword.score for keyword in reordered] == pytest.approx(
        [k.score for k in Extractor().extract(ABSTRACT)], 1e-4
    )


def test_what_a_newer_release_added_is_named(tmp_path):
    bundled_model().save(tmp_path / "model")
    with pytest.raises(ValueError, match="newer facloc-kw .it uses 'rhyme'"):
        Model.load(rewritten(tmp_path / "model", lambda header, _: header["features"]["ja"]["numbers"].append("rhyme")))
    Extractor().fit(COUNTED).corpus.save(tmp_path / "corpus")
    with pytest.raises(ValueError, match="keys follow other rules"):
        Corpus.load(rewritten(tmp_path / "corpus", lambda header, _: header["key rules"].append("rhyme")))


def test_a_version_1_model_survives_saving_and_training(tmp_path):
    (old := Model.load(FIXTURES / "version1.model")).save(tmp_path / "again")
    assert Extractor(model=Model.load(tmp_path / "again")).extract_many(COUNTED) == Extractor(model=old).extract_many(
        COUNTED
    )
    assert Extractor(model=old).train(RECORDS[-8:]).model.weights["en"].layout == old.weights["en"].layout


def test_the_gradients_are_those_of_the_loss():
    rng = np.random.default_rng(0)
    matrix, labels = rng.normal(size=(9, 5)), rng.random(9) < 0.5
    arrays = offsets, inputs, outputs = rng.normal(size=9), rng.normal(size=(5, 4)), rng.normal(size=5)

    def loss():
        logits = np.maximum(matrix @ inputs, 0) @ outputs[:-1] + outputs[-1] + offsets
        return np.logaddexp(0, np.where(labels, -logits, logits)).sum()

    for array, gradient in zip(arrays, gradients(matrix, inputs, outputs, offsets, labels), strict=True):
        for entry in np.ndindex(array.shape):
            before = loss()
            array[entry] += 1e-7
            assert (loss() - before) / 1e-7 == pytest.approx(gradient[entry], abs=1e-4)
