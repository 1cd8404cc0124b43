"""Exercises on a search that a network guides."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ttt.marking import Function, add

from .common import Rng, pick, tenths
from .lesson_8 import DRAW_AS_WIN

NOT_RESCALED = "You remove the taken cells, and don't rescale. The priors then add up to less than 1, so the search explores less as the board fills."


def _with_mask(rng: Rng) -> dict[str, Any]:
    size = pick((2, 3, 4, 9), rng)
    weights = rng.integers(1, 5, size)
    legal = (rng.random(size) < 0.5) | (np.arange(size) == rng.integers(size))
    return {"p": weights / weights.sum(), "legal": legal}


add(
    "9.1",
    Function(
        lambda p, legal: p * legal / (p * legal).sum(),
        _with_mask,
        {
            NOT_RESCALED: lambda p, legal: p * legal,
            "You don't use the mask, so taken cells keep their share.": lambda p, legal: p,
            "You make the legal moves equally likely, which throws the network's opinion away.": lambda p, legal: (
                legal / legal.sum()
            ),
            "You divide by the number of legal moves. Divide by what is left of the probability.": lambda p, legal: (
                p * legal / legal.sum()
            ),
            "You take a softmax, but `p` holds probabilities already, and not scores.": lambda p, legal: (
                np.exp(p) * legal / (np.exp(p) * legal).sum()
            ),
        },
        {"a cell is taken": lambda p, legal: not legal.all()},
    ),
    hint="What do the legal moves' probabilities add up to, and what should they?",
)

ROOT_OF_ZERO = "At a new node the children's visits add up to 0, so every bonus is 0, or next to it, and the priors have no say. Count the node's own first visit too: N is their sum plus 1."


def _choice(
    parent: Callable[[Any], float] = lambda n: np.sqrt(n.sum() + 1),
    mean: Callable[[Any, Any], Any] = lambda w, n: w / np.maximum(n, 1),
    weight: Callable[[Any], Any] = lambda p: p,
) -> Callable[..., Any]:
    return lambda priors, visits, totals, c: (
        mean(totals, visits) + c * weight(priors) * parent(visits) / (1 + visits)
    )


def _node(rng: Rng) -> dict[str, Any]:
    size = pick((2, 3, 3, 4), rng)
    visits = rng.integers(0, pick((1, 3, 9), rng), size)
    return {
        "priors": (rng.multinomial(10 - size, np.ones(size) / size) + 1) / 10,
        "visits": visits,
        "totals": visits * rng.integers(-9, 10, size) / 10,
        "c": pick((1.0, 1.4, 2.0), rng),
    }


add(
    "9.2",
    Function(
        _choice(),
        _node,
        {
            ROOT_OF_ZERO: _choice(lambda n: np.sqrt(n.sum())),
            "That mends the new node, but N should always count the node's own first visit: the children's sum plus 1.": _choice(
                lambda n: np.sqrt(max(n.sum(), 1))
            ),
            "You add the 1 outside the square root. N is the children's visits plus 1.": _choice(
                lambda n: np.sqrt(n.sum()) + 1
            ),
            "You leave out the priors, so the network has no say in what is tried.": _choice(
                weight=np.ones_like
            ),
            "You divide by 0 visits. An untried move's Q is 0.": _choice(mean=lambda w, n: w / n),
            "You use the totals. Q is a mean: the total over the visits.": _choice(
                mean=lambda w, n: w
            ),
        },
        {"no move has been tried": lambda visits, **_: not visits.any()},
    ),
    hint="What is the square root of 0? The node itself was visited once, when the network was asked about it.",
)

NO_FLIP = "The value goes up with no change of sign. What is good for the player to move at the leaf is bad for the one who moved there."


def _leaf(rng: Rng) -> dict[str, Any]:
    return {"value": tenths(rng), "length": pick(range(1, 6), rng)}


add(
    "9.3",
    Function(
        lambda value, length: [value * (-1) ** (length - i) for i in range(length)],
        _leaf,
        {
            NO_FLIP: lambda v, length: [v] * length,
            "You change the sign once, and give that to every move. The players take turns, so it changes at each step.": lambda v, length: (
                [-v] * length
            ),
            "Your last move gets the leaf's value as it is. That value is for the opponent, who is to move there.": lambda v, length: [
                -v * (-1) ** (length - i) for i in range(length)
            ],
            "You count the signs from the root. They start at the leaf, whose value you have.": lambda v, length: [
                -v * (-1) ** i for i in range(length)
            ],
            "You count the signs from the root, as if the value were the root player's.": lambda v, length: [
                v * (-1) ** i for i in range(length)
            ],
        },
        {"the path has an even number of moves": lambda value, length: length % 2 == 0},
    ),
    hint="Start at the last move, which gets minus the value, and work back towards the root.",
)


def _game(rng: Rng) -> dict[str, Any]:
    return {
        "values": [tenths(rng) for _ in range(pick(range(2, 7), rng))],
        "won": rng.random() < 0.65,
    }


def _labels(result: Callable[[int, int, bool], float], share: float = 0.5) -> Callable[..., Any]:
    return lambda values, won: [
        share * result(t, len(values), won) + (1 - share) * v for t, v in enumerate(values)
    ]


def _for_mover(t: int, moves: int, won: bool) -> float:
    return float(won * (-1) ** (moves - 1 - t))


add(
    "9.4",
    Function(
        _labels(_for_mover),
        _game,
        {
            "Every position gets the winner's result. Half of them were the loser's.": _labels(
                lambda t, moves, won: won
            ),
            "Every position gets X's result. A label is for the player to move there.": _labels(
                lambda t, moves, won: _for_mover(0, moves, won)
            ),
            "You take it that X won. The winner is whoever made the last move.": _labels(
                lambda t, moves, won: won * (-1) ** t
            ),
            "Your signs are the wrong way round. The last position's mover made the winning move.": _labels(
                lambda t, moves, won: -_for_mover(t, moves, won)
            ),
            DRAW_AS_WIN: _labels(lambda t, moves, won: _for_mover(t, moves, True)),
            "That is the result alone, as the published AlphaZero has it. Go halfway to the search's value.": _labels(
                _for_mover, 1
            ),
        },
        {
            "the game is drawn": lambda values, won: not won,
            "O moves last": lambda values, won: len(values) % 2 == 0,
        },
    ),
    hint="If the game was won, the last position's result is +1, the one before −1, and so on. Then take the mean of that and the search's value.",
)
