"""Rebuild lesson 9's files: alphazero.npz, connect_four.npz and connect_four_seeds.csv.

Usage: python data/alphazero.py

Runs that are already in a file are skipped. Delete a file to recompute it. connect_four.npz is
written by the run of seed 0.
"""

import time
from pathlib import Path

import ttt
from tools.learners import learners_of
from tools.precompute import Row, complete, graded

HERE = Path(__file__).parent
lesson = learners_of("09_alphazero")


def big_run(job: Row) -> list[Row]:
    """Train on Connect Four, and grade the network with each number of simulations."""
    started = time.process_time()
    guide = lesson.alphazero(16_000, job["seed"], lesson.FOUR)
    seconds = time.process_time() - started
    if job["seed"] == 0:
        shipped = ttt.Search(100, guide=guide)
        shipped.name = "connect_four"
        ttt.save(shipped, HERE / "connect_four.npz")
    players = {0: guide} | {n: ttt.Search(n, guide=guide) for n in (50, 100, 200)}
    return [{"simulations": n, **graded(p), "seconds": seconds} for n, p in players.items()]


if __name__ == "__main__":
    if not (HERE / "alphazero.npz").exists():
        ttt.save(lesson.alphazero(), HERE / "alphazero.npz")
    complete(HERE / "connect_four_seeds.csv", big_run, [{"seed": seed} for seed in range(5)])
