"""Rebuild lesson 7's files: ppo.npz, ppo_entropy.csv, ppo_steps.csv and ppo_tuned.csv.

Usage: python data/policy_gradients.py

Runs that are already in a file are skipped. Delete a file to recompute it.
"""

import inspect
from functools import partial
from pathlib import Path

import ttt
from tools.learners import learners_of
from tools.precompute import Row, complete, graded

SEEDS = range(10)
lesson = learners_of("07_policy_gradient")
BETA = inspect.signature(lesson.ppo_steps).parameters["beta"].default
STEPS = {
    "one step": partial(lesson.one_step, beta=BETA),
    "PPO": lesson.ppo_steps,
    "PPO with no clip": partial(lesson.ppo_steps, clip=float("inf")),
    "ten passes": partial(lesson.ppo_steps, passes=10),
    "ten passes with no clip": partial(lesson.ppo_steps, passes=10, clip=float("inf")),
}
GAMES = {"one step": (10_000, 20_000, 40_000, 80_000, 160_000), "PPO": (10_000, 20_000, 40_000)}


def entropy_run(job: Row) -> Row:
    """One step a batch, with the job's bonus."""
    step = partial(lesson.one_step, beta=job["beta"])
    agent = lesson.actor_critic(job["games"], job["seed"], step)
    return graded(agent) | {"boards met": lesson.boards_met(agent)}


def steps_run(job: Row) -> Row:
    """The job's way of learning from a batch."""
    return graded(lesson.actor_critic(job["games"], job["seed"], STEPS[job["method"]]))


def tuned_run(job: Row) -> Row:
    """Lesson 5's network, improved by reward."""
    return graded(lesson.fine_tune(job["games"], job["seed"]))


def jobs(name: str, value: object, counts: tuple[int, ...]) -> list[Row]:
    """Every seed of one setting, for each number of games."""
    return [{name: value, "games": games, "seed": seed} for games in counts for seed in SEEDS]


if __name__ == "__main__":
    here = Path(__file__).parent
    if not (here / "ppo.npz").exists():
        ttt.save(lesson.ppo(), here / "ppo.npz")
    for method in STEPS:
        counts = GAMES.get(method, (10_000,))
        complete(here / "ppo_steps.csv", steps_run, jobs("method", method, counts))
    for beta in (0, 0.03, 0.1, BETA, 1, 3):
        complete(
            here / "ppo_entropy.csv", entropy_run, jobs("beta", beta, (0, 2_500, 10_000, 40_000))
        )
    tuned = jobs("method", "lesson 5's network, then PPO", (0, 2_500, 10_000, 20_000))
    complete(here / "ppo_tuned.csv", tuned_run, tuned)
