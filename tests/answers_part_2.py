"""As answers.py, for lessons 6 to 9."""

from functools import partial

import numpy as np

from exercises import common, lesson_4, lesson_6, lesson_7, steps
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
    return -delta if bug == "error" else delta


def frozen_list(changes, every, renew=True):
    totals = np.cumsum([0, *changes])
    return [totals[n // every * every * renew] for n in range(1, len(totals))]


def policy_step(network, adam, x, legal, a, G, bug=""):
    outputs = network.forward(x)
    scores, v = outputs[:, :-1], outputs[:, -1]
    weight = G if bug == "baseline" else G - v
    actor = nn.cross_entropy(scores, np.eye(9)[a], None if bug == "mask" else legal)[1]
    gradient = np.c_[actor * weight[:, None], nn.squared_error(v, G)[1]]
    adam.step(network.backward({"down": -1, "sum": len(a)}.get(bug, 1) * gradient))


def ppo_objective(ratio, A, clip):
    return min(ratio * A, np.clip(ratio, 1 - clip, 1 + clip) * A)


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
    ("6.5", 1, "2γw"),
    ("6.6", lambda q, frozen, legal: best_by_rows(frozen, legal), "plain DQN"),
    ("7.1", 0, "other moves change too"),
    ("7.2", lambda rs, g: [np.polyval(rs[::-1], g)] * len(rs), lesson_7.FIRST_RETURN),
    ("7.2", lambda rs, g: np.cumsum(rs[::-1])[::-1], common.NO_DISCOUNT),
    ("7.3", lambda G: (G - np.mean(G)) / np.std(G), lesson_7.NO_SPREAD),
    ("7.4", partial(policy_step, bug="down"), lesson_7.DOWNHILL),
    ("7.4", partial(policy_step, bug="baseline"), lesson_7.NO_BASELINE),
    ("7.4", partial(policy_step, bug="mask"), lesson_7.NO_MASK),
    ("7.4", partial(policy_step, bug="sum"), lesson_7.SUMMED),
    ("7.5", ppo_objective, "objective itself"),
    ("7.5", lambda r, A, c: r * A * (1 - c < r < 1 + c), lesson_7.BOTH_WAYS),
]
