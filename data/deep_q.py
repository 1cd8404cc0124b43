"""Rebuild lesson 6's files: dqn.npz, dqn_parts.csv and dqn_and_table.csv.

Usage: python data/deep_q.py

Runs that are already in a file are skipped. Delete a file to recompute it.
"""

import time
from pathlib import Path
from typing import Any

import numpy as np

import ttt
from tools.learners import learners_of
from tools.precompute import Row, complete, graded
from ttt import nn

SEEDS = range(10)
lesson = learners_of("06_deep_q")
VARIANTS = lesson.ABLATIONS | {"Double DQN": {"step": lesson.double_step}}


def parts_run(job: Row) -> list[Row]:
    """One run, measured as it goes."""
    rows = []

    def watch(played: int, network: nn.Network) -> None:
        if played in (1_000, 2_500) or played % 5_000 == 0:
            error = abs(network.forward(lesson.planes)[lesson.legal] - lesson.exact).mean()
            row = {"games": played, **graded(nn.Player(network, outputs="values"))}
            rows.append(row | {"mean error": error} | lesson.overestimates(network))

    lesson.dqn(seed=job["seed"], watch=watch, **VARIANTS[job["method"]])
    return rows


def train_network(games: int, seed: int) -> tuple[Any, set[ttt.Board], int]:
    """The agent, the boards that it moved on, and its size."""
    seen = []

    class Memory(lesson.Memory):  # type: ignore[name-defined,misc]
        def add(self, *steps: Any) -> None:
            seen.append(steps[0])
            super().add(*steps)

    names = lesson.dqn.__globals__
    names["Memory"] = Memory
    agent = lesson.dqn(games, seed)
    names["Memory"] = lesson.Memory
    keys = {x.tobytes() for x in np.concatenate(seen)}
    visited = {s for s, x in zip(lesson.boards, lesson.planes) if x.tobytes() in keys}
    return agent, visited, agent.network.size


def train_table(games: int, seed: int) -> tuple[Any, set[ttt.Board], int]:
    """The same for lesson 4's learner, in plain Python."""
    four, rng, visited = learners_of("04_self_play"), np.random.default_rng(seed), set()
    table = four.new_table()
    for _ in range(games):
        moves, _ = four.play_game(table, "XO", None, 0.5, rng)
        four.back_up(table, moves)
        visited |= {s for s, _ in moves}
    return ttt.load(table), visited, len(lesson.exact)


def duel_run(job: Row) -> Row:
    """One run. It is tested on the boards that it never visited, and that have a wrong move."""
    started, train = time.process_time(), {"network": train_network, "table": train_table}
    agent, visited, size = train[job["method"]](job["games"], job["seed"])
    seconds = time.process_time() - started
    unseen = [s for s in lesson.boards if s not in visited]
    tests = [s for s in unseen if ttt.perfect_player(s) != s.moves]
    right = np.mean([np.isin(agent(s), ttt.perfect_player(s)).mean() for s in tests])
    costs = {"never visited": len(unseen), "right there": right, "numbers kept": size}
    return graded(agent) | costs | {"seconds": seconds}


if __name__ == "__main__":
    here = Path(__file__).parent
    if not (here / "dqn.npz").exists():
        ttt.save(lesson.dqn(), here / "dqn.npz")
    parts = [{"method": method, "seed": seed} for method in VARIANTS for seed in SEEDS]
    complete(here / "dqn_parts.csv", parts_run, parts)
    duels = [
        {"method": method, "games": games, "seed": seed}
        for method in ("network", "table")
        for games in (2_500, 5_000, 10_000, 20_000, 40_000)
        for seed in SEEDS
    ]
    complete(here / "dqn_and_table.csv", duel_run, duels)
