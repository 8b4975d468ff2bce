"""The keywords of a collection and of its groups, in Python and from the command."""

import csv
import datetime
import io
import itertools
import json
import pickle
import random
import re
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy.sparse import csr_array
from scipy.stats import hypergeom

from facloc_kw import Extractor, overview, read_documents
from facloc_kw.cli import main
from facloc_kw.collection import covering, phrases, spool
from facloc_kw.collection.contrast import chance
from facloc_kw.collection.survey import sample_survey
from facloc_kw.collection.views import grid_of
from facloc_kw.selection.presets import PRESETS

SURVEY = sample_survey()
RUSSIAN = "Это предложение написано по-русски."


def counts(group):
    return {topic.text: topic.documents for topic in group.keywords}


def holding(phrase, rows=SURVEY):
    return [row["id"] for row in rows if phrase in row["text"]]


def test_counts_rates_coverage_and_examples_agree_with_the_texts():
    summary = overview(SURVEY, k=6, by="評価")
    assert len(summary.keywords) == 6 and summary.optimal and list(summary.groups) == ["不満", "満足"]
    for group in summary, *summary.groups.values():
        inside = [row for row in SURVEY if group.label in (None, row["評価"])]
        assert group.documents == len(inside) and group.keywords
        assert group.coverage == len({id for text in group.phrases for id in holding(text, inside)}) / len(inside)
        assert [topic.score for topic in group.keywords] == sorted((t.score for t in group.keywords), reverse=True)
        for topic in group.keywords:
            ids = holding(topic.text, inside)
            assert (topic.documents, topic.rate) == (len(ids), len(ids) / len(inside))
            assert len(topic.examples) == 3 and {example.id for example in topic.examples} <= set(ids)
            if group is not summary:
                assert topic.rate_outside == (len(holding(topic.text)) - len(ids)) / (72 - len(inside))
    assert "駐車場" in summary.groups["不満"].phrases and "露天風呂" in summary.groups["満足"].phrases


def test_no_keyword_holds_another_and_longer_phrases_are_listed():
    summary = overview(SURVEY, k=40)
    assert not [pair for pair in itertools.permutations(summary.phrases, 2) if pair[0] in pair[1]]
    assert "貸切露天風呂" in summary.keywords[summary.phrases.index("露天風呂")].represents


def test_english_variants_are_one_keyword():
    texts = [
        "The batteries died.",
        "A battery leaked.",
        "A hot battery.",
        "The battery.",
        "Spare batteries.",
        "A screen.",
    ]
    (battery,) = overview(texts, k=1).keywords
    assert (battery.text, battery.documents) == ("battery", 5) and battery.examples[0].id in range(5)


