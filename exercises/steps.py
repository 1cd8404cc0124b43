"""Check a network's whole update step, on a stand-in whose outputs a student can read."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ttt import nn
from ttt.marking import Function, Verdict

from .common import NOT_A_FUNCTION, Rng, not_yet

NO_STEP = "You never call `adam.step`, so the network learns nothing."
MANY_STEPS = "You call `adam.step` more than once. Take one step, for the whole batch."
STALE = (
    "Your gradient lands on the wrong boards. `network.backward` works on the latest "
    "`network.forward`, so make that call last, on `x`."
)
NOT_FINITE = "Your gradient is NaN or infinite. Look for the log of 0, or the max of no legal move."
DRIFT = 0.05
STAND_IN = "To keep this short, the check's boards have only a few cells, and it sets the networks' outputs by hand."


class Misstep(Exception):
    """The step was taken in a way that leaves no gradient to compare."""


def lookup(*outputs: Any) -> nn.Network:
    """A network that gives row i of the stacked `outputs` for row i of an identity matrix."""
    rows = np.concatenate(outputs)
    return nn.Network(nn.Linear(len(rows), rows.shape[1], [rows, np.zeros(rows.shape[1])]))


class Recorder:
    """Stands in for Adam, and keeps the gradients that it is given.

    Each step adds `DRIFT` to the network's outputs, so that those read too late can be told apart.
    """

    def __init__(self, network: nn.Network) -> None:
        self._biases = network.weights[1]
        self.steps: list[Any] = []

    def step(self, gradients: list[Any]) -> None:
        self.steps.append(gradients[0])
        self._biases += DRIFT

    def for_rows(self, count: int) -> Any:
        """The gradient for a `lookup`'s first outputs, which alone should have one."""
        if len(self.steps) != 1:
            raise Misstep(MANY_STEPS if self.steps else NO_STEP)
        if not np.isfinite(self.steps[0]).all():
            raise Misstep(NOT_FINITE)
        if self.steps[0][count:].any():
            raise Misstep(STALE)
        return self.steps[0][:count]


def check_step(kind: Function, answer: Any, run: Callable[..., Any], rng: Rng) -> Verdict:
    """The verdict on `answer`, which `run` calls with each of `kind`'s cases."""
    if not callable(answer):
        return NOT_A_FUNCTION
    verdict = kind.mark(run, rng)
    for why in (NO_STEP, MANY_STEPS, STALE, NOT_FINITE):
        if f"Misstep: {why}" in verdict.evidence:
            return not_yet(why)
    if verdict.status == "not yet":
        return replace(verdict, evidence=f"{STAND_IN}\n{verdict.evidence}")
    return verdict
