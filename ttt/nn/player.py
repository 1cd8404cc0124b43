"""A network as a player, and the recipe that makes it right in every position."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from ttt.bars import progress
from ttt.game.agent import Agent
from ttt.game.board import OTHER, Board
from ttt.game.graph import graph
from ttt.game.tabulate import tabulate
from ttt.interrupts import Stopped, noted_interrupt
from ttt.nn.descent import Adam, cross_entropy, softmax
from ttt.nn.layers import Array, Conv, Linear, Network, ReLU, ValueOutput
from ttt.truth.solver import perfect_player

RATE, BATCH_SIZE, MAX_EPOCHS = 0.003, 64, 150
_VALUES_ARE = {"scores": "the network's probability for", "values": "the network's value for"}


def planes(boards: Sequence[Board]) -> Array:
    """Boards as three planes of 0s and 1s: the mover's marks, the other's, and the free cells."""
    cells = np.array([list(board.cells) for board in boards]).reshape(-1, 3, 3, 1)
    kinds = np.array([[board.to_move, OTHER[board.to_move], "."] for board in boards])
    return np.asarray(cells == kinds.reshape(-1, 1, 1, 3), dtype=np.float32)


class Player(Agent):
    """An agent that plays the legal move with a network's highest output.

    The network turns `planes` into nine `outputs`: "scores", whose softmax is the player's values,
    or "values" themselves. Training the network further doesn't change the player.
    """

    def __init__(
        self,
        network: Network,
        name: str = "network",
        record: dict[str, Any] | None = None,
        *,
        outputs: str = "scores",
    ) -> None:
        if outputs not in _VALUES_ARE:
            raise ValueError(f'outputs must be "scores" or "values", not {outputs!r}.')
        if not all(np.isfinite(array).all() for array in network.weights):
            raise ValueError(
                f"{name} has blown up: some of its weights are NaN or infinite, so it has no moves "
                "to grade. Train it again with a smaller rate."
            )
        g = graph()
        self.network, self.record = network.copy(), record or {}
        self.outputs, self.values_are = outputs, _VALUES_ARE[outputs]
        unfinished, x, legal = _all_positions()
        scores = network.copy().forward(x).astype(float)  # so that no layer keeps this large batch
        if isinstance(network.layers[-1], ValueOutput):
            scores = scores[:, :-1]
        if scores.shape != legal.shape or not np.isfinite(scores).all():
            raise ValueError("The network must give nine finite scores for each board.")
        grid = np.zeros((len(g.boards), 9))
        grid[unfinished] = softmax(scores, legal) if outputs == "scores" else scores
        super().__init__(grid[g.source, g.cell], name)

    def __repr__(self) -> str:
        return f"<agent: {self.name}, {self.network.size:,} weights>"


@cache
def _all_positions() -> tuple[Array, Array, Array]:
    """The unfinished positions' numbers, their planes, and their legal moves."""
    unfinished = np.flatnonzero(~graph().is_over)
    x = planes([graph().boards[position] for position in unfinished])
    return unfinished, x, x[..., 2].reshape(-1, 9) > 0


def cnn(*, seed: int = 0) -> Player:
    """Fit the perfect player's choices in all positions, until the favourite is always one."""
    g, rng = graph(), np.random.default_rng(seed)
    unfinished, x, legal = _all_positions()
    targets = np.zeros((len(g.boards), 9), dtype=np.float32)
    targets[g.source, g.cell] = tabulate(perfect_player)
    targets = targets[unfinished]
    network = Network(Conv(3, 32, rng), ReLU(), Conv(32, 32, rng), ReLU(), Linear(288, 9, rng))
    adam, epochs, wrong = Adam(network.weights, RATE), 0, len(x)
    with noted_interrupt() as interrupted, progress(MAX_EPOCHS, "epochs") as finished:
        while wrong and epochs < MAX_EPOCHS and not interrupted.is_set():
            for batch in np.array_split(rng.permutation(len(x)), len(x) // BATCH_SIZE):
                _, gradient = cross_entropy(network.forward(x[batch]), targets[batch], legal[batch])
                adam.step(network.backward(gradient))
            favourites = softmax(network.forward(x), legal).argmax(axis=1)
            wrong = int(np.count_nonzero(targets[np.arange(len(x)), favourites] == 0))
            epochs += 1
            finished(1)
    settings = {"teacher": "perfect_player", "rate": RATE, "batch_size": BATCH_SIZE}
    player = Player(network, "cnn", {"settings": settings, "seed": seed, "epochs": epochs})
    ending = f"Stopped after {epochs} epochs, wrong in {wrong} positions."
    if interrupted.is_set():
        raise Stopped(ending, player)
    if wrong:
        print(f"{ending} It is ready to use.")
    return player