@pytest.mark.parametrize("seed", range(40))
def test_the_choice_is_the_best_of_all_sets_without_rivals(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    n, k, lam = (21, 2, 1.0) if seed % 4 == 0 else (10, int(rng.integers(1, 5)), float(rng.choice([0, 0.5, 0.9])))
    shares, rivals = rng.random((25, n)) * (rng.random((25, n)) < 0.4), np.triu(rng.random((n, n)) < 0.25, 1)
    rivals, weight, forced = rivals | rivals.T, rng.random(n), np.arange(seed % 3 == 0)
    c = shares * weight

    def value(chosen):
        return (1 - lam) * c[:, chosen].sum() + lam * c[:, chosen].max(axis=1).sum()

    def choose():
        settings = Extractor(k, lam=lam)
        return covering.choose(csr_array(shares.T), weight, forced, lambda few: rivals[np.ix_(few, few)], settings)

    sets = [list(s) for size in range(1, k + 1) for s in itertools.combinations(range(n), size) if {*forced} <= {*s}]
    sets = [chosen for chosen in sets if not rivals[np.ix_(chosen, chosen)].any()]
    best, found = max(map(value, sets)), choose()
    assert sorted(found.chosen) in sets and found.bound == found.objective == pytest.approx(best)
    assert value(found.chosen) == pytest.approx(best)
    monkeypatch.setattr(covering, "_MOST_SOLVES", 1)
    hurried = choose()
    assert sorted(hurried.chosen) in sets and hurried.objective - 1e-6 <= best <= hurried.bound + 1e-6


def test_the_mip_agrees():
    assert overview(SURVEY[:8], k=2, solver="mip").objective == pytest.approx(overview(SURVEY[:8], k=2).objective)


def test_the_test_never_overstates_significance():
    for size, total in (1, 2), (3, 40), (20, 40), (39, 40), (40, 40):
        cases = [(a, m) for m in range(1, total + 1) for a in range(max(0, m + size - total), min(m, size) + 1)]
        inside, everywhere = np.array(cases).T
        assert (
            chance(inside, everywhere, size, total) >= hypergeom.sf(inside - 1, total, everywhere, size) - 1e-9
        ).all()


def test_groups_drawn_at_random_seldom_have_keywords():
    rng, groups = random.Random(0), []
    for _ in range(20):
        groups += overview([row | {"lot": rng.randrange(3)} for row in SURVEY], by="lot").groups.values()
    assert sum(bool(group.keywords) for group in groups) <= 0.1 * len(groups)


def test_a_tiny_group_has_no_keywords():
    summary = overview([*SURVEY, *[{"text": "望遠鏡が壊れた。", "評価": "その他"}] * 2], by="評価")
    assert summary.groups["その他"].documents == 2 and summary.groups["その他"].keywords == []


def test_blank_answers_do_not_make_a_group_different():
    rows = [row | {"wave": wave} for wave in (1, 2.0) for row in SURVEY] + [{"text": "", "wave": "２"}] * 300
    summary = overview(rows, by="wave")
    assert (summary.groups[2].documents, summary.groups[2].blank) == (372, 300) and summary.groups[1].keywords == []


def test_a_word_that_rises_with_every_event_names_none():
    events, trades = ["猛暑", "豪雨", "増税", "暖冬"], ["売上", "予約", "注文", "求人"]
    rows = [{"text": f"{e}の影響で{t}が減った。", "month": at} for at, e in enumerate(events) for t in trades * 5]
    summary = overview(rows, k=4, by="month")
    assert "影響" not in summary.phrases
    assert [group.phrases for group in summary.groups.values()] == [[e] for e in events]


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_tells_the_verdicts_apart(preset):
    rows = [row | {"text": f"{row['text']}{'！' * copy}☆{copy}"} for row in SURVEY for copy in range(3)]
    summary = overview(rows, by="評価", preset=preset)
    assert "駐車場" in " ".join(summary.groups["不満"].phrases) and "朝食" in " ".join(summary.groups["満足"].phrases)


@pytest.mark.parametrize(
    "texts", [["Great.", "Not great."], ["満足です。", "不満足です。"], ["朝食が多い。", "朝食が少ない。"]]
)
def test_opposite_opinions_do_not_stand_for_each_other(texts):
    summary = overview([texts[0]] * 12 + [texts[1]] * 15, preset="opinions")
    statements = [*summary.remarks, *(one for topic in summary.keywords for one in topic.statements)]
    assert [one.documents for one in statements] == [15, 12]


def test_steering():
    assert not {"露天風呂", "駐車場"} & {*overview(SURVEY, exclude=["露天風呂", re.compile("場$")]).phrases}
    assert {*overview(SURVEY, k=1, include=["コーヒー", "露天風呂", "貸切露天風呂", "望遠鏡"]).phrases} == {
        "コーヒー", "露天風呂", "貸切露天風呂",
    }  # fmt: skip
    listed = ["wi-fi", "朝食", "朝食バイキング", "望遠鏡"]
    assert counts(overview(SURVEY, vocabulary=listed)) == {"wi-fi": 8, "朝食": 12, "朝食バイキング": 3}
    assert counts(overview(SURVEY, synonyms={"空調": ["エアコン", "暖房"]}))["空調"] == 10
    assert max(map(len, overview(SURVEY, max_chars=3).phrases)) == 3
    assert overview(SURVEY, min_score=1).keywords == []
    plain, seeded = (overview(SURVEY, k=40, seeds=seeds).phrases.index("部屋") for seeds in ([], ["部屋"]))
    assert seeded < plain
    assert 3 < len(overview(SURVEY, k="auto").keywords) < 30 and len(overview(SURVEY, "auto", max_k=3).keywords) == 3
    assert overview(SURVEY, corpus=Extractor().fit(SURVEY).corpus).keywords


@pytest.mark.filterwarnings("ignore:.*repeat others")
def test_the_answer_is_the_same_however_the_documents_arrive(monkeypatch):
    rows = SURVEY * 70
    expected = overview(rows, by="宿泊日", period="week")
    assert list(expected.groups)[:2] == ["2024-W01", "2024-W02"] and pickle.loads(pickle.dumps(expected)) == expected
    frame = pd.DataFrame(rows).astype({"宿泊日": "datetime64[ns]"})
    assert overview(frame, by="宿泊日", period="week", jobs=2) == expected
    monkeypatch.setattr(spool, "MEMORY_BYTES", 100)
    monkeypatch.setattr(phrases, "_MOST_TOTALS", 2000)
    assert overview(iter(rows), by="宿泊日", period="week") == expected


@pytest.mark.parametrize("texts", [[], [""], ["。"], [None, "はい"]])
def test_nothing_to_summarise(texts):
    summary = overview(texts)
    assert summary.keywords == [] and summary.documents == len(texts) and "no keywords" in summary._repr_html_()
    assert summary.to_frame().empty
    plt.close(summary.plot().figure)


@pytest.mark.parametrize(
    "documents, options, says",
    [
        (SURVEY, {"by": "rating"}, "no column 'rating'.*'評価'"),
        (["text"], {"by": "rating"}, "plain texts"),
        (SURVEY, {"by": ["a", 2]}, "name of a field"),
        (SURVEY, {"period": "month"}, "needs by"),
        (SURVEY, {"by": "宿泊日", "period": "era"}, "period must be"),
        (SURVEY, {"by": "評価", "period": "month"}, "'満足', which gives no month"),
        (SURVEY, {"k": 0}, "k must be"),
        ("one text", {}, "put it in a list"),
    ],
)
def test_mistakes_are_named(documents, options, says):
    with pytest.raises((ValueError, TypeError), match=says):
        overview(documents, **options)


@pytest.mark.parametrize(
    "rows, by, says",
    [
        ([*SURVEY, RUSSIAN], None, "1 of 73 documents are left out"),
        (SURVEY, "id", "72 groups"),
        (SURVEY[:1], "id", "same"),
    ],
)
def test_what_could_mislead_is_a_warning(rows, by, says):
    with pytest.warns(UserWarning, match=says):
        overview(rows, by=by)


def test_groups_are_in_natural_order():
    labels = [10, None, 2, -1, 1.5, "9月", "10月", datetime.date(2020, 3, 1)]
    summary = overview([{"text": "犬", "g": label} for label in labels], by="g")
    assert list(summary.groups) == ["-1", "1.5", "2", "9月", "10", "10月", "2020-03-01", ""]


@pytest.mark.filterwarnings("error")
def test_jupyter_shows_labels_as_text():
    summary = overview([row | {"g": f"<i>${row['評価']}_$"} for row in SURVEY], by="g")
    assert "<i>" not in summary._repr_html_() and len(summary.to_frame()) == len(summary.rows()) > 20
    for shown, names in (summary, grid_of(summary, 16, 2)[0]), (plain := overview(SURVEY), plain.phrases):
        ax = shown.plot()
        ax.figure.savefig(io.BytesIO())
        plt.close(ax.figure)
        assert sorted(label.get_text() for label in ax.get_yticklabels()) == sorted(names)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    frame = pd.DataFrame(SURVEY).rename(columns={"text": "ご意見"}).assign(formula=lambda f: "=" + f["評価"])
    frame.to_csv("inn.csv", index=False, encoding="cp932")

    def command(line, status=0):
        assert main(line.split()) == status
        return capsys.readouterr()

    return command


def report_data(path):
    return json.loads(Path(path).read_text("utf-8").split('type="application/json">')[1].split("</script>")[0])


def test_the_command_gives_what_python_gives_in_every_format(run):
    expected = overview(read_documents("inn.csv"), k=4, by="宿泊日", period="month")
    line = "overview inn.csv -k 4 --by 宿泊日 --period month"
    lines = [json.loads(row) for row in run(f"{line} --format jsonl").out.splitlines()]
    assert lines == expected.to_dicts() == json.loads(run(f"{line} --format json").out)
    assert [row["group"] for row in lines] == [None, "2024-01", "2024-04", "2024-08"]
    assert list(lines[0]["keywords"][0])[:4] == ["text", "documents", "represents", "examples"]
    table = list(csv.DictReader(io.StringIO(run(f"{line} --format csv").out.lstrip("\ufeff"))))
    assert [row["keyword"] for row in table] == list(expected.to_frame()["keyword"])
    assert "宿泊日 = 2024-08: 24 documents" in run(line).out
    run(f"{line} -o report.html")
    data = report_data("report.html")
    (whole,) = data["questions"]
    assert counts(expected) == {topic["text"]: topic["documents"] for topic in whole["keywords"]}
    assert data["source"] == "inn.csv" and len(whole["groups"]) == 3 and len(data["documents"]) == 72


def test_a_label_is_never_a_formula(run):
    run("overview inn.csv --by formula -o out.xlsx")
    book = openpyxl.load_workbook("out.xlsx")
    assert book.sheetnames[:4] == ["keywords", "summary", "groups", "rates"] and book["groups"]["A2"].value == "=不満"
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]
    assert "\n'=不満," in run("overview inn.csv --by formula --format csv").out


