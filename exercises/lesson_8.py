"""Exercises on tree search."""

import math
from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise
from types import SimpleNamespace
from typing import Any

from ttt import Board
from ttt.marking import Challenge, Function, Number, Verdict, add

from .common import NOT_A_FUNCTION, Rng, boards_of, not_yet, paid, pick, random_game

add(
    "8.1",
    Number(
        0.3 + 1.4 * math.sqrt(math.log(100) / 10),
        [
            (0.6 + 1.4 * math.sqrt(math.log(100) / 90), "That is the first arm's bound."),
            (1.4 * math.sqrt(math.log(100) / 10), "That is the bonus alone. Add the arm's mean."),
            (
                0.3 + 1.4 * math.sqrt(2 / 10),
                "You use the logarithm to base 10. It is the natural one, `math.log`.",
            ),
            (0.3 + 1.4 * math.sqrt(math.log(10) / 10), "t counts the pulls of all the arms: 100."),
            (0.3 + 1.4 * math.log(100) / 10, "You have left out the square root."),
            (0.3 + math.sqrt(math.log(100) / 10), "You have left out c."),
        ],
        tolerance=0.006,
    ),
    hint="t = 100 and N(a) = 10. `math.log` is the natural logarithm.",
)

X_VIEW = "Every node gets X's result, so the search would choose O's moves to help X."
ROOT_VIEW = "Every node gets the result of the player to move at the root, so the search would count on its opponent's help."
DRAW_AS_WIN = "You back up a draw as somebody's win. It is worth 0 to both."
MOVER_VIEW = (
    "You credit the player who is to move. A node's total is for the player who moved into it."
)


def _credits(view: Callable[[list[Board], Board], str]) -> Callable[..., list[int]]:
    return lambda path, winner: [{view(path, s): 1, None: 0}.get(winner, -1) for s in path]


def _mover_into(path: list[Board], s: Board) -> str:
    return "O" if s.to_move == "X" else "X"


def _path(rng: Rng) -> dict[str, Any]:
    boards = boards_of(random_game(rng))
    start = pick(range(1, len(boards) - 1), rng)
    return {"path": boards[start : start + pick((2, 2, 3, 4), rng)], "winner": boards[-1].winner}


add(
    "8.2",
    Function(
        _credits(_mover_into),
        _path,
        {
            X_VIEW: _credits(lambda path, s: "X"),
            ROOT_VIEW: _credits(lambda path, s: path[0].to_move),
            "Every node gets the last node's result. The sign must change at each step up.": _credits(
                lambda path, s: _mover_into(path, path[-1])
            ),
            MOVER_VIEW: _credits(lambda path, s: s.to_move),
            DRAW_AS_WIN: lambda path, winner: [-1 if winner == s.to_move else 1 for s in path],
            "You back up a draw as a loss for both. It is worth 0.": lambda path, winner: [
                1 if winner == _mover_into(path, s) else -1 for s in path
            ],
            "You count only wins. A loss is worth −1, or the search couldn't tell it from a draw.": lambda path, winner: [
                winner == _mover_into(path, s) for s in path
            ],
        },
        {
            "the game is drawn": lambda path, winner: winner is None,
            "O wins": lambda path, winner: winner == "O",
        },
    ),
    hint="The player who moved into a position is the one who isn't `position.to_move`.",
)

Line = tuple[int, ...]
Tree = dict[Line, tuple[Any, int, float]]  # by the moves to a node: its position, visits and total
ONE_PATH = "Each node on one path, from the root to the new node, should gain exactly one visit, and no other node any."
ONE_NODE = "A simulation adds exactly one node, for an untried move, unless its path ends at a finished game. Keep selecting, in a loop, until you get to one or the other."
TOO_DEEP = "You go on down from a node that still has an untried move. Stop there, and expand."
ONE_VIEW = "Every node on the path gets the same result, so both players would help one of them. The sign must change at each step."
NOTHING = "Nothing in the tree changed. Even a path that ends at a finished game is backed up: it just has nothing to expand."
REPLACED = "You put a new node in the place of one that was there. Go on down until a node has an untried move, and expand only such a move."
NO_PLAY_OUT = "A new node only ever gets 0, unless its game is over. Play the game out from there."


def _flatten(node: Any, line: Line = ()) -> Iterator[tuple[Line, tuple[Any, int, float]]]:
    yield line, (node.position, node.visits, node.total)
    for move, child in node.children.items():
        yield from _flatten(child, (*line, move))


@cache
def _endings(s: Board) -> frozenset[Board]:
    return (
        frozenset([s]) if s.is_over else frozenset().union(*(_endings(s.play(a)) for a in s.moves))
    )


def _bad_choice(before: Tree, line: Line, move: int, c: float) -> str:
    s, visits, _ = before[line]
    if any((*line, a) not in before for a in s.moves):
        return TOO_DEEP

    stats = {a: before[(*line, a)][1:] for a in s.moves}
    bounds = {a: w / n + c * math.sqrt(math.log(visits) / n) for a, (n, w) in stats.items()}
    if bounds[move] > max(bounds.values()) - 1e-9:
        return ""
    shown = ", ".join(f"{a}: {bound:.2f}" for a, bound in bounds.items())
    return (
        f"At {s!r} you select {move}, which doesn't have the highest upper bound. They are {shown}."
    )


