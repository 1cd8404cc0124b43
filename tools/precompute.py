"""Run many jobs on every core, and keep their results in a CSV file."""

from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import pandas as pd
from tqdm import tqdm

import ttt
from ttt.files.writing import write_whole

Row = dict[str, Any]


def complete(path: Path, run: Callable[[Row], Row | list[Row]], jobs: list[Row]) -> None:
    """Add to a CSV file the row, or rows, of each job that it lacks. Each is saved at once."""
    rows: list[Any] = pd.read_csv(path).to_dict("records") if path.exists() else []
    todo = [job for job in jobs if not any(job.items() <= row.items() for row in rows)]
    pool = ProcessPoolExecutor(mp_context=get_context("spawn"))
    try:
        for job, result in zip(tqdm(todo, desc=path.name, unit="run"), pool.map(run, todo)):
            rows += [job | row for row in (result if isinstance(result, list) else [result])]
            write_whole(path, pd.DataFrame(rows).round(5).to_csv(index=False).encode())
    finally:
        pool.shutdown(cancel_futures=True)


def graded(policy: Any, game: ttt.Game | None = None) -> Row:
    """The columns of a report card that the lessons draw."""
    card = ttt.report(policy, game=game)
    x, o = card.seats.values()
    shares = {"x_win": x.win, "x_loss": x.loss, "o_win": o.win, "o_loss": o.loss}
    return shares | {"unbeatable": card.unbeatable, "blunders": card.blunders}