def test_subfolders_are_groups(run):
    for row in SURVEY:
        Path("inn", row["評価"]).mkdir(parents=True, exist_ok=True)
        Path("inn", row["評価"], f"{row['id']}.txt").write_text(row["text"], "utf-8")
    lines = [json.loads(row) for row in run("overview inn --by folder --format jsonl").out.splitlines()]
    assert [(row["group"], row["documents"]) for row in lines] == [(None, 72), ("不満", 31), ("満足", 41)]


@pytest.mark.parametrize("command", ["extract -k auto --max-k 2", "overview", "overview --jobs 2"])
def test_a_report_has_the_overview_and_every_warning(run, command):
    rows = [json.dumps(row) for row in [*SURVEY * 30, {"text": RUSSIAN}]]
    Path("in.jsonl").write_text("\n".join([*rows, "{broken"]))
    run(f"{command} in.jsonl -q -o report.html", status=1)
    data = report_data("report.html")
    assert len(data["questions"][0]["keywords"]) == 20 and data["columns"] == []
    assert all(any(f"{line}行目" in warning for warning in data["warnings"]) for line in (2161, 2162))


@pytest.mark.parametrize("extension", ["html", "xlsx"])
def test_a_wrong_column_writes_nothing(run, extension):
    assert "'評価'" in run(f"overview inn.csv --by 点数 -o out.{extension}", status=1).err
    assert [path.name for path in Path().iterdir()] == ["inn.csv"]
