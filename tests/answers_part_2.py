"""As answers.py, for lessons 6 to 9."""

import math
from functools import partial
from types import SimpleNamespace

import numpy as np

from exercises import common, lesson_4, lesson_6, lesson_7, lesson_8, lesson_9, steps
from ttt import nn


def best_by_rows(q, legal):
    return [max(row[allowed], default=0) for row, allowed in zip(q, legal)]


def q_step(network, frozen, adam, x, a, r, x_after, legal, gamma, bug=""):
    source = network if bug in ("live", "stale") else frozen
    q = network.forward(x) if bug == "stale" else None
    after = source.forward(x_after)
    best = (after * legal).max(axis=1) if bug == "mask" else np.array(best_by_rows(after, legal))
    q = network.forward(x) if q is None else q
    played = np.eye(q.shape[1])[a]
    delta = r + (gamma if bug == "sign" else -gamma) * best - (q * played).sum(axis=1)
    for _ in range({"never": 0, "twice": 2}.get(bug, 1)):
        adam.step(network.backward(-played * delta[:, None] / len(a)))
    if bug == "late":
        return delta + ((q - network.forward(x)) * played).sum(axis=1)
    return {"error": -delta, "size": abs(delta), "silent": None}.get(bug, delta)


def frozen_list(changes, every, renew=True):
    totals = np.cumsum([0, *changes])
    return [totals[n // every * every * renew] for n in range(1, len(totals))]


def policy_step(network, adam, x, legal, a, G, bug=""):
    outputs = network.forward(x)
    scores, v = outputs[:, :-1], outputs[:, -1]
    weight = G if bug == "baseline" else G - v
    actor = nn.cross_entropy(scores, np.eye(9)[a], None if bug == "mask" else legal)[1]
    gradient = np.c_[actor * weight[:, None], nn.squared_error(v, G)[1]]
    adam.step(
        network.backward({"down": -1, "sum": len(a), "cells": len(a) / 9}.get(bug, 1) * gradient)
    )


def ppo_objective(ratio, A, clip):
    return min(ratio * A, np.clip(ratio, 1 - clip, 1 + clip) * A)


def tree_step(node, rng, c, bug="", top=True):
    """One simulation, by recursion. It returns the winner."""
    s, untried = node.position, [a for a in node.position.moves if a not in node.children]

    def bound(child):
        bonus = c * math.sqrt(math.log(node.visits) / child.visits)
        return child.total / child.visits + (0 if bug == "greedy" else bonus)

    if s.is_over or not (top or node.visits):
        while not s.is_over and bug != "no play-out":
            s = s.play(int(rng.choice(s.moves)))
        winner = s.winner
    else:
        if untried and not (bug == "deep" and node.children):
            new = SimpleNamespace(position=s.play(untried[-1]), children={}, visits=0, total=0)
            child = node.children[untried[-1]] = new
        else:
            child = max(node.children.values(), key=bound)
        winner = tree_step(child, rng, c, bug, False)
    loser = "O" if bug == "X's view" else node.position.to_move
    node.visits += not (bug == "root" and top and node.visits)
    node.total += (-1 if winner == loser else 1) * (bug == "draw" or winner is not None)
    return winner


def credit(winner, mark):
    return (winner == mark) - (winner not in (mark, None))


def puct(priors, visits, totals, c, first=1):
    return [
        (w / n if n else 0) + c * p * (sum(visits) + first) ** 0.5 / (n + 1)
        for p, n, w in zip(priors, visits, totals)
    ]


def labels(values, won):
    return (np.array(values) + won * np.resize([1, -1], len(values))[::-1]) / 2


RIGHT = {
    "6.1": 0.55,
    "6.2": best_by_rows,
    "6.3": frozen_list,
    "6.4": q_step,
    "6.5": 0.5,
    "6.6": lambda q, frozen, legal: [
        max(zip(mine[ok], its[ok]), default=(0, 0))[1] for mine, its, ok in zip(q, frozen, legal)
    ],
    "7.1": 0.1,
    "7.2": lambda rs, g: [np.polyval(rs[t:][::-1], g) for t in range(len(rs))],
    "7.3": lambda G: np.nan_to_num((G - np.mean(G)) / np.std(G)),
    "7.4": policy_step,
    "7.5": lambda r, A, c: (ppo_objective(r * np.exp(1e-6), A, c) - ppo_objective(r, A, c)) / 1e-6,
    "8.1": 1.25,
    "8.2": lambda path, winner: tuple(-credit(winner, s.to_move) for s in path),
    "8.3": tree_step,
    "8.4": lambda visits, means: sorted(visits, key=visits.get)[-1],
    "9.1": lambda p, legal: nn.softmax(np.log(p), legal),
    "9.2": puct,
    "9.3": lambda value, length: np.resize([-value, value], length)[::-1],
    "9.4": labels,
}
WRONG = [
    ("6.1", 0.19, "table's step"),
    ("6.2", lambda q, legal: np.where(legal, q, 0).max(axis=1), lesson_6.TIMES_MASK),
    ("6.2", lambda q, legal: q.max(1), lesson_6.NO_MASK),
    ("6.2", lambda q, legal: np.where(legal, q, -np.inf).max(1), lesson_6.ENDLESS),
    ("6.3", partial(frozen_list, renew=False), lesson_6.NEVER_RENEWED),
    ("6.3", lambda changes, every: np.cumsum(changes), lesson_6.ALIAS),
    ("6.4", partial(q_step, bug="live"), lesson_6.LIVE_TARGET),
    ("6.4", partial(q_step, bug="stale"), steps.STALE),
    ("6.4", partial(q_step, bug="mask"), lesson_6.TIMES_MASK),
    ("6.4", partial(q_step, bug="sign"), lesson_4.NO_SIGN),
    ("6.4", partial(q_step, bug="never"), steps.NO_STEP),
    ("6.4", partial(q_step, bug="twice"), steps.MANY_STEPS),
    ("6.4", partial(q_step, bug="error"), lesson_6.ERROR_SIGN),
    ("6.4", partial(q_step, bug="late"), lesson_6.TOO_LATE),
    ("6.4", partial(q_step, bug="size"), "Keep its sign"),
    ("6.4", partial(q_step, bug="silent"), "you return nothing"),
    ("6.5", 1, "2γw"),
    ("6.6", lambda q, frozen, legal: best_by_rows(frozen, legal), "plain DQN"),
    ("7.1", 0, "other moves change too"),
    ("7.2", lambda rs, g: [np.polyval(rs[::-1], g)] * len(rs), lesson_7.FIRST_RETURN),
    ("7.2", lambda rs, g: np.cumsum(rs[::-1])[::-1], common.NO_DISCOUNT),
    ("7.3", lambda G: (G - np.mean(G)) / np.std(G), lesson_7.NO_SPREAD),
    ("7.3", lambda G: (G - np.mean(G)) / (np.std(G) + 0.001), "something tiny"),
    ("7.4", partial(policy_step, bug="cells"), "number of cells"),
    ("7.4", partial(policy_step, bug="down"), lesson_7.DOWNHILL),
    ("7.4", partial(policy_step, bug="baseline"), lesson_7.NO_BASELINE),
    ("7.4", partial(policy_step, bug="mask"), lesson_7.NO_MASK),
    ("7.4", partial(policy_step, bug="sum"), lesson_7.SUMMED),
    ("7.5", ppo_objective, "objective itself"),
    ("7.5", lambda r, A, c: r * A * (1 - c < r < 1 + c), lesson_7.BOTH_WAYS),
    ("8.1", 0.92, "first arm"),
    ("8.2", lambda path, winner: [credit(winner, "X")] * len(path), lesson_8.X_VIEW),
    ("8.2", lambda path, w: [credit(w, path[0].to_move)] * len(path), lesson_8.ROOT_VIEW),
    ("8.2", lambda path, winner: [credit(winner, s.to_move) for s in path], lesson_8.MOVER_VIEW),
    ("8.3", partial(tree_step, bug="X's view"), lesson_8.ONE_VIEW),
    ("8.3", partial(tree_step, bug="draw"), lesson_8.DRAW_AS_WIN),
    ("8.3", partial(tree_step, bug="deep"), lesson_8.TOO_DEEP),
    ("8.3", partial(tree_step, bug="root"), lesson_8.ONE_PATH),
    ("8.3", partial(tree_step, bug="greedy"), "highest upper bound"),
    ("8.3", partial(tree_step, bug="no play-out"), "Play the game out"),
    ("8.3", lambda root, rng, c: None, lesson_8.NOTHING),
    ("8.4", lambda visits, means: int(np.argmax(list(visits.values()))), "place in the list"),
    ("8.4", lambda visits, means: max(means, key=means.get), lesson_8.BY_MEAN),
    ("9.1", lambda p, legal: np.where(legal, p, 0), lesson_9.NOT_RESCALED),
    ("9.2", partial(puct, first=0), lesson_9.ROOT_OF_ZERO),
    ("9.3", lambda value, length: np.full(length, value), lesson_9.NO_FLIP),
    ("9.4", lambda values, won: labels(values, True), lesson_8.DRAW_AS_WIN),
]
