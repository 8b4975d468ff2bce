"""The speed benchmark runs and records what it should. No test here depends on how long anything takes."""

import json
import pkgutil

import pytest

from facloc_kw import evaluate, load_benchmark
from facloc_kw.cli import run
from facloc_kw.evaluation.peers import PEERS, batch_peer, peer_texts
from facloc_kw.maintenance import workloads
from facloc_kw.maintenance.__main__ import build_parser
from facloc_kw.maintenance.speed_command import PARTS
from facloc_kw.maintenance.timing import run_python


@pytest.fixture(scope="module")
def sample():
    return load_benchmark("sample")["test"].to_list()


def test_every_part_exists():
    assert all(callable(pkgutil.resolve_name(f"facloc_kw.maintenance.{home}")) for home, _ in PARTS.values())


def test_a_run_is_recorded_with_its_machine(sample, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(workloads, "_records", lambda *_: sample)
    parts, path = ["interfaces", "solver", "papers"], tmp_path / "speed.json"
    assert run(build_parser(), ["speed", *parts, "--size", "0.001", "--repeats", "1", "-o", str(path)]) == 0
    record = json.loads(path.read_text(encoding="utf-8"))
    assert record["machine"]["processor"] and "--size 0.001" in record["command"]
    assert {figure["part"] for figure in record["figures"]} == set(parts)
    met = {figure["name"]: figure["met"] for figure in record["figures"]}
    assert met["same objective"] and met["k=10: optimum proven"]
    assert "same objective" in capsys.readouterr().out


@pytest.mark.parametrize(
    "arguments, cause",
    [(["quick"], "no part called 'quick'"), (["--size", "0"], "--size"), (["-o", "absent/out.json"], "no folder")],
)
def test_mistakes_are_refused_before_any_timing(arguments, cause, capsys):
    assert run(build_parser(), ["speed", *arguments]) == 1
    assert cause in capsys.readouterr().err


def test_a_failed_process_is_not_timed():
    with pytest.raises(ChildProcessError, match="broken"):
        run_python(["-c", "raise SystemExit('broken')"])


@pytest.mark.parametrize("name", PEERS["ja"])
def test_peers_can_be_evaluated(name, sample):
    try:
        extract = batch_peer(name, "ja", 5)
    except ValueError as error:
        assert "'peers' extra" in str(error)
        pytest.skip(str(error))
    assert 0 < evaluate(extract(peer_texts(sample, "ja")), sample, k=None).table.keywords.item() <= 5
