"""One short use of each requirement. CI also runs this on the lowest versions that settings.ini allows."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from facloc_kw import Corpus, Extractor, KeywordVectorizer, evaluate, extract, load_benchmark, read_documents, to_arrow
from facloc_kw.cli import main
from facloc_kw.examples import ABSTRACT, TRANSLATION, other_abstracts
from facloc_kw.languages import LANGUAGES
from facloc_kw.maintenance.made_up_files import write_inputs

TEXTS = [*other_abstracts()[:3], TRANSLATION]


@pytest.fixture
def table(tmp_path):
    pd.DataFrame({"text": TEXTS, "group": [*"abab"]}).to_csv(
        tmp_path / "in.csv", index=False, encoding="cp932", errors="ignore"
    )
    return tmp_path / "in.csv"


def test_both_solvers_agree():
    text = "Heat pumps warm houses. A heat pump is cheap."
    assert (
        extract(text, 2).phrases == extract(text, 2, solver="mip").phrases
        and extract(ABSTRACT)[0].text == "水素燃料電池"
    )


@pytest.mark.parametrize("lang", LANGUAGES)
def test_each_language_reads_a_latin_name(lang):
    assert "Python" in extract("Python, Python.", lang=lang)


def test_a_saved_corpus_holds_only_its_own_arrays(tmp_path):
    (corpus := Extractor().fit(TEXTS).corpus).save(tmp_path / "corpus")
    assert Corpus.load(tmp_path / "corpus") == corpus and "allow_pickle" not in np.load(tmp_path / "corpus")


def test_each_kind_of_input_is_read(tmp_path):
    records = [{"id": str(number), "title": "題", "text": text} for number, text in enumerate(TEXTS[:2])]
    for kind, path in write_inputs(records, tmp_path).items():
        assert TEXTS[0][:8] in "".join(record["text"] for record in read_documents(path)), kind


@pytest.mark.parametrize("output", ["extract.jsonl", "extract.xlsx", "extract.html", "overview.xlsx", "overview.png"])
def test_each_kind_of_output_is_written(table, output):
    assert main([output.partition(".")[0], str(table), "-o", str(path := table.with_name(output))]) == 0
    assert (
        json.loads(path.read_bytes().splitlines()[0])["keywords"] if output.endswith("jsonl") else path.stat().st_size
    )


def test_the_ecosystem_takes_the_results():
    results, sample = Extractor().extract_many(TEXTS), load_benchmark("sample")["test"].select(range(2))
    assert len(to_arrow(results)) == len(TEXTS) and results[0].plot().texts
    assert make_pipeline(KeywordVectorizer(), LogisticRegression()).fit(TEXTS, [0, 0, 0, 1]).predict(TEXTS).shape == (
        4,
    )
    assert evaluate(Extractor(), sample, k=3).table.keywords.item() == 3
