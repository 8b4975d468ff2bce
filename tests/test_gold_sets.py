"""Benchmark readers on small made-up archives, and users' own gold sets."""

import gzip
import io
import tarfile
import zipfile
from itertools import permutations

import datasets
import pandas as pd
import pytest

from facloc_kw import gold_set, load_benchmark
from facloc_kw.benchmarks.cells import keyword_lists
from facloc_kw.benchmarks.english_sources import read_conference, read_inspec
from facloc_kw.benchmarks.gold_sets import SCHEMA, gold_splits
from facloc_kw.benchmarks.japanese_sources import read_jnlp, read_kaken, read_livedoor, read_wikinews

PROSE = "市は駅の近くに新しい図書館を開いたと発表した。" * 6
ROWS = [
    {"id": "007", "title": "図書館", "text": PROSE, "keywords": ["図書館", "駅"]},
    {"id": "008", "title": "", "text": "構文解析の精度を調べた。", "keywords": ["構文解析"]},
]


def write_zip(file, members):
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file


def write_tar(path, members):
    with tarfile.open(path, "w:gz") as archive:
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "cp932", "euc_jp", "iso2022_jp"])
def test_jnlp_in_each_encoding_of_the_official_archive(tmp_path, monkeypatch, encoding):
    paper = rf"\title{{図書館\\の研究}}\jabstract{{{PROSE}}}\jkeywords{{図書館，公共 施設, Web API．}}"
    members = {"V01/V01N01-03.tex": paper.encode(encoding), "V01/V01N01-04.tex": r"\title{No abstract}"}
    write_zip(tmp_path / "NLP_LATEX_CORPUS.zip", members)
    monkeypatch.setenv("FACLOC_KW_DATA", str(tmp_path))
    test = load_benchmark("jnlp")["test"]
    keywords = ["図書館", "公共施設", "Web API"]
    assert test.to_list() == [{"id": "V01N01-03", "title": "図書館の研究", "text": PROSE, "keywords": keywords}]
    assert test.features == SCHEMA and test.info.license == "cc-by-4.0" and "Language: ja" in test.info.description
    assert all(len(seen["checksum"]) == 64 for seen in test.info.download_checksums.values())


def test_archives_are_never_unpacked(tmp_path, monkeypatch):
    (tmp_path / "inside").mkdir()
    monkeypatch.chdir(tmp_path / "inside")
    paper = rf"\title{{図書館}}\jabstract{{{PROSE}}}\jkeywords{{図書館}}"
    assert len(list(read_jnlp([write_zip(tmp_path / "a.zip", {"../escaped.tex": paper})]))) == 1
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a.zip", "inside"]


def test_kaken_filters_rows_and_never_loads_names(tmp_path):
    def row(number, abstract, count):
        keywords = {f"keyword{n}": f"語{n}" if n <= count else "" for n in range(1, 8)}
        return {"awardnumber": number, "name": "PERSON", "title": "題", "abstract": abstract} | keywords

    kept = [row("25K1", PROSE, 3), row("24K1", PROSE, 5), row("19K1", PROSE, 4)]
    dropped = [row("25K2", PROSE, 6), row("25K3", PROSE, 2), row("25K4", "短い。", 3), row("25K5", "English. " * 20, 3)]
    pd.DataFrame(kept + dropped).to_csv(tmp_path / "a.csv", index=False, encoding="utf-8-sig")
    rows = list(read_kaken([tmp_path / "a.csv"]))
    assert [row["split"] for row in rows] == ["test", "validation", "train"] and "PERSON" not in str(rows)


def test_no_headline_leaks_into_a_news_body(tmp_path):
    headline = "駅前 に 図書館"
    endings = [f"『 {headline} 』。 港新聞 、 2020 年 4 月 3 日。", f"2020 年 4 月 3 日 ( 金 ) : {headline}", ""]
    articles = [PROSE + ending for ending in endings] + [f"特集 {headline} {PROSE}"]
    lines = ["id\tarticle\theadline"] + [f"{n}\t{article}\t{headline}" for n, article in enumerate(articles)]
    (tmp_path / "news.gz").write_bytes(gzip.compress("\n".join(lines).encode()))
    assert [row["text"] for row in read_wikinews([tmp_path / "news.gz"])] == [PROSE] * 3


