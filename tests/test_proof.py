"""The objective that a result calls optimal, against a plain recomputation and the MIP."""

import numpy as np
import pytest

from facloc_kw import Document, Extractor, extract
from facloc_kw.maintenance.training_sets import training_records
from facloc_kw.selection.objective import pose
from facloc_kw.selection.settings import PRESETS
from facloc_kw.solver import solve_all

TWICE = "The support vector machine (SVM) is fast. A support vector machine (SVM) classifier needs a kernel."
PIECES = [
    *TWICE.split(". "), "An SVM (support vector machine) is small", "Vector machines (VM) and the VM kernel",
    "大規模言語モデル（LLM）を使う", "LLM（大規模言語モデル）の言語モデル（LM）", "国連（国際連合）と国際連合（国連）",
    "言語モデルが大きくない", "モデルは速い",
]  # fmt: skip


def recomputed(programs, chosen, program):
    "Equation 17, with no use of what the solver kept."
    (rows, target, gain), served = programs.links, {}
    own = [i for i in range(*programs.bounds[program : program + 2]) if chosen[i]]
    for i in own:
        targets = target[rows[i] : rows[i + 1]].tolist()
        assert len(set(targets)) == len(targets), "a link is repeated"
        for j, earned in zip(targets, gain[rows[i] : rows[i + 1]], strict=True):
            served[j] = max(served.get(j, 0), earned)
    return programs.opening[own].sum() + sum(served.values())


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("k", [2, 5, "auto"])
def test_the_objective_is_what_the_chosen_set_earns(preset, k):
    rng, extractor = np.random.default_rng(0), Extractor(k, preset=preset)
    texts = [". ".join(rng.choice(PIECES, rng.integers(2, 7))) for _ in range(60)]
    texts += [record["text"] for language in ("ja", "en") for record in training_records("everyday", language)[::10]]
    for analysis in extractor.tag([*map(Document, texts)]).analyses(extractor.units):
        programs = pose(analysis, extractor).programs
        solutions = solve_all(programs)
        plain = [recomputed(programs, solutions.chosen, at) for at in range(len(analysis.documents))]
        assert solutions.objective == pytest.approx(plain, abs=1e-9)


@pytest.mark.parametrize("k", [1, 2, 3])
def test_an_abbreviation_defined_twice_gives_the_mips_optimum(k):
    assert extract(TWICE, k).objective == pytest.approx(extract(TWICE, k, solver="mip").objective)


def test_a_phrase_that_the_tagger_splits_in_two_ways_is_one_candidate():
    text = "ロードカナロアが引退した。馬のロードカナロア号。王者ロードカナロアは強い。"
    for preset in "default", "paper":
        phrases = [candidate.text for candidate in extract(text, preset=preset).candidates]
        assert len(set(phrases)) == len(phrases)
