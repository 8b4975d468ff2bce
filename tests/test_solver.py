"""Both solvers against brute force."""

from itertools import combinations

import numpy as np
import pytest

from facloc_kw.mip import MOST_CANDIDATES, solve_mip
from facloc_kw.solver import solve


def value(f, c, chosen, lam):
    earned = c[list(chosen)].max(axis=0)
    earned[list(chosen)] = c.diagonal()[list(chosen)]
    return (1 - lam) * f[list(chosen)].sum() + lam * earned.sum()


def brute_force(f, c, least, most, lam, forced=(), barred=()):
    allowed = [i for i in range(len(f)) if i not in barred]
    sets = (chosen for k in range(least, most + 1) for chosen in combinations(allowed, k))
    return max(value(f, c, chosen, lam) for chosen in sets if set(forced) <= set(chosen))


def instance(rng, n):
    "Gains with many ties and zeros, or with none."
    draw = (lambda *shape: rng.integers(0, 3, shape) / 2) if rng.random() < 0.5 else (lambda *shape: rng.random(shape))
    c = draw(n, n) * (rng.random((n, n)) < rng.choice([0.2, 0.5, 1]))
    np.fill_diagonal(c, c.max(axis=0) + draw(n) * rng.integers(2))
    passages = draw(n, rng.choice([0, 0, 1, 4])) * (rng.random((n, 1)) < 0.6) * rng.choice([1, 3])
    return draw(n) * rng.integers(3), np.hstack([c, passages])


def check(solution, f, c, lam, best):
    assert solution.optimal
    assert solution.objective == pytest.approx(best, abs=1e-8)
    assert set(solution.assignment) == set(solution.chosen)
    assert all(solution.assignment[i] == i for i in solution.chosen)
    earned = c[solution.assignment, np.arange(c.shape[1])].sum()
    assert (1 - lam) * f[solution.chosen].sum() + lam * earned == pytest.approx(best, abs=1e-8)


@pytest.mark.parametrize("lam", [0, 0.5, 0.9, 1])
def test_the_search_equals_brute_force(lam):
    rng = np.random.default_rng(0)
    for _ in range(300):
        n = int(rng.integers(1, 12))
        (f, c), k = instance(rng, n), int(rng.choice([1, n, *rng.integers(1, n + 1, 4)]))
        solution = solve(f, c, k, lam)
        assert len(solution.chosen) == k
        check(solution, f, c, lam, brute_force(f, c, k, k, lam))


@pytest.mark.parametrize(("solver", "trials"), [(solve, 800), (solve_mip, 40)])
def test_opening_costs_count_bounds_and_constraints(solver, trials):
    rng = np.random.default_rng(1)
    for _ in range(trials):
        n = int(rng.integers(4, 10))
        f, c = instance(rng, n)
        f = f - rng.choice([0.5, 1, 2, 4])
        first, second = rng.permutation(n)[:2].tolist()
        forced, barred = [first][: rng.integers(2)], [second][: rng.integers(2)]
        least, most = sorted(rng.integers(1, n, 2).tolist())
        solution = solver(f, c, (least, most), 0.5, forced, barred)
        assert least <= len(solution.chosen) <= most
        assert set(forced) <= set(solution.chosen) and not set(barred) & set(solution.chosen)
        check(solution, f, c, 0.5, brute_force(f, c, least, most, 0.5, forced, barred))


def test_gains_that_the_search_cannot_take_go_to_the_mip():
    rng = np.random.default_rng(2)
    for _ in range(10):
        f, c = rng.normal(size=6), rng.normal(size=(6, 6))
        check(solve(f, c, 2), f, c, 0.5, brute_force(f, c, 2, 2, 0.5))


def test_past_the_work_limit_the_gap_is_true():
    rng = np.random.default_rng(3)
    c = rng.random((40, 40))
    np.fill_diagonal(c, 1)
    best = solve(np.zeros(40), c, 6, 1)
    assert best.optimal
    for limit in (1, 10_000, 300_000):
        hurried = solve(np.zeros(40), c, 6, 1, work_limit=limit)
        assert not hurried.optimal and len(hurried.chosen) == 6
        assert hurried.objective - 1e-9 <= best.objective <= hurried.bound < np.inf


def test_the_earlier_candidate_wins_a_tie():
    assert solve(np.ones(6), np.ones((6, 6)), 3).chosen == [0, 1, 2]


def test_the_mip_refuses_what_would_exhaust_memory():
    n = MOST_CANDIDATES + 1
    with pytest.raises(ValueError, match="at most 600 candidates"):
        solve_mip(np.ones(n), np.eye(n), 5)


@pytest.mark.parametrize(("k", "lam", "message"), [(0, 0.5, "k must"), (3, 0.5, "k must"), (1, 2, "between 0 and 1")])
def test_bad_numbers_are_refused(k, lam, message):
    with pytest.raises(ValueError, match=message):
        solve([1, 2], np.eye(2), k, lam)