def test_inspec_and_conference_archives(tmp_path):
    abstract = {"1.abstr": "A long\n\ttitle\r\nWrapped\n\ttext\r\n", "1.uncontr": "mesh\n\tnetworks;routing\r\n"}
    inner = write_zip(io.BytesIO(), abstract).getvalue()
    members = {f"Hulth2003/{name}.zip": inner for name in ("Training", "Validation", "Test")}
    members |= {"data/KDD/docs/1": b"Fast , exact .", "data/KDD/gold/1": b"speed\n", "data/KDD/docs/2": b"No gold"}
    paths = [write_tar(tmp_path / "a.tar.gz", members)]
    *_, last = read_inspec(paths)
    assert list(last.values()) == ["test", "1", "A long title", "Wrapped text", ["mesh networks", "routing"]]
    assert [row["text"] for row in read_conference(paths, "KDD", "test")] == ["Fast, exact."]


def test_livedoor_errors(tmp_path):
    with pytest.raises(ValueError, match="no livedoor articles"):
        read_livedoor(tmp_path)
    (tmp_path / "sports").mkdir()
    (tmp_path / "sports/sports-1.txt").write_text("one line")
    with pytest.raises(ValueError, match="sports-1.txt should hold"):
        read_livedoor(tmp_path)


@pytest.mark.parametrize(
    "write",
    [
        lambda table, path: table.to_csv(path / "a.csv", index=False),
        lambda table, path: table.to_parquet(path / "a.parquet"),
        lambda table, path: table.to_json(path / "a.jsonl", orient="records", lines=True),
        lambda table, path: table.assign(keywords=table.keywords.str.join("、")).to_excel(path / "a.xlsx", index=False),
        lambda table, path: (
            table.assign(keywords=table.keywords.str.join("; "))
            .set_axis(["ID", "タイトル", "本文", "キーワード"], axis=1)
            .to_csv(path / "a.csv", index=False, encoding="cp932", lineterminator="\r\n")
        ),
    ],
)
def test_every_kind_of_file_gives_the_same_gold(tmp_path, write):
    write(pd.DataFrame(ROWS), tmp_path)
    assert gold_set(next(tmp_path.iterdir())).to_list() == ROWS


def test_sources_in_memory():
    dataset = datasets.Dataset.from_list(ROWS)
    for source in ROWS, iter(ROWS), pd.DataFrame(ROWS), dataset, dataset.with_format("numpy"), {"train": dataset}:
        assert gold_set(source).to_list() == ROWS
    assert gold_set(dataset.select([1])).to_list() == ROWS[1:]


def test_a_hub_id_goes_to_datasets(monkeypatch):
    rows = [{"name": "a", "title": "Routing", "abstract": "Packets.", "keywords": "sparse, large graphs;routing"}]
    hub = {"someone/papers": {"train": datasets.Dataset.from_list(rows), "test": datasets.Dataset.from_list(rows)}}
    monkeypatch.setattr(datasets, "load_dataset", lambda name: hub[name])
    expected = {"id": "a", "title": "Routing", "text": "Packets.", "keywords": ["sparse, large graphs", "routing"]}
    assert gold_set("someone/papers", id="name")[0] == expected
    assert list(gold_splits("someone/papers")) == ["train", "test"]
    with pytest.raises(ValueError, match="no 'dev' split: name one of train, test"):
        gold_set("someone/papers", "dev")
    with pytest.raises(ValueError, match="someone/else is not a file, or a Hub dataset"):
        gold_set("someone/else")
    with pytest.raises(FileNotFoundError):
        gold_set("someone/papers.csv")


def test_one_stray_semicolon_does_not_change_the_delimiter():
    assert keyword_lists(["a, b", "c,d", "t(1;7), e"]) == [["a", "b"], ["c", "d"], ["t(1;7)", "e"]]
    assert keyword_lists(["a/b, c"], separator="/") == [["a", "b, c"]]


