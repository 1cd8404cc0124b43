"""Exercises on policy gradients."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ttt import nn
from ttt.marking import Challenge, Function, Number, Verdict, add

from .common import NO_DISCOUNT, Rng, pick, tenths
from .steps import Recorder, check_step, lookup

add(
    "7.1",
    Number(
        0.4 * -1 * (0 - 1 / 4),
        [
            (0, "The other moves change too. Their share must rise if the played one's falls."),
            (-0.3, "That is the change for the move that was played."),
            (-0.1, "The game was lost, so G = −1: the played move falls, and the others rise."),
            (0.25, "You have left out the step size."),
            (0.4 / 3, "You share out a whole step among the other three. Each gets α G (0 − π)."),
            (0.4, "You have left out the move's probability, 1/4."),
        ],
    ),
    hint="For a move b that wasn't played, the bracket is 0 − π(b). Here π(b) = 1/4, G = −1 and α = 0.4.",
)

FIRST_RETURN = (
    "Every move gets the first move's return. A move can't change the rewards that came before it."
)
FROM_THE_START = (
    "You discount from the start of the game. Each move's return counts from that move."
)


def _returns(rewards: list[int], gamma: float) -> list[float]:
    return [sum(gamma**k * r for k, r in enumerate(rewards[t:])) for t in range(len(rewards))]


add(
    "7.2",
    Function(
        _returns,
        lambda rng: {
            "rewards": [pick((0, 0, 1, -1), rng) for _ in range(pick(range(1, 6), rng))],
            "gamma": tenths(rng, 5, 10),
        },
        {
            FIRST_RETURN: lambda rs, g: _returns(rs, g)[:1] * len(rs),
            FROM_THE_START: lambda rs, g: [g**t * G for t, G in enumerate(_returns(rs, g))],
            NO_DISCOUNT: lambda rs, g: _returns(rs, 1),
            "Your returns are in reverse order. If you worked backwards, turn the list round.": lambda rs, g: (
                _returns(rs, g)[::-1]
            ),
            "You add up the rewards before each move. A return looks forward.": lambda rs, g: (
                _returns(rs[::-1], g)[::-1]
            ),
            "You discount a move's own reward. Only what follows it gets γ.": lambda rs, g: [
                g * G for G in _returns(rs, g)
            ],
            "You count only the last reward. The others count too.": lambda rs, g: _returns(
                [0] * (len(rs) - 1) + rs[-1:], g
            ),
        },
        {"there are several moves": lambda rewards, gamma: len(rewards) > 1},
    ),
    hint="Move t's return is that of `rewards[t:]`. Or work backwards: G = r + γ G.",
)

NO_SPREAD = "When every game ends alike, the spread is 0 and you divide by it. No move was better than another, so give zeros."

add(
    "7.3",
    Function(
        lambda G: (G - G.mean()) / (G.std() or 1),
        lambda rng: {
            "G": rng.choice(
                pick(([-1.0, 0, 1], [0.0, 1], [0.0], [1.0]), rng), pick(range(2, 7), rng)
            )
        },
        {
            NO_SPREAD: lambda G: (G - G.mean()) / G.std(),
            "What you add to the spread is big enough to change the answer. Add something tiny, such as 1e-8.": lambda G: (
                (G - G.mean()) / (G.std() + 1e-3)
            ),
            "You don't divide by the spread.": lambda G: G - G.mean(),
            "You don't take off the mean, so there is no baseline.": lambda G: G / (G.std() or 1),
            "When the spread is 0 you return G itself. A batch of nothing but wins has no better move: give zeros.": lambda G: (
                (G - G.mean()) / G.std() if G.std() else G
            ),
            "You divide by the variance. The spread is its square root, `G.std()`.": lambda G: (
                (G - G.mean()) / (G.var() or 1)
            ),
        },
        {"all the returns are equal": lambda G: not G.std()},
    ),
    hint="What is `G.std()` for a batch of draws? Add a tiny number to it, or test for 0.",
)

DOWNHILL = "You make good moves less likely. Adam goes downhill, so hand it minus the direction that you want."
NO_BASELINE = (
    "You weight each move by its return. Use the advantage: the return minus the critic's value."
)
NO_CRITIC = "The critic's column has no gradient, so it never learns."
CRITIC_SIGN = "Your critic moves away from the return. Its gradient is v − G."
ONLY_PLAYED = (
    "You change only the played move's score. The others move too, by minus their probabilities."
)
NO_MASK = "Your softmax includes the taken cells. Pass `legal` to it."
SUMMED = "You add up the moves' gradients. Take their mean: divide by the number of rows, `len(a)`."


def _stepped(
    actor: Callable[..., Any] = lambda played, pi, G, v: -(G - v) * (played - pi),
    critic: Callable[..., Any] = lambda G, v: v - G,
    masked: bool = True,
    count: Callable[[Any], Any] = len,
) -> Callable[..., Any]:
    def step(scores: Any, v: Any, legal: Any, a: Any, G: Any) -> Any:
        pi, played = nn.softmax(scores, legal if masked else None), np.eye(scores.shape[1])[a]
        gradient = np.column_stack([actor(played, pi, G[:, None], v[:, None]), critic(G, v)])
        return {"gradient for the outputs": gradient / count(legal)}

    return step


def _moves(rng: Rng) -> dict[str, Any]:
    count, cells = pick((1, 1, 2, 3), rng), pick((2, 3, 3), rng)
    a = rng.integers(cells, size=count)
    return {
        "scores": rng.integers(-1, 2, (count, cells)).astype(float),
        "v": rng.integers(-8, 9, count) / 10,
        "legal": (rng.random((count, cells)) < 0.7) | (np.arange(cells) == a[:, None]),
        "a": a,
        "G": rng.integers(-1, 2, count).astype(float),
    }


_STEP = Function(
    _stepped(),
    _moves,
    {
        DOWNHILL: _stepped(lambda played, pi, G, v: (G - v) * (played - pi)),
        f"{DOWNHILL} The critic's column too.": _stepped(
            lambda played, pi, G, v: (G - v) * (played - pi), lambda G, v: G - v
        ),
        NO_BASELINE: _stepped(lambda played, pi, G, v: -G * (played - pi)),
        ONLY_PLAYED: _stepped(lambda played, pi, G, v: -(G - v) * played * (1 - pi)),
        "You leave out π. The direction is 1 for the played move, minus each move's probability.": _stepped(
            lambda played, pi, G, v: -(G - v) * played
        ),
        "You don't weight the moves, so the network learns to repeat them, good or bad.": _stepped(
            lambda played, pi, G, v: pi - played
        ),
        NO_CRITIC: _stepped(critic=lambda G, v: 0 * v),
        CRITIC_SIGN: _stepped(critic=lambda G, v: G - v),
        NO_MASK: _stepped(masked=False),
        SUMMED: _stepped(count=lambda legal: 1),
        **{
            f"You divide by the number of {what}. Divide by the number of rows, `len(a)`.": _stepped(
                count=count
            )
            for what, count in {
                "cells": lambda legal: 9,
                "legal moves on each board": lambda legal: legal.sum(axis=1, keepdims=True),
            }.items()
        },
    },
    {
        "a cell is taken": lambda legal, **_: not legal.all(),
        "the batch has several moves": lambda a, **_: len(a) > 1,
    },
)


def _whole_step(answer: Any, rng: Rng) -> Verdict:
    def run(scores: Any, v: Any, legal: Any, a: Any, G: Any) -> Any:
        def widened(rows: Any) -> Any:
            """With taken cells added, up to nine, as an answer may count on nine."""
            return np.pad(rows, ((0, 0), (0, 9 - rows.shape[1])))

        network = lookup(np.column_stack([widened(scores) - 99 * ~widened(legal | True), v]))
        cells, adam = scores.shape[1], Recorder(network)
        if answer(network, adam, np.eye(len(a)), widened(legal), a, G) is ...:
            return ...
        return {"gradient for the outputs": adam.for_rows(len(a))[:, [*range(cells), 9]]}

    return check_step(_STEP, answer, run, rng)


add(
    "7.4",
    Challenge(_whole_step),
    hint="`np.eye(9)[a]` has a 1 at each played move. Multiply rows by a number each with `A[:, None] * rows`, and join the ten columns with `np.column_stack`.",
)

BOTH_WAYS = "You stop whenever the ratio is out of range. Stop only if the step would take it further out: a move that has gone the wrong way must be able to come back."
STILL_PUSHING = "You clip the ratio and go on pushing. Past the limit the objective is flat, so the weight is 0."


def _weight(stop: Callable[..., bool], size: Callable[..., float] = lambda r, A: r * A) -> Any:
    return lambda ratio, A, clip: 0 if stop(ratio, A, clip) else size(ratio, A)


def _far(ratio: float, A: float, clip: float) -> bool:
    return ratio > 1 + clip if A > 0 else ratio < 1 - clip


add(
    "7.5",
    Function(
        _weight(_far),
        lambda rng: {
            "ratio": tenths(rng, 5, 14) + 0.05,
            "A": tenths(rng),
            "clip": pick((0.1, 0.2, 0.3), rng),
        },
        {
            BOTH_WAYS: _weight(lambda r, A, c: abs(r - 1) > c),
            STILL_PUSHING: lambda r, A, c: np.clip(r, 1 - c, 1 + c) * A,
            "That is the objective itself. The weight is how fast it rises with log π: 0 where it is flat.": lambda r, A, c: (
                min(r * A, np.clip(r, 1 - c, 1 + c) * A)
            ),
            "You never clip.": lambda r, A, c: r * A,
            "You clip only good moves. A bad move's probability has a limit too, at 1 − clip.": _weight(
                lambda r, A, c: A > 0 and r > 1 + c
            ),
            "You have the sides swapped. A good move stops above 1 + clip, and a bad one below 1 − clip.": _weight(
                lambda r, A, c: _far(r, -A, c)
            ),
            "You leave out the ratio, which corrects for the move having come from the old policy.": _weight(
                _far, lambda r, A: A
            ),
        },
        {
            "the advantage is negative": lambda A, **_: A < 0,
            "the ratio is out of range": lambda ratio, clip, **_: abs(ratio - 1) > clip,
        },
    ),
    hint="There are two cases in which the weight is 0: one for a positive advantage, and one for a negative.",
)
