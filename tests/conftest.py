"""Shared fixtures. A test that needs an extra which is not installed is skipped, and CI runs it again with it."""

import re
from configparser import ConfigParser
from importlib import metadata
from pathlib import Path

import pytest

SETTINGS = ConfigParser()
SETTINGS.read(Path(__file__).parents[1] / "settings.ini", encoding="utf-8")
ASKS_FOR_EXTRA = re.compile(r"its '(\w+)' extra|facloc-kw\[(\w+)\]")


def is_missing(extra):
    names = (re.match(r"[\w.-]+", needed)[0] for needed in SETTINGS["extras"].get(extra, "").split())
    return any(not [*metadata.distributions(name=name)] for name in names)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    "The package names the extra that it lacks, in an exception or on standard error."
    report = yield
    if report.failed and call.excinfo:
        named = map("".join, ASKS_FOR_EXTRA.findall(f"{call.excinfo.value} {report.capstderr}"))
        if extra := next(filter(is_missing, named), None):
            report.outcome, report.longrepr = "skipped", (str(item.path), 0, f"needs the {extra!r} extra")
    return report


def pytest_addoption(parser):
    parser.addoption("--list-skipped", type=Path, help="write the skipped tests to a file, to run with pytest @FILE")


def pytest_terminal_summary(terminalreporter, config):
    if path := config.getoption("--list-skipped"):
        skipped = {report.nodeid for report in terminalreporter.stats.get("skipped", [])}
        path.write_text("".join(f"{test}\n" for test in sorted(skipped)), encoding="utf-8")


@pytest.fixture
def run(capsys):
    "Run a command line in this process, check its exit status, and give what it printed."
    from facloc_kw.cli import main

    def run(line, *more, status=0):
        try:
            actual = main([*line.split(), *more])
        except SystemExit as stop:
            actual = stop.code
        captured = capsys.readouterr()
        assert actual == status, captured.err
        return captured

    return run