def _fault(before: Tree, after: Tree, c: float) -> str:
    """What is wrong with the simulation that turned one tree into the other, if anything."""
    blank, new = (None, 0, 0.0), [line for line in after if line not in before]
    gains = {line: after[line][1] - before.get(line, blank)[1] for line in after}
    leaf = max([*new, *(line for line in gains if gains[line])], key=len, default=())
    path = [leaf[:depth] for depth in range(len(leaf) + 1)]
    if not before.keys() <= after.keys() or min(gains.values()) < 0:
        return REPLACED
    if not new and not any(gains.values()):
        return NOTHING
    if len(new) > 1 or not (new or after[leaf][0].is_over):
        return ONE_NODE
    if new and after[leaf][0] != before[leaf[:-1]][0].play(leaf[-1]):
        return "The new child's position isn't the one that its move leads to."
    if gains != {line: int(line in path) for line in after}:
        return ONE_PATH
    for line in path[1:]:
        if line in before and (why := _bad_choice(before, line[:-1], line[-1], c)):
            return why
    credits = [after[line][2] - before.get(line, blank)[2] for line in path]
    s = after[leaf][0]
    possible = {paid(end, _mover_into([], s)) for end in _endings(s)}
    if any(credits) and possible == {0}:
        return f"{DRAW_AS_WIN} (`play_out` gives a position: its `.winner` is None for a draw.)"
    if any(credits) and len(set(credits)) == 1:
        return ONE_VIEW
    if any(a != -b for a, b in pairwise(credits)):
        return f"Along the path, the totals changed by {credits}. They should be one result, with a change of sign at each step."
    if credits[-1] in possible:
        return ""
    if credits[-1] == 0 and not s.is_over:
        return "You give the new node 0, though no game from there is a draw. Play the game out, and use its winner."
    return (
        f"At {s!r} you add {credits[-1]:+g}, which no game from there can give the player who moved into it. "
        "Is the sign the wrong way round? Do you play out from this new node, and not from its parent?"
    )


def _whole_simulation(answer: Any, rng: Rng) -> Verdict:
    if not callable(answer):
        return NOT_A_FUNCTION
    played_out = False
    drawn = Board("XOX/XOO/OX.")  # first, as a mistake about draws can't be told apart elsewhere
    for start in [drawn, *(boards_of(random_game(rng))[pick((3, 4), rng)] for _ in range(12))]:
        c = pick((0.7, 1.4, 3.0), rng)
        root = SimpleNamespace(position=start, children={}, visits=0, total=0)
        for n in range(1, 61):
            before = dict(_flatten(root))
            try:
                if answer(root, rng, c) is ...:
                    return Verdict("not attempted yet")
                after = dict(_flatten(root))
            except Exception as error:
                return Verdict.of_error(error)
            if why := _fault(before, after, c):
                return Verdict(
                    "not yet", f"Simulation {n} from this board, with c = {c}.", why, start
                )
            played_out |= any(
                w and not s.is_over for line, (s, _, w) in after.items() if line not in before
            )
    return Verdict("passed") if played_out else not_yet(NO_PLAY_OUT)


add(
    "8.3",
    Challenge(_whole_simulation),
    hint="Keep a list `path`, which starts as `[root]`. Go down while the node has children, and as many of them as it has moves. `Node(node.position.play(a))` is the new child.",
)

BY_BOUND = "You choose by the upper bound. Its bonus is for finding things out, and the real move finds out nothing: it favours the moves that you know least."
BY_MEAN = "You choose the best mean. A move with a few lucky play-outs can have that. The visits are steadier."


def _children(rng: Rng) -> dict[str, Any]:
    cells = sorted(rng.permutation(9)[: pick((2, 2, 3, 4), rng)].tolist())
    visits = rng.permutation([2, 5, 10, 20, 40, 90]).tolist()
    # As in a real search, a much visited move has a fair mean, and only a rare one is far from it.
    means = [round(0.4 + rng.uniform(-1, 0.8) / math.sqrt(n), 2) for n in visits]
    return {"visits": dict(zip(cells, visits)), "means": dict(zip(cells, means))}


add(
    "8.4",
    Function(
        lambda visits, means: max(visits, key=visits.get),
        _children,
        {
            BY_BOUND: lambda n, q: max(
                n, key=lambda a: q[a] + 1.4 * math.sqrt(math.log(sum(n.values())) / n[a])
            ),
            BY_MEAN: lambda n, q: max(q, key=q.get),
            "You return the move's place in the list. Return the move itself: the key.": lambda n, q: (
                list(n.values()).index(max(n.values()))
            ),
            "You return the number of visits. Return the move.": lambda n, q: max(n.values()),
            "You return the highest cell. Compare the visits, with `key=`.": lambda n, q: max(n),
        },
    ),
    hint="Where did the search spend its time?",
)
