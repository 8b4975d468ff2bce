"""Scoring every kind of system, the baselines, Hub export, and their commands."""

import json
import random
from importlib.resources import files
from itertools import cycle
from pathlib import Path

import datasets
import numpy as np
import pandas as pd
import pytest

from facloc_kw import Extractor, Model, baseline, evaluate, export_gold_set, gold_set, load_benchmark
from facloc_kw.cli import main
from facloc_kw.evaluation import metrics
from facloc_kw.evaluation.baselines import BASELINES
from facloc_kw.experiments import load_results
from facloc_kw.selection.settings import PRESETS

GOLD = [
    {"id": "a", "text": "We study routing in mesh networks.", "keywords": ["routing", "mesh network", "radio"]},
    {"id": "b", "text": "構文解析の精度を調べた。", "keywords": ["構文解析"]},
]
ANSWERS = [["Mesh-Networks", "study", "routing"], ["精度", "構文 解析"]]


@pytest.fixture(scope="module")
def sample():
    return load_benchmark("sample")


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def test_scores_worked_by_hand():
    macro = evaluate(ANSWERS, GOLD, k=[1, 3]).table.loc["system"]
    assert macro.F.tolist() == pytest.approx([(2 / 4 + 0) / 2, (4 / 6 + 2 / 3) / 2])
    assert macro.loc[3, ["precision", "recall", "upper_bound"]].tolist() == pytest.approx([7 / 12, 5 / 6, 0.9])
    micro = evaluate(ANSWERS, GOLD, average="micro").table.iloc[0]
    assert micro[["precision", "recall", "F", "present_recall"]].tolist() == pytest.approx([3 / 5, 3 / 4, 6 / 9, 1])


def test_ranking_measures_worked_by_hand():
    "The hits are at ranks 1 and 3 of 3 gold, and at rank 2 of 1."
    table = evaluate(ANSWERS, GOLD, k=[2, "O", "M"]).table.loc["system"]
    second = 1 / np.log2(3)
    assert table.F["O"] == pytest.approx((2 / 3 + 0) / 2) and table.F["all"] == pytest.approx(2 / 3)
    assert table.MAP[[2, "all"]].tolist() == pytest.approx([(1 / 3 + 1 / 2) / 2, ((1 + 2 / 3) / 3 + 1 / 2) / 2])
    assert table.nDCG[2] == pytest.approx((1 / (1 + second) + second) / 2)
    assert table.nDCG["all"] == pytest.approx((1.5 / (1.5 + second) + second) / 2)
    assert evaluate(ANSWERS, GOLD, average="micro").table.MAP.iloc[0] == table.MAP["all"]


def test_ranking_measures_agree_with_scikit_learn():
    from sklearn.metrics import average_precision_score, ndcg_score

    rng, phrases, scores = random.Random(0), list("abcdefghij"), range(10, 0, -1)
    for _ in range(50):
        gold = metrics.prepare_gold(answers := rng.sample(phrases, rng.randint(1, 8)), "", "ja")
        right, k = [phrase in answers for phrase in phrases], rng.randint(1, 10)
        whole, cut = (metrics.fractions(metrics.count(phrases[:n], gold, n)) for n in (None, k))
        assert np.divide(*whole["MAP"]) == pytest.approx(average_precision_score(right, scores))
        assert np.divide(*cut["nDCG"]) == pytest.approx(ndcg_score([right], [scores], k=k))


def test_at_o_each_document_is_solved_for_its_own_number(sample):
    rows, extractor = sample["test"], Extractor().fit(sample["test"])
    alone = [extractor.replace(k=len(row["keywords"])).extract(row["text"], row["title"]) for row in rows]
    assert evaluate(Extractor(), rows, "O").documents.predicted.tolist() == [[w.text for w in words] for words in alone]


@pytest.mark.parametrize("average", ["macro", "micro"])
def test_an_interval_excludes_zero_exactly_when_p_is_small(average):
    rng = np.random.default_rng(0)

    def terms(n, skill):
        return metrics.terms([metrics.Counts(3, 4, h, h, 4, h, 0) for h in rng.binomial(3, skill, n)], "F", average)

    tests = [metrics.paired_test(terms(n, 0.5), terms(n, 0.3)) for n in [1, 2, 5, 8, 12, 30] * 6]
    assert all((test.low > 0 or test.high < 0) == (test.p < 0.05) for test in tests)
    assert all(test.low <= round(test.difference, 12) <= test.high for test in tests)
    assert 3 < sum(test.p < 0.05 for test in tests) < 30


