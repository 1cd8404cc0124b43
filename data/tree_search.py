"""Rebuild lesson 8's files: search_blunders.csv and search_connect_four.csv.

Usage: python data/tree_search.py

Runs that are already in a file are skipped. Delete a file to recompute it.
"""

from pathlib import Path

import ttt
from tools.precompute import Row, complete, graded

SETTINGS = [(simulations, 1.4) for simulations in (10, 30, 100, 300, 1000)]
SETTINGS += [(300, c) for c in (0, 0.3, 0.7, 3, 10, 100)]


def small_run(job: Row) -> Row:
    """A card on tic-tac-toe."""
    return graded(ttt.Search(job["simulations"], job["seed"], job["c"]))


def big_run(job: Row) -> Row:
    """A card on Connect Four."""
    return graded(ttt.Search(job["simulations"], job["seed"]), ttt.Game(4, 5, 4, gravity=True))


if __name__ == "__main__":
    here = Path(__file__).parent
    jobs = [{"simulations": n, "c": c, "seed": seed} for n, c in SETTINGS for seed in range(10)]
    complete(here / "search_blunders.csv", small_run, jobs)
    jobs = [{"simulations": 1000, "seed": seed} for seed in range(5)]
    complete(here / "search_connect_four.csv", big_run, jobs)