@pytest.mark.parametrize(
    "cell",
    [
        [["heat pump", 0.5], ["3D map", 0.2]],
        [(0.5, "heat pump"), (0.2, "3D map")],
        [{"phrase": "heat pump", "score": 0.5}, {"keyword": "3D map"}],
        {"heat pump": 0.5, "3D map": 0.2},
        ["1. heat pump", "2. 3D map"],
        '[["heat pump", 0.5], ["3D map", 0.2]]',
        "[('heat pump', np.float64(0.5)), ('3D map', np.float64(2e-05))]",
        "('heat pump', '3D map')",
        "['heat pump'\n '3D map']",
        "{'heat pump': 0.5, '3D map': 0.2}",
        '```json\n{"keywords": ["heat pump", "3D map"]}\n```',
        "[heat pump, 3D map]",
        '"heat pump", "3D map"',
        "1. heat pump\r\n2. 3D map\r\n",
        "1. heat pump 2. 3D map",
        "1.heat pump\n2.3D map",
        "1. heat pump\n1. 3D map",
        "1) heat pump; 2) 3D map",
        "(1) heat pump, (2) 3D map",
        "１．heat pump　２．3D map",
        "①heat pump②3D map",
        "Here are the keywords:\n\n1. **heat pump**: a machine\n2. **3D map**: a picture\n\nI hope that helps.",
        "- heat pump\n- 3D map",
        "・heat pump\n・3D map",
        "Keywords: heat pump, 3D map",
        "heat pump (0.52), 3D map (0.2)",
        "heat pump:0.52;3D map:0.2;",
        "heat pump\t0.52\n3D map\t0.2",
        "heat pump\t3D map",
        "heat pump;\n3D map;\n",
    ],
)
def test_keywords_as_other_tools_write_them(cell):
    assert keyword_lists([cell]) == [["heat pump", "3D map"]]
    assert keyword_lists(["a; b", "c; d", cell], texts=["", "", "A 3D map of a heat pump."])[2] == [
        "heat pump",
        "3D map",
    ]


@pytest.mark.parametrize(
    "phrases",
    [["1.5 GHz", "2.4 GHz"], ["1,000 words", "1,3-diene"], ["P(i|j)", "f(a, b)"], ["[18F]FDG", "C[i]"], ["-OH"]],
)
def test_what_only_looks_like_markup_is_kept(phrases):
    for cell in phrases, "; ".join(phrases), ", ".join(phrases), "\n".join(phrases):
        assert keyword_lists([cell]) == [phrases]


@pytest.mark.parametrize("usual, other", permutations(["; ", ", ", "、", "|", "\n"], 2))
def test_a_row_with_another_separator(usual, other):
    rows = [{"text": "A fuel cell in a bus.", "keywords": f"fuel cell{mark}bus"} for mark in (usual, usual, other)]
    assert gold_set(rows)["keywords"] == [["fuel cell", "bus"]] * 3


@pytest.mark.parametrize("cells", [["a; b", "c; d", "x, y"], ["a, b", "c, d", "x, y; z"], ["a", "b", "['x', 'y]"]])
def test_a_row_that_could_be_read_two_ways_is_named(cells):
    with pytest.raises(ValueError, match=r"row 3 \(id doc2\): "):
        gold_set([{"id": f"doc{n}", "text": "Other words.", "keywords": cell} for n, cell in enumerate(cells)])


def test_rows_without_gold_are_reported_and_the_rest_keep_their_numbers():
    with pytest.warns(UserWarning, match="left out 1 of 2 rows"):
        assert gold_set([{"text": "a", "keywords": None}, {"text": "b", "keywords": "b"}])["id"] == ["2"]


@pytest.mark.parametrize(
    "rows, columns, cause",
    [
        ([], {}, "needs records"),
        (["just text"], {}, "needs records"),
        ([{"text": "a", "notes": "b"}], {}, "name the keywords column.*'text', 'notes'"),
        (ROWS, {"keywords": "tags"}, "no column is called 'tags'"),
        (ROWS, {"text": "body"}, "no column is called 'body'"),
        (ROWS, {"headline": "title", "keywords": "keywords"}, "a headline is the answer"),
        (ROWS * 2, {}, "2 rows have the id '007'"),
        ([{"text": "a", "keywords": []}], {}, "no row has both"),
    ],
)
def test_bad_gold_names_the_cause(rows, columns, cause):
    with pytest.raises(ValueError, match=cause):
        gold_set(rows, **columns)


def test_unknown_benchmark():
    with pytest.raises(ValueError, match="choose from jnlp, kaken"):
        load_benchmark("jnpl")