def test_p_on_few_documents_is_that_of_the_exact_sign_test():
    wins, losses = np.ones((5, 2)), np.ones((5, 2)) * [0, 1]
    assert metrics.paired_test(wins, losses).p == pytest.approx(2 / 2**5, abs=0.015)


def test_rows_for_error_analysis():
    row = evaluate(ANSWERS, GOLD, k=2).documents.iloc[0]
    assert (row.id, row.correct, row.missed, row.absent) == ("a", ["Mesh-Networks"], ["routing"], ["radio"])


def test_a_repeated_prediction_takes_a_slot_and_scores_once():
    scores = evaluate([["構文解析", "構文解析"]], GOLD[1:]).table.iloc[0]
    assert (scores.precision, scores.partial_F, scores.nested) == pytest.approx((1 / 2, 2 / 3, 1))


def test_counts_are_consistent_on_random_phrases():
    rng = random.Random(0)

    def phrases(least):
        return ["".join(rng.choices("abc", k=rng.randint(1, 3))) for _ in range(rng.randint(least, 6))]

    for _ in range(300):
        c = metrics.count(phrases(0), metrics.prepare_gold(phrases(1), "".join(phrases(0)), "ja"))
        assert c.present_hits <= c.hits <= c.partial_hits <= min(c.predicted, c.gold)
        assert all(0 <= above <= below for above, below in metrics.fractions(c).values())


def test_intervals_and_p_values_agree_with_normal_theory():
    from scipy import stats

    a, b = np.random.default_rng(0).random((2, 300))
    a_terms, b_terms = (np.column_stack([scores, np.ones(300)]) for scores in (a, b))
    assert metrics.interval(a_terms) == pytest.approx(stats.norm.interval(0.95, a.mean(), stats.sem(a)), abs=0.004)
    assert metrics.paired_test(a_terms, b_terms).p == pytest.approx(stats.ttest_rel(a, b).pvalue, abs=0.03)


def test_every_kind_of_system_scores_alike(sample, tmp_path):
    test, extractor = sample["test"], Extractor(k=4, preset="paper")
    results = extractor.extract_many(test["text"])
    rows = [{"id": name, "keywords": result.to_dicts()} for name, result in zip(test["id"], results, strict=True)]
    systems = {
        "extractor": extractor,
        "function": extractor.extract,
        "pairs": lambda text: [(keyword.text, keyword.score) for keyword in extractor.extract(text)],
        "results": results,
        "file": write_lines(tmp_path / "a.jsonl", reversed(rows)),
        "file without ids": write_lines(tmp_path / "b.jsonl", [{"keywords": row["keywords"]} for row in rows]),
    }
    table = evaluate(systems, test, fit=False, titles=False).table
    assert len(table.drop_duplicates()) == 1 and table.F.iloc[0] > 0


def test_an_extractor_is_fitted_on_a_copy_and_solved_for_each_k(sample):
    def predicted(extractor, k=3, **options):
        return evaluate(extractor, sample["test"], [k], **options).documents.predicted.tolist()

    def texts(results):
        return [[keyword.text for keyword in result] for result in results]

    extractor = Extractor(preset="paper", lam=0.9)
    assert predicted(extractor) == texts(extractor.replace(k=3).fit_extract(sample["test"]))
    assert predicted(extractor, fit=False) == texts(extractor.replace(k=3).extract_many(sample["test"]))
    assert extractor.corpus is None and extractor.k == 5
    fitted = Extractor(k=3, preset="paper").fit(sample["train"])
    assert predicted(fitted) == texts(fitted.extract_many(sample["test"]))


@pytest.mark.parametrize("column", ["doc_id", "ＩＤ"])
def test_predictions_are_matched_by_any_usual_id_column(tmp_path, column):
    rows = [{column: row["id"], "keywords": row["keywords"]} for row in reversed(GOLD)]
    assert evaluate(write_lines(tmp_path / "p.jsonl", rows), GOLD).table.F.iloc[0] == 1


