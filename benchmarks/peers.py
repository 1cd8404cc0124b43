"""The library's speed, as ratios to OpenSpiel, PyTorch and NumPy."""

import os
import statistics
import subprocess
import sys
import timeit
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

import ttt
from tools.learners import learners_of
from ttt import nn

Rows = Iterator[tuple[str, str]]


def seconds(*works: Callable[[], object], repeats: int = 9) -> list[float]:
    """Each work's median time, once warm. They take turns, so that a slow spell hits them all."""
    rounds = [[timeit.timeit(work, number=1) for work in works] for _ in range(repeats + 1)]
    return [statistics.median(times) for times in zip(*rounds[1:])]


def library() -> Rows:
    """Learners and report cards against OpenSpiel; import time against NumPy; scaling."""
    import pyspiel
    from open_spiel.python import rl_environment
    from open_spiel.python.algorithms.tabular_qlearner import QLearner

    env, learners = rl_environment.Environment("tic_tac_toe"), [QLearner(n, 9) for n in (0, 1)]

    def peer_games() -> None:
        for _ in range(1000):
            step = env.reset()
            while not step.last():
                step = env.step([learners[step.observations["current_player"]].step(step).action])
            for learner in learners:
                learner.step(step)

    methods = (ttt.TD, ttt.Sarsa, ttt.QLearning, ttt.MonteCarlo, ttt.SharedQ)
    theirs, *times = seconds(peer_games, *(partial(ttt.train, m(), 10**6) for m in methods))
    peer = 1000 / theirs
    yield "OpenSpiel Q-learner, self-play", f"{peer:,.0f} games/s"
    for method, took in zip(methods, times):
        rate = 10**6 / took
        yield f"{method.__name__}, self-play", f"{rate:,.0f} games/s, {rate / peer:,.0f} times"

    one, many = seconds(*(partial(ttt.experiment, {"": "sarsa"}, 10**6, seeds=n) for n in (1, 8)))
    yield f"8 seeds on {os.cpu_count()} cores", f"{8 * one / many:.1f} times one core's rate"

    plain = learners_of("03_sarsa").learn
    one, many = seconds(
        lambda: [ttt.report(ttt.train(plain, 20_000, seed=seed)) for seed in range(10)],
        lambda: ttt.experiment({"": plain}, 20_000, seeds=10),
        repeats=3,
    )
    yield "10 seeds of lesson 3's Python learner", f"{one / many:.1f} times one core's rate"

    game = pyspiel.load_game("tic_tac_toe")
    uniform = pyspiel.UniformRandomPolicy(game)
    policies = {"a table": ttt.load("td"), "a one-line policy": lambda board: board.moves}
    peer, *times = seconds(
        lambda: pyspiel.TabularBestResponseMDP(game, uniform).compute_best_responses(),
        *(partial(ttt.report, policy) for policy in policies.values()),
    )
    yield "OpenSpiel best response, both seats", f"{peer * 1000:.0f} ms"
    for name, ours in zip(policies, times):
        yield f"report card of {name}", f"{ours * 1000:.2f} ms, {peer / ours:,.0f} times"

    theirs, ours = (_import_seconds(name) for name in ("numpy", "ttt"))
    yield "import ttt", f"{ours * 1000:.0f} ms, {ours / theirs:.2f} times import numpy"

    works, peaks = [partial(ttt.train, ttt.Sarsa(), games) for games in (10**6, 10**7)], []
    for work in works:
        tracemalloc.start()
        work()
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    short, long = seconds(*works, repeats=5)
    time_ratio, memory_ratio = long / short, peaks[1] / peaks[0]
    yield "ten times the games", f"{time_ratio:.1f} times the time, {memory_ratio:.2f} the memory"


def _import_seconds(name: str) -> float:
    script = f"import time; t = time.perf_counter(); import {name}; print(time.perf_counter() - t)"
    env = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
    runs = (subprocess.check_output([sys.executable, "-c", script], env=env) for _ in range(9))
    return statistics.median(map(float, runs))


def network() -> Rows:
    """Training steps of the shipped network at batch 64, against PyTorch."""
    yield 'ttt.train("cnn")', f"{seconds(lambda: ttt.train('cnn'), repeats=1)[0]:.1f} s"
    import torch

    torch.set_num_threads(1)
    x = nn.planes([board for board in ttt.positions() if not board.is_over][:64])
    legal = x[..., 2].reshape(-1, 9) > 0
    targets = (legal / legal.sum(axis=1, keepdims=True)).astype(np.float32)
    ours = ttt.load("cnn").network
    adam = nn.Adam(ours.weights)

    def our_steps() -> None:
        for _ in range(300):
            adam.step(ours.backward(nn.cross_entropy(ours.forward(x), targets, legal)[1]))

    layers = torch.nn
    theirs = layers.Sequential(
        *(layers.Conv2d(3, 32, 3, padding=1), layers.ReLU()),
        *(layers.Conv2d(32, 32, 3, padding=1), layers.ReLU()),
        *(layers.Flatten(), layers.Linear(288, 9)),
    )
    optimiser = torch.optim.Adam(theirs.parameters())
    inputs, labels, taken = map(torch.tensor, (x.transpose(0, 3, 1, 2).copy(), targets, ~legal))

    def their_steps() -> None:
        for _ in range(300):
            optimiser.zero_grad()
            layers.functional.cross_entropy(
                theirs(inputs).masked_fill(taken, -1e9), labels
            ).backward()
            optimiser.step()

    peer, rate = (300 / took for took in seconds(their_steps, our_steps))
    yield "PyTorch training step", f"{peer:,.0f} a second"
    yield "our training step", f"{rate:,.0f} a second, {rate / peer:.2f} times"
