"""Parquet on a real two-worker cluster gives what one process gives."""

import json
import os
import random
import signal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from facloc_kw.cli import main
from facloc_kw.corpus import Corpus
from facloc_kw.examples import ABSTRACT, TITLE
from facloc_kw.extractor import Extractor

dask = pytest.importorskip("dask.distributed")

from facloc_kw.distributed import extract_parquet, fit_parquet  # noqa: E402

COLUMNS = {"text": "body", "title": "heading"}


@pytest.fixture(scope="module")
def client():
    settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    # Even with no dashboard the scheduler serves its status, by default on a fixed port.
    status = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with dask.LocalCluster(**settings, scheduler_kwargs=status) as cluster:  # noqa: SIM117
        with dask.Client(cluster, set_as_default=False) as client:
            yield client


@pytest.fixture
def rows():
    sentences, choose = ABSTRACT.split("。"), random.Random(0).sample
    bodies = ["。".join(choose(sentences, 3)) for _ in range(36)]
    bodies += [None, "", "Heat pumps warm houses.", "Это русский текст, и он не поддерживается."]
    return [{"id": f"{n:03}", "heading": TITLE if n % 3 else None, "body": body} for n, body in enumerate(bodies)]


@pytest.fixture
def source(tmp_path, rows):
    "Eleven partitions, which need two levels of merging. The last is empty."
    table = pa.Table.from_pylist(rows)
    for part in range(11):
        (folder := tmp_path / "in" / f"part={part:02}").mkdir(parents=True)
        pq.write_table(table.slice(4 * part, 4), folder / "data.parquet")
    (tmp_path / "in" / "_SUCCESS").touch()
    return tmp_path / "in"


def files(folder):
    return sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file() and path.name != "_SUCCESS")


def documents(rows):
    return [{"text": row["body"], "title": row["heading"]} for row in rows]


def assert_written(destination, source, rows, extractor):
    with pytest.warns(UserWarning):
        results = extractor.extract_many(documents(rows))
    added = [{"keywords": json.loads(json.dumps(result.to_dicts())), "notice": result.notice} for result in results]
    assert pq.read_table(destination, partitioning=None).to_pylist() == [
        a | b for a, b in zip(rows, added, strict=True)
    ]
    assert files(destination) == files(source)
    assert not list(destination.parent.glob(".*"))


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_a_cluster_equals_one_process(client, source, rows, tmp_path, preset):
    extractor = Extractor(k=3, preset=preset)
    extract_parquet(source, tmp_path / "out", extractor, **COLUMNS, scheduler=client.scheduler.address)
    assert extractor.corpus is None
    assert_written(tmp_path / "out", source, rows, extractor.fit(documents(rows)))


def test_fitting_first_gives_the_same(client, source, rows, tmp_path):
    corpus = fit_parquet(source, Extractor(), **COLUMNS, scheduler=client)
    extract_parquet(source, tmp_path / "out", Extractor(corpus=corpus), **COLUMNS, fit=False, scheduler=client)
    assert_written(tmp_path / "out", source, rows, Extractor().fit(documents(rows)))


@pytest.mark.parametrize("stage", ["count", "select"])
def test_a_worker_dies_midway(client, source, rows, tmp_path, stage):
    calls, death = tmp_path / "calls", tmp_path / "death"

    def dying(self, batch):
        "The first worker to find that four partitions have begun kills itself."
        with calls.open("a") as log:
            log.write(".")
        if calls.stat().st_size > 4 and not death.exists():
            death.write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)
        return getattr(Extractor, stage)(self, batch)

    doomed = type("Doomed", (Extractor,), {stage: dying})()
    client.wait_for_workers(2)
    workers = client.run(os.getpid).values()
    extract_parquet(source, tmp_path / "out", doomed, **COLUMNS, scheduler=client)
    assert int(death.read_text()) in workers
    assert_written(tmp_path / "out", source, rows, Extractor().fit(documents(rows)))


def test_one_file_keeps_its_own_keywords_column(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pq.write_table(pa.table({"text": [ABSTRACT], "keywords": ["gold"]}), "one.parquet")
    extract_parquet("one.parquet", "new/out", Extractor(k=2), fit=False)
    [row] = pq.read_table(Path("new/out/one.parquet")).to_pylist()
    assert row["keywords"] == "gold" and len(row["extracted_keywords"]) == 2


@pytest.mark.parametrize("destination", ["in", "in/out", "in/part=00/data.parquet", ".", "link"])
def test_nothing_is_replaced(source, tmp_path, destination):
    (tmp_path / "link").symlink_to(source)
    before = files(source)
    with pytest.raises((ValueError, FileExistsError), match="part of the input|already exists"):
        extract_parquet(source, tmp_path / destination, Extractor(), **COLUMNS)
    assert files(source) == before


@pytest.mark.parametrize("part", ["00", "07"])
def test_a_damaged_partition_is_named_and_leaves_no_output(client, source, tmp_path, part):
    (source / f"part={part}" / "data.parquet").write_bytes(b"not Parquet at all")
    with pytest.raises(ValueError, match=f"part={part}"):
        extract_parquet(source, tmp_path / "out", Extractor(), **COLUMNS, fit=False, scheduler=client)
    assert os.listdir(tmp_path) == ["in"]


def test_bad_sources_are_named(source, tmp_path):
    (tmp_path / "empty").mkdir()
    pq.write_table(pa.table({"text": [1]}), tmp_path / "numbers.parquet")
    for path, cause in [
        (source, "no column 'text'; the columns are id, heading, body"),
        (tmp_path / "numbers.parquet", "must be a string, not int"),
        (tmp_path / "empty", "no Parquet files"),
        (tmp_path / "absent", "does not exist"),
        (source.as_uri(), "is a URL"),
    ]:
        with pytest.raises((ValueError, FileNotFoundError), match=cause):
            fit_parquet(path, Extractor())


def test_command_line(client, source, rows, tmp_path, capsys):
    shared = [str(source), "--title-column", "heading", "--scheduler", client.scheduler.address]
    assert main(["extract", *shared, "-k", "3", "-o", str(tmp_path / "out")]) == 0
    assert main(["fit", *shared, "-o", str(tmp_path / "saved.corpus")]) == 0
    extractor = Extractor(k=3).fit(documents(rows))
    assert Corpus.load(tmp_path / "saved.corpus") == extractor.corpus
    assert_written(tmp_path / "out", source, rows, extractor)
    assert main(["fit", *shared, "-o", str(source / files(source)[0])]) == 1
    assert main(["extract", *shared, "--format", "csv", "-o", str(tmp_path / "out.csv")]) == 1
    assert "--format does not apply" in capsys.readouterr().err