@pytest.mark.parametrize(
    "written",
    [lambda words: [[word, 0.5] for word in words], lambda words: "\n".join(map("{}. {}".format, "123", words))],
)
def test_prediction_files_of_other_tools(tmp_path, written):
    rows = [{"id": row["id"], "keywords": written(row["keywords"])} for row in GOLD]
    pd.DataFrame(rows).to_csv(tmp_path / "p.csv", index=False)
    files = {"jsonl": write_lines(tmp_path / "p.jsonl", rows), "csv": tmp_path / "p.csv"}
    assert evaluate(files, GOLD).table.F.tolist() == [1, 1]


def test_faulty_prediction_files(tmp_path):
    row = {"id": "b", "keywords": ["構文解析"]}
    with pytest.warns(UserWarning, match="lacks 1 of 2 documents"):
        assert evaluate(write_lines(tmp_path / "p.jsonl", [row]), GOLD).table.F.iloc[0] == 0.5
    faults = {
        "more than one row": [row, row],
        "none of the gold": [row | {"id": "c"}],
        "without ids": [{"keywords": []}],
        "p.jsonl, id b: 'x, y' could be": [{"id": "a", "keywords": "v; w"}, {"id": "b", "keywords": "x, y"}],
    }
    for cause, rows in faults.items():
        with pytest.raises(ValueError, match=cause):
            evaluate(write_lines(tmp_path / "p.jsonl", rows), GOLD)


@pytest.mark.parametrize("options", [{"k": 0}, {"k": "5"}, {"k": []}, {"k": 2.5}, {"average": "mean"}, {"lang": "xx"}])
def test_bad_options(options):
    with pytest.raises(ValueError, match=f"{next(iter(options))} must be"):
        evaluate(ANSWERS, GOLD, **options)


@pytest.mark.parametrize("answer", ["one string", None, [3]])
def test_a_function_must_return_phrases(answer):
    with pytest.raises(ValueError, match="must be a"):
        evaluate(lambda text: answer, GOLD)


@pytest.mark.parametrize("name", BASELINES)
def test_baselines_on_small_inputs(name):
    texts = ["", "図書館", "図書館。駅。", "Routing in mesh networks is hard.", "C++と3.5インチの%。"]
    results = baseline(name, k=2).extract_many(texts)
    assert [len(result) for result in results] == [0, 1, 2, 2, 2]


@pytest.mark.parametrize("name", ["textrank", "palshikar"])
def test_graph_baselines_find_the_hub_of_a_star(name):
    assert baseline(name, k=1).extract("犬と庭。猫と庭。鳥と庭。")[0].text == "庭"


def test_export_opens_with_plain_datasets_and_replaces_nothing(tmp_path):
    private = [row | {"email": "someone@example.org"} for row in GOLD]
    folder = export_gold_set(private, tmp_path / "gold", licence="mit")
    loaded = datasets.load_dataset(str(folder), cache_dir=str(tmp_path / "cache"))
    assert loaded["test"].to_list() == gold_set(GOLD).to_list()
    assert "- en\n- ja\nlicense: mit" in (folder / "README.md").read_text()
    assert gold_set(folder).to_list() == gold_set(GOLD).to_list()
    with pytest.raises(FileExistsError):
        export_gold_set(GOLD, folder)
    with pytest.raises(ValueError, match="a split cannot be called"):
        export_gold_set({"../up": GOLD}, tmp_path / "other")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["cache", "gold"]


def test_benchmarks_command(capsys):
    assert main(["benchmarks"]) == 0
    listing = capsys.readouterr().out
    assert all(word in listing for word in ("wikinews_ja  (ja", "cc-by-2.5", "Hulth 2003", "Model-written"))


