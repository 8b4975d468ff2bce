"""Loads what most notebooks need. Each notebook then runs in its own fork of the process that imported this."""

import gc
import os
import sys

import matplotlib.pyplot  # noqa: F401
import pandas  # noqa: F401
import pytest  # noqa: F401
from nbdev import test

from facloc_kw import extract
from facloc_kw.examples import ABSTRACT, TRANSLATION

extract(ABSTRACT), extract(TRANSLATION)
gc.freeze()  # Collections in a fork would otherwise copy every page.


def run(path, environment, log):
    os.environ.clear()
    os.environ.update(environment)
    with open(log, "wb") as file:
        os.dup2(file.fileno(), 1), os.dup2(file.fileno(), 2)
    passed, _ = test.test_nb(path, skip_flags=["notest"])
    sys.exit(not passed)
