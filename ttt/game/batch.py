"""Many games side by side, as arrays, so that one forward pass chooses a move in each."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ttt.game.board import LINES
from ttt.game.settings import need_count

Array = NDArray[Any]

_LINES = np.array(LINES)


class Batch:
    """`count` empty boards. Like a Board, a batch never changes: `play` returns a new one.

    `batch[rows]` is a batch of some of its games.
    """

    def __init__(self, count: int) -> None:
        self._marks = np.zeros((need_count("count", count), 9), np.int8)  # 1 is the mover's

    def _with(self, marks: Array) -> "Batch":
        batch = Batch(0)
        batch._marks = marks
        return batch

    @cached_property
    def planes(self) -> Array:
        """The boards as `nn.planes` gives them."""
        return np.asarray(self._marks.reshape(-1, 3, 3, 1) == (1, -1, 0), np.float32)

    @cached_property
    def won(self) -> Array:
        """For each game, did the latest move win it?"""
        return np.asarray((self._marks[:, _LINES] == -1).all(axis=2).any(axis=1))

    @cached_property
    def legal(self) -> Array:
        """For each game, a row that is True at its legal moves. A finished game has none."""
        return np.asarray((self._marks == 0) & ~self.won[:, None])

    @cached_property
    def is_over(self) -> Array:
        """For each game, has it ended?"""
        return np.asarray(~self.legal.any(axis=1))

    def play(self, moves: Any) -> "Batch":
        """The batch after one move in each game."""
        moves, games = np.asarray(moves), np.arange(len(self))
        if moves.shape != games.shape or moves.dtype.kind not in "iu":
            raise ValueError(f"Give one cell for each of the {len(self)} games, not {moves!r:.60}.")
        allowed = self.legal[games, moves.clip(0, 8)] & (moves == moves.clip(0, 8))
        if not allowed.all():
            game = allowed.argmin()
            raise ValueError(
                f"Cell {moves[game]} can't be played in game {game}. Choose where batch.legal is "
                "True, and take finished games out first: batch[~batch.is_over]."
            )
        marks = -self._marks
        marks[games, moves] = -1
        return self._with(marks)

    def __getitem__(self, rows: Any) -> "Batch":
        return self._with(np.atleast_2d(self._marks[rows]))

    def __len__(self) -> int:
        return len(self._marks)

    def __repr__(self) -> str:
        return f"<batch of {len(self):,} games>"


def sample(chances: Array, rng: np.random.Generator) -> Array:
    """For each row of chances, one column drawn in proportion to them. A mask draws evenly."""
    running = np.cumsum(chances, axis=1, dtype=float)
    if not (running[:, -1] > 0).all():
        raise ValueError(
            "A row has no chance above 0, or holds NaN. Take finished games out first; "
            "and if the network's scores have blown up, train it with a smaller rate."
        )
    return np.asarray((running > running[:, -1:] * rng.random((len(running), 1))).argmax(axis=1))