@pytest.mark.parametrize("output", ["out.jsonl", "out.csv", "out.xlsx"])
def test_evaluate_command_scores_extract_output_as_it_scores_the_extractor(sample, here, output):
    table = sample["test"].to_pandas().drop(columns="id")
    table.assign(keywords=table.keywords.str.join("、")).to_csv("gold.csv", index=False)
    assert main(["extract", "gold.csv", "-o", output]) == 0
    assert main(["evaluate", "gold.csv", "--predictions", output, "-o", "t.jsonl", "--documents", "d.jsonl"]) == 0
    ours, theirs = pd.read_json("t.jsonl", lines=True).F
    assert 0 < ours == theirs < 0.9 and len(pd.read_json("d.jsonl", lines=True)) == 16


def test_evaluate_command_compares_systems(capsys):
    assert main(["evaluate", "sample", "-k", "3", "--only", "--baseline", "lead", "--function", "shlex:split"]) == 0
    output = capsys.readouterr().out
    assert "F of shlex:split minus lead at k=3: -0." in output and "facloc-kw" not in output


def test_one_table_for_several_systems_and_gold_sets(sample, here, capsys):
    english = write_lines(here / "english.jsonl", GOLD[:1])
    write_lines(here / "my_run.english.jsonl", GOLD[:1])
    write_lines(here / "my_run.sample.jsonl", sample["test"])
    command = ["evaluate", "sample", english.name, "--predictions", "my_run.{gold}.jsonl", "--baseline", "sklearn"]
    command += ["--baseline", "paper", "--measure", "F1@O", "--measure", "F1@M", "--measure", "MAP", "-k", "3"]
    for output in "t.csv", "t.md", "t.tex", "t.jsonl":
        assert main([*command, "-o", output]) == 0
    table = pd.read_csv("t.csv", index_col="system")
    assert list(table) == [f"{gold} {name}" for gold in ("sample", "english") for name in ("F1@O", "F1@M", "MAP@3")]
    assert list(table.index) == ["facloc-kw", "my_run.{gold}.jsonl", "sklearn", "paper"] and table.notna().all(
        axis=None
    )
    assert table["sample F1@M"]["facloc-kw"] == pytest.approx(evaluate(Extractor("auto"), "sample").table.F.iloc[0])
    assert r"my\_run.\{gold\}.jsonl & \textbf{1.000} & " in (here / "t.tex").read_text()
    assert len(pd.read_json("t.jsonl", lines=True).groupby(["gold", "system", "k"])) == 2 * 4 * 3
    capsys.readouterr()
    assert main([*command, "--format", "markdown"]) == 0
    assert capsys.readouterr().out == (here / "t.md").read_text()


def test_a_peer_is_a_baseline_where_it_reads_the_language(here, capsys):
    write_lines(here / "english.jsonl", GOLD[:1])
    assert main(["evaluate", "english.jsonl", "sample", "--baseline", "yake-nouns", "-k", "3", "-o", "t.csv"]) == 0
    english, japanese = pd.read_csv("t.csv", index_col="system").loc["yake-nouns"]
    assert np.isnan(english) and japanese > 0 and "yake-nouns does not read" in capsys.readouterr().err


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_is_scored_and_those_with_weights_are_trained(here, capsys, preset):
    model = [] if preset == "paper" else ["--model", "m.model"]
    gold = str(files("facloc_kw") / "data/opinions.en.jsonl") if preset == "opinions" else "sample"
    assert main(["train", gold, "--preset", preset, "-o", "m.model"]) == (0 if model else 1)
    assert main(["evaluate", gold, "--preset", preset, *model, "-k", "3", "-k", "O", "-k", "M", "-o", "t.jsonl"]) == 0
    assert pd.read_json("t.jsonl", lines=True).keywords.gt(0).all()


def test_train_command(here):
    assert main(["train", "sample", "--split", "train", "--split", "validation", "-o", "m.model"]) == 0
    assert main(["evaluate", "sample", "-k", "auto", "--model", "m.model", "-o", "t.jsonl"]) == 0
    expected = evaluate(Extractor(k="auto", model=Model.load("m.model")), "sample").table.F.iloc[0]
    assert pd.read_json("t.jsonl", lines=True).F[0] == pytest.approx(expected)


