"""A policy's choices in every position, provided that they depend on the board alone."""

import pickle
import random
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, product
from typing import Any

import numpy as np

from ttt.game import dice
from ttt.game.agent import game_for, move_values, plays_its_values
from ttt.game.board import Board
from ttt.game.graph import Floats, graph
from ttt.game.players import random_player
from ttt.game.policy import Policy, PolicyError, choices, need_policy
from ttt.game.rules import TIC_TAC_TOE

Answers = dict[Any, dict[int, float]]  # by position
_UNSTEADY = (
    "gave two different answers, so it can't be graded exactly. Work out the move from the board "
    "alone, and keep nothing from one call to the next. Return the choices and let ttt roll the "
    "dice: board.moves, not random.choice(board.moves); or {cell: probability}."
)


def tabulate(policy: Policy, seats: str = "XO") -> Floats:
    """A policy's probability for each move of the graph. It is asked only about `seats`."""
    g = graph()
    game_for(TIC_TAC_TOE, policy)
    if policy is random_player:
        return g.uniform
    if plays_its_values(policy):
        values = move_values(policy)
        return g.spread(values == g.best(values))
    boards = [board for board in g.boards if not board.is_over and board.to_move in seats]

    def again(answers: Answers) -> Iterable[Board]:
        """Memory and dice show up as a changed answer. The openings matter most."""
        return chain(boards, boards[:10] * 50, *(_in_games(answers, s) for s in sorted(seats)))

    answers = steady_answers(need_policy(policy), boards, again)
    table = np.zeros((len(g.boards), 9))
    for board, answer in answers.items():
        row = table[g.number[board]]
        for cell, chance in answer.items():
            row[cell] = chance
    return table[g.source, g.cell]


def steady_answers(
    policy: Policy, boards: list[Any], again: Callable[[Answers], Iterable[Any]]
) -> Answers:
    """A policy's choices on each board, unless they hang on dice or on what it was asked before.

    `again` names the boards to ask about a second time.
    """
    before = {generator: pickle.dumps(dice.state(generator)) for generator in dice.dice_of(policy)}

    def ask_again(board: Board) -> None:
        if choices(policy, board) != answers[board]:
            raise PolicyError(policy, board, _UNSTEADY)

    with dice.borrowed(policy):
        try:
            answers = {b: choices(policy, b) for b in random.Random(0).sample(boards, len(boards))}
        except PolicyError:
            for board in boards:  # the earliest board that goes wrong is the easiest to follow
                choices(policy, board)
            raise
        rolled = [g for g, state in before.items() if pickle.dumps(dice.state(g)) != state]
        for board in again(answers):
            ask_again(board)
        # Loaded dice tell a policy that explores once in a billion moves from one that never does.
        for board, high in product(boards if rolled else [], (False, True)):
            for generator in rolled:
                dice.load(generator, high)
            ask_again(board)
    return answers


def _in_games(answers: Answers, seat: str) -> Iterator[Board]:
    """A seat's boards in the order that play meets them, afresh for each opening.

    It stops at the first lost game, as there is then no proof to protect.
    """
    for opening in answers[Board()] if seat == "X" else range(9):
        if seat == "X":
            yield Board()
        waiting, seen = [Board().play(opening)], set()
        while waiting:
            board = waiting.pop()
            if board.winner and board.winner != seat:
                return
            if board not in seen and not board.is_over:
                seen.add(board)
                if board.to_move == seat:
                    yield board
                waiting += map(board.play, answers[board] if board.to_move == seat else board.moves)
