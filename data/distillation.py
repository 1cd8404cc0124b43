"""Rebuild lesson 5's precomputed results: cnn_sweep.csv, cnn_fixes.csv and cnn_held_out.csv.

Usage: python data/distillation.py

Each finished run is saved at once, and runs that are already in a file are skipped, so this can
be stopped and started again. Delete a file to recompute it. The recipe, the grading and the
training loop are the notebook's own functions.
"""

import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

import ttt
from tools.learners import learners_of
from tools.precompute import Row, complete
from ttt import nn

SEEDS = range(5)
STEPS = [
    "as stated",
    "+ perfect teacher",
    "+ mask",
    "+ mover's view, both seats",
    "+ no history",
    "+ its own games (DAgger)",
    "+ soft targets",
]


@cache
def lesson() -> SimpleNamespace:
    """The notebook's own functions."""
    return learners_of("05_cnn_distill")


def sweep_jobs() -> list[Row]:
    """The 18 stated settings once each, then five seeds of each change to one 4,000-round row."""
    stated = [(4_000, 32, 7, 0.001)] + [
        (rounds, batch, limit, 0.0)
        for rounds, batch, limits in (
            (4_000, 32, (7, 8, 6, 5, 4, 3)),
            (8_000, 32, (6, 7, 8, 4, 5)),
            (40_000, 32, (6, 4, 7)),
            (40_000, 16, (6, 4)),
            (8_000, 16, (6,)),
        )
        for limit in limits
    ]
    base: Row = {"NUM_BATCHES": 4_000, "BATCH_SIZE": 32, "ROUND_LIMIT": 7, "ZERO_LIMIT": 0.0}
    changes: dict[str, list[float]] = {
        "ROUND_LIMIT": [3, 4, 5, 7],
        "ZERO_LIMIT": [0.0, 0.01, 0.1, 1.0],
        "BATCH_SIZE": [8, 32, 128],
    }
    return [{"study": "as stated", **dict(zip(base, row)), "seed": 0} for row in stated] + [
        {"study": name, **base, name: value, "seed": seed}
        for name, values in changes.items()
        for value in values
        for seed in SEEDS
    ]


def sweep_run(job: Row) -> Row:
    """The recipe as stated, graded exactly and by sampling, with inversion on and off."""
    nb = lesson()
    settings = [job[name] for name in ("NUM_BATCHES", "BATCH_SIZE", "ROUND_LIMIT", "ZERO_LIMIT")]
    network = nb.distil(*settings, seed=job["seed"])
    row: Row = {}
    for label, invert in (("O", True), ("X", True), ("X uninverted", False)):
        player = nb.as_player(network, invert)
        for how, grade in (("", nb.exact_results), (" sampled", nb.sampled_results)):
            results = grade(player, label[0])
            row |= {f"{label} {end}{how}": results[end] for end in nb.ENDINGS}
    return row


def fixed_player(step: int, seed: int) -> Callable[[list[ttt.Board]], list[int]]:
    """The recipe's 4,000 rounds of 32 games, with the fixes up to `STEPS[step]`."""
    nb = lesson()
    if step < 2:
        teacher = ttt.perfect_player if step else ttt.rule_player
        return nb.as_player(nb.distil(4_000, 32, 7, 0.0, teacher, seed))  # type: ignore[no-any-return]
    both_seats, no_history, own_games, soft = (step >= n for n in (3, 4, 5, 6))
    rng, best = np.random.default_rng(seed), cache(ttt.perfect_player)
    network = nb.small_network(rng, outputs=9)
    adam = nn.Adam(network.weights, rate=0.001)

    def encode(games: list[list[ttt.Board]]) -> tuple[Any, Any]:
        boards = [game[-1] for game in games]
        sides = np.array([1 if board.to_move == "O" else -1 for board in boards], np.float32)
        x = (
            nn.planes(boards)
            if no_history
            else nb.history_planes(games) * sides.reshape(-1, 1, 1, 1)
        )
        return x, np.array([nb.signs(board) == 0 for board in boards])

    def favourites(games: list[list[ttt.Board]]) -> list[int]:
        x, legal = encode(games)
        return list(map(int, nn.softmax(network.forward(x), legal).argmax(axis=1)))

    for n in range(4_000):
        if n % 7 == 0:
            games = [nb.new_game() for _ in range(32)]
        for index, game in enumerate(games):
            learner = "XO"[index % 2] if both_seats else "O"
            if not game[-1].is_over and game[-1].to_move != learner:
                game.append(game[-1].play(nb.pick(game[-1].moves, rng)))
        if live := [game for game in games if not game[-1].is_over]:
            moves = [nb.pick(best(game[-1]), rng) for game in live]
            targets = np.zeros((len(live), 9), np.float32)
            for row, game, move in zip(targets, live, moves):
                label = best(game[-1]) if soft else [move]
                row[label] = 1 / len(label)
            x, legal = encode(live)
            nb.train_step(network, adam, x, targets, legal)
            for game, move in zip(live, favourites(live) if own_games else moves):
                game.append(game[-1].play(move))
    return lambda game: favourites([game])


def fixes_run(job: Row) -> Row:
    """Exact results of one step of the ladder of fixes."""
    player, row = fixed_player(STEPS.index(job["step"]), job["seed"]), {}
    for seat in "XO":
        results = lesson().exact_results(player, seat)
        row[f"won as {seat}"] = results["win"]
        row[f"lost as {seat}"] = results["loss"] + results["given up"] + results["illegal"]
    return row


def held_out_run(job: Row) -> Row:
    """Train one model on four fifths of the positions, and test it on the rest."""
    nb, rng = lesson(), np.random.default_rng(job["seed"])
    train, hidden = nb.split(rng, by_class=job["hidden"] == "whole classes")
    started = time.perf_counter()
    if job["model"] == "table":
        table = {nb.boards[i]: nb.targets[i][nb.legal[i]] for i in train}
        size, epochs = sum(map(len, table.values())), 1
        right = (nb.targets[hidden] > 0).sum(axis=1) / nb.legal[hidden].sum(axis=1)
    else:
        dense = (nn.Linear(27, 100, rng), nn.ReLU(), nn.Linear(100, 90, rng), nn.ReLU())
        network = nn.Network(*dense, nn.Linear(90, 9, rng))
        network = nb.final_network(rng) if job["model"] == "CNN" else network
        size, epochs = network.size, len(nb.fit(network, train, rng, max_epochs=400))
        right = nb.is_right(network, hidden)
    seconds = time.perf_counter() - started
    return {"right on hidden": right.mean(), "size": size, "epochs": epochs, "seconds": seconds}


if __name__ == "__main__":
    here = Path(__file__).parent
    splits = [
        {"model": model, "hidden": hidden, "seed": seed}
        for model in ("CNN", "dense", "table")
        for hidden in ("random boards", "whole classes")
        for seed in SEEDS
    ]
    complete(here / "cnn_held_out.csv", held_out_run, splits)
    steps = [{"step": step, "seed": seed} for step in STEPS for seed in SEEDS]
    complete(here / "cnn_fixes.csv", fixes_run, steps)
    complete(here / "cnn_sweep.csv", sweep_run, sweep_jobs())