def test_a_folder_of_tagged_markdown_is_a_gold_set(sample, here, capsys):
    (here / "posts/_data").mkdir(parents=True)
    (here / "posts/_data/menu.json").write_text("[]")
    (here / "posts/README.md").write_text("---\ntags: [a card]\n---\nAbout this folder.")
    (here / "posts/draft.md").write_text("A post with no tags.")
    for row, field in zip(sample["train"], cycle(["tags", "topics", "keywords"])):
        front = f"title: {row['title']}\nabstract: 要約\n{field}: {json.dumps(row['keywords'])}\nseries: 連載"
        (here / f"posts/{row['id']}.md").write_text(f"---\n{front}\n---\n{row['text']}\n", "utf-8")
    with pytest.warns(UserWarning, match="left out 1 of 9"):
        assert gold_set("posts").remove_columns("id").to_list() == sample["train"].remove_columns("id").to_list()
        assert gold_set("posts", keywords="series")["keywords"] == [["連載"]] * 8
    assert main(["train", "posts", "--preset", "tags", "-o", "m.model"]) == 0
    assert "--preset tags --model m.model" in capsys.readouterr().err
    options = ["--preset", "tags", "--model", "m.model", "-k", "3"]
    assert main(["extract", *map(str, Path("posts").glob("*.md")), *options, "-o", "p.jsonl"]) == 0
    assert main(["evaluate", "posts", *options, "--predictions", "p.jsonl", "-o", "t.jsonl"]) == 0
    assert pd.read_json("t.jsonl", lines=True).F.min() > 0


def test_a_folder_of_markdown_without_tags_is_refused(here):
    (here / "note.md").write_text("No front matter.")
    with pytest.raises(ValueError, match="has tags, topics or keywords"):
        gold_set(here)


def test_export_command_on_a_livedoor_folder(here):
    (here / "text/local").mkdir(parents=True)
    (here / "text/local/local-1.txt").write_text("url\ndate\n港市に図書館\n港市は図書館を開いた。\n", "utf-8")
    assert main(["export", "text", "--livedoor", "-o", "news"]) == 0
    expected = {"id": "local-1", "title": "", "text": "港市は図書館を開いた。", "keywords": ["港市", "図書館"]}
    assert pd.read_parquet("news/data/test.parquet").iloc[0].to_json() == pd.Series(expected).to_json()


def test_experiments_on_the_sample_leave_other_results_alone(here, capsys):
    (here / "jnlp-kaken-wikinews_ja.results.json").write_text("published")
    assert main(["experiments", "sample", "-o", "."]) == 0
    assert "say nothing about quality" in capsys.readouterr().out
    assert (here / "jnlp-kaken-wikinews_ja.results.json").read_text() == "published"
    assert (here / "sample.figure1.png").exists() and load_results("sample.results.json").data.documents[0] == 8


@pytest.mark.parametrize(
    "command, cause",
    [
        ("evaluate kakne", "neither a file nor a benchmark"),
        ("evaluate sample --split dev", "no 'dev' split"),
        ("evaluate sample -k 0", "k must be"),
        ("evaluate sample --measure F2@5", "no measure called 'F2'"),
        ("evaluate sample --measure F1@x", "k must be"),
        ("evaluate sample -o t.xlsx", "end the name in one of"),
        ("evaluate sample gold.jsonl --predictions gold.jsonl", "cannot serve several"),
        ("export gold.jsonl --licence cc-by-5.0 -o new", "no licence 'cc-by-5.0'"),
        ("evaluate sample --only", "--only needs"),
        ("evaluate sample --baseline rake", "no baseline called"),
        ("evaluate sample --function no_such_module:f", "cannot load"),
        ("evaluate sample --function builtins:len", "list of phrases"),
        ("evaluate gold.jsonl -o gold.jsonl", "is an input"),
        ("evaluate . -o gold.jsonl", "is an input"),
        ("evaluate sample -o a.jsonl --documents ./a.jsonl", "both name"),
        ("train gold.jsonl -o .", "is a folder"),
        ("train gold.jsonl -o gold.jsonl", "is an input"),
        ("train gold.jsonl -o nowhere/m.model", "no folder"),
        ("export gold.jsonl -o .", "already exists"),
        ("experiments inspec", "the experiments run on"),
    ],
)
def test_commands_name_the_cause(here, capsys, command, cause):
    before = write_lines(here / "gold.jsonl", GOLD).read_text()
    assert main(command.split()) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line and (here / "gold.jsonl").read_text() == before
