"""Train several learners from many seeds, on every core, and grade each agent."""

import signal
import sys
from collections.abc import Callable, Generator, Iterable, Mapping
from functools import cache
from io import BytesIO
from pickle import loads as unpack  # only ever of what `_pack` has just made
from threading import Event
from typing import Any

import cloudpickle
import joblib
import pandas as pd

from ttt.bars import progress
from ttt.game.dice import borrowed
from ttt.game.policy import Policy
from ttt.game.settings import need_count
from ttt.training import Learner, learned, need_learner
from ttt.truth.card import report

Graded = list[tuple[dict[str, Any], Any]]  # for each checkpoint of a run: its card and its agent
Runs = Generator[Graded, None, None]


def experiment(
    methods: Mapping[Any, Learner | str],
    games: int | Iterable[int],
    *,
    seeds: int = 20,
    measure: Callable[[Any], Mapping[str, Any]] | None = None,
) -> pd.DataFrame:
    """Train each of {label: learner} from many seeds, and grade it after each number of `games`.

    A row holds method, seed, games, and the report card: x_win, x_draw, x_loss, o_win, o_draw,
    o_loss, unbeatable and blunders. `measure(agent)` may return a dict of further columns.
    """
    if not isinstance(methods, Mapping) or not methods:
        raise TypeError('Give each method a label: ttt.experiment({"TD": ttt.TD()}, games=1000).')
    counts = games if isinstance(games, Iterable) else [games]
    checkpoints = sorted({need_count("games", count) for count in counts})
    if not checkpoints:
        raise ValueError("games is empty. Give a number of games, or a list of them.")
    learners = [need_learner(method) for method in methods.values()]
    seeds, rows = need_count("seeds", seeds, 1), []
    with progress(len(learners) * seeds, "runs") as finished:
        for label, learner in zip(methods, learners):
            stop = Event()
            if hasattr(learner, "in_stages") and (run := learner.in_stages(checkpoints, stop)):
                runs = _in_threads(run, seeds, stop)
            else:
                runs = _in_processes(learner, checkpoints, seeds, keep=measure is not None)
            try:
                for seed, graded in enumerate(runs):
                    for count, (card, agent) in zip(checkpoints, graded):
                        row = {"method": label, "seed": seed, "games": count, **card}
                        if measure:  # here and in order, so that its own dice fall the same way
                            with borrowed(seed=seed):
                                row |= measure(agent)
                        rows.append(row)
                    finished(1)
            except BaseException as error:
                runs.throw(error)  # the workers stop, and joblib has nothing to warn about
    return pd.DataFrame(rows)


def _in_threads(run: Callable[[int], list[Policy]], seeds: int, stop: Event) -> Runs:
    """Compiled code lets threads run side by side, and one run passes every checkpoint."""

    def graded(seed: int) -> Graded:
        return [(_card(agent), agent) for agent in run(seed)]

    # Never one thread, which joblib takes to mean this one: an interrupt could then hit numba.
    pool = joblib.Parallel(max(joblib.cpu_count(), 2), "threading", return_as="generator")
    try:
        yield from pool(map(joblib.delayed(graded), range(seeds)))
    finally:
        stop.set()


def _in_processes(learner: Learner, checkpoints: list[int], seeds: int, keep: bool) -> Runs:
    """Each run gets a fresh copy of the learner, so that none depends on another."""
    packed = _pack(learner)
    jobs = (joblib.delayed(_attempt)(packed, checkpoints, seed, keep) for seed in range(seeds))
    # A notebook's interrupt goes to the workers too. It is for us to stop them.
    deaf = {"initializer": signal.signal, "initargs": (signal.SIGINT, signal.SIG_IGN)}
    pool = joblib.Parallel(joblib.cpu_count(), "loky", return_as="generator", batch_size=1, **deaf)
    results = pool(jobs)
    try:
        for seed, result in enumerate(results):
            # What failed there runs again here, where a traceback can show the notebook's line.
            yield unpack(result) if result else _graded(lambda: learner, checkpoints, seed)
    except BaseException as error:
        results.throw(error)


def _attempt(packed: bytes | None, checkpoints: list[int], seed: int, keep: bool) -> bytes | None:
    try:
        graded = _graded(lambda: unpack(packed or b""), checkpoints, seed)
    except Exception:
        return None
    return _pack([(card, agent if keep else None) for card, agent in graded])


def _graded(fresh: Callable[[], Learner], checkpoints: list[int], seed: int) -> Graded:
    agents = [learned(fresh(), games, seed) for games in checkpoints]
    return [(_card(agent), agent) for agent in agents]


def _card(agent: Policy) -> dict[str, Any]:
    card = report(agent)
    shares = {
        f"{mark.lower()}_{result}": getattr(seat, result)
        for mark, seat in card.seats.items()
        for result in ("win", "draw", "loss")
    }
    return shares | {"unbeatable": card.unbeatable, "blunders": card.blunders}


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Sends a notebook's function to another process, with all that it uses."""

    def reducer_override(self, thing: Any) -> Any:
        """The lessons use @cache, and such a function is sent by name: no other process has it."""
        if isinstance(thing, type(cache(len))):
            home = None if thing.__module__ == "__main__" else sys.modules.get(thing.__module__)
            if getattr(home, getattr(thing, "__qualname__", ""), None) is not thing:
                return cache, (thing.__wrapped__,)
        return super().reducer_override(thing)


def _pack(thing: object) -> bytes | None:
    """A thing as bytes; or None if it holds what can't be sent, such as an open file."""
    file = BytesIO()
    try:
        _Pickler(file).dump(thing)
    except Exception:
        return None
    return file.getvalue()
