"""The extractor among pandas, `datasets` and scikit-learn."""

import pickle

import datasets
import pandas as pd
import pytest
from scipy.sparse import issparse
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from facloc_kw import Extractor, KeywordVectorizer, to_arrow
from facloc_kw.examples import ABSTRACT, TITLE

TEXTS = ["プリンターが壊れた。", "プリンタのインクが切れた。", "給料が届かない。", "給料の金額が違う。"]
LABELS = ["repair", "repair", "billing", "billing"]


def test_extract_many_takes_any_collection():
    texts = [ABSTRACT, None, *TEXTS]
    expected = Extractor().extract_many(texts)
    assert [bool(result) for result in expected] == [True, False, True, True, True, True]
    dataset = datasets.Dataset.from_dict({"text": texts})
    series = [pd.Series(texts, index=range(6, 0, -1), dtype=dtype) for dtype in (None, object, "string[pyarrow]")]
    for collection in [iter(texts), *series, series[0].to_numpy(), dataset, dataset["text"], dataset.to_pandas()]:
        assert Extractor().extract_many(collection) == expected


def test_a_dataset_brings_its_titles():
    dataset = datasets.Dataset.from_dict({"text": [ABSTRACT], "title": [TITLE]})
    assert Extractor().extract_many(dataset) == [Extractor().extract(ABSTRACT, title=TITLE)]


@pytest.mark.parametrize("texts", [[*TEXTS, ABSTRACT], ["", "", *TEXTS[:2]]], ids=["full", "empty shard"])
def test_dataset_map_in_two_processes(texts):
    extractor = Extractor(k=3).fit(texts)
    mapped = datasets.Dataset.from_dict({"text": texts}).map(
        lambda rows: {"keywords": to_arrow(extractor.extract_many(rows["text"]))},
        batched=True,
        num_proc=2,
    )
    assert [[(word["text"], word["score"]) for word in row] for row in mapped["keywords"]] == [
        [(keyword.text, keyword.score) for keyword in result] for result in extractor.extract_many(texts)
    ]


def test_cells_are_scores_and_variants_share_a_column():
    vectorizer = KeywordVectorizer(min_df=2)
    matrix = vectorizer.fit_transform([*TEXTS, ""])
    assert issparse(matrix) and list(vectorizer.get_feature_names_out()) == ["プリンター", "給料"]
    assert (matrix.toarray() > 0).tolist() == [[1, 0], [1, 0], [0, 1], [0, 1], [0, 0]]
    assert matrix[1, 0] == {word.text: word.score for word in Extractor().fit_extract(TEXTS)[1]}["プリンタ"]
    assert (vectorizer.transform([*TEXTS, ""]) != matrix).nnz == 0


def test_unseen_keywords_and_no_documents():
    vectorizer = pickle.loads(pickle.dumps(KeywordVectorizer(min_df=2, binary=True).fit(TEXTS)))
    assert vectorizer.transform(["冷蔵庫と給料"]).toarray().tolist() == [[0, 1]]
    assert vectorizer.transform([]).shape == (0, 2)


def test_the_given_extractor_is_left_alone_and_keeps_its_corpus():
    bare, fitted = Extractor(k=1), Extractor().fit([ABSTRACT])
    assert KeywordVectorizer(bare).fit_transform(TEXTS).nnz == 4 and bare.corpus is None
    assert clone(KeywordVectorizer(fitted)).fit(TEXTS).extractor_.corpus.documents == 1


def test_grid_search_over_a_column_of_a_frame():
    features = ColumnTransformer([("body", KeywordVectorizer(Extractor(), binary=True), "body")])
    pipeline, frame = make_pipeline(features, LogisticRegression()), pd.DataFrame({"body": TEXTS})
    search = GridSearchCV(pipeline, {"columntransformer__body__k": [2, 3]}, cv=2, error_score="raise")
    assert search.fit(frame, LABELS).best_score_ == 1
    assert "body__給料" in search.best_estimator_[0].get_feature_names_out()


def test_a_float_limit_is_a_share_of_the_documents():
    def columns(**limits):
        return set(KeywordVectorizer(**limits).fit(TEXTS).get_feature_names_out())

    assert columns(min_df=0.5) == columns(min_df=0.3) == columns(min_df=2) == {"プリンター", "給料"}
    assert columns(min_df=0.0) == columns() == columns(max_df=0.25) | columns(min_df=2) != columns(max_df=1)


@pytest.mark.parametrize("extractor", [None, Extractor(exclude=["インク"])])
def test_the_extractors_options_are_nested_parameters(extractor):
    vectorizer = KeywordVectorizer(extractor).set_params(extractor__k=1)
    assert clone(vectorizer).get_params()["extractor__k"] == 1 and vectorizer.fit_transform(TEXTS).nnz == 4
    assert extractor is None or (extractor.k, vectorizer.extractor.exclude) == (5, extractor.exclude)
    pipeline = make_pipeline(KeywordVectorizer(extractor), LogisticRegression())
    search = GridSearchCV(pipeline, {"keywordvectorizer__extractor__k": [2, 3]}, cv=2, error_score="raise")
    assert search.fit(TEXTS, LABELS).best_estimator_[0].extractor_.k in (2, 3)


def test_mistakes_are_named():
    with pytest.raises(NotFittedError):
        clone(KeywordVectorizer().fit(TEXTS)).transform(TEXTS)
    with pytest.raises(TypeError, match="put it in a list"):
        KeywordVectorizer().fit(ABSTRACT)
    with pytest.raises(ValueError, match="min_df must be"):
        KeywordVectorizer(min_df=1.5).fit(TEXTS)
    with pytest.raises(ValueError, match="no keyword is in 9"):
        KeywordVectorizer(min_df=9).fit(TEXTS)
